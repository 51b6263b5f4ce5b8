// The operators that need nothing but the values of their operands.

import type { Machine } from './machine.js';
import { formatted } from './notation.js';
import { regExp } from './patterns.js';
import { joinedPath } from './python-files.js';
import { isA, isNothing, isTuple, isVague, listed, setOf, Table, tuple, Unknown, type Value } from './values.js';

type Operator = (operands: Value[], machine: Machine) => Value;

const ARITHMETIC: Record<string, (a: number, b: number, isPython: boolean) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '//': (a, b) => Math.floor(a / b),
  '%': (a, b, isPython) => (isPython ? ((a % b) + b) % b : a % b),
  '**': (a, b) => a ** b,
  '|': (a, b) => a | b,
  '&': (a, b) => a & b,
  '<<': (a, b) => a << b,
};

export function ordered(a: Value, b: Value, machine: Machine): number {
  if (typeof a === 'string' && typeof b === 'string') return Number(a > b) - Number(a < b);
  if (!Array.isArray(a) || !Array.isArray(b)) return machine.number(a) - machine.number(b);
  return (
    a
      .slice(0, b.length)
      .map((each, index) => ordered(each, b[index], machine))
      .find(Boolean) ?? a.length - b.length
  );
}

function combined(operator: string, a: Value, b: Value, machine: Machine): Value {
  const { isPython } = machine;
  if (operator === '/' && (isA(a, 'path') || isA(b, 'path'))) return joinedPath([a, b], machine);
  if (operator === '+' && (typeof a === 'string' || typeof b === 'string'))
    return machine.bounded([a, b].map((each) => (isPython ? machine.string(each) : machine.text(each))).join(''));
  if (operator === '%' && isPython && typeof a === 'string' && !a.includes('%(')) {
    const values = isTuple(b) ? [...machine.items(b)] : [b];
    return machine.bounded(
      a.replace(/%([-\d.]*[a-z%])/g, (_, format) =>
        format === '%' ? '%' : formatted(values.shift(), format, machine),
      ),
    );
  }
  if (a instanceof Unknown || b instanceof Unknown) return machine.unknown([a, operator, b]);
  if (operator === '+' && isPython && Array.isArray(a) && Array.isArray(b))
    return machine.bounded(isTuple(a) ? tuple([...a, ...b]) : [...a, ...b]);
  if (operator === '*' && isPython && typeof a === 'string')
    return a.repeat(machine.bounded({ length: Math.max(0, machine.number(b)) * a.length }).length / (a.length || 1));
  if (isA(a, 'set') && isA(b, 'set') && /^[|&-]$/.test(operator)) {
    const own = machine.items(a);
    return setOf(
      operator === '|'
        ? [...own, ...machine.items(b)]
        : own.filter((each) => machine.contains(b, each) === (operator === '&')),
    );
  }
  if (operator === '|' && isA(a, 'dict') && isA(b, 'dict'))
    return new Table('dict', new Map([...a.entries, ...b.entries]));
  const apply = listed(ARITHMETIC, operator) ?? machine.unsupported(`the operator ${operator}`);
  const result = apply(machine.number(a), machine.number(b), isPython);
  return isPython && !Number.isFinite(result) ? machine.unsupported('a division by zero') : result;
}

function looselyEqual([a, b]: Value[], machine: Machine): boolean {
  if (machine.isPython || typeof a === typeof b || isVague(a) || isVague(b)) return machine.equals(a, b);
  return isNothing(a) || isNothing(b) ? isNothing(a) && isNothing(b) : machine.unsupported('== on different types');
}

const compared =
  (holds: (order: number) => boolean): Operator =>
  ([a, b], machine) =>
    isVague(a) || isVague(b) ? machine.unknown([a, b]) : holds(ordered(a, b, machine));
/** An unknown value is nothing exactly when it is false, so that the two tests agree. */
const isSame = ([a, b]: Value[], machine: Machine) =>
  a instanceof Unknown && isNothing(b) ? !machine.truth(a) : a instanceof Unknown ? machine.equals(a, b) : a === b;

/** Python's `owner[key]`. */
function indexOf(owner: Value, key: Value, machine: Machine): Value {
  if (isA(owner, 'dict')) {
    const own = machine.keyIn(owner, key);
    return owner.entries.has(own) ? owner.entries.get(own) : machine.raise('KeyError', key);
  }
  if (isA(owner, 'environment')) return owner.missing?.(machine.string(key)) ?? machine.raise('KeyError', key);
  if (isA(owner, 'match')) return machine.call(owner.entries.get('group'), [key]);
  if (isA(owner, 'library', 'type')) return owner;
  if (isVague(key) || (!Array.isArray(owner) && isVague(owner))) return machine.unknown([owner, machine.text(key)]);
  if (owner instanceof Table) machine.unsupported('an item of an object');
  if (typeof key !== 'number') machine.raise('TypeError', `${machine.text(key)} is not an index of this value`);
  const item = machine.items(owner).at(key);
  return item === undefined ? machine.raise('IndexError', 'index out of range') : item;
}

function sliced([whole, from, to, step]: Value[], machine: Machine): Value {
  if ([typeof whole === 'string' ? whole : 0, from, to].some(isVague) || whole instanceof Unknown)
    return machine.unknown([whole, from, to]);
  const [start, end] = [from, to].map((each) => (isNothing(each) ? undefined : machine.number(each)));
  const items = machine.items(whole).slice(start, end);
  if (step === -1 && isNothing(from) && isNothing(to)) items.reverse();
  else if (!isNothing(step)) machine.unsupported('a slice with a step');
  return typeof whole === 'string' ? items.join('') : isTuple(whole) ? tuple(items) : items;
}

const OPERATORS: Record<string, Operator> = {
  undefined: () => undefined,
  void: () => undefined,
  not: ([a], machine) => !machine.truth(a),
  'unary -': ([a], machine) => combined('-', 0, a, machine),
  '==': looselyEqual,
  '!=': (operands, machine) => !looselyEqual(operands, machine),
  '===': ([a, b], machine) => machine.equals(a, b),
  '!==': ([a, b], machine) => !machine.equals(a, b),
  is: isSame,
  'is not': (operands, machine) => !isSame(operands, machine),
  in: ([a, b], machine) =>
    machine.isPython || !Array.isArray(b) ? machine.contains(b, a) : machine.unsupported('in on an array'),
  'not in': ([a, b], machine) => !machine.contains(b, a),
  '<': compared((order) => order < 0),
  '<=': compared((order) => order <= 0),
  '>': compared((order) => order > 0),
  '>=': compared((order) => order >= 0),
  instanceof([a, b], machine) {
    if (a instanceof Unknown) return machine.unknown([a]);
    if (isA(b, 'class')) return a instanceof Table && a.lineage.includes(b);
    return b instanceof Table && b.text === 'RegExp' ? isA(a, 'regex') : machine.unsupported('instanceof');
  },
  typeof: ([a], machine) =>
    a instanceof Unknown
      ? machine.unknown([a])
      : a instanceof Table && (a.call || a.type === 'class')
        ? 'function'
        : typeof a,
  keys: ([a], machine) => (isA(a, 'object') ? [...a.entries.keys()] : machine.unsupported('for in')),
  list: (items) => items,
  tuple,
  set: setOf,
  join: (parts, machine) => machine.bounded(parts.map((each) => machine.text(each)).join('')),
  format: ([value, format], machine) => formatted(value, String(format), machine),
  regex: ([source, flags], machine) => regExp(String(source), String(flags), machine),
  index: ([owner, key], machine) => indexOf(owner, key, machine),
  slice: sliced,
  assert: ([test, message], machine) => (machine.truth(test) ? null : machine.raise('AssertionError', message ?? '')),
};

export function operate(operator: string, operands: Value[], machine: Machine): Value {
  const apply = listed(OPERATORS, operator);
  if (apply) return apply(operands, machine);
  return operands.length === 2
    ? combined(operator, operands[0], operands[1], machine)
    : machine.unsupported(`the operator ${operator}`);
}
