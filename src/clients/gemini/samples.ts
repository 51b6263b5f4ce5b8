import { type EventName, isToolEvent } from '../../model/events.js';
import type { JsonObject } from '../../support/json.js';
import { samplePayload } from '../canonical/samples.js';
import { resultText } from '../common/translate.js';
import type { SampleRequest } from '../types/diagnostics.js';
import { GEMINI_EVENTS } from './runtime.js';
import { geminiInput, TOOLS } from './tools.js';

function sampleCall(
  event: EventName,
  { tool_name: tool, tool_input: input, tool_response: response, error }: JsonObject,
): JsonObject {
  const [, server, name] = /^mcp__(.+?)__(.+)$/.exec(String(tool)) ?? [];
  const own = Object.keys(TOOLS).find((candidate) => TOOLS[candidate]?.name === tool) ?? String(tool);
  const call: JsonObject =
    server && name
      ? { tool_name: `mcp_${server}_${name}`, mcp_context: { server_name: server, tool_name: name } }
      : { tool_name: own };
  const text = resultText(response);
  const results: Record<string, JsonObject> = {
    PostToolUse: {
      tool_response: {
        llmContent: tool === 'Bash' ? `Output: ${text}\nProcess Group PGID: 1` : text,
        returnDisplay: text,
      },
    },
    PostToolUseFailure: { tool_response: { llmContent: resultText(error), error: { message: resultText(error) } } },
  };
  return { ...call, tool_input: geminiInput(call, input as JsonObject), ...results[event] };
}

export function sample(request: SampleRequest): JsonObject {
  const { event } = request;
  const { permission_mode, last_assistant_message, background_tasks, session_crons, ...payload } =
    samplePayload(request);
  const common = { hook_event_name: GEMINI_EVENTS[event] ?? event, timestamp: new Date().toISOString() };
  if (event === 'Stop') return { ...payload, ...common, prompt: 'Say hello.', prompt_response: 'Done.' };
  if (!isToolEvent(event)) return { ...payload, ...common };
  return {
    session_id: request.session,
    transcript_path: request.transcript,
    cwd: request.project,
    ...common,
    ...sampleCall(event, payload),
  };
}
