import * as z from 'zod';
import { toMilliseconds } from '../../support/duration.js';
import { toList } from '../../support/json.js';
import { duration, oneOrMany, text } from '../option-types.js';
import type { BuiltinDefinition } from '../types.js';
import type { WrapUpRules } from './traces.js';

const options = z.strictObject({
  traces: oneOrMany(text).describe('Files that must be fresh before the turn may end. They are deleted when it does.'),
  fresh: duration.optional().describe('How old a trace may be. Default 900s.'),
  maxBlocks: z
    .int()
    .min(1, 'It must be 1 or more.')
    .optional()
    .describe('Blocks in one turn before it lets go. Default 3.'),
  reason: text.optional().describe('Tells the model how to wrap up.'),
});

export const wrapUp: BuiltinDefinition<z.infer<typeof options>, WrapUpRules> = {
  options,
  compile({ traces, fresh = 900, maxBlocks = 3, reason }, { fail }) {
    const rules: WrapUpRules = { traces: toList(traces), freshMs: toMilliseconds(fresh), maxBlocks, reason };
    if (rules.traces.length === 0) fail(['traces'], '"traces" is empty. Name at least one file.');
    const odd = rules.traces.find((path) => /\*|\/$|\{(?!session\}|project\})/.test(path));
    if (odd)
      fail(['traces'], `the trace "${odd}" must name one file. It may hold ~, {project} and {session}, but no glob.`);
    return { options: rules, listeners: [{ event: 'Stop', cleanup: true }] };
  },
};
