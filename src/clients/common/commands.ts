import { isAbsolute, relative } from 'node:path';
import { PROJECT_PLACEHOLDER, resolvedArguments, resolvedCommand } from '../../model/command.js';
import { batchesOf, type CommandAction, type Scope, type Step } from '../../model/plan.js';
import { commandFor } from '../../store/scope.js';
import type { JsonObject } from '../../support/json.js';
import { isInside } from '../../support/paths.js';
import { shellQuote } from '../../support/text.js';

// What the adapters share in writing entries. These command lines are committed by users and must never change.

// biome-ignore lint/suspicious/noTemplateCurlyInString: a shell expansion
export const USER_RUN_SCRIPT = '${XDG_CONFIG_HOME:-$HOME/.config}/hookctl/run';

/** Keeps a missing or damaged `run` script from blocking a tool or looping a Stop. */
export const EXIT_FOR_CHAIN = '|| exit 1';
/** The hook's exit 2 travels as 75, which no accident of the shell produces. */
export const EXIT_FOR_STANDALONE = '|| exit $(($? == 75 ? 2 : 1))';

export function chainCommand(script: string, client: string, event: string): string {
  return `sh "${script}" ${client} ${event} ${EXIT_FOR_CHAIN}`;
}

export function standaloneCommand(
  script: string,
  client: string,
  event: string,
  id: string,
  ending = EXIT_FOR_STANDALONE,
): string {
  return `sh "${script}" ${client} ${event} --hook ${shellQuote(id)} ${ending}`;
}

/** Covers starting Node, and ending a hook that timed out. */
export const MARGIN_SECONDS = 5;

/** Long enough for every hook of the chain to use its whole timeout. */
export function chainSeconds(steps: readonly Step[]): number {
  const timed = steps.filter(({ action, timeoutMs }) => action.kind !== 'builtin' || timeoutMs > 0);
  const slowest = batchesOf(timed).map((batch) => Math.max(...batch.map(({ timeoutMs }) => timeoutMs)) + 500);
  return Math.ceil(slowest.reduce((sum, ms) => sum + ms, 0) / 1000) + MARGIN_SECONDS;
}

/** A command's handler fields without hookctl, with its scripts found through the client's own variable. */
export function plainCommand(action: CommandAction, scope: Scope, projectInShell: string): JsonObject {
  const surroundings = { project: scope.root, session: '' };
  const inProject = (file: string) =>
    scope.kind === 'project' && isInside(scope.root, file) ? relative(scope.root, file) : file;
  if (action.kind === 'shell') {
    const spell = (file: string) =>
      (isAbsolute(inProject(file)) ? '' : `"${projectInShell}"/`) + shellQuote(inProject(file));
    return { command: resolvedCommand(action, surroundings, spell) };
  }
  const spell = (file: string) => (isAbsolute(inProject(file)) ? file : `${PROJECT_PLACEHOLDER}/${inProject(file)}`);
  const [command = '', ...args] = resolvedArguments(action, surroundings, spell);
  return { command, args };
}

/** The same as one shell line, for a client that has no exec form. */
export function plainShellCommand(action: CommandAction, scope: Scope, projectInShell: string): string {
  const { command, args } = plainCommand(action, scope, projectInShell);
  if (!Array.isArray(args)) return String(command);
  const spell = (word: unknown) =>
    String(word)
      .split(PROJECT_PLACEHOLDER)
      .map((part) => part && shellQuote(part))
      .join(`"${projectInShell}"`) || "''";
  return [command, ...args].map(spell).join(' ');
}

/** The way out, for an entry that denies because it could not run the `run` script. */
export function brokenRunScript(scope: Scope): string {
  return `a fail-closed hook guards this tool, but the run script of hookctl is missing or damaged. Ask the user to restore it with: ${commandFor(scope, 'apply')}`;
}

/** Whether a file's bytes name a `run` script. Unlike a look at its entries, this works on a file that does not parse. */
export const namesRunScript = (bytes: Buffer | undefined) => bytes?.includes('hookctl/run');
