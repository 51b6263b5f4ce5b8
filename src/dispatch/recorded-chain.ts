import type { EventChains, Step } from '../model/plan.js';
import { mergeVerdicts } from '../model/verdict.js';
import { mutedHooks } from '../store/sessions.js';
import { sleep } from '../support/deadline.js';
import { isBlocked, rewritten, runChain } from './chain.js';
import { startCleaner } from './cleaner.js';
import { runElsewhere } from './duplicates.js';
import type { HookCall } from './hook-call.js';
import { takes } from './hook-call.js';
import { abandonChain } from './interrupt.js';
import type { Recorder } from './recorder.js';
import type { Abort } from './request.js';
import { failedStep, type StepResult } from './step.js';

/** The client kills what is left about 1.4 s after its signal, and the other cleanup hooks must be handed over by then. */
const CLEANUP_GRACE_MS = 500;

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
  const [begun, ended] = [new Set<Step>(), new Set<Step>()];
  let isAbandoned = false;
  const finished: StepResult[] = [];
  // Looking is an economy, so a failure to look must not keep a hook from running.
  const inChain = steps.filter(({ standalone }) => !standalone);
  const elsewhere = await runElsewhere(call, inChain).catch(() => []);
  const runSteps = (part: readonly Step[], blocked = false) =>
    runChain(call, chains, {
      steps: part,
      blocked,
      muted: mutedHooks(call.sessionDir),
      elsewhere,
      onTurn(step) {
        // After an abort, the rest of the chain belongs to the detached dispatcher.
        if (signal?.aborted) throw new Error('aborted');
        begun.add(step);
      },
      onResult(result) {
        if (isAbandoned) return;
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
    if (await startCleaner(call, { steps: waiting, waits: true, input })) return results;
    return [...results, ...(await runSteps(waiting, isBlocked(call.event, results)))];
  }
  if (!signal) return run();

  const aborted = new Promise<undefined>((resolve) => signal.addEventListener('abort', () => resolve(undefined)));
  const running = signal.aborted ? undefined : run();
  const results = running && (await Promise.race([aborted, running]));
  if (results && !signal.aborted) return results;
  const open = () => steps.filter((step) => !ended.has(step) && mayTake(step, call));
  // A cleanup hook is never started again, so one that is running gets a moment to end.
  const isCleaning = open().some((step) => step.cleanup && begun.has(step));
  const late = isCleaning && (await Promise.race([running?.catch(() => {}), sleep(CLEANUP_GRACE_MS)]));
  isAbandoned = true;
  const unfinished = open();
  if (late && unfinished.length === 0) return late;
  await abandonChain(call, recorder, unfinished, begun);
  // The signal need not be the client's, which may still be waiting for an answer.
  const partial = [...finished, ...unfinished.map((step) => failedStep(step, call, 'hookctl was told to end first'))];
  return partial.some(({ verdict }) => verdict.decision === 'deny') ? partial : undefined;
}
