import { isBuiltin } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { variable } from '../../../support/environment.js';
import { realPath } from '../../../support/files.js';
import { isObject } from '../../../support/json.js';
import { ancestors } from '../../../support/paths.js';
import type { Disk } from '../../disk.js';
import type { Import } from './code.js';

const EXTENSIONS = ['.js', '.cjs', '.mjs', '.json', '.ts', '.tsx', '.node', '/index.js', '/index.ts', '/package.json'];
const LOADS = /(\bfrom|^import|\brequire\(|\bimport\()\s*["']/gm;

/** Whether Node takes a file for an ES module. Undefined when it goes by the syntax. */
export function isModule(file: string, disk: Disk): boolean | undefined {
  if (/\.[cm]js$/.test(file)) return file.endsWith('.mjs');
  const manifest = ancestors(dirname(file))
    .map((folder) => disk.peek(join(folder, 'package.json')))
    .find(isObject);
  return manifest?.type === undefined ? undefined : manifest.type === 'module';
}

function localImport(file: string, name: string, isExact: boolean, disk: Disk): Pick<Import, 'path' | 'problem'> {
  const exact = resolve(dirname(file), name);
  const guesses = [exact, ...EXTENSIONS.map((end) => exact + end), exact.replace(/js$/, 'ts')];
  const path = guesses.find((guess) => disk.isFile(guess));
  if (!path) return { problem: { text: 'does not exist', certain: true } };
  const lacksExtension = isExact && path !== exact;
  return {
    path,
    problem: lacksExtension ? { text: 'Node imports only by its full file name', certain: true } : undefined,
  };
}

function packageImport(file: string, name: string, disk: Disk): Pick<Import, 'problem'> {
  const folder = /^(@[\w.-]+\/)?[\w.-]+(?=\/|$)/.exec(name)?.[0];
  const isThere =
    !folder ||
    isBuiltin(name) ||
    ancestors(dirname(realPath(file))).some((at) => disk.stat(join(at, 'node_modules', folder)));
  return isThere || variable('NODE_PATH')
    ? {}
    : { problem: { text: 'is not installed where the script can find it', certain: false } };
}

/** `underNode` is false for runners such as bun and tsx, which resolve more than Node does. */
export function javascriptImports(
  file: string,
  { bare, skeleton }: { bare: string; skeleton: string },
  underNode: boolean,
  disk: Disk,
): Import[] {
  const isEsm = isModule(file, disk) ?? /^(import|export)\s/m.test(skeleton);
  return [...skeleton.matchAll(LOADS)].map(({ 0: head, 1: keyword = '', index: start }): Import => {
    const name = /^[^"'\n]*/.exec(bare.slice(start + head.length, start + head.length + 300))?.[0] ?? '';
    const isRequire = keyword === 'require(';
    const lead = skeleton.slice(skeleton.lastIndexOf('\n', start) + 1, start);
    const isComputed = /^\s*\+/.test(bare.slice(start + head.length + name.length + 1).slice(0, 10));
    const isOptional =
      isComputed || /^import type/.test(lead) || (keyword.endsWith('(') && /^\s|\b(try|if)\b/.test(lead));
    if (isRequire && !isOptional && underNode && isEsm && !skeleton.includes('createRequire'))
      return {
        name,
        start,
        problem: { text: 'require() cannot load, because the script is an ES module', certain: true },
      };
    const found = /^\.{0,2}\//.test(name)
      ? localImport(realPath(file), name, underNode && !isRequire, disk)
      : underNode && packageImport(file, name, disk);
    return { name, start, ...found, ...(isOptional && { problem: undefined }) };
  });
}

export async function javascriptSyntax(
  file: string,
  text: string,
  asModule: boolean | undefined,
): Promise<{ message: string; line: number } | undefined> {
  if (/\.[cm]?ts$/.test(file)) return undefined;
  const { parse } = await import('acorn');
  const failures = [];
  for (const module of asModule === undefined ? [false, true] : [asModule]) {
    try {
      parse(text, { ecmaVersion: 'latest', sourceType: module ? 'module' : 'commonjs', allowHashBang: true });
      return undefined;
    } catch (error) {
      failures.push(error as SyntaxError & { pos: number; loc?: { line: number } });
    }
  }
  const [furthest] = failures.sort((a, b) => b.pos - a.pos);
  return furthest?.loc && { message: furthest.message.replace(/ \(\d+:\d+\)$/, ''), line: furthest.loc.line };
}
