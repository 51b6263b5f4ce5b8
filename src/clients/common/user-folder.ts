import { environment, variable } from '../../support/environment.js';
import { join, resolve } from '../../support/path.js';
import { homeFolder } from '../../support/paths.js';
import type { UserFolder } from '../types/runtime.js';

export const defaultFolder = ({ name }: UserFolder) => join(homeFolder(), name);

/** The folder that the client would take the user's settings from, in this environment. */
export function chosenFolder(folder: UserFolder): string {
  const given = variable(folder.variable);
  if (!given) return defaultFolder(folder);
  return resolve(environment().cwd ?? '/', given, folder.namesParent ? folder.name : '');
}
