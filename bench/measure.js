// Runs and times one case. A case is a command in a project, with what it must print.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';

const GNU_TIME = '/usr/bin/time';

export const node = (...args) => ({ argv: [process.execPath, ...args] });
export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
export const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);

/** The output is checked every time: a case that did not do its work must not be timed. */
export function run(
  { name, project: { cwd, env }, argv, input = '', prints, says = '', status: wanted = 0 },
  prefix = [],
) {
  const [program, ...args] = [...prefix, ...argv];
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd,
    env,
    input,
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  });
  const ms = performance.now() - started;
  if (status !== wanted || !prints.test(stdout) || !stderr.includes(says))
    throw new Error(`${name}: exit ${status}\n${stdout}${stderr}`);
  return { ms, stderr };
}

/** For a command that keeps running: the time until it has said `says`. The command is then stopped. */
export async function runUntil({ name, project: { cwd, env }, argv: [program, ...args], says }) {
  const started = performance.now();
  const child = spawn(program, args, { cwd, env, stdio: ['ignore', 'ignore', 'pipe'] });
  let [stderr, ms] = [''];
  child.stderr.on('data', (chunk) => {
    stderr += chunk;
    if (ms !== undefined || !stderr.includes(says)) return;
    ms = performance.now() - started;
    child.kill();
  });
  const [status] = await once(child, 'close');
  if (ms === undefined) throw new Error(`${name}: exit ${status}\n${stderr}`);
  return { ms, stderr };
}

export function peakMemory(item) {
  if (spawnSync(GNU_TIME, ['--version']).status !== 0) return 'needs GNU time';
  return Math.round(Number(run(item, [GNU_TIME, '-f', '%M']).stderr.trim().split('\n').at(-1)) / 1024);
}
