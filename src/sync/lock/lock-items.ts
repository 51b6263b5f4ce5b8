// Between the files that a baseline asks for and the items of its lock, in both directions.

import { relative, resolve } from 'node:path';
import { CLIENTS } from '../../clients/index.js';
import { formatByName } from '../../formats/format.js';
import { CLIENT_IDS } from '../../model/clients.js';
import type { DesiredData, DesiredFile, DesiredText } from '../../model/desired.js';
import type { Scope } from '../../model/plan.js';
import { callsHookctl, entryKey, type Registration } from '../../model/registration.js';
import type { Plan } from '../../plan/compile.js';
import { outsideFence } from '../../plan/fence.js';
import { formatDotted } from '../../support/dotted.js';
import { type Json, type JsonObject, leaves, toList, uniqueValues, valueAt, withValues } from '../../support/json.js';
import { wantedValues } from '../compare/compare-settings.js';
import { digestOf, type Lock, type LockItem, lineOf, lockOf } from './lock-file.js';

/** Whether the lock lists this for one file. */
export type IsLocked = (item: LockItem) => boolean;

export function lockedIn(lock: Lock, scope: Scope, path: string): IsLocked | undefined {
  const file = relative(scope.root, path);
  return lock.size > 0 ? (item) => lock.has(lineOf({ file, ...item })) : undefined;
}

const hookItem = (entry: Registration): LockItem => ({ hook: digestOf(entryKey(entry)) });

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
  const settings = leaves(wantedValues(desired)).flatMap(([path, value]): LockItem[] => {
    const key = formatDotted(path);
    return membersOf(desired, path, value)?.map((member) => ({ key, member })) ?? [{ key, value: digestOf(value) }];
  });
  return [...settings, ...(desired.entries ?? []).filter((entry) => !callsHookctl(entry)).map(hookItem)];
}

export function wantedLock({ scope, clients, files }: Plan): Lock {
  const items = files.flatMap((desired) => {
    const file = relative(scope.root, desired.path);
    return itemsOf(desired).map((item) => ({ file, ...item }));
  });
  return lockOf([...clients.map((client) => ({ client })), ...items]);
}

/** What was last applied, joined by those wanted and live values that the lock says were generated. */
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
  const hooks = desired.client ? CLIENTS[desired.client].hookFile.read(live) : [];
  const known = new Set((last?.entries ?? []).map(entryKey));
  const entries = hooks.filter((entry) => !known.has(entryKey(entry)) && isLocked(hookItem(entry)));
  return { ...desired, settings, pins: [], entries: [...(last?.entries ?? []), ...entries] };
}

const NOTHING = { mode: 'merge' as const, settings: {}, pins: [] };

/** The files that an item speaks of, with nothing wanted of them. */
export function filesOfItem({ client: id, file, block, text }: LockItem, scope: Scope): DesiredFile[] {
  const client = CLIENT_IDS.find((each) => each === id);
  if (client) {
    const { settings, hooks } = CLIENTS[client].files(scope);
    const companions = CLIENTS[client].companions(scope, {}, { version: 2, hasPins: false });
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

/** The files that a lock speaks of. A client's own come first, since more is known of them. */
export function lockedFiles(lock: Lock, scope: Scope): DesiredFile[] {
  const firsts = new Map([...lock.values()].map((item) => [item.client ?? `/${item.file}`, item]));
  const files = [...firsts.values()].flatMap((item) => filesOfItem(item, scope));
  return files.toSorted((a, b) => Number(!a.client) - Number(!b.client));
}
