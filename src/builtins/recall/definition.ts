import * as z from 'zod';
import { FILE_TOOLS } from '../calls/types.js';
import { filePath } from '../option-types.js';
import type { BuiltinDefinition } from '../types.js';
import type { RecallRules } from './digest.js';

const options = z.strictObject({
  notes: filePath.optional().describe('A file that the agent keeps. Its text is given back too.'),
});

export const recall: BuiltinDefinition<z.infer<typeof options>, RecallRules> = {
  options,
  compile: (rules) => ({
    options: rules,
    listeners: [
      { event: 'SessionStart', match: 'resume|compact' },
      { event: 'PostToolUse', match: FILE_TOOLS },
    ],
  }),
};
