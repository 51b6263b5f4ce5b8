import { isToolEvent } from '../../model/events.js';
import { textField } from '../../model/verdict.js';
import { isObject, type JsonObject } from '../../support/json.js';
import { samplePayload } from '../canonical/samples.js';
import { resultText } from '../common/translate.js';
import type { SampleRequest } from '../types/diagnostics.js';
import { CODEX_EVENTS } from './entries.js';
import { PATCH_TOOL } from './tools.js';

export function sample(request: SampleRequest): JsonObject {
  const { error, ...payload } = samplePayload(request);
  const common = {
    ...payload,
    hook_event_name: CODEX_EVENTS[request.event] ?? request.event,
    model: 'gpt',
    turn_id: 'sample-turn',
  };
  if (!isToolEvent(request.event)) return common;
  const { tool_name: tool, tool_input: input, tool_response: response } = payload;
  const after = (result: JsonObject[string]): JsonObject =>
    request.event.startsWith('Post') ? { tool_response: result } : {};
  if (tool !== 'Write' && tool !== 'Edit')
    return { ...common, ...after(Array.isArray(response) ? { content: response } : resultText(response ?? error)) };
  const field = (name: string) => textField(isObject(input) ? input : {}, name) ?? '';
  const lines = (sign: string, name: string) => field(name).replace(/\n$/, '').replace(/^/gm, sign);
  const body =
    tool === 'Write'
      ? `Add File: ${field('file_path')}\n${lines('+', 'content')}`
      : `Update File: ${field('file_path')}\n@@\n${lines('-', 'old_string')}\n${lines('+', 'new_string')}`;
  return {
    ...common,
    tool_name: PATCH_TOOL,
    tool_input: { command: `*** Begin Patch\n*** ${body}\n*** End Patch\n` },
    ...after('Exit code: 0\n'),
  };
}
