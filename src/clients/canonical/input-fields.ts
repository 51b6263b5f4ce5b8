// Every field of the canonical input. A test compares these tables with the types of the pinned Claude Code.

import { fieldLists } from '../common/input-fields.js';

export const COMMON_FIELDS =
  `hook_event_name session_id transcript_path cwd prompt_id permission_mode agent_id agent_type
  effort model context_window`.split(/\s+/);

const CALL = 'tool_name tool_input tool_use_id';
const STOP = 'stop_hook_active last_assistant_message background_tasks session_crons';
const TASK = 'task_id task_subject task_description teammate_name team_name';
const MODELS = `from_model to_model requested_model source context_tokens prompt_cache_warm cache_ttl
  estimated_cache_write_usd pricing`;

export const EVENT_FIELDS = fieldLists({
  Setup: 'trigger',
  SessionStart: `source session_title seconds_since_last_response context_tokens prompt_cache_likely_expired
    estimated_cache_write_usd`,
  InstructionsLoaded: 'file_path memory_type load_reason globs trigger_file_path parent_file_path',
  UserPromptExpansion: 'expansion_type command_name command_args command_source prompt',
  PreSkillShellCommand: `${CALL} command_name command_source invoked_by`,
  UserPromptSubmit: 'prompt source session_title attachments',
  PreToolUse: `${CALL} mcp_server`,
  PermissionRequest: 'tool_name tool_input permission_suggestions mcp_server',
  PermissionDenied: `${CALL} reason mcp_server`,
  Elicitation: 'mcp_server_name message mode url elicitation_id requested_schema',
  ElicitationResult: 'mcp_server_name elicitation_id mode action content',
  PostToolUse: `${CALL} tool_response duration_ms mcp_server`,
  PostToolUseFailure: `${CALL} error is_interrupt duration_ms mcp_server`,
  PostToolBatch: 'tool_calls',
  SubagentStart: '',
  SubagentStop: `${STOP} agent_transcript_path`,
  TaskCreated: TASK,
  TaskCompleted: TASK,
  TeammateIdle: 'teammate_name team_name',
  MessageDisplay: 'turn_id message_id index final delta',
  Notification: 'message title notification_type',
  ConfigChange: 'source file_path',
  CwdChanged: 'old_cwd new_cwd',
  DirectoryAdded: 'directory source',
  FileChanged: 'file_path event',
  WorktreeCreate: 'name',
  WorktreeRemove: 'worktree_path',
  PreModelSwitch: MODELS,
  PostModelSwitch: MODELS,
  PreCompact: 'trigger custom_instructions',
  PostCompact: 'trigger compact_summary',
  Interrupt: 'source reason via',
  Stop: STOP,
  StopFailure: 'error error_details last_assistant_message',
  SessionEnd: 'reason',
});

export const TOOL_INPUTS = fieldLists({
  Bash: 'command timeout description run_in_background dangerouslyDisableSandbox allowed_domains',
  Edit: 'file_path old_string new_string replace_all',
  Write: 'file_path content',
  Read: 'file_path offset limit pages allow_large',
  Glob: 'pattern path',
  Grep: 'pattern path glob output_mode -B -A -C context -n -i -o type head_limit offset multiline',
  Agent: 'description prompt subagent_type model effort run_in_background name team_name mode isolation',
  NotebookEdit: 'notebook_path cell_id new_source cell_type edit_mode',
  TodoWrite: 'todos',
  WebFetch: 'url prompt offset',
  WebSearch: 'query allowed_domains blocked_domains',
  TaskCreate: 'subject description activeForm metadata',
  TaskUpdate: 'taskId subject description activeForm status addBlocks addBlockedBy owner metadata',
});

/** The result of Agent is left out, since it has more fields than its type. */
export const TOOL_RESULTS = fieldLists({
  Bash: `stdout stderr interrupted isImage noOutputExpected backgroundTaskId rawOutputPath backgroundedByUser
    timedOutAfterMs backgroundCwdHint backgroundEndsWithFinalResponse backgroundWakesOwner dangerouslyDisableSandbox
    returnCodeInterpretation structuredContent persistedOutputPath persistedOutputSize staleReadFileStateHint
    ghRateLimitHint gitOperation`,
  Edit: 'filePath oldString newString originalFile structuredPatch userModified replaceAll gitDiff staged',
  Write: 'type filePath content structuredPatch originalFile gitDiff userModified staged',
  Read: 'type file artifactRead firstPage pages',
  Glob: 'filenames numFiles durationMs truncated totalMatches countIsComplete timedOut stoppedByMessage',
  Grep: `content filenames mode numFiles numLines numMatches totalFiles totalLines appliedLimit appliedOffset timedOut
    stoppedByMessage`,
  NotebookEdit: `new_source old_source old_cell_type cell_id cell_type language edit_mode error notebook_path
    original_file updated_file`,
  TodoWrite: 'oldTodos newTodos',
  WebFetch: 'result url bytes code codeText durationMs artifactRead',
  WebSearch: 'query results durationSeconds searchCount',
});
