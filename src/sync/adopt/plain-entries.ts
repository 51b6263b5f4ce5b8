import { CLIENTS } from '../../clients/index.js';
import { currentChains, inProfile } from '../../clients/profiles.js';
import { guestsOf } from '../../clients/runtimes.js';
import { CLIENT_IDS } from '../../model/clients.js';
import type { DesiredData } from '../../model/desired.js';
import { allSteps, type PlacedStep } from '../../model/plan.js';
import type { Registration } from '../../model/registration.js';
import type { Plan } from '../../plan/compile.js';
import { uniqueValues } from '../../support/json.js';

/** The hooks of a file's client and profile, or those of them with these ids, as entries that need no hookctl. */
export function plainEntries(
  { chains, scope }: Plan,
  { client, profile }: DesiredData,
  ids?: ReadonlySet<string>,
): Registration[] {
  if (!client) return [];
  const steps = allSteps({ [client]: inProfile(profile, () => currentChains(chains, client)) });
  // A guest runs its host's plain entries, so one of its own would be a second.
  const hosts = CLIENT_IDS.filter((host) => guestsOf(host, scope).includes(client));
  const isHosted = ({ event, step }: PlacedStep) =>
    hosts.some((host) => chains[host]?.[event]?.some(({ id }) => id === step.id));
  const entries = steps
    .filter((placed) => !isHosted(placed))
    .filter(({ step }) => ids?.has(step.id) ?? true)
    .flatMap(({ event, step }) => CLIENTS[client].plainEntry(event, step, scope) ?? []);
  // Two of the baseline's events can be one event of the client's.
  return uniqueValues(entries);
}
