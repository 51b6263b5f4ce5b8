// The shell's arithmetic. NaN stands for a number that is not known.

import type { ArithmeticExpression, Word } from 'unbash';
import { isKnown, UNKNOWN, Unsupported } from '../world.js';
import type { Shell } from './state.js';

export const OPERATIONS: Record<string, (a: number, b: number) => number | boolean> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => Math.trunc(a / b),
  '%': (a, b) => a % b,
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
};

export function numberOf(text: string, shell: Shell): number {
  shell.world.step();
  if (!isKnown(text)) return Number.NaN;
  if (/^\s*(-?[1-9]\d*|0)?\s*$/.test(text)) return Number(text);
  if (/^[a-z_]\w*$/i.test(text)) return numberOf(shell.get(text) ?? '', shell);
  throw new Unsupported(`the number ${text}`);
}

export function calculate(
  node: ArithmeticExpression | undefined,
  shell: Shell,
  expand: (word: Pick<Word, 'text' | 'parts'>) => string,
): number {
  const of = (inner: ArithmeticExpression) => calculate(inner, shell, expand);
  const holds = (inner: ArithmeticExpression) => isNonZero(of(inner), shell);
  const store = (target: ArithmeticExpression, value: number) => {
    if (target.type !== 'ArithmeticWord' || !/^\w+$/.test(target.value)) throw new Unsupported('an assignment');
    shell.set(target.value, Number.isNaN(value) ? UNKNOWN : String(value));
    return value;
  };
  switch (node?.type) {
    case 'ArithmeticWord': {
      const name = /^\$(\w+|[#?])$/.exec(node.value)?.[1];
      return numberOf(name ? (shell.get(name) ?? '') : expand({ text: node.value, parts: node.parts }), shell);
    }
    case 'ArithmeticCommandExpansion':
      return numberOf(expand({ text: node.text, parts: [{ ...node, type: 'CommandExpansion' }] }), shell);
    case 'ArithmeticGroup':
      return of(node.expression);
    case 'ArithmeticTernary':
      return of(holds(node.test) ? node.consequent : node.alternate);
    case 'ArithmeticUnary': {
      if (node.operator === '!') return Number(!holds(node.operand));
      const value = of(node.operand);
      if (node.operator === '-') return -value;
      if (node.operator.length === 1) break;
      const next = store(node.operand, value + (node.operator === '++' ? 1 : -1));
      return node.prefix ? next : value;
    }
    case 'ArithmeticBinary': {
      const { operator, left, right } = node;
      if (operator === '&&') return Number(holds(left) && holds(right));
      if (operator === '||') return Number(holds(left) || holds(right));
      if (operator === '=') return store(left, of(right));
      const operation = OPERATIONS[operator] ?? OPERATIONS[operator.replace(/=$/, '')];
      if (!operation) break;
      const [a, b] = [of(left), of(right)];
      const value = Number.isNaN(a + b) ? Number.NaN : Number(operation(a, b));
      return operator in OPERATIONS ? value : store(left, value);
    }
  }
  throw new Unsupported('arithmetic');
}

export const isNonZero = (value: number, shell: Shell) =>
  Number.isNaN(value) ? shell.guess(`${UNKNOWN} at ${shell.place.start} is not 0`) : value !== 0;
