// Cursor's payloads as canonical ones.

import { type EventName, isToolEvent } from '../../model/events.js';
import { textField } from '../../model/verdict.js';
import { compact, isObject, type JsonObject, toList } from '../../support/json.js';
import { canonicalEvents, type EventMap } from '../canonical/events.js';
import { afterCalls, canonicalInput } from '../common/translate.js';
import type { Translation } from '../types/runtime.js';
import { canonicalCalls, resultOf } from './tools.js';

/** Only hooks written for Cursor run on these. A tool's call reaches the others through preToolUse and postToolUse. */
const OWN_EVENTS = [
  'beforeShellExecution',
  'afterShellExecution',
  'beforeMCPExecution',
  'afterMCPExecution',
  'beforeReadFile',
  'afterFileEdit',
  'beforeTabFileRead',
  'afterTabFileEdit',
  'afterAgentResponse',
  'afterAgentThought',
  'workspaceOpen',
];

export const CURSOR_EVENTS: EventMap = {
  SessionStart: 'sessionStart',
  UserPromptSubmit: 'beforeSubmitPrompt',
  PreToolUse: 'preToolUse',
  PostToolUse: 'postToolUse',
  PostToolUseFailure: 'postToolUseFailure',
  SubagentStart: 'subagentStart',
  SubagentStop: 'subagentStop',
  PreCompact: 'preCompact',
  Stop: 'stop',
  SessionEnd: 'sessionEnd',
  ...Object.fromEntries(OWN_EVENTS.map((event) => [event, event])),
};

/** `cwd` is often missing or empty. On Windows a workspace's root has a slash before its drive. */
function folderOf({ cwd, tool_name: tool, tool_input: input, workspace_roots: roots }: JsonObject): string {
  const ofShell = tool === 'Shell' && isObject(input) ? [input.working_directory, input.cwd] : [];
  const folder = [...ofShell, cwd, ...toList(roots)].find((each) => each && typeof each === 'string');
  return String(folder ?? '').replace(/^\/(?=[a-z]:)/i, '');
}

function commonFields(event: EventName, payload: JsonObject): JsonObject {
  return compact({
    session_id: payload.conversation_id || payload.session_id,
    cwd: folderOf(payload) || undefined,
    source: event === 'SessionStart' ? 'startup' : undefined,
    reason: event === 'SessionEnd' ? 'other' : undefined,
    agent_id: payload.subagent_id,
    agent_type: payload.subagent_type,
    stop_hook_active: typeof payload.loop_count === 'number' ? payload.loop_count > 0 : undefined,
    last_assistant_message: payload.summary,
    error: payload.error_message,
  });
}

export function translate(entryEvent: string, payload: JsonObject): Translation {
  const [event] = canonicalEvents(CURSOR_EVENTS, entryEvent);
  const fields = commonFields(event, payload);
  const hasCall = isToolEvent(event) && textField(payload, 'tool_name') !== undefined;
  const calls = (hasCall ? canonicalCalls(payload, folderOf(payload)) : [{}]).map((call) => ({ ...fields, ...call }));
  if (event === 'PostToolUse')
    return { ...afterCalls('cursor', payload, calls, resultOf(payload)), dialectEvent: event };
  const inputs = calls.map((call) => canonicalInput('cursor', event, payload, call));
  // Claude Code sends no Stop after an interruption or an error.
  const isCutShort = event === 'Stop' && (payload.status ?? 'completed') !== 'completed';
  return isCutShort ? { event, inputs, dialectOnly: true } : { event, inputs };
}
