// The values of a simulated program. Its objects keep their members in maps, so it never reaches an object of the host.

import { isKnown, type Place } from '../world.js';

export type Named = ReadonlyMap<Value, Value>;
export type Callable = (args: Value[], named: Named, self?: Value) => Value;
export type Value = string | number | boolean | null | undefined | Value[] | Table | Unknown | Callable;
export type Members = Record<string, Value>;

export const NO_NAMES: Named = new Map();

/** A dict, a set, a Map, a class, a module or any other object. */
export class Table {
  /** The class of an instance, or the base of a class. */
  parent?: Table;
  /** What the object is as a text, where it has one, such as a path's. */
  text?: string;
  call?: Callable;
  /** What a loop over it gets. */
  iterate?: () => Value[];
  /** Supplies the members that are not listed. */
  missing?: (key: string) => Value;

  constructor(
    readonly type: string,
    readonly entries = new Map<Value, Value>(),
  ) {}

  get lineage(): Table[] {
    return [this, ...(this.parent?.lineage ?? [])];
  }
}

/** A value that the simulation cannot know. `origin` tells it from the others. */
export class Unknown {
  constructor(
    readonly origin: string,
    readonly isAboutPayload: boolean,
  ) {}
}

/** An exception of the simulated program. */
export class Thrown {
  constructor(
    readonly value: Value,
    readonly place: Place,
  ) {}
}

/** An exit that nothing can catch. */
export class Exited {
  constructor(
    readonly status: number,
    readonly place: Place,
  ) {}
}

export function object(type: string, members: Members = {}, traits: Partial<Table> = {}): Table {
  const table = new Table(type);
  for (const key of Object.keys(members)) table.entries.set(key, members[key]);
  return Object.assign(table, traits);
}

const tuples = new WeakSet<Value[]>();
export const isTuple = (value: Value) => Array.isArray(value) && tuples.has(value);

export function tuple(items: Value[]): Value[] {
  tuples.add(items);
  return items;
}

/** The members of an array that are not items, such as the `index` of a match. */
export const extras = new WeakMap<Value[], Members>();

export const iterator = (items: Value[]) => object('iterator', { '#left': items }, { iterate: () => items.splice(0) });
export const setOf = (items: Value[]) => new Table('set', new Map(items.map((item) => [item, item])));
export const isA = <Type extends string>(value: Value, ...types: Type[]): value is Table & { type: Type } =>
  value instanceof Table && (types as string[]).includes(value.type);
export const isNothing = (value: Value) => value === null || value === undefined;
export const fieldOf = (owner: Value, key: string) => (owner instanceof Table ? owner.entries.get(key) : undefined);
export const listed = <T>(table: Record<string, T>, key: string) =>
  Object.hasOwn(table, key) ? table[key] : undefined;

/** Whether a value, or an item of it, is not wholly known. */
export function isVague(value: Value): boolean {
  if (Array.isArray(value)) return value.some(isVague);
  const text = value instanceof Table ? value.text : value;
  return value instanceof Unknown || (typeof text === 'string' && !isKnown(text));
}
