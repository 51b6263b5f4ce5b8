import { type EventName, isToolEvent } from '../../model/events.js';
import { textField } from '../../model/verdict.js';
import { compact, isObject, type JsonObject } from '../../support/json.js';
import { samplePayload } from '../canonical/samples.js';
import { resultText } from '../common/translate.js';
import type { SampleRequest } from '../types/diagnostics.js';
import { copilotInput, nameInPayload, ownNames } from './tools.js';

/** The canonical fields that Copilot sends too. */
const SHARED_FIELDS =
  /^(session_id|cwd|hook_event_name|prompt|source|stop_hook_active|agent_id|agent_type|trigger|custom_instructions|message|title|notification_type|error)$/;

function sampleCall(event: EventName, { tool_name: name, tool_input: given, tool_response }: JsonObject): JsonObject {
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(String(name)) ?? [];
  const [own = ''] = ownNames(String(name));
  if (event === 'PermissionRequest')
    return { toolName: server ? `${server}/${tool}` : own === 'create' ? 'edit' : own, toolInput: given ?? {} };
  const text = resultText(tool_response) + (own === 'bash' ? '\n<shellId: 0 completed with exit code 0>' : '');
  return {
    tool_name: server ? `${server}-${tool}` : nameInPayload(own),
    tool_input: copilotInput(own, given as JsonObject),
    ...(event === 'PostToolUse' && { tool_result: { result_type: 'success', text_result_for_llm: text } }),
  };
}

export function sample(request: SampleRequest): JsonObject {
  const { event, transcript } = request;
  const canonical = samplePayload(request);
  const ending = { transcript_path: transcript, stop_reason: 'end_turn' };
  const own: Partial<Record<EventName, JsonObject>> = {
    SessionStart: { source: canonical.source === 'resume' ? 'resume' : 'new', initial_prompt: 'Say hello.' },
    Stop: ending,
    SubagentStop: { ...ending, agent_name: canonical.agent_type ?? '', last_assistant_message: 'Done.' },
    PreCompact: { transcript_path: transcript },
    SessionEnd: { reason: canonical.reason === 'prompt_input_exit' ? 'user_exit' : 'complete' },
  };
  return {
    ...Object.fromEntries(Object.entries(canonical).filter(([key]) => SHARED_FIELDS.test(key))),
    timestamp: new Date().toISOString(),
    ...own[event],
    ...(isToolEvent(event) && sampleCall(event, canonical)),
  };
}

export const camelCase = (name: string) => name.replace(/_(\w)/g, (_text, letter: string) => letter.toUpperCase());

/** These fields are spelt the same under both names of an event. */
const UNCHANGED = ['stop_hook_active', 'notification_type'];

const inCamelCase = (fields: JsonObject): JsonObject =>
  Object.fromEntries(
    Object.entries(fields).map(([key, value]) => [UNCHANGED.includes(key) ? key : camelCase(key), value]),
  );

export function aliasPayload(payload: JsonObject): JsonObject {
  const { hook_event_name, timestamp, tool_name, tool_input, tool_result, ...others } = payload;
  const tool = textField(payload, 'tool_name');
  return compact({
    timestamp: Date.parse(String(timestamp)),
    toolName: tool && (ownNames(tool)[0] ?? tool),
    toolArgs: tool_input,
    toolResult: isObject(tool_result) ? inCamelCase(tool_result) : undefined,
    ...inCamelCase(others),
  });
}
