// Python's modules re, fnmatch and shlex.

import type { Machine } from './machine.js';
import { escaped, matchesOf, replaced } from './patterns.js';
import {
  type Callable,
  fieldOf,
  isA,
  isVague,
  iterator,
  listed,
  type Members,
  object,
  Table,
  tuple,
  type Value,
} from './values.js';

const FLAGS = {
  I: 2,
  IGNORECASE: 2,
  M: 8,
  MULTILINE: 8,
  S: 16,
  DOTALL: 16,
  U: 32,
  UNICODE: 32,
  X: 64,
  VERBOSE: 64,
  A: 256,
  ASCII: 256,
};
const END = '(?![^])';
const TOKEN = /\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?P=\w+\)|\(\?P<|\(\?#[^)]*\)|\{,\d+\}|./gs;

/** Python's pattern as JavaScript's. What JavaScript lacks, such as a possessive quantifier, fails to compile. */
function translated(written: string, given: number, machine: Machine): RegExp {
  const [prefix = '', letters = ''] = /^\(\?([aimsux]+)\)/.exec(written) ?? [];
  const flags = [...letters.toUpperCase()].reduce((sum, letter) => sum | FLAGS[letter as 'I'], given);
  const rest = written.slice(prefix.length);
  const bare = flags & FLAGS.X ? rest.replace(/(\\.|\[\^?\]?(?:\\.|[^\]\\])*\])|\s|#[^\n]*/gs, '$1') : rest;
  if (/\\[^AbBdDsSwWZfnrtvxu\W\d_]/.test(bare.replaceAll('\\\\', ''))) machine.unsupported('an escape in a pattern');
  const source = bare.replace(TOKEN, (token) => {
    if (token === '.') return flags & FLAGS.S ? '[^]' : '[^\\n]';
    if (token === '^') return flags & FLAGS.M ? '(?<![^\\n])' : '^';
    if (token === '$') return flags & FLAGS.M ? '(?![^\\n])' : `(?=\\n?${END})`;
    if (token === '\\A' || token === '\\Z') return token === '\\A' ? '^' : END;
    return token
      .replace(/^(\[\^?)\]/, '$1\\]')
      .replace(/^\(\?P=(\w+)\)/, '\\k<$1>')
      .replace(/^\(\?P</, '(?<')
      .replace(/^\(\?#.*/s, '')
      .replace(/^\{,/, '{0,');
  });
  try {
    return new RegExp(source, flags & FLAGS.I ? 'di' : 'd');
  } catch {
    return machine.unsupported('a pattern that cannot be translated');
  }
}

const translations = new Map<string, RegExp>();

function matchValue(match: RegExpExecArray | undefined, machine: Machine): Value {
  if (!match) return null;
  const group = (key: Value = 0) => {
    const isThere = typeof key === 'string' ? key in (match.groups ?? {}) : machine.number(key) < match.length;
    return isThere
      ? ((typeof key === 'string' ? match.groups?.[key] : match[Number(key)]) ?? null)
      : machine.raise('IndexError', 'no such group');
  };
  const span = (key: Value = 0) => [
    ...((typeof key === 'string' ? match.indices?.groups?.[key] : match.indices?.[machine.number(key)]) ?? [-1, -1]),
  ];
  return object('match', {
    group: (keys) => (keys.length > 1 ? tuple(keys.map((key) => group(key))) : group(keys[0])),
    groups: ([fallback = null]) => tuple(match.slice(1).map((each) => each ?? fallback)),
    groupdict: () => new Table('dict', new Map(Object.keys(match.groups ?? {}).map((key) => [key, group(key)]))),
    start: ([key]) => span(key)[0],
    end: ([key]) => span(key)[1],
    span: ([key]) => tuple(span(key)),
  });
}

function compile(source: Value, flags: Value, machine: Machine): Value {
  if (isA(source, 'pattern')) return source;
  if (isVague(source)) return machine.unknown([source]);
  const written = machine.string(source);
  const key = `${machine.number(flags ?? 0)} ${written}`;
  const pattern = translations.get(key) ?? translated(written, machine.number(flags ?? 0), machine);
  translations.set(key, pattern);
  const first =
    (end: string, flag: string): Callable =>
    ([text, from = 0]) => {
      const own = new RegExp(`(?:${pattern.source})${end}`, pattern.flags + flag);
      own.lastIndex = machine.number(from);
      return matchValue(matchesOf(own, written, machine.string(text), false, machine)[0], machine);
    };
  const all = (text: Value, most: Value = 0) =>
    matchesOf(pattern, written, machine.string(text), true, machine).slice(0, machine.number(most) || undefined);
  const methods: Record<string, Callable> = {
    search: first('', 'g'),
    match: first('', 'y'),
    fullmatch: first(END, 'y'),
    finditer: ([text]) => iterator(all(text).map((match) => matchValue(match, machine))),
    findall: ([text]) =>
      all(text).map((match) =>
        match.length > 2 ? tuple(match.slice(1).map((each) => each ?? '')) : (match.at(-1) ?? ''),
      ),
    split([text, most], named) {
      const [whole, matches] = [machine.string(text), all(text, most ?? named.get('maxsplit'))];
      const ends = [0, ...matches.map((match) => match.index + match[0].length)];
      return [
        ...matches.flatMap((match, index) => [
          whole.slice(ends[index], match.index),
          ...match.slice(1).map((each) => each ?? null),
        ]),
        whole.slice(ends.at(-1)),
      ];
    },
    sub([replacement, text, most], named) {
      const expand = (match: RegExpExecArray) =>
        typeof replacement === 'function'
          ? machine.string(machine.call(replacement, [matchValue(match, machine)]))
          : machine
              .string(replacement)
              .replace(/\\(?:g<(\w+)>|(\d+)|([nt\\]))/g, (_, name, index, letter) =>
                letter ? JSON.parse(`"\\${letter}"`) : (match.groups?.[name] ?? match[Number(name ?? index)] ?? ''),
              );
      return replaced(machine.string(text), all(text, most ?? named.get('count')), expand, machine);
    },
  };
  const missing = (name: string): Callable => {
    const method = listed(methods, name) ?? machine.unsupported(`the method ${name}`);
    return (args, named) => (args.some(isVague) ? machine.unknown([written, ...args]) : method(args, named));
  };
  return object('pattern', { pattern: written }, { missing });
}

export function re(machine: Machine): Members {
  // How many arguments stand between the pattern and the flags.
  const functions = Object.entries({
    search: 1,
    match: 1,
    fullmatch: 1,
    findall: 1,
    finditer: 1,
    split: 2,
    sub: 3,
  }).map(([name, count]): [string, Callable] => [
    name,
    ([source, ...args], named) => {
      const pattern = compile(source, args[count] ?? named.get('flags'), machine);
      return isA(pattern, 'pattern')
        ? machine.call(pattern.missing?.(name), args.slice(0, count), named)
        : machine.unknown([pattern, ...args]);
    },
  ]);
  return {
    ...FLAGS,
    ...Object.fromEntries(functions),
    error: machine.errorType('PatternError'),
    compile: ([source, flags], named) => compile(source, flags ?? named.get('flags'), machine),
    escape: ([text]) => machine.string(text).replace(/[()[\]{}?*+\-|^$\\.&~#\s]/g, '\\$&'),
  };
}

export function matchesGlob(name: Value, glob: Value, machine: Machine): Value {
  if (isVague(name) || isVague(glob)) return machine.unknown([name, glob]);
  const source = machine.string(glob).replace(/\*+|\[!?\]?[^\]]*\]|./gs, (token) => {
    if (token.startsWith('*') || token === '?') return token === '?' ? '.' : '.*';
    return token.length > 1 ? `[${token.slice(1, -1).replace(/[\\^]/g, '\\$&').replace(/^!/, '^')}]` : escaped(token);
  });
  return (
    matchesOf(translated(`^${source}\\Z`, FLAGS.S, machine), machine.string(glob), machine.string(name), false, machine)
      .length > 0
  );
}

const QUOTED = String.raw`'[^']*'|"(?:\\.|[^"\\])*"|\\.`;

/** The words of a command. Each run of the characters in `punctuation` is a word of its own. */
function shellWords(
  text: string,
  hasComments: boolean,
  punctuation: string,
  spaces: string,
  machine: Machine,
): string[] {
  const [marks, gaps] = [escaped(punctuation), escaped(spaces) + (hasComments ? '#' : '')];
  const token = new RegExp(
    `${hasComments ? '#[^\\n]*\\n?|' : ''}[${escaped(spaces)}]|([${marks}]+|(?:${QUOTED}|[^${gaps}${marks}'"\\\\])+)|(.)`,
    'gs',
  );
  const unquoted = (part: string) =>
    part.startsWith('\\')
      ? part.slice(1)
      : part.startsWith('"')
        ? part.slice(1, -1).replace(/\\(["\\])/g, '$1')
        : part.slice(1, -1);
  return [...text.matchAll(token)].flatMap(([, word, stray]) =>
    stray
      ? machine.raise('ValueError', 'No closing quotation')
      : (word?.replace(new RegExp(QUOTED, 'gs'), unquoted) ?? []),
  );
}

export function shlex(machine: Machine): Members {
  const quote = (text: string) => (/^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'"'"'`)}'`);
  return {
    quote: ([text]) => quote(machine.string(text)),
    join: ([words]) =>
      machine
        .items(words)
        .map((each) => quote(machine.string(each)))
        .join(' '),
    split([text, comments, posix], named) {
      if (isVague(text)) return machine.unknown([text]);
      if ((posix ?? named.get('posix')) === false && /['"\\]/.test(machine.string(text)))
        machine.unsupported('shlex outside POSIX mode');
      return shellWords(machine.string(text), Boolean(comments ?? named.get('comments')), '', ' \t\r\n', machine);
    },
    shlex([text], named) {
      const marks = named.get('punctuation_chars') || '';
      const lexer: Table = object(
        'instance',
        { commenters: '#', whitespace: ' \t\r\n' },
        {
          iterate() {
            if (isVague(text) || !named.get('posix') || !fieldOf(lexer, 'whitespace_split') || lexer.entries.size > 3)
              machine.unsupported('this use of shlex');
            return shellWords(
              machine.string(text),
              fieldOf(lexer, 'commenters') !== '',
              marks === true ? '();<>|&' : machine.string(marks),
              machine.string(fieldOf(lexer, 'whitespace')),
              machine,
            );
          },
        },
      );
      return lexer;
    },
  };
}
