import type { Language } from '../scripts/code.js';
import type { Block, NodeOf, Tree } from './tree.js';

/** One file of a program, or the code that an interpreter is given as an argument. */
export interface Module {
  kind: 'module';
  file: string | undefined;
  language: Language;
  text: string;
  tree: Tree;
}

/** What an expression may evaluate to. A literal, an object, a list, a function or a class stands for itself. */
export type Value =
  | NodeOf<'literal' | 'text' | 'object' | 'list' | 'function' | 'class'>
  | Module
  | { kind: 'unknown' }
  /** Something of the language's library or of a package, by its dotted name. */
  | { kind: 'library'; name: string }
  /** The text of stdin, or a piece of it. */
  | { kind: 'stdin' }
  /** The JSON of stdin, or the field of it at this dotted path. */
  | { kind: 'input'; name: string }
  | { kind: 'variable'; name: string }
  /** The JSON text that this call makes of its first argument. */
  | { kind: 'json'; call: NodeOf<'call'> }
  /** The function that settles the promise which this call makes. */
  | { kind: 'resolver'; call: NodeOf<'call'> }
  /** An object of any of the program's classes. Their attributes and methods are told apart by name alone. */
  | { kind: 'instance' };

export type Values = ReadonlySet<Value>;

export const UNKNOWN_VALUE: Value = { kind: 'unknown' };
export const STDIN_TEXT: Value = { kind: 'stdin' };
export const INSTANCE: Value = { kind: 'instance' };
export const NOTHING: Values = new Set();
export const ANYTHING: Values = new Set([UNKNOWN_VALUE]);

/** The variables of one function or module. */
export interface Frame {
  module: Module;
  body: Block;
  parent?: Frame;
  variables: Map<string, Set<Value>>;
  returned: Set<Value>;
}

/** Where the fields of an object, or the items of a list, come from. */
export interface Contents {
  fields: Map<string, { values: Set<Value>; start: number; isAdded: boolean }>;
  /** The values under unknown keys. */
  rest: Set<Value>;
  /** The program inspects the object, so it may print only some objects of this kind. */
  isInspected: boolean;
  /** The keys that the program looks up in it. Undefined stands for a computed one. */
  keysRead: Set<string | undefined>;
}

export function union(sets: readonly Values[]): Values {
  const filled = sets.filter(({ size }) => size > 0);
  if (filled.length <= 1) return filled[0] ?? NOTHING;
  const all = new Set<Value>();
  for (const set of new Set(filled)) for (const value of set) all.add(value);
  return all;
}

export const across = (values: Values, each: (value: Value) => Values) => union([...values].map(each));
export const only = (value: Value): Values => new Set([value]);

/** The text or number, when only one value is possible. */
export function constantOf(values: Values): NodeOf<'literal'>['value'] | undefined {
  const constants = new Set([...values].map((value) => (value.kind === 'literal' ? value.value : undefined)));
  return constants.size === 1 ? [...constants][0] : undefined;
}
