import { CLIENTS } from '../clients/index.js';
import { isSettingsFile } from '../clients/types/sources.js';
import { FORMATS } from '../formats/format.js';
import { editText, readBytes } from '../formats/read.js';
import type { Scope } from '../model/plan.js';
import { formOn } from '../plan/hooks.js';
import type { Backup } from '../store/backups.js';
import { withScopeLock } from '../store/lock.js';
import { realPath, statOf, traceLinks } from '../support/files.js';
import { groupBy, type Json, type JsonObject, type KeyPath, sameValue, valueAt, withValue } from '../support/json.js';
import { homeFolder, isInside } from '../support/paths.js';
import { repositoryOf } from '../support/repository.js';
import type { FileWrite } from '../sync/write/write.js';
import { duplicateKeys } from './analysis/duplicate-keys.js';
import { BASELINE_KEYS, type FoundHook, type LoadedClientFile } from './hooks.js';

/** A change that has one possible meaning, which `doctor --fix` may make. */
export type Repair = { file: string; summary: string } & (
  | { kind: 'executable' }
  | { kind: 'text'; edit(text: string): string }
  /** Changes the parsed file in place. */
  | { kind: 'json'; edit(value: JsonObject): void }
  /** Sets one value of a baseline. The scope is applied afterwards. */
  | { kind: 'baseline'; path: string[]; seen: Json | undefined; value: Json }
);

/** A repair, with the scope that provides the lock and stores the backup. */
export type OwnedRepair = Repair & { scope: Scope };

/** Undefined for a file outside the project or the home folder, even if a link inside leads there. */
export function ownedBy(scope: Scope, repair: Repair): OwnedRepair | undefined {
  const isWithin = isInside(scope.kind === 'user' ? realPath(homeFolder()) : scope.root, realPath(repair.file));
  return isWithin ? { ...repair, scope } : undefined;
}

/**
 * A user's hook may run a script in a repository, and the repository could make that script a link to any other file.
 */
export function leadsOutOf(project: Scope, { file }: Repair): boolean {
  const repository = repositoryOf(project.root);
  // A repository of dotfiles may be the home folder itself.
  const top = repository && !isInside(repository, realPath(homeFolder())) ? repository : project.root;
  const { real, links } = traceLinks(file);
  return links.some((link) => isInside(top, link)) && !isInside(top, real);
}

/** Only a plugin's author should fix the scripts of an installed plugin. */
export const scriptRepair = ({ inPlugin, scope }: FoundHook, repair: Repair) =>
  inPlugin && scope === 'user' ? undefined : repair;

/**
 * Sets one value of a client's file. Undefined in an installed plugin, and where rewriting could drop a duplicate key.
 */
export function jsonRepair(source: LoadedClientFile, path: KeyPath, value: Json, summary: string): Repair | undefined {
  const isOwn = isSettingsFile(source) || source.isPublished;
  if (!isOwn || source.format === 'toml' || duplicateKeys(source.text).length > 0) return undefined;
  const seen = valueAt(source.value, path);
  const edit = (root: JsonObject) => {
    // After another repair of the same value, this one waits for the next round.
    if (!sameValue(valueAt(root, path), seen)) return;
    Object.assign(valueAt(root, path.slice(0, -1)) ?? {}, { [String(path.at(-1))]: value });
  };
  return { kind: 'json', file: source.path, summary, edit };
}

/** Sets a field of a hook, by its name in a client's entry, wherever the hook is declared. */
export function fieldRepair(hook: FoundHook, field: string, value: Json, summary: string): Repair | undefined {
  const { origin, client, event, id } = hook;
  if ('entry' in origin)
    return jsonRepair(origin.source, CLIENTS[client].hookFile.fieldPath(origin.entry, field), value, summary);
  const { baseline } = origin.plan;
  const form = formOn(
    origin.plan.hooks.find((each) => each.id === id),
    client,
    event,
  );
  const key = BASELINE_KEYS[field] ?? field;
  const path = ['hooks', id, ...(form?.places[key] ?? [key])];
  // A layer may be shared with another project, so it is not edited.
  if (baseline.locate(path).file !== baseline.file) return undefined;
  return {
    kind: 'baseline',
    file: baseline.file,
    summary,
    path,
    seen: valueAt(baseline.value as JsonObject, path),
    value,
  };
}

type BaselineEditor = typeof import('../baseline/edit.js').editBaseline;

export function withRepair(text: string, repair: Repair, editBaseline: BaselineEditor): string {
  if (repair.kind === 'baseline') {
    const { file, path, seen, value } = repair;
    return editBaseline({ file, text }, (root) =>
      sameValue(valueAt(root, path), seen) ? withValue(root, path, value) : root,
    ).text;
  }
  if (repair.kind === 'executable') return text;
  if (repair.kind === 'text') return repair.edit(text);
  const value = FORMATS.jsonc.parse(text, repair.file);
  repair.edit(value);
  return FORMATS.jsonc.patch(text, value);
}

/** The write, if there is one, and the repairs that contribute to it. */
function planWrite(
  path: string,
  repairs: readonly Repair[],
  editBaseline: BaselineEditor,
): { write: FileWrite; made: Repair[] }[] {
  const before = readBytes(path);
  if (!before) return [];
  const { mode = 0o644 } = statOf(path) ?? {};
  const edits = repairs.filter(({ kind }) => kind !== 'executable');
  const idle = new Set<Repair>();
  const editOnce = (text: string, repair: Repair) => {
    const next = withRepair(text, repair, editBaseline);
    if (next === text) idle.add(repair);
    return next;
  };
  const after = edits.length > 0 ? editText(before, path, (whole) => edits.reduce(editOnce, whole)) : before;
  // Whoever may read the script may run it.
  const wanted = edits.length < repairs.length ? mode | ((mode & 0o444) >> 2) : mode;
  if (after.equals(before) && wanted === mode) return [];
  const made = repairs.filter((repair) => !idle.has(repair));
  return [{ write: { path, before, after, mode: wanted, changes: [] }, made }];
}

/** Works out what these repairs would write, and which of them change anything. Writes nothing. */
export async function planRepairs(repairs: readonly Repair[]): Promise<{ writes: FileWrite[]; made: Repair[] }> {
  // Every run of doctor loads this module for its rules, and only a repair needs the editor and the writer.
  const { editBaseline } = await import('../baseline/edit.js');
  const planned = [...groupBy(repairs, ({ file }) => file)].flatMap(([path, own]) =>
    planWrite(path, own, editBaseline),
  );
  return { writes: planned.map(({ write }) => write), made: planned.flatMap(({ made }) => made) };
}

/** Makes the repairs, after one backup of every file that they touch. */
export async function makeRepairs(
  scope: Scope,
  repairs: readonly Repair[],
): Promise<{ made: Repair[]; backup?: Backup }> {
  const { writeOrThrow } = await import('../sync/write/write.js');
  return withScopeLock(scope, async () => {
    const { writes, made } = await planRepairs(repairs);
    return { made, backup: await writeOrThrow(scope, 'doctor --fix', writes) };
  });
}
