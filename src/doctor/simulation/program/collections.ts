// The methods of lists, dicts, sets and maps.

import type { Machine } from './machine.js';
import { operate, ordered } from './operators.js';
import { joined } from './texts.js';
import { isA, isNothing, isVague, listed, type Named, setOf, Table, tuple, Unknown, type Value } from './values.js';

type Methods<Owner> = Record<string, (owner: Owner, args: Value[], machine: Machine, named: Named) => Value>;

export function sorted(items: Value[], named: Named, machine: Machine): Value[] {
  const key = named.get('key');
  const keyed = items.map((item) => ({ item, key: key ? machine.call(key, [item]) : item }));
  const sign = named.get('reverse') ? -1 : 1;
  return keyed.sort((a, b) => sign * ordered(a.key, b.key, machine)).map(({ item }) => item);
}

function splice(list: Value[], start: number, count: number, added: Value[], machine: Machine): null {
  machine.bounded({ length: list.length + added.length });
  list.splice(start, count, ...added);
  return null;
}

function position(list: Value[], item: Value, machine: Machine, from: Value = 0): number {
  return list.findIndex((each, index) => index >= machine.number(from) && machine.equals(item, each));
}

function required(index: number, machine: Machine): number {
  return index < 0 ? machine.raise('ValueError', 'the item is not in the list') : index;
}

const PYTHON_LIST: Methods<Value[]> = {
  append: (list, [item], machine) => splice(list, list.length, 0, [item], machine),
  extend: (list, [items], machine) => splice(list, list.length, 0, machine.items(items), machine),
  insert: (list, [index, item], machine) => splice(list, machine.number(index), 0, [item], machine),
  remove: (list, [item], machine) => splice(list, required(position(list, item, machine), machine), 1, [], machine),
  clear: (list, _, machine) => splice(list, 0, list.length, [], machine),
  sort: (list, _, machine, named) => splice(list, 0, list.length, sorted(list, named, machine), machine),
  reverse: (list, _, machine) => splice(list, 0, list.length, list.toReversed(), machine),
  pop: (list, [index = -1], machine) =>
    list.at(machine.number(index)) === undefined
      ? machine.raise('IndexError', 'pop index out of range')
      : list.splice(machine.number(index), 1)[0],
  index: (list, [item, from], machine) => required(position(list, item, machine, from), machine),
  count: (list, [item], machine) => list.filter((each) => machine.equals(item, each)).length,
  copy: (list) => [...list],
};

const visitor = (list: Value[], callback: Value, machine: Machine) => (item: Value, index: number) =>
  machine.call(callback, [item, index, list]);
const searching =
  (name: 'filter' | 'some' | 'every' | 'find' | 'findIndex' | 'findLast'): Methods<Value[]>[string] =>
  (list, [callback], machine) =>
    list[name as 'find']((item, index) => machine.truth(machine.call(callback, [item, index, list])));

const ARRAY: Methods<Value[]> = {
  push: (list, items, machine) => splice(list, list.length, 0, items, machine) ?? list.length,
  unshift: (list, items, machine) => splice(list, 0, 0, items, machine) ?? list.length,
  pop: (list) => list.pop(),
  shift: (list) => list.shift(),
  reverse: (list) => list.reverse(),
  flat: (list, [depth], machine) => (depth ? machine.unsupported('a depth') : machine.bounded(list.flat())),
  at: (list, [index], machine) => list.at(machine.number(index)),
  slice: (list, [from, to], machine) => operate('slice', [list, from, to], machine),
  splice: (list, [from, count = list.length, ...added], machine) =>
    list.splice(machine.number(from), machine.number(count), ...added),
  concat: (list, others, machine) => machine.bounded([...list, ...others.flat()]),
  join: (list, [separator = ','], machine) =>
    joined(
      list.map((each) => machine.text(each ?? '')),
      machine.text(separator),
      machine,
    ),
  includes: (list, [item, from], machine) => position(list, item, machine, from) >= 0,
  indexOf: (list, [item, from], machine) => position(list, item, machine, from),
  entries: (list) => [...list.entries()],
  map: (list, [callback], machine) => list.map(visitor(list, callback, machine)),
  flatMap: (list, [callback], machine) => machine.bounded(list.flatMap(visitor(list, callback, machine))),
  forEach: (list, [callback], machine) => void list.map(visitor(list, callback, machine)),
  reduce: (list, [callback, ...first], machine) =>
    [...first, ...list].reduce((sum, item, index) => machine.call(callback, [sum, item, index - first.length])),
  sort: (list, [compare], machine) =>
    list.sort((a, b) =>
      compare ? machine.number(machine.call(compare, [a, b])) : ordered(machine.text(a), machine.text(b), machine),
    ),
  filter: searching('filter'),
  some: searching('some'),
  every: searching('every'),
  find: searching('find'),
  findIndex: searching('findIndex'),
  findLast: searching('findLast'),
};

export function pairsOf(source: Value, machine: Machine): [Value, Value][] {
  if (isA(source, 'dict', 'object', 'map', 'instance', 'environment'))
    return source.type === 'environment' ? Object.entries(machine.process.env) : [...source.entries];
  if (source instanceof Unknown) machine.unsupported('the entries of an unknown value');
  return isNothing(source)
    ? []
    : machine.items(source).map((pair) => machine.items(pair).slice(0, 2) as [Value, Value]);
}

function put(table: Table, pairs: [Value, Value][], machine: Machine): Value {
  for (const [key, value] of pairs) table.entries.set(machine.keyIn(table, key), value);
  machine.bounded({ length: table.entries.size });
  return machine.isPython ? null : table;
}

function get(table: Table, [key, fallback]: Value[], machine: Machine): Value {
  if (isVague(key)) return machine.unknown([key]);
  const own = machine.keyIn(table, key);
  return table.entries.has(own) ? table.entries.get(own) : (fallback ?? machine.none);
}

const withSet =
  (operator: string): Methods<Table>[string] =>
  (table, others, machine) =>
    others.reduce((result, other) => operate(operator, [result, setOf(machine.items(other))], machine), table);

const TABLE: Methods<Table> = {
  get,
  keys: (table) => [...table.entries.keys()],
  values: (table) => [...table.entries.values()],
  add: (table, [item], machine) => put(table, [[item, item]], machine),
};

const PYTHON_TABLE: Methods<Table> = {
  items: (table) => [...table.entries].map(tuple),
  copy: (table) => new Table(table.type, new Map(table.entries)),
  update: (table, [other], machine, named) =>
    put(
      table,
      table.type === 'set' ? machine.items(other).map((each) => [each, each]) : [...pairsOf(other, machine), ...named],
      machine,
    ),
  setdefault: (table, args, machine) =>
    put(table, [[args[0], get(table, args, machine)]], machine) ?? get(table, args, machine),
  pop(table, args, machine) {
    const value = args.length > 1 ? get(table, args, machine) : operate('index', [table, args[0]], machine);
    table.entries.delete(machine.keyIn(table, args[0]));
    return value;
  },
  discard: (table, [item], machine) => table.entries.delete(machine.keyIn(table, item)) && null,
  union: withSet('|'),
  intersection: withSet('&'),
  difference: withSet('-'),
  issubset: (table, [other], machine) => machine.items(table).every((each) => machine.contains(other, each)),
  isdisjoint: (table, [other], machine) => !machine.items(other).some((each) => machine.contains(table, each)),
};

const JAVASCRIPT_TABLE: Methods<Table> = {
  has: (table, [key], machine) => machine.contains(table, key),
  set: (table, [key, value], machine) => put(table, [[key, value]], machine),
  delete: (table, [key]) => table.entries.delete(key),
  entries: (table) => [...table.entries],
};

export function collectionMethod(owner: Value, name: string, machine: Machine): Value {
  const { isPython } = machine;
  if (Array.isArray(owner)) {
    const method = listed(isPython ? PYTHON_LIST : ARRAY, name);
    return method && ((args, named) => method(owner, args, machine, named));
  }
  if (!(owner instanceof Table)) return undefined;
  if (!isPython && name === 'size') return owner.entries.size;
  const method = listed(TABLE, name) ?? listed(isPython ? PYTHON_TABLE : JAVASCRIPT_TABLE, name);
  return method && ((args, named) => method(owner, args, machine, named));
}
