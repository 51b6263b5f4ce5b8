import type { Baseline } from '../baseline/load.js';
import { RUNTIMES } from '../clients/runtimes.js';
import type { ClientId } from '../model/clients.js';

/** A resident leaves with its client, so it needs a client that names its process to hooks. */
export const hasResident = ({ value }: Baseline, client: ClientId) =>
  Boolean(value.resident && RUNTIMES[client].pidVariable);

/** The clients that keep a resident dispatcher. */
export function residentClients(baseline: Baseline, clients: readonly ClientId[]): ClientId[] {
  if (baseline.value.resident && baseline.version === 1)
    baseline.fail(['resident'], '"resident" needs a version 2 baseline. Write "version: 2", and run `hookctl apply`.');
  return clients.filter((client) => hasResident(baseline, client));
}
