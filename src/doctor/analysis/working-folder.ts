// The places at which a script takes its working folder for the project's root.

import type { Call } from '../../shell/trace.js';
import { isKnown } from '../../shell/values.js';
import { basename, isAbsolute, join } from '../../support/path.js';
import { escapeRegex } from '../../support/text.js';
import type { Disk } from '../disk.js';
import type { HookCode } from './hook-code.js';
import { type Code, linesUpTo } from './scripts/code.js';

export interface RelativeUse {
  start: number;
  /** Undefined where the code takes the input's `cwd` as the root. */
  path?: string;
}

interface NamedPath {
  start: number;
  path: string;
  isWritten: boolean;
}

/** Programs whose every operand is a file, and those that take a pattern or a filter first. */
const TAKES_FILES = /^(cat|head|tail|wc|ls|find|stat|cp|mv)$/;
const TAKES_FILTER = /^(e?grep|jq|sed|awk)$/;
const MAKES_FILES = /^(mkdir|touch|tee)$/;
const NAMES_FILE = /^(-[fdersxp]|--(file|config|project))$/;
/** The trace has no call for a test in double brackets. */
const FILE_TEST = /\[\[ +(?:! +)?-[fdersx] +["']?([\w./-]+)["']? /g;
/** Code that looks for the root, or for the nearest folder with some file, knows that it may be anywhere. */
const FINDS_ROOT = /PROJECT_DIR|show-toplevel|\bchdir\b|\bfind_?\w*root|\bin \S*\.parents\b|["'/]\.git["']/i;
const ROOT_NAME = /root$|^(project|repo)_?(dir|path)$/i;

function operandsOf({ values: [name = '', ...args] }: Call): string[] {
  const operands = args.filter((arg) => !arg.startsWith('-'));
  if (name === 'find') return operands.slice(0, 1);
  if (TAKES_FILES.test(name) || MAKES_FILES.test(name)) return operands;
  if (TAKES_FILTER.test(name)) return operands.slice(1).slice(-1);
  return /^(echo|printf|git)$/.test(name) ? [] : args.filter((_, at) => NAMES_FILE.test(args[at - 1] ?? ''));
}

function pathsIn({ trace, uses, bare }: Code): NamedPath[] {
  if (!trace)
    return uses.flatMap(({ written: path, start, action }) =>
      path ? { path, start, isWritten: action === 'appends to' || action === 'overwrites' } : [],
    );
  const moves = trace.calls.filter(({ values: [name] }) => name === 'cd' || name === 'pushd');
  // A function runs wherever its caller has gone.
  const isUnmoved = ({ start }: { start: number }) =>
    !moves.some((move) => move.start < start || trace.functions.size > 0);
  const inCalls = trace.calls.flatMap((call) =>
    operandsOf(call).map((path) => ({ path, start: call.start, isWritten: MAKES_FILES.test(call.values[0] ?? '') })),
  );
  const redirected = trace.redirects
    .filter(({ operator }) => /^(<|>>?)$/.test(operator))
    .map(({ operator, target, start }) => ({ path: target, start, isWritten: operator !== '<' }));
  const tested = [...bare.matchAll(FILE_TEST)].map(({ index: start, 1: path = '' }) => ({
    path,
    start,
    isWritten: false,
  }));
  return [...inCalls, ...redirected, ...tested].filter(isUnmoved).sort((a, b) => a.start - b.start);
}

/** The first file of the project's that the code names by a relative path. */
function relativePath(code: Code, project: string, disk: Disk): RelativeUse | undefined {
  return pathsIn(code).find(({ path, isWritten }) => {
    if (!isKnown(path) || isAbsolute(path) || !/^(\.\/)?\.?\w[^*?$]*$/.test(path)) return false;
    const [top = '', ...rest] = path.replace(/^\.\//, '').split('/');
    // The code may have another way to the same file.
    if (new RegExp(`\\$[\\w{}]+"?/${escapeRegex(join(top, ...rest))}`).test(code.bare)) return false;
    // A file that is written with no folder may be a scratch file, which can be anywhere.
    if (isWritten && rest.length > 0) return true;
    const isInOwnFolder = top.startsWith('.') && rest.length > 0;
    return Boolean(disk.stat(join(project, isInOwnFolder ? top : path))) && basename(path) !== '.git';
  });
}

/** The input's `cwd` is the agent's current folder too. */
function cwdAsRoot({ reads, bare }: Code, project: string, disk: Disk): RelativeUse | undefined {
  const read = reads.find(({ path, start }) => {
    const name = path.join() === 'cwd' && /(\w+)(?:: *\w+)? *=(?!=)/.exec(linesUpTo(bare, start, 1))?.[1];
    if (!name) return false;
    const joined = new RegExp(`\\b${name}(?:\\}?"?/|\\)? */ *["']|, *["'])(\\.?\\w[\\w.-]*)`, 'g');
    const isProjects = ([, top = '']: string[]) => disk.stat(join(project, top));
    return ROOT_NAME.test(name) || [...bare.matchAll(joined)].some(isProjects);
  });
  return read && { start: read.start };
}

export function relativeUse(code: Code, { all }: HookCode, project: string, disk: Disk): RelativeUse | undefined {
  const movesElsewhere = all.some(
    (other) =>
      /\bchdir\b/.test(other.bare) || (other !== code && other.trace?.calls.some(({ values }) => values[0] === 'cd')),
  );
  if (movesElsewhere) return undefined;
  const findsRoot = all.some(({ file, bare }) => file && FINDS_ROOT.test(bare));
  return relativePath(code, project, disk) ?? (findsRoot ? undefined : cwdAsRoot(code, project, disk));
}
