// Works through the tree of a Python, JavaScript or TypeScript program.

import { type NodeOf, type Operation, operation, type Step } from '../../analysis/program/tree.js';
import { pairsOf } from './collections.js';
import { DEFINITIONS } from './definitions.js';
import type { Events } from './events.js';
import type { Machine } from './machine.js';
import { memberOf, store } from './members.js';
import { operate } from './operators.js';
import type { Scope } from './scope.js';
import { Jump, STATEMENTS } from './statements.js';
import { exact, operandsOf } from './steps.js';
import { isA, isNothing, listed, NO_NAMES, Table, Thrown, Unknown, type Value } from './values.js';

/** An operation that decides for itself which operands are evaluated. An operand that is left out is undefined. */
export type Form = (operands: (Step | undefined)[], scope: Scope, evaluator: Evaluator) => Value;

export interface Surroundings {
  events: Events;
  global(name: string, scope: Scope): Value;
  import(node: NodeOf<'import'>, scope: Scope): Value;
}

const DEEPEST = 400;

const pairsIn = ([first, ...rest]: Value[], machine: Machine): [Value, Value][] =>
  rest.length > 0 ? [[first, rest[0]]] : first ? pairsOf(first, machine) : [];

const table =
  (type: string): Form =>
  (entries, scope, evaluator) => {
    const { machine } = evaluator;
    const made = new Table(type);
    const parts = entries.map((entry) => evaluator.entry(entry, scope));
    // Settings that are merged with unknown ones are unknown.
    if (parts.every(({ length }) => length === 1) && parts.at(-1)?.[0] instanceof Unknown)
      return machine.unknown(parts.flat());
    for (const part of parts) for (const [key, value] of pairsIn(part, machine)) store(made, key, value, machine);
    return made;
  };

const assignment =
  (mode: Mode): Form =>
  ([target, source], scope, evaluator) => {
    const value = evaluator.evaluate(source, scope);
    evaluator.bind(target, value, mode === 'var' ? scope.function : scope, mode);
    return value;
  };

const shortCircuit =
  (isEnough: (value: Value, machine: Machine) => boolean): Form =>
  ([left, right], scope, evaluator) => {
    const value = evaluator.evaluate(left, scope);
    return isEnough(value, evaluator.machine) ? value : evaluator.evaluate(right, scope);
  };

/** A link of a chain such as `a?.b.c()`, of which the rest is skipped once an optional link finds nothing. */
const link =
  (isOptional: boolean, isCall: boolean): Form =>
  ([first, ...rest], scope, evaluator) => {
    const value = evaluator.evaluate(first, scope);
    const isCut = isOptional ? isNothing(value) : evaluator.isChainCut;
    const result = isCut
      ? undefined
      : isCall
        ? evaluator.call(value, rest, scope)
        : evaluator.member(value, rest[0], scope);
    evaluator.isChainCut = isCut;
    return result;
  };

const call: Form = ([callee, ...args], scope, evaluator) => {
  const own = callee && exact(callee);
  if (own?.kind !== 'member' || evaluator.machine.isPython)
    return evaluator.call(evaluator.evaluate(callee, scope), args, scope);
  const owner = evaluator.evaluate(own.object, scope);
  return evaluator.call(evaluator.member(owner, own.key, scope), args, scope, owner);
};

const EXPRESSIONS: Record<string, Form> = {
  and: shortCircuit((value, machine) => !machine.truth(value)),
  or: shortCircuit((value, machine) => machine.truth(value)),
  '??': shortCircuit((value, machine) => (value instanceof Unknown ? machine.truth(value) : !isNothing(value))),
  '?.': link(true, false),
  '?.()': link(true, true),
  'chained .': link(false, false),
  'chained ()': link(false, true),
  call,
  new: call,
  dict: table('dict'),
  object: table('object'),
  '=': assignment('set'),
  ':=': assignment('set'),
  let: assignment('let'),
  var: assignment('var'),
  hoisted: ([, routine], scope, evaluator) => evaluator.evaluate(routine, scope),
  'default export'([source], scope, evaluator) {
    const module = evaluator.evaluate(source, scope);
    return isA(module, 'module') ? memberOf(module, 'default', evaluator.machine) : module;
  },
  await([source], scope, evaluator) {
    const { events } = evaluator.surroundings;
    const promise = evaluator.evaluate(source, scope);
    return events.awaited(() => events.wait(promise));
  },
  update([sign, target, source], scope, evaluator) {
    const { machine } = evaluator;
    const operator = String(evaluator.evaluate(sign, scope));
    const form = listed(EXPRESSIONS, { '||': 'or', '&&': 'and' }[operator] ?? operator);
    const [old, added] = form ? [] : [target, source].map((each) => evaluator.evaluate(each, scope));
    const value = form ? form([target, source], scope, evaluator) : operate(operator, [old, added], machine);
    // Python changes a list in place.
    if (machine.isPython && Array.isArray(old) && Array.isArray(value)) old.splice(0, old.length, ...value);
    evaluator.bind(target, machine.isPython && Array.isArray(old) && Array.isArray(value) ? old : value, scope, 'set');
    return value;
  },
};

let forms: Map<string, Form> | undefined;

type Mode = 'set' | 'let' | 'var';

export class Evaluator {
  isChainCut = false;
  private depth = 0;

  constructor(
    readonly machine: Machine,
    readonly surroundings: Surroundings,
  ) {}

  evaluate(step: Step | undefined, scope: Scope): Value {
    if (!step) return undefined;
    const { machine } = this;
    const { place } = machine;
    machine.world.step();
    if (++this.depth > DEEPEST) machine.unsupported('deep recursion');
    machine.place = { code: scope.code, start: step.start };
    try {
      return this.compute(exact(step), scope);
    } finally {
      this.depth -= 1;
      machine.place = place;
    }
  }

  /** Gives the value of the last statement. */
  run(steps: readonly (Step | undefined)[], scope: Scope): Value {
    for (const step of steps) {
      const hoisted = operandsOf(step, 'hoisted');
      if (hoisted) this.bind(hoisted[0], this.evaluate(hoisted[1], scope), scope, 'let');
    }
    let value: Value;
    for (const step of steps) value = this.evaluate(step, scope);
    return value;
  }

  holds(test: Step | undefined, scope: Scope): boolean {
    const value = this.evaluate(test, scope);
    this.machine.place = { code: scope.code, start: test?.start ?? 0 };
    return this.machine.truth(value);
  }

  member(owner: Value, key: Step | undefined, scope: Scope): Value {
    return memberOf(owner, this.evaluate(key, scope), this.machine);
  }

  /** A key with its value, or one value that is spread. */
  entry(step: Step | undefined, scope: Scope): Value[] {
    return this.values(operandsOf(step, 'entry') ?? [], scope);
  }

  call(callee: Value, args: (Step | undefined)[], scope: Scope, self?: Value): Value {
    if (!args.some((each) => operandsOf(each, 'entry')))
      return this.machine.call(callee, this.values(args, scope), NO_NAMES, self);
    const values = this.values(
      args.filter((each) => !operandsOf(each, 'entry')),
      scope,
    );
    return this.machine.call(
      callee,
      values,
      new Map(args.flatMap((each) => pairsIn(this.entry(each, scope), this.machine))),
      self,
    );
  }

  bind(pattern: Step | undefined, value: Value, scope: Scope, mode: Mode): void {
    const { machine } = this;
    const target = pattern && exact(pattern);
    if (target?.kind === 'name') {
      const { name } = target;
      const home = machine.isPython
        ? mode === 'set'
          ? scope.function
          : scope
        : mode === 'set'
          ? (scope.holderOf(name) ?? scope.module)
          : scope;
      (home.borrowed?.get(name) ?? home).variables.set(name, value);
    } else if (target?.kind === 'member')
      store(this.evaluate(target.object, scope), this.evaluate(target.key, scope), value, machine);
    else if (target?.kind === 'operation') this.destructure(target, value, scope, mode);
    else machine.unsupported('this target of an assignment');
  }

  private destructure({ operator, operands }: Operation, value: Value, scope: Scope, mode: Mode): void {
    const { machine } = this;
    const [first, second] = operands;
    if (operator === 'index') store(this.evaluate(first, scope), this.evaluate(second, scope), value, machine);
    else if (operator === 'default')
      this.bind(first, value === undefined ? this.evaluate(second, scope) : value, scope, mode);
    else if (operator === 'object')
      for (const entry of operands) {
        const [key, target = machine.unsupported('the rest of an object')] = operandsOf(entry, 'entry') ?? [];
        this.bind(target, this.member(value, key, scope), scope, mode);
      }
    else if (operator === 'list' || operator === 'tuple') {
      const items =
        value instanceof Unknown
          ? operands.map((_, index) => machine.unknown([value, `#${index}`]))
          : [...machine.items(value)];
      const spare = items.length - operands.length;
      const hasRest = operands.some((each) => operandsOf(each, 'spread'));
      if (machine.isPython && (hasRest ? spare < -1 : spare !== 0))
        machine.raise('ValueError', 'wrong number of values to unpack');
      for (const each of operands) {
        const [rest] = operandsOf(each, 'spread') ?? [];
        this.bind(rest ?? each, rest ? items.splice(0, spare + 1) : items.shift(), scope, mode);
      }
    } else machine.unsupported('this target of an assignment');
  }

  private values(steps: readonly (Step | undefined)[], scope: Scope): Value[] {
    let values: Value[] = [];
    for (const step of steps) {
      const spread = operandsOf(step, 'spread');
      if (spread) values = this.machine.bounded(values.concat(this.machine.items(this.evaluate(spread[0], scope))));
      else values.push(this.evaluate(step, scope));
    }
    return values;
  }

  private compute(step: Step, scope: Scope): Value {
    const { machine } = this;
    switch (step.kind) {
      case 'operation': {
        forms ??= new Map(Object.entries({ ...DEFINITIONS, ...STATEMENTS, ...EXPRESSIONS }));
        const form = forms.get(step.operator);
        return form
          ? form(step.operands, scope, this)
          : operate(step.operator, this.values(step.operands, scope), machine);
      }
      case 'literal':
        return step.value;
      case 'name': {
        const holder = scope.holderOf(step.name);
        return holder ? holder.variables.get(step.name) : this.surroundings.global(step.name, scope);
      }
      case 'member':
        return this.member(this.evaluate(step.object, scope), step.key, scope);
      case 'text':
        return operate('join', this.values(step.parts, scope), machine);
      case 'list':
        return operate('tuple', this.values(step.items, scope), machine);
      case 'object':
        return this.compute(operation(step, step.fields.length > 0 ? 'fields' : 'object'), scope);
      case 'choice':
        return this.evaluate(step.options[this.holds(step.test, scope) ? 0 : 1], scope);
      case 'branch':
        // Every other statement that is outlined as a branch has a detail.
        return this.run(step.blocks[this.holds(step.test, scope) ? 0 : 1]?.written ?? [], scope);
      case 'assign':
        // The outline of Python's `from module import *` assigns the star.
        if (step.target.kind === 'name' && step.target.name === '*') return undefined;
        return assignment('let')([step.target, step.value], scope, this);
      case 'sequence':
        return this.run(step.statements, scope);
      case 'import':
        return this.surroundings.import(step, scope);
      case 'return':
        throw new Jump('return', step.value ? this.evaluate(step.value, scope) : machine.none);
      case 'throw': {
        const value = step.value ? this.evaluate(step.value, scope) : scope.get('#caught');
        throw new Thrown(isA(value, 'class') ? machine.call(value, []) : value, machine.place);
      }
      default:
        return machine.unsupported(`the code ${scope.code.text.slice(step.start, step.end).slice(0, 40)}`);
    }
  }
}
