// What the tree's outline of JavaScript leaves out. A detail that is undefined leaves the outline as it is.

import type * as Babel from '@babel/types';
import { EXPORTS, literal, type Node, named, operation, other, type Span, type Step } from './tree.js';

type Reduce = (node: Babel.Node) => Node;
type Details = {
  [Type in Babel.Node['type']]?: (node: Extract<Babel.Node, { type: Type }>, reduce: Reduce) => Step | undefined;
};

export const spanOf = ({ start, end }: Pick<Babel.Node, 'start' | 'end'>): Span => ({
  start: start ?? 0,
  end: end ?? 0,
});
const make = (node: Babel.Node, operator: string, ...operands: Step[]) =>
  operation(spanOf(node), operator, ...operands);
const word = (node: Babel.Node, text: string) => literal(spanOf(node), text);
const optional = (node: Babel.Node, part: Babel.Node | null | undefined, reduce: Reduce) =>
  part ? reduce(part) : make(node, 'undefined');

function keyOf(node: { key: Babel.Node; computed?: boolean | null }, reduce: Reduce): Step {
  const key = node.key.type === 'PrivateName' ? node.key.id : node.key;
  return key.type === 'Identifier' && !node.computed ? word(key, key.name) : reduce(key);
}

function routine(node: Babel.Function, reduce: Reduce): Step {
  if (node.generator || ('kind' in node && /^[gs]et$/.test(node.kind))) return other(spanOf(node));
  const steps = node.body.type === 'BlockStatement' ? reduce(node.body) : make(node.body, 'return', reduce(node.body));
  const type = node.type === 'ArrowFunctionExpression' ? 'arrow' : 'function';
  return make(node, type, node.async ? make(node, 'async', steps) : steps, ...node.params.map(reduce));
}

function object(node: Babel.ObjectExpression | Babel.ObjectPattern, reduce: Reduce): Step {
  const entries = node.properties.map((each) =>
    'argument' in each
      ? make(each, 'entry', reduce(each.argument))
      : make(each, 'entry', keyOf(each, reduce), 'value' in each ? reduce(each.value) : routine(each, reduce)),
  );
  return make(node, 'object', ...entries);
}

function type(node: Babel.Class, reduce: Reduce): Step {
  const members = node.body.body.map((each) => {
    if (!('key' in each)) return other(spanOf(each));
    const key = keyOf(each, reduce);
    const name = named(spanOf(each), key.kind === 'literal' ? `.${key.value}` : '');
    if ('body' in each) return make(each, 'let', name, routine(each, reduce));
    const value = optional(each, 'value' in each ? each.value : undefined, reduce);
    return make(each, each.static ? 'let' : 'field', name, value);
  });
  return make(
    node,
    'class',
    word(node, node.id?.name ?? ''),
    make(node, 'do', ...members),
    ...(node.superClass ? [reduce(node.superClass)] : []),
  );
}

function loop(node: Babel.ForOfStatement | Babel.ForInStatement, reduce: Reduce): Step {
  const target = node.left.type === 'VariableDeclaration' ? node.left.declarations[0]?.id : undefined;
  const source = node.type === 'ForOfStatement' ? reduce(node.right) : make(node, 'keys', reduce(node.right));
  return target ? make(node, 'for', reduce(target), source, reduce(node.body)) : other(spanOf(node));
}

const list = (node: Babel.ArrayExpression | Babel.ArrayPattern, reduce: Reduce) =>
  make(node, 'list', ...node.elements.map((each) => (each ? reduce(each) : named(spanOf(node), '#hole'))));
const spread = (node: Babel.SpreadElement | Babel.RestElement, reduce: Reduce) =>
  make(node, 'spread', reduce(node.argument));
const jump = (operator: string) => (node: Babel.BreakStatement | Babel.ContinueStatement) =>
  node.label ? undefined : make(node, operator);
const nothing = (node: Babel.Node) => make(node, 'do');
const call = (node: Babel.CallExpression | Babel.OptionalCallExpression | Babel.NewExpression, reduce: Reduce) =>
  make(
    node,
    node.type === 'OptionalCallExpression'
      ? node.optional
        ? '?.()'
        : 'chained ()'
      : node.type === 'NewExpression'
        ? 'new'
        : 'call',
    reduce(node.callee),
    ...node.arguments.map(reduce),
  );

export const JAVASCRIPT_DETAILS: Details = {
  Identifier: (node) => (node.name === 'undefined' ? make(node, 'undefined') : undefined),
  Super: (node) => make(node, 'super'),
  MetaProperty: (node) => named(spanOf(node), `${node.meta.name}.${node.property.name}`),
  Import: (node) => named(spanOf(node), '#import'),
  RegExpLiteral: (node) => make(node, 'regex', word(node, node.pattern), word(node, node.flags)),
  TaggedTemplateExpression({ tag, quasi }, reduce) {
    const isRaw = tag.type === 'MemberExpression' && 'name' in tag.property && tag.property.name === 'raw';
    const parts = quasi.quasis.flatMap((each, index) => [
      word(each, each.value.raw),
      ...quasi.expressions.slice(index, index + 1).map(reduce),
    ]);
    return isRaw ? make(quasi, 'join', ...parts) : undefined;
  },
  BinaryExpression: (node, reduce) => make(node, node.operator, reduce(node.left), reduce(node.right)),
  LogicalExpression: (node, reduce) =>
    make(node, { '&&': 'and', '||': 'or', '??': '??' }[node.operator], reduce(node.left), reduce(node.right)),
  UnaryExpression: (node, reduce) =>
    make(node, node.operator === '!' ? 'not' : node.operator.replace(/^\W/, 'unary $&'), reduce(node.argument)),
  AssignmentExpression: (node, reduce) =>
    node.operator === '='
      ? make(node, '=', reduce(node.left), reduce(node.right))
      : make(node, 'update', word(node, node.operator.slice(0, -1)), reduce(node.left), reduce(node.right)),
  UpdateExpression(node, reduce) {
    const [sign, one] = [node.operator.charAt(0), literal(spanOf(node), 1)];
    const updated = make(node, 'update', word(node, sign), reduce(node.argument), one);
    return node.prefix ? updated : make(node, sign === '+' ? '-' : '+', updated, one);
  },
  SequenceExpression: (node, reduce) => make(node, 'do', ...node.expressions.map(reduce)),
  AwaitExpression: (node, reduce) => make(node, 'await', reduce(node.argument)),
  ArrayExpression: list,
  ArrayPattern: list,
  ObjectExpression: object,
  ObjectPattern: object,
  SpreadElement: spread,
  RestElement: spread,
  AssignmentPattern: (node, reduce) => make(node, 'default', reduce(node.left), reduce(node.right)),
  OptionalMemberExpression: (node, reduce) =>
    make(
      node,
      node.optional ? '?.' : 'chained .',
      reduce(node.object),
      keyOf({ key: node.property, computed: node.computed }, reduce),
    ),
  CallExpression: call,
  OptionalCallExpression: call,
  NewExpression: call,
  FunctionExpression: routine,
  ArrowFunctionExpression: routine,
  FunctionDeclaration: (node, reduce) =>
    make(node, 'hoisted', named(spanOf(node), node.id?.name ?? EXPORTS), routine(node, reduce)),
  ClassExpression: type,
  ClassDeclaration: (node, reduce) =>
    make(node, 'let', named(spanOf(node), node.id?.name ?? EXPORTS), type(node, reduce)),
  VariableDeclaration: (node, reduce) =>
    make(
      node,
      'do',
      ...node.declarations.map((each) =>
        make(each, node.kind === 'var' ? 'var' : 'let', reduce(each.id), optional(each, each.init, reduce)),
      ),
    ),
  BlockStatement: (node, reduce) => make(node, 'scope', ...node.body.map(reduce)),
  WhileStatement: (node, reduce) => make(node, 'while', reduce(node.test), reduce(node.body)),
  DoWhileStatement: (node, reduce) =>
    make(
      node,
      'while',
      literal(spanOf(node), true),
      reduce(node.body),
      make(node, 'if', reduce(node.test), nothing(node), make(node, 'break')),
    ),
  ForStatement(node, reduce) {
    const test = node.test ? reduce(node.test) : literal(spanOf(node), true);
    return make(
      node,
      'scope',
      optional(node, node.init, reduce),
      make(node, 'while', test, reduce(node.body), optional(node, node.update, reduce)),
    );
  },
  ForOfStatement: loop,
  ForInStatement: loop,
  SwitchStatement: (node, reduce) =>
    make(
      node,
      'switch',
      reduce(node.discriminant),
      ...node.cases.map((each) =>
        make(each, 'case', make(each, 'do', ...each.consequent.map(reduce)), ...(each.test ? [reduce(each.test)] : [])),
      ),
    ),
  TryStatement(node, reduce) {
    const { handler } = node;
    const name = handler?.param ? reduce(handler.param) : named(spanOf(node), '#error');
    const handlers = handler ? [make(node, 'catch', make(node, 'undefined'), name, reduce(handler.body))] : [];
    return make(node, 'try', reduce(node.block), nothing(node), optional(node, node.finalizer, reduce), ...handlers);
  },
  BreakStatement: jump('break'),
  ContinueStatement: jump('continue'),
  ImportDeclaration: (node) => (node.importKind === 'type' ? nothing(node) : undefined),
  EmptyStatement: nothing,
  TSTypeAliasDeclaration: nothing,
  TSInterfaceDeclaration: nothing,
  TSEnumDeclaration: (node) => other(spanOf(node)),
};
