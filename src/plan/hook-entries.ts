// The entries that stand for one hook each, and the file that each belongs in.

import { meaningOf } from '../clients/common/same-entry.js';
import type { ClientConfig, ConfigFile } from '../clients/types/config.js';
import { readLiveOnce } from '../formats/live-file.js';
import { allSteps, type Chains, type EventChains, type Scope } from '../model/plan.js';
import type { Profile } from '../model/profile.js';
import type { PlacedRegistration, WantedEntry } from '../model/registration.js';
import { fileStatesFile } from '../store/file-states.js';
import { isFile } from '../support/files.js';
import { groupBy } from '../support/json.js';
import type { Hook } from './hooks.js';
import { sharesHookFile } from './profiles.js';
import { hostOf } from './routing.js';

export interface EntrySource {
  scope: Scope;
  hooks: readonly Hook[];
  chains: Chains;
  profiles: readonly Profile[];
}

/** A plain entry for each direct hook and a fallback entry for each other script, in the order of the baseline. */
export function hookEntries(client: ClientConfig, own: EventChains, plan: EntrySource): WantedEntry[] {
  const { scope, hooks, chains, profiles } = plan;
  const steps = allSteps({ [client.id]: own }).filter(
    (placed) => !hostOf(placed, chains, scope) && !sharesHookFile(placed.step, client.id, profiles, scope),
  );
  const byHook = groupBy(steps, ({ step }) => step.id);
  return hooks.flatMap(({ id }) => {
    const entries = (byHook.get(id) ?? []).flatMap(({ event, step }) => {
      const plain = client.plainEntry(event, step, scope);
      return plain ? { ...(step.direct ? plain : client.fallbackEntry(plain, { id, event }, scope)), id } : [];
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
 * A client may read hooks from other files than the one with hookctl's entries. A hook that is in one of those stays
 * there, and is restored there. Returns the entries of each such file.
 */
export function entriesElsewhere(
  client: ClientConfig,
  entries: readonly WantedEntry[],
  files: readonly ConfigFile[],
  scope: Scope,
): WantedEntry[][] {
  if (files.length === 0) return [];
  const states = fileStatesFile(scope).peek()?.files ?? {};
  const free = new Set(entries);
  const take = (isIt: (entry: WantedEntry) => boolean) => entries.filter((entry) => isIt(entry) && free.delete(entry));
  const applied = files.map(({ path }) => {
    const last = states[path]?.applied;
    const known = new Set((last?.kind === 'data' && last.entries?.map(({ id, event }) => `${event} ${id}`)) || []);
    return take(({ id, event }) => known.has(`${event} ${id}`));
  });
  return files.map((file, index) => {
    const live = liveEntries(client, file).filter((entry) => !client.isTiedToFile?.(file.path, entry));
    const spare = groupBy(live, (entry) => meaningOf(client, entry));
    const isHeld = (entry: WantedEntry) => Boolean(spare.get(meaningOf(client, entry))?.pop());
    const own = new Set(applied[index]);
    for (const entry of own) isHeld(entry);
    for (const entry of live.length > 0 ? take((each) => free.has(each) && isHeld(each)) : []) own.add(entry);
    return entries.filter((entry) => own.has(entry));
  });
}
