import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Step } from '../model/plan.js';
import { sleep } from '../support/deadline.js';
import { environment } from '../support/environment.js';
import { packageRoot } from '../support/package.js';
import { childProcesses, nodePath } from '../support/system.js';
import type { HookCall } from './hook-call.js';
import type { Recorder } from './recorder.js';

/** The client kills what is left about 1.4 s after its SIGTERM. */
const HANDOVER_MS = 1000;
/** For the running hooks to act on their SIGTERM. */
const GRACE_MS = 100;

/** The client has signalled every process that existed, so the cleanup hooks get a new, detached dispatcher. */
function startCleanup({ scope, client, entryEvent, raw }: HookCall, ids: readonly string[]): Promise<void> {
  const args = [join(packageRoot, 'dist', 'dispatch.cjs'), scope.folder, client, entryEvent, '--cleanup', ...ids];
  const { env, cwd } = environment();
  const child = childProcesses().spawn(nodePath, args, {
    env,
    cwd: cwd && existsSync(cwd) ? cwd : undefined,
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  child.unref();
  return new Promise((resolve) => {
    child.on('error', () => resolve());
    child.stdin.on('error', () => resolve()).end(raw, resolve);
    setTimeout(resolve, HANDOVER_MS).unref();
  });
}

/** Ends a chain that the client has given up on. `unfinished` holds the hooks that have not ended, in order. */
export async function abandonChain(call: HookCall, recorder: Recorder, unfinished: readonly Step[]): Promise<void> {
  call.processes.signal('SIGTERM');
  for (const step of unfinished.filter(({ batch }) => batch === unfinished[0]?.batch)) {
    recorder.run({ step, outcome: 'timeout', ms: 0, verdict: {}, error: 'the client ended the chain first' });
  }
  const cleanups = unfinished.filter(({ cleanup }) => cleanup).map(({ id }) => id);
  if (cleanups.length > 0) await startCleanup(call, cleanups);
  await sleep(GRACE_MS);
  call.processes.signal('SIGKILL');
}
