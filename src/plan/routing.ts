// Decides who runs each hook. The client does, from a plain entry, unless the baseline asks for something that the
// client cannot do.

import type { Baseline } from '../baseline/load.js';
import { canonicalEvents } from '../clients/canonical/events.js';
import { CLIENTS } from '../clients/index.js';
import { guestsOf, RUNTIMES } from '../clients/runtimes.js';
import type { ClientId } from '../model/clients.js';
import type { HookSpec } from '../model/hook-spec.js';
import { allSteps, type Chains, type PlacedStep, type Scope, type Step } from '../model/plan.js';
import type { Profile } from '../model/profile.js';
import { groupBy, toList } from '../support/json.js';
import { formOn, type Hook } from './hooks.js';
import { sharesHookFile } from './profiles.js';
import { asksForSubfolders } from './subfolders.js';

interface Routed {
  baseline: Baseline;
  hooks: readonly Hook[];
  chains: Chains;
  profiles: readonly Profile[];
}

const stepOn = (client: ClientId, { event, step }: PlacedStep, chains: Chains) =>
  chains[client]?.[event]?.find(({ id }) => id === step.id);

/** The other client whose file has this hook's entry, if this client runs the entries in that file too. */
export function hostOf(placed: PlacedStep, chains: Chains, scope: Scope): ClientId | undefined {
  const host = RUNTIMES[placed.client].guest?.host;
  return host && guestsOf(host, scope).includes(placed.client) && stepOn(host, placed, chains) ? host : undefined;
}

function ownReason({ action }: Step, spec: HookSpec, { record }: Baseline): string | undefined {
  if (action.kind === 'builtin') return 'it is a built-in';
  if (spec.expect) return 'it has expect';
  return (spec.record ?? record) ? 'it is recorded' : undefined;
}

/** For each step of one event, why its order needs the dispatcher. */
function orderReasons(steps: readonly Step[], specOf: (step: Step) => HookSpec, named: ReadonlySet<string>) {
  const members = steps.filter(({ standalone }) => !standalone);
  const scripts = members.filter(({ action }) => action.kind !== 'builtin');
  const hasCleanup = members.some(({ cleanup }) => cleanup);
  const takeTurns = scripts.length > 1 && !scripts.every((step) => specOf(step).parallel);
  return (step: Step): string | undefined => {
    if (step.standalone) return undefined;
    const spec = specOf(step);
    const key = (['cleanup', 'before', 'after'] as const).find((name) => toList(spec[name]).some(Boolean));
    if (key) return `it has ${key}`;
    if (named.has(step.id)) return 'another hook names it';
    if (hasCleanup) return 'its event has a cleanup hook';
    if (takeTurns) return "its event's scripts run in order";
    return scripts.length < members.length && !spec.parallel ? 'its event has a built-in' : undefined;
  };
}

function clientReason(placed: PlacedStep, { baseline, chains, profiles }: Routed): string | undefined {
  const { client, event, step } = placed;
  const { scope } = baseline;
  const { events, standaloneFields, title } = CLIENTS[client];
  const isOwnDialect = step.isHosted ? hostOf(placed, chains, scope) : step.usesDialect;
  if (!RUNTIMES[client].speaksCanonical && !isOwnDialect) return 'its input is translated';
  if (step.failClosed && !standaloneFields.includes('onFailure') && !step.isHosted)
    return `${title} cannot fail closed`;
  const alike = canonicalEvents(events, events[event] ?? event);
  if (!alike.every((other) => stepOn(client, { ...placed, event: other }, chains)))
    return `${title} cannot tell ${alike.join(' from ')}`;
  if (asksForSubfolders(baseline, client)) return 'it runs from subfolders too';
  if ('scripts' in step.action && step.action.scripts.some(({ path }) => /\{(project|session)\}/.test(path)))
    return "its script's path has a placeholder";
  if (sharesHookFile(step, client, profiles, scope)) return 'other profiles share its file';
  const guest = guestsOf(client, scope).find(
    (id) => chains[id] && event in CLIENTS[id].events && !stepOn(id, placed, chains)?.isHosted,
  );
  return guest && `${CLIENTS[guest].title} would run its plain entry too`;
}

/** Marks each step as direct, or gives it the reason why it is not. */
export function routeSteps(plan: Routed): void {
  const { baseline, hooks, chains } = plan;
  const all = allSteps(chains);
  const byId = new Map(hooks.map((hook) => [hook.id, hook]));
  const forms = new Map(all.map(({ client, event, step }) => [step, formOn(byId.get(step.id), client, event)]));
  const specOf = (step: Step) => forms.get(step)?.spec ?? {};
  const named = new Set(hooks.flatMap(({ spec }) => [...toList(spec.before), ...toList(spec.after)]));
  const reasons = new Map<Step, string | undefined>();
  for (const onEvent of groupBy(all, ({ client, event }) => `${client} ${event}`).values()) {
    const steps = onEvent.map(({ step }) => step);
    const orderReason = orderReasons(steps, specOf, named);
    for (const placed of onEvent.filter(({ step }) => step.action.kind !== 'client')) {
      const { step } = placed;
      reasons.set(step, ownReason(step, specOf(step), baseline) ?? orderReason(step) ?? clientReason(placed, plan));
    }
  }
  // One entry can stand for several steps: on a host and its guest, or on two events that are one to the client.
  const entryOf = (placed: PlacedStep) => {
    const owner = hostOf(placed, chains, baseline.scope) ?? placed.client;
    return `${owner} ${CLIENTS[owner].events[placed.event] ?? placed.event} ${placed.step.id}`;
  };
  for (const sharing of groupBy(all, entryOf).values()) {
    const shared = sharing.map(({ step }) => reasons.get(step)).find(Boolean);
    for (const { step } of sharing)
      Object.assign(step, shared ? { reason: reasons.get(step) ?? shared } : { direct: true });
  }
}
