// Copilot's payloads as canonical ones.

import { asEvent, type EventName, isToolEvent } from '../../model/events.js';
import { type HookInput, textField } from '../../model/verdict.js';
import { compact, isObject, type JsonObject, valueAt } from '../../support/json.js';
import type { CanonicalCall } from '../common/patch.js';
import { afterCalls, canonicalInput, resultText } from '../common/translate.js';
import type { Translation } from '../types/runtime.js';
import { canonicalCalls, resultOf } from './tools.js';
import { lastAnswer, mcpName, mcpNames, rootSession, siblingCalls, transcriptOf } from './transcript.js';

/** Copilot has each of these events under two names. Under the second, a hook gets its payload in camelCase. */
export const CAMEL_CASE_EVENTS: Readonly<Record<string, string>> = {
  SessionStart: 'sessionStart',
  UserPromptSubmit: 'userPromptSubmitted',
  PreToolUse: 'preToolUse',
  PermissionRequest: 'permissionRequest',
  PostToolUse: 'postToolUse',
  PostToolUseFailure: 'postToolUseFailure',
  SubagentStart: 'subagentStart',
  SubagentStop: 'subagentStop',
  Notification: 'notification',
  PreCompact: 'preCompact',
  Stop: 'agentStop',
  SessionEnd: 'sessionEnd',
};

/** The baseline's name for an event, from either of Copilot's. */
export const eventOf = (own: string) =>
  asEvent(Object.keys(CAMEL_CASE_EVENTS).find((event) => CAMEL_CASE_EVENTS[event] === own) ?? own);

/** Some events come in camelCase under either name. */
export function inSnakeCase(payload: JsonObject): JsonObject {
  const snake = (key: string) =>
    key === 'toolArgs' ? 'tool_input' : key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return Object.fromEntries(Object.entries(payload).map(([key, value]) => [snake(key), value]));
}

const END_REASONS: Record<string, string> = { complete: 'other', error: 'other', user_exit: 'prompt_input_exit' };

/** A request names a kind of permission, or a server and its tool. */
function requestedCall(tool: string, input: JsonObject): CanonicalCall[] {
  const slash = tool.lastIndexOf('/');
  if (slash > 0) return [{ tool_name: mcpName(tool.slice(0, slash), tool.slice(slash + 1)), tool_input: input }];
  const isNewFile = tool === 'edit' && /^create file mode /m.test(textField(input, 'diff') ?? '');
  return isNewFile ? [{ tool_name: 'Write', tool_input: input }] : [];
}

async function callsOf(event: EventName, fields: JsonObject): Promise<CanonicalCall[]> {
  const tool = textField(fields, 'tool_name');
  if (tool === undefined || !isToolEvent(event)) return [];
  const input = isObject(fields.tool_input) ? fields.tool_input : {};
  const special =
    event === 'PermissionRequest'
      ? requestedCall(tool, input)
      : (await mcpNames(tool, textField(fields, 'transcript_path'))).map((name) => ({
          tool_name: name,
          tool_input: input,
        }));
  return special.length > 0 ? special : canonicalCalls(tool, fields.tool_input, textField(fields, 'cwd') ?? '/');
}

async function commonFields(event: EventName, payload: JsonObject): Promise<JsonObject> {
  const fields = inSnakeCase(payload);
  const session = await rootSession(fields);
  const transcript = textField(fields, 'transcript_path') ?? (session && transcriptOf(session));
  const reason = textField(fields, 'reason') ?? '';
  const endedAt = event === 'Stop' && fields.parent_agent_id === undefined && textField(fields, 'timestamp');
  return {
    ...fields,
    ...compact({
      session_id: session,
      transcript_path: transcript,
      last_assistant_message: endedAt && transcript ? await lastAnswer(transcript, endedAt) : undefined,
      source: event === 'SessionStart' && fields.source === 'new' ? 'startup' : undefined,
      reason: event === 'SessionEnd' && Object.hasOwn(END_REASONS, reason) ? END_REASONS[reason] : undefined,
    }),
  };
}

export async function translate(entryEvent: string, payload: JsonObject): Promise<Translation> {
  const event = eventOf(entryEvent);
  const fields = await commonFields(event, payload);
  const calls = await callsOf(event, fields);
  const [first] = calls;
  const withCalls = calls.map((call) => ({ ...fields, ...call }));
  if (first && event === 'PostToolUse') {
    const resultField = (key: string) => valueAt(fields, ['tool_result', key]);
    const result = resultOf(
      first.tool_name,
      resultText(resultField('text_result_for_llm') ?? resultField('textResultForLlm')),
    );
    return { ...afterCalls('copilot', payload, withCalls, result), dialectEvent: event };
  }
  const inputs = (first ? withCalls : [fields]).map((each) => canonicalInput('copilot', event, payload, each));
  // A subagent's prompt is not the user's, and its Stop is not the turn's.
  const isSubagents = fields.parent_agent_id !== undefined && (event === 'Stop' || event === 'UserPromptSubmit');
  return isSubagents ? { event, inputs, dialectOnly: true } : { event, inputs };
}

export async function simultaneousCalls(input: HookInput): Promise<CanonicalCall[]> {
  const transcript = textField(input, 'transcript_path') ?? '';
  const own = valueAt(input, ['hookctl', 'original', 'tool_input']);
  const others = await siblingCalls(transcript, own);
  const calls = others.map(({ name = '', args = {} }) =>
    callsOf('PreToolUse', { ...input, tool_name: name, tool_input: args }),
  );
  return (await Promise.all(calls)).flat();
}
