// An eject says so in `run.conf`, which git takes to every clone, and which the next `apply` generates anew.

import { existsSync, readFileSync } from 'node:fs';
import type { Scope } from '../model/plan.js';
import { isFile } from '../support/files.js';
import { join } from '../support/path.js';
import { appliedPlan } from './applied.js';
import { commandFor, runConfPath } from './scope.js';

export const EJECTED_CONF =
  '# The baseline beside this file does nothing until `hookctl apply` takes it up again.\nejected\n';

/** True from the first step of an eject on. */
export const isEjected = (scope: Scope) =>
  isFile(runConfPath(scope)) && /^ejected\r?$/m.test(readFileSync(runConfPath(scope), 'utf8'));

const hasScript = ({ folder }: Scope) => existsSync(join(folder, 'run'));

/** Ask with the scope's lock held. */
export const isInForce = (scope: Scope) => !isEjected(scope) && (hasScript(scope) || Boolean(appliedPlan(scope)));

export function unfinishedEject(scope: Scope): string[] {
  const ways = `Run \`${commandFor(scope, 'eject')}\` to finish it, or \`${commandFor(scope, 'apply')}\` to go back.`;
  return isEjected(scope) && hasScript(scope) ? [`An eject was interrupted, so no file is repaired. ${ways}`] : [];
}
