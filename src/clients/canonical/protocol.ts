import { type EventName, rulesOf } from '../../model/events.js';
import { matches, parseMatcher } from '../../model/matcher.js';
import type { SampleRequest } from '../types/diagnostics.js';
import type { AbsentField, HookProtocol } from '../types/protocol.js';
import { SPECIFIC_FIELDS, TOP_FIELDS } from './reply-fields.js';
import { samplePayload } from './samples.js';

/** The fields that only some inputs of an event have. */
const OPTIONAL_FIELDS = ['agent_id', 'agent_type', 'model', 'effort', 'title', 'source'];
export const EXIT_CODE = /^(exit_?code|return_?code|exit_?status)$/i;
const FILE_TOOLS = ['Edit', 'Write', 'MultiEdit', 'Read'];

export const anySample = (event: EventName): SampleRequest => ({ event, session: '', project: '/', transcript: '' });

/** Whether a matcher lists some of these names, and no other. */
export function takesOnly(matcher: string | undefined, names: readonly string[]): boolean {
  const parsed = parseMatcher(matcher?.replace(/^\^\(?([\w|]+)\)?\$$/, '$1'));
  return parsed.kind === 'names' && parsed.names.every((name) => names.includes(name));
}

function absentField([top, field = '']: readonly string[], matcher: string | undefined): AbsentField | undefined {
  if (top === 'tool_input' && /^(path|file|filename)$/.test(field) && takesOnly(matcher, FILE_TOOLS))
    return { why: 'these tools do not have', fix: 'Read "file_path".', instead: 'file_path' };
  if (top !== 'tool_response' || !matches(matcher, 'Bash')) return undefined;
  if (EXIT_CODE.test(field))
    return {
      why: "a command's result does not have",
      fix: 'A command that fails fires PostToolUseFailure instead. Register the hook there, and read "error".',
    };
  return /^(output|content)$/.test(field) && takesOnly(matcher, ['Bash'])
    ? { why: "a command's result does not have", fix: 'Read "stdout".', instead: 'stdout' }
    : undefined;
}

export const canonicalProtocol: HookProtocol = {
  inputFields: (event) => [...Object.keys(samplePayload(anySample(event))), ...OPTIONAL_FIELDS],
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
  leavesProject({ event, matcher }) {
    const isAtLaunch = event === 'Setup' || (event === 'SessionStart' && takesOnly(matcher, ['startup', 'resume']));
    return isAtLaunch ? undefined : 'as soon as the agent changes folder';
  },
  projectInShell: '"$CLAUDE_PROJECT_DIR"',
};
