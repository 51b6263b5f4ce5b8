// The layer whose source a project is: the file that others get when they name this package or repository in `extends`.

import { readText } from '../formats/read.js';
import type { Scope } from '../model/plan.js';
import { projectScope, userScope } from '../store/scope.js';
import { isExpected, workingFolder } from '../support/errors.js';
import { isFile, realPath } from '../support/files.js';
import { isObject, tryParseJson } from '../support/json.js';
import { dirname, join, relative } from '../support/path.js';
import { ancestors, displayPath, isInside } from '../support/paths.js';
import { shellQuote } from '../support/text.js';
import { layerFilesIn } from './extends.js';
import { baselineCandidates } from './find.js';
import { packageAt } from './packages.js';

export interface OwnLayer {
  file: string;
  /** The folder of the package or the repository. */
  root: string;
}

/** Other tools keep a baseline.json too, and a package's `main` may be any data. The text decides, as a layer may not parse. */
function readsLikeLayer(file: string): boolean {
  const text = readText(file) ?? '';
  if (!/^\s*\{/.test(text)) return /^(version: *3 *(#|$)|(hooks?|clients): *([#{&]|$)|extends:)/m.test(text);
  const value = tryParseJson(text);
  if (!isObject(value)) return /\bhooks"?\s*:\s*\{/.test(text);
  return isObject(value.hooks) || isObject(value.clients) || (value.version === 3 && 'extends' in value);
}

function layerFileIn(root: string): string | undefined {
  const key = packageAt(root).hookctl;
  const named = typeof key === 'string' ? join(root, key) : undefined;
  const candidates = layerFilesIn(root);
  const file = candidates.find((path) => path === named) ?? candidates.find(isFile);
  if (!file) return undefined;
  const inForce = [projectScope(root), projectScope(dirname(root)), userScope()].flatMap(baselineCandidates);
  if (inForce.map((path) => realPath(path)).includes(realPath(file))) return undefined;
  return file === named || readsLikeLayer(file) ? file : undefined;
}

/** The layer that this folder is the top of. A baseline that is in force here, as a project's or the user's, is none. */
export function layerIn(root: string): OwnLayer | undefined {
  try {
    const file = layerFileIn(root);
    return file === undefined ? undefined : { file, root };
  } catch (error) {
    if (isExpected(error)) return undefined;
    throw error;
  }
}

/** The nearest layer from the working folder up to the project's root. */
export function findLayer({ kind, root }: Scope): OwnLayer | undefined {
  const folders = ancestors(realPath(workingFolder())).filter((folder) => isInside(root, folder));
  return (kind === 'user' ? [] : folders.length > 0 ? folders : [root]).map(layerIn).find(Boolean);
}

/** For a command that would write a project's baseline or its files, in a project that has only a layer. */
export function layerNotes(scope: Scope): string[] {
  const layer = baselineCandidates(scope).some(isFile) ? undefined : findLayer(scope);
  if (!layer) return [];
  const name = shellQuote(`./${relative(scope.root, layer.file)}`);
  return [
    `${displayPath(layer.file)} is a layer for other projects, and stays as it is. It holds here only if ${displayPath(baselineCandidates(scope)[0] ?? '')} has "version: 3" and "extends: [${name}]".`,
  ];
}
