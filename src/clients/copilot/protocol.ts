import { isToolEvent, rulesOf } from '../../model/events.js';
import { alternatives } from '../../model/matcher.js';
import { anySample, takesOnly } from '../canonical/protocol.js';
import type { FieldTypes } from '../common/fields.js';
import type { HookProtocol, MatcherFlaw } from '../types/protocol.js';
import { PROJECT_IN_SHELL } from './entries.js';
import { DENYING_EVENTS } from './output.js';
import { TITLE } from './reply.js';
import { camelCase, sample } from './samples.js';
import { TOOLS } from './tools.js';

const OPTIONAL_FIELDS = ['agent_id', 'agent_type', 'agent_name', 'parent_agent_id', 'transcript_path', 'tool_args'];
const FILE_TOOLS = ['Write', 'Edit', 'MultiEdit', 'Read', 'create', 'edit', 'view'];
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

export const copilotProtocol: HookProtocol = {
  // Which of the two spellings a hook gets depends on the name of its event.
  inputFields: (event) =>
    [...Object.keys(sample(anySample(event))), ...OPTIONAL_FIELDS].flatMap((name) => [name, camelCase(name)]),
  absentField([top, field = ''], { matcher }) {
    const instead = top === 'tool_input' && takesOnly(matcher, FILE_TOOLS) ? OWN_FIELDS.get(field) : undefined;
    return instead
      ? {
          why: `${TITLE} does not send`,
          fix: `Read "${instead}" too. A baseline's hook with no "dialect" gets both clients' calls in Claude Code's terms.`,
          instead,
        }
      : undefined;
  },
  replyFields: (event) => ({
    top: TOP_FIELDS[event] ?? {},
    specific: event === 'PreToolUse' ? { ...CONTEXT, ...DECISION, updatedInput: 'any' } : {},
  }),
  voidsReplies: false,
  audience: () => undefined,
  blocksOn: (event) => DENYING_EVENTS.includes(event) || (Boolean(rulesOf(event).blocks) && event !== 'PreCompact'),
  blocksWith: (code) => code !== 0,
  leavesProject: () => undefined,
  projectInShell: `"${PROJECT_IN_SHELL}"`,
  examineMatcher: (matcher, event) =>
    isToolEvent(event) ? alternatives(matcher).map((part) => ({ part, flaw: toolFlaw(part) })) : [],
};
