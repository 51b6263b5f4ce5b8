import { readFileSync, rmSync, unlinkSync } from 'node:fs';
import type { Scope } from '../model/plan.js';
import { sleep } from '../support/deadline.js';
import { UserError } from '../support/errors.js';
import { createOnce, fileAgeMs } from '../support/files.js';
import { dirname, join } from '../support/path.js';
import { safeName } from '../support/paths.js';
import { isAlive, uniqueName } from '../support/system.js';

import { recordIdentity } from './identity.js';
import { planRelocation } from './relocate.js';
import { stateHome } from './scope.js';
import { obstacleTo, requireWritable } from './writable.js';

// A lock is a file that names its owner, so a killed owner is noticed at once.
// proper-lockfile goes by age alone, and makes others wait for 2 s at the least.

const WAIT_MS = 15_000;
/** No holder needs this long, so the owner's process id must have been reused. */
const ABANDONED_MS = 60_000;
/** An owner writes its name as soon as it has made the file. */
const NAMELESS_MS = 3000;

function ownerOf(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

async function breakIfAbandoned(path: string): Promise<void> {
  const owner = ownerOf(path);
  const isAbandoned = () =>
    owner ? !isAlive(Number.parseInt(owner, 10)) || fileAgeMs(path) > ABANDONED_MS : fileAgeMs(path) > NAMELESS_MS;
  if (!isAbandoned()) return;
  // A second lock, or two waiters could each remove the lock that the other has just taken.
  await withLock(`${path}.${safeName(owner)}`, () => {
    if (ownerOf(path) === owner && isAbandoned()) rmSync(path, { force: true });
  });
}

function tryLock(path: string, me: string): boolean {
  try {
    return createOnce(path, me);
  } catch (error) {
    requireWritable(dirname(path));
    throw error;
  }
}

/** Runs work while nobody else, in this process or another, holds this lock. It is not re-entrant. */
async function withLock<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  const me = uniqueName();
  const deadline = Date.now() + WAIT_MS;
  while (!tryLock(path, me)) {
    await breakIfAbandoned(path);
    if (Date.now() > deadline) {
      throw new UserError(`another hookctl process (${ownerOf(path)}) holds this lock. Try again.`, { file: path });
    }
    await sleep(2 + Math.random() * 8);
  }
  try {
    return await work();
  } finally {
    // `rmSync` would load a module of its own, which adds a millisecond to a gate's decision.
    if (ownerOf(path) === me) unlinkSync(path);
  }
}

const relocate = (scope: Scope) => withLock(join(stateHome(), 'lock'), () => planRelocation(scope)?.());

/**
 * Gives a project the state that is its own, before anything reads that. True when a folder was moved for it. A reader
 * that may not write goes on without.
 */
export async function settleState(scope: Scope): Promise<boolean> {
  if (!planRelocation(scope) || obstacleTo(stateHome())) return false;
  await relocate(scope);
  return true;
}

/** The lock under which a scope's live files, backups and records change. */
export async function withScopeLock<T>(scope: Scope, work: () => T | Promise<T>): Promise<T> {
  if (planRelocation(scope)) await relocate(scope);
  return withLock(join(scope.state, 'lock'), async () => {
    try {
      return await work();
    } finally {
      try {
        recordIdentity(scope);
      } catch {
        // The work has met the same full disk, and reports it. The next holder of the lock tries again.
      }
    }
  });
}

export function withSessionLock<T>(sessionDir: string, work: () => T): Promise<T> {
  return withLock(join(sessionDir, 'lock'), work);
}
