// The system calls that Node offers only through `process`. None of them depends on who is calling: for the
// environment and the working folder, see environment.ts.

import { existsSync, readFileSync } from 'node:fs';

export const processId = process.pid;
export const nodePath = process.execPath;
export const nodeVersion = process.versions.node;
export const nodeRunsTypeScript = () => Boolean(Reflect.get(process.features, 'typescript'));
export const isWindows = process.platform === 'win32';
export const isLinux = process.platform === 'linux';
export const isRoot = process.getuid?.() === 0;

const POSIX = {
  homeVariable: 'HOME',
  /** Where programs keep their state, from the home folder. */
  stateFolder: '.local/state',
  ignoresCase: process.platform === 'darwin',
  /** The paths that name no file, in whichever folder. */
  devices: undefined as RegExp | undefined,
  hasExecuteBit: true,
  /** A command can leave a process behind that reads its pipes. */
  handsPipesOn: true,
  makeWritable: 'chmod u+w',
  pythons: ['python3'],
  powerShell: 'pwsh',
  editor: 'vi',
  /** A language in which a new script is sure to run. */
  scriptLanguage: 'sh' as 'sh' | 'node',
};

const WINDOWS: typeof POSIX = {
  // Git Bash sets HOME, but the clients do not go by it.
  homeVariable: 'USERPROFILE',
  stateFolder: 'AppData/Local',
  ignoresCase: true,
  devices: /\/(nul|con|prn|aux|com\d|lpt\d)[. ]*$/i,
  hasExecuteBit: false,
  handsPipesOn: false,
  makeWritable: 'attrib -r',
  // `python3` may only offer to install Python.
  pythons: ['py', 'python', 'python3'],
  powerShell: 'powershell',
  editor: 'notepad',
  scriptLanguage: 'node',
};

/** The facts that differ by system. */
export const SYSTEM = isWindows ? WINDOWS : POSIX;

/** Only differences between two readings mean anything. `performance` would have to be loaded first. */
export const monotonicMs = () => Number(process.hrtime.bigint()) / 1e6;
export const memoryBytes = () => process.memoryUsage.rss();
export const uptimeMs = () => process.uptime() * 1000;

/** One of Node's own modules, for code that should pay for loading it only when it is used. */
const builtinModule = process.getBuiltinModule;

/** execa would cost more than all the rest of a dispatch, so hooks are started without it. */
export const childProcesses = () => builtinModule('node:child_process');

export const accountHome = () => builtinModule('node:os').homedir();

/** Runs a library's code that asks `process` for the working folder, and gives it another. Nothing else runs meanwhile. */
export function asIfIn<T>(folder: string, work: () => T): T {
  const { cwd } = process;
  process.cwd = () => folder;
  try {
    return work();
  } finally {
    process.cwd = cwd;
  }
}

export function isAlive(pid: number): boolean {
  if (!(pid > 0)) return false;
  try {
    process.kill(pid, 0);
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** For a process whose whole tree may have to be ended. On Windows, a detached one would lack the console that PowerShell needs. */
export const AS_GROUP = { detached: !isWindows, windowsHide: true };

/** Windows cannot ask a process to end, so there the first signal ends the tree. */
export function signalGroup(leader: number | undefined, signal: NodeJS.Signals): void {
  try {
    if (leader && !isWindows) process.kill(-leader, signal);
    else if (leader && signal === 'SIGTERM') {
      const taskkill = `${process.env.SystemRoot ?? 'C:/Windows'}/System32/taskkill.exe`;
      childProcesses().spawnSync(taskkill, ['/t', '/f', '/pid', String(leader)], { windowsHide: true });
    }
  } catch {
    // The group has ended already.
  }
}

/** Differs between any two calls, in this process or another. */
export function uniqueName(): string {
  return `${processId}-${process.hrtime.bigint()}`;
}

/** The command line of another process, if it is available. */
export function commandLineOf(pid: number): string | undefined {
  if (isLinux) {
    const file = `/proc/${pid}/cmdline`;
    return existsSync(file) ? readFileSync(file, 'utf8').replaceAll('\0', ' ') : undefined;
  }
  if (isWindows) return undefined;
  return childProcesses().spawnSync('ps', ['-o', 'args=', '-p', String(pid)], { encoding: 'utf8' }).stdout || undefined;
}

/** Brotli. Its module is loaded only on need. */
export const decompress = (bytes: Buffer) => process.getBuiltinModule('node:zlib').brotliDecompressSync(bytes);

/** How long another program, such as a client or a virus scanner, may keep a file open. */
const BUSY_MS = 2000;

/** Windows refuses to replace, or to make again, a file that another program has open. So the work is tried for a while. */
export function whileBusy<T>(work: () => T): T {
  const began = monotonicMs();
  for (;;) {
    try {
      return work();
    } catch (error) {
      const isBusy = isWindows && /^(EPERM|EACCES|EBUSY)$/.test((error as NodeJS.ErrnoException).code ?? '');
      if (!isBusy || monotonicMs() - began > BUSY_MS) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    }
  }
}
