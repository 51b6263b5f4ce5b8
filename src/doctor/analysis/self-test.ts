// Starts the dispatcher that a scope's `run` script would find, with an argument that runs no hook.

import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Scope } from '../../model/plan.js';
import { SELF_TEST } from '../../model/run-marks.js';
import type { Plan } from '../../plan/compile.js';
import { readChains } from '../../store/applied.js';
import { variable } from '../../support/environment.js';
import { realPath } from '../../support/files.js';
import { packageRoot } from '../../support/package.js';
import { isInside } from '../../support/paths.js';
import { runTool } from '../../support/tools.js';
import { brief } from '../brief.js';

const STARTED = /^hookctl \d/m;
const CAUSE_LENGTH = 200;

/** Applying a baseline is the user's consent to run the project's files. */
const isTrusted = (scope: Scope) => scope.kind === 'user' || readChains(scope) !== undefined;

export function mayStartDispatcher(scope: Scope): boolean {
  const copy = join(scope.root, 'node_modules', 'hookctl');
  return isTrusted(scope) || !existsSync(copy) || realPath(copy) === realPath(packageRoot);
}

/** The caller's PATH, without the folders that npm or a virtual environment has added from the project. */
function searchPath(scope: Scope): string {
  const folders = (variable('PATH') ?? '').split(delimiter);
  return folders
    .filter((folder) => isAbsolute(folder) && (isTrusted(scope) || !isInside(scope.root, folder)))
    .join(delimiter);
}

/** Undefined when the dispatcher started. A failure has no cause when there was nothing to start. */
export async function startDispatcher(plan: Plan): Promise<{ cause?: string } | undefined> {
  const { scope, files } = plan;
  const path = join(scope.folder, 'run');
  // The generated text is run, and never the file, which anyone may have edited.
  const script = files.find((file) => file.path === path);
  const code = `(${script?.kind === 'own' ? script.text : ''}) 2>&1 || echo "exit code $?"`;
  // Hooks are started in the project's folder, where a relative path in NODE_OPTIONS can be found.
  const env = { PATH: searchPath(scope), NODE_OPTIONS: undefined };
  const result = await runTool('/bin/sh', ['-c', code, path, SELF_TEST], { env });
  if ('failure' in result) return { cause: 'it gave no answer in time' };
  if (STARTED.test(result.stdout)) return undefined;
  const lines = result.stdout.split('\n').filter((line) => line.trim());
  const cause = lines.find((line) => /error|cannot/i.test(line)) ?? lines[0];
  return {
    cause: cause && brief(cause.replace(/^hookctl: (it cannot start: )?| Run hookctl doctor\.$/g, ''), CAUSE_LENGTH),
  };
}
