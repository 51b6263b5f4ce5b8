// The detached dispatcher that runs a call's cleanup hooks: how it is started, and what it does. See cleanup-slot.ts.

import { existsSync } from 'node:fs';
import { chained, type EventChains, type Step } from '../model/plan.js';
import { mergeVerdicts, type Verdict } from '../model/verdict.js';
import { waitUntil } from '../store/rendezvous.js';
import { projectScope } from '../store/scope.js';
import { mutedHooks, queueNotice } from '../store/sessions.js';
import { environment, variable } from '../support/environment.js';
import { packageRoot } from '../support/package.js';
import { join } from '../support/path.js';
import { childProcesses, isAlive, nodePath, processId } from '../support/system.js';
import { chainsOfCall } from './call-chains.js';
import { runChain } from './chain.js';
import { CleanupSlot } from './cleanup-slot.js';
import type { HookCall } from './hook-call.js';
import { readOrRecoverPlan } from './own-plan.js';
import type { Recorder } from './recorder.js';
import type { Answer } from './request.js';
import type { Entry } from './work.js';

/** The client kills what is left about 1.4 s after its SIGTERM. */
const HANDOVER_MS = 1000;
/** A little over the client's default timeout for a hook. */
const PATIENCE_MS = 660_000;

interface Handover {
  steps: readonly Step[];
  /** The cleaner waits to be released by the hooks module. */
  waits: boolean;
  input?: string;
}

/** Starts a cleaner. False when there is none, and the hooks are still the caller's. */
export async function startCleaner(call: HookCall, { steps, waits, input }: Handover): Promise<boolean> {
  const { scope, client, entryEvent, raw } = call;
  const flags = [waits ? '--await' : '--cleanup', ...steps.map(({ id }) => id)];
  const args = [join(packageRoot, 'dist', 'dispatch.cjs'), scope.folder, client, entryEvent, ...flags];
  const { env, cwd } = environment();
  const child = childProcesses().spawn(nodePath, args, {
    env,
    cwd: cwd && existsSync(cwd) ? cwd : undefined,
    detached: true,
    windowsHide: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  child.on('error', () => {}).unref();
  if (!child.pid) return false;
  try {
    new CleanupSlot(scope, call).give(child.pid);
  } catch {
    // With no slot, nothing could release it. It has not read its input yet, so it has run nothing.
    if (waits && child.kill('SIGKILL')) return false;
  }
  await new Promise<void>((resolve) => {
    child.stdin.on('error', () => resolve()).end(input ?? raw, resolve);
    // An entry that the client has given up on has little time left.
    if (!waits) setTimeout(resolve, HANDOVER_MS).unref();
  });
  return true;
}

/** Waits until the module has released this cleaner, or never will. */
async function awaitRelease(slot: CleanupSlot, call: HookCall): Promise<{ blocked: boolean }> {
  const client = Number(variable(call.runtime.pidVariable));
  const isOver = () => slot.released(processId) || !isAlive(client) || slot.cleaner !== processId;
  if (!(await waitUntil(isOver, PATIENCE_MS))) {
    const notice = `hookctl: the client never said that its ${call.event} hooks had ended, so the cleanup ran late.`;
    queueNotice(call.sessionDir, notice);
  }
  return slot.released(processId) ?? { blocked: false };
}

/** The user's cleanup follows the project's, also when both were released at once. */
async function awaitProject(call: HookCall, blocked: boolean): Promise<void> {
  const slot = new CleanupSlot(projectScope(call.project), call);
  const { cleaner } = slot;
  if (!cleaner || !slot.isAtWork(cleaner)) return;
  slot.release(cleaner, blocked);
  await waitUntil(() => !slot.isAtWork(cleaner), PATIENCE_MS);
}

async function clean(
  call: HookCall,
  chains: EventChains,
  ids: readonly string[],
  blocked: boolean,
  recorder: Recorder,
) {
  const chain = chained(chains[call.event]);
  const run = async (on: HookCall, steps: readonly Step[]) => {
    const options = { steps, blocked, muted: mutedHooks(call.sessionDir) };
    const results = await runChain(on, chains, { ...options, onResult: (result) => recorder.run(result) });
    return mergeVerdicts(results.map(({ verdict }) => verdict));
  };
  const cleanups = chain.filter(({ id }) => ids.includes(id));
  const verdict = await run(call, cleanups);
  if (!verdict.updatedInput) return verdict;
  // A gate must have seen the input that the tool will get.
  const gates = chain.filter(({ seesFinalInput }) => seesFinalInput);
  const inputs = [{ ...call.common, tool_input: verdict.updatedInput }];
  return mergeVerdicts([verdict, await run({ ...call, inputs }, gates)]);
}

/** The work of a cleaner. */
export async function answerCleanup({ call, recorder, flag }: Entry, ids: readonly string[]): Promise<Answer> {
  const waits = flag === '--await';
  const slot = new CleanupSlot(call.scope, call);
  let verdict: Verdict = { messages: [`hookctl: the ${call.event} cleanup hooks could not be run.`] };
  try {
    const chains = chainsOfCall(call, (await readOrRecoverPlan(call.scope))?.chains);
    const { blocked } = waits ? await awaitRelease(slot, call) : { blocked: false };
    if (call.scope.kind === 'user') await awaitProject(call, blocked).catch(() => {});
    verdict = mergeVerdicts([await clean(call, chains, ids, blocked, recorder), { messages: recorder.finish() }]);
  } finally {
    // Nobody asks for the verdict of a call that the client has given up on.
    const isAwaited = waits && isAlive(Number(variable(call.runtime.pidVariable)));
    if (isAwaited) slot.finish(processId, verdict);
    else slot.take(processId);
  }
  return {};
}
