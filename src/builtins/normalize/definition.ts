import * as z from 'zod';
import { toList } from '../../support/json.js';
import { compileField, fieldNames, toolProblem } from '../calls/options.js';
import { text } from '../option-types.js';
import type { BuiltinDefinition } from '../types.js';
import type { NormalizeRules } from './run.js';

const options = z.strictObject({
  dates: fieldNames.optional().describe('Fields, at any depth, to write as 2025-01-01T00:00:00Z.'),
  dateOrder: z.enum(['mdy', 'dmy']).optional().describe('How to read a date such as 02/03/2025.'),
  values: z
    .record(z.string(), z.record(z.string(), text))
    .optional()
    .describe('For each field, the word for each code.'),
});

export const normalize: BuiltinDefinition<z.infer<typeof options>, NormalizeRules> = {
  options,
  takesMatch: true,
  compile({ dates, dateOrder, values = {} }, { match = 'mcp__.*', fail }) {
    const problem = toolProblem(match);
    if (problem) fail([], `the matcher "${match}" would take no call. ${problem}`);
    const rules: NormalizeRules = {
      dates: toList(dates).map((name) => compileField(name, ['dates'], fail)),
      dateOrder,
      values: Object.entries(values).map(([name, words]) => ({
        field: compileField(name, ['values', name], fail),
        words,
      })),
    };
    if (rules.dates.length + rules.values.length === 0)
      fail([], 'normalize has no field to change. Give it "dates" or "values".');
    return { options: rules, listeners: [{ event: 'PostToolUse', match }] };
  },
};
