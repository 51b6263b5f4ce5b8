// Looks at this machine's processes: through /proc on Linux, where `ps` may be missing, and through `ps` on macOS.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

const HAS_PROC = process.platform === 'linux';

function readProcess(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

const ps = (...args) => spawnSync('ps', args, { encoding: 'utf8', maxBuffer: 2 ** 28 }).stdout;

/** False also for a process that has ended, and that nobody has waited for. */
export function isRunning(pid) {
  const state = HAS_PROC ? readProcess(pid, 'stat').replace(/^.*\) /s, '') : ps('-o', 'stat=', '-p', String(pid));
  return /^\s*[^Z\s]/.test(state);
}

/** The command lines of the processes that were started for a sandbox. One that has ended has no variables. */
export function processesOf({ home }) {
  const variable = `HOME=${home}`;
  if (!HAS_PROC)
    return ps('-AEww', '-o', 'args=')
      .split('\n')
      .filter((line) => `${line} `.includes(` ${variable} `));
  return readdirSync('/proc')
    .filter((pid) => readProcess(pid, 'environ').split('\0').includes(variable))
    .map((pid) => readProcess(pid, 'cmdline').replaceAll('\0', ' '));
}
