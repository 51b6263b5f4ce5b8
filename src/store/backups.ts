import { readFileSync, rmSync } from 'node:fs';
import type { Change } from '../model/change.js';
import type { Scope } from '../model/plan.js';
import { describeError, isExpected, UserError } from '../support/errors.js';
import { listFolder, statOf, writePrivate } from '../support/files.js';
import { valueAt } from '../support/json.js';
import { basename, join } from '../support/path.js';
import { safeName } from '../support/paths.js';
import { RecordFile } from './record.js';
import { commandFor } from './scope.js';

export interface BackupFile {
  path: string;
  /** The name of its copy in the backup's folder. Null when the write created the file. */
  copy: string | null;
  /** The copy's length, by which one that was cut short is known. */
  size?: number;
  /** The name of a copy of what the write left. Against it, `undo` tells later edits from the write's own. */
  wrote?: string | null;
  mode?: number;
  /** What the write changed. */
  changes: Change[];
}

/** What one write replaced. */
export interface Backup {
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
  changes: readonly Change[];
}

export const backupsFolder = (scope: Scope) => join(scope.state, 'backups');
/** Newest first. */
export const backupIds = (scope: Scope) =>
  listFolder(backupsFolder(scope))
    .filter((name) => /^\d+$/.test(name))
    .map(Number)
    .sort((a, b) => b - a);

export const hasBackup = (scope: Scope, id: string) => backupIds(scope).map(String).includes(id);

export const backupFolder = (scope: Scope, id: string) => join(backupsFolder(scope), safeName(id));

const backupFile = (scope: Scope, id: string) =>
  new RecordFile<Backup>(join(backupFolder(scope, id), 'backup.json'), {
    version: 1,
    isSound: ({ files }) => Array.isArray(files) && files.every((file) => Array.isArray(valueAt(file, ['changes']))),
  });

/** The backup with this id, or with none the latest. Throws rather than pass over one that cannot be used. */
export function requireBackup(scope: Scope, id?: string): Backup {
  for (const candidate of id === undefined ? backupIds(scope).map(String) : [id]) {
    const file = backupFile(scope, candidate);
    const stored = file.open();
    if (stored.state === 'sound') return stored.value;
    if (stored.state === 'damaged')
      throw new UserError('the record of this backup is damaged. The copies beside it can be put back by hand.', {
        file: file.path,
      });
  }
  if (id === undefined) throw new UserError('There is nothing to undo: hookctl has replaced nothing here.');
  throw new UserError(`There is no backup ${id}. \`${commandFor(scope, 'undo --list')}\` shows them.`);
}

/** Newest first. `problems` has a message for each that a newer hookctl made, or that cannot be read. */
export function listBackups(scope: Scope, limit?: number): { backups: Backup[]; problems: string[] } {
  const records = backupIds(scope)
    .slice(0, limit)
    .map((id) => backupFile(scope, String(id)).read());
  return {
    backups: records.flatMap((stored) => (stored.state === 'sound' ? stored.value : [])),
    problems: records.flatMap((stored) => ('error' in stored ? describeError(stored.error) : [])),
  };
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

const copyName = (path: string, index: number) => `${index + 1}-${safeName(basename(path))}`;

export function rewriteBackup(scope: Scope, backup: Backup): void {
  backupFile(scope, backup.id).write(backup);
}

/** The record is written last, so a half-made backup is never listed. */
function createBackup(scope: Scope, reason: string, fill: (id: string) => Pick<Backup, 'files' | 'moved'>): Backup {
  const id = String((backupIds(scope)[0] ?? 0) + 1);
  try {
    const backup: Backup = { id, time: new Date().toISOString(), reason, ...fill(id) };
    rewriteBackup(scope, backup);
    return backup;
  } catch (error) {
    if (!isExpected(error)) throw error;
    if (statOf(backupFolder(scope, id))) removeBackup(scope, id);
    const cause = describeError(Object.assign(error as Error, { path: backupsFolder(scope) }));
    throw new UserError(`Nothing was changed, since no backup could be made. ${cause}`);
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
        changes: [...changes],
      };
    });
    return { files };
  });
}

/**
 * Makes one backup of two that one command made, so that one undo takes the command back. Of a file that is in both, it
 * keeps the text before the first write and after the second.
 */
export function joinBackups(scope: Scope, first?: Backup, second?: Backup): Backup | undefined {
  if (!first || !second) return first ?? second;
  const take = (name: string | null | undefined) => {
    if (name) writePrivate(copyPath(scope, second, `0${name}`), readFileSync(copyPath(scope, first, name)));
    return name ? `0${name}` : null;
  };
  const taken = first.files.map((file) => ({ ...file, copy: take(file.copy), wrote: take(file.wrote) }));
  const files = taken.map((file) => {
    const later = second.files.find(({ path }) => path === file.path);
    return later ? { ...file, wrote: later.wrote, changes: [...file.changes, ...later.changes] } : file;
  });
  const others = second.files.filter(({ path }) => !taken.some((file) => file.path === path));
  const joined = { ...second, files: [...files, ...others] };
  rewriteBackup(scope, joined);
  removeBackup(scope, first.id);
  return joined;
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
