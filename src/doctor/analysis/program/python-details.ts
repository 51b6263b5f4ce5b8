// What the tree's outline of Python leaves out. A detail that is undefined leaves the outline as it is.

import type { SyntaxNode } from '@lezer/common';
import { isCode, partsOf, spanOf, split } from './python-syntax.js';
import { literal, type Node, named, operation, other, type Step } from './tree.js';

interface Source {
  text: string;
  textOf(node: SyntaxNode | undefined): string;
  reduce(node: SyntaxNode): Node;
}
type Parts = readonly SyntaxNode[];
type Detail = (node: SyntaxNode, parts: Parts, source: Source) => Step | undefined;

const make = (node: SyntaxNode, operator: string, ...operands: Step[]) =>
  operation(spanOf(node), operator, ...operands);
const word = (node: SyntaxNode, text: string) => literal(spanOf(node), text);
const at = (parts: Parts, name: string) => parts.findIndex((part) => part.name === name);
const all = (parts: Parts, source: Source) => parts.filter(isCode).map((part) => source.reduce(part));
const body = (node: SyntaxNode, own: SyntaxNode | null | undefined, source: Source) =>
  make(node, 'do', ...all(own ? partsOf(own) : [], source));
const clause = (node: SyntaxNode, parts: Parts, keyword: string, source: Source) =>
  body(node, at(parts, keyword) < 0 ? undefined : parts[at(parts, keyword) + 1], source);

function items(node: SyntaxNode, parts: Parts, source: Source): Step[] {
  return split(parts, ',').map((run) => {
    const [value = make(node, 'undefined')] = all(run, source);
    return source.textOf(run[0]) === '*' ? make(node, 'spread', value) : value;
  });
}

function tuple(node: SyntaxNode, parts: Parts, source: Source): Step {
  const each = items(node, parts, source);
  return at(parts, ',') < 0 && each[0] ? each[0] : make(node, 'tuple', ...each);
}

const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5}|[0-7]{1,3}|[\nabfnrtv\\'"])/g;

function unescaped(_: string, code: string): string {
  if (/^[xuU]/.test(code)) return String.fromCodePoint(Number.parseInt(code.slice(1), 16));
  if (/^\d/.test(code)) return String.fromCodePoint(Number.parseInt(code, 8));
  return code === '\n' ? '' : ('\x07\b\f\n\r\t\v'['abfnrtv'.indexOf(code)] ?? code);
}

const string: Detail = (node, _, source) => {
  const [opening = '', prefix = '', quote = ''] = /^(\w*)("""|'''|"|')/.exec(source.textOf(node)) ?? [];
  let from = node.from + opening.length;
  const textUpTo = (to: number) => {
    const written = source.text.slice(from, to).replaceAll('\r\n', '\n');
    const text = /f/i.test(prefix) ? written.replace(/([{}])\1/g, '$1') : written;
    return word(node, /r/i.test(prefix) ? text : text.replace(ESCAPE, unescaped));
  };
  const pieces = node.getChildren('FormatReplacement').flatMap((each) => {
    const [before, [value = other(spanOf(each)), ...options]] = [textUpTo(each.from), partsOf(each).filter(isCode)];
    from = each.to;
    const shown = 'kind' in value ? value : source.reduce(value);
    return [before, make(each, 'format', shown, word(each, options.map(source.textOf).join('')))];
  });
  return make(node, 'join', ...pieces, textUpTo(node.to - quote.length));
};

/** The loops and conditions that start at these parts, around what a comprehension yields. */
function clauses(node: SyntaxNode, parts: Parts, inner: Step, source: Source): Step {
  if (parts.length === 0) return inner;
  const next = parts.findIndex(({ name }, index) => index > 0 && (name === 'for' || name === 'if'));
  const own = parts.slice(1, next < 0 ? undefined : next);
  const rest = clauses(node, next < 0 ? [] : parts.slice(next), inner, source);
  if (parts[0]?.name === 'if') return make(node, 'if', tuple(node, own, source), rest);
  return make(node, 'for', ...split(own, 'in').map((run) => tuple(node, run, source)), rest);
}

function comprehension(node: SyntaxNode, parts: Parts, type: string, source: Source): Step {
  const item = all(parts.slice(0, at(parts, 'for')), source);
  const yielded = make(node, 'yield', ...(type === 'dict' ? [make(node, 'tuple', ...item)] : item));
  return make(node, 'collect', word(node, type), clauses(node, parts.slice(at(parts, 'for')), yielded, source));
}

const operatorOf = (parts: Parts, source: Source) =>
  parts
    .filter((part) => !isCode(part))
    .map(source.textOf)
    .join(' ');
const COMPARISON = /^([<>]=?|[=!]=|(not )?in|is( not)?)$/;

/** The parser lets `not` reach too far, and nests `a < b < c`. So a condition is taken apart and put together anew. */
const condition: Detail = (node, parts, source) => {
  const isLogic = (text: string) => /^(and|or|not)$/.test(text) || COMPARISON.test(text);
  const operator = operatorOf(parts, source);
  if (!isLogic(operator)) return make(node, parts.length === 2 ? `unary ${operator}` : operator, ...all(parts, source));
  const flat = (each: SyntaxNode): (string | Step)[] => {
    const inner = /^(Bi|U)naryExpression$/.test(each.name) ? partsOf(each) : [];
    const [own, operands] = [operatorOf(inner, source), inner.filter(isCode)];
    return isLogic(own)
      ? operands.flatMap((one, index) => (index === operands.length - 1 ? [own, ...flat(one)] : flat(one)))
      : [source.reduce(each)];
  };
  const build = (tokens: (string | Step)[]): Step => {
    for (const joiner of ['or', 'and']) {
      const index = tokens.indexOf(joiner);
      if (index > 0) return make(node, joiner, build(tokens.slice(0, index)), build(tokens.slice(index + 1)));
    }
    const [left = 'not', sign, right, next] = tokens;
    if (typeof left === 'string') return make(node, 'not', build(tokens.slice(1)));
    if (typeof sign !== 'string' || typeof right !== 'object') return left;
    const first = make(node, sign, left, right);
    return next ? make(node, 'and', first, build(tokens.slice(2))) : first;
  };
  return build(flat(node));
};

function routine(node: SyntaxNode, parts: Parts, source: Source): Step {
  const list = node.getChild('ParamList');
  const parameters = split(list ? partsOf(list) : [], ',')
    .filter((run) => run.some(isCode))
    .map((run) => {
      const name = named(spanOf(node), source.textOf(run.find(isCode)));
      const stars = source.textOf(run[0]);
      if (stars.startsWith('*')) return make(node, stars === '*' ? 'spread' : 'spread named', name);
      return at(run, 'AssignOp') < 0 ? name : make(node, 'default', name, ...all(run.slice(-1), source));
    });
  const own = node.getChild('Body');
  const steps = own ? body(node, own, source) : make(node, 'return', ...all(parts.slice(-1), source));
  return make(node, at(parts, 'async') < 0 ? 'function' : 'coroutine', steps, ...parameters);
}

const nameOf = (node: SyntaxNode) => node.getChild('VariableName') ?? node;
const collected =
  (type: string): Detail =>
  (node, parts, source) =>
    comprehension(node, parts, type, source);
const listed =
  (operator: string): Detail =>
  (node, parts, source) =>
    make(
      node,
      operator,
      ...items(
        node,
        parts.filter((part) => !/^[a-z]+$/.test(part.name)),
        source,
      ),
    );

export const PYTHON_DETAILS: Record<string, Detail | undefined> = {
  VariableName: (node, _, source) => named(spanOf(node), source.textOf(node)),
  Number: (node, _, source) => literal(spanOf(node), Number(source.textOf(node).replaceAll('_', ''))),
  String: string,
  FormatString: string,
  BinaryExpression: condition,
  UnaryExpression: condition,
  ArrayExpression: listed('list'),
  TupleExpression: listed('tuple'),
  SetExpression: listed('set'),
  ComprehensionExpression: collected('iterator'),
  ArrayComprehensionExpression: collected('list'),
  SetComprehensionExpression: collected('set'),
  DictionaryComprehensionExpression: collected('dict'),
  DictionaryExpression: (node, parts, source) =>
    make(node, 'dict', ...split(parts, ',').map((run) => make(node, 'entry', ...all(run, source)))),
  MemberExpression(node, parts, source) {
    const last = parts.at(-1);
    if (last?.name !== 'Subscript') return undefined;
    const [owner, slice] = [all(parts.slice(0, 1), source), last.getChild('Slice')];
    if (!slice) return make(node, 'index', ...owner, tuple(node, partsOf(last), source));
    const bounds: Step[] = [0, 1, 2].map(() => literal(spanOf(node), null));
    let index = 0;
    for (const part of partsOf(slice))
      if (part.name === ':') index += 1;
      else bounds[index] = source.reduce(part);
    return make(node, 'slice', ...owner, ...bounds);
  },
  CallExpression(node, [callee, list], source) {
    if (!callee || !list) return undefined;
    if (source.textOf(callee) === 'super') return make(node, 'super');
    const parts = partsOf(list);
    const argument = (run: Parts): Step[] => {
      if (source.textOf(run[1]) === '=')
        return [make(node, 'entry', word(node, source.textOf(run[0])), ...all(run.slice(2), source))];
      if (run[1]?.name === 'AssignOp') return [make(node, '=', ...all(run, source))];
      return source.textOf(run[0]) === '**' ? [make(node, 'entry', ...all(run, source))] : items(node, run, source);
    };
    const args =
      at(parts, 'for') < 0 ? split(parts, ',').flatMap(argument) : [comprehension(node, parts, 'iterator', source)];
    return make(node, 'call', source.reduce(callee), ...args);
  },
  LambdaExpression: routine,
  FunctionDefinition: (node, parts, source) =>
    make(node, '=', source.reduce(nameOf(node)), routine(node, parts, source)),
  ClassDefinition(node, _, source) {
    const [list, name] = [node.getChild('ArgList'), nameOf(node)];
    const bases = all(list ? partsOf(list) : [], source);
    const made = make(
      node,
      'class',
      word(node, source.textOf(name)),
      body(node, node.getChild('Body'), source),
      ...bases,
    );
    return make(node, '=', source.reduce(name), made);
  },
  DecoratedStatement(node, parts, source) {
    const name = source.reduce(nameOf(parts.at(-1) ?? node));
    const decorated = parts
      .slice(0, -1)
      .reverse()
      .map((each) => make(each, 'decorate', name, word(each, source.textOf(each).trim())));
    return make(node, 'do', ...all(parts.slice(-1), source), ...decorated);
  },
  AssignStatement(node, parts, source) {
    const sides = split(parts, 'AssignOp').map((run) => tuple(node, run, source));
    return sides.length === 1
      ? make(node, 'annotate', ...sides)
      : sides.reduceRight((value, target) => make(node, '=', target, value));
  },
  NamedExpression: (node, parts, source) => make(node, ':=', ...all(parts, source)),
  UpdateStatement: (node, parts, source) =>
    make(
      node,
      'update',
      word(node, source.textOf(parts[1]).slice(0, -1)),
      ...split(parts, 'UpdateOp').map((run) => tuple(node, run, source)),
    ),
  ReturnStatement: (node, parts, source) =>
    parts.length > 1 ? make(node, 'return', tuple(node, parts.slice(1), source)) : undefined,
  YieldStatement: (node, parts, source) =>
    make(node, at(parts, 'from') < 0 ? 'yield' : 'yield from', tuple(node, parts.slice(1), source)),
  StatementGroup: (node, parts, source) => make(node, 'do', ...all(parts, source)),
  ScopeStatement: (node, parts, source) =>
    make(
      node,
      parts[0]?.name ?? '',
      ...all(parts, source).map((each) => word(node, source.text.slice(each.start, each.end))),
    ),
  PassStatement: listed('do'),
  BreakStatement: listed('break'),
  ContinueStatement: listed('continue'),
  DeleteStatement: listed('delete'),
  AssertStatement: listed('assert'),
  WhileStatement: (node, parts, source) =>
    make(
      node,
      'while',
      ...all(parts.slice(1, 2), source),
      body(node, parts[2], source),
      make(node, 'do'),
      clause(node, parts, 'else', source),
    ),
  ForStatement(node, parts, source) {
    const head = split(parts.slice(1, at(parts, 'Body')), 'in').map((run) => tuple(node, run, source));
    return make(node, 'for', ...head, body(node, node.getChild('Body'), source), clause(node, parts, 'else', source));
  },
  TryStatement(node, parts, source) {
    const handlers = split(parts, 'except')
      .slice(1)
      .map((run) => {
        const [type = make(node, 'undefined'), name = named(spanOf(node), '#error')] = all(
          run.slice(0, at(run, 'Body')),
          source,
        );
        return make(node, 'catch', type, name, body(node, run[at(run, 'Body')], source));
      });
    return make(
      node,
      'try',
      ...['try', 'else', 'finally'].map((keyword) => clause(node, parts, keyword, source)),
      ...handlers,
    );
  },
  WithStatement: (node, parts, source) =>
    split(parts.slice(1, -1), ',').reduceRight<Step>(
      (inner, run) => make(node, 'with', inner, ...all(run, source)),
      body(node, parts.at(-1), source),
    ),
  MatchStatement: (node) => other(spanOf(node)),
};
