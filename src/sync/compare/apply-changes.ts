import { CLIENTS } from '../../clients/index.js';
import type { Change } from '../../model/change.js';
import type { DesiredData } from '../../model/desired.js';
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
import { applyHooks } from './apply-hooks.js';
import { hasMember } from './compare-settings.js';
import type { History } from './match-entries.js';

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

/** A file's value once the baseline has won each of these changes. A map or list that it names stays, even when emptied. */
export function applyChanges(root: JsonObject, changes: readonly Change[], desired: DesiredData, history: History) {
  const faults = changes.flatMap(({ target }) => (target.type === 'fault' ? [target.path] : []));
  const frame = desired.client && CLIENTS[desired.client].hookFile.frame;
  // A faulty key that every hook file must have is put right, and not removed.
  const framing = Object.entries(frame ?? {}).filter(([key]) => faults.some((path) => sameValue(path, [key])));
  const sound = { ...Object.fromEntries(framing), ...withoutPaths(root, faults) };
  const settled = applySettings(sound, changes, desired.settings);
  const applied = applyHooks(settled, changes, desired, history);
  const emptiedHooks = sameValue(applied.hooks, {}) && isObject(root.hooks) && !sameValue(root.hooks, {});
  return emptiedHooks && !sameValue(applied, frame) ? withValue(applied, ['hooks'], undefined) : applied;
}
