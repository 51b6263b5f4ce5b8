import { type EventName, isToolEvent, rulesOf } from '../../model/events.js';
import { alternatives } from '../../model/matcher.js';
import { anySample } from '../canonical/protocol.js';
import type { AbsentField, HookProtocol, MatcherFlaw } from '../types/protocol.js';
import { ownNames, PROJECT_IN_SHELL } from './entries.js';
import { FIXED_SUBJECTS, fits } from './matcher.js';
import { blocksOn, replyFieldsOf, TITLE } from './output.js';
import { sample } from './samples.js';
import { MCP_PREFIX, TOOLS } from './tools.js';

const USAGE = ['input_tokens', 'output_tokens', 'cache_read_tokens', 'cache_write_tokens'];
/** The fields that only some inputs have, on every event and by event. */
const OPTIONAL_FIELDS = ['model_id', 'model_params', 'composer_mode'];
const OPTIONAL_ON: Readonly<Record<string, readonly string[]>> = {
  PreToolUse: ['agent_message', 'mcp_server_name'],
  SubagentStart: ['subagent_model', 'git_branch'],
  SubagentStop: ['parent_conversation_id', 'error_message'],
  Stop: USAGE,
  SessionEnd: ['error_message'],
  afterShellExecution: ['cwd'],
  beforeMCPExecution: ['url', 'mcp_server_url'],
  afterAgentResponse: USAGE,
};

const TOOL_NAMES = [...Object.keys(TOOLS), 'ApplyPatch', 'List', 'ReadLints', 'WebFetch', 'WebSearch'];

function toolFlaw(part: string, matcher: string): MatcherFlaw | undefined {
  if (TOOL_NAMES.some((name) => fits(part, name))) return undefined;
  const recased = TOOL_NAMES.find((name) => name.toLowerCase() === part.toLowerCase());
  if (recased) return { why: 'matchers are case-sensitive', fix: `Write "${recased}".`, certain: true, recased };
  if (part.includes('mcp__'))
    return { why: `${TITLE} leaves the server out of a tool's name`, fix: `Write "${MCP_PREFIX}TOOL".`, certain: true };
  const [own] = part === 'Edit' ? ['Write'] : /^\w+$/.test(part) ? ownNames(part) : [];
  // Beside Cursor's own name for the tool, another client's costs nothing.
  return own && !fits(matcher, own)
    ? { why: `${TITLE} calls that tool ${own}`, fix: `Write "${own}".`, certain: true }
    : undefined;
}

function matcherFlaw(part: string, matcher: string, event: EventName): MatcherFlaw | undefined {
  if (isToolEvent(event)) return toolFlaw(part, matcher);
  const subject = FIXED_SUBJECTS[event];
  const dead = (why: string) => ({ why, fix: 'Remove the matcher, and test the input in the script.', certain: true });
  if (subject) return fits(matcher, subject) ? undefined : dead(`${TITLE} tries it only on the word "${subject}"`);
  const namesTool = event.endsWith('ShellExecution') && /^(Bash|Shell)$/.test(part);
  return namesTool ? dead(`${TITLE} tries it on the command's text`) : undefined;
}

/** The model calls Read and Write with "path", and a hook gets it under another name. */
function absentField(path: readonly string[], matcher = ''): AbsentField | undefined {
  const isForFiles = !matcher.includes(MCP_PREFIX) && ['Read', 'Write'].some((tool) => !matcher || fits(matcher, tool));
  if (path.join('.') !== 'tool_input.path' || !isForFiles) return undefined;
  return { why: `${TITLE} does not send for Read or Write`, fix: 'Read "file_path" too.', instead: 'file_path' };
}

export const cursorProtocol: HookProtocol = {
  inputFields: (event) => [...Object.keys(sample(anySample(event))), ...OPTIONAL_FIELDS, ...(OPTIONAL_ON[event] ?? [])],
  absentField: (path, { matcher }) => absentField(path, matcher),
  replyFields: (event) => ({
    top: {
      ...replyFieldsOf(event),
      // Cursor does not enforce "ask" before a tool.
      ...(event === 'PreToolUse' && { permission: ['allow', 'deny'] }),
      ...(rulesOf(event).loops && { decision: ['block'], reason: 'string' }),
    },
    specific: {
      ...('additional_context' in replyFieldsOf(event) && { additionalContext: 'string' }),
      ...(rulesOf(event).loops && { decision: ['block'], reason: 'string' }),
      ...(event === 'PreToolUse' && {
        permissionDecision: ['allow', 'deny', 'ask'],
        permissionDecisionReason: 'string',
        updatedInput: 'object',
      }),
    },
  }),
  voidsReplies: false,
  replyFault(event, { permission, decision, permissionDecision }) {
    const refuses = [decision, permissionDecision].some((value) => value === 'block' || value === 'deny');
    const isLost = refuses && !permission && 'permission' in replyFieldsOf(event) && event !== 'PreToolUse';
    return isLost ? `${TITLE} blocks here only on "permission": "deny"` : undefined;
  },
  audience: () => undefined,
  blocksOn,
  blocksWith: (code) => code === 2,
  dropsReplyOnFailure: true,
  followUp: { field: 'followup_message', counter: 'loop_count' },
  leavesProject: () => undefined,
  projectInShell: `"${PROJECT_IN_SHELL}"`,
  examineMatcher: (matcher, event) =>
    alternatives(matcher).map((part) => ({ part, flaw: matcherFlaw(part, matcher, event) })),
};
