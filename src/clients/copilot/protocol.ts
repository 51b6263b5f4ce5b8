import { type EventName, isToolEvent, rulesOf } from '../../model/events.js';
import { alternatives } from '../../model/matcher.js';
import type { FieldTypes } from '../common/fields.js';
import { absentFromTools, fieldLists, fieldsOf, namesIn } from '../common/input-fields.js';
import type { AbsentField, HookProtocol, MatcherFlaw } from '../types/protocol.js';
import { vsCodeHost } from './either-host.js';
import { PROJECT_IN_SHELL } from './entries.js';
import { DENYING_EVENTS } from './output.js';
import { CAMEL_CASE_EVENTS } from './payload.js';
import { TITLE } from './reply.js';
import { camelCase } from './samples.js';
import { ownNames, TOOLS } from './tools.js';

const COMMON_FIELDS = 'session_id timestamp cwd agent_id agent_type parent_agent_id'.split(' ');
const STOP = 'transcript_path stop_reason stop_hook_active';
/** Copilot ships no types, so these are the fields that it was seen to send. */
const EVENT_FIELDS = fieldLists({
  SessionStart: 'source initial_prompt',
  UserPromptSubmit: 'prompt',
  PreToolUse: 'tool_name tool_input',
  PermissionRequest: 'hook_name tool_name tool_input permission_suggestions',
  PostToolUse: 'tool_name tool_input tool_result',
  PostToolUseFailure: 'tool_name tool_input error',
  SubagentStart: 'transcript_path agent_name',
  SubagentStop: `${STOP} agent_name last_assistant_message response`,
  Notification: 'message title notification_type',
  PreCompact: 'transcript_path trigger custom_instructions',
  Stop: STOP,
  SessionEnd: 'reason',
});
/** These events mix both spellings, under either of their names. */
const MIXED_EVENTS: readonly EventName[] = ['PermissionRequest', 'SubagentStart', 'Notification'];
const TOOL_INPUTS = fieldLists({ create: 'path file_text', edit: 'path old_str new_str', view: 'path view_range' });
const RESULT_FIELDS = ['result_type', 'text_result_for_llm'].flatMap((name) => [name, camelCase(name)]);
/** Copilot's name for each field of a file tool's input, by Claude Code's. */
const OWN_FIELDS = new Map(
  [TOOLS.create, TOOLS.edit]
    .flatMap((tool) => Object.entries(tool?.fields ?? {}))
    .map(([own, claude]) => [claude, own]),
);

const CONTEXT: FieldTypes = { additionalContext: 'string' };
const BLOCK: FieldTypes = { decision: ['block', 'allow'], reason: 'string' };
const DECISION: FieldTypes = { permissionDecision: ['allow', 'deny', 'ask'], permissionDecisionReason: 'string' };
const TOP_FIELDS: Readonly<Record<string, FieldTypes>> = {
  SessionStart: CONTEXT,
  UserPromptSubmit: { ...CONTEXT, ...BLOCK },
  PreToolUse: { ...CONTEXT, ...DECISION, modifiedArgs: 'any' },
  PermissionRequest: { behavior: ['allow', 'deny'], message: 'string', interrupt: 'boolean' },
  PostToolUse: { ...CONTEXT, ...BLOCK, modifiedResult: 'object' },
  PostToolUseFailure: CONTEXT,
  SubagentStart: CONTEXT,
  SubagentStop: BLOCK,
  Notification: CONTEXT,
  Stop: BLOCK,
};

function toolFlaw(part: string): MatcherFlaw | undefined {
  return part.includes('mcp__')
    ? { why: `${TITLE} joins server and tool with a dash`, fix: 'Add "SERVER-.*".', certain: false }
    : undefined;
}

/** Under Claude Code's name for an event the fields are in snake case, and under Copilot's own in camel case. */
function inputFields(event: EventName, written?: string): string[] {
  const names = [...COMMON_FIELDS, ...(fieldsOf(EVENT_FIELDS, event) ?? [])];
  const snake = ['hook_event_name', ...names];
  const camel = names.map((name) => (name === 'stop_hook_active' ? name : camelCase(name)));
  if (names.includes('tool_input')) camel.push('toolArgs');
  if (!written || MIXED_EVENTS.includes(event)) return [...snake, ...camel];
  return written === CAMEL_CASE_EVENTS[event] ? camel.filter((name) => name !== 'toolInput') : snake;
}

function absentField([top = '', field = '']: readonly string[], matcher: string | undefined): AbsentField | undefined {
  const why = `${TITLE} does not send`;
  if (/^tool_?result$/i.test(top) && !RESULT_FIELDS.includes(field)) {
    const instead = top === 'tool_result' ? 'text_result_for_llm' : 'textResultForLlm';
    return { why, fix: `Read the text in "${instead}".`, instead };
  }
  if (!/^(tool_input|toolArgs)$/.test(top)) return undefined;
  // No tool of Copilot's has one of Claude Code's names for a file's path or its changes.
  const instead = field === 'content' && !namesIn(matcher) ? undefined : OWN_FIELDS.get(field);
  const tools = namesIn(matcher)?.flatMap((name) => ownNames(name)[0] ?? []);
  return instead
    ? {
        why,
        fix: `Read "${instead}" too. A baseline's hook with no "dialect" gets both clients' calls in Claude Code's terms.`,
        instead,
      }
    : absentFromTools(field, tools, TOOL_INPUTS, 'input');
}

export const copilotProtocol: HookProtocol = {
  otherHost: vsCodeHost,
  inputFields,
  absentField: (path, { matcher }) => absentField(path, matcher),
  replyFields: (event) => ({
    top: TOP_FIELDS[event] ?? {},
    specific: event === 'PreToolUse' ? { ...CONTEXT, ...DECISION, updatedInput: 'any' } : {},
  }),
  voidsReplies: false,
  audience: () => undefined,
  blocksOn: (event) => DENYING_EVENTS.includes(event) || (Boolean(rulesOf(event).blocks) && event !== 'PreCompact'),
  blocksWith: (code) => code !== 0,
  exitBlocksOn: DENYING_EVENTS,
  allowSkipsPrompt: true,
  reasonInReply: 'Print {"permissionDecision": "deny", "permissionDecisionReason": "…"} on stdout, and exit 0.',
  contextLimit: (event) => (event === 'PostToolUse' ? 10_000 : undefined),
  leavesProject: () => undefined,
  projectInShell: `"${PROJECT_IN_SHELL}"`,
  examineMatcher: (matcher, event) =>
    isToolEvent(event) ? alternatives(matcher).map((part) => ({ part, flaw: toolFlaw(part) })) : [],
};
