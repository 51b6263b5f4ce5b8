// The tests of `[`, `[[` and `case`.

import type { TestExpression } from 'unbash';
import { resolve } from '../../../support/path.js';
import { compiled, matchesIn, sourceOf, wholeGlob } from '../patterns.js';
import { isKnown, UNKNOWN, Unsupported } from '../world.js';
import { numberOf, OPERATIONS } from './arithmetic.js';
import { patternOf, textOf } from './expand.js';
import { listValue, type Shell } from './state.js';

const COMPARISONS: Record<string, string> = {
  '-eq': '==',
  '-ne': '!=',
  '-lt': '<',
  '-le': '<=',
  '-gt': '>',
  '-ge': '>=',
};
const isBinary = (word = '') => /^(==?|!=|-(eq|ne|lt|le|gt|ge|nt|ot))$/.test(word);
const caseFlag = ({ options }: Shell) => (options.has('nocasematch') ? 'i' : '');

function tested(subject: string, pattern: string, shell: Shell, test: () => boolean): boolean {
  if (!isKnown(subject + pattern)) return shell.guess(`${subject} matches ${pattern}`);
  const isMatch = test();
  shell.world.tested({ subject, pattern, isMatch, place: shell.place });
  return isMatch;
}

export const matchesGlob = (subject: string, pattern: string, shell: Shell) =>
  pattern === '*' || tested(subject, pattern, shell, () => wholeGlob(pattern, caseFlag(shell)).test(subject));

function matchesRegex(subject: string, pattern: string, shell: Shell): boolean {
  shell.variables.set('BASH_REMATCH', listValue(Array(10).fill(UNKNOWN)));
  return tested(subject, pattern, shell, () => {
    const [match] = matchesIn(subject, compiled(sourceOf(pattern, 'extended'), caseFlag(shell)), 'extended');
    shell.variables.set('BASH_REMATCH', listValue([...(match ?? [])].map((group) => group ?? '')));
    return match !== undefined;
  });
}

function unary(operator: string, text: string, shell: Shell): boolean {
  if (operator === '-z') return !unary('-n', text, shell);
  if (operator === '-n')
    return text.replaceAll(UNKNOWN, '') !== '' || (text !== '' && shell.guess(`${UNKNOWN} is not empty`));
  if (operator === '-v') return shell.get(text) !== undefined;
  if (operator === '-t' || operator === '-L' || operator === '-h' || text === '') return false;
  if (!/^-[efdrswxp]$/.test(operator)) throw new Unsupported(`the test ${operator}`);
  const path = resolve(shell.cwd, text);
  if (isKnown(path) && shell.world.file(path)) return operator !== '-d' && operator !== '-p';
  if (`${shell.process.cwd}/`.startsWith(`${path}/`)) return operator !== '-f';
  return shell.guess(`${path} ${operator === '-d' ? 'is a folder' : 'exists'}`);
}

function binary(left: string, operator: string, right: string, shell: Shell): boolean {
  if (/^(==?|!=)$/.test(operator)) return tested(left, right, shell, () => left === right) !== (operator === '!=');
  const compare = OPERATIONS[COMPARISONS[operator] ?? ''];
  if (!compare || !isKnown(left + right)) return shell.guess(`${left} ${operator} ${right}`);
  return Boolean(compare(numberOf(left, shell), numberOf(right, shell)));
}

/** The arguments of `test`. */
export function testHolds(args: readonly string[], shell: Shell): boolean {
  const [first = '', second = '', third = ''] = args;
  if (args.length < 2) return unary('-n', first, shell);
  if (args.length === 3 && isBinary(second)) {
    if (second in COMPARISONS && !(first && third)) return false;
    return binary(first, second, third, shell);
  }
  const at = args.includes('-o', 1) ? args.indexOf('-o', 1) : args.indexOf('-a', 1);
  if (at > 0 && args.length > 3) {
    const holds = testHolds(args.slice(0, at), shell);
    return holds === (args[at] === '-o') ? holds : testHolds(args.slice(at + 1), shell);
  }
  if (first === '!') return !testHolds(args.slice(1), shell);
  // An empty variable without quotes leaves the operator alone, which is an error.
  if (args.length === 2) return !isBinary(first) && !isBinary(second) && unary(first, second, shell);
  throw new Unsupported(`test ${args.join(' ')}`);
}

export function holds(node: TestExpression, shell: Shell): boolean {
  switch (node.type) {
    case 'TestGroup':
      return holds(node.expression, shell);
    case 'TestNot':
      return holds(node.operand, shell) !== (node.negations.length % 2 === 1);
    case 'TestLogical':
      return node.operands[node.operator === '&&' ? 'every' : 'some']((each) => holds(each, shell));
    case 'TestUnary':
      return unary(node.operator, textOf(node.operand, shell), shell);
    case 'TestBinary': {
      const { operator, right } = node;
      const left = textOf(node.left, shell);
      if (operator === '=~') return matchesRegex(left, patternOf(right, shell), shell);
      if (!/^(==?|!=)$/.test(operator)) return binary(left, operator, textOf(right, shell), shell);
      return matchesGlob(left, patternOf(right, shell), shell) !== (operator === '!=');
    }
  }
}
