import { lstatSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { sleepSync } from '../support/deadline.js';
import { errorCode, UserError } from '../support/errors.js';
import { makePrivateFolder } from '../support/files.js';
import { safeName } from '../support/paths.js';

// A lock is a symlink whose target names its owner, so a killed owner is noticed at once.
// proper-lockfile goes by age alone, and makes others wait for 2 s at the least.

const WAIT_MS = 15_000;
/** No holder needs this long, so the owner's process id must have been reused. */
const ABANDONED_MS = 60_000;

export function isAlive(pid: number): boolean {
  if (!(pid > 0)) return false;
  try {
    process.kill(pid, 0);
    return true;
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** The target of a link, or '' for anything else in its place, or undefined when nothing is there. */
export function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch (error) {
    return errorCode(error) === 'ENOENT' ? undefined : '';
  }
}

/** Creates a link unless the name is taken. Of several processes, exactly one succeeds. */
export function createLink(path: string, target: string): boolean {
  makePrivateFolder(dirname(path));
  try {
    symlinkSync(target, path);
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  }
}

export function linkAgeMs(path: string): number {
  return Date.now() - (lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
}

function breakIfAbandoned(path: string): void {
  const owner = linkTarget(path);
  if (owner === undefined) return;
  if (isAlive(Number.parseInt(owner, 10)) && linkAgeMs(path) < ABANDONED_MS) return;
  // A second lock, or two waiters could each remove the lock that the other has just taken.
  withLock(`${path}.${safeName(owner)}`, () => {
    if (linkTarget(path) === owner) rmSync(path, { force: true });
  });
}

/** Runs synchronous work while no other hookctl process holds this lock. It is not re-entrant. */
export function withLock<T>(path: string, work: () => T): T {
  const me = `${process.pid}-${Math.random().toString(36).slice(2, 10)}`;
  const deadline = Date.now() + WAIT_MS;
  while (!createLink(path, me)) {
    breakIfAbandoned(path);
    if (Date.now() > deadline) {
      throw new UserError(`another hookctl process (${linkTarget(path)}) holds this lock. Try again.`, { file: path });
    }
    sleepSync(2 + Math.random() * 8);
  }
  try {
    return work();
  } finally {
    if (linkTarget(path) === me) rmSync(path, { force: true });
  }
}
