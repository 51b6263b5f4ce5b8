// What exit code 0 of a whole line shows about each command in it.

import { type AndOr, type Command, forEachChild, type Pipeline, type Statement, type SyntaxNode } from 'unbash';

export const UNPROVEN = {
  followed: 'another command came after it, which hides its exit code',
  unheeded: 'set -e has no effect in the shell that ran it, so a later command hid its exit code. Join them with &&',
  piped: 'its output was piped, which hides its exit code',
  either: 'it was joined with ||, which hides its exit code',
  negated: 'its exit code was negated with !',
  background: 'it was sent to the background',
  nested: 'it ran inside another command, which hides its exit code',
  foreign: "hookctl does not follow an exit code through that shell's own syntax",
  preempted: 'an earlier exit, exec or trap may have decided the exit code',
};

/** Where a node stands in its line. */
export interface Position {
  /** Why the line can exit 0 although this node fails, or never runs. */
  unproven?: string;
  /** Why the line can exit 0 although this node ends its shell with a failure, or never runs. */
  exitUnproven?: string;
  /** Its exit code is looked at, as before `&&`. The shell ignores `set -e` in all that is inside. */
  isTested?: boolean;
}

/** What earlier commands have set in one shell. */
export interface ShellOptions {
  pipefail: boolean;
  errexit: boolean;
  /** An `exit`, `exec` or `trap` may have decided the exit code. */
  preempted: boolean;
}

/** The position of a node that may not run, or that runs in a shell of its own. */
export function within({ unproven, isTested }: Position, reason?: string): Position {
  return { unproven: unproven ?? reason, exitUnproven: unproven ?? reason, isTested };
}

/** The options that the arguments of `set`, or of a shell, turn on or off. */
export function optionsIn(args: readonly string[]): Partial<ShellOptions> {
  const options: Partial<ShellOptions> = {};
  for (const [at, word] of args.entries()) {
    const before = args[at - 1] ?? '';
    if (/^[-+][a-zA-Z]+$/.test(word)) options.errexit = word.includes('e') ? word.startsWith('-') : options.errexit;
    else if (!/^[-+][a-zA-Z]*o$/.test(before)) break;
    else if (word === 'pipefail' || word === 'errexit') options[word] = before.startsWith('-');
  }
  return options;
}

const isFailure = (code: string | undefined) => Number(code) % 256 > 0;

export function noteEffects(shell: ShellOptions, [program, ...args]: readonly string[], position: Position): void {
  const surelyRan = position.exitUnproven === undefined;
  const { pipefail, errexit } = program === 'set' ? optionsIn(args) : {};
  if (pipefail !== undefined) shell.pipefail = pipefail && (surelyRan || shell.pipefail);
  if (errexit !== undefined) shell.errexit = errexit && (surelyRan || shell.errexit);
  const exitsWell = program === 'exit' && !isFailure(args[0]);
  shell.preempted ||= exitsWell || program === 'trap' || (program === 'exec' && args.length > 0);
}

const isNegated = ({ prefixes }: Pipeline) => prefixes.some(({ type }) => type === 'Negation');

/** Under `set -e`, the shell exits whenever this fails. It does not for `a && b`, nor for a group that ends in that. */
function endsShell(node: SyntaxNode): boolean {
  if (node.type === 'Redirected') return endsShell(node.command);
  if (node.type === 'Pipeline') return !isNegated(node) && (node.commands.length > 1 || node.commands.every(endsShell));
  return node.type === 'Command' || node.type === 'Subshell';
}

/** Whether a node may end the shell, or give a variable another value. */
function interferes(node: SyntaxNode, name: string): boolean {
  const words = node.type === 'Command' ? [node.name, ...node.args].map((word) => word?.text ?? '') : [];
  let isFound =
    /^(Function|For|Select|Arithmetic.*)$/.test(node.type) ||
    (node.type === 'Assignment' && node.name === name) ||
    /^(\.|source|.*\$.*)$/.test(words[0] ?? '') ||
    words.some((word) => /^(exit|exec|trap|eval|return|break|continue)$/.test(word) || word.split('=')[0] === name);
  forEachChild(node, (child) => {
    isFound ||= interferes(child, name);
  });
  return isFound;
}

/** The statements from `at` on end the shell with the exit code before them: `exit $?`, or `code=$?; …; exit $code`. */
function exitWithLast(list: readonly Statement[], at: number): boolean {
  const [first, last] = [list[at], list.at(-1)].map((each) =>
    each?.command.type === 'Command' && !each.background ? each.command : undefined,
  );
  const code = last?.name?.value === 'exit' && (exitCodeOf(last) ?? '$?').replace(/["{}]/g, '');
  if (!code || !first) return false;
  if (first === last) return code === '$?';
  const [saved, ...others] = first && !first.name ? first.prefix : [];
  if (saved?.type !== 'Assignment' || others.length > 0 || code !== `$${saved.name}`) return false;
  return /^\w+=("?)\$\?\1$/.test(saved.text) && !list.slice(at + 1, -1).some((each) => interferes(each, saved.name));
}

export function inList(
  list: readonly Statement[],
  index: number,
  outer: Position,
  shell: ShellOptions & { functions: ReadonlyMap<string, unknown> },
): Position {
  const { background, command } = list[index] as Statement;
  if (background) return within(outer, UNPROVEN.background);
  const mayEnd = shell.errexit && endsShell(command);
  const isPassedOn = shell.functions.size === 0 && exitWithLast(list, index + 1);
  if ((mayEnd && !outer.isTested) || isPassedOn) return { ...outer, unproven: outer.exitUnproven };
  const reason = mayEnd ? UNPROVEN.unheeded : UNPROVEN.followed;
  return index < list.length - 1 ? { ...outer, unproven: outer.unproven ?? reason } : outer;
}

export function inPipeline(node: Pipeline, index: number, outer: Position, shell: ShellOptions): Position {
  if (isNegated(node)) return { ...within(outer, UNPROVEN.negated), isTested: true };
  return within(outer, index < node.commands.length - 1 && !shell.pipefail ? UNPROVEN.piped : undefined);
}

const exitCodeOf = ({ args: [code] }: Command) => code?.text;

/** After `||`, it ends the shell with a failure: `exit`, `exit 1` or `{ echo failed; exit 1; }`. */
export function passesFailureOn(node: SyntaxNode): boolean {
  const group = node.type === 'BraceGroup' ? node.body.commands : [{ command: node, background: false }];
  const commands = group.flatMap(({ command, background }) =>
    command.type === 'Command' && !background ? command : [],
  );
  const last = commands.find(({ name }) => /^(exit|exec|trap|set)$/.test(name?.value ?? ''));
  if (commands.length < group.length || last?.name?.value !== 'exit') return false;
  return isFailure(exitCodeOf(last)) || (last === commands[0] && (exitCodeOf(last) ?? '$?') === '$?');
}

export function inAndOr({ commands, operators }: AndOr, index: number, outer: Position): Position {
  const last = commands.length - 1;
  const isGuarded = index < last && operators.at(-1) === '||' && passesFailureOn(commands[last] as SyntaxNode);
  const lastOr = (isGuarded ? operators.slice(0, -1) : operators).lastIndexOf('||');
  const whole = isGuarded ? outer.exitUnproven : outer.unproven;
  const unproven = whole ?? (lastOr >= 0 && index <= lastOr + 1 ? UNPROVEN.either : undefined);
  return {
    unproven,
    exitUnproven: index === 0 ? outer.exitUnproven : unproven,
    isTested: outer.isTested || index < last,
  };
}
