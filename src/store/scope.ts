import { existsSync } from 'node:fs';
import type { Scope } from '../model/plan.js';
import { isFile, realPath } from '../support/files.js';
import { basename, dirname, join, resolve } from '../support/path.js';
import { ancestors, homeFolder, isInside, shortHash, xdgFolder } from '../support/paths.js';
import { SYSTEM } from '../support/system.js';

export const PROJECT_FOLDER = '.hookctl';

/** From the home folder. templates/run.sh and run.cjs spell the same. */

export function stateHome(): string {
  return join(xdgFolder('XDG_STATE_HOME', SYSTEM.stateFolder), 'hookctl');
}

export function projectScope(folder: string): Scope {
  const root = realPath(folder);
  const name = `${basename(root)
    .replace(/[^\w-]/g, '_')
    .slice(0, 40)}-${shortHash(root)}`;
  return { kind: 'project', root, folder: join(root, PROJECT_FOLDER), state: join(stateHome(), 'projects', name) };
}

export function userScope(root = join(xdgFolder('XDG_CONFIG_HOME', '.config'), 'hookctl')): Scope {
  return { kind: 'user', root, folder: root, state: join(stateHome(), 'user') };
}

/** The scope whose `run` script is in this folder. A desktop launch may lack the variable that names the user's. */
export function scopeOfFolder(folder: string): Scope {
  return basename(folder) === PROJECT_FOLDER ? projectScope(dirname(folder)) : userScope(resolve(folder));
}

/** The nearest project above a folder that hookctl governs, within its repository and below the home folder. */
export function enclosingProject(folder: string): Scope | undefined {
  const folders = ancestors(folder).filter((each) => !isInside(each, homeFolder()));
  const top = folders.findIndex((each) => existsSync(join(each, '.git')));
  const root = folders
    .slice(1, top < 0 ? undefined : top + 1)
    .find((each) => isFile(join(each, PROJECT_FOLDER, 'run')));
  return root === undefined ? undefined : projectScope(root);
}

/** A command for the user to type, aimed at this scope. */
export function commandFor(scope: Scope, command: string): string {
  return `hookctl ${command}${scope.kind === 'user' ? ' --user' : ''}`;
}

/** The scopes whose files a client reads when it is started in this one, lowest rank first. */
export function scopesOf(scope: Scope): Scope[] {
  return scope.kind === 'user' ? [scope] : [userScope(), scope];
}

export const runConfPath = ({ folder }: Scope) => join(folder, 'run.conf');

export const vendorFolder = ({ folder }: Scope) => join(folder, 'vendor');
