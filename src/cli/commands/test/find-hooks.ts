// Which hooks `test` means: those of either baseline, or of any file that a client takes hooks from.

import { findBaseline } from '../../../baseline/find.js';
import { findLayer } from '../../../baseline/own-layer.js';
import { KNOWN_EVENTS } from '../../../clients/index.js';
import { runsInCurrentProfile } from '../../../clients/profiles.js';
import { type DoctorContext, readContext } from '../../../doctor/context.js';
import { sourceFileOf } from '../../../doctor/hooks.js';
import { CLIENT_IDS } from '../../../model/clients.js';
import { allSteps, type PlacedStep, type Scope } from '../../../model/plan.js';
import { loadPlan, type Plan } from '../../../plan/compile.js';
import { loadLayerPlan } from '../../../plan/layer-plan.js';
import { projectsAbove } from '../../../plan/subfolders.js';
import { UserError } from '../../../support/errors.js';
import { nearest, suggestion } from '../../../support/suggest.js';
import { someOf } from '../../../support/text.js';
import { type HookSet, hookSetOf, ownHooks } from '../../../testing/hook-set.js';

/** A scope's plan and hooks. A broken baseline is an error, since a name could otherwise resolve to the wrong hook. */
export interface View {
  plan: Plan | undefined;
  /** The plan of the layer whose source the project is. */
  layer: Plan | undefined;
  context: DoctorContext;
}

export async function viewOf(scope: Scope): Promise<View> {
  const plan = findBaseline(scope) ? loadPlan(scope) : undefined;
  const source = findLayer(scope);
  return { plan, layer: source && loadLayerPlan(source), context: await readContext(scope, plan, { published: true }) };
}

export const usersPlan = ({ context }: View) =>
  context.scope.kind === 'project' ? context.plans.find(({ scope }) => scope.kind === 'user') : undefined;

const entriesOf = ({ hooks, turnedOff }: DoctorContext) => [...hooks, ...turnedOff].filter(sourceFileOf);

export function stepsNamed(target: string, { chains }: HookSet): PlacedStep[] {
  const steps = allSteps(chains);
  return steps.some(({ step }) => step.id === target)
    ? steps.filter(({ step }) => step.id === target)
    : steps.filter(({ step, event, client }) => event === target && runsInCurrentProfile(step, client));
}

/** A hook that fires comes before one of the same id that is turned off. */
function withId(id: string, view: View): HookSet | undefined {
  const declaring = [view.plan, view.layer, usersPlan(view)].filter((plan) =>
    plan?.hooks.some((hook) => hook.id === id),
  );
  const entries = entriesOf(view.context).filter((hook) => hook.id === id);
  const firing = declaring.find((plan) => plan && stepsNamed(id, plan).length > 0);
  return firing ?? (entries.length > 0 ? hookSetOf(view.context, entries) : declaring[0]);
}

/** The set that has the hook with this id: here, or in a project around this one whose hooks fire here. */
export async function findHook(id: string, view: View): Promise<HookSet | undefined> {
  let found = withId(id, view);
  for (const above of CLIENT_IDS.flatMap((client) => projectsAbove(view.context.scope, client)))
    found ??= withId(id, await viewOf(above));
  return found;
}

/** An event's hooks are those of the first that has any: the baseline, the layer, the files of a scope without a baseline, the user's. */
export function findEvent(event: string, view: View): HookSet | undefined {
  const inFiles = view.plan ? undefined : hookSetOf(view.context, ownHooks(view.context));
  return [view.plan, view.layer, inFiles, usersPlan(view)].find((set) => set && stepsNamed(event, set).length > 0);
}

/** Why there is nothing to test under this name. */
export function unknownTarget(target: string, view: View): UserError {
  const { context } = view;
  const declared = [view.plan, view.layer, usersPlan(view)].flatMap((plan) => plan?.hooks ?? []);
  if (declared.some(({ id, spec }) => id === target && spec.enabled === false))
    return new UserError(`"${target}" has "enabled: false". Remove that line to test it.`);
  if (declared.some(({ id }) => id === target))
    return new UserError(`"${target}" runs on none of its baseline's clients. \`hookctl doctor\` says why.`);
  const unread = [...context.broken, ...context.files].flatMap(({ error }) =>
    error ? `\nThese hooks could not be read: ${error.message}` : [],
  );
  const entries = entriesOf(context);
  const idsOf = (hooks: readonly { id: string }[]) => [...new Set(hooks.map(({ id }) => id))];
  if (KNOWN_EVENTS.includes(target)) {
    const others = idsOf(entries.filter(({ event }) => event === target));
    const place = view.plan ? 'the baseline' : view.layer ? 'the layer' : `the ${context.scope.kind}'s own files`;
    const hint = others.length > 0 ? ` To test one from another source, name it: ${someOf(others, 10)}.` : '';
    return new UserError(`No hook of ${place} runs on ${target}.${hint}${unread.join('')}`);
  }
  const ids = idsOf([...declared, ...entries]);
  const known = nearest(target, KNOWN_EVENTS) ? [...ids, ...KNOWN_EVENTS] : ids;
  const hint = known.length > 0 ? suggestion(target, known) : 'No hook fires here.';
  return new UserError(`"${target}" is neither a hook nor an event. ${hint}${unread.join('')}`);
}
