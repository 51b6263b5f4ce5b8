import type { HookFile } from '../../clients/types/hook-file.js';
import type { Change } from '../../model/change.js';
import type { Registration } from '../../model/registration.js';
import { entryKey } from '../../model/registration.js';
import {
  groupBy,
  isObject,
  type Json,
  type JsonObject,
  type KeyPath,
  sameValue,
  valueAt,
  withItem,
  withValue,
  withValues,
} from '../../support/json.js';
import { hasMember } from './compare-settings.js';

export interface EditRules {
  /** The baseline's values. A map or list that it names stays, even when emptied. */
  named: JsonObject;
  /** Absent for a file from which no client reads hooks. */
  hooks?: { file: HookFile; entries: readonly Registration[]; isOurs(entry: Registration): boolean };
}

type Edit = [path: string[], value: Json | undefined];

/** Paths come in file order. The last goes first, so that the earlier indexes still hold. */
export function withoutPaths(root: JsonObject, paths: readonly KeyPath[]): JsonObject {
  return paths.reduceRight((value, path) => withItem(value, path, undefined) as JsonObject, root);
}

/** Removes the maps above these removed keys that are now empty, unless they `stay`. A client may reject those. */
export function withoutHusks(
  root: JsonObject,
  removed: readonly string[][],
  stays: (path: string[]) => boolean,
): JsonObject {
  const parents = [...new Map(removed.map((path) => [path.slice(0, -1).join('\0'), path.slice(0, -1)])).values()];
  const husks = parents.filter((path) => path.length > 0 && sameValue(valueAt(root, path), {}) && !stays(path));
  if (husks.length === 0) return root;
  return withoutHusks(
    withValues(
      root,
      husks.map((path) => [path, undefined]),
    ),
    husks,
    stays,
  );
}

/** The edit of one set, for all the changes of its members. */
function editSet(root: JsonObject, path: string[], changes: readonly Change[], named: JsonObject): Edit {
  const current = valueAt(root, path);
  const extra = changes.flatMap(({ kind, live }) => (kind === 'missing' ? [] : [live ?? null]));
  const missing = changes.flatMap(({ kind, baseline }) => (kind === 'missing' ? [baseline ?? null] : []));
  const members = [
    ...(Array.isArray(current) ? current : []).filter((member) => !hasMember(extra, member)),
    ...missing,
  ];
  return [path, members.length === 0 && valueAt(named, path) === undefined ? undefined : members];
}

function applySettings(root: JsonObject, changes: readonly Change[], named: JsonObject): JsonObject {
  const byKey = groupBy(changes, ({ key, target }) => target.type + key);
  const edits = [...byKey.values()].flatMap((alike): Edit[] => {
    const target = alike[0]?.target;
    if (target?.type === 'member') return [editSet(root, target.path, alike, named)];
    return target?.type === 'key' ? [[target.path, target.value]] : [];
  });
  const removed = edits.flatMap(([path, value]) => (value === undefined ? [path] : []));
  return withoutHusks(withValues(root, edits), removed, (path) => valueAt(named, path) !== undefined);
}

function applyHooks(
  root: JsonObject,
  changes: readonly Change[],
  { file, entries, isOurs }: NonNullable<EditRules['hooks']>,
) {
  const targets = changes.map(({ target }) => target);
  const events = targets.flatMap((target) => (target.type === 'entries' ? target.event : []));
  const foreign = targets.flatMap((target) => (target.type === 'hook' ? target.entry : []));
  const keys = new Set(foreign.map(entryKey));
  const registered = events.reduce(
    (value, event) =>
      file.replace(
        value,
        event,
        isOurs,
        entries.filter((entry) => entry.event === event),
      ),
    root,
  );
  return [...new Set(foreign.map(({ event }) => event))].reduce(
    (value, event) => file.replace(value, event, (entry) => keys.has(entryKey(entry))),
    registered,
  );
}

/** A file's value once the baseline has won each of these changes. */
export function applyChanges(root: JsonObject, changes: readonly Change[], { named, hooks }: EditRules): JsonObject {
  const faults = changes.flatMap(({ target }) => (target.type === 'fault' ? [target.path] : []));
  const settled = applySettings(withoutPaths(root, faults), changes, named);
  const applied = hooks ? applyHooks(settled, changes, hooks) : settled;
  const emptiedHooks = sameValue(applied.hooks, {}) && isObject(root.hooks) && !sameValue(root.hooks, {});
  return emptiedHooks && !sameValue(applied, hooks?.file.frame) ? withValue(applied, ['hooks'], undefined) : applied;
}
