import type { Step } from '../model/plan.js';
import { sleep } from '../support/deadline.js';
import { startCleaner } from './cleaner.js';
import type { HookCall } from './hook-call.js';
import type { Recorder } from './recorder.js';

/** For the running hooks to act on their SIGTERM. */
const GRACE_MS = 100;

/** Ends a chain that the client has given up on. `unfinished` holds the hooks that have not ended, in order. */
export async function abandonChain(
  call: HookCall,
  recorder: Recorder,
  unfinished: readonly Step[],
  begun: ReadonlySet<Step>,
): Promise<void> {
  call.processes.signal('SIGTERM');
  for (const step of unfinished.filter((each) => begun.has(each))) {
    recorder.run({ step, outcome: 'timeout', ms: 0, verdict: {}, error: 'the client ended the chain first' });
  }
  // The client has signalled every process that existed, so the cleanup hooks get a new one.
  const steps = unfinished.filter((step) => step.cleanup && !begun.has(step));
  if (steps.length > 0) await startCleaner(call, { steps, waits: false });
  await sleep(GRACE_MS);
  call.processes.signal('SIGKILL');
}
