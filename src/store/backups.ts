import { readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Scope } from '../model/plan.js';
import { describeError, isExpected, UserError } from '../support/errors.js';
import { listFolder, readRecord, statOf, writePrivate, writeRecord } from '../support/files.js';
import type { Json } from '../support/json.js';
import { safeName } from '../support/paths.js';

export interface BackupFile {
  path: string;
  /** The name of its copy in the backup's folder. Null when the write created the file. */
  copy: string | null;
  /** The copy's length, by which one that was cut short is known. */
  size?: number;
  /** The name of a copy of what the write left. Against it, `undo` tells later edits from the write's own. */
  wrote?: string | null;
  mode?: number;
  /** What the write changed: the Change objects of sync/change.ts. */
  changes: Json[];
}

/** What one write replaced. */
export interface Backup {
  format: 1;
  id: string;
  time: string;
  /** The command or event that wrote, such as `apply` or `start`. */
  reason: string;
  files: BackupFile[];
  /** Its copies are whole files and folders that were moved here, as by `clear`. */
  moved?: true;
}

export interface Replaced {
  path: string;
  bytes: Buffer | undefined;
  after?: Buffer;
  mode?: number;
  changes: readonly object[];
}

/** A backup goes only when it is both this old and this far down the list. */
const KEEP_MS = 90 * 86_400_000;
const KEEP_COUNT = 100;

export const backupsFolder = (scope: Scope) => join(scope.state, 'backups');
const backupIds = (scope: Scope) =>
  listFolder(backupsFolder(scope))
    .filter((name) => /^\d+$/.test(name))
    .map(Number)
    .sort((a, b) => b - a);

const backupFolder = (scope: Scope, id: string) => join(backupsFolder(scope), safeName(id));

export function readBackup(scope: Scope, id: string): Backup | undefined {
  return readRecord<Backup>(recordPath(scope, id), 1);
}

/** Newest first. */
export function listBackups(scope: Scope, limit?: number): Backup[] {
  return backupIds(scope)
    .slice(0, limit)
    .flatMap((id) => readBackup(scope, String(id)) ?? []);
}

export const copyPath = (scope: Scope, { id }: Backup, name: string) => join(backupFolder(scope, id), name);

export function readCopy(
  scope: Scope,
  backup: Backup,
  { copy, size }: Pick<BackupFile, 'copy' | 'size'>,
): Buffer | undefined {
  if (copy === null) return undefined;
  const file = copyPath(scope, backup, copy);
  const bytes = readFileSync(file);
  if (bytes.length !== (size ?? bytes.length))
    throw new UserError('this copy is damaged, so nothing was put back. Try an earlier backup.', { file });
  return bytes;
}

export function removeBackup(scope: Scope, id: string): void {
  rmSync(backupFolder(scope, id), { recursive: true, force: true });
}

const recordPath = (scope: Scope, id: string) => join(backupFolder(scope, id), 'backup.json');
const copyName = (path: string, index: number) => `${index + 1}-${safeName(basename(path))}`;

export function rewriteBackup(scope: Scope, backup: Backup): void {
  writeRecord(recordPath(scope, backup.id), backup);
}

/** The record is written last, so a half-made backup is never listed. */
function createBackup(scope: Scope, reason: string, fill: (id: string) => Pick<Backup, 'files' | 'moved'>): Backup {
  const ids = backupIds(scope);
  const id = String((ids[0] ?? 0) + 1);
  try {
    const backup: Backup = { format: 1, id, time: new Date().toISOString(), reason, ...fill(id) };
    rewriteBackup(scope, backup);
    return backup;
  } catch (error) {
    if (!isExpected(error)) throw error;
    if (statOf(backupFolder(scope, id))) removeBackup(scope, id);
    const cause = describeError(Object.assign(error as Error, { path: backupsFolder(scope) }));
    throw new UserError(`Nothing was changed, since no backup could be made. ${cause}`);
  } finally {
    for (const old of ids.slice(KEEP_COUNT).map(String)) {
      if (Date.now() - (statOf(backupFolder(scope, old))?.mtimeMs ?? 0) > KEEP_MS) removeBackup(scope, old);
    }
  }
}

/** Call with the scope's lock held. */
export function saveBackup(scope: Scope, reason: string, replaced: readonly Replaced[]): Backup {
  return createBackup(scope, reason, (id) => {
    const keep = (name: string, bytes: Buffer | undefined) => {
      if (bytes) writePrivate(join(backupFolder(scope, id), name), bytes);
      return bytes ? name : null;
    };
    const files = replaced.map(({ path, bytes, after, mode, changes }, index): BackupFile => {
      const name = copyName(path, index);
      return {
        path,
        copy: keep(name, bytes),
        size: bytes?.length,
        wrote: keep(`${name}.new`, after),
        mode,
        changes: changes as Json[],
      };
    });
    return { files };
  });
}

/** A backup for the caller to move files and folders into. It is listed first, so that a kill strands nothing. */
export function reserveBackup(
  scope: Scope,
  reason: string,
  items: readonly { path: string; exists: boolean }[],
): Backup {
  const files = items.map(({ path, exists }, index) => ({
    path,
    copy: exists ? copyName(path, index) : null,
    changes: [],
  }));
  return createBackup(scope, reason, () => ({ files, moved: true }));
}
