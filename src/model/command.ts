import { isFile } from '../support/files.js';
import { expandPath, type PathContext } from '../support/paths.js';
import { shellQuote } from '../support/text.js';
import type { CommandAction } from './plan.js';

type ScriptContext = Omit<PathContext, 'base'>;

/** The action's script words that name a file, last first, so that replacing one does not move the next. */
export function scriptFiles(action: CommandAction, surroundings: ScriptContext) {
  return action.scripts
    .map((word) => ({ ...word, file: expandPath(word.path, { ...surroundings, base: action.base }) }))
    .filter(({ file }) => isFile(file))
    .sort((a, b) => b.start - a.start);
}

/** A shell command with absolute paths for its scripts, so that it works from any folder. */
export function resolvedCommand(
  action: Extract<CommandAction, { kind: 'shell' }>,
  surroundings: ScriptContext,
  spell: (file: string, start: number) => string = shellQuote,
): string {
  return scriptFiles(action, surroundings).reduce(
    (command, { start, end, file }) => command.slice(0, start) + spell(file, start) + command.slice(end),
    action.command,
  );
}

/** An argument list with absolute paths for its scripts. `${CLAUDE_PROJECT_DIR}` is left unexpanded. */
export function resolvedArguments(
  action: Extract<CommandAction, { kind: 'exec' }>,
  surroundings: ScriptContext,
  spell: (file: string) => string = String,
): string[] {
  return scriptFiles(action, surroundings).reduce(
    (argv, { start, file }) => argv.with(start, spell(file)),
    action.argv,
  );
}

// biome-ignore lint/suspicious/noTemplateCurlyInString: the client's placeholder
export const PROJECT_PLACEHOLDER = '${CLAUDE_PROJECT_DIR}';
