import { basename } from 'node:path';

interface Wrapper {
  /** Options whose value is the next word. */
  valued?: string;
  /** Options with which the program only looks the command up. */
  inert?: string;
  /** Words of its own between the options and the command. */
  operands?: number;
  /** It can exit 0 although the command failed, or never ran. */
  hidesStatus?: true;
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
    npx: { valued: '-p --package', isRunner: true },
    bunx: { valued: '-p --package', isRunner: true },
    'npm exec': { valued: '-w --package --workspace', isRunner: true, moves: '-w --workspace' },
    'pnpm exec': { isRunner: true },
    'yarn exec': { isRunner: true },
    'bundle exec': { isRunner: true },
    'poetry run': { isRunner: true },
    'pipenv run': { isRunner: true },
    'pdm run': { isRunner: true },
    'uv run': {
      valued: '-p --python --with --project --directory --group --extra',
      isRunner: true,
      moves: '--directory',
    },
    setsid: { hidesStatus: true },
    xargs: { valued: '-a -d -E -I -L -n -P -s', hidesStatus: true },
  }),
);

/** Options that may stand between a program and its subcommand, and take the next word. */
const GLOBAL_OPTIONS = new Map([
  ['git', '-C -c --git-dir --work-tree --namespace'],
  ['npm', '-w -C --workspace --prefix --registry --loglevel'],
]);

const SHELL = /^(ba|da|z|k|a)?sh$/;
const among = (list: string | undefined, word: string) => list?.split(' ').includes(word) ?? false;

export const programOf = (words: readonly string[]) => basename(words[0] ?? '');

/** Where the operands begin. In a cluster such as `-Eu root`, the last letter takes the value. */
function skipOptions(words: readonly string[], from: number, valued: string | undefined): number {
  let at = from;
  for (let word = words[at]; word !== undefined && /^(-|\w+=)/.test(word); word = words[at]) {
    if (word === '--') return at + 1;
    const letters = /^-[a-zA-Z]+$/.test(word) ? [...word.slice(1)] : [];
    const firstValued = letters.findIndex((letter) => among(valued, `-${letter}`));
    at += among(valued, word) || (firstValued >= 0 && firstValued === letters.length - 1) ? 2 : 1;
  }
  return at;
}

interface Unwrapped extends Pick<Wrapper, 'hidesStatus' | 'isRunner'> {
  words: string[];
  /** The command runs in another folder than the wrapper. */
  isMoved: boolean;
}

/** The command that a wrapper such as `sudo` or `env` runs. */
export function unwrap(words: readonly string[]): Unwrapped | undefined {
  const short = WRAPPERS.get(programOf(words));
  const wrapper = short ?? WRAPPERS.get(`${programOf(words)} ${words[1]}`);
  if (!wrapper) return undefined;
  const { valued, operands = 0, inert, moves, hidesStatus, isRunner } = wrapper;
  const start = skipOptions(words, short ? 1 : 2, valued) + operands;
  const options = words.slice(1, start).map((word) => word.replace(/=.*/s, ''));
  if (start >= words.length || options.some((option) => among(inert, option))) return undefined;
  return { words: words.slice(start), hidesStatus, isRunner, isMoved: options.some((option) => among(moves, option)) };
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

/** The shell code that a command is given as text: by `bash -c`, `eval` or `su -c`, or on a shell's stdin. */
export function inlineCode(words: readonly string[], stdin: string | undefined): string | undefined {
  const program = programOf(words);
  if (program === 'eval') return words.slice(1).join(' ');
  if (program !== 'su' && !SHELL.test(program)) return undefined;
  if (program === 'su') return words.includes('-c') ? words[words.indexOf('-c') + 1] : undefined;
  const operand = skipOptions(words, 1, '-o -O --rcfile --init-file');
  const has = (letter: string) => words.slice(1, operand).some((word) => /^-\w+$/.test(word) && word.includes(letter));
  // With -n, a shell only checks the syntax.
  if (has('n')) return undefined;
  if (has('c')) return words[operand];
  return operand >= words.length || has('s') ? stdin : undefined;
}

/** The commands that `find` runs for each file. */
export function foundCommands(words: readonly string[]): string[][] {
  if (programOf(words) !== 'find') return [];
  return words.flatMap((word, at) => {
    if (!/^-(exec|ok)(dir)?$/.test(word)) return [];
    const end = words.findIndex((later, index) => index > at && (later === ';' || later === '+'));
    return [words.slice(at + 1, end < 0 ? undefined : end)];
  });
}
