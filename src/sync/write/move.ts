import { cpSync, lstatSync, mkdirSync, rmSync } from 'node:fs';
import type { Scope } from '../../model/plan.js';
import { type Backup, copyPath, removeBackup, reserveBackup } from '../../store/backups.js';
import { describeError, errorCode, isExpected } from '../../support/errors.js';
import { rename } from '../../support/files.js';
import { dirname } from '../../support/path.js';

import { checkFence } from './fence.js';

// Whole files and folders, of any size, into a backup and out again. Links are moved, never followed.

export const isThere = (path: string) => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

/** The copy appears whole or not at all. */
function copyTree(from: string, to: string): void {
  const temporary = `${to}.hookctl-tmp`;
  mkdirSync(dirname(to), { recursive: true });
  try {
    rmSync(temporary, { recursive: true, force: true });
    cpSync(from, temporary, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
    rename(temporary, to);
  } finally {
    rmSync(temporary, { recursive: true, force: true });
  }
}

function moveTree(from: string, to: string): void {
  try {
    rename(from, to);
  } catch (error) {
    if (errorCode(error) !== 'EXDEV') throw error;
    copyTree(from, to);
    rmSync(from, { recursive: true });
  }
}

/**
 * Moves what is at each path into a new backup, and copies its entry in `sources`, if it has one,
 * into its place. Call with the scope's lock held.
 */
export async function moveAside(
  scope: Scope,
  reason: string,
  paths: readonly string[],
  sources: ReadonlyMap<string, string> = new Map(),
): Promise<{ backup?: Backup; problems: string[] }> {
  if (paths.length === 0) return { problems: [] };
  for (const folder of new Set(paths.map(dirname))) await checkFence(scope, folder);
  const backup = reserveBackup(
    scope,
    reason,
    paths.map((path) => ({ path, exists: isThere(path) })),
  );
  const problems = backup.files.flatMap(({ path, copy }) => {
    try {
      const source = sources.get(path);
      if (copy !== null && isThere(path)) moveTree(path, copyPath(scope, backup, copy));
      if (source) copyTree(source, path);
      return [];
    } catch (error) {
      if (!isExpected(error) && !errorCode(error)?.startsWith('ERR_FS_CP')) throw error;
      return describeError(Object.assign(error as Error, { path }));
    }
  });
  const holdsSome = backup.files.some(({ copy }) => copy !== null && isThere(copyPath(scope, backup, copy)));
  if (holdsSome || problems.length < paths.length) return { backup, problems };
  removeBackup(scope, backup.id);
  return { problems };
}
