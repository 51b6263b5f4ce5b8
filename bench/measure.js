// Runs and times one case. A case is a command in a project, with what it must print.
import { spawnSync } from 'node:child_process';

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

export function peakMemory(item) {
  if (spawnSync(GNU_TIME, ['--version']).status !== 0) return 'needs GNU time';
  return Math.round(Number(run(item, [GNU_TIME, '-f', '%M']).stderr.trim().split('\n').at(-1)) / 1024);
}
