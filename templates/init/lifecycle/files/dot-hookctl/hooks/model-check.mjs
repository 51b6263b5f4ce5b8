// Warns when the session runs on another model than the pinned one. A flag, a variable or /model can cause that.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { input, project, readTranscript, tellUser } from './lib.mjs';

// hookctl holds the baseline's pin in this file.
const { model: pinned } = JSON.parse(readFileSync(join(project, '.claude', 'settings.json'), 'utf8'));

/** Aliases that stand for more than one family of models. */
const FAMILIES = new Map([
  ['default', ['']],
  ['opusplan', ['opus', 'sonnet']],
]);

if (pinned) {
  const fromTranscript = async () =>
    (await readTranscript(input.transcript_path)).findLast(({ type }) => type === 'assistant')?.message.model;
  const used = input.model ?? (await fromTranscript());
  // A pin is an alias such as opus, or a full name, perhaps with a suffix such as [1m].
  const name = pinned.replace(/\[.*\]$/, '');
  const isPinned = (FAMILIES.get(name) ?? [name]).some((part) => used?.includes(part));
  if (used && !isPinned) tellUser(`This session runs on ${used}, but the pinned model is ${pinned}.`);
}
