// Runs a chain for a client: each run goes to the ledger as it ends, and the client may give up at any moment.

import type { Step } from '../model/plan.js';
import { mutedHooks } from '../store/sessions.js';
import { sleep } from '../support/deadline.js';
import { runChain } from './chain.js';
import { abandonChain } from './interrupt.js';
import { mayTake } from './protocol.js';
import { failedStep, type StepResult } from './step.js';
import { NoReply, type Work } from './work.js';

/** The client kills what is left about 1.4 s after its signal, and the other cleanup hooks must be handed over by then. */
const CLEANUP_GRACE_MS = 500;

/** If hookctl is told to end first, there is a result only when one of the steps denies. */
export async function runRecorded(work: Work): Promise<StepResult[]> {
  const { call, chains, steps, recorder, elsewhere, blocked } = work;
  // Built-ins leave no process to end, and no time to be interrupted in.
  const signal = steps.some(({ action }) => action.kind !== 'builtin') ? work.signal : undefined;
  const begun = new Set<Step>();
  const finished: StepResult[] = [];
  let isAbandoned = false;
  const run = () =>
    runChain(call, chains, {
      steps,
      blocked,
      muted: mutedHooks(call.sessionDir),
      elsewhere,
      onTurn(step) {
        // After an abort, the rest of the chain belongs to the cleaner.
        if (signal?.aborted) throw new Error('aborted');
        begun.add(step);
      },
      onResult(result) {
        if (isAbandoned) return;
        finished.push(result);
        recorder.run(result);
      },
    });
  if (!signal) return run();

  const aborted = new Promise<undefined>((resolve) => signal.addEventListener('abort', () => resolve(undefined)));
  const running = signal.aborted ? undefined : run();
  const results = running && (await Promise.race([aborted, running]));
  if (results && !signal.aborted) return results;
  const open = () => steps.filter((step) => !finished.some((result) => result.step === step) && mayTake(step, call));
  // A cleanup hook is never started again, so one that is running gets a moment to end.
  const isCleaning = open().some((step) => step.cleanup && begun.has(step));
  const late = isCleaning && (await Promise.race([running?.catch(() => {}), sleep(CLEANUP_GRACE_MS)]));
  isAbandoned = true;
  const unfinished = open();
  if (late && unfinished.length === 0) return late;
  await abandonChain(call, recorder, unfinished, begun);
  // The signal need not be the client's, which may still be waiting for an answer.
  const partial = [...finished, ...unfinished.map((step) => failedStep(step, call, 'hookctl was told to end first'))];
  if (partial.some(({ verdict }) => verdict.decision === 'deny')) return partial;
  throw new NoReply({ failure: 'it was told to end before its hooks had finished.' });
}
