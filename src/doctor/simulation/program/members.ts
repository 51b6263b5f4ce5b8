// Reading and writing the members and items of a value.

import { collectionMethod } from './collections.js';
import type { Machine } from './machine.js';
import { textMethod } from './texts.js';
import {
  type Callable,
  extras,
  isA,
  isNothing,
  isTuple,
  isVague,
  listed,
  Table,
  Unknown,
  type Value,
} from './values.js';

/** How a Python decorator has changed a method. */
export const decorations = new WeakMap<Callable, string>();

/** A member that is found from `holder` upwards, for the object `self`. */
export function inheritedBy(self: Table, holder: Table | undefined, key: string, machine: Machine): Value {
  const owner = holder?.lineage.find(({ entries }) => entries.has(key));
  const found = owner?.entries.get(key);
  if (typeof found !== 'function' || owner?.type !== 'class') return found;
  const decoration = decorations.get(found);
  if (decoration === 'property') return found([], new Map(), self);
  if (decoration === 'classmethod')
    return (args, named) => found(args, named, self.type === 'class' ? self : self.parent);
  if (machine.isPython && (decoration === 'staticmethod' || self.type === 'class'))
    return (args, named) => found(args, named);
  return (args, named) => found(args, named, self);
}

function ownMember(owner: Table, key: string, machine: Machine): Value {
  if (owner.lineage.some(({ entries }) => entries.has(key))) return inheritedBy(owner, owner, key, machine);
  if (owner.missing) return owner.missing(key);
  const isPlain = isA(owner, 'object', 'instance', 'class');
  if (isPlain && key === 'hasOwnProperty') return ([name]) => machine.contains(owner, name);
  if (!isPlain || machine.isPython || /^(__|constructor$|prototype$|toString$|valueOf$)/.test(key))
    machine.unsupported(`the member ${key} of ${owner.type}`);
  return undefined;
}

export function memberOf(owner: Value, name: Value, machine: Machine): Value {
  const { isPython } = machine;
  if (owner instanceof Unknown) return new Unknown(`${owner.origin}.${machine.text(name)}`, owner.isAboutPayload);
  if (isNothing(owner))
    machine.raise(
      isPython ? 'AttributeError' : 'TypeError',
      `${machine.text(owner)} has no member ${machine.text(name)}`,
    );
  if (isVague(name)) return machine.unknown([owner, name]);
  const key = machine.text(name);
  if (owner instanceof Table && !isA(owner, 'dict', 'set', 'map')) return ownMember(owner, key, machine);
  if (!isPython && (typeof owner === 'string' || Array.isArray(owner)) && /^(-?\d+|length)$/.test(key)) {
    if (typeof owner === 'string' && isVague(owner)) return machine.unknown([owner]);
    return key === 'length' ? owner.length : owner[Number(key)];
  }
  const extra = Array.isArray(owner) ? extras.get(owner) : undefined;
  if (extra && Object.hasOwn(extra, key)) return listed(extra, key);
  const method = typeof owner === 'string' ? textMethod(owner, key, machine) : collectionMethod(owner, key, machine);
  if (method !== undefined) return method;
  // A text or a list where an object was expected is a common fault, and so is the reverse.
  if (isPython && /^(get|items|lower|strip|split|startswith|endswith)$/.test(key))
    machine.raise('AttributeError', `the value has no attribute ${key}`);
  return !isPython && !(owner instanceof Table) && typeof owner !== 'function' && !(key in Object(owner))
    ? undefined
    : machine.unsupported(`the method ${key}`);
}

export function store(owner: Value, key: Value, value: Value, machine: Machine): void {
  if (owner instanceof Unknown) return;
  if (isA(owner, 'environment')) machine.process.env[machine.string(key)] = machine.text(value);
  else if (isA(owner, 'dict')) owner.entries.set(machine.keyIn(owner, key), value);
  else if (isA(owner, 'object', 'instance', 'class', 'module', 'regex') && !isVague(key))
    owner.entries.set(machine.text(key), value);
  else if (isA(owner, 'library') && /^(exitCode|dont_write_bytecode|stdout|stderr|stdin)$/.test(String(key)))
    owner.entries.set(key, value);
  else if (
    Array.isArray(owner) &&
    !isTuple(owner) &&
    typeof key === 'number' &&
    (key < 0 ? machine.isPython : key <= owner.length)
  )
    owner.splice(key, 1, value);
  else machine.unsupported('an assignment to a member');
}
