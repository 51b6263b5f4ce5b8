// Functions and classes.

import { SELF, type Step } from '../../analysis/program/tree.js';
import type { Evaluator, Form } from './evaluate.js';
import type { Machine } from './machine.js';
import { decorations, inheritedBy } from './members.js';
import type { Scope } from './scope.js';
import { Jump, yielded } from './statements.js';
import { exact, operandsOf } from './steps.js';
import { type Callable, fieldOf, isA, iterator, type Named, object, Table, tuple, type Value } from './values.js';

function nameOf(step: Step | undefined): string {
  const own = step && exact(step);
  return own?.kind === 'name' ? own.name : '';
}

function resultOf(body: Step | undefined, scope: Scope, evaluator: Evaluator): Value {
  try {
    evaluator.evaluate(body, scope);
    return evaluator.machine.none;
  } catch (jump) {
    if (jump instanceof Jump) return jump.value;
    throw jump;
  }
}

const isGenerator = (step: Step): boolean => {
  const own = exact(step);
  const parts =
    own.kind === 'branch'
      ? own.blocks.flatMap(({ written }) => written)
      : (operandsOf(own, 'do', 'for', 'while', 'try', 'catch', 'with') ?? []);
  return operandsOf(own, 'yield', 'yield from') !== undefined || parts.some(isGenerator);
};

function pythonFunction([body, ...parameters]: (Step | undefined)[], scope: Scope, evaluator: Evaluator): Callable {
  const { machine } = evaluator;
  const defaults = parameters.map((each) => evaluator.evaluate(operandsOf(each, 'default')?.[1], scope));
  let yields: boolean | undefined;
  return (given, named, self) => {
    const inner = (scope.type === 'class' && scope.parent ? scope.parent : scope).inner('function');
    const [args, left] = [self === undefined ? [...given] : [self, ...given], new Map(named)];
    if (scope.type === 'class') inner.variables.set(SELF, args[0]);
    for (const [index, each] of parameters.entries()) {
      const name = nameOf(operandsOf(each, 'default', 'spread', 'spread named')?.[0] ?? each);
      const value = operandsOf(each, 'spread')
        ? tuple(args.splice(0))
        : operandsOf(each, 'spread named')
          ? new Table('dict', new Map(left))
          : args.length > 0
            ? args.shift()
            : left.has(name)
              ? left.get(name)
              : defaults[index];
      if (value === undefined) machine.raise('TypeError', `the argument ${name} is missing`);
      inner.variables.set(name, value);
      left.delete(name);
    }
    if (args.length > 0) machine.raise('TypeError', 'too many arguments');
    yields ??= body && isGenerator(body);
    return yields
      ? iterator(yielded(inner, machine, true, () => resultOf(body, inner, evaluator)))
      : resultOf(body, inner, evaluator);
  };
}

const javascriptFunction =
  (isArrow: boolean): Form =>
  ([body, ...parameters], scope, evaluator) =>
  (args, _, self) => {
    const inner = scope.inner('function');
    if (!isArrow) inner.variables.set(SELF, self);
    for (const [index, each] of parameters.entries()) {
      const [rest] = operandsOf(each, 'spread') ?? [];
      evaluator.bind(rest ?? each, rest ? args.slice(index) : args[index], inner, 'let');
    }
    const [steps] = operandsOf(body, 'async') ?? [];
    return steps
      ? evaluator.surroundings.events.called(() => resultOf(steps, inner, evaluator))
      : resultOf(body, inner, evaluator);
  };

/** Gives a data class or a named tuple its constructor. */
function makeRecord(type: Table, machine: Machine): void {
  const fields = type.lineage
    .toReversed()
    .flatMap(({ entries }) => [...entries])
    .filter(([key, value]) => typeof value !== 'function' && !/^(__|#)/.test(String(key)));
  type.entries.set('#annotated', true).set('__init__', (args: Value[], named: Named, self) => {
    if (!(self instanceof Table)) return null;
    for (const [index, [key, fallback]] of fields.entries()) {
      const given = index < args.length ? args[index] : named.get(key);
      self.entries.set(
        key,
        given !== undefined ? given : isA(fallback, 'field') ? machine.call(fallback, []) : fallback,
      );
    }
    if (type.parent?.entries.get('__name__') === 'NamedTuple') self.iterate = () => [...self.entries.values()];
    const finish = inheritedBy(self, type, '__post_init__', machine);
    return finish ? machine.call(finish, []) : null;
  });
}

export const DEFINITIONS: Record<string, Form> = {
  function: (operands, scope, evaluator) =>
    (evaluator.machine.isPython ? pythonFunction : javascriptFunction(false))(operands, scope, evaluator),
  arrow: javascriptFunction(true),
  coroutine:
    (_, __, { machine }) =>
    () =>
      machine.unsupported('a coroutine'),
  class([name, body, ...bases], scope, evaluator) {
    const { machine } = evaluator;
    const [base, ...others] = bases.map((each) => evaluator.evaluate(each, scope));
    if (others.length > 0 || (base && !isA(base, 'class'))) return machine.unsupported('this base of a class');
    const type = object(
      'class',
      { __name__: evaluator.evaluate(name, scope) },
      { parent: base instanceof Table ? base : undefined },
    );
    const outer = scope.inner('block');
    outer.variables.set('#class', type);
    const inner = outer.inner('class');
    evaluator.evaluate(body, inner);
    for (const [key, value] of inner.variables) type.entries.set(String(key).replace(/^\./, ''), value);
    if ([...type.entries.keys()].some((key) => /^__(?!(init|name|post_init|slots|repr)__)\w+__$/.test(String(key))))
      machine.unsupported('a special method');
    if (fieldOf(base, '__name__') === 'NamedTuple') makeRecord(type, machine);
    return type;
  },
  field([name, source], scope, evaluator) {
    const earlier = scope.variables.get('#fields');
    scope.variables.set('#fields', (args, named, self) => {
      if (earlier) evaluator.machine.call(earlier, args, named, self);
      const inner = scope.inner('function');
      inner.variables.set(SELF, self);
      if (self instanceof Table) self.entries.set(nameOf(name).slice(1), evaluator.evaluate(source, inner));
      return undefined;
    });
    return undefined;
  },
  annotate([name], scope) {
    if (scope.type === 'class') scope.variables.set(nameOf(name), null);
    return null;
  },
  super(_, scope, { machine }) {
    const [self, type] = [scope.get(SELF), scope.get('#class')];
    if (!(self instanceof Table && type instanceof Table)) return machine.unsupported('super outside a method');
    const missing = (key: string) => inheritedBy(self, type.parent, key, machine) ?? (() => machine.none);
    return object('super', {}, { missing, call: (args) => machine.call(missing('constructor'), args) });
  },
  decorate([name, written], scope, evaluator) {
    const [value, text] = [name, written].map((each) => evaluator.evaluate(each, scope));
    const decorator = /^@\s*(?:dataclasses\.|functools\.)?([\w.]+)(\(.*)?/s.exec(String(text)) ?? [];
    const [, word = '', args] = decorator;
    if (word === 'dataclass' && value instanceof Table) makeRecord(value, evaluator.machine);
    else if (/^(property|staticmethod|classmethod)$/.test(word) && typeof value === 'function')
      decorations.set(value, word);
    else if (/^(lru_cache|cache|wraps)$/.test(word)) return null;
    else if (args || !scope.holderOf(word)) evaluator.machine.unsupported(`the decorator ${word}`);
    else evaluator.bind(name, evaluator.machine.call(scope.get(word), [value]), scope, 'set');
    return null;
  },
};
