// The names that Python code has without an import.

import { Unsupported } from '../world.js';
import { pairsOf, sorted } from './collections.js';
import type { Machine } from './machine.js';
import { memberOf } from './members.js';
import { shown } from './notation.js';
import { operate } from './operators.js';
import { open } from './python-files.js';
import {
  type Callable,
  fieldOf,
  isA,
  isTuple,
  isVague,
  iterator,
  type Members,
  object,
  setOf,
  Table,
  Thrown,
  tuple,
  Unknown,
  type Value,
} from './values.js';

function typeOf(value: Value): string {
  if (Array.isArray(value)) return isTuple(value) ? 'tuple' : 'list';
  if (typeof value === 'number') return Number.isInteger(value) ? 'int' : 'float';
  return value instanceof Table
    ? value.type
    : typeof value === 'string'
      ? 'str'
      : typeof value === 'boolean'
        ? 'bool'
        : 'NoneType';
}

export const pythonType = (name: string, call: Callable, members: Members = {}) =>
  object('type', { __name__: name, ...members }, { call });

export const exit =
  (machine: Machine): Callable =>
  (args) => {
    throw new Thrown(machine.call(machine.errorType('SystemExit'), args), machine.place);
  };

export function pythonBuiltins(machine: Machine, streamOf: (name: string) => Value): Members {
  const items = (value: Value = []) => machine.items(value);
  /** A function that has an unknown result for an unknown first argument. */
  const known =
    (work: Callable): Callable =>
    (args, named) =>
      args[0] instanceof Unknown ? machine.unknown(args) : work(args, named);
  const number =
    (pattern: RegExp): Callable =>
    ([value = 0, base]) => {
      if (isVague(value) || base) return machine.unknown([value]);
      if (typeof value === 'number' || typeof value === 'boolean')
        return pattern.test('.5') ? Number(value) : Math.trunc(Number(value));
      return pattern.test(machine.string(value).trim())
        ? Number(value)
        : machine.raise('ValueError', `${shown(value, machine)} is not a number`);
    };
  const extreme =
    (index: number): Callable =>
    (args, named) => {
      const all = args.length > 1 ? args : items(args[0]);
      if (all.some(isVague)) return machine.unknown(all);
      return all.length > 0
        ? sorted(all, new Map([...named, ['reverse', index < 0]]), machine)[0]
        : named.has('default')
          ? named.get('default')
          : machine.raise('ValueError', 'the sequence is empty');
    };
  const attribute = (owner: Value, name: Value) => {
    const isOwn = isA(owner, 'instance', 'class', 'module') && !owner.lineage.some(({ entries }) => entries.has(name));
    if (isOwn || owner === null) return undefined;
    try {
      return memberOf(owner, name, machine);
    } catch (error) {
      throw error instanceof Thrown ? new Unsupported('an attribute') : error;
    }
  };
  const types: Record<string, Callable> = {
    str: ([value = '']) => (value instanceof Unknown ? value : machine.text(value)),
    bytes: ([value = '']) => value,
    bool: ([value]) => machine.truth(value),
    int: number(/^[-+]?\d+$/),
    float: number(/^[-+]?(\d+\.?\d*|\.\d+)$/),
    list: known(([value]) => [...items(value)]),
    tuple: known(([value]) => tuple([...items(value)])),
    set: known(([value]) => setOf(items(value))),
    frozenset: known(([value]) => setOf(items(value))),
    dict: known(([value], named) => new Table('dict', new Map([...pairsOf(value, machine), ...named]))),
  };
  const fromkeys: Callable = ([keys, value = null]) =>
    new Table('dict', new Map(items(keys).map((key) => [key, value])));
  return {
    ...Object.fromEntries(
      Object.entries(types).map(([name, call]) => [name, pythonType(name.replace('frozen', ''), call, { fromkeys })]),
    ),
    object: object('class'),
    exit: exit(machine),
    quit: exit(machine),
    print(args, named) {
      const text =
        args.map((each) => machine.text(each)).join(machine.text(named.get('sep') ?? ' ')) +
        machine.text(named.get('end') ?? '\n');
      machine.call(memberOf(named.get('file') ?? streamOf('stdout'), 'write', machine), [text]);
      return null;
    },
    input: () => (machine.read(true) || machine.raise('EOFError', 'EOF when reading a line')).replace(/\n$/, ''),
    open: ([path, mode], named) => open(path, mode ?? named.get('mode'), machine),
    isinstance: known(([value, wanted]) =>
      [wanted].flat().some((type) => {
        if (isA(type, 'class')) return value instanceof Table && value.lineage.includes(type);
        const name = isA(type, 'type') ? fieldOf(type, '__name__') : machine.unsupported('isinstance of this type');
        return name === typeOf(value) || (name === 'int' && typeof value === 'boolean');
      }),
    ),
    type: known(([value]) => (isA(value, 'instance') ? value.parent : machine.unknown([value]))),
    len: ([value]) => (!Array.isArray(value) && isVague(value) ? machine.unknown([value]) : items(value).length),
    repr: ([value]) => shown(value, machine),
    callable: known(([value]) => typeof value === 'function' || isA(value, 'class', 'type')),
    any: ([all]) => items(all).some((each) => machine.truth(each)),
    all: ([all]) => items(all).every((each) => machine.truth(each)),
    sum: ([all, start = 0]) => items(all).reduce((sum, each) => operate('+', [sum, each], machine), start),
    min: extreme(0),
    max: extreme(-1),
    abs: known(([value]) => Math.abs(machine.number(value))),
    round: (args) => machine.unknown(args),
    ord: known(([value]) => machine.string(value).codePointAt(0)),
    chr: known(([value]) => String.fromCharCode(machine.number(value))),
    sorted: known(([all], named) => sorted(items(all), named, machine)),
    reversed: known(([all]) => iterator(items(all).toReversed())),
    iter: ([all]) => iterator([...items(all)]),
    next([source, fallback]) {
      const left = items(fieldOf(source, '#left') ?? machine.unsupported('next'));
      return left.length > 0 ? left.shift() : fallback === undefined ? machine.raise('StopIteration', '') : fallback;
    },
    enumerate: ([all, start], named) =>
      iterator(
        items(all).map((each, index) => tuple([index + machine.number(start ?? named.get('start') ?? 0), each])),
      ),
    zip(sources) {
      const lists = sources.map((each) => items(each));
      return iterator(
        (lists[0] ?? [])
          .slice(0, Math.min(...lists.map(({ length }) => length)))
          .map((_, index) => tuple(lists.map((each) => each[index]))),
      );
    },
    map: ([callback, all]) => iterator(items(all).map((each) => machine.call(callback, [each]))),
    filter: ([callback, all]) =>
      iterator(items(all).filter((each) => machine.truth(callback ? machine.call(callback, [each]) : each))),
    range(args) {
      const [start = 0, end = 0, step = 1] = (args.length > 1 ? args : [0, ...args]).map((each) =>
        machine.number(each),
      );
      return Array.from(
        machine.bounded({ length: Math.ceil((end - start) / step) }),
        (_, index) => start + index * step,
      );
    },
    hasattr: ([owner, name]) => attribute(owner, name) !== undefined,
    getattr: ([owner, name, fallback]) =>
      [attribute(owner, name), fallback].find((each) => each !== undefined) ??
      (fallback === undefined ? memberOf(owner, name, machine) : null),
  };
}
