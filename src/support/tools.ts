// Other programs that hookctl runs for its own purposes. Hooks are started by dispatch/hook-process.ts.

import { execa } from 'execa';
import { environment } from './environment.js';

const TIME_LIMIT_MS = 10_000;
const TICKS = 10;

export interface ToolOptions {
  input?: string;
  /** Added to the caller's variables. Undefined removes one. */
  env?: NodeJS.ProcessEnv;
  /** The exit codes that are an answer rather than a failure. */
  answers?: readonly number[];
  timeoutMs?: number;
}

/** What a tool printed, or why it failed. */
export async function runTool(
  program: string,
  args: readonly string[],
  { input, env, answers = [0], timeoutMs = TIME_LIMIT_MS }: ToolOptions = {},
): Promise<{ stdout: string } | { failure: string }> {
  // The limit is counted in ticks, so that a long stretch of this process's own work uses up only one.
  const limit = new AbortController();
  let ticks = 0;
  const clock = setInterval(() => ++ticks >= TICKS && limit.abort(), timeoutMs / TICKS).unref();
  const { exitCode, stdout, stderr, shortMessage } = await execa(program, args, {
    // A pipe is closed only when this process is idle, and a program that reads its input would wait until then.
    ...(input ? { input } : { stdin: 'ignore' }),
    cwd: '/',
    windowsHide: true,
    env: { ...environment().env, ...env },
    extendEnv: false,
    cancelSignal: limit.signal,
    stripFinalNewline: false,
    reject: false,
    // It would add signal listeners to the process, which a dispatch must not.
    cleanup: false,
  });
  clearInterval(clock);
  return exitCode !== undefined && answers.includes(exitCode)
    ? { stdout }
    : {
        failure: stderr || (limit.signal.aborted ? `${program} timed out after ${timeoutMs} ms` : String(shortMessage)),
      };
}
