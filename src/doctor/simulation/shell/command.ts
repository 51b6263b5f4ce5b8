// A simple command: its assignments, and the function, built-in or program that it names.

import type { Assignment, Command, CommandArgument, SyntaxNode } from 'unbash';
import { resolve } from '../../../support/path.js';
import { generalCode } from '../../analysis/scripts/general.js';
import { isKnown, Unsupported } from '../world.js';
import { builtinNamed } from './builtins.js';
import { fieldsOf, keyOf, textOf } from './expand.js';
import { redirected } from './redirects.js';
import { Jump, listValue, type Shell, type Status, until, type Value } from './state.js';
import { treeOf } from './tree.js';

type Evaluate = (node: SyntaxNode, shell: Shell) => Status;

const DECLARES = /^(local|declare|typeset|export|readonly)$/;
const NOT_FOLLOWED = /^(getopts|let|pushd|popd|alias|kill)$/;

function assign({ name, value, append, index }: Assignment, shell: Shell, isFresh = false): void {
  const before: Value = isFresh ? new Map() : shell.elements(name);
  if (value.type === 'Word') {
    const key = keyOf(name, index, shell);
    const text = (append ? (before.get(key) ?? '') : '') + textOf(value, shell);
    shell.variables.set(name, new Map(before).set(key, text));
  } else if (shell.associative.has(name)) {
    const pairs = value.elements.map((word): [string, string] => {
      const [, key, text = ''] = /^\[(.*?)\]=(.*)/s.exec(textOf(word, shell)) ?? [];
      if (key === undefined) throw new Unsupported(word.text);
      return [key, text];
    });
    shell.variables.set(name, new Map([...(append ? before : []), ...pairs]));
  } else {
    const items = value.elements.flatMap((word) => fieldsOf(word, shell));
    shell.variables.set(name, listValue([...(append ? before.values() : []), ...items]));
  }
}

function declare(command: string, args: readonly CommandArgument[], shell: Shell): Status {
  const flags = args.flatMap(({ text }) => (text.startsWith('-') ? text : [])).join('');
  if (/[fF]/.test(flags)) return Number(!shell.functions.has(args.at(-1)?.text ?? ''));
  if (/[^-raAxg]/.test(flags)) throw new Unsupported(`${command} ${flags}`);
  const hidden = /^(export|readonly)$/.test(command) || flags.includes('g') ? undefined : shell.hidden;
  for (const arg of args.filter(({ text }) => !text.startsWith('-'))) {
    const name = arg.type === 'Assignment' ? arg.name : arg.text;
    if (!/^\w+$/.test(name)) throw new Unsupported(`${command} ${name}`);
    const isFresh = hidden !== undefined && !hidden.has(name);
    if (isFresh) hidden.set(name, shell.variables.get(name));
    if (flags.includes('A')) shell.associative.add(name);
    if (command === 'export' || flags.includes('x')) shell.exported.add(name);
    if (arg.type === 'Assignment') assign(arg, shell, isFresh);
    else if (isFresh) shell.variables.set(name, new Map());
  }
  return 0;
}

function restoring(hidden: Map<string, Value | undefined>, shell: Shell, work: () => Status): Status {
  try {
    return work();
  } finally {
    for (const [name, value] of hidden)
      if (value) shell.variables.set(name, value);
      else shell.variables.delete(name);
  }
}

function source([path = '', ...args]: string[], shell: Shell): Status {
  const file = resolve(shell.cwd, path);
  const text = isKnown(file) ? shell.world.file(file) : undefined;
  if (text === undefined) throw new Unsupported(`source ${path}`);
  const fields = { code: generalCode(file, text), isPlaceFixed: false, ...(args.length > 0 && { args }) };
  return until('return', () => shell.with(fields, () => shell.run(treeOf(text), shell)));
}

function start(words: string[], shell: Shell): Status {
  const [name = '', ...args] = words;
  if (name === 'source' || name === '.') return source(args, shell);
  if (name === 'command' || name === 'builtin')
    return start(/^-[vV]$/.test(args[0] ?? '') ? ['type', ...args] : args, shell);
  if (name === 'exec') throw new Jump('exit', start(args, shell));
  if (NOT_FOLLOWED.test(name)) throw new Unsupported(name);
  const builtin = builtinNamed(name);
  if (builtin) return builtin(args, shell) ?? 0;
  const ending = shell.world.run(words, shell.child(), shell.place);
  shell.place = ending.place;
  return ending.isGuessed ? () => ending.status : ending.status;
}

function call(words: string[], shell: Shell, evaluate: Evaluate): Status {
  const own = shell.functions.get(words[0] ?? '');
  if (!own) return start(words, shell);
  const hidden = new Map<string, Value | undefined>();
  const run = () => shell.with({ hidden, code: own.code, args: words.slice(1) }, () => evaluate(own.body, shell));
  return restoring(hidden, shell, () => until('return', run));
}

export function runCommand({ name, prefix, args, redirects }: Command, shell: Shell, evaluate: Evaluate): Status {
  const assignments = prefix.filter((each) => each.type === 'Assignment');
  if (name && DECLARES.test(name.text))
    return shell.with({ streams: redirected(redirects, shell) }, () => declare(name.text, args, shell));
  shell.substituted = undefined;
  const words = (name ? [name, ...args] : []).flatMap((word) => {
    if (word.type === 'Assignment') throw new Unsupported(word.text);
    return fieldsOf(word, shell);
  });
  const streams = redirected(redirects, shell);
  if (words.length === 0 || words.join() === 'exec') {
    for (const each of assignments) assign(each, shell);
    if (words.length > 0) shell.streams = streams;
    return shell.substituted ?? 0;
  }
  const hidden = new Map(assignments.map((each) => [each.name, shell.variables.get(each.name)]));
  for (const each of assignments) assign(each, shell);
  const fields = {
    ...(redirects.length > 0 && { streams }),
    ...(hidden.size > 0 && { exported: new Set([...shell.exported, ...hidden.keys()]) }),
  };
  return restoring(hidden, shell, () => shell.with(fields, () => call(words, shell, evaluate)));
}
