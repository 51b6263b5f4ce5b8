import { type EventName, isToolEvent, rulesOf } from '../../model/events.js';
import { alternatives, parseMatcher } from '../../model/matcher.js';
import type { FieldTypes } from '../common/fields.js';
import { absentFromTools, fieldLists, fieldsOf, namesIn } from '../common/input-fields.js';
import type { ClientDiagnostics } from '../types/diagnostics.js';
import type { HookProtocol, MatcherFlaw, MatcherPart } from '../types/protocol.js';
import { GEMINI_EVENTS } from './runtime.js';
import { TOOLS } from './tools.js';

/** Gemini's tools that stand for none of Claude Code's. */
const OWN_TOOLS = `read_many_files ask_user exit_plan_mode save_memory get_internal_docs update_topic complete_task
  read_mcp_resource list_mcp_resources tracker_create_task tracker_update_task tracker_get_task tracker_list_tasks
  tracker_add_dependency tracker_visualize`.split(/\s+/);
const TOOL_NAMES = [...Object.keys(TOOLS), ...OWN_TOOLS];
/** Other agents' names for the tools that hooks most often match. */
const FOREIGN_NAMES: [RegExp, string][] = [
  [/bash|shell|command|terminal|exec/i, 'run_shell_command'],
  [/edit|patch/i, 'replace'],
  [/write|create/i, 'write_file'],
];
const SUBAGENTS = ['codebase_investigator', 'generalist', 'cli_help'];
const SUBJECTS: Readonly<Record<string, readonly string[]>> = {
  SessionStart: ['startup', 'resume', 'clear'],
  SessionEnd: ['exit', 'clear', 'logout', 'prompt_input_exit', 'other'],
  PreCompact: ['auto', 'manual'],
};
const COMMON_FIELDS = ['hook_event_name', 'session_id', 'transcript_path', 'cwd', 'timestamp'];
const CALL = 'tool_name tool_input mcp_context original_request_name';
/** A test compares these two tables with the bundle of the pinned Gemini CLI. */
const EVENT_FIELDS = fieldLists({
  SessionStart: 'source',
  BeforeAgent: 'prompt',
  BeforeModel: 'llm_request',
  BeforeToolSelection: 'llm_request',
  AfterModel: 'llm_request llm_response',
  BeforeTool: CALL,
  AfterTool: `${CALL} tool_response`,
  Notification: 'notification_type message details',
  PreCompress: 'trigger',
  AfterAgent: 'prompt prompt_response stop_hook_active',
  SessionEnd: 'reason',
});
export const TOOL_INPUTS = fieldLists({
  run_shell_command: 'command description dir_path is_background delay_ms',
  write_file: 'file_path content',
  replace: 'file_path instruction old_string new_string allow_multiple',
  read_file: 'file_path start_line end_line',
  google_web_search: 'query',
  web_fetch: 'prompt',
  write_todos: 'todos',
});
const RESULT_FIELDS = ['llmContent', 'returnDisplay', 'error'];
const TOP_FIELDS: FieldTypes = {
  decision: ['allow', 'approve', 'deny', 'block', 'ask'],
  reason: 'any',
  continue: 'boolean',
  stopReason: 'any',
  suppressOutput: 'any',
  systemMessage: 'any',
};
const CONTEXT: FieldTypes = { additionalContext: 'string' };
const SPECIFIC_FIELDS: Readonly<Record<string, FieldTypes>> = {
  SessionStart: CONTEXT,
  UserPromptSubmit: CONTEXT,
  PreToolUse: { tool_input: 'object' },
  PostToolUse: { ...CONTEXT, tailToolCallRequest: 'object' },
  PostToolUseFailure: { ...CONTEXT, tailToolCallRequest: 'object' },
};

function toolFlaw(part: string): MatcherFlaw | undefined {
  const regex = new RegExp(part);
  if (part.includes('mcp__'))
    return {
      why: 'Gemini CLI joins server and tool with single underscores',
      fix: 'Write "mcp_SERVER_.*".',
      certain: true,
    };
  if (part.includes('mcp') || TOOL_NAMES.some((name) => regex.test(name))) return undefined;
  const name = part.replace(/^(\^|\.\*)|(\$|\.\*)$/g, '');
  if (SUBAGENTS.some((agent) => regex.test(agent)))
    return {
      why: 'Gemini CLI calls every subagent through the tool invoke_agent',
      fix: 'Write "invoke_agent", and test tool_input.agent_name in the script.',
      certain: true,
    };
  const counterpart = Object.keys(TOOLS).find((own) => TOOLS[own]?.name === name);
  const meant = counterpart ?? FOREIGN_NAMES.find(([pattern]) => pattern.test(name))?.[1];
  // With no likely correction, the name may be a part of an MCP tool's name.
  if (!meant) return undefined;
  return { why: `no tool of Gemini CLI has "${name}" in its name`, fix: `Write "${meant}".`, certain: false };
}

function examineMatcher(matcher: string, event: EventName): MatcherPart[] {
  const whole = (why: string, fix: string) => [{ part: matcher, flaw: { why, fix, certain: true } }];
  if (isToolEvent(event)) {
    if (parseMatcher(matcher).kind === 'invalid') return whole('it is not a valid regex', 'Write .* for any text.');
    return alternatives(matcher.trim()).map((part) => ({ part, flaw: toolFlaw(part) }));
  }
  const known = Object.hasOwn(SUBJECTS, event) ? SUBJECTS[event] : undefined;
  // Gemini tries a matcher only on a source or a trigger, which the end of a session has too.
  if (!known || known.includes(matcher.trim())) return [];
  return whole(
    `on this event Gemini CLI takes one exact text, of ${known.join(', ')}`,
    'Register it once for each, or remove the matcher.',
  );
}

export const geminiProtocol: HookProtocol = {
  inputFields: (event) => [...COMMON_FIELDS, ...(fieldsOf(EVENT_FIELDS, GEMINI_EVENTS[event] ?? event) ?? [])],
  absentField([top, field = ''], { matcher }) {
    if (top === 'tool_input') return absentFromTools(field, namesIn(matcher), TOOL_INPUTS, 'input');
    return top === 'tool_response' && !RESULT_FIELDS.includes(field)
      ? { why: 'Gemini CLI does not send', fix: 'Read the text in "llmContent".', instead: 'llmContent' }
      : undefined;
  },
  replyFields: (event) => ({ top: TOP_FIELDS, specific: SPECIFIC_FIELDS[event] ?? {} }),
  voidsReplies: false,
  audience: () => 'user',
  blocksOn: (event) => (Boolean(rulesOf(event).blocks) && event !== 'PreCompact') || /Model$/.test(event),
  blocksWith: (code) => code > 1,
  needsReasonOn: 'any-stream',
  leavesProject: () => undefined,
  // Without the braces, the client puts quotes of its own inside these.
  projectInShell: `"\${GEMINI_PROJECT_DIR}"`,
  examineMatcher,
};

export const unsetVariables: ClientDiagnostics['unsetVariables'] = ({ inPlugin }) => [
  {
    names: /^CLAUDE_PLUGIN_(ROOT|DATA)$|^GEMINI_(PROJECT_ROOT|WORKSPACE_DIR)$/,
    fix: inPlugin ? `Use \${extensionPath}.` : 'Use $GEMINI_PROJECT_DIR.',
  },
  { names: /^(CLAUDE|GEMINI)_ENV_FILE$/, fix: 'Put the variable in .gemini/.env.' },
  { names: /^GEMINI_(CODE|CLI)_REMOTE$/, fix: 'Test a variable that you set on the remote machine.' },
  { names: /^CLAUDE_(CODE_)?SESSION_ID$/, fix: 'Use $GEMINI_SESSION_ID.' },
];
