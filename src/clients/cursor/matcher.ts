// How Cursor reads a matcher: as a regex that is searched for in one text of the payload.

import { type EventName, isToolEvent } from '../../model/events.js';
import { textField } from '../../model/verdict.js';
import { withDeadline } from '../../support/deadline.js';
import type { JsonObject } from '../../support/json.js';
import { MCP_PREFIX } from './tools.js';

/** The events on which that text is always the same. */
export const FIXED_SUBJECTS: Readonly<Record<string, string>> = {
  UserPromptSubmit: 'UserPromptSubmit',
  Stop: 'Stop',
  beforeReadFile: 'Read',
  afterFileEdit: 'Write',
  beforeTabFileRead: 'TabRead',
  afterTabFileEdit: 'TabWrite',
  afterAgentResponse: 'AgentResponse',
  afterAgentThought: 'AgentThought',
};

function subjectOf(event: EventName, payload: JsonObject): string | undefined {
  if (isToolEvent(event)) return textField(payload, 'tool_name');
  if (event.endsWith('ShellExecution')) return textField(payload, 'command');
  if (event.endsWith('MCPExecution')) return MCP_PREFIX + textField(payload, 'tool_name');
  return FIXED_SUBJECTS[event] ?? textField(payload, 'subagent_type');
}

export function matcherProblem(match: string): string | undefined {
  try {
    if (match !== '*') RegExp(match);
    return undefined;
  } catch {
    return 'is not a valid regex';
  }
}

export function fits(match: string | undefined, subject: string | undefined): boolean {
  if (!match || match === '*' || subject === undefined) return true;
  const test = () => !matcherProblem(match) && RegExp(match).test(subject);
  return /[*+{]/.test(match) ? withDeadline(`The matcher ${match}`, test) : test();
}

export const cursorMatches = (match: string | undefined, event: EventName, payload: JsonObject) =>
  fits(match, subjectOf(event, payload));
