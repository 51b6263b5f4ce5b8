import { rulesOf } from '../model/events.js';
import { batchesOf, type EventChains, type Step } from '../model/plan.js';
import { type HookInput, mergeVerdicts, type Verdict } from '../model/verdict.js';
import { describeError } from '../support/errors.js';
import { type Occasion, takes } from './occasion.js';
import { failedStep, runStep, type StepResult, type Turn } from './step.js';

export interface ChainOptions {
  /** Defaults to the event's whole chain. */
  steps?: readonly Step[];
  muted?: readonly string[];
  /** Hears of each run as it ends. */
  onResult?(result: StepResult): void | Promise<void>;
}

export function chainOf(chains: EventChains, event: string): Step[] {
  return (chains[event] ?? []).filter(({ standalone }) => !standalone);
}

/** Whether the call will not happen or, on a Stop, the turn will go on. */
function isBlocked(event: string, results: readonly StepResult[]): boolean {
  const { decision, contexts, halt } = mergeVerdicts(results.map(({ verdict }) => verdict));
  if (!rulesOf(event).loops) return decision === 'deny';
  return !halt && (decision === 'deny' || Boolean(contexts?.length));
}

function rewritten(input: HookInput, { updatedInput, updatedOutput }: Verdict): HookInput {
  if (updatedInput) return { ...input, tool_input: updatedInput };
  if (updatedOutput === undefined) return input;
  const asBlocks = typeof updatedOutput === 'string' && Array.isArray(input.tool_response);
  return { ...input, tool_response: asBlocks ? [{ type: 'text', text: updatedOutput }] : updatedOutput };
}

async function offer(step: Step, turn: Turn, muted: readonly string[]): Promise<StepResult | undefined> {
  const { occasion, chains } = turn;
  if (occasion.sender === 'foreign' && step.action.kind === 'builtin') return undefined;
  try {
    const wanted = takes(step, occasion, turn.input);
    if (wanted === false || (wanted === undefined && occasion.sender === 'foreign')) return undefined;
    // The client calls only when a matcher has matched, so where there is just one, this hook's has.
    if (wanted === undefined && chainOf(chains, occasion.event).some(({ match }) => match !== step.match)) {
      return failedStep(step, occasion, `the payload has no ${rulesOf(occasion.event).matchField} to match`);
    }
  } catch (error) {
    return failedStep(step, occasion, describeError(error));
  }
  if (muted.includes(step.id) && !step.failClosed) return { step, outcome: 'muted', ms: 0, verdict: {} };
  return runStep(step, turn);
}

/** Runs every matching hook, whatever the earlier ones said. The results are in chain order. */
export async function runChain(
  occasion: Occasion,
  chains: EventChains,
  options: ChainOptions = {},
): Promise<StepResult[]> {
  const { steps = chainOf(chains, occasion.event), muted = [], onResult } = options;
  const inputs = [...occasion.inputs];
  const runs: { result: StepResult; call: number; seen: HookInput }[] = [];
  const results = () => runs.map(({ result }) => result);

  async function run(step: Step, call: number, seen: HookInput, blocked: boolean) {
    const result = await offer(step, { occasion, chains, input: seen, blocked }, muted);
    if (result) await onResult?.(result);
    return result ? [{ result, call, seen }] : [];
  }

  for (const batch of batchesOf(steps)) {
    for (const [call, input] of inputs.entries()) {
      const blocked = isBlocked(occasion.event, results());
      // A hook in the client's own dialect sees the one original payload, however many calls that became.
      const due = batch.filter((step) => call === 0 || !step.native);
      const done = (await Promise.all(due.map((step) => run(step, call, input, blocked)))).flat();
      runs.push(...done);
      inputs[call] = rewritten(input, mergeVerdicts(done.map(({ result }) => result.verdict)));
    }
  }

  for (const [index, { result, call, seen }] of runs.entries()) {
    const final = inputs[call];
    if (!result.step.judge || !final || final.tool_input === seen.tool_input) continue;
    const [again] = await run(result.step, call, final, isBlocked(occasion.event, results().toSpliced(index, 1)));
    if (again) runs[index] = again;
  }
  return results();
}
