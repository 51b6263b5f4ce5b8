import type { EventName } from '../../model/events.js';
import { isToolEvent, rulesOf } from '../../model/events.js';
import type { Json, JsonObject } from '../../support/json.js';
import { join } from '../../support/path.js';
import type { SampleRequest } from '../types/diagnostics.js';
import { SUBJECTS } from './vocabulary.js';

// Hooks act on their input, so every path here is one that does not exist, and every command is harmless.

const AGENT_ID = 'a0123456789abcdef';
export const SAMPLE_PROMPT_ID = 'sample-prompt';
const sampleFile = (project: string) => join(project, 'hookctl-sample.txt');

function toolCall(tool: string, project: string): { input: JsonObject; response: Json } {
  const file = sampleFile(project);
  const task = { description: 'Count files', prompt: 'Count the files', subagent_type: 'general-purpose' };
  const text = (words: string) => [{ type: 'text', text: words }];
  const calls: Record<string, [JsonObject, Json]> = {
    Bash: [{ command: 'echo hi' }, { stdout: 'hi', stderr: '', interrupted: false, isImage: false }],
    Write: [
      { file_path: file, content: 'one\n' },
      { type: 'create', filePath: file, content: 'one\n', structuredPatch: [], originalFile: null },
    ],
    Edit: [
      { file_path: file, old_string: 'one', new_string: 'two', replace_all: false },
      { filePath: file, oldString: 'one', newString: 'two', originalFile: 'one\n', structuredPatch: [] },
    ],
    Read: [{ file_path: file }, { type: 'text', file: { filePath: file, content: 'one\n', numLines: 1 } }],
    Glob: [{ pattern: '**/*.txt' }, { filenames: [], numFiles: 0 }],
    Grep: [{ pattern: 'one' }, { filenames: [], numFiles: 0 }],
    Agent: [task, { status: 'completed', prompt: task.prompt, agentId: AGENT_ID, content: text('Three files.') }],
    Skill: [{ skill: 'sample', args: '' }, { success: true }],
    WebFetch: [
      { url: 'https://example.com/', prompt: 'Summarise the page' },
      { code: 200, result: 'A page.' },
    ],
    WebSearch: [{ query: 'example' }, { query: 'example', results: [] }],
  };
  const [input, response] = (Object.hasOwn(calls, tool) && calls[tool]) || [
    {},
    tool.startsWith('mcp__') ? text('{}') : {},
  ];
  return { input, response };
}

function toolFields(event: EventName, tool: string, project: string): JsonObject {
  const { input, response } = toolCall(tool, project);
  const call = { tool_name: tool, tool_input: input, tool_use_id: 'toolu_hookctl_sample' };
  const extra: Record<string, JsonObject> = {
    PostToolUse: { tool_response: response, duration_ms: 12 },
    PostToolUseFailure: { error: 'Exit code 1', is_interrupt: false, duration_ms: 12 },
    PermissionRequest: { permission_suggestions: [] },
    PermissionDenied: { reason: 'Denied by a rule' },
    PreSkillShellCommand: { command_name: 'sample', command_source: 'projectSettings', invoked_by: 'user' },
  };
  return { ...call, ...extra[event] };
}

function eventFields({ event, project, transcript }: SampleRequest): JsonObject {
  const stop = { stop_hook_active: false, last_assistant_message: 'Done.', background_tasks: [], session_crons: [] };
  const agent = { agent_id: AGENT_ID, agent_type: 'general-purpose' };
  const task = { task_id: '1', task_subject: 'Write tests', task_description: 'Cover the new code' };
  const models = { from_model: 'claude-opus', to_model: 'claude-sonnet', requested_model: 'sonnet', source: 'command' };
  const question = { mcp_server_name: 'sample', mode: 'form' };
  const fields: Record<string, JsonObject> = {
    InstructionsLoaded: { file_path: join(project, 'CLAUDE.md'), memory_type: 'Project' },
    UserPromptExpansion: {
      expansion_type: 'slash_command',
      command_name: 'sample',
      command_args: '',
      command_source: 'projectSettings',
      prompt: '/sample',
    },
    UserPromptSubmit: { prompt: 'Say hello.' },
    Elicitation: { ...question, message: 'Choose one.' },
    ElicitationResult: { ...question, action: 'accept', content: {} },
    PostToolBatch: { tool_calls: [{ ...toolFields('PreToolUse', 'Bash', project), tool_response: 'hi' }] },
    SubagentStart: agent,
    SubagentStop: { ...agent, ...stop, agent_transcript_path: transcript },
    TaskCreated: task,
    TaskCompleted: task,
    TeammateIdle: { teammate_name: 'reviewer', team_name: 'sample' },
    MessageDisplay: { turn_id: 'sample-turn', message_id: 'sample-message', index: 0, final: true, delta: 'Done.' },
    Notification: { message: 'Claude needs your permission' },
    ConfigChange: { source: 'project_settings', file_path: join(project, '.claude', 'settings.json') },
    CwdChanged: { old_cwd: project, new_cwd: project },
    DirectoryAdded: { directory: project },
    FileChanged: { file_path: sampleFile(project), event: 'change' },
    WorktreeCreate: { name: 'hookctl-sample' },
    WorktreeRemove: { worktree_path: join(project, '.claude', 'worktrees', 'hookctl-sample') },
    PreModelSwitch: models,
    PostModelSwitch: models,
    PreCompact: { custom_instructions: null },
    PostCompact: { compact_summary: '<summary>The work so far.</summary>' },
    Interrupt: { source: 'user', reason: 'stop', via: 'terminal' },
    Stop: stop,
    StopFailure: { last_assistant_message: 'API Error: Request rejected (429)' },
  };
  return fields[event] ?? {};
}

export function samplePayload(request: SampleRequest): JsonObject {
  const { event, subject, session, project, transcript } = request;
  const common = {
    session_id: session,
    transcript_path: transcript,
    cwd: project,
    ...(event !== 'SessionStart' && { prompt_id: SAMPLE_PROMPT_ID }),
    permission_mode: 'default',
    hook_event_name: event,
  };
  if (isToolEvent(event)) return { ...common, ...toolFields(event, subject ?? 'Bash', project), ...request.fields };
  const { matchField, values = SUBJECTS[event] } = rulesOf(event);
  const field = (value: string | undefined) => (matchField && value ? { [matchField]: value } : {});
  const chosen = event === 'FileChanged' && subject ? join(project, subject) : subject;
  return { ...common, ...field(values?.[0]), ...eventFields(request), ...field(chosen), ...request.fields };
}
