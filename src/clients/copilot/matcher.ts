// How Copilot reads an entry's matcher: as a list of names, or else as a regex that must match a whole name.

import { type EventName, isToolEvent } from '../../model/events.js';
import { OLD_TOOL_NAMES } from '../../model/matcher.js';
import { textField } from '../../model/verdict.js';
import { withDeadline } from '../../support/deadline.js';
import type { JsonObject } from '../../support/json.js';
import { inSnakeCase } from './payload.js';
import { nameInPayload, ownNames, PATCH_TOOL } from './tools.js';

/** On the other events that are not a tool's, and after a tool's failure, Copilot ignores the matcher. */
const MATCH_FIELDS: Partial<Record<EventName, string>> = {
  SubagentStart: 'agent_name',
  Notification: 'notification_type',
  PreCompact: 'trigger',
};

const matchesAll = (match: string | undefined) => !match || /^\*\*?$/.test(match);

function wholeName(match: string): RegExp | undefined {
  try {
    return new RegExp(`^(?:${match})$`);
  } catch {
    return undefined;
  }
}

export const matcherProblem = (match: string) =>
  matchesAll(match) || wholeName(match) ? undefined : 'is not a valid regex';

/** A list of plain names may have any of the `aliases`. A regex is tried on `name` alone. */
function fits(match: string | undefined, name: string, aliases: readonly string[] = []): boolean {
  const text = match?.trim();
  if (!text || matchesAll(text)) return true;
  if (/^[\w|]+$/.test(text)) return text.split('|').some((each) => each === name || aliases.includes(each));
  const test = () => Boolean(wholeName(text)?.test(name));
  return /[*+{]/.test(text) ? withDeadline(`The matcher ${text}`, test) : test();
}

/** Whether a matcher matches one of the model's tools. */
export function fitsTool(match: string | undefined, own: string): boolean {
  const name = nameInPayload(own);
  return fits(match, name, [own, ...((Object.hasOwn(OLD_TOOL_NAMES, name) && OLD_TOOL_NAMES[name]) || [])]);
}

export function copilotMatches(match: string | undefined, event: EventName, payload: JsonObject): boolean {
  const fields = inSnakeCase(payload);
  const tool = textField(fields, 'tool_name');
  if (isToolEvent(event) && event !== 'PostToolUseFailure' && tool !== undefined) {
    const isPatch = typeof fields.tool_input === 'string';
    return ownNames(tool).some((own) => (tool !== 'Edit' || isPatch === (own === PATCH_TOOL)) && fitsTool(match, own));
  }
  const subject = textField(fields, MATCH_FIELDS[event] ?? '');
  return subject === undefined || fits(match, subject);
}
