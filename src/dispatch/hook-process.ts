import type { ChildProcess } from 'node:child_process';
import { closeSync, existsSync } from 'node:fs';
import { describeError } from '../support/errors.js';
import { childProcesses, signalGroup } from '../support/system.js';
import { memoryFile } from './stdio.js';

export type Ending =
  | { kind: 'exited'; code: number }
  | { kind: 'timedOut' }
  | { kind: 'unstarted'; why: string }
  /** It was killed, or printed too much. */
  | { kind: 'broken'; why: string };

export interface ProcessResult {
  ending: Ending;
  stdout: Buffer;
  stderr: Buffer;
}

export interface ProcessOptions {
  argv: readonly string[];
  input: string | Buffer;
  env: NodeJS.ProcessEnv;
  cwd?: string;
  /** Zero means no limit. */
  timeoutMs: number;
}

const STDOUT_LIMIT = 8 * 1024 * 1024;
const STDERR_KEPT = 256 * 1024;
const KILL_GRACE_MS = 500;
/** How long output may trail the exit, as it does through `> >(tee log)`. */
const DRAIN_MS = 100;

function start({ argv: [program = '', ...args], input, env, cwd }: ProcessOptions): ChildProcess | Error {
  const stdin = memoryFile(input);
  try {
    return childProcesses().spawn(program, args, {
      env,
      // An earlier hook may have removed the folder, as when it deletes a worktree.
      cwd: cwd && existsSync(cwd) ? cwd : undefined,
      detached: true,
      stdio: [stdin ?? 'pipe', 'pipe', 'pipe'],
    });
  } catch (error) {
    return error as Error;
  } finally {
    if (stdin !== undefined) closeSync(stdin);
  }
}

const unstartable = (error: unknown): Ending => ({
  kind: 'unstarted',
  why: `it could not start (${describeError(error).replace(/\.$/, '')})`,
});

/** Runs a hook in a process group of its own. Never rejects. */
function runProcess(options: ProcessOptions, running: Set<ChildProcess>): Promise<ProcessResult> {
  const child = start(options);
  if (child instanceof Error) {
    return Promise.resolve({ ending: unstartable(child), stdout: Buffer.alloc(0), stderr: Buffer.alloc(0) });
  }
  running.add(child);

  return new Promise((resolve) => {
    const timers: NodeJS.Timeout[] = [];
    let stdout: Buffer[] = [];
    let printed = 0;
    let stderr = Buffer.alloc(0);
    let imposed: Ending | undefined;

    const finish = (ending: Ending) => {
      if (!running.delete(child)) return;
      timers.forEach(clearTimeout);
      if (imposed) signalGroup(child.pid, 'SIGKILL');
      for (const stream of child.stdio ?? []) stream?.destroy();
      child.unref();
      resolve({ ending: imposed ?? ending, stdout: Buffer.concat(stdout), stderr });
    };
    const stop = (ending: Ending) => {
      if (imposed) return;
      imposed = ending;
      signalGroup(child.pid, 'SIGTERM');
      timers.push(setTimeout(() => finish(ending), KILL_GRACE_MS));
    };

    child.stdout?.on('data', (chunk: Buffer) => {
      printed += chunk.length;
      if (printed <= STDOUT_LIMIT) return void stdout.push(chunk);
      stdout = [];
      child.stdout?.destroy();
      stop({ kind: 'broken', why: `it printed over ${STDOUT_LIMIT / 1024 / 1024} MB, the limit` });
    });
    child.stderr?.on('data', (chunk: Buffer) => {
      stderr = Buffer.concat([stderr, chunk]).subarray(-STDERR_KEPT);
    });
    // A hook is free to ignore its input.
    child.stdin?.on('error', () => {}).end(options.input);
    child.on('error', (error) => finish(unstartable(error)));
    child.on('exit', (code, signal) => {
      const ending: Ending =
        code === null ? { kind: 'broken', why: `it was killed by ${signal}` } : { kind: 'exited', code };
      if (!imposed) timers.splice(0).forEach(clearTimeout);
      child.on('close', () => finish(ending));
      // A background child may hold the pipes open for hours. One more turn of the loop reads what is in them.
      if (child.stdout?.readable || child.stderr?.readable) {
        timers.push(setTimeout(() => setImmediate(finish, ending), DRAIN_MS));
      }
    });
    if (options.timeoutMs > 0) timers.push(setTimeout(() => stop({ kind: 'timedOut' }), options.timeoutMs));
  });
}

/** The hook processes of one call. */
export class HookProcesses {
  private readonly running = new Set<ChildProcess>();

  run(options: ProcessOptions): Promise<ProcessResult> {
    return runProcess(options, this.running);
  }

  signal(signal: NodeJS.Signals): void {
    for (const child of this.running) signalGroup(child.pid, signal);
  }
}
