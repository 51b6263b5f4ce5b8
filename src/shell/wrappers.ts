import { basename } from '../support/path.js';
import { checkNesting } from './limits.js';
import { among, skipOptions, valuesOf } from './options.js';

interface Wrapper {
  /** Options whose value is the next word. */
  valued?: string;
  /** Options with which the program only looks the command up. */
  inert?: string;
  /** Words of its own between the options and the command. */
  operands?: number;
  /** It can exit 0 although the command failed, or never ran. */
  hidesStatus?: true;
  /** It runs the command any number of times. */
  repeats?: true;
  /** It looks the command up by its own rules, as a package runner does. */
  isRunner?: true;
  /** Options with which the command runs in another folder. */
  moves?: string;
}

/** Programs that run the command which follows their own arguments. */
const WRAPPERS = new Map<string, Wrapper>(
  Object.entries({
    sudo: {
      valued: '-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir',
      inert: '-l --list',
      moves: '-D --chdir -i --login',
    },
    doas: { valued: '-u -C' },
    env: { valued: '-u -C --unset --chdir', moves: '-C --chdir' },
    command: { inert: '-v -V' },
    builtin: {},
    exec: { valued: '-a' },
    nice: { valued: '-n --adjustment' },
    ionice: { valued: '-c -n --class --classdata' },
    nohup: {},
    time: { valued: '-f -o --format --output' },
    timeout: { valued: '-k -s --kill-after --signal', operands: 1 },
    stdbuf: { valued: '-i -o -e' },
    busybox: {},
    winpty: {},
    gsudo: { valued: '-u -i' },
    wsl: { valued: '-d -u --distribution --user --cd' },
    npx: { valued: '-p --package', isRunner: true },
    bunx: { valued: '-p --package', isRunner: true },
    'npm exec': { valued: '-w --package --workspace', isRunner: true, moves: '-w --workspace' },
    'pnpm exec': { isRunner: true },
    'pnpm dlx': { valued: '--package', isRunner: true },
    pnpx: { valued: '--package', isRunner: true },
    'yarn exec': { isRunner: true },
    'yarn dlx': { valued: '-p --package', isRunner: true },
    corepack: { isRunner: true },
    dotenv: { valued: '-e -c -v -f', isRunner: true },
    'dotenv run': { isRunner: true },
    'env-cmd': { valued: '-e -f -r --environments --file', isRunner: true },
    'cross-env': { isRunner: true },
    uvx: { valued: '-p --python --from --with', isRunner: true },
    'bundle exec': { isRunner: true },
    'poetry run': { isRunner: true },
    'pipenv run': { isRunner: true },
    'pdm run': { isRunner: true },
    'uv run': {
      valued: '-p --python --with --project --directory --group --extra',
      isRunner: true,
      moves: '--directory',
    },
    flock: { valued: '-w -E --timeout', operands: 1, inert: '-c --command' },
    script: { valued: '-t -T -c --command', operands: 1, inert: '-c --command', hidesStatus: true },
    caffeinate: { valued: '-t -w' },
    arch: { valued: '-arch -d -e' },
    xcrun: { valued: '-sdk --sdk -toolchain --toolchain', inert: '-f -find --find' },
    'sandbox-exec': { valued: '-f -n -p -D' },
    noglob: {},
    nocorrect: {},
    chronic: {},
    unbuffer: {},
    fakeroot: {},
    pkexec: { valued: '--user' },
    runuser: { valued: '-u -g --user --group', inert: '-c --command' },
    chrt: { operands: 1 },
    taskset: { operands: 1 },
    prlimit: {},
    unshare: {},
    strace: { valued: '-e -o -p -s -u' },
    'systemd-run': { valued: '-p -u -E --property --unit', hidesStatus: true },
    'xvfb-run': { valued: '-e -f -n -s' },
    setsid: { hidesStatus: true },
    watch: { valued: '-n --interval', hidesStatus: true, repeats: true },
    parallel: { valued: '-j -n -I --jobs', hidesStatus: true, repeats: true },
    xargs: { valued: '-a -d -E -I -L -n -P -s', hidesStatus: true, repeats: true },
  }),
);

/** Options that may stand between a program and its subcommand, and take the next word. */
export const GLOBAL_OPTIONS = new Map([
  ['git', '-C -c --git-dir --work-tree --namespace --config-env --attr-source --super-prefix --shallow-file'],
  ['npm', '-w -C --workspace --prefix --registry --loglevel'],
]);

/** Options with which a program works in another folder. */
const FOLDER_OPTIONS = new Map([
  ['git', '-C'],
  ['npm', '-C --prefix'],
  ['pnpm', '-C --dir'],
  ['yarn', '--cwd'],
  ['bun', '--cwd'],
  ['make', '-C --directory'],
  ['go', '-C'],
  ['cargo', '--manifest-path'],
]);

/** Homebrew installs GNU's programs with a g before their names. */
const GNU_NAME =
  /^g(?=(awk|chgrp|chmod|chown|cp|dd|echo|env|find|install|ln|mv|nice|nohup|printf|rm|sed|shred|sort|stdbuf|tar|tee|time|timeout|touch|truncate|unlink|xargs)$)/;

export const programOf = (words: readonly string[]) =>
  basename(words[0] ?? '')
    .replace(GNU_NAME, '')
    .replace(/\.(exe|cmd)$/i, '');

interface Unwrapped extends Pick<Wrapper, 'hidesStatus' | 'isRunner' | 'repeats'> {
  words: string[];
  /** The command runs in another folder than the wrapper. */
  isMoved: boolean;
  /** That folder, where an option names it. */
  folder?: string;
  /** Where the wrapper's own options begin. */
  optionsAt: number;
  operands: number;
}

/** The command that a wrapper such as `sudo` or `env` runs. */
export function unwrap(words: readonly string[]): Unwrapped | undefined {
  const long = WRAPPERS.get(`${programOf(words)} ${words[1]}`);
  const wrapper = long ?? WRAPPERS.get(programOf(words));
  if (!wrapper) return undefined;
  const { valued, operands = 0, inert, moves, hidesStatus, isRunner, repeats } = wrapper;
  const optionsAt = long ? 2 : 1;
  const start = skipOptions(words, optionsAt, valued) + operands;
  const options = words.slice(1, start).map((word) => word.replace(/=.*/s, ''));
  if (start >= words.length || [...options, words[start] ?? ''].some((option) => among(inert, option)))
    return undefined;
  const isMoved = options.some((option) => among(moves, option));
  const folder = isMoved ? valuesOf(words.slice(1, start), '-C -D --chdir --directory').at(-1) : undefined;
  return { words: words.slice(start), hidesStatus, isRunner, repeats, isMoved, folder, optionsAt, operands };
}

/** A command with its wrappers taken off one by one, and what they do to the innermost. */
export function peel(written: readonly string[]) {
  const wrappers: Unwrapped[] = [];
  for (let inner = unwrap(written); inner; inner = unwrap(inner.words)) checkNesting(wrappers.push(inner), 'wrappers');
  return {
    layers: [written, ...wrappers.map(({ words }) => words)],
    words: wrappers.at(-1)?.words ?? written,
    folders: wrappers.flatMap(({ folder }) => folder ?? []),
    hidesStatus: wrappers.some(({ hidesStatus }) => hidesStatus),
    repeats: wrappers.some(({ repeats }) => repeats),
  };
}

/** `command -v NAME` runs nothing. */
export const onlyLooksUp = (words: readonly string[]) => words[0] === 'command' && /^-p?[vV]$/.test(words[1] ?? '');

/** The folders that a command's own options tell it to work in, as in `make -C app`. Each counts from the one before. */
export function ownFolders(words: readonly string[]): string[] {
  const program = programOf(words);
  const subcommand = skipOptions(words, 1, GLOBAL_OPTIONS.get(program));
  // After its subcommand, git's -C means something else.
  const end = program === 'git' ? subcommand : words.indexOf('--');
  const options = FOLDER_OPTIONS.get(program);
  const folders = options ? valuesOf(words.slice(1, end < 0 ? undefined : end), options) : [];
  return among('git make', program) ? folders : folders.slice(-1);
}

/** A path in the work tree that git is told to use, whatever its folder is. */
export function ownWorkTree(words: readonly string[], variable: (name: string) => string | undefined) {
  if (programOf(words) !== 'git') return undefined;
  const options = words.slice(1, skipOptions(words, 1, GLOBAL_OPTIONS.get('git')));
  const given = (option: string, name: string) => valuesOf(options, option).at(-1) ?? variable(name);
  return given('--git-dir', 'GIT_DIR') ?? given('--work-tree', 'GIT_WORK_TREE');
}

/** Which word names the program that a command runs, past its wrappers. */
export function programPosition(words: readonly string[], { throughRunners }: { throughRunners: boolean }): number {
  let rest = words;
  for (let inner = unwrap(rest); inner && (throughRunners || !inner.isRunner); inner = unwrap(rest)) rest = inner.words;
  return words.length - rest.length;
}

/** `git -C app push` as `git push`. */
export function withoutGlobalOptions(words: readonly string[]): string[] {
  const valued = GLOBAL_OPTIONS.get(programOf(words));
  return [programOf(words), ...words.slice(valued ? skipOptions(words, 1, valued) : 1)];
}
