import * as z from 'zod/mini';
import { EVENT_NAMES, isCanonicalEvent } from '../../model/events.js';
import { isObject, type Json, type JsonObject, valueAt } from '../../support/json.js';
import { suggestion } from '../../support/suggest.js';
import { BOOLEAN, fault, groupFaults, handlerSchema, MATCHER, NOT_A_MAP, OBJECT, STRING } from '../common/faults.js';
import type { Fault } from '../types/config.js';
import { PERMISSION_MODES, STRICT_KEYS, TOLERATED, type ValueType } from './setting-types.js';

/**
 * A malformed entry on these events makes the client discard the whole file: Claude Code will not run with a guard
 * silently missing.
 */
const GUARD_EVENTS = ['PreToolUse', 'PermissionRequest'];

const TYPES: Record<ValueType, z.ZodMiniType> = {
  string: STRING,
  boolean: BOOLEAN,
  number: z.number('It must be a number.'),
  array: z.array(z.unknown(), 'It must be a list.'),
  object: OBJECT,
};

/** The fields that each type of handler must have. */
export const HANDLER_TYPES: Readonly<Record<string, readonly string[]>> = {
  command: ['command'],
  prompt: ['prompt'],
  agent: ['prompt'],
  http: ['url'],
  mcp_tool: ['server', 'tool'],
};

const AS_ARGUMENTS = 'Write a list, with each argument in quotes.';
const AS_SECONDS = 'Write seconds as a number above 0, such as 30.';

/** The optional fields of a handler, besides `timeout`. */
export const HANDLER_FIELDS = {
  args: z.array(z.string(AS_ARGUMENTS), AS_ARGUMENTS),
  async: BOOLEAN,
  asyncRewake: BOOLEAN,
  if: STRING,
  once: BOOLEAN,
  onFailure: STRING,
  rewakeMessage: STRING,
  rewakeSummary: STRING,
  shell: z.enum(['bash', 'powershell'], 'Write "bash" or "powershell", or remove it.'),
  statusMessage: STRING,
  model: STRING,
  continueOnBlock: BOOLEAN,
  headers: OBJECT,
  allowedEnvVars: TYPES.array,
  input: OBJECT,
};

export const KNOWN_FIELDS = ['type', 'timeout', ...Object.values(HANDLER_TYPES).flat(), ...Object.keys(HANDLER_FIELDS)];

const HANDLER = handlerSchema(HANDLER_TYPES, () => ({
  timeout: z.number(AS_SECONDS).check(z.positive(AS_SECONDS)),
  ...HANDLER_FIELDS,
}));
const GROUPS = z.nullable(z.array(z.object({ hooks: z.array(HANDLER), matcher: z.optional(MATCHER) })));

function eventFaults([event, groups]: [string, Json]): Fault[] {
  if (isCanonicalEvent(event))
    return groupFaults(event, groups, GROUPS, (part) =>
      GUARD_EVENTS.includes(event) ? 'file' : part === 'list' ? 'event' : 'entry',
    );
  const holdsGuard = isObject(groups) && GUARD_EVENTS.some((guard) => groups[guard] !== undefined);
  const fix = event === 'hooks' ? 'Remove the inner "hooks" level.' : suggestion(event, EVENT_NAMES);
  return [fault(['hooks', event], holdsGuard ? 'file' : 'event', { message: `"${event}" is not an event`, fix })];
}

function hookFaults({ hooks = {}, ...settings }: JsonObject): Fault[] {
  const outside = EVENT_NAMES.filter((event) => settings[event] !== undefined).map((event) =>
    fault([event], GUARD_EVENTS.includes(event) ? 'file' : 'event', {
      message: `${event} is at the top level`,
      fix: 'Move it under "hooks".',
    }),
  );
  const inside = isObject(hooks) ? Object.entries(hooks).flatMap(eventFaults) : [fault(['hooks'], 'file', NOT_A_MAP)];
  return [...outside, ...inside];
}

type Setting = [path: string[], schema: z.ZodMiniType];

const SETTINGS: Setting[] = [
  ...Object.entries(STRICT_KEYS).flatMap(([type, keys]) =>
    keys.map((key): Setting => [key.split('.'), TYPES[type as ValueType]]),
  ),
  [['cleanupPeriodDays'], z.custom((days) => typeof days !== 'number' || days >= 1, 'It must be 1 or more.')],
  [['statusLine'], z.custom((line) => !isObject(line) || line.type !== undefined, 'Add "type": "command".')],
  [
    ['permissions', 'defaultMode'],
    z.custom(
      (mode) => typeof mode !== 'string' || PERMISSION_MODES.includes(mode),
      `Choose from: ${PERMISSION_MODES.join(', ')}.`,
    ),
  ],
];
const PLUGIN_SWITCH = z.custom((on) => typeof on !== 'string', 'It must be true or false.');

function settingFaults(settings: JsonObject): Fault[] {
  const plugins = Object.keys(isObject(settings.enabledPlugins) ? settings.enabledPlugins : {});
  return [...SETTINGS, ...plugins.map((name): Setting => [['enabledPlugins', name], PLUGIN_SWITCH])].flatMap(
    ([path, schema]) => {
      const [key, value] = [path.join('.'), valueAt(settings, path)];
      if (value === undefined || TOLERATED[key]?.includes(value)) return [];
      return (schema.safeParse(value).error?.issues ?? []).map(({ message: fix }) =>
        fault(path, 'file', { message: `"${key}" is ${JSON.stringify(value).slice(0, 80)}`, fix }),
      );
    },
  );
}

export const claudeFaults = (settings: JsonObject): Fault[] => [...settingFaults(settings), ...hookFaults(settings)];
