// Other programs that hookctl runs for its own purposes. Hooks are started by dispatch/hook-process.ts.

import { execa } from 'execa';
import { environment } from './environment.js';

const TIME_LIMIT_MS = 10_000;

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
  const { exitCode, stdout, stderr, shortMessage } = await execa(program, args, {
    // A pipe is closed only when this process is idle, and a program that reads its input would wait until then.
    ...(input ? { input } : { stdin: 'ignore' }),
    cwd: '/',
    windowsHide: true,
    env: { ...environment().env, ...env },
    extendEnv: false,
    timeout: timeoutMs,
    stripFinalNewline: false,
    reject: false,
    // It would add signal listeners to the process, which a dispatch must not.
    cleanup: false,
  });
  return exitCode !== undefined && answers.includes(exitCode)
    ? { stdout }
    : { failure: stderr || String(shortMessage) };
}
