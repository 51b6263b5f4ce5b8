// Runs a hook that is a command as its client would have: with the same input, shell, time and reading of its output.

import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { goesAsync, readOutput } from '../clients/canonical/output.js';
import type { Reading } from '../clients/types/runtime.js';
import { PROJECT_PLACEHOLDER, resolvedArguments, resolvedCommand } from '../model/command.js';
import { rulesOf } from '../model/events.js';
import type { CommandAction, Step } from '../model/plan.js';
import { chained } from '../model/plan.js';
import type { HookInput, Verdict } from '../model/verdict.js';
import { present, textField } from '../model/verdict.js';
import { drainQueue } from '../store/message-queue.js';
import { formatDuration } from '../support/duration.js';
import { variable } from '../support/environment.js';
import { isFile } from '../support/files.js';
import { isObject, tryParseJson } from '../support/json.js';
import { uniqueName } from '../support/system.js';
import type { HookCall } from './hook-call.js';
import type { ProcessResult } from './hook-process.js';
import { plainWords } from './plain-command.js';
import type { StepContext } from './step.js';

/** Claude Code stops waiting for a background child's output after a pause of this length. */
const QUIET_MS = 500;
const SCRIPT_NAME = /[^\s/"']+\.(?:sh|bash|py|[cm]?[jt]s|rb|pl)\b/;

/** A hook may run once more in a session that it has started, where a test of its own can end the nesting. */
const NESTING_LIMIT = 2;

const nameIn = ({ id }: Step, { event }: HookCall) => `${event}:${encodeURIComponent(id)}`;
const enclosingHooks = ({ env }: HookCall) => env.HOOKCTL_WITHIN?.split(' ') ?? [];

/** Whether the hook has started a session that ran the hook, which started this session. */
export function isRunaway(step: Step, call: HookCall): boolean {
  return enclosingHooks(call).filter((name) => name === nameIn(step, call)).length >= NESTING_LIMIT;
}

const lateQueue = ({ sessionDir }: HookCall) => join(sessionDir, 'late');

/** What hooks that went to the background have said since. Only context and messages can still take effect. */
export function takeLateReplies(call: HookCall): Verdict[] {
  const { context, loops } = rulesOf(call.event);
  if (!context || loops) return [];
  return drainQueue(lateQueue(call)).map((text) => {
    const reply = [text, ...text.split('\n')].map(tryParseJson).find(isObject) ?? {};
    const specific = isObject(reply.hookSpecificOutput) ? reply.hookSpecificOutput : {};
    // The client gives both to the model.
    return { contexts: [textField(reply, 'systemMessage'), textField(specific, 'additionalContext')].flatMap(present) };
  });
}

/** The client's own bytes wherever possible, since parsing and printing again rounds large integers. */
function inputFor(step: Step, { call, input, contexts }: StepContext): string | Buffer {
  const { runtime, event, payload, inputs, raw } = call;
  const { dialect } = runtime;
  if (!step.usesDialect || !dialect) return input === payload ? raw : `${JSON.stringify(input)}\n`;
  const [original] = inputs;
  const hasNewInput = input.tool_input !== original?.tool_input;
  const hasNewResult = input.tool_response !== original?.tool_response;
  const withInput = hasNewInput ? dialect.withInput(payload, input.tool_input as HookInput) : payload;
  const rewritten = (hasNewResult && dialect.withResult?.(withInput, input.tool_response ?? null)) || withInput;
  const given = (contexts.length > 0 && dialect.withContext?.(event, rewritten, contexts)) || rewritten;
  return given === payload ? raw : JSON.stringify(given);
}

function timeoutOf({ timeoutMs }: Step, { runtime, event }: HookCall): number {
  const isDefault = timeoutMs === (rulesOf(event).timeoutSeconds ?? 0) * 1000;
  const given = Number(variable(runtime.timeoutVariables?.[event]));
  return isDefault && given > 0 ? given : timeoutMs;
}

/** The client gives each hook a file of its own for variables, so one that overwrites it loses no other's. */
async function withOwnEnvFile<T>(
  step: Step,
  { call, chains }: StepContext,
  run: (env: NodeJS.ProcessEnv) => Promise<T>,
): Promise<T> {
  const name = call.runtime.envFileVariable;
  const shared = name && call.env[name];
  const isAlone =
    step.standalone || chained(chains[call.event]).filter(({ action }) => action.kind !== 'builtin').length < 2;
  if (!name || !shared || isAlone) return run(call.env);
  const own = `${shared}.${uniqueName()}`;
  const result = await run({ ...call.env, [name]: own });
  if (isFile(own)) {
    const lines = readFileSync(own);
    appendFileSync(shared, lines.at(-1) === '\n'.charCodeAt(0) ? lines : Buffer.concat([lines, Buffer.from('\n')]));
    rmSync(own);
  }
  return result;
}

async function startCommand(
  step: Step,
  action: CommandAction,
  context: StepContext,
  given: NodeJS.ProcessEnv,
): Promise<ProcessResult> {
  const { call, blocked } = context;
  const { runtime, project, cwd, processes } = call;
  const within = [...enclosingHooks(call), nameIn(step, call)].join(' ');
  const env = { ...given, HOOKCTL_WITHIN: within, ...(step.cleanup && blocked && { HOOKCTL_BLOCKED: '1' }) };
  // The other clients wait for a hook's output to end, and know no reply that sends a hook to the background.
  const waiting = step.usesDialect
    ? {}
    : { quietMs: QUIET_MS, background: { test: goesAsync, queue: lateQueue(call) } };
  const run = (argv: string[]) =>
    processes.run({ argv, input: inputFor(step, context), env, cwd, timeoutMs: timeoutOf(step, call), ...waiting });
  if (action.kind === 'exec')
    return run(resolvedArguments(action, call).map((word) => word.split(PROJECT_PLACEHOLDER).join(project)));
  const command = resolvedCommand(action, call);
  if (step.usesDialect) return run([runtime.shell, '-c', runtime.dialect?.expand?.(command, env) ?? command]);
  const words = plainWords(command, project);
  const direct = words && (await run(words));
  // What cannot be started goes to the shell after all, for the shell's own exit code and message.
  return direct && direct.ending.kind !== 'unstarted' ? direct : run(['/bin/sh', '-c', command]);
}

/** The client names the command of a hook that blocks by exit 2. This names the hook, and its script if it has one. */
function labelOf({ id }: Step, action: CommandAction): string {
  const script = SCRIPT_NAME.exec(action.kind === 'shell' ? action.command : action.argv.join(' '))?.[0];
  return script ? `${id}, ${script}` : id;
}

export async function runCommandHook(
  step: Step,
  action: CommandAction,
  context: StepContext,
): Promise<Reading & { process: ProcessResult; isCutShort?: boolean }> {
  const { call, input } = context;
  const { event, runtime, payload } = call;
  const process = await withOwnEnvFile(step, context, (env) => startCommand(step, action, context, env));
  const { ending } = process;
  if (ending.kind === 'backgrounded') return { verdict: {}, process };
  if (ending.kind === 'timedOut')
    return { verdict: {}, process, error: `it timed out after ${formatDuration(timeoutOf(step, call))}` };
  if (ending.kind !== 'exited' && ending.kind !== 'killed')
    return { verdict: {}, process, error: ending.why, isCutShort: ending.kind === 'broken' };
  // What a hook has printed before it was killed counts as after any other failure.
  const output = {
    code: ending.kind === 'exited' ? ending.code : 1,
    stdout: process.stdout.toString(),
    stderr: process.stderr.toString(),
  };
  const hasFailedNatively = step.failsNatively && output.code !== 0 && output.code !== 2;
  const dialect = step.usesDialect || hasFailedNatively ? runtime.dialect : undefined;
  const readCanonical = () => {
    const canonical = readOutput(event, output, input, labelOf(step, action));
    return runtime.amendReading?.(canonical, event, output, payload) ?? canonical;
  };
  const reading = dialect
    ? ((step.isHosted && runtime.guest) || dialect).read(event, output, payload)
    : readCanonical();
  return { ...reading, process, ...(ending.kind === 'killed' && { error: `it was killed by ${ending.signal}` }) };
}
