// The entries that stand for one hook each, and the file that each belongs in.

import { essenceOf, meaningOf } from '../clients/common/same-entry.js';
import type { ClientConfig, ConfigFile } from '../clients/types/config.js';
import { readLiveOnce } from '../formats/live-file.js';
import { allSteps, type Chains, type EventChains, type Scope } from '../model/plan.js';
import type { Profile } from '../model/profile.js';
import type { PlacedRegistration, Registration, WantedEntry } from '../model/registration.js';
import { appliedFile } from '../store/applied.js';
import { isFile } from '../support/files.js';
import { groupBy } from '../support/json.js';
import type { Hook } from './hooks.js';
import { sharesFile, sharesHookFile } from './profiles.js';
import { hostOf } from './routing.js';

export interface EntrySource {
  scope: Scope;
  hooks: readonly Hook[];
  chains: Chains;
  profiles: readonly Profile[];
}

export interface HookEntry extends WantedEntry {
  /** The hook file is shared with profiles that must not run the hook, so the entry goes into the client's settings. */
  avoidsHookFile?: true;
}

/** A plain entry for each direct hook and a fallback entry for each other script, in the order of the baseline. */
export function hookEntries(client: ClientConfig, own: EventChains, plan: EntrySource): HookEntry[] {
  const { scope, hooks, chains, profiles } = plan;
  const steps = allSteps({ [client.id]: own }).filter(
    (placed) => !hostOf(placed, chains, scope) && !sharesHookFile(placed.step, client.id, profiles, scope),
  );
  const byHook = groupBy(steps, ({ step }) => step.id);
  return hooks.flatMap(({ id }) => {
    const entries = (byHook.get(id) ?? []).flatMap(({ event, step }) => {
      const plain = client.plainEntry(event, step, scope);
      if (!plain) return [];
      const entry = step.direct ? plain : client.fallbackEntry(plain, { id, event }, scope);
      return { ...entry, id, ...(sharesFile(step, client.id, plan, 'hooks') && { avoidsHookFile: true as const }) };
    });
    // Two of the baseline's events can be one event of the client's.
    return entries.filter((entry) => entries.find(({ event }) => event === entry.event) === entry);
  });
}

export function liveEntries({ hookFile }: ClientConfig, { path, format }: ConfigFile): PlacedRegistration[] {
  const live = isFile(path) ? readLiveOnce(path, format) : undefined;
  return live?.state === 'sound' ? hookFile.read(live.value) : [];
}

/**
 * A client may read hooks from files other than the one with hookctl's entries. A hook in such a file stays there, and
 * is restored there. Returns the entries for each of `files`, in which the client's settings come last.
 */
export function entriesElsewhere(
  client: ClientConfig,
  entries: readonly HookEntry[],
  files: readonly ConfigFile[],
  scope: Scope,
): WantedEntry[][] {
  if (files.length === 0) return [];
  const states = appliedFile(scope).peek()?.files ?? {};
  const places = [client.files(scope).hooks, ...files].map((file) => {
    const last = states[file.path]?.applied;
    const applied = new Set((last?.kind === 'data' && last.entries?.map(({ id, event }) => `${event} ${id}`)) || []);
    const live = new Set(liveEntries(client, file).filter((entry) => !client.isTiedToFile?.(file.path, entry)));
    return { live, had: ({ id, event }: WantedEntry) => applied.has(`${event} ${id}`) };
  });
  type Place = (typeof places)[number];
  const homes = new Map<WantedEntry, Place | undefined>();
  const homeless = (place: Place) =>
    entries.filter((entry) => !homes.has(entry) && !(entry.avoidsHookFile && place === places[0]));
  function claim(place: Place, candidates: readonly WantedEntry[], keyOf: (entry: Registration) => string): void {
    const spare = groupBy(candidates.length > 0 ? place.live : [], keyOf);
    for (const entry of spare.size > 0 ? candidates : []) {
      const found = spare.get(keyOf(entry))?.pop();
      if (found && place.live.delete(found)) homes.set(entry, place);
    }
  }
  const meaning = (entry: Registration) => meaningOf(client, entry);
  const likeness = (entry: Registration) => `${essenceOf(client, entry)} ${client.normalEntry(entry).matcher}`;

  // The files outrank this machine's records, since another clone may have moved an entry.
  for (const place of places) claim(place, homeless(place).filter(place.had), meaning);
  for (const place of places) claim(place, homeless(place), meaning);
  for (const place of places) for (const entry of homeless(place).filter(place.had)) homes.set(entry, place);
  for (const place of places) claim(place, homeless(place), likeness);
  const homeOf = (entry: HookEntry) => homes.get(entry) ?? places.at(entry.avoidsHookFile ? -1 : 0);
  return places.slice(1).map((place) => entries.filter((entry) => homeOf(entry) === place));
}
