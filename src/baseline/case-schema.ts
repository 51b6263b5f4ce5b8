import * as z from 'zod';
import { text } from '../builtins/option-types.js';
import type { Json } from '../support/json.js';

const anything = z.unknown() as z.ZodType<Json>;
const fields = z.record(z.string(), anything);

const step = z.strictObject({
  command: text.optional().describe('A shell command, which the hooks judge and nothing runs.'),
  tool: text.optional().describe("A tool's name, such as Edit or mcp__shop__refund."),
  input: fields.optional().describe("The tool's input. A relative file_path counts from the project."),
  result: anything.optional().describe('What the call returns, if it is allowed.'),
  fails: z.boolean().optional().describe('The call fails, if it is allowed.'),
  on: text.optional().describe('An event to send alone, such as Stop.'),
  payload: fields.optional().describe("Fields to add to the event's payload, such as prompt."),
  expect: z.enum(['allow', 'ask', 'deny', 'block']).optional().describe('The decision. The default is allow.'),
  by: text.optional().describe('The id of the hook that decides so.'),
  says: text.optional().describe('Text that its reason, context or message holds.'),
});

export const casesSchema = z.strictObject({
  cases: z
    .array(
      z.strictObject({
        name: text.describe('What the case shows.'),
        system: z.literal('windows').optional().describe('Gates judge its calls as on Windows, on any system.'),
        steps: z.array(step).min(1, 'Give it a step, such as "- { command: ls }".').describe('In one fresh session.'),
      }),
    )
    .min(1, 'Give it a case, with a "name" and "steps".'),
});

export type CaseStep = z.infer<typeof step>;

/** The JSON Schema for editors. */
export function casesEditorSchema(): { title: string } {
  return {
    ...z.toJSONSchema(casesSchema, { target: 'draft-7', io: 'input', unrepresentable: 'any' }),
    title: 'hookctl cases',
  };
}
