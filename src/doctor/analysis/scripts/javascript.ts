import { isBuiltin } from 'node:module';
import { realPath } from '../../../support/files.js';
import { isObject } from '../../../support/json.js';
import { dirname, join, resolve } from '../../../support/path.js';
import { ancestors } from '../../../support/paths.js';
import type { Disk } from '../../disk.js';
import type { NodeOf } from '../program/tree.js';
import type { Import } from './code.js';

const EXTENSIONS = ['.js', '.cjs', '.mjs', '.json', '.ts', '.tsx', '.node', '/index.js', '/index.ts', '/package.json'];

/** Whether Node treats a file as an ES module. Undefined when the syntax decides. */
export function isModule(file: string, disk: Disk): boolean | undefined {
  if (/\.[cm]js$/.test(file)) return file.endsWith('.mjs');
  const manifest = ancestors(dirname(file))
    .map((folder) => disk.peek(join(folder, 'package.json')))
    .find(isObject);
  return manifest?.type === undefined ? undefined : manifest.type === 'module';
}

const isLocal = (name: string) => /^\.{0,2}\//.test(name);

/** The file that a relative import loads, by the rules of the most forgiving runner. */
export function javascriptPath(file: string, name: string, disk: Disk): string | undefined {
  if (!isLocal(name)) return undefined;
  const exact = resolve(dirname(realPath(file)), name);
  return [exact, ...EXTENSIONS.map((end) => exact + end), exact.replace(/js$/, 'ts')].find((guess) =>
    disk.isFile(guess),
  );
}

function localImport(file: string, name: string, isExact: boolean, disk: Disk): Pick<Import, 'path' | 'problem'> {
  const path = javascriptPath(file, name, disk);
  const exact = resolve(dirname(realPath(file)), name);
  if (!path) return { problem: { text: 'does not exist', certain: true, path: exact } };
  const lacksExtension = isExact && path !== exact;
  return {
    path,
    problem: lacksExtension
      ? { text: 'Node imports only by its full file name', certain: true, fix: 'Write the name with its extension.' }
      : undefined,
  };
}

function packageImport(file: string, name: string, disk: Disk): Pick<Import, 'problem'> {
  const folder = /^(@[\w.-]+\/)?[\w.-]+(?=\/|$)/.exec(name)?.[0];
  const isThere =
    !folder ||
    isBuiltin(name) ||
    ancestors(dirname(realPath(file))).some((at) => disk.stat(join(at, 'node_modules', folder)));
  return isThere ? {} : { problem: { text: 'is not installed where the script can find it', certain: false } };
}

/** `underNode` is false for runners such as bun and tsx, which resolve more than Node does. */
export function javascriptImport(
  file: string,
  text: string,
  { name, start, form, isOptional }: NodeOf<'import'>,
  underNode: boolean,
  disk: Disk,
): Import {
  const isRequire = form === 'require';
  if (isRequire && !isOptional && underNode && isModule(file, disk) && !text.includes('createRequire')) {
    const problem = {
      text: 'require() cannot load, because the script is an ES module',
      certain: true,
      fix: 'Use import, or end the name of the script in .cjs.',
    };
    return { name, start, problem };
  }
  const found = isLocal(name)
    ? localImport(file, name, underNode && !isRequire, disk)
    : underNode && packageImport(file, name, disk);
  return { name, start, ...found, ...(isOptional && { problem: undefined }) };
}
