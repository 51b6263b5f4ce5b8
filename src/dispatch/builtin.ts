// Runs a built-in. All of a resident's calls share one thread, so there a built-in that is not quick gets a new process.

import type { BuiltinAction, Step } from '../model/plan.js';
import { MARKS_VARIABLE } from '../model/run-marks.js';
import type { Verdict } from '../model/verdict.js';
import { isOutOfPatience, withPatience } from '../support/deadline.js';
import { environment } from '../support/environment.js';
import { describeFailure } from '../support/errors.js';
import { tryParseJson } from '../support/json.js';
import { packageRoot } from '../support/package.js';
import { join } from '../support/path.js';
import { nodePath } from '../support/system.js';
import { type HookCall, readHookCall } from './hook-call.js';
import type { Answer } from './request.js';
import type { StepContext } from './step.js';

export const BUILTIN_FLAG = '--builtin';
/** How long one look at a call may hold up a resident's other calls. */
const PATIENCE_MS = 100;

interface Outcome {
  verdict: Verdict;
  notes?: string[];
  error?: string;
}

/** With the payload, it is all that a new process needs to run one step. */
interface Job extends Omit<StepContext, 'call'> {
  id: string;
  dispatchId: string;
  action: BuiltinAction;
}

async function runHere(call: HookCall, { action, ...position }: Job): Promise<Outcome> {
  const notes: string[] = [];
  const { runBuiltin } = await import('../builtins/runtime.js');
  const note = (text: string) => void notes.push(text);
  return { verdict: await runBuiltin(action.name, action.options, { ...call, ...position, note }), notes };
}

async function runApart({ scope, client, entryEvent, processes, raw }: HookCall, job: Job, timeoutMs: number) {
  const { env, cwd } = environment();
  const { stdout } = await processes.run({
    argv: [nodePath, join(packageRoot, 'dist', 'dispatch.cjs'), scope.folder, client, entryEvent, BUILTIN_FLAG],
    input: JSON.stringify({ job, payload: String(raw) }),
    env: { ...env, [MARKS_VARIABLE]: undefined },
    cwd,
    timeoutMs,
  });
  const outcome = tryParseJson(String(stdout)) as Outcome | undefined;
  return outcome ?? { verdict: {}, error: 'its process ended without an answer' };
}

/** A built-in leaves its state as it was until it has looked at the call, so it can be given a second turn. */
export async function runBuiltinStep(
  { id, timeoutMs }: Step,
  action: BuiltinAction,
  { call, ...position }: StepContext,
): Promise<Outcome> {
  const job = { ...position, id, action, dispatchId: call.dispatchId };
  if (call.takenAt === undefined) return runHere(call, job);
  try {
    return await withPatience(PATIENCE_MS, () => runHere(call, job));
  } catch (error) {
    if (!isOutOfPatience(error)) throw error;
    return runApart(call, job, timeoutMs);
  }
}

/** The work of that new process. */
export async function answerBuiltin(
  { scope, client, entryEvent }: Pick<HookCall, 'scope' | 'client' | 'entryEvent'>,
  stdin: Buffer,
): Promise<Answer> {
  const { job, payload }: { job: Job; payload: string } = JSON.parse(String(stdin));
  const call = await readHookCall(scope, client, entryEvent, Buffer.from(payload));
  const outcome = await runHere(call, job).catch((error) => ({ verdict: {}, error: describeFailure(error) }));
  return { stdout: JSON.stringify(outcome) };
}
