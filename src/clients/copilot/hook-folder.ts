// The files that Copilot takes hooks from, in a folder that may also hold the hooks' scripts and data.

import { readLiveOnce } from '../../formats/live-file.js';
import { isMarked } from '../../formats/read.js';
import type { Scope } from '../../model/plan.js';
import { userScope } from '../../store/scope.js';
import { isFile, listFolder, realPath, statOf } from '../../support/files.js';
import { groupBy, type JsonObject } from '../../support/json.js';
import { dirname, join } from '../../support/path.js';
import { isInside } from '../../support/paths.js';
import type { ConfigFile } from '../types/config.js';
import { copilotFaults } from './faults.js';
import { hooksFolder, ownHookFile } from './guest.js';

/** A user's file belongs to no project, and gets its own folder. */
export const projectOf = (file: string) => /^(.*)[\\/]\.github[\\/]/.exec(file)?.[1] ?? dirname(file);

/** Whether a file is in the same folder as the one with hookctl's entries. */
export const isBesideOwnFile = (file: string) =>
  [join(projectOf(file), '.github', 'hooks'), hooksFolder(userScope())].includes(dirname(file));

/** The JSON files at any depth of a folder. Copilot follows links, and skips every name that starts with a dot. */
export function jsonFilesIn(top: string, list: (folder: string) => string[] = listFolder): string[] {
  function walk(path: string, above: readonly string[]): string[] {
    if (!statOf(path)?.isDirectory()) return path.endsWith('.json') ? [path] : [];
    const real = realPath(path);
    if (above.includes(real)) return [];
    return list(path)
      .filter((name) => !name.startsWith('.'))
      .flatMap((name) => walk(join(path, name), [...above, real]));
  }
  return walk(top, []);
}

/** A file whose hooks have all been imported may be left with nothing but its version. */
const isForHooks = (value: JsonObject) => 'hooks' in value || Object.keys(value).every((key) => key === 'version');

/** Other projects may link to the same file, and would lose the hooks that are taken out of it. */
const isLinkedIn = (scope: Scope, path: string) =>
  scope.kind === 'project' && ![scope.root, hooksFolder(scope)].some((top) => isInside(realPath(top), realPath(path)));

/** Leaves out the files whose hooks Copilot does not run, scripts' data files, and files linked from elsewhere. */
export function otherHookFiles(scope: Scope): ConfigFile[] {
  const isInForce = (path: string) => {
    const live = readLiveOnce(path, 'json');
    if (live.state !== 'sound' || !isForHooks(live.value) || live.value.disableAllHooks === true) return false;
    return !isMarked(live.bytes) && !copilotFaults(live.value, path).some(({ loses }) => loses === 'file');
  };
  // A file that appears twice, through a link, is read once. That includes hookctl's own file, which comes first.
  const names = groupBy([ownHookFile(scope), ...jsonFilesIn(hooksFolder(scope))], (path) => realPath(path));
  return [...names.values()]
    .slice(1)
    .flatMap((paths) => paths.slice(0, 1))
    .filter((path) => isFile(path) && !isLinkedIn(scope, path) && isInForce(path))
    .map((path) => ({ path, format: 'json' }));
}
