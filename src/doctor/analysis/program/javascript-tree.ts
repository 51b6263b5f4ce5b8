import { type ParserOptions, parse } from '@babel/parser';
import type * as Babel from '@babel/types';
import { JAVASCRIPT_DETAILS, spanOf } from './javascript-details.js';
import {
  assign,
  type Block,
  block,
  detailed,
  EXPORTS,
  type Field,
  literal,
  member,
  type Node,
  named,
  operation,
  other,
  SELF,
  sequence,
  type Tree,
} from './tree.js';

const isNode = (value: unknown): value is Babel.Node => typeof (value as Babel.Node | undefined)?.type === 'string';

function keyOf(key: Babel.Node, computed = false): string | undefined {
  if (key.type === 'StringLiteral' || key.type === 'NumericLiteral') return String(key.value);
  if (key.type === 'PrivateName') return key.id.name;
  return key.type === 'Identifier' && !computed ? key.name : undefined;
}

/** Such a call handles a promise's rejection, as a `try` handles an exception. */
function handlesRejection({ callee, arguments: args }: Pick<Babel.CallExpression, 'callee' | 'arguments'>): boolean {
  const method = 'property' in callee ? keyOf(callee.property) : undefined;
  return method === 'catch' || method === 'allSettled' || method === 'any' || (method === 'then' && args.length > 1);
}

class Reducer {
  /** How many functions and branches enclose the current node. An import inside one may never run. */
  private depth = 0;
  private readonly reduced = new Map<Babel.Node, Node>();

  private nested<T>(reduce: () => T): T {
    this.depth += 1;
    const result = reduce();
    this.depth -= 1;
    return result;
  }

  private all(nodes: readonly (Babel.Node | null | undefined)[]): Node[] {
    return nodes.filter(isNode).map((node) => this.reduce(node));
  }

  private block(node: Babel.Node, first: Node[] = []): Block {
    return this.nested(() => block(spanOf(node), [...first, this.reduce(node)]));
  }

  /** Destructuring becomes one assignment for each name. */
  private bind(pattern: Babel.Node, value: Node, declares: boolean): Node {
    const span = spanOf(pattern);
    if (pattern.type === 'TSParameterProperty') return this.bind(pattern.parameter, value, declares);
    if (pattern.type === 'RestElement') return this.bind(pattern.argument, other(span), declares);
    if (pattern.type === 'AssignmentPattern')
      return this.bind(
        pattern.left,
        { kind: 'choice', options: [value, this.reduce(pattern.right)], ...span },
        declares,
      );
    if (pattern.type !== 'ObjectPattern' && pattern.type !== 'ArrayPattern')
      return assign(span, this.reduce(pattern), value, declares);
    const whole = named(span, `#${span.start}`);
    const parts =
      pattern.type === 'ArrayPattern'
        ? pattern.elements.flatMap((element) => (element ? this.bind(element, member(span, whole), declares) : []))
        : pattern.properties.map((part) =>
            part.type === 'RestElement'
              ? this.bind(part, whole, declares)
              : this.bind(part.value, member(spanOf(part), whole, keyOf(part.key, part.computed)), declares),
          );
    return sequence(span, [assign(span, whole, value), ...parts]);
  }

  private function(node: Babel.Function): Node {
    const span = spanOf(node);
    const parameters = node.params.map((_, index) => `#parameter${index}`);
    const body = this.nested(() => {
      const bound = node.params.map((each, index) => this.bind(each, named(span, parameters[index] ?? ''), true));
      const value = this.reduce(node.body);
      return block(span, [...bound, node.body.type === 'BlockStatement' ? value : { kind: 'return', value, ...span }]);
    });
    return { kind: 'function', parameters, body, ...span };
  }

  private field(node: Babel.Node): Field[] {
    const { start } = spanOf(node);
    if (node.type === 'SpreadElement') return [{ key: undefined, start, value: this.reduce(node.argument) }];
    if (!('key' in node)) return [];
    const key = keyOf(node.key, 'computed' in node && Boolean(node.computed));
    if ('body' in node) return [{ key, start, value: this.function(node) }];
    return 'value' in node && isNode(node.value) ? [{ key, start, value: this.reduce(node.value) }] : [];
  }

  private class(node: Babel.Class): Node {
    const members = node.body.body.flatMap((each) => this.field(each));
    return { kind: 'class', bases: this.all([node.superClass]), members, ...spanOf(node) };
  }

  private enum(node: Babel.TSEnumDeclaration): Node {
    const fields = node.members.map((each): Field => {
      const span = spanOf(each);
      return { key: keyOf(each.id), start: span.start, value: this.all([each.initializer])[0] ?? other(span) };
    });
    return { kind: 'object', fields, ...spanOf(node) };
  }

  private call(node: Babel.CallExpression | Babel.OptionalCallExpression | Babel.NewExpression): Node {
    const span = spanOf(node);
    const { callee, arguments: args } = node;
    const isRequire = callee.type === 'Identifier' && callee.name === 'require';
    if ((isRequire || callee.type === 'Import') && args[0]?.type === 'StringLiteral') {
      const form = isRequire ? 'require' : 'import';
      return { kind: 'import', name: args[0].value, form, isOptional: this.depth > 0, ...span };
    }
    const reduce = (): Node => ({
      kind: 'call',
      callee: this.reduce(callee),
      args: this.all(args),
      named: [],
      ...span,
    });
    return handlesRejection(node) ? this.nested(reduce) : reduce();
  }

  private member(node: Babel.MemberExpression | Babel.OptionalMemberExpression): Node {
    const span = spanOf(node);
    const key = keyOf(node.property, node.computed);
    if (key === 'exports' && keyOf(node.object) === 'module') return named(span, EXPORTS);
    const object = this.reduce(node.object);
    return {
      kind: 'member',
      object,
      key: key ? literal(spanOf(node.property), key) : this.reduce(node.property),
      ...span,
    };
  }

  /** An `import`, or an `export` that renames or has a `from`. */
  private link(node: Babel.ImportDeclaration | Babel.ExportNamedDeclaration | Babel.ExportAllDeclaration): Node {
    const span = spanOf(node);
    const kind = node.type === 'ImportDeclaration' ? node.importKind : node.exportKind;
    if (kind === 'type') return other(span);
    const isStar = node.type === 'ExportAllDeclaration';
    const source = named(span, `#${span.start}`);
    const loads = node.source
      ? [
          assign(span, source, {
            kind: 'import',
            name: node.source.value,
            form: 'import',
            isOptional: false,
            isStar,
            ...span,
          }),
        ]
      : [];
    const names = (isStar ? [] : node.specifiers).map((each) => {
      const name = named(span, keyOf('exported' in each ? each.exported : each.local) ?? '');
      if (each.type === 'ImportSpecifier') return assign(span, name, member(span, source, keyOf(each.imported)));
      if (each.type === 'ImportDefaultSpecifier')
        return assign(
          span,
          name,
          detailed(source, () => operation(span, 'default export', source)),
        );
      if (each.type !== 'ExportSpecifier') return assign(span, name, source);
      return assign(span, name, node.source ? member(span, source, keyOf(each.local)) : this.reduce(each.local));
    });
    return sequence(span, [...loads, ...names]);
  }

  private branch(node: Babel.Node, test: Babel.Node | null | undefined, blocks: Block[]): Node {
    return { kind: 'branch', test: this.all([test])[0], blocks, ...spanOf(node) };
  }

  private statement(node: Babel.Node): Node | undefined {
    const span = spanOf(node);
    switch (node.type) {
      case 'BlockStatement':
      case 'Program':
        return sequence(span, this.all(node.body));
      case 'VariableDeclaration':
        return sequence(
          span,
          node.declarations.map(({ id, init }) => this.bind(id, init ? this.reduce(init) : literal(span, null), true)),
        );
      case 'FunctionDeclaration':
        return assign(span, named(span, node.id?.name ?? EXPORTS), this.function(node));
      case 'ClassDeclaration':
        return assign(span, named(span, node.id?.name ?? EXPORTS), this.class(node));
      case 'TSEnumDeclaration':
        return assign(span, named(span, node.id.name), this.enum(node));
      case 'ReturnStatement':
      case 'ThrowStatement':
        return {
          kind: node.type === 'ReturnStatement' ? 'return' : 'throw',
          value: this.all([node.argument])[0],
          ...span,
        };
      case 'IfStatement':
        return this.branch(
          node,
          node.test,
          [node.consequent, node.alternate].flatMap((each) => (each ? this.block(each) : [])),
        );
      case 'WhileStatement':
      case 'DoWhileStatement':
        return this.branch(node, node.test, [this.block(node.body)]);
      case 'ForStatement':
        return this.branch(node, node.test, [this.block(node.body, this.all([node.init, node.update]))]);
      case 'ForInStatement':
      case 'ForOfStatement': {
        const target = node.left.type === 'VariableDeclaration' ? node.left.declarations[0]?.id : node.left;
        const source = this.reduce(node.right);
        const item = node.type === 'ForOfStatement' ? member(span, source) : other(span, [source]);
        return this.branch(node, undefined, [this.block(node.body, target ? [this.bind(target, item, true)] : [])]);
      }
      case 'SwitchStatement':
        return this.branch(
          node,
          node.discriminant,
          node.cases.map((each) => this.nested(() => block(spanOf(each), this.all(each.consequent)))),
        );
      case 'TryStatement': {
        const handlers = node.handler ? [{ ...this.block(node.handler.body), isHandler: true }] : [];
        const tried = this.branch(node, undefined, [this.block(node.block), ...handlers]);
        return sequence(span, [tried, ...this.all([node.finalizer])]);
      }
      case 'ExportNamedDeclaration':
        return node.declaration ? this.reduce(node.declaration) : this.link(node);
      case 'ImportDeclaration':
      case 'ExportAllDeclaration':
        return this.link(node);
      case 'ExportDefaultDeclaration':
        return assign(span, named(span, EXPORTS), this.reduce(node.declaration));
      default:
        return undefined;
    }
  }

  reduce(node: Babel.Node): Node {
    const known = this.reduced.get(node);
    if (known) return known;
    const [outline, detail] = [this.outline(node), JAVASCRIPT_DETAILS[node.type]];
    const reduced = detail
      ? detailed(outline, () => detail(node as never, (each) => this.reduce(each)) ?? outline)
      : outline;
    this.reduced.set(node, reduced);
    return reduced;
  }

  private outline(node: Babel.Node): Node {
    const span = spanOf(node);
    switch (node.type) {
      case 'Identifier':
        return node.name === 'undefined' ? other(span) : named(span, node.name === 'exports' ? EXPORTS : node.name);
      case 'ThisExpression':
      case 'Super':
        return named(span, SELF);
      case 'StringLiteral':
      case 'NumericLiteral':
      case 'BooleanLiteral':
        return literal(span, node.value);
      case 'NullLiteral':
        return literal(span, null);
      case 'TemplateLiteral': {
        const texts = node.quasis
          .filter(({ value }) => value.raw)
          .map((each) => literal(spanOf(each), each.value.cooked ?? ''));
        if (node.expressions.length === 0) return texts[0] ?? literal(span, '');
        return {
          kind: 'text',
          parts: [...texts, ...this.all(node.expressions)].sort((a, b) => a.start - b.start),
          ...span,
        };
      }
      case 'BinaryExpression': {
        const parts = this.all([node.left, node.right]);
        return node.operator === '+' ? { kind: 'text', parts, ...span } : other(span, parts);
      }
      case 'LogicalExpression': {
        const [left, right] = [this.reduce(node.left), this.nested(() => this.reduce(node.right))];
        return node.operator === '&&'
          ? { kind: 'choice', test: left, options: [right], ...span }
          : { kind: 'choice', options: [left, right], ...span };
      }
      case 'ConditionalExpression': {
        const options = this.nested(() => this.all([node.consequent, node.alternate]));
        return { kind: 'choice', test: this.reduce(node.test), options, ...span };
      }
      case 'AssignmentExpression': {
        const value = this.reduce(node.right);
        const sum: Node = { kind: 'text', parts: [value], ...span };
        return this.bind(node.left, node.operator === '+=' ? sum : value, false);
      }
      case 'UpdateExpression':
        return assign(span, this.reduce(node.argument), other(span), false);
      case 'ArrayExpression':
        return { kind: 'list', items: this.all(node.elements), ...span };
      case 'SpreadElement':
        return member(span, this.reduce(node.argument));
      case 'ObjectExpression':
        return { kind: 'object', fields: node.properties.flatMap((each) => this.field(each)), ...span };
      case 'FunctionExpression':
      case 'ArrowFunctionExpression':
        return this.function(node);
      case 'ClassExpression':
        return this.class(node);
      case 'CallExpression':
      case 'OptionalCallExpression':
      case 'NewExpression':
        return this.call(node);
      case 'MemberExpression':
      case 'OptionalMemberExpression':
        return this.member(node);
      case 'AwaitExpression':
        return this.reduce(node.argument);
      case 'ExpressionStatement':
      case 'TSAsExpression':
      case 'TSSatisfiesExpression':
      case 'TSNonNullExpression':
      case 'TSTypeAssertion':
        return this.reduce(node.expression);
      default:
        return (
          this.statement(node) ?? other(span, node.type.startsWith('TS') ? [] : this.all(Object.values(node).flat()))
        );
    }
  }
}

/** `asModule` is undefined when the syntax decides. */
export function javascriptTree(file: string | undefined, text: string, asModule: boolean | undefined): Tree {
  const isTypeScript = /\.[cm]?tsx?$/.test(file ?? '');
  const plugins: ParserOptions['plugins'] = isTypeScript ? ['typescript', 'decorators-legacy'] : [];
  if (/\.[jt]sx$/.test(file ?? '')) plugins.push('jsx');
  const whole = { start: 0, end: text.length };
  const failures = [];
  // The runners of TypeScript take either syntax in any file.
  for (const module of asModule === undefined || isTypeScript ? [true, false] : [asModule]) {
    try {
      const options: ParserOptions = { sourceType: module ? 'module' : 'commonjs', plugins, attachComment: false };
      const { program, comments } = parse(text.replace(/^\ufeff/, ' ').replace(/^( ?)#!/, '$1//'), options);
      const exported = assign(whole, named(whole, EXPORTS), { kind: 'object', fields: [], ...whole });
      return { body: block(whole, [exported, new Reducer().reduce(program)]), comments: (comments ?? []).map(spanOf) };
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      failures.push({
        message: error.message.replace(/\.? \(\d+:\d+\)$/, ''),
        start: Number(Reflect.get(error, 'pos')),
      });
    }
  }
  return { body: block(whole, []), comments: [], error: failures.sort((a, b) => b.start - a.start)[0] };
}
