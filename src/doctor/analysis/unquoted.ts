// The expansions in a hook's command that the shell would split, if the path in them had a space.

import type { Word, WordPart } from 'unbash';
import { DIAGNOSTICS } from '../../clients/index.js';
import { unquotedParts } from '../../shell/values.js';
import type { WordEdit } from '../command-edits.js';
import { type FoundHook, type HookCommand, sourceFileOf } from '../hooks.js';
import type { ScriptPath } from './script-paths.js';

export interface Unquoted extends WordEdit {
  /** The expansion, as a message names it. */
  shown: string;
  /** `here` has a space on this machine. */
  path: 'here' | 'project' | 'plugin';
}

/** These commands behave the same with two words as with one. */
const JOINS_WORDS = /^(echo|eval|:|true)$/;
const IN_PROJECT = /PROJECT_DIR\b|--show-toplevel|^\$(\(pwd\)|\{?PWD\b)/;
const PROJECT_ITSELF = /^\$\{?\w+PROJECT_DIR\b|^(\$\(|`)git rev-parse --show-toplevel/;

const nameOf = ({ text }: WordPart) => /^\$\{?(\w+)/.exec(text)?.[1] ?? '';

function unquoted(word: Word, parts: readonly WordPart[], cause: WordPart): Omit<Unquoted, 'path'> {
  const text = (word.parts ?? []).map((part) => (parts.includes(part) ? `"${part.text}"` : part.text)).join('');
  return { word, text, shown: nameOf(cause) ? `$${nameOf(cause)}` : cause.text };
}

/** A script's path is always meant as one word. */
function inScriptPath({ hook, command, launch, value, fault }: ScriptPath, ci: boolean): Unquoted[] {
  const word = launch.call.words[launch.index];
  if (!word || fault || !value.includes('/')) return [];
  const parts = unquotedParts(word);
  const isOwnPlugin = (part: WordPart) =>
    sourceFileOf(hook)?.isPublished && DIAGNOSTICS[hook.client].plugins?.rootVariables.includes(nameOf(part));
  const causes = [
    ['here', parts.find((part) => !ci && /\s/.test(command.variables.get(nameOf(part)) ?? ''))],
    ['project', parts.find(({ text }) => IN_PROJECT.test(text))],
    ['plugin', parts.find(isOwnPlugin)],
  ] as const;
  const [path, cause] = causes.find(([, part]) => part) ?? [];
  return path && cause ? [{ ...unquoted(word, parts, cause), path }] : [];
}

/** Another word may be meant to split, so only the project's own path counts there. */
function inOtherWord(word: Word, { variables }: HookCommand): Unquoted[] {
  const parts = unquotedParts(word).filter(
    (part) => PROJECT_ITSELF.test(part.text) && (!nameOf(part) || variables.get(nameOf(part)) !== undefined),
  );
  const [cause] = parts;
  return cause ? [{ ...unquoted(word, parts, cause), path: 'project' }] : [];
}

/** `scripts` are the hook's own. */
export function unquotedIn({ command }: FoundHook, scripts: readonly ScriptPath[], ci: boolean): Unquoted[] {
  // PowerShell does not split a variable's value.
  if (!command || command.inPowerShell) return [];
  const named = scripts.map(({ launch }) => launch.call.words[launch.index]);
  const others = command.traces
    .flatMap(({ calls }) => calls)
    .flatMap(({ values: [program = ''], words }) => (JOINS_WORDS.test(program) ? [] : words))
    .filter((word) => !named.includes(word));
  return [
    ...scripts.flatMap((script) => inScriptPath(script, ci)),
    ...others.flatMap((word) => inOtherWord(word, command)),
  ];
}
