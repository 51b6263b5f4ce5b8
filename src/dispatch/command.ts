// Runs a hook that is a command as its client would have: with the same input, shell, time and reading of its output.

import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import type { Reading } from '../clients/types/runtime.js';
import { PROJECT_PLACEHOLDER, resolvedArguments, resolvedCommand } from '../model/command.js';
import { rulesOf } from '../model/events.js';
import type { CommandAction, Step } from '../model/plan.js';
import { chained } from '../model/plan.js';
import { formatDuration } from '../support/duration.js';
import { variable } from '../support/environment.js';
import { isFile } from '../support/files.js';
import { isWindows, uniqueName } from '../support/system.js';
import type { HookCall } from './hook-call.js';
import type { ProcessResult } from './hook-process.js';
import { protocolOf } from './protocol.js';
import type { StepContext } from './step.js';

/** A hook may run once more in a session that it has started, where a test of its own can end the nesting. */
const NESTING_LIMIT = 2;

const nameIn = ({ id }: Step, { event }: HookCall) => `${event}:${encodeURIComponent(id)}`;
const enclosingHooks = ({ env }: HookCall) => env.HOOKCTL_WITHIN?.split(' ') ?? [];

/** Whether the hook has started a session that ran the hook, which started this session. */
export function isRunaway(step: Step, call: HookCall): boolean {
  return enclosingHooks(call).filter((name) => name === nameIn(step, call)).length >= NESTING_LIMIT;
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
  const { call, blocked, input, contexts } = context;
  const { project, processes } = call;
  const cwd = call.runtime.startsInUserFolder && !step.usesDialect ? project : call.cwd;
  const protocol = protocolOf(step, call);
  const within = [...enclosingHooks(call), nameIn(step, call)].join(' ');
  const env = { ...given, HOOKCTL_WITHIN: within, ...(step.cleanup && blocked && { HOOKCTL_BLOCKED: '1' }) };
  const argvOf = () =>
    action.kind === 'exec'
      ? resolvedArguments(action, call).map((word) => word.split(PROJECT_PLACEHOLDER).join(project))
      : protocol.argv(resolvedCommand(action, call), env);
  const launch = isWindows
    ? (await import('./windows.js')).launchOnWindows(step, action, call, env)
    : { argv: argvOf() };
  if ('why' in launch)
    return { ending: { kind: 'unstarted', ...launch }, stdout: Buffer.alloc(0), stderr: Buffer.alloc(0) };
  const timeoutMs = timeoutOf(step, call);
  return processes.run({ ...launch, input: protocol.stdin(input, contexts), env, cwd, timeoutMs, ...protocol.waiting });
}

export async function runCommandHook(
  step: Step,
  action: CommandAction,
  context: StepContext,
): Promise<Reading & { process: ProcessResult; isCutShort?: boolean }> {
  const { call, input } = context;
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
  const reading = protocolOf(step, call).read(output, input);
  return { ...reading, process, ...(ending.kind === 'killed' && { error: `it was killed by ${ending.signal}` }) };
}
