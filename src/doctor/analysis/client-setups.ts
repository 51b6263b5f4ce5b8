import { CLIENTS, DIAGNOSTICS } from '../../clients/index.js';
import type { ClientConfig } from '../../clients/types/config.js';
import type { ClientDiagnostics, ClientSetup } from '../../clients/types/diagnostics.js';
import { CLIENT_IDS } from '../../model/clients.js';
import { memoised } from '../context.js';

export interface ClientInScope {
  config: ClientConfig;
  diagnostics: ClientDiagnostics;
  setup: ClientSetup;
}

/** Each client's adapter, with what its diagnostics need to know of this scope. */
export const clientSetups = memoised(({ scope, disk, files, plan }): ClientInScope[] =>
  CLIENT_IDS.map((client) => {
    const chains = plan?.chains[client];
    const sources = files.filter((file) => file.client === client && !file.isPublished);
    return {
      config: CLIENTS[client],
      diagnostics: DIAGNOSTICS[client],
      setup: { scope, reader: disk, sources, governed: chains && { chains } },
    };
  }),
);
