// Which live entry stands for which of the baseline's. A direct hook's entry has no mark, so it is known by what it does.

import { canonicalEvents } from '../../clients/canonical/events.js';
import { inFormOf, withoutFallback } from '../../clients/common/entry-text.js';
import { essenceOf, identityOf, meaningOf, withoutRepeats } from '../../clients/common/same-entry.js';
import { CLIENTS } from '../../clients/index.js';
import type { ClientConfig, Origin } from '../../clients/types/config.js';
import { FORMATS } from '../../formats/format.js';
import type { DesiredData } from '../../model/desired.js';
import { rulesOf } from '../../model/events.js';
import { covers } from '../../model/matcher.js';
import type { PlacedRegistration, Registration, WantedEntry } from '../../model/registration.js';
import { callsHookctl, entryKey, isDispatcherEntry, readFallback } from '../../model/registration.js';
import type { FileState } from '../../store/file-states.js';
import { groupBy, type JsonObject } from '../../support/json.js';
import { nameHook } from '../naming/ids.js';
import { kinOf } from './kinship.js';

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

/** What this machine's records say of a file. */
export function historyOf({ path, format }: DesiredData, state: FileState | undefined): History {
  return {
    last: state?.applied.kind === 'data' ? state.applied : undefined,
    lastGood: () => (state?.lastGood?.trim() ? FORMATS[format].parse(state.lastGood, path) : undefined),
  };
}

type Source = Omit<Origin, 'entry'>;

/** An entry that a baseline could not hold, such as one that is turned off or has a bad matcher, is nobody's copy. */
function isImportable(client: ClientConfig, entry: Registration, origin?: Origin): boolean {
  return 'spec' in client.importEntry(withoutFallback(entry), origin);
}

const indexes = new WeakMap<WantedEntry[], Map<string, WantedEntry[]>>();

/** The baseline's hook that does this entry's work already, so that the entry would make it run twice. */
export function duplicateOf(entry: Registration, desired: DesiredData, origin?: Origin): WantedEntry | undefined {
  const { duplicates, client: id, path } = desired;
  if (!id || !duplicates) return undefined;
  const client = CLIENTS[id];
  // A baseline may have a thousand hooks, so they are indexed once.
  const index = indexes.get(duplicates) ?? groupBy(duplicates, (each) => essenceOf(client, each));
  indexes.set(duplicates, index);
  const alike = index.get(essenceOf(client, entry));
  if (!alike || !isImportable(client, entry, origin) || client.isTiedToFile?.(path, entry)) return undefined;
  const events = canonicalEvents(client.events, entry.event);
  const ignoresMatcher = events.some((event) => !rulesOf(event).matchField && !rulesOf(event).unmerged);
  return alike.find((duplicate) => ignoresMatcher || covers(duplicate.matcher, entry.matcher));
}

/** Takes the entries that do what each wanted one does out of `free`. */
function takeSame(client: ClientConfig, wanted: readonly WantedEntry[], free: Set<PlacedRegistration>, source: Source) {
  const keyOf = (entry: Registration) => (isDispatcherEntry(entry) ? entryKey(entry) : meaningOf(client, entry));
  const taken = new Map<WantedEntry, PlacedRegistration[]>();
  if (free.size === 0 || wanted.length === 0) return taken;
  const waiting = groupBy(wanted, keyOf);
  function take(entry: Registration, copies: PlacedRegistration[], joined?: PlacedRegistration[]) {
    const rivals = waiting.get(keyOf(entry)) ?? [];
    const named = readFallback(entry)?.id;
    const own = named ? rivals.findIndex(({ id }) => id === named) : 0;
    const [first] = rivals.splice(Math.max(own, 0), 1);
    const list = first ? [] : joined;
    if (first && list) taken.set(first, list);
    list?.push(...copies);
    for (const copy of list ? copies : []) free.delete(copy);
    return list;
  }
  const isWanted = (entry: Registration) => waiting.get(keyOf(entry))?.length;
  const aside = new Set(
    [...free].filter((entry) => !callsHookctl(entry) && !isImportable(client, entry, { ...source, entry })),
  );
  const identity = (entry: PlacedRegistration) => {
    const shared = identityOf(client, entry);
    return shared ? (isDispatcherEntry(entry) ? entryKey(entry) : shared) : entry;
  };
  const repeats: [PlacedRegistration, PlacedRegistration[] | undefined][] = [];
  const groups = [
    ...groupBy(
      [...free].filter((entry) => !aside.has(entry)),
      identity,
    ).values(),
  ].map((identical) => ({
    identical,
    byKey: groupBy(identical, keyOf),
  }));
  // Entries that can be read in one way only choose first.
  for (const { identical, byKey } of groups.sort((a, b) => a.byKey.size - b.byKey.size)) {
    const merged = byKey.size > 1 ? withoutRepeats(client, identical) : [];
    if (merged.length > 0 && !identical.every(isWanted) && merged.every(({ entry }) => isWanted(entry)))
      for (const { entry, copies } of merged) take(entry, copies);
    else
      for (const [first, ...others] of byKey.values()) {
        const list = first && take(first, [first]);
        for (const other of others) repeats.push([other, list]);
      }
  }
  // A further copy changes nothing for a client that runs it once, so it stands for another hook only if nothing else does.
  for (const [entry, list] of repeats) take(entry, [entry], list);
  for (const entry of aside) take(entry, [entry]);
  return taken;
}

const hasFormOf = (wanted: Registration, found: readonly Registration[]) =>
  found.every((entry) => entryKey(inFormOf(wanted, entry)) === entryKey(entry));

const placeKey = (entry: WantedEntry) => (entry.id ? `${entry.event} ${entry.id}` : entryKey(entry));

/** A live entry and a match that give the same key are alike. */
type Likeness = [
  ofLive: (entry: PlacedRegistration) => unknown,
  ofMatch: (wanted: WantedEntry, last?: WantedEntry) => unknown,
];

/** The ways in which a live entry is an edited or outdated form of one that is wanted, the surest first. */
function likenesses(client: ClientConfig, desired: DesiredData, source: Source, { lastGood }: History): Likeness[] {
  const earlier = lastGood?.();
  const before = earlier && new Set(client.hookFile.read(earlier).map(entryKey));
  // An entry of the user's own that merely looks alike was there before.
  const edited = (keyOf: (entry: Registration) => string): Likeness => [
    (entry) => before && !before.has(entryKey(entry)) && !callsHookctl(entry) && keyOf(entry),
    ({ id }, last) => id && last && keyOf(last),
  ];
  const ofDispatcher = (entry: Registration) => isDispatcherEntry(entry) && `on ${entry.matcher}`;
  return [
    [(entry) => readFallback(entry)?.id, ({ id }) => id],
    [ofDispatcher, ofDispatcher],
    [(entry) => !callsHookctl(entry) && duplicateOf(entry, desired, { ...source, entry })?.id, ({ id }) => id],
    edited((entry) => essenceOf(client, entry)),
    edited((entry) => kinOf(withoutFallback(entry))),
  ];
}

/** Sorts a file's entries into the baseline's and everyone else's. */
export function matchEntries(desired: DesiredData, root: JsonObject, history: History = {}) {
  const { entries: wanted = [], client: id } = desired;
  if (!id) return { matches: [], foreign: [] };
  const client = CLIENTS[id];
  const live = client.hookFile.read(root);
  const free = new Set(live);
  const source = { file: desired.path, value: root };
  const same = takeSame(client, wanted, free, source);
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
  const unfound = () => matches.filter(({ wanted: entry, found }) => entry && found.length === 0);
  // The dispatcher's entries have no id, and nor have those that only the lock knows of.
  const slotOf = (entry?: Registration) =>
    entry && (isDispatcherEntry(entry) ? `${entry.event} ${entry.matcher}` : essenceOf(client, entry));
  const vacant = groupBy(unfound(), (match) => slotOf(match.wanted));
  for (const [last, found] of takeSame(client, former, free, source)) {
    const successor = last.id ? successors.get(last) : vacant.get(slotOf(last))?.shift();
    if (successor) Object.assign(successor, { found, isAsApplied: true });
    else matches.push({ event: last.event, last, found, isSameHook: false, isAsApplied: true });
  }

  for (const [ofLive, ofMatch] of free.size > 0 && unfound().length > 0
    ? likenesses(client, desired, source, history)
    : []) {
    const left = groupBy(free, (entry) => `${entry.event} ${ofLive(entry) || ''}`);
    for (const match of unfound()) {
      const key = match.wanted && ofMatch(match.wanted, match.last);
      const edited = key ? left.get(`${match.event} ${key}`)?.shift() : undefined;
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

/** The hook's id, if neither side involves hookctl or only the hook's own part has been edited. Such an entry can be changed apart from the rest of its event. */
export function directId({ wanted, last, found, isSameHook, isAsApplied }: Match): string | undefined {
  const isEditedFallback =
    wanted && last && !isSameHook && !isAsApplied && found.length > 0 && [wanted, ...found].every(readFallback);
  if (isEditedFallback) return wanted.id;
  const sides = wanted ? [wanted, ...found] : found;
  const [first] = sides;
  return first && !sides.some(callsHookctl) ? (wanted?.id ?? last?.id ?? nameHook(first)) : undefined;
}
