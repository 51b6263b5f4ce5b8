import type { ChildProcess, SpawnOptions } from 'node:child_process';
import { existsSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { nextInQueue } from '../store/message-queue.js';
import { variable } from '../support/environment.js';
import { describeError } from '../support/errors.js';
import { writePrivate } from '../support/files.js';
import { AS_GROUP, childProcesses, isWindows, nodePath, SYSTEM, signalGroup } from '../support/system.js';

export type Ending =
  | { kind: 'exited'; code: number }
  | { kind: 'timedOut' }
  | { kind: 'unstarted'; why: string }
  | { kind: 'killed'; signal: string }
  /** It said that it goes on in the background. */
  | { kind: 'backgrounded' }
  | { kind: 'broken'; why: string };

export interface ProcessResult {
  ending: Ending;
  stdout: Buffer;
  stderr: Buffer;
}

export interface ProcessOptions {
  argv: readonly string[];
  /** In place of Node's own, which starts no script on Windows. */
  spawn?: (program: string, args: string[], options: SpawnOptions) => ChildProcess;
  input: string | Buffer;
  env: NodeJS.ProcessEnv;
  cwd?: string;
  /** Zero means no limit. */
  timeoutMs: number;
  /** After the exit, how long a pause ends the wait for a background child's output. By default, none does. */
  quietMs?: number;
  /** A hook whose first line passes the test is left running, and the rest of its output goes to the queue. */
  background?: { test(firstLine: string): boolean; queue: string };
}

const STDOUT_LIMIT = 8 * 1024 * 1024;
/** Past the limit nothing is kept, but an exit code can still block. Only a hook that prints this much is ended. */
const RUNAWAY_BYTES = 32 * STDOUT_LIMIT;
const OVERFLOW: Ending = { kind: 'broken', why: `it printed over ${STDOUT_LIMIT / 1024 / 1024} MB, the limit` };
const STDERR_KEPT = 256 * 1024;
const KILL_GRACE_MS = 500;

function start({ argv: [program = '', ...args], env, cwd, spawn }: ProcessOptions): ChildProcess | Error {
  try {
    return (spawn ?? childProcesses().spawn)(program, args, {
      env,
      // An earlier hook may have removed the folder, as when it deletes a worktree.
      cwd: cwd && existsSync(cwd) ? cwd : undefined,
      ...AS_GROUP,
    });
  } catch (error) {
    return error as Error;
  }
}

const unstartable = (error: unknown): Ending => ({
  kind: 'unstarted',
  why: `it could not start (${describeError(error).replace(/\.$/, '')})`,
});

/**
 * A background child dies when it prints to a pipe that nobody reads. So a pipe that is still open goes to a `cat`,
 * which outlives the dispatcher. With `file`, the output is added to `file`.part, which becomes `file` at its end.
 */
function keepReading(stream: Readable | null, file?: string): void {
  if (!stream?.readable) return;
  const script = file ? 'cat >>"$0.part" && mv "$0.part" "$0"' : 'exec cat >/dev/null';
  const options = { cwd: '/', env: { PATH: `${variable('PATH')}:/usr/bin:/bin` }, detached: true };
  const [program, ...args] = isWindows
    ? [nodePath, '-e', 'process.stdin.resume()']
    : ['/bin/sh', '-c', script, file ?? 'sh'];
  childProcesses()
    .spawn(program, args, { ...options, stdio: [stream, 'ignore', 'ignore'] })
    .on('error', () => {})
    .unref();
}

function queueLateOutput(child: ChildProcess, queue: string, soFar: Buffer): void {
  const file = nextInQueue(queue);
  try {
    writePrivate(child.stdout?.readable && SYSTEM.handsPipesOn ? `${file}.part` : file, soFar);
    keepReading(child.stdout, file);
  } catch {
    // The state folder cannot be written, which the dispatcher reports by itself.
    keepReading(child.stdout);
  }
}

/** Runs a hook in a process group of its own. Never rejects. */
function runProcess(options: ProcessOptions, running: Set<ChildProcess>): Promise<ProcessResult> {
  const { timeoutMs, quietMs, background } = options;
  const child = start(options);
  if (child instanceof Error) {
    return Promise.resolve({ ending: unstartable(child), stdout: Buffer.alloc(0), stderr: Buffer.alloc(0) });
  }
  running.add(child);
  return new Promise((resolve) => {
    const timers: NodeJS.Timeout[] = [];
    let quiet: NodeJS.Timeout | undefined;
    let stdout: Buffer[] = [];
    let printed = 0;
    let stderr = Buffer.alloc(0);
    let exited: Ending | undefined;
    let imposed: Ending | undefined;
    let isAsync = false;

    const finish = (given: Ending) => {
      if (!running.delete(child)) return;
      const ending: Ending = isAsync ? { kind: 'backgrounded' } : given;
      for (const timer of [...timers, quiet]) clearTimeout(timer);
      const output = Buffer.concat(stdout);
      if (imposed) signalGroup(child.pid, 'SIGKILL');
      else if (ending.kind !== 'unstarted') {
        if (background && ending.kind === 'backgrounded')
          queueLateOutput(child, background.queue, output.subarray(output.indexOf('\n') + 1));
        else keepReading(child.stdout);
        keepReading(child.stderr);
      }
      for (const stream of child.stdio ?? []) stream?.destroy();
      child.unref();
      const isCut = printed > STDOUT_LIMIT && !(ending.kind === 'exited' && ending.code === 2);
      resolve({ ending: imposed ?? (isCut ? OVERFLOW : ending), stdout: output, stderr });
    };
    const stop = (ending: Ending) => {
      if (imposed) return;
      imposed = ending;
      signalGroup(child.pid, 'SIGTERM');
      timers.push(setTimeout(() => finish(ending), KILL_GRACE_MS));
    };

    child.stdout?.on('data', (chunk: Buffer) => {
      const [firstLine = ''] = printed === 0 && background ? chunk.toString('utf8', 0, 1000).split('\n', 1) : [];
      printed += chunk.length;
      quiet?.refresh();
      if (printed > RUNAWAY_BYTES) {
        child.stdout?.destroy();
        return stop(OVERFLOW);
      }
      if (printed > STDOUT_LIMIT) stdout = [];
      else stdout.push(chunk);
      isAsync ||= Boolean(firstLine && background?.test(firstLine));
      // On Windows a hook ends with the process that started it, so it is waited for.
      if (isAsync && SYSTEM.handsPipesOn) finish({ kind: 'backgrounded' });
    });
    child.stderr?.on('data', (chunk: Buffer) => {
      stderr = Buffer.concat([stderr, chunk]).subarray(-STDERR_KEPT);
      quiet?.refresh();
    });
    // A hook is free to ignore its input.
    child.stdin?.on('error', () => {}).end(options.input);
    child.on('error', (error) => finish(unstartable(error)));
    child.on('exit', (code, signal) => {
      const ending: Ending = code === null ? { kind: 'killed', signal: String(signal) } : { kind: 'exited', code };
      exited = ending;
      child.on('close', () => finish(ending));
      // One more turn of the loop reads what is in the pipes.
      const isOpen = running.has(child) && (child.stdout?.readable || child.stderr?.readable);
      if (isOpen && quietMs !== undefined) quiet = setTimeout(() => setImmediate(finish, ending), quietMs);
    });
    // Timers run before what is waiting is read. So if this process was held up, the hook may have ended long ago.
    const timeOut = () => running.has(child) && (exited ? finish(exited) : stop({ kind: 'timedOut' }));
    if (timeoutMs > 0) timers.push(setTimeout(() => setImmediate(timeOut), timeoutMs));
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
