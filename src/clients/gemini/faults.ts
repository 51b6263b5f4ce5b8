// Gemini CLI warns of a malformed value and loads the rest, so no fault costs a whole file.

import { isObject, type Json, type JsonObject } from '../../support/json.js';
import { unknownEventFaults } from '../common/dialect-hooks.js';
import { faultAt, groupFaults, listDefect, matcherDefect, NOT_A_MAP, notAList } from '../common/grouped-faults.js';
import { blankCommand, type HandlerShape, handlerDefect } from '../common/handler-defects.js';
import type { Fault } from '../types/config.js';
import { GEMINI_EVENTS } from './runtime.js';

const EVENTS = Object.values(GEMINI_EVENTS);
/** Older versions kept their switches among the events. */
const SWITCHES = ['enabled', 'disabled', 'notifications'];
/** On these, a matcher that is no text makes the client throw while it chooses among the event's hooks. */
const MATCHED_EVENTS = ['BeforeTool', 'AfterTool', 'SessionStart', 'SessionEnd', 'PreCompress'];

const HANDLER: HandlerShape = {
  types: { command: ['command'], plugin: ['command'] },
  fields: {
    // A number in quotes works. With any other text, the hook is ended as it starts.
    timeout: { accepts: (timeout) => !Number.isNaN(Number(timeout)), fix: 'Write milliseconds, such as 30000.' },
  },
};

function eventFaults(event: string, groups: Json): Fault[] {
  // The client merges a lone value into a list, so a group without its [ ] runs.
  if (!Array.isArray(groups))
    return groups !== null && listDefect(groups, event) ? faultAt(['hooks', event], 'entry', notAList(event)) : [];
  const isAbsent = (matcher: Json) => !matcher || !MATCHED_EVENTS.includes(event);
  return groupFaults(event, groups, {
    group: (group, path) => [
      ...faultAt(path, 'entry', listDefect(group, event)),
      ...faultAt(path, 'event', matcherDefect(group, isAbsent)),
    ],
    handler: (handler, path) => faultAt(path, 'entry', handlerDefect(handler, HANDLER) ?? blankCommand(handler)),
  });
}

/** What Gemini CLI would discard of a settings file. */
export function geminiFaults(value: JsonObject): Fault[] {
  const { hooks } = value;
  if (hooks === undefined || hooks === null) return [];
  if (!isObject(hooks)) return faultAt(['hooks'], 'event', NOT_A_MAP);
  return [
    ...Object.entries(hooks).flatMap(([event, groups]) => (EVENTS.includes(event) ? eventFaults(event, groups) : [])),
    ...unknownEventFaults(value, [...EVENTS, ...SWITCHES]),
  ];
}
