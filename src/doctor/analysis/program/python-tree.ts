import { NodeWeakMap, type SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/python';
import { PYTHON_DETAILS } from './python-details.js';
import { isCode, partsOf, spanOf, split } from './python-syntax.js';
import {
  assign,
  type Block,
  block,
  detailed,
  type Field,
  literal,
  member,
  type Node,
  named,
  other,
  SELF,
  type Span,
  sequence,
  type Tree,
} from './tree.js';

const unescaped = (text: string) =>
  text.replace(/\\(["'\\nt])/g, (_, next) => ({ n: '\n', t: '\t' })[next as 'n'] ?? next);

class Reducer {
  readonly docstrings: Span[] = [];
  /** How many blocks enclose the current node. An import inside one may never run. */
  private depth = 0;
  /** The names that the current function declares global. */
  private outer = new Set<string>();
  private readonly reduced = new NodeWeakMap<Node>();

  constructor(readonly text: string) {}

  textOf = (node: SyntaxNode | undefined) => (node ? this.text.slice(node.from, node.to) : '');
  private all = (parts: readonly SyntaxNode[]) => parts.filter(isCode).map((part) => this.reduce(part));

  /** One expression, or several as a tuple. */
  private tuple(span: Span, parts: readonly SyntaxNode[]): Node {
    const items = this.all(parts);
    return items.length === 1 && items[0] ? items[0] : { kind: 'list', items, ...span };
  }

  private block(body: SyntaxNode, first: Node[] = []): Block {
    this.depth += 1;
    const statements = this.all(partsOf(body));
    this.depth -= 1;
    return block(spanOf(body), [...first, ...statements]);
  }

  private bind(target: Node, value: Node): Node {
    if (target.kind !== 'list')
      return assign(target, target, value, target.kind === 'name' && !this.outer.has(target.name));
    const whole = named(target, `#${target.start}`);
    const parts = target.items.map((item, index) => this.bind(item, member(item, whole, String(index))));
    return sequence(target, [assign(target, whole, value), ...parts]);
  }

  private string(node: SyntaxNode): Node {
    const [opening = '', quote = ''] = /^\w*("""|'''|"|')/.exec(this.textOf(node)) ?? [];
    const parts: Node[] = [];
    let from = node.from + opening.length;
    const takeText = (to: number) => {
      const text = unescaped(this.text.slice(from, to));
      const value = node.name === 'FormatString' ? text.replace(/([{}])\1/g, '$1') : text;
      if (to > from) parts.push(literal({ start: from, end: to }, value));
    };
    for (const replacement of node.getChildren('FormatReplacement')) {
      takeText(replacement.from);
      parts.push(...this.all(partsOf(replacement)).slice(0, 1));
      from = replacement.to;
    }
    takeText(node.to - quote.length);
    const [first = literal(spanOf(node), '')] = parts;
    return parts.length <= 1 && first.kind === 'literal' ? first : { kind: 'text', parts, ...spanOf(node) };
  }

  private function(node: SyntaxNode): Node {
    const span = spanOf(node);
    const list = node.getChild('ParamList');
    const runs = split(list ? partsOf(list) : [], ',').filter((run) => run.some(isCode));
    const names = runs.map((run) => this.textOf(run.find(isCode)));
    const defaults = runs.flatMap((run, index) => {
      const value = run.at(-2)?.name === 'AssignOp' ? this.all(run.slice(-1))[0] : undefined;
      const isRest = run[0] && !isCode(run[0]);
      return value || isRest ? assign(span, named(span, names[index] ?? ''), value ?? other(span)) : [];
    });
    const { outer } = this;
    this.outer = new Set();
    const body = node.getChild('Body');
    const statements = body
      ? this.block(body, defaults)
      : block(span, [...defaults, { kind: 'return', value: this.all(partsOf(node).slice(-1))[0], ...span }]);
    this.outer = outer;
    const parameters = names.filter((name) => name !== 'self' && name !== 'cls');
    return { kind: 'function', parameters, body: statements, ...span };
  }

  private class(node: SyntaxNode): Node {
    const body = node.getChild('Body');
    const members = (body ? this.block(body).statements : []).flatMap((each): Field[] => {
      if (each.kind !== 'assign' || each.target.kind !== 'name') return [];
      const { name } = each.target;
      return [{ key: name === '__init__' ? 'constructor' : name, start: each.start, value: each.value }];
    });
    const bases = node.getChild('ArgList');
    return { kind: 'class', bases: bases ? this.all(partsOf(bases)) : [], members, ...spanOf(node) };
  }

  private call(node: SyntaxNode): Node {
    const span = spanOf(node);
    const [callee, list] = partsOf(node);
    if (!callee || !list) return other(span);
    if (this.textOf(callee) === 'super') return named(span, SELF);
    const args: Node[] = [];
    const fields: Field[] = [];
    for (const run of split(partsOf(list), ',')) {
      const start = run[0]?.from ?? 0;
      if (run[1]?.name === 'AssignOp')
        fields.push({ key: this.textOf(run[0]), start, value: this.tuple(span, run.slice(2)) });
      else if (run[0]?.name === '**') fields.push({ key: undefined, start, value: this.tuple(span, run) });
      else args.push(run.length === 1 ? this.tuple(span, run) : this.comprehension(span, run));
    }
    if (this.textOf(callee) === 'dict' && args.length === 0) return { kind: 'object', fields, ...span };
    return { kind: 'call', callee: this.reduce(callee), args, named: fields, ...span };
  }

  /** A comprehension's variables are unknown, so that none is confused with another variable of the same name. */
  private comprehension(span: Span, parts: readonly SyntaxNode[]): Node {
    const variables = parts.filter((_, index) => parts[index - 1]?.name === 'for');
    return other(span, [...this.all(variables).map((each) => this.bind(each, other(span))), ...this.all(parts)]);
  }

  private import(node: SyntaxNode): Node {
    const span = spanOf(node);
    const parts = partsOf(node);
    const keyword = parts.findIndex(({ name }) => name === 'import');
    const dotted = (run: readonly SyntaxNode[]) => run.map(this.textOf).join('');
    const load = (name: string, isStar = false): Node => {
      return { kind: 'import', name, form: 'import', isOptional: this.depth > 0, isStar, ...span };
    };
    const items = split(parts.slice(keyword + 1), ',').map((run) => split(run, 'as').map(dotted));
    if (keyword === 0)
      return sequence(
        span,
        items.map(([name = '', alias]) => assign(span, named(span, alias ?? name), load(name))),
      );
    const source = named(span, `#${span.start}`);
    const loaded = load(dotted(parts.slice(1, keyword)), items[0]?.[0] === '*');
    const names = items.map(([name = '', alias]) =>
      assign(span, named(span, alias ?? name), member(span, source, name)),
    );
    return sequence(span, [assign(span, source, loaded), ...names]);
  }

  /** An `elif` becomes an `if` inside the `else`. */
  private conditional(span: Span, [keyword, test, body, ...rest]: readonly SyntaxNode[]): Node {
    if (!keyword || !test || !body) return other(span);
    const [next, last] = rest;
    const tail = { start: next?.from ?? 0, end: span.end };
    const otherwise =
      next?.name === 'else' && last ? this.block(last) : next && block(tail, [this.conditional(tail, rest)]);
    return {
      kind: 'branch',
      test: this.reduce(test),
      blocks: [this.block(body), ...(otherwise ? [otherwise] : [])],
      ...span,
    };
  }

  private statement(node: SyntaxNode, parts: readonly SyntaxNode[]): Node | undefined {
    const span = spanOf(node);
    const bodies = () => node.getChildren('Body');
    const definition = (value: Node) => assign(span, named(span, this.textOf(parts.find(isCode))), value);
    switch (node.name) {
      case 'ExpressionStatement':
        if (parts[0]?.name === 'String') this.docstrings.push(span);
        return this.tuple(span, parts);
      case 'AssignStatement': {
        const sides = split(parts, 'AssignOp').map((run) => this.tuple(span, run));
        const value = sides.length > 1 ? sides.pop() : other(span);
        return sequence(span, value ? sides.map((target) => this.bind(target, value)) : []);
      }
      case 'UpdateStatement': {
        const [target = other(span), ...added] = this.all(parts);
        return this.bind(target, { kind: 'text', parts: added, ...span });
      }
      case 'ScopeStatement':
        for (const name of parts.filter(isCode)) this.outer.add(this.textOf(name));
        return other(span);
      case 'ImportStatement':
        return this.import(node);
      case 'FunctionDefinition':
        return definition(this.function(node));
      case 'ClassDefinition':
        return definition(this.class(node));
      case 'DecoratedStatement': {
        const [defined] = this.all(parts.slice(-1));
        if (defined?.kind !== 'assign' || defined.value.kind !== 'function') return defined;
        // A decorator may call the function, with any arguments.
        const isPlain = /^@\s*(staticmethod|classmethod)\b/.test(this.textOf(parts[0]));
        const call: Node = { kind: 'call', callee: other(span), args: [defined.value], named: [], ...span };
        return isPlain ? defined : { ...defined, value: { kind: 'choice', options: [defined.value, call], ...span } };
      }
      case 'ReturnStatement':
        return { kind: 'return', value: parts.length > 1 ? this.tuple(span, parts) : undefined, ...span };
      case 'RaiseStatement':
        return { kind: 'throw', value: this.all(parts)[0], ...span };
      case 'IfStatement':
      case 'WhileStatement':
        return this.conditional(span, parts);
      case 'ForStatement': {
        const [targets = [], sources = []] = split(
          parts.slice(
            0,
            parts.findIndex(({ name }) => name === 'Body'),
          ),
          'in',
        );
        const bound = this.bind(this.tuple(span, targets), member(span, this.tuple(span, sources)));
        return {
          kind: 'branch',
          blocks: bodies().map((body, index) => this.block(body, index ? [] : [bound])),
          ...span,
        };
      }
      case 'TryStatement': {
        const isHandler = (body: SyntaxNode) => !/^(try|else|finally)$/.test(body.prevSibling?.name ?? '');
        const clauses = split(parts, 'except').slice(1);
        const takesExit = ([first]: readonly SyntaxNode[]) =>
          first?.name === 'Body' || /\b(BaseException|SystemExit)\b/.test(this.textOf(first));
        const exitHandler = clauses.find(takesExit)?.find(({ name }) => name === 'Body');
        const blocks = bodies().map((body) => ({
          ...this.block(body),
          isHandler: isHandler(body),
          catchesExit: body.from === exitHandler?.from,
        }));
        return { kind: 'branch', blocks, ...span };
      }
      case 'MatchStatement': {
        const clauses = node.getChild('MatchBody')?.getChildren('MatchClause') ?? [];
        const blocks = clauses.flatMap((clause) => clause.getChildren('Body')).map((body) => this.block(body));
        return { kind: 'branch', test: this.all(parts.slice(1, 2))[0], blocks, ...span };
      }
      case 'WithStatement': {
        const opened = split(parts.slice(0, -1), ',').map((run) => {
          const [value = other(span), target] = this.all(run);
          return target ? this.bind(target, value) : value;
        });
        return sequence(span, [...opened, ...bodies().flatMap((body) => this.block(body).statements)]);
      }
      default:
        return undefined;
    }
  }

  private operation(span: Span, parts: readonly SyntaxNode[]): Node {
    const operands = this.all(parts);
    const operator = this.textOf(parts[1]);
    if (operator === 'or') return { kind: 'choice', options: operands, ...span };
    if (operator === 'and') return { kind: 'choice', test: operands[0], options: operands.slice(1), ...span };
    if (operator === '/') return { kind: 'text', parts: operands.toSpliced(1, 0, literal(span, '/')), ...span };
    return operator === '+' || operator === '%' ? { kind: 'text', parts: operands, ...span } : other(span, operands);
  }

  reduce(node: SyntaxNode): Node {
    const known = this.reduced.get(node);
    if (known) return known;
    const [outline, detail] = [this.outline(node), PYTHON_DETAILS[node.name]];
    const reduced = detail ? detailed(outline, () => detail(node, partsOf(node), this) ?? outline) : outline;
    this.reduced.set(node, reduced);
    return reduced;
  }

  private outline(node: SyntaxNode): Node {
    const span = spanOf(node);
    const parts = partsOf(node);
    switch (node.name) {
      case 'Script':
        return sequence(span, this.all(parts));
      case 'VariableName':
        return named(span, this.textOf(node).replace(/^(self|cls)$/, SELF));
      case 'Number':
        return literal(span, Number(this.textOf(node)));
      case 'Boolean':
        return literal(span, this.textOf(node) === 'True');
      case 'None':
        return literal(span, null);
      case 'String':
      case 'FormatString':
        return this.string(node);
      case 'ContinuedString':
        return { kind: 'text', parts: this.all(parts), ...span };
      case 'MemberExpression': {
        const [object, last] = [this.tuple(span, parts.slice(0, 1)), parts.at(-1)];
        if (!last) return object;
        const key =
          last.name === 'PropertyName' ? literal(spanOf(last), this.textOf(last)) : this.tuple(span, partsOf(last));
        return { kind: 'member', object, key, ...span };
      }
      case 'CallExpression':
        return this.call(node);
      case 'DictionaryExpression': {
        const fields = split(parts, ',').map((run): Field => {
          const [key, value] = this.all(run);
          const name = value && key?.kind === 'literal' ? String(key.value) : undefined;
          return { key: name, start: run[0]?.from ?? 0, value: value ?? key ?? other(span) };
        });
        return { kind: 'object', fields, ...span };
      }
      case 'ArrayExpression':
      case 'TupleExpression':
      case 'SetExpression':
        return { kind: 'list', items: this.all(parts), ...span };
      case 'ParenthesizedExpression':
      case 'AwaitExpression':
        return this.tuple(span, parts);
      case 'NamedExpression':
        return this.bind(this.tuple(span, parts.slice(0, 1)), this.tuple(span, parts.slice(1)));
      case 'BinaryExpression':
        return this.operation(span, parts);
      case 'ConditionalExpression': {
        const [chosen = other(span), test, otherwise = other(span)] = this.all(parts);
        return { kind: 'choice', test, options: [chosen, otherwise], ...span };
      }
      case 'LambdaExpression':
        return this.function(node);
      default:
        return this.statement(node, parts) ?? this.comprehension(span, parts);
    }
  }
}

/** This parser recovers from syntax errors. Only Python itself decides whether a script is valid. */
export function pythonTree(text: string): Tree {
  // The parser takes the bracket of `with (a / b).open()` for the start of a list of items, unless a sign precedes it.
  const parsed = parser.parse(text.replace(/^\ufeff/, '\n').replace(/(?<=^[ \t]*with) (?=\(.*\)\.\w)/gm, '+'));
  const comments: Span[] = [];
  let error: Tree['error'];
  parsed.iterate({
    enter({ type, from, to }) {
      if (type.name === 'Comment') comments.push({ start: from, end: to });
      if (type.isError) error ??= { message: 'it could not be parsed', start: from };
    },
  });
  const reducer = new Reducer(text);
  const body = block({ start: 0, end: text.length }, [reducer.reduce(parsed.topNode)]);
  return { body, comments: [...comments, ...reducer.docstrings], error };
}
