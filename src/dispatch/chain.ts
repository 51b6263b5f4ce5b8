import type { EventName } from '../model/events.js';
import { rulesOf } from '../model/events.js';
import { batchesOf, chained, type EventChains, type Step } from '../model/plan.js';
import { type HookInput, mergeVerdicts, type Verdict } from '../model/verdict.js';
import { describeFailure } from '../support/errors.js';
import { isRunaway } from './command.js';
import type { HookCall } from './hook-call.js';
import { protocolOf } from './protocol.js';
import { failedStep, runStep, type StepContext, type StepResult } from './step.js';

export interface ChainOptions {
  /** Defaults to the event's whole chain. */
  steps?: readonly Step[];
  /** The hooks to pass over, by id. */
  muted?: readonly string[];
  /** The hooks that something else runs for this call, by id. */
  elsewhere?: readonly string[];
  /** A hook outside these steps has blocked. */
  blocked?: boolean;
  /** Called before each hook runs. If it throws, the chain goes no further. */
  onTurn?(step: Step): void;
  /** Called after each run. */
  onResult?(result: StepResult): void;
}

/** Whether the call will not happen or, on a Stop, the turn will go on. */
export function blocks(event: EventName, { decision, contexts, halt }: Verdict): boolean {
  if (!rulesOf(event).loops) return decision === 'deny';
  return !halt && (decision === 'deny' || Boolean(contexts?.length));
}

const isBlocked = (event: EventName, results: readonly StepResult[]) =>
  blocks(event, mergeVerdicts(results.map(({ verdict }) => verdict)));

export function rewritten(input: HookInput, { updatedInput, updatedOutput }: Verdict): HookInput {
  if (updatedInput) return { ...input, tool_input: updatedInput };
  if (updatedOutput === undefined) return input;
  const asBlocks = typeof updatedOutput === 'string' && Array.isArray(input.tool_response);
  return { ...input, tool_response: asBlocks ? [{ type: 'text', text: updatedOutput }] : updatedOutput };
}

async function offer(
  step: Step,
  context: StepContext,
  { muted = [], elsewhere = [] }: ChainOptions,
): Promise<StepResult | undefined> {
  const { call, chains } = context;
  try {
    const wanted = protocolOf(step, call).takes(context.input);
    if (wanted === false) return undefined;
    const isUnread = wanted === undefined || (call.sender === 'unreadable' && step.action.kind === 'builtin');
    if (isUnread && call.runtime.isUnmeasured) {
      const messages = [`hookctl: "${step.id}" was skipped, because the ${call.entryEvent} payload is unfamiliar.`];
      return { step, outcome: 'skipped', ms: 0, verdict: { messages } };
    }
    // The client calls only when a matcher has matched, so where there is just one, this hook's has.
    if (wanted === undefined && chained(chains[call.event]).some(({ match }) => match !== step.match)) {
      return failedStep(step, call, `the payload has no ${rulesOf(call.event).matchField} to match`);
    }
  } catch (error) {
    return failedStep(step, call, describeFailure(error));
  }
  if (muted.includes(step.id) && !step.failClosed && !step.required)
    return { step, outcome: 'muted', ms: 0, verdict: {} };
  if (elsewhere.includes(step.id)) return { step, outcome: 'skipped', ms: 0, verdict: {} };
  if (isRunaway(step, call))
    return failedStep(step, call, 'it starts a session that runs it again, so hookctl did not start it a third time');
  return runStep(step, context);
}

/** Runs every matching hook, whatever the earlier ones said. The results are in chain order. */
export async function runChain(call: HookCall, chains: EventChains, options: ChainOptions = {}): Promise<StepResult[]> {
  const { steps = chained(chains[call.event]), onTurn, onResult } = options;
  const inputs = [...call.inputs];
  const runs: { result: StepResult; inputIndex: number; seen: HookInput }[] = [];
  const results = () => runs.map(({ result }) => result);

  async function run(step: Step, inputIndex: number, seen: HookInput, blocked: boolean) {
    const earlier = results().map(({ verdict }) => verdict);
    const mayBeSkipped = step.usesDialect && !step.cleanup;
    if (mayBeSkipped && earlier.some((verdict) => call.runtime.dialect?.skipsRest?.(call.event, verdict))) return [];
    const contexts = earlier.flatMap((verdict) => verdict.contexts ?? []);
    onTurn?.(step);
    const result = await offer(step, { call, chains, input: seen, blocked, contexts }, options);
    if (result) onResult?.(result);
    return result ? [{ result, inputIndex, seen }] : [];
  }

  const inTurn = (batch: Step[]) =>
    call.runtime.dialect?.runsInTurn && batch.some(({ usesDialect }) => usesDialect)
      ? batch.map((step) => [step])
      : [batch];

  for (const batch of batchesOf(steps).flatMap(inTurn)) {
    for (const [inputIndex, input] of inputs.entries()) {
      const blocked = options.blocked || isBlocked(call.event, results());
      // A hook in the client's own dialect sees the one original payload, however many calls that became.
      const wanted = batch.filter((step) => inputIndex === 0 || !step.usesDialect);
      const done = (await Promise.all(wanted.map((step) => run(step, inputIndex, input, blocked)))).flat();
      runs.push(...done);
      inputs[inputIndex] = rewritten(input, mergeVerdicts(done.map(({ result }) => result.verdict)));
    }
  }
  for (const [index, { result, inputIndex, seen }] of runs.entries()) {
    const final = inputs[inputIndex];
    if (!result.step.seesFinalInput || !final || final.tool_input === seen.tool_input) continue;
    const [again] = await run(result.step, inputIndex, final, isBlocked(call.event, results().toSpliced(index, 1)));
    if (again) runs[index] = again;
  }
  for (const { result, seen } of isBlocked(call.event, results()) ? runs : [])
    if (result.step.hearsDenial && result.outcome === 'ok')
      await runStep(result.step, { call, chains, input: seen, blocked: true, contexts: [] });
  return results();
}
