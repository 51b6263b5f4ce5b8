import { accessSync, chmodSync, chownSync, constants, mkdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { CLIENTS } from '../../clients/index.js';
import { checkReadableSize, readBytes } from '../../formats/read.js';
import type { Change } from '../../model/change.js';
import type { Scope } from '../../model/plan.js';
import { linkedTo } from '../../model/profile.js';
import { type Backup, removeBackup, rewriteBackup, saveBackup } from '../../store/backups.js';
import { describeError, isExpected, UserError } from '../../support/errors.js';
import { linkTarget, realPath, rename, statOf } from '../../support/files.js';
import { basename, dirname, join } from '../../support/path.js';
import { displayPath } from '../../support/paths.js';
import { isRoot, SYSTEM } from '../../support/system.js';
import { checkFence } from './fence.js';

// The one module that writes users' files.

export interface FileWrite {
  path: string;
  /** The content that the write was worked out from. If the file holds anything else by now, it is not written. */
  before: Buffer | undefined;
  /** Undefined removes the file. */
  after: Buffer | undefined;
  /** Defaults to the file's present mode. */
  mode?: number;
  /** The writes after it depend on it, and are not made if it fails. */
  essential?: boolean;
  /** It depends on the writes before it, and is not made if one of them fails. */
  dependent?: boolean;
  changes: readonly Change[];
}

export interface WriteResult {
  written: FileWrite[];
  /** Another writer got there between our read and our write. */
  overtaken: FileWrite[];
  /** Messages, one for each file that could not be written. */
  problems: string[];
  backup?: Backup;
}

export function sameBytes(a: Buffer | undefined, b: Buffer | undefined): boolean {
  return a && b ? a.equals(b) : a === b;
}

/** A rename would replace a read-only file without complaint, and root may write anywhere, so look at the mode. */
export async function checkWritable(scope: Scope, given: string): Promise<void> {
  await checkFence(scope, given);
  const path = linkedTo(given) ?? given;
  for (const [target, what] of [
    [path, 'this file'],
    [dirname(path), 'its folder'],
  ] as const) {
    const stat = statOf(target);
    if (stat && (stat.mode & 0o222) === 0) {
      throw new UserError(
        `${what} is read-only, so it was not written. Run: ${SYSTEM.makeWritable} ${displayPath(target)}`,
        {
          file: path,
        },
      );
    }
    if (stat) accessSync(target, constants.W_OK);
  }
}

function removeEmptyFolders(folder: string): void {
  try {
    // A client that watches its own folder stops watching for good if that folder goes.
    const name = basename(folder);
    const isOurs = Object.values(CLIENTS).some(({ companionFolders }) => companionFolders?.includes(name));
    if (name.startsWith('.') && !isOurs) return;
    rmdirSync(folder);
    removeEmptyFolders(dirname(folder));
  } catch {
    // It is not empty.
  }
}

/** Replaces a file in one step, keeping its links, mode and owner. False when another writer has changed it. */
function replaceFile({ path, before, after, mode }: FileWrite): boolean {
  const target = realPath(path);
  if (!after) {
    if (!sameBytes(readBytes(path), before)) return false;
    rmSync(target, { force: true });
    if (!linkTarget(path)) removeEmptyFolders(dirname(path));
    return true;
  }
  const stat = statOf(target);
  // One fixed name, under the lock, so that the next write clears up after a killed one.
  const temporary = join(dirname(target), `.${basename(target)}.hookctl-tmp`);
  mkdirSync(dirname(target), { recursive: true });
  try {
    rmSync(temporary, { force: true });
    writeFileSync(temporary, after, { flag: 'wx', flush: true, mode: stat ? 0o600 : 0o666 });
    const finalMode = mode ?? stat?.mode;
    if (finalMode !== undefined) chmodSync(temporary, finalMode & 0o7777);
    if (stat && isRoot) chownSync(temporary, stat.uid, stat.gid);
    if (!sameBytes(readBytes(path), before)) return false;
    rename(temporary, target);
    return true;
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** The system names the temporary file, or no file at all. The user needs the name of theirs. */
function describeWriteError(error: unknown, { path }: FileWrite): string {
  if (!isExpected(error)) throw error;
  return describeError(error instanceof UserError ? error : Object.assign(error as Error, { path }));
}

/** The writes for which `work` succeeds, up to an essential one that fails. */
async function attemptEach(
  writes: readonly FileWrite[],
  problems: string[],
  work: (write: FileWrite) => boolean | Promise<boolean>,
): Promise<FileWrite[]> {
  const done: FileWrite[] = [];
  for (const [index, write] of writes.entries()) {
    if (write.dependent && done.length < index) continue;
    try {
      if (await work(write)) done.push(write);
    } catch (error) {
      problems.push(describeWriteError(error, write));
    }
    if (write.essential && done.at(-1) !== write) break;
  }
  return done;
}

/** The writes that the fence and permissions allow. For each of the others, a message is added to `problems`. */
export function permittedWrites(scope: Scope, writes: readonly FileWrite[], problems: string[]): Promise<FileWrite[]> {
  return attemptEach(writes, problems, async ({ path, after }) => {
    checkReadableSize(after, path);
    await checkWritable(scope, path);
    return true;
  });
}

/** Makes a file that is not there yet, and that no undo should take away. */
export async function createFile(scope: Scope, path: string, after: Buffer): Promise<void> {
  await checkWritable(scope, path);
  replaceFile({ path, before: undefined, after, changes: [] });
}

/** Backs up, then writes, in order. Call with the scope's lock held. With no backup, nothing is written. */
export async function writeFiles(scope: Scope, reason: string, writes: readonly FileWrite[]): Promise<WriteResult> {
  const problems: string[] = [];
  const overtaken: FileWrite[] = [];
  const ready = await permittedWrites(scope, writes, problems);
  if (ready.length === 0) return { written: [], overtaken, problems };

  const backup = saveBackup(
    scope,
    reason,
    ready.map(({ path, before, after, changes }) => ({
      path,
      bytes: before,
      after,
      mode: statOf(path)?.mode,
      changes,
    })),
  );
  const written = await attemptEach(ready, problems, (write) => {
    if (replaceFile(write)) return true;
    overtaken.push(write);
    return false;
  });
  if (written.length === 0) {
    removeBackup(scope, backup.id);
    return { written, overtaken, problems };
  }
  if (written.length < ready.length) {
    backup.files = backup.files.filter(({ path }) => written.some((write) => write.path === path));
    try {
      rewriteBackup(scope, backup);
    } catch {
      // The disk is full. The longer record still undoes every write that was made.
    }
  }
  return { written, overtaken, problems, backup };
}

/** For a command that the user typed: writes all of it, or throws what stood in the way. */
export async function writeOrThrow(
  scope: Scope,
  reason: string,
  writes: readonly FileWrite[],
): Promise<Backup | undefined> {
  for (const { path, before } of writes) {
    await checkWritable(scope, path);
    if (!sameBytes(readBytes(path), before))
      throw new UserError('another program has just changed this file. Nothing was written. Try again.', {
        file: path,
      });
  }
  const { problems, overtaken, backup } = await writeFiles(scope, reason, writes);
  const all = [
    ...problems,
    ...overtaken.map(({ path }) => `${displayPath(path)}: another program has just changed this file. Try again.`),
  ];
  if (all.length > 0) throw new UserError(all.join('\n'));
  return backup;
}
