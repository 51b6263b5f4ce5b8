import { FORMATS } from '../formats/format.js';
import { decode, encode, readBytes } from '../formats/read.js';
import type { Scope } from '../model/plan.js';
import type { Backup } from '../store/backups.js';
import { realFolder } from '../store/scope.js';
import { statOf } from '../support/files.js';
import { type Json, type JsonObject, type KeyPath, sameValue, valueAt } from '../support/json.js';
import { homeFolder, isInside } from '../support/paths.js';
import { type FileWrite, withScopeLock, writeOrThrow } from '../sync/write.js';
import { duplicateKeys } from './duplicate-keys.js';
import type { Finding, Repair } from './finding.js';
import type { ClientFile } from './hooks.js';

/** A project's doctor changes nothing outside the project, not even through a link. */
export function isWithinReach(scope: Scope, { file }: Repair): boolean {
  return isInside(scope.kind === 'user' ? realFolder(homeFolder()) : scope.root, realFolder(file));
}

/** Sets one value of a client's file. Not in a plugin, and not where rewriting could drop a duplicate key. */
export function jsonRepair(source: ClientFile, path: KeyPath, value: Json, summary: string): Repair | undefined {
  if (source.plugin || source.format === 'toml' || duplicateKeys(source.text).length > 0) return undefined;
  const seen = valueAt(source.value, path);
  const edit = (root: JsonObject) => {
    // After another repair of the same value, this one waits for the next round.
    if (sameValue(valueAt(root, path), seen))
      Object.assign(valueAt(root, path.slice(0, -1)) ?? {}, { [String(path.at(-1))]: value });
  };
  return { kind: 'json', file: source.path, summary, edit };
}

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
  const decoded = edits.length > 0 ? decode(before, path) : undefined;
  const after = decoded ? encode(edits.reduce(edited, decoded.text), decoded.encoding) : before;
  // Whoever may read the script may run it.
  const wanted = edits.length < repairs.length ? mode | ((mode & 0o444) >> 2) : mode;
  return after.equals(before) && wanted === mode ? [] : [{ path, before, after, mode: wanted, changes: [] }];
}

/** Makes the findings' repairs, after one backup of every file that they touch. */
export function makeRepairs(scope: Scope, findings: readonly Finding[]): { made: Repair[]; backup?: Backup } {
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
