// Copilot's hook files list an event's entries one by one, each with its own matcher. Claude Code's groups work too.

import type { PlacedRegistration, Registration } from '../../model/registration.js';
import { compact, isObject, type Json, type JsonObject, type KeyPath, valueAt, withValue } from '../../support/json.js';
import { groupedHooks } from '../common/grouped-hooks.js';
import type { HookFile } from '../types/hook-file.js';

const FRAME = { version: 1, hooks: {} };
const FLAT_DEPTH = 3;
/** Copilot's other name for a field. Where an entry has both, this one counts. */
const OTHER_NAMES: Record<string, string> = { command: 'bash', timeout: 'timeoutSec' };

function itemsOf(root: JsonObject, event: string): Json[] {
  const items = valueAt(root, ['hooks', event]);
  return Array.isArray(items) ? items : [];
}

/** With `command` and `timeout` under those names. A value that one of them overrules stays under the other name. */
function normalised(written: JsonObject): JsonObject {
  const handler: JsonObject = { type: 'command', ...written };
  for (const [name, other] of Object.entries(OTHER_NAMES)) {
    const [overruled, value] = [handler[name], handler[other]];
    if (value === undefined) continue;
    handler[name] = value;
    if (overruled === undefined) delete handler[other];
    else handler[other] = overruled;
  }
  return handler;
}

function read(root: JsonObject): PlacedRegistration[] {
  const grouped = groupedHooks.read(root).map((entry) => ({ ...entry, handler: normalised(entry.handler) }));
  return Object.keys(isObject(root.hooks) ? root.hooks : {}).flatMap((event) =>
    itemsOf(root, event).flatMap((item, index): PlacedRegistration[] => {
      if (!isObject(item)) return [];
      if ('hooks' in item) return grouped.filter(({ path }) => path[1] === event && path[2] === index);
      const { matcher = null, ...fields } = item;
      if (matcher !== null && typeof matcher !== 'string') return [];
      return [{ event, matcher: matcher ?? undefined, handler: normalised(fields), path: ['hooks', event, index] }];
    }),
  );
}

const asItem = ({ matcher, handler }: Registration) => compact({ type: handler.type, matcher, ...handler });

function withItems(root: JsonObject, event: string, items: Json[]): JsonObject {
  const framed = Object.keys(root).length === 0 ? FRAME : root;
  return withValue(framed, ['hooks', event], items.length > 0 ? items : undefined);
}

/** Copilot runs entries in the file's order, so new ones go where the first of the removed ones was. */
const replace: HookFile['replace'] = (root, event, removes, added = []) => {
  const removed = read(root).filter((entry) => entry.event === event && removes(entry));
  if (removed.length === 0 && added.length === 0) return root;
  const gone = new Set(removed.map(({ path }) => path.slice(2).join()));
  const remains = itemsOf(root, event).map((item, index): Json[] => {
    if (!isObject(item) || !Array.isArray(item.hooks)) return gone.has(`${index}`) ? [] : [item];
    const hooks = item.hooks.filter((_, at) => !gone.has(`${index},hooks,${at}`));
    return hooks.length > 0 || item.hooks.length === 0 ? [{ ...item, hooks }] : [];
  });
  const place = Number(removed[0]?.path[2] ?? remains.length);
  return withItems(root, event, remains.toSpliced(place, 0, added.map(asItem)).flat());
};

const append: HookFile['append'] = (root, event, added) =>
  added.length > 0 ? withItems(root, event, [...itemsOf(root, event), ...added.map(asItem)]) : root;

function fieldPath(entry: PlacedRegistration, field: string, root?: JsonObject): KeyPath {
  const other = [...entry.path, OTHER_NAMES[field] ?? field];
  if (valueAt(root, other) !== undefined) return other;
  return entry.path.length === FLAT_DEPTH ? [...entry.path, field] : groupedHooks.fieldPath(entry, field);
}

export const copilotHooks: HookFile = { frame: FRAME, read, replace, append, fieldPath, mend: () => undefined };
