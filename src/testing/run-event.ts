import { runChain } from '../dispatch/chain.js';
import type { HookCall } from '../dispatch/hook-call.js';
import type { StepResult } from '../dispatch/step.js';
import { chained, type EventChains, type Step } from '../model/plan.js';
import { foundOf, launchOf } from './found-step.js';

/** An entry that no baseline declares has variables and a folder of its own. */
async function runFound(call: HookCall, chains: EventChains, step: Step): Promise<StepResult[]> {
  const found = foundOf(step);
  if (!found) return [];
  const launch = launchOf(found, call);
  const results = await runChain(launch.call, chains, { steps: [{ ...step, action: launch.action }] });
  return results.map((result) => ({ ...result, step }));
}

/**
 * Runs hooks as their client's entries would. The chain sees nothing of what a direct or a standalone hook does, nor
 * they of the chain. The results are in the order of `steps`.
 */
export async function runEvent(call: HookCall, chains: EventChains, steps: readonly Step[]): Promise<StepResult[]> {
  const { HOOKCTL_CLIENT, ...env } = call.env;
  const direct = steps.filter((step) => step.direct && step.action.kind !== 'client');
  const standalone = steps.filter((step) => step.standalone && !step.direct);
  const results = [
    ...(await runChain(call, chains, { steps: chained(steps) })),
    ...(await runChain({ ...call, env }, chains, { steps: direct.filter((step) => !foundOf(step)) })),
    ...(await Promise.all(direct.map((step) => runFound({ ...call, env }, chains, step)))).flat(),
    ...(await runChain(call, chains, { steps: standalone })),
  ];
  return results.sort((a, b) => steps.indexOf(a.step) - steps.indexOf(b.step));
}
