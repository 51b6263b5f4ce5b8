// A hook file that lists an event's entries one by one, each with its own matcher. Claude Code's groups work too.

import type { PlacedRegistration, Registration } from '../../model/registration.js';
import { compact, isObject, type Json, type JsonObject, type KeyPath, valueAt, withValue } from '../../support/json.js';
import type { HookFile } from '../types/hook-file.js';
import { editsByGroup, groupedHooks, spliceGroup } from './grouped-hooks.js';

const FRAME = { version: 1, hooks: {} };
const FLAT_DEPTH = 3;

/** A client's other name for a field. Where an entry has both, the other name wins. */
type OtherNames = Readonly<Record<string, string>>;

function itemsOf(root: JsonObject, event: string): Json[] {
  const items = valueAt(root, ['hooks', event]);
  return Array.isArray(items) ? items : [];
}

/** Renames the fields to `command` and `timeout`. An overruled value is kept under the field's other name. */
function normalised(written: JsonObject, otherNames: OtherNames): JsonObject {
  const handler: JsonObject = { type: 'command', ...written };
  for (const [name, other] of Object.entries(otherNames)) {
    const [overruled, value] = [handler[name], handler[other]];
    if (value === undefined) continue;
    handler[name] = value;
    if (overruled === undefined) delete handler[other];
    else handler[other] = overruled;
  }
  return handler;
}

function read(root: JsonObject, otherNames: OtherNames): PlacedRegistration[] {
  const grouped = groupedHooks
    .read(root)
    .map((entry) => ({ ...entry, handler: normalised(entry.handler, otherNames) }));
  return Object.keys(isObject(root.hooks) ? root.hooks : {}).flatMap((event) =>
    itemsOf(root, event).flatMap((item, index): PlacedRegistration[] => {
      if (!isObject(item)) return [];
      if ('hooks' in item) return grouped.filter(({ path }) => path[1] === event && path[2] === index);
      const { matcher = null, ...fields } = item;
      if (matcher !== null && typeof matcher !== 'string') return [];
      return [
        {
          event,
          matcher: matcher ?? undefined,
          handler: normalised(fields, otherNames),
          path: ['hooks', event, index],
        },
      ];
    }),
  );
}

const asItem = ({ matcher, handler }: Registration) => compact({ type: handler.type, matcher, ...handler });

function withItems(root: JsonObject, event: string, items: Json[]): JsonObject {
  const framed = Object.keys(root).length === 0 ? FRAME : root;
  return withValue(framed, ['hooks', event], items.length > 0 ? items : undefined);
}

/**
 * A new entry keeps the field names of the entry that it replaces. With only `bash`, the old entry did not run on
 * Windows.
 */
function spelledLike(item: Json | undefined, entry: Registration, otherNames: OtherNames): Registration {
  if (!isObject(item)) return entry;
  const spell = (name: string) => {
    const other = otherNames[name];
    return other && other in item && !(name in item) ? other : name;
  };
  const fields = Object.entries(entry.handler).filter(([name]) => name !== 'type' || 'type' in item);
  return { ...entry, handler: Object.fromEntries(fields.map(([name, value]) => [spell(name), value])) };
}

function splice(otherNames: OtherNames, ...[root, event, edit]: Parameters<HookFile['splice']>): JsonObject {
  const edits = editsByGroup(
    read(root, otherNames).filter((entry) => entry.event === event),
    (entry) => {
      const made = edit(entry);
      return (
        made && {
          ...made,
          instead: made.instead?.map((next) => spelledLike(valueAt(root, entry.path), next, otherNames)),
        }
      );
    },
  );
  if (!edits.flat().some(Boolean)) return root;
  const items = itemsOf(root, event).flatMap((item, index): Json[] => {
    const own = edits[index] ?? [];
    if (isObject(item) && 'hooks' in item) {
      const { rest, sides } = spliceGroup(item, own);
      return [...(sides[0] ?? []).map(asItem), ...(rest === undefined ? [] : [rest]), ...(sides[1] ?? []).map(asItem)];
    }
    const { before = [], instead, after = [] } = own[0] ?? {};
    return [...before.map(asItem), ...(instead?.map(asItem) ?? [item]), ...after.map(asItem)];
  });
  return withItems(root, event, items);
}

const append: HookFile['append'] = (root, event, added) =>
  added.length > 0 ? withItems(root, event, [...itemsOf(root, event), ...added.map(asItem)]) : root;

function fieldPath(otherNames: OtherNames, entry: PlacedRegistration, field: string, root?: JsonObject): KeyPath {
  const other = [...entry.path, otherNames[field] ?? field];
  if (valueAt(root, other) !== undefined) return other;
  return entry.path.length === FLAT_DEPTH ? [...entry.path, field] : groupedHooks.fieldPath(entry, field);
}

export const flatHooks = (otherNames: OtherNames = {}): HookFile => ({
  frame: FRAME,
  read: (root) => read(root, otherNames),
  splice: (...args) => splice(otherNames, ...args),
  append,
  fieldPath: (...args) => fieldPath(otherNames, ...args),
});
