import { type HookInput, textField } from '../../model/verdict.js';
import { fromWindows } from '../../shell/windows/paths.js';
import { isObject } from '../../support/json.js';
import { ownForm, resolve } from '../../support/path.js';
import { homeFolder } from '../../support/paths.js';
import { isWindows } from '../../support/system.js';
import type { BuiltinCall } from '../types.js';

export type CallSite = Pick<BuiltinCall, 'input' | 'project' | 'session' | 'playsWindows'>;

export const isOnWindows = ({ playsWindows }: CallSite) => isWindows || Boolean(playsWindows);

export function absolutePath(path: string, site: CallSite): string {
  const folder = ownForm(textField(site.input, 'cwd') ?? site.project);
  const own = isOnWindows(site) ? fromWindows(path, folder) : path;
  return resolve(folder, own.replace(/^~(?=\/|$)/, homeFolder));
}

/** The file that a tool's input names, as the model wrote it. */
export function namedFile({ tool_input: input }: HookInput): string | undefined {
  if (!isObject(input)) return undefined;
  return textField(input, 'file_path') ?? textField(input, 'notebook_path') ?? textField(input, 'path');
}

/** The way from a folder down to a path, or undefined for a path outside it. Both are absolute and normal. */
export function below(folder: string, path: string): string | undefined {
  if (!path.startsWith(folder)) return undefined;
  if (folder.endsWith('/')) return path.slice(folder.length);
  return path.length === folder.length || path[folder.length] === '/' ? path.slice(folder.length + 1) : undefined;
}

export const holds = (folder: string, path: string) => below(folder, path) !== undefined;

/** Whether a path from a shell line has a part whose value the line does not show. */
export const isUnknown = (path: string) => /[$`]/.test(path);
