// Gives a hook another place in its event's order. The file's own order says so where it can, and else `before` or `after`.

import { type Draft, draftOf, editBaseline, moveHookPast } from '../../baseline/edit.js';
import type { ClientId } from '../../model/clients.js';
import type { EventName } from '../../model/events.js';
import { allSteps, type Step } from '../../model/plan.js';
import { loadPlan, type Plan } from '../../plan/compile.js';
import { formOn } from '../../plan/hooks.js';
import { formatPlace, UserError } from '../../support/errors.js';
import { groupBy, type JsonObject, sameValue, toList, valueAt, withValue } from '../../support/json.js';
import { inheritedKey, withHookKey } from './enable.js';

export interface PlacedHook {
  id: string;
  client: ClientId;
  event: EventName;
}

export interface HookMove extends PlacedHook {
  /** The peer that is to run next. Null puts the hook after all of its peers. */
  before: string | null;
}

type Constraint = [id: string, key: 'before' | 'after', others: string[]];

const TURNS_SHOWN = 8;

const idsOf = (steps: readonly Step[]) => steps.map(({ id }) => id);

/** The event's hooks that have a place in the order, or that would get one by being moved. */
export const orderOf = ({ chains }: Plan, { client, event }: Omit<PlacedHook, 'id'>) =>
  (chains[client]?.[event] ?? []).filter(({ standalone }) => !standalone);

export const formOf = ({ hooks }: Plan, { id, client, event }: PlacedHook) =>
  formOn(
    hooks.find((hook) => hook.id === id),
    client,
    event,
  );

/** Gates run after the other hooks, then the cleanup scripts, and last the built-ins that clean up. */
const stageOf = ({ cleanup, seesFinalInput, action }: Step) =>
  cleanup ? `cleanup ${action.kind === 'builtin'}` : `gate ${Boolean(seesFinalInput)}`;

/** The hooks among which this one can be placed, itself included. Throws if there is no other. */
export function peersOf(plan: Plan, hook: PlacedHook): Step[] {
  const { id, client, event } = hook;
  const step = plan.chains[client]?.[event]?.find((each) => each.id === id);
  if (!step) throw new UserError(`"${id}" no longer runs on ${event}.`);
  if (step.standalone)
    throw new UserError(
      `"${id}" is standalone on ${event}: the client starts it by itself, so it has no place in the order.`,
    );
  const order = orderOf(plan, hook);
  const peers = order.filter((other) => stageOf(other) === stageOf(step));
  if (peers.length > 1) return peers;
  if (order.length === 1) throw new UserError(`"${id}" is this baseline's only hook in the order of ${event}.`);
  if (step.cleanup)
    throw new UserError(
      `"${id}" is a cleanup hook, so it runs last.${step.action.kind === 'builtin' ? '' : ' To place it, remove its "cleanup".'}`,
    );
  throw new UserError(
    step.seesFinalInput
      ? `"${id}" is a gate, which runs after the other hooks so that it sees the input that they leave.`
      : `The other hooks on ${event} are gates or cleanup hooks, which run after "${id}".`,
  );
}

/** Each event's order, by client and event. Hooks that start together are one turn, joined by `+`. */
function turnsOf({ chains }: Plan): Map<string, { event: EventName; turns: string[] }> {
  const placed = allSteps(chains).filter(({ step }) => !step.standalone);
  return new Map(
    [...groupBy(placed, ({ client, event }) => `${client} ${event}`)].map(([key, own]) => {
      const batches = [...groupBy(own, ({ step }) => String(step.batch)).values()];
      const turns = batches.map((batch) => batch.map(({ step }) => step.id).join(' + '));
      return [key, { event: own[0]?.event as EventName, turns }];
    }),
  );
}

/** Of a long order, only the turns around the two ends of the part that has changed. */
function abridged(turns: readonly string[], old: readonly string[]): string[] {
  const first = turns.findIndex((turn, at) => turn !== old[at]);
  const last = turns.findLastIndex((turn, at) => turn !== old.at(at - turns.length));
  const isShown = (at: number) => turns.length <= TURNS_SHOWN || [first, last].some((end) => Math.abs(at - end) <= 1);
  return turns.flatMap((turn, at) => (isShown(at) ? turn : at === 0 || isShown(at - 1) ? '…' : []));
}

/** The new order of each event whose order differs, as `Stop: a → b + c`. */
function changedOrders(before: Plan, after: Plan): string[] {
  const old = turnsOf(before);
  const lines = [...turnsOf(after)].flatMap(([key, { event, turns }]) => {
    const earlier = old.get(key)?.turns ?? [];
    return sameValue(turns, earlier) ? [] : `${event}: ${abridged(turns, earlier).join(' → ')}`;
  });
  return [...new Set(lines)];
}

const namesIn = (plan: Plan, id: string, key: Constraint[1]) =>
  toList(plan.hooks.find((hook) => hook.id === id)?.spec[key]);

/** What moves have done to a plan: the new orders, and each constraint that had to give way. */
export function describeMoves(before: Plan, after: Plan): string[] {
  const dropped = before.hooks.flatMap(({ id, spec }) =>
    (['before', 'after'] as const).flatMap((key) =>
      toList(spec[key])
        .filter((other) => !namesIn(after, id, key).includes(other))
        .map((other) => `This takes "${key}: ${other}" out of "${id}".`),
    ),
  );
  return [...changedOrders(before, after), ...dropped];
}

function withNames(own: JsonObject, plan: Plan, [id, key, names]: Constraint): JsonObject {
  const isInherited = sameValue(toList(inheritedKey(plan.baseline, id, key)), names);
  return withHookKey(own, id, key, isInherited ? undefined : names.length === 1 ? names[0] : names);
}

/** What is left of each constraint that says the opposite of the move. A layer's is not overruled. */
function withoutOpposites(plan: Plan, id: string, key: Constraint[1], passed: readonly string[]): Constraint[] {
  const opposites: Constraint[] = [
    [id, key === 'before' ? 'after' : 'before', [...passed]],
    ...passed.map((other): Constraint => [other, key, [id]]),
  ];
  return opposites.flatMap(([holder, name, others]): Constraint[] => {
    const path = ['hooks', holder, name];
    const fixed = toList(inheritedKey(plan.baseline, holder, name)).find((other) => others.includes(String(other)));
    const names = namesIn(plan, holder, name);
    const rest = names.filter((other) => !others.includes(other));
    if (rest.length === names.length) return [];
    const layer = fixed && plan.baseline.layers.slice(0, -1).findLast(({ value }) => valueAt(value, path));
    if (layer)
      throw new UserError(
        `A layer says that "${holder}" runs ${name} "${fixed}". To change that, edit ${formatPlace(layer.locate(path))}.`,
      );
    return [[holder, name, rest]];
  });
}

/** The plan of an edit, or what is wrong with that edit. */
function tryPlan({ scope }: Plan, edit: () => Draft): Plan | UserError {
  try {
    return loadPlan(scope, { draft: edit() });
  } catch (error) {
    if (error instanceof UserError) return error;
    throw error;
  }
}

/** The plan once the hook has been moved. Its baseline has the new text. Throws if no edit gives that order. */
export function moveHook(plan: Plan, move: HookMove): Plan {
  const { id, before, event } = move;
  const peers = idsOf(peersOf(plan, move));
  const others = peers.filter((other) => other !== id);
  const [from, to] = [peers.indexOf(id), before === null ? others.length : others.indexOf(before)];
  if (to < 0) throw new UserError(`"${before}" no longer runs on ${event}, so "${id}" cannot be placed before it.`);
  const wanted = others.toSpliced(to, 0, id);
  const passed = others.slice(Math.min(from, to), Math.max(from, to));
  const [key, opposite] = to < from ? (['before', 'after'] as const) : (['after', 'before'] as const);

  const loosened = editBaseline(draftOf(plan.baseline), (own) => {
    const freed = withoutOpposites(plan, id, key, passed).reduce((root, each) => withNames(root, plan, each), own);
    // A hook that starts together with its neighbours would have no place among them.
    const form = formOf(plan, move);
    const isParallel = form?.spec.parallel;
    if (isParallel && form.places.parallel) return withValue(freed, ['hooks', id, ...form.places.parallel], false);
    const parallel = inheritedKey(plan.baseline, id, 'parallel') ? false : undefined;
    return isParallel ? withHookKey(freed, id, 'parallel', parallel) : freed;
  });
  const constrained = (added: readonly Constraint[]) => () =>
    editBaseline(loosened, (own) =>
      added.reduce((root, [holder, name, names]) => {
        const present = toList(valueAt(root, ['hooks', holder, name]) ?? inheritedKey(plan.baseline, holder, name));
        return withNames(root, plan, [holder, name, [...new Set([...present.map(String), ...names])]]);
      }, own),
    );
  const edits = [
    () => loosened,
    () => moveHookPast(loosened, id, passed.at(to < from ? 0 : -1) ?? id),
    constrained([[id, key, passed]]),
    // A required hook of a layer takes no key, but its neighbours do.
    constrained(passed.map((other) => [other, opposite, [id]])),
    constrained(wanted.slice(1).map((other, at) => [other, 'after', wanted.slice(at, at + 1)])),
  ];

  // The plainest edit wins, of those that disturb the fewest other events.
  let best: { plan: Plan; changed: number } | undefined;
  let problem: UserError | undefined;
  for (const edit of edits) {
    const moved = tryPlan(plan, edit);
    if (moved instanceof UserError) problem = moved;
    else if (sameValue(idsOf(peersOf(moved, move)), wanted)) {
      const changed = changedOrders(plan, moved).filter((line) => !line.startsWith(`${event}:`)).length;
      if (changed === 0) return moved;
      if (changed < (best?.changed ?? Number.POSITIVE_INFINITY)) best = { plan: moved, changed };
    }
  }
  if (best) return best.plan;
  throw new UserError(
    `"${id}" cannot go there: ${problem?.reason ?? 'a "before" or "after" of another hook holds it.'}`,
  );
}
