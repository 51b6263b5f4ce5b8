import { type EventName, isToolEvent, rulesOf } from '../../model/events.js';
import { alternatives } from '../../model/matcher.js';
import { nearest } from '../../support/suggest.js';
import { EXIT_CODE, takesOnly } from '../canonical/protocol.js';
import { knownSubjects, TOOL_NAMES } from '../canonical/vocabulary.js';
import { absentFromTools, fieldLists, fieldsOf, namesIn } from '../common/input-fields.js';
import type { ClientDiagnostics } from '../types/diagnostics.js';
import type { HookProtocol, MatcherFlaw } from '../types/protocol.js';
import { CODEX_EVENTS } from './entries.js';
import { codexMatcher, codexMatches } from './matcher.js';
import { CODEX_REPLIES, readCodexOutput, TAKES_PLAIN_TEXT } from './output.js';
import { PATCH_TOOL, PLAIN_SPAWN_TOOL, SPAWN_TOOL } from './tools.js';

const TOOLS = ['Bash', PATCH_TOOL, SPAWN_TOOL, PLAIN_SPAWN_TOOL];
/** What the model calls the tool that hooks know as Bash. */
const SHELL_NAMES = /^(functions\.)?(shell|shell_command|exec_command|local_shell|unified_exec|run_shell_command)$/;
const PROJECT_IN_SHELL = '"$(git rev-parse --show-toplevel)"';

const COMMON_FIELDS = ['hook_event_name', 'session_id', 'transcript_path', 'cwd'];
const TURN = 'model turn_id permission_mode';
const AGENT = 'agent_id agent_type';
const CALL = `${TURN} ${AGENT} tool_name tool_input tool_use_id parent_tool_use_id tool_target_is_remote workspace_cwd`;
const STOP = `${TURN} stop_hook_active last_assistant_message`;
/** A test compares these with the schemas of the pinned Codex. */
const EVENT_FIELDS = fieldLists({
  SessionStart: 'model permission_mode source',
  UserPromptSubmit: `${TURN} ${AGENT} prompt`,
  PreToolUse: `${CALL} review_only`,
  PermissionRequest: `${TURN} ${AGENT} tool_name tool_input`,
  PostToolUse: `${CALL} tool_response`,
  SubagentStart: `${TURN} ${AGENT}`,
  SubagentStop: `${STOP} ${AGENT} agent_transcript_path`,
  PreCompact: `model turn_id ${AGENT} trigger`,
  PostCompact: `model turn_id ${AGENT} trigger`,
  Interrupt: TURN,
  Stop: STOP,
  SessionEnd: 'reason',
});
const EDITS = [PATCH_TOOL, 'Edit', 'Write', 'MultiEdit', 'NotebookEdit'];
const TOOL_INPUTS = fieldLists({ Bash: 'command description' });

const RESULT_IS_TEXT = {
  why: 'Codex does not send',
  fix: "Look at the text of tool_response, which is the command's output.",
};

const ownName = (event: EventName) => CODEX_EVENTS[event] ?? event;

function partFlaw(part: string, event: EventName, isName: boolean): MatcherFlaw | undefined {
  const known = isToolEvent(event) ? TOOLS : knownSubjects(event);
  if (known.length === 0 || known.some((name) => codexMatches(isName ? part : `(?:${part})`, name))) return undefined;
  const near = nearest(part, [...known, 'Edit', 'Write']);
  if (near?.toLowerCase() === part.toLowerCase())
    return { why: 'matchers are case-sensitive', fix: `Write "${near}".`, certain: true, recased: near };
  if (!isToolEvent(event))
    return {
      why: `"${part}" is no ${rulesOf(event).matchField} of ${event}`,
      fix: `Choose from: ${known.join(', ')}.`,
      certain: false,
    };
  if (isName && /^mcp_/.test(part) && !/^mcp__.+__./.test(part))
    return { why: `"${part}" is compared with a tool's whole name`, fix: 'Write "mcp__SERVER__.*".', certain: true };
  if (/^[A-Z]\w+\((?!\?)/.test(part))
    return {
      why: 'a matcher sees only the name of the tool',
      fix: 'Match the tool, and test tool_input in the script.',
      certain: true,
    };
  const name = part.replace(/^\^|\$$/g, '');
  if (SHELL_NAMES.test(name))
    return { why: 'to a hook, Codex calls its shell tool Bash', fix: 'Write "Bash".', certain: false };
  if (!TOOL_NAMES.includes(name)) return undefined;
  return {
    why: `Codex has no ${name} tool`,
    fix: 'It reads and searches through "Bash", and edits through "apply_patch".',
    certain: false,
  };
}

export const codexProtocol: HookProtocol = {
  inputFields: (event) => [...COMMON_FIELDS, ...(fieldsOf(EVENT_FIELDS, ownName(event)) ?? [])],
  absentField([top, field = ''], { matcher }) {
    if (!takesOnly(matcher, ['Bash', ...EDITS]))
      return top === 'tool_response' && EXIT_CODE.test(field) ? RESULT_IS_TEXT : undefined;
    if (top === 'tool_response') return RESULT_IS_TEXT;
    if (top !== 'tool_input' || field === 'command') return undefined;
    return namesIn(matcher)?.some((name) => EDITS.includes(name))
      ? { why: "Codex's edits do not have", fix: 'Read the patch in tool_input.command.', instead: 'command' }
      : absentFromTools(field, ['Bash'], TOOL_INPUTS, 'input');
  },
  replyFields: (event) => CODEX_REPLIES[ownName(event)] ?? { top: {} },
  voidsReplies: true,
  replyFault: (event, reply) =>
    readCodexOutput(ownName(event), { code: 0, stdout: JSON.stringify(reply), stderr: '' }).malformed,
  audience: (event, stream) => (stream === 'stdout' && TAKES_PLAIN_TEXT.includes(event) ? 'model' : undefined),
  blocksOn: (event) => event === 'PermissionRequest' || CODEX_REPLIES[ownName(event)]?.top.decision !== undefined,
  blocksWith: (code) => code === 2,
  needsReasonOn: 'stderr',
  contextLimit: (_event, fields) => (fields.additionalContextLimit === undefined ? 10_000 : undefined),
  leavesProject: () => 'when Codex is started in a subfolder',
  projectInShell: PROJECT_IN_SHELL,
  examineMatcher(matcher, event) {
    const whole = (why: string, fix: string) => [{ part: matcher, flaw: { why, fix, certain: true } }];
    const problem = codexMatcher(matcher);
    if (problem === 'is not a valid regex')
      return whole(`it ${problem}`, 'Fix the regex, or list names, such as "Edit|Write".');
    if (typeof problem === 'string' || matcher.startsWith('(?i)')) return [];
    if (/^\w+([, ]+\w+)+$/.test(matcher))
      return whole('Codex takes no comma or space between names', 'Separate them with |.');
    return alternatives(matcher).map((part) => ({ part, flaw: partFlaw(part, event, /^[\w|]+$/.test(matcher)) }));
  },
};

export const unsetVariables: ClientDiagnostics['unsetVariables'] = ({ inPlugin }) => [
  {
    names: /^(CLAUDE_)?PLUGIN_(ROOT|DATA)$/,
    unless: inPlugin,
    why: "is set only for a plugin's hooks",
    fix: `Use ${PROJECT_IN_SHELL}.`,
  },
  { names: /^(CLAUDE|CODEX|GEMINI)_(PROJECT|WORKSPACE)_(DIR|ROOT)$/, fix: `Use ${PROJECT_IN_SHELL}.` },
  { names: /^CLAUDE_ENV_FILE$/, fix: 'Set the variable under [shell_environment_policy] in config.toml.' },
  { names: /^CLAUDE_(CODE_)?SESSION_ID$/, fix: 'Read session_id from the JSON on stdin.' },
];
