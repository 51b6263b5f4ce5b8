import { resolve } from '../../../support/path.js';
import { shellQuote } from '../../../support/text.js';
import { toolNamed } from '../tools/index.js';
import { drained, linesOf, readOptions, unescaped } from '../tools/tool.js';
import { bounded, isKnown, UNKNOWN, Unsupported } from '../world.js';
import { testHolds } from './conditions.js';
import { separatorOf } from './expand.js';
import { Jump, listValue, type Shell, type Status } from './state.js';

/** Returns nothing for success. */
type Builtin = ((args: string[], shell: Shell) => Status | undefined) | ((args: string[], shell: Shell) => void);

const OPTIONS: Record<string, string> = { e: 'errexit', u: 'nounset', f: 'noglob', a: 'allexport' };
const INSTALLED = /^(python3|node|git|bash|sh)$/;

const echo: Builtin = (args, shell) => {
  const isPosix = shell.options.has('posix');
  const first = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const flags = (first < 0 ? args : args.slice(0, first)).join('');
  const text = first < 0 ? '' : args.slice(first).join(' ');
  shell.print((isPosix || flags.includes('e') ? unescaped(text) : text) + (flags.includes('n') ? '' : '\n'));
};

const printf: Builtin = (args, shell) => {
  const name = args[0] === '-v' ? args[1] : undefined;
  const [format = '', ...values] = args.slice(name ? 2 : Number(args[0] === '--'));
  let [text, at] = ['', 0];
  const convert = (_: string, width: string, precision: string | undefined, letter: string) => {
    if (letter === '%') return '%';
    if (!/[sbdq]/.test(letter)) throw new Unsupported(`printf ${format}`);
    bounded({ length: Math.abs(Number(width)) });
    const value = values[at++] ?? '';
    const whole = { b: unescaped(value), q: shellQuote(value), d: value || '0' }[letter] ?? value;
    const shown = whole.slice(0, precision === undefined ? undefined : Number(precision));
    return width.startsWith('-')
      ? shown.padEnd(-Number(width))
      : shown.padStart(Number(width), width[0] === '0' ? '0' : ' ');
  };
  do
    text += unescaped(format.replace(/\\(.)/g, (all, sign) => (sign === '"' ? sign : all))).replace(
      /%(-?\d*)(?:\.(\d+))?(.?)/gs,
      convert,
    );
  while (at > 0 && at < values.length);
  if (name) shell.set(name, text);
  else shell.print(text);
};

const read: Builtin = (args, shell) => {
  const { options, operands: names } = readOptions(args, 'rsa:d:t:');
  const { stdin } = shell.streams;
  const at = stdin.text.indexOf(options.has('d') ? options.get('d')?.[0] || '\0' : '\n');
  const raw = at < 0 ? stdin.text : stdin.text.slice(0, at);
  stdin.text = at < 0 ? '' : stdin.text.slice(at + 1);
  const blank = `[${(shell.get('IFS') ?? ' \t\n').replace(/\S/g, '')}]+`;
  let line = options.has('r') ? raw : raw.replace(/\\(.)/gs, '$1');
  if (names.length > 0 || options.has('a')) line = line.replace(new RegExp(`^${blank}|${blank}$`, 'g'), '');
  const [array] = options.get('a') ?? [];
  if (array) {
    const fields = line.split(separatorOf(shell));
    shell.variables.set(array, listValue(fields.at(-1) ? fields : fields.slice(0, -1)));
  } else if (names.length === 0) shell.set('REPLY', line);
  for (const [index, name] of names.entries()) {
    const gap = index < names.length - 1 ? separatorOf(shell).exec(line) : null;
    shell.set(name, isKnown(raw) ? line.slice(0, gap?.index) : UNKNOWN);
    line = gap ? line.slice(gap.index + gap[0].length) : '';
  }
  return Number(isKnown(raw) ? at < 0 : !shell.guess(`${UNKNOWN} is not empty`));
};

const mapfile: Builtin = (args, shell) => {
  const { options, operands } = readOptions(args, 't');
  const lines = linesOf(drained(shell.child())).map((line) => (options.has('t') ? line : `${line}\n`));
  shell.variables.set(operands[0] ?? 'MAPFILE', listValue(lines));
};

const set: Builtin = (args, shell) => {
  const rest = [...args];
  while (/^[-+]\w/.test(rest[0] ?? '')) {
    const [sign, ...letters] = rest.shift() ?? '';
    for (const letter of letters)
      shell.options[sign === '-' ? 'add' : 'delete']((letter === 'o' ? rest.shift() : OPTIONS[letter]) ?? letter);
  }
  if (shell.options.has('allexport')) throw new Unsupported('set -a');
  if (rest.length > 0) shell.args = rest.slice(Number(rest[0] === '--'));
};

const lookUp: Builtin = (args, shell) => {
  const name = args.at(-1) ?? '';
  const isOwn = shell.functions.has(name) || builtinNamed(name);
  if (!(isOwn || toolNamed(name) || INSTALLED.test(name) || shell.guess(`${name} is installed`))) return 1;
  return shell.print(`${name}\n`);
};

function leave(kind: Jump['kind']): Builtin {
  return ([given], shell) => {
    if (kind === 'break' || kind === 'continue') throw new Jump(kind, 0, Number(given ?? 1));
    if (given !== undefined && !/^\d+$/.test(given)) throw new Unsupported(`${kind} ${given}`);
    throw new Jump(kind, given === undefined ? shell.status : Number(given) % 256);
  };
}

const BUILTINS: Record<string, Builtin> = {
  ':': () => 0,
  '[': (args, shell) => (args.at(-1) === ']' ? Number(!testHolds(args.slice(0, -1), shell)) : 2),
  break: leave('break'),
  cd: (args, shell) => {
    shell.cwd = args.every(isKnown) ? resolve(shell.cwd, args.at(-1) ?? '') : `/${UNKNOWN}`;
  },
  continue: leave('continue'),
  disown: () => 0,
  echo,
  eval: (args, shell) => shell.run(args.join(' '), shell),
  exit: leave('exit'),
  false: () => 1,
  hash: lookUp,
  mapfile,
  printf,
  pwd: (_, shell) => shell.print(`${shell.cwd}\n`),
  read,
  readarray: mapfile,
  return: leave('return'),
  set,
  shift: ([amount = '1'], shell) => {
    if (Number(amount) > shell.args.length) return 1;
    shell.args = shell.args.slice(Number(amount));
    return 0;
  },
  shopt: ([flag, ...names], shell) => {
    for (const name of names) shell.options[flag === '-s' ? 'add' : 'delete'](name);
  },
  test: (args, shell) => Number(!testHolds(args, shell)),
  trap: ([action = '', ...signals], shell) => {
    for (const signal of signals) shell.traps.set(signal === '0' ? 'EXIT' : signal, action === '-' ? '' : action);
  },
  true: () => 0,
  type: lookUp,
  umask: () => 0,
  unset: (names, shell) => {
    for (const name of names) shell.variables.set(name, new Map());
  },
  wait: () => 0,
  which: lookUp,
};

export const builtinNamed = (name: string) => (Object.hasOwn(BUILTINS, name) ? BUILTINS[name] : undefined);
