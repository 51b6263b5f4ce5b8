import { FORMATS } from '../formats/format.js';
import { editText, readBytes } from '../formats/read.js';
import type { Scope } from '../model/plan.js';
import type { Backup } from '../store/backups.js';
import { withScopeLock } from '../store/lock.js';
import { statOf } from '../support/files.js';
import { type FileWrite, writeOrThrow } from '../sync/write/write.js';
import type { Finding, Repair } from './finding.js';

function edited(text: string, repair: Repair): string {
  if (repair.kind === 'executable') return text;
  if (repair.kind === 'text') return repair.edit(text);
  const value = FORMATS.jsonc.parse(text, repair.file);
  repair.edit(value);
  return FORMATS.jsonc.patch(text, value);
}

function planWrite(path: string, repairs: readonly Repair[]): FileWrite[] {
  const before = readBytes(path);
  if (!before) return [];
  const { mode = 0o644 } = statOf(path) ?? {};
  const edits = repairs.filter(({ kind }) => kind !== 'executable');
  const after = edits.length > 0 ? editText(before, path, (text) => edits.reduce(edited, text)) : before;
  // Whoever may read the script may run it.
  const wanted = edits.length < repairs.length ? mode | ((mode & 0o444) >> 2) : mode;
  return after.equals(before) && wanted === mode ? [] : [{ path, before, after, mode: wanted, changes: [] }];
}

/** Makes the findings' repairs, after one backup of every file that they touch. */
export async function makeRepairs(
  scope: Scope,
  findings: readonly Finding[],
): Promise<{ made: Repair[]; backup?: Backup }> {
  const repairs = findings.flatMap(({ repair }) => repair ?? []);
  if (repairs.length === 0) return { made: [] };
  return withScopeLock(scope, () => {
    const writes = [...new Set(repairs.map(({ file }) => file))].flatMap((path) =>
      planWrite(
        path,
        repairs.filter(({ file }) => file === path),
      ),
    );
    const backup = writeOrThrow(scope, 'doctor --fix', writes);
    return { made: repairs.filter(({ file }) => writes.some(({ path }) => path === file)), backup };
  });
}
