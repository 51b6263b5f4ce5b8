import * as z from 'zod';
import type { Fail } from '../../support/errors.js';
import { toList } from '../../support/json.js';
import { compilePatterns, flawsIn, patternFields, patterns, toolsOf } from '../calls/options.js';
import { SHELL_TOOLS } from '../calls/types.js';
import { withPlainForms } from '../calls/typography.js';
import { DEFAULT_MAX_BLOCKS, filePath, maxBlocks, oneOrMany, regexText, text } from '../option-types.js';
import type { BuiltinDefinition, Listener } from '../types.js';
import type { WorkflowRules, WorkflowState } from './machine.js';

const stateId = z.union([z.int().min(0), z.string().regex(/^\w[\w.-]*$/, 'Use a number or one word.')]);

const state = z.strictObject({
  id: stateId,
  description: text.describe('What is done in this state. The model reads it.'),
  when: patterns.optional().describe('The call that enters it. Without one: hookctl workflow enter ID.'),
  next: oneOrMany(stateId).optional().describe('The states that may follow. With none, the run ends here.'),
  skippable: z.boolean().optional().describe('What follows this state may also be entered without it.'),
  waits: z
    .boolean()
    .optional()
    .describe('Under mustFinish, the turn may end here, so that the agent can ask the user.'),
  allow: z
    .union([patterns, z.array(z.never())])
    .optional()
    .describe('The only other calls that pass while the run is in this state.'),
});

const start = z.strictObject({
  skill: text.optional().describe('A skill, whether the user types it or the model starts it.'),
  prompt: regexText.optional().describe("A regex on the user's prompt."),
  ...patternFields,
});

const rulesSchema = z.strictObject({
  start: z
    .union([start, z.array(z.strictObject(patternFields)).min(1, 'It must not be empty.')])
    .optional()
    .describe('What begins a run. Without it, the workflow is always on.'),
  states: z.array(state).min(1, 'It needs at least one state.'),
  mustFinish: z.boolean().optional().describe('Send the model back when it ends its turn in the middle of a run.'),
  maxBlocks,
});

const options = rulesSchema.partial().extend({
  rules: filePath.optional().describe('A JSON file that holds "start" and "states". hookctl only reads it.'),
});

type RulesSpec = z.infer<typeof rulesSchema>;

function checkGraph(states: readonly WorkflowState[], fail: Fail): void {
  const ids = states.map(({ id }) => id);
  for (const [index, { id }] of states.entries()) {
    if (ids.indexOf(id) < index) fail(['states', index, 'id'], `two states have the id ${id}. Give each its own.`);
  }
  for (const [index, { id, next }] of states.entries()) {
    const unknown = next.find((other) => !ids.includes(other));
    if (unknown !== undefined)
      fail(
        ['states', index, 'next'],
        `"next" of state ${id} names ${unknown}, which is not a state. Choose from: ${ids.join(', ')}.`,
      );
  }
  const reached = new Set(ids.slice(0, 1));
  for (const id of reached) for (const other of states[ids.indexOf(id)]?.next ?? []) reached.add(other);
  const lost = ids.findIndex((id) => !reached.has(id));
  if (lost >= 0)
    fail(
      ['states', lost],
      `state ${ids[lost]} cannot be reached from state ${ids[0]}. Add it to a state's "next", or remove it.`,
    );
}

function compileStart(spec: RulesSpec['start'], fail: Fail): WorkflowRules['start'] {
  if (!spec) return undefined;
  if (Array.isArray(spec)) return { calls: compilePatterns(spec, ['start'], fail) };
  if (Object.keys(spec).length === 0)
    fail(['start'], '"start" is empty. Give it "skill", "prompt" or a call pattern, or remove it.');
  const { skill, prompt, ...call } = spec;
  const calls = Object.keys(call).length > 0 ? compilePatterns(call, ['start'], fail) : [];
  return { skill: skill?.replace(/^\//, ''), prompt: prompt && withPlainForms(prompt), calls };
}

function compileRules(spec: RulesSpec, fail: Fail): WorkflowRules {
  const states = spec.states.map(({ id, description, when, next, skippable = false, waits, allow }, index) => ({
    id: String(id),
    description,
    when: compilePatterns(when, ['states', index, 'when'], fail, { changes: true, restricts: true }),
    next: toList(next).map(String),
    skippable,
    waits: waits || undefined,
    allow: allow && compilePatterns(allow, ['states', index, 'allow'], fail, { beforehand: true }),
  }));
  checkGraph(states, fail);
  return { start: compileStart(spec.start, fail), states };
}

/** What a turn's end means for a run. `mustFinish` and `maxBlocks` may stand in the baseline or in the rules' file. */
function compileEnding(spec: Partial<RulesSpec>, { states }: WorkflowRules, fail: Fail) {
  const canEnd = states.some(({ next }) => next.length === 0);
  if (spec.mustFinish && !canEnd)
    fail(['mustFinish'], 'no run can finish, because every state has a "next". Remove "mustFinish", or add an end.');
  if (spec.maxBlocks !== undefined && !spec.mustFinish)
    fail(['maxBlocks'], '"maxBlocks" has no meaning without "mustFinish: true". Add that.');
  return {
    maxBlocks: spec.mustFinish ? (spec.maxBlocks ?? DEFAULT_MAX_BLOCKS) : undefined,
    hearsStop: canEnd,
  };
}

function listenersOf({ start: trigger, states }: WorkflowRules): Listener[] {
  const steps = states.flatMap(({ when }) => (when.length > 0 ? when : [{ tool: SHELL_TOOLS }]));
  const starts = [...(trigger?.calls ?? []), ...(trigger?.skill ? [{ tool: 'Skill' }] : [])];
  const guarded = states.some(({ allow }) => allow) ? undefined : toolsOf(steps);
  const isTyped = trigger?.skill || trigger?.prompt;
  const awaited = [...(trigger?.calls ?? []), ...states.flatMap(({ when }) => when)];
  const flaws = flawsIn([...awaited, ...states.flatMap(({ allow = [] }) => allow)], awaited);
  return [
    ...(isTyped ? [{ event: 'UserPromptSubmit', failClosed: true, seesFinalInput: true } as const] : []),
    { event: 'PreToolUse', match: guarded, failClosed: true, seesFinalInput: true, flaws },
    // The shell is for `hookctl workflow`, which the dispatcher carries out where the agent's shell could not.
    { event: 'PostToolUse', match: toolsOf([...steps, ...starts, { tool: SHELL_TOOLS }]), failClosed: true },
    { event: 'PostToolUseFailure', match: SHELL_TOOLS, failClosed: true },
  ];
}

export const workflow: BuiltinDefinition<z.infer<typeof options>, WorkflowRules> = {
  options,
  compile({ rules: file, start: trigger, states, ...ending }, { fail, readJson }) {
    if (file && (states || trigger))
      fail(
        ['rules'],
        'a workflow takes "rules", or else "start" and "states". Move these into the file, or remove "rules".',
      );
    const source = file
      ? readJson(file, rulesSchema)
      : {
          value: {
            start: trigger,
            states: states ?? fail([], 'a workflow needs "states", or "rules" with a file that holds them.'),
          },
          fail,
        };
    const rules = compileRules(source.value, source.fail);
    const failInEnding: Fail = (at, message) => (String(at[0]) in ending ? fail : source.fail)(at, message);
    const { hearsStop, ...limit } = compileEnding({ ...source.value, ...ending }, rules, failInEnding);
    // It follows the ordinary Stop hooks, to know whether the turn really ends.
    const atStop: Listener[] = hearsStop ? [{ event: 'Stop', seesFinalInput: true }] : [];
    return { options: { ...rules, ...limit }, listeners: [...listenersOf(rules), ...atStop] };
  },
};
