// Where a scope may have a copy of hookctl of its own. Only templates/run.sh knows the search, so this asks that script.

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import type { Scope } from '../model/plan.js';
import { PLACES } from '../model/run-marks.js';
import { packageRoot } from '../support/package.js';
import { join } from '../support/path.js';

/**
 * The folders that the `run` script tries before the machine's copies, whether or not they exist. Where Yarn has unpacked
 * no copy, its folder has a `*` in it.
 */
export function placesOfCopies({ folder }: Scope): string[] {
  // The template is run, and never the scope's file, which anyone may have edited.
  const script = readFileSync(join(packageRoot, 'templates', 'run.sh'), 'utf8');
  const args = ['-c', script, join(folder, 'run'), PLACES];
  const listed = execFileSync('/bin/sh', args, { cwd: '/', env: {}, encoding: 'utf8', stdio: 'pipe' });
  return [...new Set(listed.split('\0').filter(Boolean))];
}
