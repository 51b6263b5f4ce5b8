// Finds programs as the system would.

import which from 'which';
import { variable } from './environment.js';
import { isFile, statOf } from './files.js';
import { delimiter, isAbsolute, join, ownForm } from './path.js';
import { isInside } from './paths.js';
import { isWindows, SYSTEM } from './system.js';

/** Windows has no such permission, so there every file passes. */
export function isExecutable(path: string): boolean {
  const stat = statOf(path);
  return Boolean(stat?.isFile() && (!SYSTEM.hasExecuteBit || stat.mode & 0o111));
}

/** Every copy of a program on a search path, in order. On Windows, its name may lack an ending such as `.exe`. */
export function findProgram(name: string, searchPath = variable('PATH') ?? ''): string[] {
  const folders = searchPath.split(delimiter).map((folder) => folder.replace(/^"(.*)"$/, '$1'));
  const places = ownForm(name).includes('/') ? [name] : folders.map((folder) => join(folder, name));
  // Each place is given whole, or the library would also look in the working folder.
  return places.filter(isAbsolute).flatMap((place) => {
    const found = which.sync(place, { nothrow: true });
    return found ? ownForm(found).replace(/\.[A-Z]{3}$/, (ending) => (isWindows ? ending.toLowerCase() : ending)) : [];
  });
}

/** A copy that hookctl may run: npm and virtual environments put the project's own folders on the search path. */
export function findTool(name: string, project: string | undefined): string | undefined {
  return findProgram(name).find((path) => !project || !isInside(project, path));
}

/**
 * The bash of Git for Windows: the one that a client's variable has `named`, or else the installed one. The `bash` on the
 * search path may be the one that starts WSL.
 */
export function findGitBash(named?: unknown): string | undefined {
  if (typeof named === 'string' && isFile(named)) return ownForm(named);
  const besideGit = findProgram('git').flatMap((git) => ['../../bin', '../../../bin'].map((bin) => join(git, bin)));
  const usual = ['ProgramFiles', 'ProgramFiles(x86)'].map((name) => join(variable(name) ?? '', 'Git/bin'));
  return [...besideGit, ...usual].map((bin) => join(bin, 'bash.exe')).find((path) => isAbsolute(path) && isFile(path));
}

export const findPowerShell = () => [...findProgram('pwsh'), ...findProgram('powershell')][0];
