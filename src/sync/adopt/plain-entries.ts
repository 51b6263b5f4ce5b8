import { CLIENTS } from '../../clients/index.js';
import type { ClientId } from '../../model/clients.js';
import { allSteps } from '../../model/plan.js';
import type { Registration } from '../../model/registration.js';
import type { Plan } from '../../plan/compile.js';
import { uniqueValues } from '../../support/json.js';

/** A client's hooks as entries that need no hookctl. Built-ins have none. */
export function plainEntries({ chains, scope }: Plan, id: ClientId): Registration[] {
  // Two of the baseline's events can be one event of the client's.
  return uniqueValues(
    allSteps({ [id]: chains[id] }).flatMap(({ event, step }) => CLIENTS[id].plainEntry(event, step, scope) ?? []),
  );
}
