// Starts the `run` script under each shell, beside copies of hookctl that answer with their own folder.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HOOKCTL, REPOSITORY } from '../support/sandbox.js';

export const SHELLS = process.env.TEST_WITH_BUSYBOX ? ['busybox sh'] : ['sh', 'bash --posix'];

export const RUN = readFileSync(join(REPOSITORY, 'templates/run.sh'), 'utf8');

/** The files of a copy that has only what a session needs, as a vendored one does. */
export const runtimeIn = (folder) => ({
  [`${folder}/dist/marks`]: readFileSync(join(REPOSITORY, 'dist/marks'), 'utf8'),
  [`${folder}/dist/dispatch.cjs`]: "console.log('<hookctl>' + require('path').dirname(__dirname) + '</hookctl>');",
});

/** The files of a package, with the real command. */
export const copyIn = (folder) => ({
  ...runtimeIn(folder),
  [`${folder}/package.json`]: {},
  [`${folder}/bin/hookctl.js`]: readFileSync(HOOKCTL, 'utf8'),
});

/** A PATH that has these folders, and no Node or hookctl but theirs. */
export const pathOf = (box, ...folders) => ({ PATH: folders.map((folder) => box.path(folder)).join(':') });

/** Starts the script in `folder` at a session start, from the folder above. Returns what it prints. */
export function startUnder(shell, box, { folder = '.hookctl', cwd = dirname(folder), env } = {}) {
  const [name, ...flags] = shell.split(' ');
  const program = box.exec('sh', ['-c', `command -v ${name}`]).stdout.trim();
  const args = [...flags, box.path(`${folder}/run`), 'claude', 'SessionStart'];
  return box.exec(program, args, { cwd, env, input: '{}' }).stdout;
}
