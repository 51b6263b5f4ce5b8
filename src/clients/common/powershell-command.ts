// A hook's command as PowerShell can run it without hookctl. That is possible for one program with plain arguments.

import { PROJECT_PLACEHOLDER } from '../../model/command.js';
import type { CommandAction, Scope } from '../../model/plan.js';
import { isPosixShell, isPosixUtility, isPowerShellAlias, needsShebang } from '../../shell/posix-programs.js';
import { basename, join } from '../../support/path.js';
import { IN_PROJECT, isOwnScript, placeOfScripts } from './plain-command.js';
import { keepingExitCode } from './powershell-part.js';

/** How a client's PowerShell names the project. */
export interface PowerShellWords {
  /** The project's folder, for double quotes. */
  folder: string;
  /** The statements that `folder` needs before it. */
  setup?: string;
  startsAtRoot?: true;
  /** The client does not pass a program's exit code on, so even a command that PowerShell can read needs a part. */
  losesExitCode?: true;
}

/** The variable in which a `setup` leaves the folder. */
// biome-ignore lint/suspicious/noTemplateCurlyInString: a variable of PowerShell's
export const FOUND = '${d}';

const WORD = /(?:~\/|\{project\}\/)?(?:[\p{L}\p{N}_./:=@%+,-]|'[^']*'|"[^"$`\\]*")+/gu;
const SAME_IN_BOTH = /^(--?[a-z][\w-]*|[a-z][\w./-]*|\.[\w./-]+|\d+)$/i;

/** The words of a command, with the places by which its scripts are known. None if it is more than words. */
function wordsOf(action: CommandAction): { value: string; start: number }[] {
  if (action.kind === 'exec') return action.argv.map((value, start) => ({ value, start }));
  if (!/^ *$/.test(action.command.replace(WORD, ''))) return [];
  return [...action.command.matchAll(WORD)].map(({ 0: text, index: start }) => ({
    value: text.replace(/'([^']*)'|"([^"]*)"/g, '$1$2'),
    start,
  }));
}

/** Of the programs that are named by a path, a package's has a form for Windows beside it, and some are that system's own. */
function startsOnWindows(program: string): boolean {
  if (program.includes('/')) return /(^|\/)node_modules\/\.bin\/[^/]+$|\.(ps1|cmd|bat|exe)$/i.test(program);
  const lacks = [isPosixShell, isPosixUtility, isPowerShellAlias, needsShebang];
  return !program.includes('=') && !lacks.some((test) => test(basename(program)));
}

/** For double quotes. PowerShell takes typographic quotes for quotes too. */
export const escaped = (text: string) => text.replace(/[`"$“”„]/g, '`$&').replaceAll("'", '$([char]39)');

/** Undefined when PowerShell cannot run the command, or can run it as it is written for sh. */
export function powerShellPart(action: CommandAction, scope: Scope, project: PowerShellWords): string | undefined {
  const words = wordsOf(action);
  const isPlain = words.every(({ value }) => !/[$\p{Cc}]/u.test(value.replaceAll(PROJECT_PLACEHOLDER, '')));
  if (!words[0] || !isPlain || !startsOnWindows(words[0].value)) return undefined;

  function inQuotes({ value, start }: (typeof words)[number]): string {
    const script = action.scripts.find((each) => each.start === start);
    if (script && value.startsWith(IN_PROJECT)) return `${project.folder}/${escaped(value.slice(IN_PROJECT.length))}`;
    if (value.startsWith('~/') && (script || (action.kind === 'shell' && action.command[start] === '~')))
      return `$HOME${escaped(value.slice(1))}`;
    if (!script || !isOwnScript(script, action, scope))
      return action.kind === 'exec'
        ? value.split(PROJECT_PLACEHOLDER).map(escaped).join(project.folder)
        : escaped(value);
    const { from, folder } = placeOfScripts(action, scope);
    const top = { home: '$HOME/', project: project.startsAtRoot ? '' : `${project.folder}/`, anywhere: '' }[from];
    return top + escaped(join(folder, value));
  }

  const spelt = words.map(inQuotes).map((word) => (SAME_IN_BOTH.test(word) ? word : `"${word}"`));
  const isScript = (index: number) => action.scripts.some(({ start }) => start === words[index]?.start);
  const differs = (word: string, index: number) => (isScript(index) ? /^"/ : /[$`]|^"@/).test(word);
  if (!project.losesExitCode && !spelt.some(differs)) return undefined;
  const line = (spelt[0]?.startsWith('"') ? '& ' : '') + spelt.join(' ');
  return keepingExitCode(project.setup && line.includes(project.folder) ? `${project.setup}; ${line}` : line);
}
