// The one tree to which Python, JavaScript and TypeScript are reduced. It keeps what is needed to follow a value.
// Where that is too little to simulate the code, a node has a `detail` as well, which is worked out only on demand.

import type { Span } from '../scripts/code.js';

export type { Span };

export interface Field {
  /** Undefined when the key is computed, or when `value` is spread into the object. */
  key: string | undefined;
  start: number;
  value: Node;
}

export interface Block extends Span {
  statements: Node[];
  /** The statements before their sequences were flattened. */
  written: readonly Node[];
  /** The block runs after an exception. */
  isHandler?: boolean;
  /** The block is the handler that catches Python's SystemExit. */
  catchesExit?: boolean;
}

/** An operator, or a statement such as a loop, with its parts in the order in which the simulation takes them. */
export interface Operation extends Span {
  kind: 'operation';
  operator: string;
  operands: Step[];
}

export type Step = Node | Operation;

export type Node = Span & { detail?: () => Step } & (
    | { kind: 'name'; name: string }
    | { kind: 'literal'; value: string | number | boolean | null }
    /** A template, or a sum. */
    | { kind: 'text'; parts: Node[] }
    /** Without a key, it is any of the object's items. */
    | { kind: 'member'; object: Node; key?: Node }
    | { kind: 'call'; callee: Node; args: Node[]; named: Field[] }
    | { kind: 'list'; items: Node[] }
    | { kind: 'object'; fields: Field[] }
    /** `test ? a : b`, or without a test `a || b`. */
    | { kind: 'choice'; test?: Node; options: Node[] }
    | { kind: 'function'; parameters: string[]; body: Block }
    | { kind: 'class'; bases: Node[]; members: Field[] }
    /** `declares` makes a name local to the function. */
    | { kind: 'assign'; target: Node; value: Node; declares: boolean }
    | { kind: 'return'; value?: Node }
    | { kind: 'throw'; value?: Node }
    /** With `isStar`, all its names become the importer's. */
    | { kind: 'import'; name: string; form: 'import' | 'require'; isOptional: boolean; isStar?: boolean }
    /** An `if`, a loop, a `switch` or a `try`. */
    | { kind: 'branch'; test?: Node; blocks: Block[] }
    /** Several statements that stand for one statement of the source. */
    | { kind: 'sequence'; statements: Node[] }
    | { kind: 'other'; children: Node[] }
  );

export type NodeOf<Kind extends Node['kind']> = Extract<Node, { kind: Kind }>;

export interface Tree {
  body: Block;
  comments: Span[];
  /** Where the parser gave up. The tree then lacks some or all of the code. */
  error?: { message: string; start: number };
}

/** The names that stand for `this` or `self`, and for what a JavaScript module exports as a whole. */
export const SELF = '#self';
export const EXPORTS = '#exports';

export const named = ({ start, end }: Span, name: string): Node => ({ kind: 'name', name, start, end });
export const other = ({ start, end }: Span, children: Node[] = []): Node => ({ kind: 'other', children, start, end });

export function literal({ start, end }: Span, value: NodeOf<'literal'>['value']): Node {
  return { kind: 'literal', value, start, end };
}

export function member({ start, end }: Span, object: Node, key?: string): Node {
  return { kind: 'member', object, key: key === undefined ? undefined : literal({ start, end }, key), start, end };
}

export function assign({ start, end }: Span, target: Node, value: Node, declares = true): Node {
  return { kind: 'assign', target, value, declares, start, end };
}

export function sequence({ start, end }: Span, statements: Node[]): Node {
  return { kind: 'sequence', statements, start, end };
}

export function block({ start, end }: Span, statements: readonly Node[]): Block {
  const flat = (node: Node): Node[] => (node.kind === 'sequence' ? node.statements.flatMap(flat) : [node]);
  return { start, end, statements: statements.flatMap(flat), written: statements };
}

export function operation({ start, end }: Span, operator: string, ...operands: Step[]): Operation {
  return { kind: 'operation', operator, operands, start, end };
}

export function detailed(node: Node, detail: () => Step): Node {
  let known: Step | undefined;
  return { ...node, detail: () => (known ??= detail()) };
}

const valuesOf = (fields: readonly Field[]) => fields.map(({ value }) => value);
const present = (...nodes: (Node | undefined)[]) => nodes.filter((node) => node !== undefined);

/** The nodes that run when this one does, or may. A function's body is not among them. */
export function childrenOf(node: Node): Node[] {
  switch (node.kind) {
    case 'text':
      return node.parts;
    case 'member':
      return present(node.object, node.key);
    case 'call':
      return [node.callee, ...node.args, ...valuesOf(node.named)];
    case 'list':
      return node.items;
    case 'object':
      return valuesOf(node.fields);
    case 'choice':
      return present(node.test, ...node.options);
    case 'class':
      return [...node.bases, ...valuesOf(node.members)];
    case 'assign':
      return [node.target, node.value];
    case 'return':
    case 'throw':
      return present(node.value);
    case 'branch':
      return present(node.test, ...node.blocks.flatMap(({ statements }) => statements));
    case 'sequence':
      return node.statements;
    case 'other':
      return node.children;
    default:
      return [];
  }
}

/** These nodes and all below them. With `deep`, the bodies of functions too. */
export function descendants(nodes: readonly Node[], deep = false, found: Node[] = []): Node[] {
  for (const node of nodes) {
    found.push(node);
    descendants(deep && node.kind === 'function' ? node.body.statements : childrenOf(node), deep, found);
  }
  return found;
}

/** A member's key, where it is written out. */
export const writtenKeyOf = ({ key }: NodeOf<'member'>) => (key?.kind === 'literal' ? String(key.value) : undefined);
