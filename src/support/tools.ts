// Other programs that hookctl runs for its own purposes. Hooks are started by dispatch/hook-process.ts.

import { execa } from 'execa';
import { environment, variable } from './environment.js';
import { statOf } from './files.js';
import { delimiter, isAbsolute, join } from './path.js';
import { isInside } from './paths.js';

const TIME_LIMIT_MS = 10_000;

export function isExecutable(path: string): boolean {
  const stat = statOf(path);
  return Boolean(stat?.isFile() && stat.mode & 0o111);
}

/** Every copy of a program on a search path, in order. */
export function findProgram(name: string, searchPath = variable('PATH') ?? ''): string[] {
  const places = name.includes('/') ? [name] : searchPath.split(delimiter).map((folder) => join(folder, name));
  return places.filter((path) => isAbsolute(path) && isExecutable(path));
}

/** A copy that hookctl may run: npm and virtual environments put the project's own folders on the search path. */
export function findTool(name: string, project: string | undefined): string | undefined {
  return findProgram(name).find((path) => !project || !isInside(project, path));
}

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
  { input = '', env, answers = [0], timeoutMs = TIME_LIMIT_MS }: ToolOptions = {},
): Promise<{ stdout: string } | { failure: string }> {
  const { exitCode, stdout, stderr, shortMessage } = await execa(program, args, {
    input,
    cwd: '/',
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
