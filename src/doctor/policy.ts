// What an organisation's policy stops. Several rules ask, so that one cause gives one finding.

import { DIAGNOSTICS } from '../clients/index.js';
import type { PolicyBlock, PolicyTarget } from '../clients/types/diagnostics.js';
import type { ClientId } from '../model/clients.js';
import type { Scope } from '../model/plan.js';
import type { Disk } from './disk.js';
import type { LoadedClientFile } from './hooks.js';

export interface Survey {
  disk: Disk;
  files: readonly LoadedClientFile[];
  atSessionStart?: boolean;
  ci?: boolean;
}

/** Cached, because an answer may need to read transcripts, and is requested for every hook. */
const answers = new WeakMap<Disk, Map<string, PolicyBlock | undefined>>();

export function policyBlock(
  { disk, files, atSessionStart, ci }: Survey,
  scope: Scope,
  client: ClientId,
  target: PolicyTarget,
): PolicyBlock | undefined {
  // A policy is not part of the repository, and a session start proves that hooks run.
  if (ci || (atSessionStart && target === 'hooks')) return undefined;
  const known = answers.get(disk) ?? new Map<string, PolicyBlock | undefined>();
  answers.set(disk, known);
  const key = [scope.kind, client, target].join();
  if (!known.has(key)) {
    const sources = files.filter((file) => file.client === client && !file.isPublished);
    known.set(key, DIAGNOSTICS[client].policyBlock?.({ scope, reader: disk, sources }, target));
  }
  return known.get(key);
}

/**
 * Whether a policy blocks the client's hooks. `hooks-disabled` reports that, and other advice on why a hook does not
 * run is then useless.
 */
export const hooksBlocked = (context: Survey & { scope: Scope }, client: ClientId) =>
  policyBlock(context, context.scope, client, 'hooks');
