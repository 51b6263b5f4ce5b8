import { canonicalEvents } from '../../clients/canonical/events.js';
import { CLIENTS } from '../../clients/index.js';
import type { Change } from '../../model/change.js';
import type { DesiredData } from '../../model/desired.js';
import { rulesOf } from '../../model/events.js';
import { covers } from '../../model/matcher.js';
import type { Registration } from '../../model/registration.js';
import { callsHookctl, entryKey } from '../../model/registration.js';
import { canonical, compact, groupBy, type Json, type JsonObject } from '../../support/json.js';
import { nameHook } from './hook-names.js';

/** Tells hookctl's entries from everyone else's. A prompt hook has no command, so it is known by its value. */
export function ownership(desired: DesiredData, last: DesiredData | undefined): (entry: Registration) => boolean {
  const written = new Set([...(desired.entries ?? []), ...(last?.entries ?? [])].map(entryKey));
  return (entry) => callsHookctl(entry) || written.has(entryKey(entry));
}

/** What a handler does, without the fields that only tune it. */
function essence({ handler }: Registration): string {
  const { timeout, statusMessage, onFailure, once, shell, name, description, ...rest } = handler;
  return canonical(Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== false)));
}

type Duplicates = NonNullable<DesiredData['duplicates']>;

const indexes = new WeakMap<Duplicates, Map<string, Duplicates>>();

/** A baseline may have a thousand hooks, so they are indexed once. */
function byEssence(duplicates: Duplicates): Map<string, Duplicates> {
  const index = indexes.get(duplicates) ?? groupBy(duplicates, (entry) => entry.event + essence(entry));
  indexes.set(duplicates, index);
  return index;
}

/** The baseline's hook that does this entry's work already, so that the entry would make it run twice. */
export function duplicateOf(entry: Registration, desired: DesiredData): Duplicates[0] | undefined {
  const { duplicates = [], client, path } = desired;
  const events = canonicalEvents(client ? CLIENTS[client].events : {}, entry.event);
  const ignoresMatcher = events.some((event) => !rulesOf(event).matchField && !rulesOf(event).unmerged);
  const alike = byEssence(duplicates).get(entry.event + essence(entry));
  if (alike && client && CLIENTS[client].isTiedToFile?.(path, entry)) return undefined;
  return alike?.find((duplicate) => ignoresMatcher || covers(duplicate.matcher, entry.matcher));
}

const flat = ({ matcher, handler }: Registration): JsonObject => compact({ matcher, ...handler });
const listed = (entries: readonly Registration[]): Json | undefined =>
  entries.length > 0 ? entries.map(flat) : undefined;
const fingerprint = (entries: readonly Registration[]) => entries.map(entryKey).sort().join();

/** How a live file's hooks differ from the baseline's: hookctl's entries by event, and other hooks one by one. */
export function compareHooks(
  desired: DesiredData,
  live: JsonObject,
  last: DesiredData | undefined,
  ids: readonly string[],
): Change[] {
  const { entries, client, path: file } = desired;
  if (!entries || !client) return [];
  const isOurs = ownership(desired, last);
  const all = CLIENTS[client].hookFile.read(live);
  const ours = all.filter(isOurs);

  const own = [...new Set([...entries, ...ours].map(({ event }) => event))].flatMap((event): Change[] => {
    const on = (list: readonly Registration[] = []) => list.filter((entry) => entry.event === event);
    const [wanted, found] = [on(entries), on(ours)];
    if (fingerprint(wanted) === fingerprint(found)) return [];
    const kind = found.length === 0 ? 'missing' : wanted.length === 0 ? 'extra' : 'changed';
    const origin = fingerprint(found) === fingerprint(on(last?.entries)) ? 'baseline' : 'live';
    const target = { type: 'entries', event } as const;
    return [
      {
        file,
        key: `hooks.${event}`,
        kind,
        pinned: true,
        baseline: listed(wanted),
        live: listed(found),
        origin,
        kept: false,
        target,
      },
    ];
  });

  const taken = new Set(ids);
  const foreign = all
    .filter((entry) => !isOurs(entry))
    .map((entry): Change => {
      const duplicate = duplicateOf(entry, desired);
      const key = `hooks.${entry.event}.${duplicate?.id ?? nameHook(entry, taken)}`;
      const kept = !duplicate && desired.mode === 'merge';
      return {
        file,
        key,
        kind: 'extra',
        pinned: Boolean(duplicate),
        live: flat(entry),
        origin: 'live',
        kept,
        target: { type: 'hook', entry },
      };
    });
  return [...own, ...foreign];
}
