import type { HookFile } from '../../clients/types/hook-file.js';
import type { Change } from '../../model/change.js';
import type { Registration } from '../../model/registration.js';
import { entryKey } from '../../model/registration.js';
import {
  isObject,
  type JsonObject,
  type KeyPath,
  sameValue,
  valueAt,
  withItem,
  withValue,
} from '../../support/json.js';

export interface EditRules {
  /** The baseline's values. A map or list that it names stays, even when emptied. */
  named: JsonObject;
  /** Absent for a file from which no client reads hooks. */
  hooks?: { file: HookFile; entries: readonly Registration[]; isOurs(entry: Registration): boolean };
}

/** Paths come in file order. The last goes first, so that the earlier indexes still hold. */
export function withoutPaths(root: JsonObject, paths: readonly KeyPath[]): JsonObject {
  return paths.reduceRight((value, path) => withItem(value, path, undefined) as JsonObject, root);
}

/** Removes a key, and the maps that this leaves empty: a client may reject those. */
function withoutKey(root: JsonObject, path: string[], named: JsonObject): JsonObject {
  const rest = withValue(root, path, undefined);
  const parent = path.slice(0, -1);
  const isHusk = parent.length > 0 && sameValue(valueAt(rest, parent), {}) && valueAt(named, parent) === undefined;
  return isHusk ? withoutKey(rest, parent, named) : rest;
}

function applyMember(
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

function applyChange(root: JsonObject, change: Change, { named, hooks }: EditRules): JsonObject {
  const { target } = change;
  switch (target.type) {
    case 'key':
      return target.value === undefined
        ? withoutKey(root, target.path, named)
        : withValue(root, target.path, target.value);
    case 'member':
      return applyMember(root, change, target.path, named);
    case 'entries': {
      const wanted = hooks?.entries.filter(({ event }) => event === target.event);
      return hooks?.file.replace(root, target.event, hooks.isOurs, wanted) ?? root;
    }
    case 'hook': {
      const isTarget = (entry: Registration) => entryKey(entry) === entryKey(target.entry);
      return hooks?.file.replace(root, target.entry.event, isTarget) ?? root;
    }
    case 'fault':
    case 'text':
    case 'file':
      return root;
  }
}

/** A file's value once the baseline has won each of these changes. */
export function applyChanges(root: JsonObject, changes: readonly Change[], rules: EditRules): JsonObject {
  const faults = changes.flatMap(({ target }) => (target.type === 'fault' ? [target.path] : []));
  const applied = changes.reduce((value, change) => applyChange(value, change, rules), withoutPaths(root, faults));
  const emptiedHooks = sameValue(applied.hooks, {}) && isObject(root.hooks) && !sameValue(root.hooks, {});
  return emptiedHooks ? withValue(applied, ['hooks'], undefined) : applied;
}
