// Regular expressions: how one is run, and JavaScript's own.

import type { Machine } from './machine.js';
import { extras, fieldOf, isA, isVague, object, type Table, type Value } from './values.js';

export const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/-]/g, '\\$&');

/** The first match from `lastIndex` on, or with `isAll`, every match. `written` is the pattern as its author wrote it. */
export function matchesOf(
  pattern: RegExp,
  written: string,
  text: string,
  isAll: boolean,
  machine: Machine,
): RegExpExecArray[] {
  const found = isAll
    ? [...text.matchAll(new RegExp(pattern, `${pattern.flags.replace('g', '')}g`))]
    : [pattern.exec(text)].filter((each) => each !== null);
  machine.tested(text, written, found.length > 0);
  return found;
}

export function replaced(
  text: string,
  matches: RegExpExecArray[],
  replacement: (match: RegExpExecArray) => string,
  machine: Machine,
): string {
  let [result, from] = ['', 0];
  for (const match of matches) {
    result = machine.bounded(result + text.slice(from, match.index) + replacement(match));
    from = match.index + match[0].length;
  }
  return result + text.slice(from);
}

const compiled = new WeakMap<Table, RegExp>();

function matchValue(match: RegExpExecArray | undefined): Value {
  if (!match) return null;
  const items = [...match];
  extras.set(items, { index: match.index, groups: match.groups && object('object', match.groups) });
  return items;
}

export function regExp(source: string, flags: string, machine: Machine): Value {
  if (isVague(source)) return machine.unknown([source]);
  let pattern: RegExp;
  try {
    pattern = new RegExp(source, flags);
  } catch {
    return machine.raise('SyntaxError', `Invalid regular expression: /${source}/`);
  }
  const exec = ([subject]: Value[]) => {
    if (isVague(subject)) return machine.unknown([source, subject]);
    pattern.lastIndex = machine.number(fieldOf(value, 'lastIndex'));
    const [match] = matchesOf(pattern, source, machine.text(subject), false, machine);
    value.entries.set('lastIndex', pattern.lastIndex);
    return matchValue(match);
  };
  const text = String(pattern);
  const value: Table = object(
    'regex',
    {
      source: pattern.source,
      flags,
      lastIndex: 0,
      exec,
      test: (args) => machine.truth(exec(args)),
      toString: () => text,
    },
    { text },
  );
  compiled.set(value, pattern);
  return value;
}

/** A method of a JavaScript text that takes a pattern. */
export function patternMethod(name: string) {
  if (!/^(match|matchAll|search|split|replace|replaceAll)$/.test(name)) return undefined;
  return (text: string, [given, second]: Value[], machine: Machine): Value => {
    const isLiteral = /^(split|replace)/.test(name);
    const own = isA(given, 'regex') ? compiled.get(given) : undefined;
    if (!own && !isLiteral) machine.unsupported(`${name} with a text`);
    const pattern = new RegExp(own ?? escaped(machine.string(given)));
    if (name === 'split') return text.split(pattern, second === undefined ? undefined : Number(second));
    const matches = matchesOf(pattern, pattern.source, text, pattern.global || name.endsWith('All'), machine);
    if (name === 'search') return matches[0]?.index ?? -1;
    if (name === 'matchAll') return matches.map(matchValue);
    if (name === 'match')
      return pattern.global && matches.length > 0 ? matches.map(([whole]) => whole) : matchValue(matches[0]);
    const expand = (match: RegExpExecArray) =>
      machine.text(second).replace(/\$([$&\d`'<])/g, (whole, key: string) => {
        if (/[`'<]/.test(key)) machine.unsupported(whole);
        return key === '$'
          ? key
          : key === '&'
            ? match[0]
            : Number(key) > 0 && Number(key) < match.length
              ? (match[Number(key)] ?? '')
              : whole;
      });
    return replaced(
      text,
      matches,
      typeof second === 'function'
        ? (match) => machine.text(machine.call(second, [...match, match.index, text]))
        : expand,
      machine,
    );
  };
}
