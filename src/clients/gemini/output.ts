// How Gemini CLI reads the output of a hook that was written for it. The exit code matters only when the output is not
// JSON.

import type { EventName } from '../../model/events.js';
import { isToolEvent, rulesOf } from '../../model/events.js';
import type { Verdict } from '../../model/verdict.js';
import { mergeVerdicts, present, textField } from '../../model/verdict.js';
import type { JsonObject } from '../../support/json.js';
import { isObject, tryParseJson } from '../../support/json.js';
import { asTexts, pickFields } from '../common/fields.js';
import type { HookOutput, Reading } from '../types/runtime.js';
import { canonicalCall } from './tools.js';

export const GEMINI_TOP_FIELDS = [
  'continue',
  'stopReason',
  'suppressOutput',
  'systemMessage',
  'decision',
  'reason',
  'hookSpecificOutput',
];
const READ_SPECIFIC = ['hookEventName', 'additionalContext', 'tool_input'];

function asReply({ code, stdout, stderr }: HookOutput): JsonObject {
  const text = stdout.trim() || stderr.trim();
  const once = tryParseJson(text);
  // A reply that was encoded twice counts too.
  const parsed = typeof once === 'string' ? tryParseJson(once) : once;
  if (parsed !== undefined || !text) return isObject(parsed) ? parsed : {};
  if (code === 1) return {};
  return code === 0 ? { systemMessage: text } : { decision: 'deny', reason: text };
}

function decisionOf(event: EventName, { decision, reason }: JsonObject): Verdict {
  const reasons = asTexts(reason);
  if (event === 'PreToolUse' && decision === 'ask') return { decision: 'ask', reasons, extra: { top: { decision } } };
  if (!rulesOf(event).blocks || event === 'PreCompact' || (decision !== 'deny' && decision !== 'block')) return {};
  return { decision: 'deny', reasons, replacesResult: event.startsWith('PostToolUse') || undefined };
}

export function readGeminiOutput(event: EventName, output: HookOutput, payload: JsonObject): Reading {
  const { loops, context } = rulesOf(event);
  const isUnstartable = output.code === 126 || output.code === 127;
  // Gemini treats the shell's "not found" as a denial. That keeps a tool guarded, but would block every prompt or loop
  // a Stop.
  const reply = isUnstartable && !isToolEvent(event) ? {} : asReply(output);
  const specific = isObject(reply.hookSpecificOutput) ? reply.hookSpecificOutput : {};
  const decision = decisionOf(event, reply);
  // A reason that replaces a tool's result takes the place of the context too.
  const takesContext = context && !loops && event !== 'PreToolUse' && !decision.replacesResult;
  const rewrite = event === 'PreToolUse' && isObject(specific.tool_input) ? specific.tool_input : undefined;

  const verdict = mergeVerdicts([
    decision,
    {
      messages: asTexts(reply.systemMessage),
      contexts: takesContext ? present(textField(specific, 'additionalContext')) : [],
      halt: reply.continue === false ? asTexts(reply.stopReason || reply.reason) : undefined,
      updatedInput: rewrite && canonicalCall({ ...payload, tool_input: rewrite }).tool_input,
      // Gemini ignores unknown fields, so no field can make it discard another hook's block.
      extra: {
        top: pickFields(reply, (name) => name === 'suppressOutput' || !GEMINI_TOP_FIELDS.includes(name)),
        specific: pickFields(specific, (name) => !READ_SPECIFIC.includes(name)),
      },
    },
  ]);
  const failed = isUnstartable || (output.code !== 0 && verdict.decision !== 'deny');
  return { verdict, error: failed ? `it exited with code ${output.code}` : undefined };
}
