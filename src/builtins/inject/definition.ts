import * as z from 'zod';
import { filePath, text } from '../option-types.js';
import type { BuiltinDefinition } from '../types.js';
import type { InjectRules } from './run.js';

const EVENTS = ['SessionStart', 'UserPromptSubmit'] as const;

const options = z.strictObject({
  file: filePath.optional().describe('A file of standing instructions, read afresh each time.'),
  text: text.optional().describe('The instructions themselves.'),
  everyPrompt: z.boolean().optional().describe('Also give them with each prompt.'),
});

export const inject: BuiltinDefinition<z.infer<typeof options>, InjectRules> = {
  options,
  compile({ file, text: given, everyPrompt }, { base, read, fail }) {
    if ((file === undefined) === (given === undefined)) fail([], 'inject needs exactly one of "file" and "text".');
    // Such a file belongs to a project or a session that is not known yet, and may well not exist.
    const isOptional = file !== undefined && /\{(project|session)\}/.test(file);
    const context = isOptional ? undefined : (given ?? read(file ?? '').text).trim();
    const contextSize = context?.length ?? Number.POSITIVE_INFINITY;
    const rules: InjectRules = { file, text: given, base, isOptional };
    return {
      options: rules,
      listeners: (everyPrompt ? EVENTS : EVENTS.slice(0, 1)).map((event) => ({ event, contextSize, context })),
    };
  },
};
