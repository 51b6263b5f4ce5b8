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
  /** What the code does, as the rest of a sentence that starts with its name. */
  problem: string;
  /** A `cd` at the start of the code would mend it. */
  followsFolder: boolean;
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
const FINDS_ROOT =
  /[A-Z]_PROJECT_DIR|show-toplevel|\bchdir\b|\bfind_?\w*root|\bin \S*\.parents\b|\bwhile\b.*\s+.*(dirname|\.parent\b)|["'/]\.git["']/i;
const ROOT_NAME = /root$|^(project|repo)_?(dir|path)$/i;
const OWN_FOLDER = String.raw`(?:Path\()?(?:os\.getcwd\(\)|Path\.cwd\(\)|process\.cwd\(\))\)?|"?(?:\$\(pwd\)|\$\{?PWD\b\}?)"?|\(?Get-Location\)?`;
/** A literal that a program tests, makes, lists, or starts a path with. */
const NAMED_IN_PROGRAM =
  /\b(Path|exists(?:Sync)?|is(?:file|dir)|makedirs|mkdir(?:Sync)?|listdir|readdirSync|path\.(?:join|resolve)|Test-Path)[( ]["']([\w./-]+)["'](?:(?:\) *\/|,) *["']([\w./-]+)["'])?/g;
/** Checks whose operands are the project's files and folders. */
const CHECKS = /^(pytest|ruff|mypy|black|flake8|pylint|eslint|prettier|biome|shellcheck|phpstan|rubocop|cd|pushd)$/;
const RUNNER = /^((uv|poetry|pipenv|pdm) run|npx|bunx|pnpm exec|bundle exec|python3? -m|g?timeout \S+) /;
/** Tools that look for no project above their working folder, each with the file that marks the root. */
const BUILD_TOOLS: [RegExp, string[]][] = [
  [/^mvn\b/, ['pom.xml']],
  [/^make\b(?!.* -C)/, ['Makefile']],
  [/^go \w+ .*\.\/\.\.\./, ['go.mod']],
  [/^pytest( -\S+)*$/, ['pyproject.toml', 'pytest.ini', 'tests']],
  [/^mix\b/, ['mix.exs']],
  [/^composer\b/, ['composer.json']],
  [/^rspec( -\S+)*$/, ['spec']],
];

const withoutRunner = ({ values }: Call) => values.join(' ').replace(RUNNER, '');
const isMove = ({ values: [name] }: Call) => name === 'cd' || name === 'pushd';

/** Whether shell code is still in the folder where it started. A function runs wherever its caller has gone. */
function isUnmoved({ trace, bare }: Code, start: number): boolean {
  const isInFunction =
    trace?.calls.findLast((call) => call.start <= start)?.inFunction ?? /^[ \t]/.test(linesUpTo(bare, start, 1));
  return !trace?.calls.some((move) => {
    if (!isMove(move) || move.start === start) return false;
    if (move.subshell) return move.start < start && start < move.subshell.end;
    return move.start < start || (trace.functions.size > 0 && Boolean(isInFunction || move.inFunction));
  });
}

function operandsOf(call: Call): string[] {
  const [name = '', ...args] = RUNNER.test(call.values.join(' ')) ? withoutRunner(call).split(' ') : call.values;
  const operands = args.filter((arg) => !arg.startsWith('-'));
  if (name === 'find') return operands.slice(0, 1);
  if (TAKES_FILES.test(name) || MAKES_FILES.test(name) || CHECKS.test(name)) return operands;
  if (TAKES_FILTER.test(name)) return operands.slice(1).slice(-1);
  return /^(echo|printf|git)$/.test(name) ? [] : args.filter((_, at) => NAMES_FILE.test(args[at - 1] ?? ''));
}

function pathsInProgram({ uses, bare }: Code): NamedPath[] {
  const used = uses.flatMap(({ written: path, start, action }) =>
    path ? { path, start, isWritten: action === 'appends to' || action === 'overwrites' } : [],
  );
  const named = [...bare.matchAll(NAMED_IN_PROGRAM)].flatMap(
    ({ index: start, 1: call = '', 2: first = '', 3: next }) => {
      const name = /(\w+) *= *[\w.]*$/.exec(bare.slice(Math.max(0, start - 60), start))?.[1];
      const isMade =
        /^m/.test(call) || new RegExp(`\\b${name}\\.mkdir\\(|(makedirs|mkdirSync)\\(${name}\\b`).test(bare);
      // A path that is only built here may be joined to the root later.
      const isJoinedLater = name
        ? new RegExp(`(/|join\\(.*,|resolve\\(.*,) *${name}\\b`).test(bare)
        : /^path/i.test(call);
      if (isJoinedLater && !/^\)\.(exists|is_|read_|open)/.test(bare.slice(start + call.length + first.length + 3)))
        return [];
      return { path: next ? `${first}/${next}` : isMade ? `${first}/` : first, start, isWritten: isMade };
    },
  );
  return [...used, ...named];
}

function pathsIn(code: Code): NamedPath[] {
  const { trace, bare } = code;
  if (!trace) return pathsInProgram(code);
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
  return [...inCalls, ...redirected, ...tested]
    .filter(({ start }) => isUnmoved(code, start))
    .sort((a, b) => a.start - b.start);
}

/** The first file of the project's that the code names by a relative path. */
function relativePath(code: Code, project: string, disk: Disk): RelativeUse | undefined {
  const use = pathsIn(code).find(({ path, isWritten }) => {
    if (!isKnown(path) || isAbsolute(path) || !/^(\.\/)?\.?\w[^*?$]*$/.test(path)) return false;
    const [top = '', ...rest] = path.replace(/^\.\//, '').split('/');
    // The code may have another way to the same file.
    if (new RegExp(`\\$[\\w{}]+"?/${escapeRegex(join(top, ...rest))}`).test(code.bare)) return false;
    // A file that is written with no folder may be a scratch file, which can be anywhere.
    if (isWritten && rest.length > 0) return true;
    const isInOwnFolder = top.startsWith('.') && rest.length > 0;
    return Boolean(disk.stat(join(project, isInOwnFolder ? top : path))) && basename(path) !== '.git';
  });
  return use && { start: use.start, problem: `uses ${use.path} by a relative path`, followsFolder: true };
}

/** Whether a package of the project's lacks a script that the root's has. npm takes the nearest package. */
function isRootScript(command: string, project: string, disk: Disk): boolean {
  const name = /^(?:npm|pnpm|yarn)(?: -s| --silent)? (?:run (?:-s |--silent )?)?([\w:-]+)(?!.*--(prefix|dir|cwd))/.exec(
    command,
  )?.[1];
  const has = (folder: string) => disk.text(join(folder, 'package.json'))?.includes(`"${name}":`);
  if (!name || !has(project)) return false;
  const below = (folder: string) =>
    disk.list(folder).flatMap((each) => (/^(\.|node_modules$)/.test(each) ? [] : join(folder, each)));
  const folders = [project, join(project, 'packages'), join(project, 'apps')].flatMap(below);
  return folders.some((folder) => disk.isFile(join(folder, 'package.json')) && !has(folder));
}

function buildTool(code: Code, project: string, disk: Disk): RelativeUse | undefined {
  const needsRoot = (command: string) =>
    BUILD_TOOLS.some(([tool, marks]) => tool.test(command) && marks.some((mark) => disk.stat(join(project, mark)))) ||
    isRootScript(command, project, disk);
  const call = code.trace?.calls.find(
    (each) => each.values.every(isKnown) && needsRoot(withoutRunner(each)) && isUnmoved(code, each.start),
  );
  const problem = call && `runs "${call.values.slice(0, 3).join(' ')}" in whichever folder the session is in`;
  return call && problem ? { start: call.start, problem, followsFolder: true } : undefined;
}

/** The input's `cwd` is the agent's current folder too. */
function cwdAsRoot(code: Code, project: string, disk: Disk): RelativeUse | undefined {
  const { reads, bare } = code;
  const isJoined = (source: string) =>
    [...bare.matchAll(new RegExp(`(?:${source})(?:\\}?"?/|\\)? */ *["']|, *["'])(\\.?\\w[\\w.-]*)`, 'g'))].find(
      ([, top = '']) => (/^(logs?|\.\w+)$/.test(top) ? top !== '.git' : disk.stat(join(project, top))),
    );
  // The session's folder is the right base for a path that the agent gave.
  const isBaseOfInput = (name: string) => new RegExp(`\\b${name}\\b\\W{1,6}file_?path`, 'i').test(bare);
  const isRoot = (name: string | undefined) =>
    name && ((ROOT_NAME.test(name) && !isBaseOfInput(name)) || isJoined(`\\b${name}`));
  const read = reads.find(
    ({ path, start }) =>
      path.join() === 'cwd' && isRoot(/(\w+)(?:: *\w+)? *=(?!=)/.exec(linesUpTo(bare, start, 1))?.[1]),
  );
  if (read)
    return { start: read.start, problem: `takes the input's "cwd" for the project's root`, followsFolder: false };
  const named = [...bare.matchAll(new RegExp(`(\\w+) *= *(?:${OWN_FOLDER});?[ \\t]*$`, 'gm'))].find(([, name]) =>
    isRoot(name),
  );
  const start = (named ?? isJoined(OWN_FOLDER))?.index;
  if (start === undefined || !isUnmoved(code, start)) return undefined;
  return { start, problem: "takes its working folder for the project's root", followsFolder: true };
}

export function relativeUse(
  code: Code,
  { all, inline }: HookCode,
  project: string,
  disk: Disk,
): RelativeUse | undefined {
  const movesElsewhere = all.some(
    (other) =>
      /\bchdir\b|(Set|Push)-Location/.test(other.bare) ||
      (other !== code && other.trace?.calls.some((call) => isMove(call) && (!call.subshell || !other.file))),
  );
  if (movesElsewhere) return undefined;
  const findsRoot = all.some((other) => (other !== inline || code === inline) && FINDS_ROOT.test(other.bare));
  return (
    relativePath(code, project, disk) ??
    buildTool(code, project, disk) ??
    (findsRoot ? undefined : cwdAsRoot(code, project, disk))
  );
}
