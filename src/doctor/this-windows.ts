// How the clients start hooks on this machine, if it is Windows.

import { RUNTIMES } from '../clients/runtimes.js';
import type { ClientId } from '../model/clients.js';
import { variable } from '../support/environment.js';
import { findGitBash } from '../support/programs.js';

export const prefersGitBash = (client: ClientId) => RUNTIMES[client].windowsShell.gitBashVariable !== undefined;

/** The Git Bash that this client, or hookctl under it, would find. `env` is that of the settings files. */
export function gitBashFor(client: ClientId, env: Record<string, unknown>): string | undefined {
  const name = RUNTIMES[client].windowsShell.gitBashVariable;
  return findGitBash(name && (env[name] ?? variable(name)));
}
