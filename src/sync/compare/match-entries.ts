// Which live entry stands for which of the baseline's. A direct hook's entry has no mark, so it is known by what it does.

import { canonicalEvents } from '../../clients/canonical/events.js';
import { inFormOf, withoutFallback } from '../../clients/common/entry-text.js';
import { identityOf, meaningOf, withoutRepeats } from '../../clients/common/same-entry.js';
import { CLIENTS } from '../../clients/index.js';
import type { ClientConfig } from '../../clients/types/config.js';
import type { DesiredData } from '../../model/desired.js';
import { rulesOf } from '../../model/events.js';
import { covers } from '../../model/matcher.js';
import type { PlacedRegistration, Registration, WantedEntry } from '../../model/registration.js';
import { callsHookctl, entryKey, isDispatcherEntry, readFallback } from '../../model/registration.js';
import { canonical, groupBy, type JsonObject } from '../../support/json.js';
import { nameHook } from './hook-names.js';

/** One entry of the baseline's, now or as it was last applied, with what the file has for it. */
export interface Match {
  event: string;
  wanted?: WantedEntry;
  last?: WantedEntry;
  /** Several, where the client runs identical commands once. */
  found: PlacedRegistration[];
  /** They do what is wanted, although perhaps as plain entries in place of fallback entries, or the other way round. */
  isSameHook: boolean;
  /** They are as the last sync left them. */
  isAsApplied: boolean;
}

/** What is known of a file from before. */
export interface History {
  last?: DesiredData;
  lastGood?(): JsonObject | undefined;
}

/** What a handler does, without the fields that only tune it. */
function essence(client: ClientConfig, entry: Registration): string {
  const { timeout, statusMessage, onFailure, ...rest } = client.normalEntry(withoutFallback(entry)).handler;
  return canonical([entry.event, rest]);
}

const indexes = new WeakMap<WantedEntry[], Map<string, WantedEntry[]>>();

/** The baseline's hook that does this entry's work already, so that the entry would make it run twice. */
export function duplicateOf(entry: Registration, desired: DesiredData): WantedEntry | undefined {
  const { duplicates, client: id, path } = desired;
  if (!id || !duplicates) return undefined;
  const client = CLIENTS[id];
  // A baseline may have a thousand hooks, so they are indexed once.
  const index = indexes.get(duplicates) ?? groupBy(duplicates, (each) => essence(client, each));
  indexes.set(duplicates, index);
  const alike = index.get(essence(client, entry));
  if (!alike || client.isTiedToFile?.(path, entry)) return undefined;
  const events = canonicalEvents(client.events, entry.event);
  const ignoresMatcher = events.some((event) => !rulesOf(event).matchField && !rulesOf(event).unmerged);
  return alike.find((duplicate) => ignoresMatcher || covers(duplicate.matcher, entry.matcher));
}

/** Takes the entries that do what each wanted one does out of `free`. */
function takeSame(client: ClientConfig, wanted: readonly WantedEntry[], free: Set<PlacedRegistration>) {
  const keyOf = (entry: Registration) => (isDispatcherEntry(entry) ? entryKey(entry) : meaningOf(client, entry));
  const taken = new Map<WantedEntry, PlacedRegistration[]>();
  if (free.size === 0) return taken;
  const waiting = groupBy(wanted, keyOf);
  const served = new Map<string, PlacedRegistration[]>();
  function take(entry: Registration, copies: PlacedRegistration[]): void {
    const key = keyOf(entry);
    const rivals = waiting.get(key) ?? [];
    const own = rivals.findIndex(({ id }) => id === readFallback(entry)?.id);
    const [first] = rivals.splice(Math.max(own, 0), 1);
    // A further copy changes nothing for a client that runs it once.
    const repeat = `${key} ${identityOf(client, entry)}`;
    const list = first ? [] : identityOf(client, entry) && served.get(repeat);
    if (!list) return;
    list.push(...copies);
    served.set(repeat, list);
    if (first) taken.set(first, list);
    for (const copy of copies) free.delete(copy);
  }
  for (const identical of groupBy(free, (entry) => identityOf(client, entry) ?? entry).values()) {
    const merged = identical.length > 1 ? withoutRepeats(client, identical) : [];
    const isWanted = (entry: Registration) => waiting.get(keyOf(entry))?.length;
    if (merged.length > 0 && !identical.every(isWanted) && merged.every(({ entry }) => isWanted(entry)))
      for (const { entry, copies } of merged) take(entry, copies);
    else for (const entry of identical) take(entry, [entry]);
  }
  return taken;
}

const hasFormOf = (wanted: Registration, found: readonly Registration[]) =>
  found.every((entry) => entryKey(inFormOf(wanted, entry)) === entryKey(entry));

const placeKey = (entry: WantedEntry) => (entry.id ? `${entry.event} ${entry.id}` : entryKey(entry));

/** The tests by which a live entry is an edited or outdated form of one that is wanted, the surest first. */
function likenesses(client: ClientConfig, desired: DesiredData, { lastGood }: History) {
  let before: Set<string> | undefined;
  const isNew = (entry: Registration) => {
    const earlier = before ? undefined : lastGood?.();
    before ??= earlier && new Set(client.hookFile.read(earlier).map(entryKey));
    return Boolean(before && !before.has(entryKey(entry))) && !callsHookctl(entry);
  };
  const nameOf = (entry: Registration) => nameHook(withoutFallback(entry), new Set());
  const tests: ((entry: Registration, wanted: WantedEntry, match: Match) => boolean)[] = [
    (entry, { id }) => (id ? readFallback(entry)?.id === id : false),
    (entry, wanted) => isDispatcherEntry(wanted) && isDispatcherEntry(entry) && entry.matcher === wanted.matcher,
    (entry, { id }) => (id && !callsHookctl(entry) ? duplicateOf(entry, desired)?.id === id : false),
    // An entry of the user's own that merely looks alike was there before.
    (entry, { id }, { last }) =>
      id && last && isNew(entry) ? essence(client, entry) === essence(client, last) : false,
    (entry, { id }, { last }) => (id && last && isNew(entry) ? nameOf(entry) === nameOf(last) : false),
  ];
  return tests;
}

/** Sorts a file's entries into the baseline's and everyone else's. */
export function matchEntries(desired: DesiredData, root: JsonObject, history: History = {}) {
  const { entries: wanted = [], client: id } = desired;
  if (!id) return { matches: [], foreign: [] };
  const client = CLIENTS[id];
  const live = client.hookFile.read(root);
  const free = new Set(live);
  const same = takeSame(client, wanted, free);
  const lastEntries = history.last?.entries ?? [];
  const byPlace = new Map(lastEntries.map((entry) => [placeKey(entry), entry]));
  const byMeaning = new Map(lastEntries.filter((entry) => !entry.id).map((entry) => [meaningOf(client, entry), entry]));
  const matches = wanted.map((entry): Match => {
    const found = same.get(entry) ?? [];
    const last = byPlace.get(placeKey(entry)) ?? byMeaning.get(meaningOf(client, entry));
    const isAsApplied = last ? found.length > 0 && hasFormOf(last, found) : !found.some(callsHookctl);
    return { event: entry.event, wanted: entry, last, found, isSameHook: found.length > 0, isAsApplied };
  });

  const successors = new Map(matches.map((match) => [match.last, match]));
  const former = lastEntries.filter((last) => !successors.get(last)?.isSameHook);
  for (const [last, found] of takeSame(client, former, free)) {
    const { event } = last;
    const successor = last.id
      ? successors.get(last)
      : matches.find(
          ({ wanted: next, found: taken }) =>
            next?.event === event &&
            taken.length === 0 &&
            next.matcher === last.matcher &&
            isDispatcherEntry(next) &&
            isDispatcherEntry(last),
        );
    if (successor) Object.assign(successor, { found, isAsApplied: true });
    else matches.push({ event, last, found, isSameHook: false, isAsApplied: true });
  }

  for (const isLike of free.size > 0 ? likenesses(client, desired, history) : []) {
    const left = groupBy(free, ({ event }) => event);
    for (const match of matches) {
      const { wanted: entry, found, event } = match;
      const edited =
        entry && found.length === 0 && left.get(event)?.find((each) => free.has(each) && isLike(each, entry, match));
      if (edited && free.delete(edited))
        Object.assign(match, { found: [edited], isAsApplied: !match.last && !callsHookctl(edited) });
    }
  }
  for (const entry of [...free].filter(callsHookctl))
    matches.push({ event: entry.event, found: [entry], isSameHook: false, isAsApplied: false });
  return { matches, foreign: [...free].filter((entry) => !callsHookctl(entry)) };
}

export const isInOrder = ({ wanted, found, isSameHook }: Match) =>
  Boolean(wanted && isSameHook && hasFormOf(wanted, found));

/** The hook's id, if neither side involves hookctl. Such an entry can be changed apart from the rest of its event. */
export function directId({ wanted, last, found }: Match): string | undefined {
  const sides = wanted ? [wanted, ...found] : found;
  const [first] = sides;
  return first && !sides.some(callsHookctl) ? (wanted?.id ?? last?.id ?? nameHook(first, new Set())) : undefined;
}
