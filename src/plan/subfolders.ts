import type { Baseline } from '../baseline/load.js';
import type { ClientConfig } from '../clients/types/config.js';
import { CLIENT_IDS, type ClientId } from '../model/clients.js';
import type { Scope } from '../model/plan.js';
import type { Registration } from '../model/registration.js';
import { repositoryOf } from '../support/repository.js';

/** From a subfolder, the client reads no file of a project's but the local settings at a repository's top. */
const isAtTop = ({ root }: Scope) => repositoryOf(root) === root;

export function asksForSubfolders({ value }: Baseline, client: ClientId): boolean {
  const spec = value.clients?.[client] || {};
  return Boolean(spec.subfolders);
}

/** Undefined unless the baseline asks for them, and the client would load them. */
export function subfolderEntries(client: ClientConfig, entries: readonly Registration[], baseline: Baseline) {
  const { scope, fail } = baseline;
  if (!asksForSubfolders(baseline, client.id)) return undefined;
  const at = ['clients', client.id, 'subfolders'];
  if (!client.subfolderEntries) return fail(at, `${client.title} has no "subfolders". Remove it.`);
  if (scope.kind === 'user')
    fail(at, `the user's hooks run in every folder. Put "subfolders" in a project's baseline.`);
  return isAtTop(scope) ? client.subfolderEntries(entries) : undefined;
}

/** Set when the baseline asks for `subfolders` where they cannot work. */
export function subfolderProblem(baseline: Baseline): string | undefined {
  const isAsked = CLIENT_IDS.some((client) => asksForSubfolders(baseline, client));
  return isAsked && !isAtTop(baseline.scope)
    ? `"subfolders" has no effect here: it works only for a baseline at the top of a git repository.`
    : undefined;
}
