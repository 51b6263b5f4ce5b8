import type { Step } from '../model/plan.js';
import type { Journal } from './journal.js';
import type { Occasion } from './occasion.js';
import { childProcesses, signalRunningHooks } from './process.js';

/** The client kills what is left about 1.4 s after its SIGTERM. */
const HANDOVER_MS = 1000;
const TERMINATED = 143;

/**
 * When the client gives up on the chain, the cleanup hooks still run: in a new, detached dispatcher,
 * since the client has already signalled every process that existed.
 * `unfinished` gives the hooks that have not ended, in order. Returns whether the signal has come.
 */
export function guardCleanup(occasion: Occasion, journal: Journal, unfinished: () => Step[]): () => boolean {
  let interrupted = false;
  const onSignal = () => {
    if (interrupted) return;
    interrupted = true;
    const steps = unfinished();
    signalRunningHooks('SIGTERM');
    const error = 'the client ended the chain first';
    for (const step of steps.filter(({ batch }) => batch === steps[0]?.batch)) {
      journal.run({ step, outcome: 'timeout', ms: 0, verdict: {}, error });
    }
    const leave = () => {
      signalRunningHooks('SIGKILL');
      process.exit(TERMINATED);
    };
    const cleanups = steps.filter(({ cleanup }) => cleanup).map(({ id }) => id);
    if (cleanups.length === 0) return void setTimeout(leave, 100);
    const args = [...process.argv.slice(1, 5), '--cleanup', ...cleanups];
    const heir = childProcesses().spawn(process.execPath, args, {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    heir.on('error', leave);
    heir.stdin.on('error', leave).end(occasion.raw, () => setTimeout(leave, 100));
    setTimeout(leave, HANDOVER_MS);
  };
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, onSignal);
  return () => interrupted;
}
