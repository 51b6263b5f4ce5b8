import type { EventChains, Step } from '../model/plan.js';
import { mergeVerdicts } from '../model/verdict.js';
import { mutedHooks } from '../store/sessions.js';
import { isBlocked, rewritten, runChain } from './chain.js';
import { startCleaner } from './cleaner.js';
import { runElsewhere } from './duplicates.js';
import type { HookCall } from './hook-call.js';
import { takes } from './hook-call.js';
import { abandonChain } from './interrupt.js';
import type { Recorder } from './recorder.js';
import type { Abort } from './request.js';
import { failedStep, type StepResult } from './step.js';

function mayTake(step: Step, call: HookCall): boolean {
  try {
    return call.inputs.some((input) => takes(step, call, input) !== false);
  } catch {
    return true;
  }
}

interface Work {
  chains: EventChains;
  steps: readonly Step[];
  /** Those of the steps that wait for the hooks of other sources, and so are left to a cleaner. */
  last?: readonly Step[];
}

/** Runs these steps, and records each as it ends. Undefined when it is told to end first, and none of them denies. */
export async function runRecorded(
  call: HookCall,
  { chains, steps, last = [] }: Work,
  recorder: Recorder,
  abort: Abort,
): Promise<StepResult[] | undefined> {
  // Built-ins leave no process to end, and no time to be interrupted in.
  const signal = steps.some(({ action }) => action.kind !== 'builtin') ? abort : undefined;
  const ended = new Set<Step>();
  const finished: StepResult[] = [];
  // Looking is an economy, so a failure to look must not keep a hook from running.
  const elsewhere = await call.journal.once('elsewhere', () =>
    runElsewhere(
      call,
      steps.filter(({ standalone }) => !standalone),
    ).catch(() => []),
  );
  const runSteps = (part: readonly Step[], blocked = false) =>
    runChain(call, chains, {
      steps: part,
      blocked,
      muted: mutedHooks(call.sessionDir),
      elsewhere,
      onResult(result) {
        // After an abort, the rest of the chain belongs to the detached dispatcher.
        if (signal?.aborted) throw new Error('aborted');
        ended.add(result.step);
        finished.push(result);
        recorder.run(result);
      },
    });

  async function run(): Promise<StepResult[]> {
    const waiting = last.filter((step) => mayTake(step, call));
    const results = await runSteps(steps.filter((step) => !waiting.includes(step)));
    if (waiting.length === 0 || signal?.aborted) return results;
    const final = rewritten(call.common, mergeVerdicts(results.map(({ verdict }) => verdict)));
    const input = final === call.common ? undefined : JSON.stringify(final);
    for (const step of waiting) ended.add(step);
    const handOver = () => startCleaner(call, { steps: waiting, waits: true, input });
    if (await call.journal.once('cleaner', handOver, () => true)) return results;
    return [...results, ...(await runSteps(waiting, isBlocked(call.event, results)))];
  }
  if (!signal) return run();

  const aborted = new Promise<undefined>((resolve) => signal.addEventListener('abort', () => resolve(undefined)));
  const results = signal.aborted ? undefined : await Promise.race([aborted, run()]);
  if (results) return results;
  const unfinished = steps.filter((step) => !ended.has(step) && mayTake(step, call));
  await abandonChain(call, recorder, unfinished);
  // The signal need not be the client's, which may still be waiting for an answer.
  const partial = [...finished, ...unfinished.map((step) => failedStep(step, call, 'hookctl was told to end first'))];
  return partial.some(({ verdict }) => verdict.decision === 'deny') ? partial : undefined;
}
