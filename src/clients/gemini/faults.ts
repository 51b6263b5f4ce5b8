// Gemini CLI warns of a malformed value and loads the rest, so it never discards a whole file.

import * as z from 'zod/mini';
import { isObject, type Json, type JsonObject } from '../../support/json.js';
import {
  BLANK_COMMAND,
  fault,
  groupFaults,
  handlerSchema,
  MATCHER,
  NOT_A_MAP,
  unknownEventFaults,
} from '../common/faults.js';
import type { Fault } from '../types/config.js';
import { GEMINI_EVENTS } from './runtime.js';

const EVENTS = Object.values(GEMINI_EVENTS);
/** Older versions kept these settings among the events. */
const SWITCHES = ['enabled', 'disabled', 'notifications'];
/** On these events, a matcher that is not a string makes Gemini CLI throw, and run none of the event's hooks. */
const MATCHED_EVENTS = ['BeforeTool', 'AfterTool', 'SessionStart', 'SessionEnd', 'PreCompress'];

const HANDLER = handlerSchema({ command: ['command'], plugin: ['command'] }, () => ({
  // A number in quotes works. With any other string, the hook times out as it starts.
  timeout: z.custom((timeout) => !Number.isNaN(Number(timeout)), 'Write milliseconds, such as 30000.'),
})).check(BLANK_COMMAND);
const HOOKS = z.array(HANDLER);
const GROUPS = z.array(z.object({ hooks: HOOKS }));
const FALSY_AS_ABSENT = z.transform((matcher) => matcher || undefined);
const MATCHED_GROUPS = z.array(
  z.object({ hooks: HOOKS, matcher: z.optional(z.pipe(FALSY_AS_ABSENT, z.optional(MATCHER))) }),
);

function eventFaults([event, groups]: [string, Json]): Fault[] {
  // Gemini CLI merges a lone value into a list, so a group without its [ ] runs.
  if (!EVENTS.includes(event) || groups === null || (isObject(groups) && Array.isArray(groups.hooks))) return [];
  const schema = MATCHED_EVENTS.includes(event) ? MATCHED_GROUPS : GROUPS;
  return groupFaults(event, groups, schema, (part) => (part === 'matcher' ? 'event' : 'entry'));
}

export function geminiFaults(value: JsonObject): Fault[] {
  const hooks = value.hooks ?? {};
  if (!isObject(hooks)) return [fault(['hooks'], 'event', NOT_A_MAP)];
  return [...Object.entries(hooks).flatMap(eventFaults), ...unknownEventFaults(value, [...EVENTS, ...SWITCHES])];
}
