// Models how the libraries of Python, Node and Bun handle paths, files and databases.

import { isKnown, UNIQUE, UNKNOWN } from '../../../shell/values.js';
import { basename, dirname, isAbsolute, join } from '../../../support/path.js';
import { MAKES_UNIQUE_NAME } from '../program/effects.js';
import { GETS_VARIABLE } from '../program/library.js';
import { located } from './walk.js';

/** A text or a path, a file that is open for writing, a database, or a statement prepared for one. */
export type Held =
  string | { kind: 'file' | 'database'; path: string } | { kind: 'statement'; path: string; sql: string };

export interface ScriptSurroundings {
  folder: string;
  environment(name: string): string | undefined;
}

const OPENS_DATABASE = /^(sqlite3\.connect|sqlite\.DatabaseSync|better-sqlite3|bun:sqlite(\.Database)?)$/;
const KEEPS_FIRST = /^(str|String|os\.fspath|(url\.)?fileURLToPath|(os\.)?path\.norm(path|alize)|contextlib\.closing)$/;

export const textOf = (held: Held | undefined) => (typeof held === 'string' ? held : UNKNOWN);
export const parentOf = (path: string) => (isKnown(path) ? dirname(path) : UNKNOWN);

/** In Python, an absolute part discards the parts before it. */
export function joined(parts: readonly string[]): string {
  const counted = parts.slice(Math.max(0, parts.findLastIndex(isAbsolute)));
  return counted.every(isKnown) ? join(...counted) : counted.join('/');
}

const opened = (path: string, mode: string): Held => (/^[aw]/.test(mode) ? { kind: 'file', path } : UNKNOWN);

/** What a function of a library returns. A method of a path is named with a dot before it, and gets that path first. */
export function resultOf(name: string, args: readonly Held[], { folder, environment }: ScriptSurroundings): Held {
  const texts = args.map(textOf);
  const [first = UNKNOWN, second = UNKNOWN] = texts;
  const home = environment('HOME') ?? UNKNOWN;
  if (KEEPS_FIRST.test(name) || name === '.toString') return args[0] ?? UNKNOWN;
  if (GETS_VARIABLE.test(name)) return environment(first) || UNKNOWN;
  if (MAKES_UNIQUE_NAME.test(name)) return UNIQUE;
  if (OPENS_DATABASE.test(name)) return { kind: 'database', path: located(folder, first) };
  switch (name) {
    case 'pathlib.Path':
    case 'os.path.join':
    case '.joinpath':
      return joined(texts);
    case 'path.join':
      return texts.every(isKnown) ? join(...texts) : texts.join('/');
    case 'path.resolve':
    case 'os.path.abspath':
    case 'os.path.realpath':
    case '.resolve':
    case '.absolute':
      return located(folder, joined(texts));
    case 'path.dirname':
    case 'os.path.dirname':
      return parentOf(first);
    case 'path.basename':
    case 'os.path.basename':
      return isKnown(first) && args.length === 1 ? basename(first) : UNKNOWN;
    case 'os.path.expanduser':
    case '.expanduser':
      return first.replace(/^~(?=\/|$)/, () => home);
    case 'pathlib.Path.home':
    case 'os.homedir':
      return home;
    case 'pathlib.Path.cwd':
    case 'os.getcwd':
    case 'process.cwd':
      return folder;
    case 'open':
    case '.open':
    case 'fs.openSync':
    case 'fs.promises.open':
      return opened(located(folder, first), second);
    case 'fs.createWriteStream':
      return opened(located(folder, first), 'w');
    default:
      return UNKNOWN;
  }
}
