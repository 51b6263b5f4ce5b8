// Converts between the files that a baseline asks for and the items of its lock.

import type { Baseline } from '../../baseline/load.js';
import { outsideLayers } from '../../baseline/outside-layers.js';
import { meaningOf, withoutRepeats } from '../../clients/common/same-entry.js';
import { CLIENTS } from '../../clients/index.js';
import { formatByName } from '../../formats/format.js';
import { CLIENT_IDS, type ClientId } from '../../model/clients.js';
import { type DesiredData, type DesiredFile, type DesiredText, wantedValues } from '../../model/desired.js';
import type { Scope } from '../../model/plan.js';
import { isDispatcherEntry, type Registration } from '../../model/registration.js';
import { formatDotted } from '../../support/dotted.js';
import {
  groupBy,
  type Json,
  type JsonObject,
  leaves,
  toList,
  uniqueValues,
  valueAt,
  withValues,
} from '../../support/json.js';
import { relative, resolve } from '../../support/path.js';
import type { Plan } from '../compile.js';
import { outsideFence } from '../fence.js';
import { digestOf, type Lock, type LockItem, lineOf, lockOf } from './lock-file.js';

/** Whether the lock lists this item for one file. */
export type IsLocked = (item: LockItem) => boolean;

const hookFileOf = (client: ClientId, scope: Scope) => relative(scope.root, CLIENTS[client].files(scope).hooks.path);

export function lockedIn(lock: Lock, scope: Scope, { path, client }: DesiredFile): IsLocked | undefined {
  const file = relative(scope.root, path);
  const hookFile = client && hookFileOf(client, scope);
  return lock.size > 0 ? (item) => lock.has(lineOf({ file: item.hook ? hookFile : file, ...item })) : undefined;
}

const hookItem = (client: ClientId, entry: Registration): LockItem => ({
  hook: digestOf(meaningOf(CLIENTS[client], entry)),
});

export const textItem = ({ mode }: DesiredText, text: string): LockItem => ({
  [mode === 'merge' ? 'block' : 'text']: digestOf(text),
});

function membersOf({ client }: DesiredData, path: string[], value: Json): Json[] | undefined {
  return Array.isArray(value) && value.length > 0 && client && CLIENTS[client].sets.includes(path.join('.'))
    ? value
    : undefined;
}

function itemsOf(desired: DesiredFile): LockItem[] {
  if (desired.kind === 'text') return desired.text === undefined ? [] : [textItem(desired, desired.text)];
  if (desired.kind !== 'data') return [];
  return leaves(wantedValues(desired)).flatMap(([path, value]): LockItem[] => {
    const key = formatDotted(path);
    return membersOf(desired, path, value)?.map((member) => ({ key, member })) ?? [{ key, value: digestOf(value) }];
  });
}

/** The user's baseline has no lock. */
export const layerItems = (baseline: Baseline): LockItem[] =>
  (baseline.scope.kind === 'user' ? [] : outsideLayers(baseline)).map(({ name, version, content }) => ({
    layer: name,
    version,
    // Hash the text, because the order of the layer's hooks matters.
    digest: digestOf(JSON.stringify(content)),
  }));

/** A layer with the same content under another version keeps the line that it has in `found`. */
export function wantedLock({ scope, baseline, clients, files, hooks }: Plan, found: Lock): Lock {
  const layers = layerItems(baseline).map(
    (item) => [...found.values()].find(({ layer, digest }) => layer === item.layer && digest === item.digest) ?? item,
  );
  const items = files.flatMap((desired) => {
    const file = relative(scope.root, desired.path);
    return itemsOf(desired).map((item) => ({ file, ...item }));
  });
  const entries = files.flatMap((desired) => {
    const { client } = desired;
    if (desired.kind !== 'data' || !client) return [];
    const file = hookFileOf(client, scope);
    return (desired.entries ?? []).flatMap((entry) =>
      entry.id ? { id: entry.id, item: { file, ...hookItem(client, entry) } } : [],
    );
  });
  const byHook = groupBy(entries, ({ id }) => id);
  const ofHooks = hooks.flatMap(({ id }) => byHook.get(id) ?? []).map(({ item }) => item);
  return lockOf([...layers, ...items, ...ofHooks, ...clients.map((client) => ({ client }))]);
}

/** The last applied state, plus the wanted and live values that the lock lists as generated. */
export function withLocked(
  last: DesiredData | undefined,
  desired: DesiredData,
  live: JsonObject,
  isLocked: IsLocked,
): DesiredData {
  const settings = [...(last ? [] : [wantedValues(desired)]), live].reduce((known, values) => {
    const locked = leaves(values).flatMap(([path, value]): [string[], Json][] => {
      const key = formatDotted(path);
      const members = membersOf(desired, path, value)?.filter((member) => isLocked({ key, member }));
      if (members?.length) return [[path, uniqueValues([...toList(valueAt(known, path)), ...members])]];
      return isLocked({ key, value: digestOf(value) }) ? [[path, value]] : [];
    });
    return withValues(known, locked);
  }, wantedValues(last));
  const { client } = desired;
  if (!client) return { ...desired, settings, pins: [] };
  const isListed = (entry: Registration) =>
    !isDispatcherEntry(entry) &&
    !CLIENTS[client].isTiedToFile?.(desired.path, entry) &&
    isLocked(hookItem(client, entry));
  const known = last?.entries ?? desired.entries?.filter(isListed) ?? [];
  const meanings = new Set([...known, ...(desired.entries ?? [])].map((entry) => meaningOf(CLIENTS[client], entry)));
  const read = CLIENTS[client].hookFile.read(live).filter((entry) => !isDispatcherEntry(entry));
  const forms = new Set([...withoutRepeats(CLIENTS[client], read).map(({ entry }) => entry), ...read]);
  const others = [...forms].filter((entry) => isListed(entry) && !meanings.has(meaningOf(CLIENTS[client], entry)));
  return { ...desired, settings, pins: [], entries: [...known, ...others] };
}

const NOTHING = { mode: 'merge' as const, settings: {}, pins: [] };

/** The files that an item refers to, with no wanted content. */
export function filesOfItem({ client: id, file, block, text }: LockItem, scope: Scope): DesiredFile[] {
  const client = CLIENT_IDS.find((each) => each === id);
  if (client) {
    const { settings, hooks } = CLIENTS[client].files(scope);
    const companions = CLIENTS[client].companions(scope, {}, { hasPins: false });
    return [
      ...[settings, hooks].map((config): DesiredFile => ({ kind: 'data', client, ...config, ...NOTHING, entries: [] })),
      ...Object.keys(companions).map((path): DesiredFile => ({ kind: 'own', client, path, text: '' })),
    ];
  }
  const path = typeof file === 'string' && resolve(scope.root, file);
  if (!path || outsideFence(path, scope.root)) return [];
  if (block || text) return [{ kind: 'text', path, section: [], mode: block ? 'merge' : 'replace', template: '' }];
  const format = formatByName(path);
  return format ? [{ kind: 'data', path, format, ...NOTHING }] : [];
}

/** The files that a lock refers to. Clients' own files come first, since more is known about them. */
export function lockedFiles(lock: Lock, scope: Scope): DesiredFile[] {
  const firsts = new Map([...lock.values()].map((item) => [item.client ?? `/${item.file}`, item]));
  const files = [...firsts.values()].flatMap((item) => filesOfItem(item, scope));
  return files.toSorted((a, b) => Number(!a.client) - Number(!b.client));
}
