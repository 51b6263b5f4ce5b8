// Loops, handlers and the other statements that steer a program.

import type { Step } from '../../analysis/program/tree.js';
import { pairsOf } from './collections.js';
import type { Evaluator, Form } from './evaluate.js';
import type { Machine } from './machine.js';
import type { Scope } from './scope.js';
import { exact, operandsOf } from './steps.js';
import { isA, iterator, setOf, Table, Thrown, Unknown, type Value } from './values.js';

export class Jump {
  constructor(
    readonly type: 'return' | 'break' | 'continue',
    readonly value?: Value,
  ) {}
}

/** Whether the work ends with this jump. */
function jumps(type: Jump['type'], work: () => unknown): boolean {
  try {
    work();
    return false;
  } catch (jump) {
    if (jump instanceof Jump && jump.type === type) return true;
    throw jump;
  }
}

const jump =
  (type: Jump['type']): Form =>
  ([value], scope, evaluator) => {
    throw new Jump(type, evaluator.evaluate(value, scope));
  };

/** What some work yields. A generator is run to its end at once, so it is followed only if nothing could show that. */
export function yielded(scope: Scope, machine: Machine, isLazy: boolean, work: () => unknown): Value[] {
  const items: Value[] = [];
  const { prints } = machine;
  scope.variables.set('#yielded', items);
  try {
    work();
  } catch (error) {
    throw isLazy ? machine.unsupported('a generator that does not end well') : error;
  }
  return isLazy && machine.prints > prints ? machine.unsupported('a generator that prints') : items;
}

const yielding =
  (isSpread: boolean): Form =>
  ([source], scope, evaluator) => {
    const { machine } = evaluator;
    const value = evaluator.evaluate(source, scope);
    machine.bounded(machine.items(scope.get('#yielded'))).push(...(isSpread ? machine.items(value) : [value]));
    return null;
  };

function handle(thrown: Thrown, handlers: (Step | undefined)[], scope: Scope, evaluator: Evaluator): void {
  for (const handler of handlers) {
    const [types, name, body] = operandsOf(handler, 'catch') ?? [];
    const takes = (type: Value) =>
      type === undefined || (thrown.value instanceof Table && thrown.value.lineage.some((each) => each === type));
    if (![evaluator.evaluate(types, scope)].flat().some(takes)) continue;
    const inner = scope.inner('block');
    inner.variables.set('#caught', thrown.value);
    evaluator.bind(name, thrown.value, inner, 'let');
    evaluator.evaluate(body, inner);
    return;
  }
  throw thrown;
}

const borrow =
  (lender: (scope: Scope, name: string) => Scope | undefined): Form =>
  (names, scope, evaluator) => {
    scope.function.borrowed ??= new Map();
    for (const name of names.map((each) => String(evaluator.evaluate(each, scope))))
      scope.function.borrowed.set(name, lender(scope, name) ?? scope.module);
    return null;
  };

export const STATEMENTS: Record<string, Form> = {
  do: (steps, scope, evaluator) => evaluator.run(steps, scope),
  scope: (steps, scope, evaluator) => evaluator.run(steps, scope.inner('block')),
  if: ([test, ...options], scope, evaluator) =>
    evaluator.evaluate(options[evaluator.holds(test, scope) ? 0 : 1], scope),
  return: jump('return'),
  break: jump('break'),
  continue: jump('continue'),
  global: borrow((scope) => scope.module),
  nonlocal: borrow((scope, name) => scope.holderOf(name)),
  yield: yielding(false),
  'yield from': yielding(true),
  while([test, body, update, otherwise], scope, evaluator) {
    const isBroken = jumps('break', () => {
      for (; evaluator.holds(test, scope); evaluator.evaluate(update, scope))
        jumps('continue', () => evaluator.evaluate(body, scope));
    });
    return isBroken ? null : evaluator.evaluate(otherwise, scope);
  },
  for([target, source, body, otherwise], scope, evaluator) {
    const { machine } = evaluator;
    const items = machine.items(evaluator.evaluate(source, scope));
    const isBroken = jumps('break', () => {
      for (const item of items) {
        // The variable of a Python loop outlives it, unless the loop is a comprehension's.
        const inner = machine.isPython ? scope : scope.inner('block');
        evaluator.bind(target, item, inner, machine.isPython && otherwise ? 'set' : 'let');
        jumps('continue', () => evaluator.evaluate(body, inner));
      }
    });
    return isBroken ? null : evaluator.evaluate(otherwise, scope);
  },
  collect([kind, loop], scope, evaluator) {
    const [type, inner] = [evaluator.evaluate(kind, scope), scope.inner('block')];
    const items = yielded(inner, evaluator.machine, type === 'iterator', () => evaluator.evaluate(loop, inner));
    if (type === 'dict') return new Table(type, new Map(pairsOf(items, evaluator.machine)));
    return type === 'set' ? setOf(items) : type === 'iterator' ? iterator(items) : items;
  },
  switch([subject, ...clauses], scope, evaluator) {
    const value = evaluator.evaluate(subject, scope);
    const cases = clauses.map((each) => operandsOf(each, 'case') ?? []);
    const matching = cases.findIndex(
      ([, test]) => test && evaluator.machine.equals(value, evaluator.evaluate(test, scope)),
    );
    const first = matching < 0 ? cases.findIndex(([, test]) => !test) : matching;
    return (
      first >= 0 &&
      jumps('break', () =>
        evaluator.run(
          cases.slice(first).map(([body]) => body),
          scope.inner('block'),
        ),
      )
    );
  },
  try([body, otherwise, last, ...handlers], scope, evaluator) {
    const attempt = () => {
      try {
        evaluator.evaluate(body, scope);
      } catch (error) {
        if (!(error instanceof Thrown)) throw error;
        return handle(error, handlers, scope, evaluator);
      }
      evaluator.evaluate(otherwise, scope);
    };
    try {
      attempt();
    } catch (error) {
      if (error instanceof Thrown || error instanceof Jump) evaluator.evaluate(last, scope);
      throw error;
    }
    return evaluator.evaluate(last, scope);
  },
  with([body, source, target], scope, evaluator) {
    const value = evaluator.evaluate(source, scope);
    if (!(value instanceof Unknown || isA(value, 'file', 'suppress')))
      evaluator.machine.unsupported('a context manager');
    if (target) evaluator.bind(target, value, scope, 'set');
    try {
      return evaluator.evaluate(body, scope);
    } catch (error) {
      const suppressed = isA(value, 'suppress') ? evaluator.machine.items(value) : [];
      if (
        error instanceof Thrown &&
        error.value instanceof Table &&
        error.value.lineage.some((each) => suppressed.includes(each))
      )
        return null;
      throw error;
    }
  },
  delete([target], scope, evaluator) {
    const own = target && exact(target);
    const [owner, key] = (own?.kind === 'member' ? [own.object, own.key] : (operandsOf(own, 'index') ?? [])).map(
      (each) => evaluator.evaluate(each, scope),
    );
    return isA(owner, 'dict', 'object') ? owner.entries.delete(key) : evaluator.machine.unsupported('this deletion');
  },
};
