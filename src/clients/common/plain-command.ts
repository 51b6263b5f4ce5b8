// A hook's command as a client can run it without hookctl.

import { PROJECT_PLACEHOLDER } from '../../model/command.js';
import type { CommandAction, Scope, ScriptWord } from '../../model/plan.js';
import { isScriptName, scriptsInArguments } from '../../shell/scripts.js';
import { isFile } from '../../support/files.js';
import { join, relative } from '../../support/path.js';
import { homeFolder, isInside } from '../../support/paths.js';
import { shellQuote } from '../../support/text.js';

/** How a client's shell names the project. */
export interface ProjectWords {
  /** For `${CLAUDE_PROJECT_DIR}` in an argument list. */
  folder: string;
  /**
   * A script's path from the project's root, spelt so that it is found from wherever the client starts a hook. Users do
   * not write that spelling, so hookctl can recognise it. Absent for a client that starts every hook at the root.
   */
  fromRoot?(path: string, isArgument: boolean): string;
}

export const IN_PROJECT = '{project}/';

/** One word of an argument list for a shell. Only a script's `~` is the home folder. */
function wordFor(word: string, isScript: boolean, folder: string): string {
  if (isScript && word.startsWith('~/')) return `~/${shellQuote(word.slice(2))}`;
  const parts = word.split(PROJECT_PLACEHOLDER).map((part) => part && shellQuote(part));
  return parts.join(`"${folder}"`) || "''";
}

function wordsOf(argv: readonly string[], folder: string): string[] {
  const scripts = scriptsInArguments(argv).map(({ start }) => start);
  return argv.map((word, index) => wordFor(word, scripts.includes(index), folder));
}

/** An argument list as the shell line that does the same. */
export const commandLineOf = (argv: readonly string[], folder: string) => wordsOf(argv, folder).join(' ');

/** The folder of an action's relative scripts, in a form that works on every machine that shares the baseline. */
export function placeOfScripts({ base, isFixed }: CommandAction, scope: Scope) {
  if (scope.kind === 'project' && !isFixed) return { from: 'project', folder: relative(scope.root, base) } as const;
  if (isInside(homeFolder(), base)) return { from: 'home', folder: relative(homeFolder(), base) } as const;
  return { from: 'anywhere', folder: base } as const;
}

/** A relative script's path, with that folder. `written` is shell text. */
function located(written: string, isArgument: boolean, action: CommandAction, scope: Scope, project: ProjectWords) {
  const { from, folder } = placeOfScripts(action, scope);
  const path = folder ? `${shellQuote(folder)}/${written}` : written;
  if (from !== 'project') return from === 'home' ? `"$HOME"/${path}` : path;
  return project.fromRoot?.(path, isArgument) ?? (isArgument || path.includes('/') ? path : `./${path}`);
}

/** A project's script may not be built yet. A user's hook may mean a script of whichever project it runs in. */
export const isOwnScript = ({ path }: ScriptWord, { base }: CommandAction, scope: Scope) =>
  !path.startsWith('~') && (isFile(join(base, path)) || (scope.kind === 'project' && isScriptName(path)));

/** The command as one shell line, in which a relative script is found from any folder. */
export function plainCommand(action: CommandAction, scope: Scope, project: ProjectWords): string {
  const spell = (script: ScriptWord, written: string) => {
    if (script.path.startsWith(IN_PROJECT))
      return `"${project.folder}"/${shellQuote(script.path.slice(IN_PROJECT.length))}`;
    return isOwnScript(script, action, scope) ? located(written, script.start > 0, action, scope, project) : written;
  };
  const scripts = action.scripts.toSorted((a, b) => b.start - a.start);
  if (action.kind === 'shell')
    return scripts.reduce(
      (line, script) =>
        line.slice(0, script.start) + spell(script, line.slice(script.start, script.end)) + line.slice(script.end),
      action.command,
    );
  return scripts
    .reduce(
      (words, script) => words.with(script.start, spell(script, words[script.start] ?? '')),
      wordsOf(action.argv, project.folder),
    )
    .join(' ');
}
