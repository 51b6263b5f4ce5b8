// Every hook that fires in a scope, whoever declares it, as `list --all`, `test --all` and the UI show it.

import { runsInCurrentProfile } from '../clients/profiles.js';
import { gatherEvidence } from '../evidence/counts.js';
import {
  byOccurrence,
  describeHandler,
  type HookStatus,
  hookStatuses,
  pluginEvidence,
  unrecorded,
} from '../evidence/hook-status.js';
import { lastSteps, type Scope } from '../model/plan.js';
import type { Plan } from '../plan/compile.js';
import { type DoctorContext, readContext } from './context.js';
import { type FoundHook, stepOf } from './hooks.js';
import { isClear, moduleObstacle } from './module-state.js';

export interface AllHooks {
  /** Each event's cleanup hooks come last where they wait for the others. */
  hooks: HookStatus[];
  /** The plugins' hooks that a baseline keeps from firing. */
  turnedOff: HookStatus[];
  /** A message for each file whose hooks are missing from the list. */
  problems: string[];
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

async function declaredStatuses(context: DoctorContext, plan: Plan, session?: string): Promise<HookStatus[]> {
  const statuses = await hookStatuses(plan, session);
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

async function foreignStatuses({ hooks, plans }: DoctorContext): Promise<HookStatus[]> {
  const statuses = hooks.filter((hook) => !stepOf(hook)).map(foreignStatus);
  for (const plan of plans.filter(({ plugins }) => plugins.length > 0)) {
    const evidence = await gatherEvidence(plan);
    for (const status of statuses)
      status.evidence.push(...pluginEvidence(plan.plugins, status.source, status.event, evidence));
  }
  return statuses;
}

/** The hooks that no baseline runs. */
export const foreignHooks = async (scope: Scope) => foreignStatuses(await readContext(scope));

/** `plan` is the scope's own, for a caller that has it. */
export async function allHooks(
  scope: Scope,
  { session, plan: own }: { session?: string; plan?: Plan },
): Promise<AllHooks> {
  const context = await readContext(scope, own);
  const declared = await Promise.all(context.plans.map((plan) => declaredStatuses(context, plan, session)));
  const hooks = [...declared.flat(), ...(await foreignStatuses(context))];
  return {
    hooks: hooks.sort((a, b) => byOccurrence(a, b) || Number(a.last) - Number(b.last)),
    turnedOff: context.turnedOff.map(foreignStatus),
    problems: [...context.broken, ...context.files].flatMap(({ error }) => error?.message ?? []),
  };
}
