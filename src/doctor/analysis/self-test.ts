// Starts the dispatcher that a scope's `run` script would find, with an argument that runs no hook.

import { existsSync } from 'node:fs';
import type { Scope } from '../../model/plan.js';
import { SELF_TEST, START_ONLY } from '../../model/run-marks.js';
import type { Plan } from '../../plan/compile.js';
import { placesOfCopies, runScriptCommand } from '../../plan/own-copies.js';
import { readChains } from '../../store/applied.js';
import { variable } from '../../support/environment.js';
import { isSamePath } from '../../support/files.js';
import { packageRoot } from '../../support/package.js';
import { delimiter, isAbsolute, join, ownForm } from '../../support/path.js';
import { ancestors, homeFolder, isInside } from '../../support/paths.js';
import { runTool } from '../../support/tools.js';
import { brief } from '../brief.js';

const STARTED = /^hookctl \d/m;
const PACKAGE_COMMANDS = /\/node_modules\/\.bin\/?$/;
const CAUSE_LENGTH = 200;

/** Applying a baseline is the user's consent to run the project's files. */
const isTrusted = (scope: Scope) => scope.kind === 'user' || readChains(scope) !== undefined;

/** A copy that the script could start, and that the user has not agreed to run. */
export function untrustedCopy(scope: Scope): string | undefined {
  if (isTrusted(scope)) return undefined;
  return placesOfCopies(scope).find((copy) => existsSync(copy) && !isSamePath(copy, packageRoot));
}

/** A home folder that is kept in git holds the user's own programs. */
const isCheckout = (folder: string) => folder !== homeFolder() && existsSync(join(folder, '.git'));

/** The caller's PATH, without the folders that npm or a virtual environment has added from the project or its workspace. */
function searchPath(scope: Scope): string {
  const tops = isTrusted(scope) ? [] : [scope.root, ...ancestors(scope.root).filter(isCheckout)];
  return (variable('PATH') ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !PACKAGE_COMMANDS.test(ownForm(folder)))
    .filter((folder) => !tops.some((top) => isInside(top, folder)))
    .join(delimiter);
}

/** Undefined when the dispatcher started. */
export async function startDispatcher({ scope }: Plan): Promise<{ cause: string; fix?: string } | undefined> {
  // Hooks are started in the project's folder, where a relative path in NODE_OPTIONS can be found.
  const env = { PATH: searchPath(scope), NODE_OPTIONS: undefined };
  const result = await runTool(...runScriptCommand(scope, SELF_TEST, START_ONLY), { env, answers: [0, 1] });
  if ('failure' in result) return { cause: 'it gave no answer in time' };
  if (STARTED.test(result.stdout)) return undefined;
  const [output = '', cause, fix] = result.stdout.trimEnd().split(/^(?:hookctl cannot start: |To fix that, )/m);
  const lines = output.split('\n').filter((line) => line.trim());
  // A Node that is too old is all that the loader can name, and the script has said that.
  const others = lines.filter((line) => !line.includes('it needs Node'));
  const said = others.find((line) => /error|cannot/i.test(line)) ?? others[0];
  const detail =
    said && brief(said.replace(/^hookctl: (it cannot start: )?| Run hookctl doctor\.$/g, ''), CAUSE_LENGTH);
  return { cause: [cause?.trim(), detail].filter(Boolean).join(': '), fix };
}
