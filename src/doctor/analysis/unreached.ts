// The parts of a program that one hook's runs never enter: those for another agent, and those behind a flag that the hook's
// command does not give.

import { CLIENTS } from '../../clients/index.js';
import { basename } from '../../support/path.js';
import { type FoundHook, stepOf } from '../hooks.js';
import { childrenOf, type Node } from './program/tree.js';
import { type Code, contains, type Span } from './scripts/code.js';

const AGENTS = ['Claude', 'Codex', 'Copilot', 'Cursor', 'Gemini', 'OpenCode', 'Windsurf'];
const NEGATION = /^(!|not +)/;
const MAY_BE_FALSE = /!|\|\||\b(not|or|None|null|undefined|[Ff]alse)\b/;
const FLAG_IN_ARGUMENTS = /^(?:process\.argv\.includes\(["'](--[\w-]+)["']\)|["'](--[\w-]+)["'] in sys\.argv)$/;

/** The text of the tests that a run has passed when it gets to an offset. */
function testsPassed(nodes: readonly Node[], offset: number, text: string): string[] {
  const sourceOf = ({ start, end }: Span) => text.slice(start, end);
  return nodes.flatMap((node) => {
    if (node.kind === 'function') return contains(node, offset) ? testsPassed(node.body.statements, offset, text) : [];
    if (node.kind !== 'branch') return contains(node, offset) ? testsPassed(childrenOf(node), offset, text) : [];
    const test = node.test ? sourceOf(node.test) : '';
    const [first] = node.blocks;
    const entered = node.blocks.find((block) => contains(block, offset));
    if (entered) return [entered === first ? test : '', ...testsPassed(entered.statements, offset, text)];
    const hasLeft = node.end <= offset && first?.statements.at(-1)?.kind === 'return' && !/&&|\band\b/.test(test);
    return hasLeft && NEGATION.test(test) ? test.replace(NEGATION, '') : [];
  });
}

function asksForOtherAgent(test: string, hook: FoundHook): boolean {
  // A baseline's hook runs under every client.
  if (stepOf(hook)) return false;
  const named = AGENTS.filter((name) => new RegExp(name, 'i').test(test));
  return named.length > 0 && !named.some((name) => CLIENTS[hook.client].title.includes(name));
}

/** The flag without which a test is false. */
function flagNeededBy(test: string, { bare }: Code): string | undefined {
  const [, ofNode, ofPython] = FLAG_IN_ARGUMENTS.exec(test) ?? [];
  const option = /^args\.(\w+)$/.exec(test)?.[1]?.replaceAll('_', '-');
  const isSwitch = option && new RegExp(`["']--${option}["'],\\s*action=["']store_true`).test(bare);
  return isSwitch ? `--${option}` : (ofNode ?? ofPython);
}

export function isUnreached(offset: number, code: Code, hook: FoundHook): boolean {
  if (!code.program) return false;
  const command = hook.command?.code ?? '';
  const lacksFlag = (test: string) => {
    const flag = flagNeededBy(test, code);
    // A wrapper may add flags of its own.
    return flag && code.file && command.includes(basename(code.file)) && !command.includes(flag);
  };
  return testsPassed(code.program.module.tree.body.statements, offset, code.text)
    .filter((test) => !MAY_BE_FALSE.test(test))
    .flatMap((test) => test.split(/ +(?:and|&&) +/))
    .some((test) => asksForOtherAgent(test, hook) || lacksFlag(test));
}
