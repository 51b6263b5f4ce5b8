import { EVENT_NAMES, isCanonicalEvent } from '../../model/events.js';
import { isObject, type Json, type JsonObject, valueAt } from '../../support/json.js';
import { suggestion } from '../../support/suggest.js';
import { faultAt, groupFaults, listDefect, matcherDefect, NOT_A_MAP, notAList } from '../common/grouped-faults.js';
import { type FieldRule, type HandlerShape, handlerDefect } from '../common/handler-defects.js';
import type { Fault } from '../types/config.js';
import { PERMISSION_MODES, STRICT_KEYS, TOLERATED, type ValueType } from './setting-types.js';

/** A malformed entry under these costs the whole file: the client will not run with a guard quietly missing. */
const GUARD_EVENTS = ['PreToolUse', 'PermissionRequest'];

/** The fields that each type of handler must have. */
export const HANDLER_TYPES: Readonly<Record<string, readonly string[]>> = {
  command: ['command'],
  prompt: ['prompt'],
  agent: ['prompt'],
  http: ['url'],
  mcp_tool: ['server', 'tool'],
};

/** The optional fields that the client knows, besides `timeout`. */
export const HANDLER_FIELDS: Readonly<Record<string, ValueType>> = {
  args: 'array',
  async: 'boolean',
  asyncRewake: 'boolean',
  if: 'string',
  once: 'boolean',
  onFailure: 'string',
  rewakeMessage: 'string',
  rewakeSummary: 'string',
  shell: 'string',
  statusMessage: 'string',
  model: 'string',
  continueOnBlock: 'boolean',
  headers: 'object',
  allowedEnvVars: 'array',
  input: 'object',
};

const IN_WORDS: Record<ValueType, string> = {
  string: 'a string',
  boolean: 'true or false',
  number: 'a number',
  array: 'a list',
  object: 'an object',
};

const typeOf = (value: Json) => (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);

const ofType = (type: ValueType): FieldRule => ({
  accepts: (value) => typeOf(value) === type,
  fix: `It must be ${IN_WORDS[type]}.`,
});

const HANDLER: HandlerShape = {
  types: HANDLER_TYPES,
  fields: {
    timeout: {
      accepts: (timeout) => typeof timeout === 'number' && timeout > 0,
      fix: 'Write seconds as a number above 0, such as 30.',
    },
    ...Object.fromEntries(Object.entries(HANDLER_FIELDS).map(([key, type]) => [key, ofType(type)])),
    args: {
      accepts: (args) => Array.isArray(args) && args.every((word) => typeof word === 'string'),
      fix: 'Write a list, with each argument in quotes.',
    },
    shell: {
      accepts: (shell) => shell === 'bash' || shell === 'powershell',
      fix: 'Write "bash" or "powershell", or remove it.',
    },
  },
};

const holdsGuard = (value: Json) => isObject(value) && GUARD_EVENTS.some((event) => value[event] !== undefined);

function eventFaults(event: string, groups: Json): Fault[] {
  const path = ['hooks', event];
  if (!isCanonicalEvent(event)) {
    const fix = event === 'hooks' ? 'Remove the inner "hooks" level.' : suggestion(event, EVENT_NAMES);
    return faultAt(path, holdsGuard(groups) ? 'file' : 'event', { message: `"${event}" is not an event`, fix });
  }
  const guards = GUARD_EVENTS.includes(event);
  if (groups === null) return [];
  if (!Array.isArray(groups)) return faultAt(path, guards ? 'file' : 'event', notAList(event));
  const loses = guards ? 'file' : 'entry';
  return groupFaults(event, groups, {
    group: (group, at) => faultAt(at, loses, listDefect(group, event) ?? matcherDefect(group)),
    handler: (handler, at) => faultAt(at, loses, handlerDefect(handler, HANDLER)),
  });
}

function hookFaults(settings: JsonObject): Fault[] {
  const { hooks } = settings;
  const outside = EVENT_NAMES.filter((event) => settings[event] !== undefined).flatMap((event) =>
    faultAt([event], GUARD_EVENTS.includes(event) ? 'file' : 'event', {
      message: `${event} is at the top level`,
      fix: 'Move it under "hooks".',
    }),
  );
  if (hooks === undefined) return outside;
  if (isObject(hooks))
    return [...outside, ...Object.entries(hooks).flatMap(([event, groups]) => eventFaults(event, groups))];
  return [...outside, ...faultAt(['hooks'], 'file', NOT_A_MAP)];
}

function settingFaults(settings: JsonObject): Fault[] {
  const check = (path: string[], accepts: (value: Json) => boolean, fix: string): Fault[] => {
    const value = valueAt(settings, path);
    if (value === undefined || accepts(value)) return [];
    return faultAt(path, 'file', { message: `"${path.join('.')}" is ${JSON.stringify(value).slice(0, 80)}`, fix });
  };
  const wrongTypes = Object.entries(STRICT_KEYS).flatMap(([type, keys]) =>
    keys.flatMap((key) =>
      check(
        key.split('.'),
        (value) => typeOf(value) === type || Boolean(TOLERATED[key]?.includes(value)),
        `It must be ${IN_WORDS[type as ValueType]}.`,
      ),
    ),
  );
  const plugins = Object.keys(isObject(settings.enabledPlugins) ? settings.enabledPlugins : {});
  return [
    ...wrongTypes,
    ...check(['cleanupPeriodDays'], (days) => typeof days !== 'number' || days >= 1, 'It must be 1 or more.'),
    ...check(['statusLine'], (line) => !isObject(line) || line.type !== undefined, 'Add "type": "command".'),
    ...check(
      ['permissions', 'defaultMode'],
      (mode) => typeof mode !== 'string' || PERMISSION_MODES.includes(mode),
      `Choose from: ${PERMISSION_MODES.join(', ')}.`,
    ),
    ...plugins.flatMap((name) =>
      check(['enabledPlugins', name], (on) => typeof on !== 'string', 'It must be true or false.'),
    ),
  ];
}

/** What Claude Code would discard of a settings file. */
export function claudeFaults(settings: JsonObject): Fault[] {
  return [...settingFaults(settings), ...hookFaults(settings)];
}
