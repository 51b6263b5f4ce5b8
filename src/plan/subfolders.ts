import type { Baseline } from '../baseline/load.js';
import { CLIENTS } from '../clients/index.js';
import { RUNTIMES } from '../clients/runtimes.js';
import type { ClientConfig } from '../clients/types/config.js';
import { readLiveOnce } from '../formats/live-file.js';
import { CLIENT_IDS, type ClientId } from '../model/clients.js';
import type { DesiredFile } from '../model/desired.js';
import { covers } from '../model/matcher.js';
import type { Scope } from '../model/plan.js';
import type { Registration } from '../model/registration.js';
import { enclosingProject } from '../store/scope.js';
import { isFile } from '../support/files.js';
import { join } from '../support/path.js';
import { isLinkedWorktree, isRepositoryTop, mainCheckout } from '../support/repository.js';

/** From a subfolder, the client reads only one of a project's files: the local settings at the repository's top. */
const isAtTop = ({ root }: Scope) => isRepositoryTop(root);

export function asksForSubfolders({ value }: Baseline, client: ClientId): boolean {
  const spec = value.clients?.[client] || {};
  return Boolean(spec.subfolders);
}

/** Whether the baseline asks for `subfolders` in a place where they can work. */
export const hasSubfolders = (baseline: Baseline) =>
  CLIENT_IDS.some((client) => asksForSubfolders(baseline, client)) && isAtTop(baseline.scope);

/** Undefined unless the baseline sets `subfolders` and the client would load the entries. */
export function subfolderEntries(client: ClientConfig, entries: readonly Registration[], baseline: Baseline) {
  const { scope, fail } = baseline;
  if (!asksForSubfolders(baseline, client.id)) return undefined;
  const at = ['clients', client.id, 'subfolders'];
  if (!client.subfolderEntries) return fail(at, `${client.title} has no "subfolders". Remove it.`);
  if (scope.kind === 'user')
    fail(at, `the user's hooks run in every folder. Put "subfolders" in a project's baseline.`);
  return isAtTop(scope) && !isLinkedWorktree(scope.root) ? client.subfolderEntries(entries, scope) : undefined;
}

function servesAs(live: Registration, { event, matcher, handler }: Registration): boolean {
  return (
    live.event === event &&
    live.handler.command === handler.command &&
    (!handler.onFailure || live.handler.onFailure === handler.onFailure) &&
    Number(live.handler.timeout ?? 0) >= Number(handler.timeout ?? 0) &&
    covers(live.matcher, matcher)
  );
}

interface Compiled {
  baseline: Baseline;
  files: readonly DesiredFile[];
}

/** The events on which the entries that the client would read fall short of what the baseline needs. */
function unservedEvents({ baseline, files }: Compiled, id: ClientId): string[] {
  const client = CLIENTS[id];
  const file = RUNTIMES[id].subfolders?.entriesFile(baseline.scope.root);
  const local = file ? readLiveOnce(file, 'json') : undefined;
  const live = local?.state === 'sound' ? client.hookFile.read(local.value) : [];
  const shared = files.flatMap((each) => (each.kind === 'data' && each.client === id && each.entries) || []);
  const lacking = client
    .subfolderEntries?.(shared, baseline.scope)
    .filter((entry) => !live.some((each) => servesAs(each, entry)));
  return [...new Set(lacking?.map(({ event }) => event))];
}

/** Set when the baseline asks for `subfolders`, and applying it here does not make hooks run in subfolders. */
export function subfolderProblem(plan: Compiled): { message: string; fix: string } | undefined {
  const { scope } = plan.baseline;
  const client = CLIENT_IDS.find((id) => asksForSubfolders(plan.baseline, id));
  if (!client) return undefined;
  const run = `\`hookctl run -- ${CLIENTS[client].program}\``;
  if (!isAtTop(scope))
    return {
      message: `"subfolders" has no effect here: it works only for a baseline at the top of a git repository.`,
      fix: `Start the client with ${run}.`,
    };
  const events = isLinkedWorktree(scope.root) ? unservedEvents(plan, client) : [];
  if (events.length === 0) return undefined;
  const cost = RUNTIMES[client].subfolders?.hasEntries(scope.root)
    ? `The hooks and gates on ${events.join(', ')} may not run in a launch from a subfolder of this worktree: such a launch gets the main checkout's entries, which were made for another baseline.`
    : `"subfolders" is off in this worktree: a launch from a subfolder gets the main checkout's entries, and the main checkout has none.`;
  return {
    message: cost,
    fix: `Start the client at the worktree's top or with ${run}, or apply the same baseline in ${mainCheckout(scope.root)}.`,
  };
}

/** The projects around this one whose chains the client runs too, outermost first. */
export function projectsAbove(scope: Scope, client: ClientId): Scope[] {
  const above = scope.kind === 'project' ? enclosingProject(scope.root) : undefined;
  if (!above) return [];
  const { wrappers, subfolders } = RUNTIMES[client];
  const { layeredHookFile } = wrappers;
  const isRun = layeredHookFile ? isFile(join(above.root, layeredHookFile)) : subfolders?.hasEntries(above.root);
  return [...projectsAbove(above, client), ...(isRun ? [above] : [])];
}
