import type { EventName } from '../../model/events.js';
import { rulesOf } from '../../model/events.js';
import { textField, type Verdict } from '../../model/verdict.js';
import { isObject, type JsonObject, tryParseJson } from '../../support/json.js';
import { REPLACES_RESULT } from '../shared/translate.js';
import type { HookOutput, Reading } from '../types/runtime.js';
import { canonicalCall } from './tools.js';

const listOf = (text: string | undefined) => (text ? [text] : []);

/** Gemini takes text that is not JSON as a message, or as a denial after any exit code but 0 and 1. */
function asReply({ code, stdout, stderr }: HookOutput): JsonObject {
  const text = stdout.trim() || stderr.trim();
  const parsed = tryParseJson(text);
  if (isObject(parsed)) return parsed;
  if (!text || code === 1) return {};
  return code === 0 ? { systemMessage: text } : { decision: 'deny', reason: text };
}

/** Reads the output of a hook that was written for Gemini CLI, as that client does. */
export function readGeminiOutput(event: EventName, output: HookOutput, payload: JsonObject): Reading {
  // The shell's own "not found" and "not executable" would block every prompt, or loop a Stop.
  if (output.code === 126 || output.code === 127) return { verdict: {}, error: `it exited with code ${output.code}` };
  const reply = asReply(output);
  const specific = isObject(reply.hookSpecificOutput) ? reply.hookSpecificOutput : {};
  const { blocks, loops } = rulesOf(event);
  const takesContext = !loops && event !== 'PreToolUse' && rulesOf(event).context;
  const verdict: Verdict = {
    messages: listOf(textField(reply, 'systemMessage')),
    contexts: takesContext ? listOf(textField(specific, 'additionalContext')) : [],
    halt: reply.continue === false ? listOf(textField(reply, 'stopReason')) : undefined,
  };
  if (blocks && (reply.decision === 'deny' || reply.decision === 'block')) {
    Object.assign(verdict, { decision: 'deny', reasons: listOf(textField(reply, 'reason')) });
    if (event.startsWith('PostToolUse')) verdict.extra = REPLACES_RESULT;
  }
  if (event === 'PreToolUse' && reply.decision === 'ask')
    Object.assign(verdict, { decision: 'ask', reasons: listOf(textField(reply, 'reason')) });
  if (event === 'PreToolUse' && isObject(specific.tool_input) && isObject(payload.tool_input)) {
    verdict.updatedInput = canonicalCall({
      ...payload,
      tool_input: { ...payload.tool_input, ...specific.tool_input },
    }).tool_input;
  }
  const failed = output.code !== 0 && verdict.decision !== 'deny';
  return { verdict, error: failed ? `it exited with code ${output.code}` : undefined };
}
