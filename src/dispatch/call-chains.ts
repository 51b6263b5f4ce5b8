import { unplacedTool } from '../clients/common/mcp-names.js';
import { currentChains } from '../clients/profiles.js';
import { rulesOf } from '../model/events.js';
import type { Chains, EventChains, Step } from '../model/plan.js';
import { mapValues } from '../support/json.js';
import type { HookCall } from './hook-call.js';

/** Under a guest, a script gets what the guest itself would give it, and at least as much time. */
function underGuest(step: Step, { runtime, dialectEvent, event }: HookCall): Step {
  if (step.action.kind === 'builtin') return step;
  const isDefault = step.timeoutMs === (rulesOf(dialectEvent ?? event).timeoutSeconds ?? 0) * 1000;
  const least = (isDefault && step.timeoutMs > 0 && runtime.guest?.defaultTimeoutMs) || 0;
  return { ...step, usesDialect: true, isHosted: true, timeoutMs: Math.max(step.timeoutMs, least) };
}

function withoutRepeats(steps: Step[]): Step[] {
  const commandOf = ({ action }: Step) => action.kind === 'shell' && action.command;
  const own = steps.flatMap((step) => (!step.isHosted && commandOf(step)) || []);
  return steps.filter((step) => !step.isHosted || !own.includes(commandOf(step) || ''));
}

/** Nothing is judged by a payload that hookctl cannot translate. */
function builtinsOf(chains: EventChains, { guest, payload }: HookCall): EventChains {
  const isReadable = guest && Object.keys(payload).length > 0;
  return mapValues(chains, (steps) => steps.filter(({ action }) => isReadable && action.kind === 'builtin'));
}

/** The chains that a call is to run, with the steps of its event as they apply to it. */
export function chainsOfCall(call: HookCall, all: Chains | undefined): EventChains {
  const { client, guest, event, dialectEvent = event } = call;
  const given = currentChains(all, client);
  const own = call.runtime.guest?.skipsRepeats ? mapValues(given, withoutRepeats) : given;
  const chains = call.sender === 'foreign' ? builtinsOf(own, call) : own;
  if (!guest && dialectEvent === event) return chains;
  const stepsOn = (on: string) => (chains[on] ?? []).map((step) => (guest ? underGuest(step, call) : step));
  if (dialectEvent === event) return { ...chains, [event]: stepsOn(event) };
  const steps = [
    // Their batches are numbered apart from the other event's.
    ...stepsOn(dialectEvent).flatMap((step) => (step.usesDialect ? { ...step, batch: step.batch + 0.5 } : [])),
    ...stepsOn(event).filter(({ usesDialect }) => !usesDialect),
  ];
  return { ...chains, [event]: steps.toSorted((a, b) => Number(a.cleanup) - Number(b.cleanup)) };
}

/** Some payloads name an MCP tool without its server, which the baseline's matchers then have to supply. */
export function withMcpServer(call: HookCall, chains: EventChains): HookCall {
  const tool = unplacedTool(String(call.common.tool_name));
  if (tool === undefined || !call.runtime.placeMcpTool) return call;
  const matchers = Object.values(chains).flatMap((steps) => steps.flatMap(({ match }) => match ?? []));
  const common = { ...call.common, tool_name: call.runtime.placeMcpTool(tool, matchers, call.project) };
  return { ...call, common, inputs: [common] };
}
