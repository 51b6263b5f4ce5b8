import { rulesOf } from '../../model/events.js';
import type { Call } from '../../shell/trace.js';
import { firstBlock } from '../analysis/blocking.js';
import { type HookCode, hookCodes } from '../analysis/hook-code.js';
import { RUN_AS_SCRIPT } from '../analysis/program/flow.js';
import { functionCalled, placesOf } from '../analysis/program/places.js';
import { type Code, contains } from '../analysis/scripts/code.js';
import { nameOf, placeIn, warningsIn } from '../code-findings.js';
import { eventNameFor, protocolOf } from '../hooks.js';
import { defineRule, type RuleFinding } from '../rule.js';

/** Context on a Stop makes the agent continue, as a block does. */
function firstContext({ own, hook }: HookCode): { code: Code; start: number } | undefined {
  if (!protocolOf(hook).replyFields(hook.event).specific?.additionalContext) return undefined;
  const fields = own.flatMap((code) =>
    code.replies.map(({ under, fields }) => ({ code, field: under && fields.get('additionalContext') })),
  );
  return fields.flatMap(({ code, field }) => (field && field.value !== '' ? { code, start: field.start } : []))[0];
}

/** A marker or a counter on disk is another way out of the loop. */
function keepsState({ uses, bare }: Code): boolean {
  return uses.some(({ action }) => action === 'overwrites' || action === 'deletes') || /\btouch\b/.test(bare);
}

/** Where the code calls the function that holds an offset. */
function callersOf(offset: number, { trace, program }: Code): number[] {
  const name = trace?.calls.find((call) => contains(call, offset))?.inFunction;
  if (!program) return trace?.calls.filter(({ values }) => name && values[0] === name).map(({ start }) => start) ?? [];
  const { flow, module } = program;
  return placesOf(flow).flatMap(({ node, frame, tests }) => {
    // Every run passes the test that the file is the script.
    if (tests.some(({ start, end }) => RUN_AS_SCRIPT.test(module.text.slice(start, end)))) return [];
    const callee = functionCalled(node, flow);
    return callee &&
      frame.module === module &&
      flow.homes.get(callee)?.module === module &&
      contains(callee.body, offset)
      ? node.start
      : [];
  });
}

/** A block under a test is a gate, which opens once the agent has done as it was told. */
function isGate({ code, start }: { code: Code; start: number }): boolean {
  const callers = callersOf(start, code);
  return isTested(start, code) || (callers.length > 0 && callers.every((caller) => isTested(caller, code)));
}

function isTested(start: number, code: Code): boolean {
  const { trace, program } = code;
  const isInBranch = ({ conditions, inFunction = '' }: Call) => conditions.trim() !== inFunction;
  if (trace)
    return (
      trace.calls.some((call) => contains(call, start) && isInBranch(call)) ||
      trace.calls.some((call) => call.values[0] === 'exit' && call.start < start && isInBranch(call))
    );
  const from = program
    ? Math.max(0, code.bare.slice(0, start).search(/\b(def|function) (?![\s\S]*\b(def|function) )/))
    : 0;
  return /\bif\b/.test(code.bare.slice(from, start));
}

/** A follow-up that no test decides. The client ends the loop only at its limit. */
function endlessFollowUp({ hook, own, all }: HookCode): RuleFinding[] {
  const { followUp } = protocolOf(hook);
  if (!followUp || hook.fields.loop_limit === 1) return [];
  const { field, counter } = followUp;
  if (all.some((code) => code.bare.includes(counter) || keepsState(code))) return [];
  return own.flatMap((code) => {
    const start = code.replies.map(({ fields }) => fields.get(field)).find((each) => each && each.value !== '')?.start;
    if (start === undefined || isGate({ code, start })) return [];
    const problem = `always replies with "${field}" and never looks at ${counter}, so after every turn the agent is sent round again until the loop limit`;
    return warningsIn(hook, code, [{ start, problem, fix: `Reply with {} when ${counter} is above 0 in the input.` }]);
  });
}

const MEANS_TO_LET_GO =
  /\bnon-?blocking\b|\b(never|not|n't|without) (ever )?(block|forc)\w*|\b(reminder|advisory|informational) only\b|\breleas(e|ing)\b.*\b(turn|deadlock)/i;

/** Context on a Stop costs a further turn, also where the code takes care that it is only one. */
function unmeantTurn(hookCode: HookCode): RuleFinding[] {
  const { hook } = hookCode;
  const given = firstContext(hookCode);
  if (!given) return [];
  const { code, start } = given;
  const reply = code.replies.find(({ fields }) => fields.get('additionalContext')?.start === start);
  const around = firstBlock(hookCode) ? code.text.slice(Math.max(0, start - 300), start + 300) : code.text;
  if (reply?.parent?.fields.has('decision') || !MEANS_TO_LET_GO.test(around)) return [];
  const problem = `means to let the agent stop, but context on ${eventNameFor(hook, hook.event)} sends it round again, as a block does`;
  return warningsIn(hook, code, [{ start, problem, fix: 'Tell the user with "systemMessage" instead.' }]);
}

export const stopLoop = defineRule({
  id: 'stop-loop',
  // A Stop hook blocks, gives context or follows up, and never looks at `stop_hook_active` or `loop_count`, or gives
  // context where it means to let the agent stop. A block that depends on a test is a note, since the agent can clear it.
  description: 'A Stop hook can block without end',
  check: (context) =>
    hookCodes(context).flatMap((hookCode) => {
      const { hook, all, events } = hookCode;
      if (!events.every((event) => rulesOf(event).loops) || !rulesOf(hook.event).blocks || hook.fields.async) return [];
      const refusal = firstBlock(hookCode);
      const block = refusal ?? firstContext(hookCode);
      if (!block) return endlessFollowUp(hookCode);
      if (all.some(({ bare }) => /stop_?hook_?active/i.test(bare))) return unmeantTurn(hookCode);
      return {
        severity: all.some(keepsState) || (refusal && isGate(refusal)) ? 'info' : 'warning',
        message: `${nameOf(hook, block.code)} ${refusal ? 'blocks' : 'sends the agent round again with context on'} ${eventNameFor(hook, hook.event)} and never looks at stop_hook_active, so while its reason holds the agent is never allowed to stop.`,
        fix: 'Exit 0 when stop_hook_active is true in the input.',
        ...placeIn(hook, block.code, block.start),
      };
    }),
});
