// How Copilot takes an entry's matcher: as a regex that must fit the whole of a name.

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

const takesAll = (match: string | undefined) => !match || /^\*\*?$/.test(match);

function wholeName(match: string): RegExp | undefined {
  try {
    return new RegExp(`^(?:${match})$`);
  } catch {
    return undefined;
  }
}

export const matcherProblem = (match: string) =>
  takesAll(match) || wholeName(match) ? undefined : 'is not a valid regex';

export function fitsAny(match: string | undefined, names: readonly string[]): boolean {
  if (!match || takesAll(match)) return true;
  const regex = wholeName(match);
  const test = () => names.some((name) => regex?.test(name));
  return /[*+{]/.test(match) ? withDeadline(`The matcher ${match}`, test) : test();
}

/** All the names by which a matcher can take one of the model's tools. */
export function namesOfTool(own: string): string[] {
  const name = nameInPayload(own);
  return [own, name, ...((Object.hasOwn(OLD_TOOL_NAMES, name) && OLD_TOOL_NAMES[name]) || [])];
}

function subjectsOf(event: EventName, fields: JsonObject): string[] | undefined {
  const tool = textField(fields, 'tool_name');
  if (isToolEvent(event) && event !== 'PostToolUseFailure' && tool !== undefined) {
    const isPatch = typeof fields.tool_input === 'string';
    return ownNames(tool)
      .filter((own) => tool !== 'Edit' || isPatch === (own === PATCH_TOOL))
      .flatMap(namesOfTool);
  }
  const subject = textField(fields, MATCH_FIELDS[event] ?? '');
  return subject === undefined ? undefined : [subject];
}

export function copilotMatches(match: string | undefined, event: EventName, payload: JsonObject): boolean {
  const subjects = subjectsOf(event, inSnakeCase(payload));
  return !subjects || fitsAny(match, subjects);
}
