import { type EventName, isToolEvent } from '../../model/events.js';
import { compact, type JsonObject } from '../../support/json.js';
import { samplePayload } from '../canonical/samples.js';
import { resultText } from '../common/translate.js';
import type { SampleRequest } from '../types/diagnostics.js';
import { CURSOR_EVENTS } from './payload.js';
import { MCP_PREFIX, TOOLS } from './tools.js';

function sampleCall(event: EventName, call: JsonObject): JsonObject {
  const { tool_name: name, tool_input, tool_use_id, tool_response: response, error, cwd } = call;
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(String(name)) ?? [];
  const own = Object.keys(TOOLS).find((each) => TOOLS[each]?.name === name) ?? name;
  const output = own === 'Shell' ? { exitCode: 0, stdout: resultText(response) } : response;
  return compact({
    tool_name: tool ? MCP_PREFIX + tool : own,
    // A real call may lack this, and then gets its server from the baseline's matchers.
    mcp_server_name: server,
    tool_input,
    tool_use_id,
    cwd,
    ...(event === 'PostToolUse' && { tool_output: JSON.stringify(output), duration: 12 }),
    ...(error && { error_message: error, failure_type: 'error', duration: 12, is_interrupt: false }),
  });
}

function eventFields(
  { project, subject, transcript }: SampleRequest,
  canonical: JsonObject,
): Record<string, JsonObject> {
  const shell = { command: 'echo hi', sandbox: false };
  const mcp = { tool_name: 'sample', tool_input: '{}', mcp_server_name: 'sample' };
  const file = { file_path: `${project}/hookctl-sample.txt` };
  const edit = { ...file, edits: [{ old_string: 'one', new_string: 'two' }] };
  const agent = { subagent_id: 'sample', subagent_type: subject ?? 'generalPurpose', task: 'Count the files' };
  const ending = { status: 'completed', loop_count: 0 };
  const counts = { duration_ms: 12, message_count: 2, tool_call_count: 1, modified_files: [] };
  const context = { context_usage_percent: 85, context_tokens: 108_800, context_window_size: 128_000 };
  return {
    SessionStart: { is_background_agent: false, composer_mode: 'agent' },
    UserPromptSubmit: { prompt: canonical.prompt ?? '', attachments: [] },
    SubagentStart: { ...agent, parent_conversation_id: 'sample', tool_call_id: 'sample', is_parallel_worker: false },
    SubagentStop: {
      ...agent,
      ...ending,
      ...counts,
      description: '',
      summary: 'Done.',
      agent_transcript_path: transcript,
    },
    PreCompact: {
      trigger: subject ?? 'auto',
      ...context,
      message_count: 45,
      messages_to_compact: 30,
      is_first_compaction: true,
    },
    Stop: { ...ending, loop_count: Number(canonical.stop_hook_active === true) },
    SessionEnd: { reason: 'completed', duration_ms: 12, is_background_agent: false, final_status: 'completed' },
    beforeShellExecution: { ...shell, cwd: project },
    afterShellExecution: { ...shell, output: 'hi\n', duration: 12 },
    beforeMCPExecution: { ...mcp, command: 'sample-server' },
    afterMCPExecution: { ...mcp, result_json: '{}', duration: 12 },
    beforeReadFile: { ...file, content: 'one\n', attachments: [] },
    afterFileEdit: edit,
    beforeTabFileRead: { ...file, content: 'one\n' },
    afterTabFileEdit: edit,
    afterAgentResponse: { text: 'Done.' },
    afterAgentThought: { text: 'Thinking.', duration_ms: 12 },
  };
}

export function sample(request: SampleRequest): JsonObject {
  const { event, session, project, transcript } = request;
  const canonical = samplePayload(request);
  return {
    conversation_id: session,
    session_id: session,
    generation_id: 'sample-generation',
    model: 'default',
    hook_event_name: CURSOR_EVENTS[event] ?? event,
    cursor_version: '3.0.0',
    workspace_roots: [project],
    user_email: null,
    transcript_path: transcript,
    ...(isToolEvent(event) ? sampleCall(event, canonical) : eventFields(request, canonical)[event]),
  };
}
