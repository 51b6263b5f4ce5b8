// Follows a shell script as bash would run it.

import type { AndOr, Case, CompoundList, ParsedScript, Pipeline, SyntaxNode } from 'unbash';
import type { Code } from '../../analysis/scripts/code.js';
import { type Ending, type Process, UNKNOWN, Unsupported, type World } from '../world.js';
import { calculate, isNonZero } from './arithmetic.js';
import { runCommand } from './command.js';
import { holds, matchesGlob } from './conditions.js';
import { fieldsOf, patternOf, textOf } from './expand.js';
import { redirected } from './redirects.js';
import { Jump, Shell, type Status, settled, until } from './state.js';
import { treeOf } from './tree.js';

function run(script: ParsedScript | string, shell: Shell): Status {
  if (typeof script !== 'string') return evaluate(script, shell);
  return shell.with({ isPlaceFixed: true }, () => evaluate(treeOf(script), shell));
}

const asCondition = (node: SyntaxNode, shell: Shell) => shell.with({ isTested: true }, () => evaluate(node, shell));
const succeeds = (node: SyntaxNode, shell: Shell) => settled(asCondition(node, shell)) === 0;

/** An unknown program whose status nothing tests is taken to succeed. */
function checked(status: Status, shell: Shell): Status {
  if (typeof status !== 'number' || status === 0 || shell.isTested) return status;
  shell.status = status;
  const trap = shell.traps.get('ERR');
  if (trap && (!shell.hidden || shell.options.has('E'))) shell.with({ isTested: true }, () => run(trap, shell));
  if (shell.options.has('errexit')) throw new Jump('exit', status);
  return status;
}

function piped({ commands, operators }: Pipeline, shell: Shell): Status {
  const [only] = commands;
  if (only && commands.length === 1) return evaluate(only, shell);
  let { stdin } = shell.streams;
  const statuses = commands.map((command, at) => {
    const pipe = { text: '' };
    const stdout = operators[at] ? ({ text }: { text: string }) => (pipe.text += text) : shell.streams.stdout;
    const inner = shell.subshell({ stdin, stdout, ...(operators[at] === '|&' && { stderr: stdout }) });
    stdin = pipe;
    const status = until('exit', () => evaluate(command, inner));
    if (!operators[at]) shell.place = inner.place;
    return status;
  });
  if (!shell.options.has('pipefail')) return statuses.at(-1) ?? 0;
  return statuses.findLast((status) => status !== 0) ?? 0;
}

function pipeline(node: Pipeline, shell: Shell): Status {
  if (node.prefixes.filter(({ type }) => type === 'Negation').length % 2 === 0)
    return checked(piped(node, shell), shell);
  return Number(settled(shell.with({ isTested: true }, () => piped(node, shell))) === 0);
}

function andOr({ commands, operators }: AndOr, shell: Shell): Status {
  for (const [at, command] of commands.entries()) {
    // Whatever the status was, it is 0 after `|| true`, so nothing need be guessed.
    if (operators[at - 1] === '||' && command.type === 'Command' && /^(true|:)$/.test(command.name?.text ?? ''))
      shell.status = 0;
    else if (at === 0 || (settled(shell.status) === 0) === (operators[at - 1] === '&&'))
      shell.status = operators[at] ? asCondition(command, shell) : evaluate(command, shell);
  }
  return shell.status;
}

function loop(goesOn: () => boolean, body: CompoundList, shell: Shell): Status {
  let status: Status = 0;
  while (goesOn()) {
    try {
      status = evaluate(body, shell);
    } catch (jump) {
      if (!(jump instanceof Jump) || jump.kind === 'exit' || jump.kind === 'return') throw jump;
      if (jump.levels > 1) throw new Jump(jump.kind, 0, jump.levels - 1);
      status = 0;
      if (jump.kind === 'break') break;
    }
  }
  return status;
}

function choose({ word, items }: Case, shell: Shell): Status {
  const subject = textOf(word, shell);
  const item = items.find(({ pattern }) =>
    pattern.some((each) => {
      moveTo(each, shell);
      return matchesGlob(subject, patternOf(each, shell), shell);
    }),
  );
  if (item?.terminator?.includes('&')) throw new Unsupported(item.terminator);
  return item ? evaluate(item.body, shell) : 0;
}

function moveTo({ pos }: SyntaxNode, shell: Shell): void {
  if (!shell.isPlaceFixed) shell.place = { code: shell.code, start: pos };
}

function evaluate(node: SyntaxNode, shell: Shell): Status {
  shell.world.step();
  const number = (inner: Parameters<typeof calculate>[0]) => calculate(inner, shell, (word) => textOf(word, shell));
  switch (node.type) {
    case 'Script':
    case 'CompoundList':
      for (const statement of node.commands) shell.status = evaluate(statement, shell);
      return node.commands.length > 0 ? shell.status : 0;
    case 'Statement':
      if (!node.background) return evaluate(node.command, shell);
      until('exit', () => evaluate(node.command, shell.subshell({ stdin: { text: '' } })));
      return 0;
    case 'Command':
      moveTo(node, shell);
      return checked(runCommand(node, shell, evaluate), shell);
    case 'TestCommand':
      moveTo(node, shell);
      return checked(Number(!holds(node.expression, shell)), shell);
    case 'ArithmeticCommand':
      moveTo(node, shell);
      return checked(Number(!isNonZero(number(node.expression), shell)), shell);
    case 'Pipeline':
      return pipeline(node, shell);
    case 'AndOr':
      return andOr(node, shell);
    case 'If': {
      const branch = [node, ...node.elif].find(({ clause }) => succeeds(clause, shell))?.then ?? node.else;
      return branch ? evaluate(branch, shell) : 0;
    }
    case 'Case':
      return choose(node, shell);
    case 'For': {
      const items = node.wordlist?.flatMap((word) => fieldsOf(word, shell)) ?? [...shell.args];
      const next = () => {
        const item = items.shift();
        if (item !== undefined) shell.set(node.name.value, item);
        return item === UNKNOWN ? shell.guess(`${UNKNOWN} is not empty`) : item !== undefined;
      };
      return loop(next, node.body, shell);
    }
    case 'ArithmeticFor': {
      let rounds = 0;
      const next = () => {
        number(rounds++ === 0 ? node.initialize : node.update);
        const value = number(node.test);
        if (Number.isNaN(value)) throw new Unsupported('a loop of unknown length');
        return value !== 0;
      };
      return loop(next, node.body, shell);
    }
    case 'While':
      return loop(() => succeeds(node.clause, shell) === (node.kind === 'while'), node.body, shell);
    case 'Function':
      shell.functions.set(node.name.value, { body: node.body, code: shell.code });
      return 0;
    case 'BraceGroup':
      return evaluate(node.body, shell);
    case 'Subshell':
      return checked(
        until('exit', () => evaluate(node.body, shell.subshell())),
        shell,
      );
    case 'Redirected':
      return shell.with({ streams: redirected(node.redirects, shell) }, () => evaluate(node.command, shell));
    default:
      throw new Unsupported(node.type);
  }
}

/** `options` are the long names of those that the shell starts with. */
export function runShell(code: Code, process: Process, world: World, options: readonly string[]): Ending {
  const shell = new Shell(code, process, world, run);
  shell.options = new Set(options);
  shell.status = until('exit', () => run(treeOf(code.text), shell));
  const { status: own, place } = shell;
  const status = until('exit', () => {
    run(shell.traps.get('EXIT') ?? '', shell);
    return own;
  });
  return {
    place,
    isGuessed: typeof status !== 'number',
    get status() {
      return settled(status);
    },
  };
}
