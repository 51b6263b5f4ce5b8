// Mistakes that leave a step valid and passing, although it tests something other than was meant.

import { samplePayload } from '../clients/canonical/samples.js';
import { TOOL_NAMES } from '../clients/canonical/vocabulary.js';
import type { Fail } from '../support/errors.js';
import { isObject, type KeyPath, valueAt } from '../support/json.js';
import { nearest } from '../support/suggest.js';
import type { CaseStep } from './case-schema.js';

/** The field that says what a tool works on. */
const SUBJECT_FIELDS = new Map([
  ['Bash', 'command'],
  ['NotebookEdit', 'notebook_path'],
  ...['Read', 'Edit', 'Write'].map((tool) => [tool, 'file_path'] as const),
]);

/** `ownTools` are the words of the baseline's matchers, which may name tools that are newer than hookctl. */
export function isKnownTool(tool: string, ownTools: readonly string[]): boolean {
  return /^mcp__.+__./.test(tool) || TOOL_NAMES.includes(tool) || ownTools.includes(tool);
}

function fieldsOf(tool: string): string[] {
  const request = { event: 'PreToolUse', subject: tool, session: '', project: '', transcript: '' } as const;
  const { tool_input: sample } = samplePayload(request);
  return isObject(sample) ? Object.keys(sample) : [];
}

export function checkCall({ tool, input, command }: CaseStep, ownTools: readonly string[], fail: Fail): void {
  if (tool === undefined) return;
  const meant = !isKnownTool(tool, ownTools) && (/shell/i.test(tool) ? 'Bash' : nearest(tool, TOOL_NAMES));
  if (meant) fail(['tool'], `"${tool}" is not a tool. Did you mean "${meant}"?`);
  const [given, known] = [Object.keys({ ...input, ...(command && { command }) }), fieldsOf(tool)];
  const subject = SUBJECT_FIELDS.get(tool);
  for (const field of given.filter((each) => !known.includes(each))) {
    const near = nearest(field, known) ?? subject;
    if (near && !given.includes(near))
      fail(
        ['input', field],
        `this call of ${tool} has "${field}" and no "${near}". Rename the field, or add that one.`,
      );
  }
}

/** A real comment has a space after its `#`, and neither closes a quote nor continues a command. */
function wasPartOf(value: string, dropped: string): boolean {
  const isOpen = (quote: string) => value.split(quote).length % 2 === 0 && dropped.includes(quote);
  return !dropped.startsWith('# ') || /&&|\|/.test(dropped) || isOpen('"') || isOpen("'");
}

export function checkTexts(step: CaseStep, droppedAt: (path: KeyPath) => string | undefined, fail: Fail): void {
  const fields = (['input', 'payload'] as const).flatMap((key) =>
    Object.keys(step[key] ?? {}).map((name) => [key, name]),
  );
  for (const path of [['command'], ['says'], ['result'], ...fields]) {
    const [value, dropped] = [valueAt(step, path), droppedAt(path)];
    if (typeof value === 'string' && dropped && wasPartOf(value, dropped))
      fail(path, `YAML leaves "${dropped}" out of this value. Put the whole value in quotes.`);
  }
}
