// Where a scope may have a copy of hookctl of its own. Only the `run` script knows the search, so this asks that script.

import { execFileSync } from 'node:child_process';
import type { Scope } from '../model/plan.js';
import { PLACES } from '../model/run-marks.js';
import { template } from '../support/package.js';
import { join, nativeForm, ownForm } from '../support/path.js';
import { isWindows, nodePath } from '../support/system.js';

/** The command that runs this system's `run` script for a scope. It runs the template, since anyone may have edited the file. */
export function runScriptCommand({ folder }: Scope, ...args: string[]): [string, string[]] {
  if (!isWindows) return ['/bin/sh', ['-c', `(${template('run.sh')}) 2>&1`, join(folder, 'run'), ...args]];
  const code = `(function (__dirname) {${template('run.cjs')}})(${JSON.stringify(nativeForm(folder))})`;
  return [nodePath, ['-e', code, '--', ...args]];
}

/**
 * The folders that the `run` script tries before the machine's copies, whether or not they exist. Where Yarn has unpacked
 * no copy, its folder may have a `*` in it.
 */
export function placesOfCopies(scope: Scope): string[] {
  const options = { cwd: '/', env: {}, encoding: 'utf8', stdio: 'pipe', windowsHide: true } as const;
  const listed = execFileSync(...runScriptCommand(scope, PLACES), options);
  return [...new Set(listed.split('\0').filter(Boolean).map(ownForm))];
}
