import { join } from 'node:path';
import { CLIENTS } from '../clients/index.js';
import type { Registration } from '../clients/registry.js';
import { allSteps, type ClientId, type Scope } from '../model/plan.js';
import type { Plan } from '../plan/compile.js';
import { readRecord, writeRecord } from '../support/files.js';
import { type JsonObject, uniqueValues } from '../support/json.js';

/** The hooks as `init` found and left them, so that `eject` can give back the user's own grouping and spelling. */
export interface Originals {
  format: 1;
  files: Record<string, { before?: JsonObject; after: JsonObject }>;
  /** What the imported baseline came to, as plain entries. */
  plain: Partial<Record<ClientId, Registration[]>>;
}

export const originalsPath = (scope: Scope) => join(scope.state, 'originals.json');
export const readOriginals = (scope: Scope) => readRecord<Originals>(originalsPath(scope), 1);
export const saveOriginals = (scope: Scope, originals: Originals) => writeRecord(originalsPath(scope), originals);

/** A client's hooks as entries that need no hookctl. Built-ins have none. */
export function plainEntries({ chains, scope }: Plan, id: ClientId): Registration[] {
  // Two of the baseline's events can be one event of the client's.
  return uniqueValues(
    allSteps({ [id]: chains[id] }).flatMap(({ event, step }) => CLIENTS[id].plainEntry(event, step, scope) ?? []),
  );
}
