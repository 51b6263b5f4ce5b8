// Codex reads a file into fixed types, so one value of another type costs all of it. Over config.toml it does not start.

import { isObject, type Json, type JsonObject, type KeyPath, sameValue } from '../../support/json.js';
import { suggestion } from '../../support/suggest.js';
import { unknownEventFaults } from '../common/dialect-hooks.js';
import { faultAt, groupFaults, listDefect, matcherDefect, NOT_A_MAP, notAList } from '../common/grouped-faults.js';
import {
  blankCommand,
  type FieldRule,
  fieldDefect,
  type HandlerShape,
  handlerDefect,
} from '../common/handler-defects.js';
import type { Fault } from '../types/config.js';
import { CODEX_EVENTS } from './entries.js';

/** hookctl registers none of these, since a new entry would need a new approval. Their hooks stay as they are. */
export const MODEL_EVENTS = ['PreModelRequest', 'PostModelRequest'];
const EVENTS = [...Object.values(CODEX_EVENTS), ...MODEL_EVENTS];
const TOP_KEYS = ['description', 'hooks'];
/** It knows these types, reads none of their fields, and skips them. */
const SKIPPED_TYPES: (Json | undefined)[] = ['prompt', 'agent'];

const orNull = (accepts: FieldRule['accepts'], fix: string): FieldRule => ({
  accepts: (value) => value === null || accepts(value),
  fix,
});
const isCount = (value: Json) => typeof value === 'number' && Number.isInteger(value) && value >= 0 && value < 2 ** 64;
const TEXT = orNull((value) => typeof value === 'string', 'It must be a string.');

const TYPES = { command: ['command'], mcp_tool: ['server', 'tool'] };
const SHARED_FIELDS = {
  timeout: orNull(isCount, 'Write seconds as a whole number, such as 30.'),
  statusMessage: TEXT,
};
const COMMAND: HandlerShape = {
  types: TYPES,
  fields: {
    ...SHARED_FIELDS,
    async: { accepts: (value) => typeof value === 'boolean', fix: 'It must be true or false.' },
    commandWindows: TEXT,
    command_windows: TEXT,
    additionalContextLimit: orNull(isCount, 'It must be a whole number.'),
    onFailure: orNull((value) => value === 'continue' || value === 'block', 'Write "continue" or "block".'),
  },
};
const MCP_TOOL: HandlerShape = {
  types: TYPES,
  fields: { ...SHARED_FIELDS, input: orNull(isObject, 'It must be an object.') },
};

function handlerFaults(handler: Json, path: KeyPath): Fault[] {
  const type = isObject(handler) ? handler.type : undefined;
  if (SKIPPED_TYPES.includes(type))
    return faultAt(path, 'entry', { message: `Codex runs no hook of type "${type}"`, fix: 'Use "type": "command".' });
  if (type === 'mcp_tool') return faultAt(path, 'file', handlerDefect(handler, MCP_TOOL));
  return [...faultAt(path, 'file', handlerDefect(handler, COMMAND)), ...faultAt(path, 'entry', blankCommand(handler))];
}

/** A group without "hooks" is read as one that has none, whatever else is in it. */
const isReadAsEmpty = (group: Json) => (isObject(group) ? group.hooks === undefined : sameValue(group, []));

function eventFaults(event: string, groups: Json): Fault[] {
  if (!Array.isArray(groups)) return faultAt(['hooks', event], 'file', notAList(event));
  return groupFaults(event, groups, {
    group: (group, path) => [
      ...faultAt(
        path,
        'file',
        matcherDefect(group, (matcher) => matcher === null),
      ),
      ...faultAt(path, isReadAsEmpty(group) ? 'entry' : 'file', listDefect(group, event)),
    ],
    handler: handlerFaults,
  });
}

function hookFaults({ hooks }: JsonObject): Fault[] {
  if (hooks === undefined || sameValue(hooks, [])) return [];
  if (!isObject(hooks)) return faultAt(['hooks'], 'file', NOT_A_MAP);
  return Object.entries(hooks).flatMap(([event, groups]) => (EVENTS.includes(event) ? eventFaults(event, groups) : []));
}

function topFaults(value: JsonObject): Fault[] {
  const unknown = Object.keys(value).filter((key) => !TOP_KEYS.includes(key));
  const description = fieldDefect(value, { description: TEXT });
  return [
    ...unknown.flatMap((key) =>
      faultAt([key], 'file', { message: `Codex does not allow "${key}" here`, fix: suggestion(key, TOP_KEYS) }),
    ),
    ...faultAt(['description'], 'file', description && { ...description, key: undefined }),
  ];
}

/** What Codex would discard of hooks.json or config.toml. */
export function codexFaults(value: JsonObject, file: string): Fault[] {
  return [
    ...(file.endsWith('.json') ? topFaults(value) : []),
    ...hookFaults(value),
    ...unknownEventFaults(value, [...EVENTS, 'state']),
  ];
}
