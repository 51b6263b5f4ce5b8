import { readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Scope } from '../model/plan.js';
import { listFolder, readRecord, writePrivate, writeRecord } from '../support/files.js';
import type { Json } from '../support/json.js';
import { safeName } from '../support/paths.js';

export interface BackupFile {
  path: string;
  /** The name of its copy in the backup's folder. Null when the write created the file. */
  copy: string | null;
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
}

export interface Replaced {
  path: string;
  bytes: Buffer | undefined;
  mode?: number;
  changes: readonly object[];
}

/** A backup goes only when it is both this old and this far down the list. */
const KEEP_MS = 90 * 86_400_000;
const KEEP_COUNT = 100;

const backupsFolder = (scope: Scope) => join(scope.state, 'backups');
const backupIds = (scope: Scope) =>
  listFolder(backupsFolder(scope))
    .filter((name) => /^\d+$/.test(name))
    .map(Number)
    .sort((a, b) => b - a);

export const backupFolder = (scope: Scope, id: string) => join(backupsFolder(scope), safeName(id));

export function readBackup(scope: Scope, id: string): Backup | undefined {
  return readRecord<Backup>(join(backupFolder(scope, id), 'backup.json'), 1);
}

/** Newest first. */
export function listBackups(scope: Scope): Backup[] {
  return backupIds(scope).flatMap((id) => readBackup(scope, String(id)) ?? []);
}

export function readCopy(scope: Scope, { id }: Backup, { copy }: BackupFile): Buffer | undefined {
  return copy === null ? undefined : readFileSync(join(backupFolder(scope, id), copy));
}

export function removeBackup(scope: Scope, id: string): void {
  rmSync(backupFolder(scope, id), { recursive: true, force: true });
}

/** Call with the scope's lock held. The record is written last, so a half-made backup is never listed. */
export function saveBackup(scope: Scope, reason: string, replaced: readonly Replaced[]): Backup {
  const ids = backupIds(scope);
  const id = String((ids[0] ?? 0) + 1);
  const files = replaced.map(({ path, bytes, mode, changes }, index): BackupFile => {
    const copy = bytes ? `${index + 1}-${safeName(basename(path))}` : null;
    if (bytes && copy) writePrivate(join(backupFolder(scope, id), copy), bytes);
    return { path, copy, mode, changes: changes as Json[] };
  });
  const backup: Backup = { format: 1, id, time: new Date().toISOString(), reason, files };
  writeRecord(join(backupFolder(scope, id), 'backup.json'), backup);
  for (const old of ids.slice(KEEP_COUNT).map(String)) {
    if (Date.now() - Date.parse(readBackup(scope, old)?.time ?? '') > KEEP_MS) removeBackup(scope, old);
  }
  return backup;
}
