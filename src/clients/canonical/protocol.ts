import { type EventName, rulesOf } from '../../model/events.js';
import { matches } from '../../model/matcher.js';
import { absentFromTools, fieldsOf, namesIn } from '../common/input-fields.js';
import type { SampleRequest } from '../types/diagnostics.js';
import type { AbsentField, HookProtocol } from '../types/protocol.js';
import { COMMON_FIELDS, EVENT_FIELDS, TOOL_INPUTS, TOOL_RESULTS } from './input-fields.js';
import { SPECIFIC_FIELDS, TOP_FIELDS } from './reply-fields.js';

export const EXIT_CODE = /^(exit_?code|return_?code|exit_?status)$/i;
/** The fields of a result that the client sends although its types lack them. */
const UNTYPED_RESULTS = ['exitMeaning'];
/** Former tools that matchers still name, and the tools that do their work. */
const SUCCESSORS: Readonly<Record<string, string>> = { Task: 'Agent', MultiEdit: 'Edit' };

export const anySample = (event: EventName): SampleRequest => ({ event, session: '', project: '/', transcript: '' });

/** Whether a matcher lists some of these names, and no other. */
export const takesOnly = (matcher: string | undefined, names: readonly string[]) =>
  namesIn(matcher)?.every((name) => names.includes(name)) ?? false;

function absentField([top, field = '']: readonly string[], matcher: string | undefined): AbsentField | undefined {
  const names = namesIn(matcher);
  const tools = names && [...new Set(names.map((name) => SUCCESSORS[name] ?? name))];
  if (top === 'tool_input')
    return field === 'edits' && matches(matcher, 'MultiEdit')
      ? undefined
      : absentFromTools(field, tools, TOOL_INPUTS, 'input');
  if (top !== 'tool_response' || UNTYPED_RESULTS.includes(field)) return undefined;
  if (EXIT_CODE.test(field) && matches(matcher, 'Bash'))
    return {
      why: "a command's result does not have",
      fix: 'A command that fails fires PostToolUseFailure instead. Register the hook there, and read "error".',
    };
  return absentFromTools(field, tools, TOOL_RESULTS, 'result');
}

export const canonicalProtocol: HookProtocol = {
  inputFields: (event) => [...COMMON_FIELDS, ...(fieldsOf(EVENT_FIELDS, event) ?? [])],
  absentField: (path, { matcher }) => absentField(path, matcher),
  replyFields: (event) => ({
    top: TOP_FIELDS,
    specific: ['PreCompact', 'PostCompact', 'SessionEnd'].includes(event) ? undefined : (SPECIFIC_FIELDS[event] ?? {}),
  }),
  voidsReplies: true,
  audience: (event, stream) => (stream === 'stdout' && rulesOf(event).plain ? 'model' : undefined),
  blocksOn: (event) => Boolean(rulesOf(event).blocks),
  blocksWith: (code) => code === 2,
  hidesTerminal: true,
  allowSkipsPrompt: true,
  contextLimit: () => 10_000,
  leavesProject({ event, matcher }) {
    const isAtLaunch =
      event === 'Setup' || (event === 'SessionStart' && takesOnly(matcher, ['startup', 'resume', 'clear']));
    return isAtLaunch ? undefined : 'as soon as the agent changes folder';
  },
  projectInShell: '"$CLAUDE_PROJECT_DIR"',
};
