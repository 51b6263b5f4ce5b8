// Every hook that fires in a scope, whoever declares it, as `list --all`, `test --all` and the UI show it.

import { CLIENTS } from '../clients/index.js';
import { runsInCurrentProfile } from '../clients/profiles.js';
import { RUNTIMES } from '../clients/runtimes.js';
import { gatherEvidence } from '../evidence/counts.js';
import {
  byOccurrence,
  describeHandler,
  type HookStatus,
  hookStatuses,
  pluginEvidence,
  unrecorded,
} from '../evidence/hook-status.js';
import { CLIENT_IDS } from '../model/clients.js';
import { lastSteps, type Scope } from '../model/plan.js';
import type { Plan } from '../plan/compile.js';
import { meanwhile } from '../plan/denied-tools.js';
import { asksForSubfolders, projectsAbove, subfolderProblem } from '../plan/subfolders.js';
import { workingFolder } from '../support/errors.js';
import { realPath } from '../support/files.js';
import { isInside } from '../support/paths.js';
import { someOf } from '../support/text.js';
import { otherAgentsFiles } from './analysis/other-agents.js';
import { type DoctorContext, readContext } from './context.js';
import { type FoundHook, stepOf } from './hooks.js';
import { isClear, moduleObstacle } from './module-state.js';
import { runCounts } from './records/run-counts.js';
import type { Reach } from './sources.js';

export interface AllHooks {
  /** Each event's cleanup hooks come last where they wait for the others. */
  hooks: HookStatus[];
  /** The hooks that no baseline declares. */
  foreign: HookStatus[];
  /** The scope's hooks, as doctor found them. */
  found: FoundHook[];
  /** The plugins' hooks that a baseline keeps from firing. */
  turnedOff: HookStatus[];
  /** A message for each file whose hooks are missing from the list. */
  problems: string[];
  /** Sentences about the listed hooks that do not fire in a launch from the working folder, and about other agents' hooks. */
  notes: string[];
}

function foreignStatus(hook: FoundHook): HookStatus {
  const { id, scope, client, event, matcher, fields, source, failClosed } = hook;
  const { file, line } = hook.place();
  return {
    ...unrecorded({ id, scope, client, event, source, layer: file }),
    ...describeHandler(fields),
    line: line ?? null,
    match: matcher || null,
    failClosed,
    last: false,
  };
}

/** A baseline's hooks, with what the ledger and the clients' records know of each. */
export async function planStatuses(context: DoctorContext, plan: Plan, session?: string): Promise<HookStatus[]> {
  const own = context.hooks.filter(({ origin }) => 'plan' in origin && origin.plan === plan);
  return (await hookStatuses(plan, session)).map((status) => {
    const hook = own.find(
      ({ id, client, event }) => id === status.id && client === status.client && event === status.event,
    );
    return { ...status, ...runCounts(hook, context, session) };
  });
}

async function declaredStatuses(context: DoctorContext, plan: Plan, session?: string): Promise<HookStatus[]> {
  const statuses = await planStatuses(context, plan, session);
  return statuses.flatMap((status) => {
    const { client, event, id } = status;
    const chains = plan.chains[client] ?? {};
    const step = chains[event]?.find((each) => each.id === id);
    // The user's own view has the hooks of every profile.
    if (!step || (plan !== context.plan && !runsInCurrentProfile(step, client))) return [];
    const last = lastSteps(event, chains).includes(step) && isClear(moduleObstacle(context, plan, client));
    return { ...status, last };
  });
}

async function foreignStatuses(context: DoctorContext, session?: string): Promise<HookStatus[]> {
  const { hooks, plans } = context;
  const statuses = hooks
    .filter((hook) => !stepOf(hook))
    .map((hook) => ({ ...foreignStatus(hook), ...runCounts(hook, context, session) }));
  for (const plan of plans.filter(({ plugins }) => plugins.length > 0)) {
    const evidence = await gatherEvidence(plan);
    for (const status of statuses)
      status.evidence.push(...pluginEvidence(plan.plugins, status.source, status.event, evidence));
  }
  return statuses;
}

function problemsOf({ broken, files }: DoctorContext): string[] {
  return [
    ...broken.map(({ scope, error }) => `${error.message} ${meanwhile(scope)}`),
    ...files.flatMap(({ error }) => error?.message ?? []),
  ];
}

/** Whether a hook of a project fires in a launch from below it, where the client runs that project's chains at all. */
function firesBelow({ client, source, recorded }: HookStatus): boolean {
  return source === 'local' || (source === 'project' && (recorded || !RUNTIMES[client].readsLaunchFolderOnly));
}

/** The hooks that a package gets from the projects around it. Their hooks modules do not load there. */
async function fromAbove(scope: Scope) {
  const found: Pick<AllHooks, 'hooks' | 'foreign' | 'problems'> = { hooks: [], foreign: [], problems: [] };
  for (const client of CLIENT_IDS) {
    const fires = (hook: HookStatus) => hook.client === client && firesBelow(hook);
    for (const above of projectsAbove(scope, client)) {
      const context = await readContext(above);
      const declared = context.plan ? await declaredStatuses(context, context.plan) : [];
      const foreign = (await foreignStatuses(context)).filter(fires);
      found.hooks.push(...declared.filter(fires).map((hook) => ({ ...hook, last: false })), ...foreign);
      found.foreign.push(...foreign);
      found.problems.push(...problemsOf(context));
    }
  }
  return found;
}

function notesOnFolder({ scope, plan }: DoctorContext, hooks: readonly HookStatus[]): string[] {
  const here = realPath(workingFolder());
  if (scope.kind === 'user' || here === scope.root || !isInside(scope.root, here)) return [];
  return CLIENT_IDS.filter((client) => RUNTIMES[client].readsLaunchFolderOnly).flatMap((client) => {
    const isAsked = plan && asksForSubfolders(plan.baseline, client);
    const problem = isAsked && subfolderProblem(plan);
    if (problem) return `${problem.message} ${problem.fix}`;
    const runsChains = isAsked && RUNTIMES[client].subfolders?.hasEntries(scope.root);
    const off = hooks.filter(
      (hook) => hook.client === client && hook.source === 'project' && !(runsChains && firesBelow(hook)),
    );
    const ids = [...new Set(off.map(({ id }) => `"${id}"`))];
    return ids.length > 0
      ? `Started in this subfolder, ${CLIENTS[client].title} does not run the project's ${someOf(ids, 10)}. Start it in ${scope.root}.`
      : [];
  });
}

const notesOnOtherAgents = ({ scope, disk }: DoctorContext) =>
  otherAgentsFiles(scope, disk).map(
    ({ agent }) => `The hooks for ${agent} are not listed, because hookctl does not read them.`,
  );

/** `plan` is the scope's own plan, if the caller has already compiled it. */
export async function allHooks(
  scope: Scope,
  { session, plan: own, ...reach }: { session?: string; plan?: Plan } & Reach = {},
): Promise<AllHooks> {
  const context = await readContext(scope, own, reach);
  const declared = await Promise.all(context.plans.map((plan) => declaredStatuses(context, plan, session)));
  const foreign = await foreignStatuses(context, session);
  const here = [...declared.flat(), ...foreign];
  const above = await fromAbove(scope);
  return {
    hooks: [...above.hooks, ...here].sort((a, b) => byOccurrence(a, b) || Number(a.last) - Number(b.last)),
    foreign: [...above.foreign, ...foreign],
    found: context.hooks,
    turnedOff: context.turnedOff.map(foreignStatus),
    problems: [...new Set([...problemsOf(context), ...above.problems])],
    notes: [...notesOnFolder(context, here), ...notesOnOtherAgents(context)],
  };
}
