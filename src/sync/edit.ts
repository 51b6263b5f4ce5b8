import { entryKey, type Registration, replaceEntries, toGroup } from '../clients/registry.js';
import { isObject, type Json, type JsonObject, type KeyPath, sameValue, valueAt, withValue } from '../support/json.js';
import type { Change } from './change.js';

export interface EditRules {
  /** The baseline's values. A map or list that it names stays, even when emptied. */
  named: JsonObject;
  entries: readonly Registration[];
  isOurs(entry: Registration): boolean;
}

function withoutItem(value: Json, [key, ...rest]: KeyPath): Json {
  const inner = key === undefined ? undefined : valueAt(value, [key]);
  if (inner === undefined) return value;
  const next = rest.length > 0 ? withoutItem(inner, rest) : undefined;
  if (Array.isArray(value)) return next === undefined ? value.toSpliced(Number(key), 1) : value.with(Number(key), next);
  return withValue(value as JsonObject, [String(key)], next);
}

/** Paths come in file order. The last goes first, so that the earlier indexes still hold. */
export function withoutPaths(root: JsonObject, paths: readonly KeyPath[]): JsonObject {
  return paths.reduceRight((value, path) => withoutItem(value, path) as JsonObject, root);
}

/** Removes a key, and the maps that this leaves empty: a client may reject those. */
function withoutKey(root: JsonObject, path: string[], named: JsonObject): JsonObject {
  const rest = withValue(root, path, undefined);
  const parent = path.slice(0, -1);
  const isHusk = parent.length > 0 && sameValue(valueAt(rest, parent), {}) && valueAt(named, parent) === undefined;
  return isHusk ? withoutKey(rest, parent, named) : rest;
}

function settleMember(
  root: JsonObject,
  { kind, baseline, live }: Change,
  path: string[],
  named: JsonObject,
): JsonObject {
  const current = valueAt(root, path);
  const members = Array.isArray(current) ? current : [];
  if (kind === 'missing') return withValue(root, path, [...members, baseline ?? null]);
  const rest = members.filter((member) => !sameValue(member, live));
  return rest.length === 0 && valueAt(named, path) === undefined
    ? withoutKey(root, path, named)
    : withValue(root, path, rest);
}

function settle(root: JsonObject, change: Change, { named, entries, isOurs }: EditRules): JsonObject {
  const { target } = change;
  switch (target.type) {
    case 'key':
      return target.value === undefined
        ? withoutKey(root, target.path, named)
        : withValue(root, target.path, target.value);
    case 'member':
      return settleMember(root, change, target.path, named);
    case 'entries':
      return replaceEntries(
        root,
        target.event,
        isOurs,
        entries.filter(({ event }) => event === target.event).map(toGroup),
      );
    case 'hook':
      return replaceEntries(root, target.entry.event, (entry) => entryKey(entry) === entryKey(target.entry));
    case 'fault':
    case 'text':
    case 'file':
      return root;
  }
}

/** A file's value once the baseline has won each of these changes. */
export function settleChanges(root: JsonObject, changes: readonly Change[], rules: EditRules): JsonObject {
  const faults = changes.flatMap(({ target }) => (target.type === 'fault' ? [target.path] : []));
  const settled = changes.reduce((value, change) => settle(value, change, rules), withoutPaths(root, faults));
  const emptiedHooks = sameValue(settled.hooks, {}) && isObject(root.hooks) && !sameValue(root.hooks, {});
  return emptiedHooks ? withValue(settled, ['hooks'], undefined) : settled;
}
