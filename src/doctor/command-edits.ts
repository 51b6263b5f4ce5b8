// Changes to the words of a hook's shell command, as advice and as a repair.

import type { Word } from 'unbash';
import { brief } from './brief.js';
import { hasCommand } from './commands.js';
import { fieldRepair, type Repair } from './fix.js';
import { type FoundHook, stepOf } from './hooks.js';

export interface WordEdit {
  word: Word;
  text: string;
}

function offsetsOf(part: string, text: string): number[] {
  const offsets: number[] = [];
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) offsets.push(at);
  return offsets;
}

/** The command as it is declared, with the edits. Undefined when a word cannot be found there, as inside `sh -c`. */
function editedCommand(hook: FoundHook, edits: readonly WordEdit[]): string | undefined {
  const { command } = hook;
  if (!command || command.argv || command.inPowerShell) return undefined;
  const action = stepOf(hook)?.action;
  const declared = action?.kind === 'shell' ? action.command : String(hook.fields.command);
  const words = command.traces[0].calls.flatMap((call) => call.words);
  let [edited, from] = ['', 0];
  for (const { word, text } of edits.toSorted((a, b) => a.word.pos - b.word.pos)) {
    // A baseline's command is analysed with its relative paths resolved, which moves the words after them.
    const [analysed, written] = [offsetsOf(word.text, command.code), offsetsOf(word.text, declared)];
    const start = analysed.length === written.length ? written[analysed.indexOf(word.pos)] : undefined;
    if (start === undefined || !words.includes(word)) return undefined;
    // A word nested in an edited word is left for the next round.
    if (start < from) continue;
    edited += declared.slice(from, start) + text;
    from = start + word.text.length;
  }
  return edited + declared.slice(from);
}

const isInYaml = (hook: FoundHook) => /\.(md|ya?ml)$/.test(hook.place('command').file);

/** Adds a hint on YAML quoting to advice that may produce a command that starts with a quote. */
export function withYamlHint(hook: FoundHook, advice: string): string {
  return isInYaml(hook)
    ? `${advice} In YAML, a command that starts with a quote needs quotes around all of it.`
    : advice;
}

/**
 * The whole command, spelt so that it can be pasted into its file. `inWords` is the fallback when that command cannot
 * be built.
 */
export function adviceFor(hook: FoundHook, edits: readonly WordEdit[], inWords: string): string {
  const command = edits.length > 0 ? editedCommand(hook, edits) : undefined;
  if (command === undefined) return withYamlHint(hook, inWords);
  // A JSON string is valid in YAML and TOML too, but is harder to read.
  const isPlain = isInYaml(hook) && !command.includes('\n');
  const value = isPlain ? `'${command.replaceAll("'", "''")}'` : JSON.stringify(command);
  // A command with a masked secret, or with a part cut or changed, would break the hook when pasted.
  const isShownAsItIs = brief(value, 2000) === value && !hasCommand(value);
  return isShownAsItIs ? `Write the command as ${value}` : withYamlHint(hook, inWords);
}

export function commandRepair(hook: FoundHook, edits: readonly WordEdit[]): Repair | undefined {
  const command = edits.length > 0 ? editedCommand(hook, edits) : undefined;
  const changes = new Set(edits.map(({ word, text }) => `${word.text} as ${text}`));
  return command === undefined
    ? undefined
    : fieldRepair(hook, 'command', command, `wrote ${[...changes].join(', and ')}`);
}
