import type { Node } from 'jsonc-parser';
import type { Severity } from '../../clients/types/diagnostics.js';
import { tryParseJson } from '../../support/json.js';
import { lineAndColumn } from '../../support/text.js';
import { type Duplicate, duplicateKeys } from '../analysis/duplicate-keys.js';
import { commandsIn } from '../analysis/file-faults.js';
import { brief } from '../brief.js';
import { defineRule } from '../rule.js';

function valueText(property: Node, text: string): string {
  const value = property.children?.[1];
  return value ? text.slice(value.offset, value.offset + value.length) : '';
}

function lossOf({ path, lost, kept }: Duplicate, text: string): { severity: Severity; cost: string } {
  if (valueText(lost, text) === valueText(kept, text)) return { severity: 'info', cost: '' };
  const [command] = commandsIn(tryParseJson(valueText(lost, text)));
  return {
    severity: path[0] === 'hooks' ? 'error' : 'warning',
    cost: command ? `, so \`${brief(command, 80)}\` is lost` : ', so this value is lost',
  };
}

export const duplicateKey = defineRule({
  id: 'duplicate-key',
  // A key is written twice, and the first value is lost.
  description: 'A key is written twice, and the first is lost',
  check: ({ files }) =>
    files.flatMap(({ value, text, format, path: file }) => {
      if (!value || !format.startsWith('json')) return [];
      // Parsing again is slow, and most of these files were written by a program.
      if (text.trimEnd() === JSON.stringify(value, null, 2)) return [];
      const lineOf = ({ offset }: Node) => lineAndColumn(text, offset).line;
      return duplicateKeys(text).map((duplicate) => {
        const { path, lost, kept } = duplicate;
        const { severity, cost } = lossOf(duplicate, text);
        return {
          severity,
          message: `"${path.at(-1)}" is a duplicate key: it is written again on line ${lineOf(kept)}. Only the last counts${cost}.`,
          fix: 'Merge the two.',
          file,
          line: lineOf(lost),
        };
      });
    }),
});
