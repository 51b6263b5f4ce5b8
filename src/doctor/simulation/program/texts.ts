// The methods of a text.

import type { Machine } from './machine.js';
import { formatted } from './notation.js';
import { escaped, patternMethod } from './patterns.js';
import { type Callable, isA, isNothing, isVague, listed, type Named, tuple, type Value } from './values.js';

type Method = (text: string, args: Value[], machine: Machine, named: Named) => Value;

export const linesOf = (text: string) => text.match(/.*\n|.+/g) ?? [];
const optional = (value: Value, machine: Machine) => (isNothing(value) ? undefined : machine.number(value));

const stripped =
  (fromStart: boolean, fromEnd: boolean): Method =>
  (text, [characters], machine) => {
    const goes = (each: string) =>
      isNothing(characters) ? /\s/.test(each) : machine.string(characters).includes(each);
    let [start, end] = [0, text.length];
    while (fromStart && start < end && goes(text.charAt(start))) start += 1;
    while (fromEnd && start < end && goes(text.charAt(end - 1))) end -= 1;
    return text.slice(start, end);
  };

const atEdge =
  (side: 'startsWith' | 'endsWith'): Method =>
  (text, [edges, from], machine) => {
    const own = machine.isPython ? text.slice(optional(from, machine)) : text;
    const at = machine.isPython ? undefined : optional(from, machine);
    return (machine.isPython && Array.isArray(edges) ? edges : [edges])
      .map((each) => machine.string(each))
      .some((each) => machine.tested(text, each, own[side](each, at)));
  };

function pieces(text: string, separator: Value, most: number, machine: Machine): string[] {
  if (isNothing(separator)) {
    const words = [...text.matchAll(/\S+/g)];
    const rest = words[most];
    return rest ? [...words.slice(0, most).map(String), text.slice(rest.index)] : words.map(String);
  }
  const mark = machine.string(separator) || machine.raise('ValueError', 'empty separator');
  const all = text.split(mark);
  return most >= 0 && all.length > most ? [...all.slice(0, most), all.slice(most).join(mark)] : all;
}

const reversed = (text: string) => [...text].reverse().join('');
const matches =
  (pattern: RegExp): Method =>
  (text) =>
    pattern.test(text);
const partition =
  (isFirst: boolean): Method =>
  (text, [separator], machine) => {
    const mark = machine.string(separator);
    const at = isFirst ? text.indexOf(mark) : text.lastIndexOf(mark);
    return tuple(
      at >= 0 ? [text.slice(0, at), mark, text.slice(at + mark.length)] : isFirst ? [text, '', ''] : ['', '', text],
    );
  };
const find: Method = (text, [part, from, to], machine) =>
  text.slice(0, optional(to, machine)).indexOf(machine.string(part), optional(from, machine));
const findLast: Method = (text, [part, ...bounds], machine) =>
  bounds.length > 0 ? machine.unsupported('a bounded search') : text.lastIndexOf(machine.string(part));

const PYTHON: Record<string, Method> = {
  lower: (text) => text.toLowerCase(),
  casefold: (text) => text.toLowerCase(),
  upper: (text) => text.toUpperCase(),
  capitalize: (text) => text.charAt(0).toUpperCase() + text.slice(1).toLowerCase(),
  title: (text) => text.toLowerCase().replace(/(?<![a-z])[a-z]/g, (each) => each.toUpperCase()),
  encode: (text) => text,
  decode: (text) => text,
  strip: stripped(true, true),
  lstrip: stripped(true, false),
  rstrip: stripped(false, true),
  startswith: atEdge('startsWith'),
  endswith: atEdge('endsWith'),
  removeprefix: (text, [edge], machine) => text.replace(new RegExp(`^${escaped(machine.string(edge))}`), ''),
  removesuffix: (text, [edge], machine) => text.replace(new RegExp(`${escaped(machine.string(edge))}$`), ''),
  split: (text, [separator, most], machine, named) =>
    pieces(text, separator ?? named.get('sep'), machine.number(most ?? named.get('maxsplit') ?? -1), machine),
  rsplit: (text, [separator, most], machine, named) =>
    pieces(
      reversed(text),
      separator && reversed(machine.string(separator)),
      machine.number(most ?? named.get('maxsplit') ?? -1),
      machine,
    )
      .map(reversed)
      .reverse(),
  splitlines: (text, [keeps], _, named) =>
    (text.match(/[^\r\n]*(\r\n|[\r\n])|[^\r\n]+/g) ?? []).map((line) =>
      keeps || named.get('keepends') ? line : line.replace(/[\r\n]+$/, ''),
    ),
  partition: partition(true),
  rpartition: partition(false),
  replace: (text, [old, fresh, most], machine) =>
    joined(pieces(text, old, machine.number(most ?? -1), machine), machine.string(fresh), machine),
  find,
  rfind: findLast,
  index: (text, args, machine, named) =>
    text.includes(machine.string(args[0]))
      ? find(text, args, machine, named)
      : machine.raise('ValueError', 'substring not found'),
  count: (text, [part, from, to], machine) =>
    text.slice(optional(from, machine), optional(to, machine)).split(machine.string(part)).length - 1,
  isdigit: matches(/^\d+$/),
  isalpha: matches(/^\p{L}+$/u),
  isalnum: matches(/^[\p{L}\d]+$/u),
  isspace: matches(/^\s+$/),
  isidentifier: matches(/^[\p{L}_][\p{L}\w]*$/u),
  isupper: matches(/^(?=.*\p{Lu})\P{Ll}*$/u),
  islower: matches(/^(?=.*\p{Ll})\P{Lu}*$/u),
  join: (text, [items], machine) =>
    joined(
      machine.items(items).map((each) => machine.string(each)),
      text,
      machine,
    ),
  format(text, args, machine, named) {
    let next = 0;
    return text.replace(/\{\{|\}\}|\{(\w*)([^{}]*)\}/g, (whole, key: string | undefined, format: string) => {
      if (key === undefined) return whole.charAt(0);
      const value = /^\d*$/.test(key) ? args[key ? Number(key) : next++] : named.get(key);
      return value === undefined ? machine.raise('KeyError', key) : formatted(value, format, machine);
    });
  },
};

export function joined(parts: string[], separator: string, machine: Machine): string {
  machine.bounded({ length: parts.reduce((sum, each) => sum + each.length + separator.length, 0) });
  return parts.join(separator);
}

const JAVASCRIPT: Record<string, Method> = {
  toLowerCase: (text) => text.toLowerCase(),
  toUpperCase: (text) => text.toUpperCase(),
  toString: (text: string) => text,
  normalize: (text) => text.normalize(),
  trim: stripped(true, true),
  trimStart: stripped(true, false),
  trimEnd: stripped(false, true),
  startsWith: atEdge('startsWith'),
  endsWith: atEdge('endsWith'),
  includes: (text, [part, from], machine) => machine.contains(text.slice(optional(from, machine)), machine.text(part)),
  indexOf: find,
  lastIndexOf: findLast,
  slice: (text, [from, to], machine) => text.slice(optional(from, machine), optional(to, machine)),
  substring: (text, [from, to], machine) => text.substring(machine.number(from), optional(to, machine)),
  charAt: (text, [index], machine) => text.charAt(machine.number(index)),
  charCodeAt: (text, [index], machine) => text.charCodeAt(machine.number(index)),
  at: (text, [index], machine) => text.at(machine.number(index)),
  repeat: (text, [times], machine) =>
    joined(Array(machine.bounded({ length: machine.number(times) }).length).fill(text), '', machine),
};

export function textMethod(text: string, name: string, machine: Machine): Callable | undefined {
  const method: Method | undefined = machine.isPython
    ? listed(PYTHON, name)
    : (listed(JAVASCRIPT, name) ?? patternMethod(name));
  const keepsUnknown = /^(join|format|encode|decode|toString)$/.test(name);
  return (
    method &&
    ((args, named) => {
      if (!keepsUnknown && [text, ...args].some(isVague))
        return machine.unknown([text, name, ...args.filter((each) => !isA(each, 'regex'))]);
      const result = method(text, args, machine, named);
      return typeof result === 'string' ? machine.bounded(result) : result;
    })
  );
}
