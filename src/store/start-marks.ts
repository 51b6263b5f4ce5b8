// The settings' entry and the repair plugin both receive a launch. Each leaves a mark, so doctor can tell when one did not.

import type { Scope } from '../model/plan.js';
import { createOnce, fileAgeMs, linkTarget, listFolder } from '../support/files.js';
import { join } from '../support/path.js';

export type StartCaller = 'entry' | 'plugin';

const markOf = (sessionDir: string, caller: StartCaller) => join(sessionDir, `started-by-${caller}`);

export const markStart = (sessionDir: string, caller: StartCaller) => createOnce(markOf(sessionDir, caller));

/** For each launch since a time that the settings' entry received, whether the repair plugin did too. Newest first. */
export function pluginAtLaunches(scope: Scope, since: number): boolean[] {
  const folder = join(scope.state, 'sessions');
  const has = (name: string, caller: StartCaller) => linkTarget(markOf(join(folder, name), caller)) !== undefined;
  return listFolder(folder)
    .filter((name) => has(name, 'entry'))
    .map((name) => ({ name, time: Date.now() - fileAgeMs(markOf(join(folder, name), 'entry')) }))
    .filter(({ time }) => time > since)
    .sort((a, b) => b.time - a.time)
    .map(({ name }) => has(name, 'plugin'));
}
