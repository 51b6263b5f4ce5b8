import { EVENT_NAMES, isCanonicalEvent } from '../../model/events.js';
import { isObject, type Json, type JsonObject, type KeyPath, valueAt } from '../../support/json.js';
import { suggestion } from '../../support/suggest.js';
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

type Defect = { key?: string; message: string; fix: string };

function handlerFlaw(handler: Json): Defect | undefined {
  if (!isObject(handler))
    return { message: 'a hook must be an object', fix: 'Write { "type": "command", "command": … }.' };
  const { type, timeout, shell, args } = handler;
  if (type === undefined) return { message: 'this hook has no "type"', fix: 'Add "type": "command".' };
  const required = typeof type === 'string' && Object.hasOwn(HANDLER_TYPES, type) ? HANDLER_TYPES[type] : undefined;
  if (!required) {
    return {
      key: 'type',
      message: `"type" is ${JSON.stringify(type)}`,
      fix: suggestion(String(type), Object.keys(HANDLER_TYPES)),
    };
  }
  const missing = required.find((name) => typeof handler[name] !== 'string');
  if (missing)
    return { key: missing, message: `a ${type} hook needs "${missing}" as a string`, fix: `Set "${missing}".` };
  if (timeout !== undefined && !(typeof timeout === 'number' && timeout > 0)) {
    return {
      key: 'timeout',
      message: `"timeout" is ${JSON.stringify(timeout)}`,
      fix: 'Write seconds as a number above 0, such as 30.',
    };
  }
  for (const [key, wanted] of Object.entries(HANDLER_FIELDS)) {
    const value = handler[key];
    if (value !== undefined && typeOf(value) !== wanted) {
      return { key, message: `"${key}" is ${JSON.stringify(value)}`, fix: `It must be ${IN_WORDS[wanted]}.` };
    }
  }
  if (Array.isArray(args) && args.some((word) => typeof word !== 'string')) {
    return { key: 'args', message: '"args" holds something other than strings', fix: 'Put each argument in quotes.' };
  }
  if (shell !== undefined && shell !== 'bash' && shell !== 'powershell') {
    return {
      key: 'shell',
      message: `"shell" is ${JSON.stringify(shell)}`,
      fix: 'Write "bash" or "powershell", or remove it.',
    };
  }
  return undefined;
}

function groupFlaw(group: Json, event: string): Defect | undefined {
  if (!isObject(group) || !Array.isArray(group.hooks)) {
    return {
      message: `this ${event} entry has no inner "hooks" list`,
      fix: 'Wrap it: { "matcher": …, "hooks": [ { "type": "command", "command": … } ] }.',
    };
  }
  if (group.matcher === undefined || typeof group.matcher === 'string') return undefined;
  return {
    key: 'matcher',
    message: `"matcher" is ${JSON.stringify(group.matcher)}`,
    fix: 'Write one string, such as "Edit|Write".',
  };
}

function faultAt(remove: KeyPath, loses: Fault['loses'], flaw: Defect | undefined): Fault[] {
  return flaw
    ? [{ path: flaw.key ? [...remove, flaw.key] : remove, remove, loses, message: flaw.message, fix: flaw.fix }]
    : [];
}

const holdsGuard = (value: Json) => isObject(value) && GUARD_EVENTS.some((event) => value[event] !== undefined);

function eventFaults(event: string, groups: Json): Fault[] {
  const path = ['hooks', event];
  if (!isCanonicalEvent(event)) {
    const fix = event === 'hooks' ? 'Remove the inner "hooks" level.' : suggestion(event, EVENT_NAMES);
    return faultAt(path, holdsGuard(groups) ? 'file' : 'event', { message: `"${event}" is not an event`, fix });
  }
  const guards = GUARD_EVENTS.includes(event);
  if (groups === null) return [];
  if (!Array.isArray(groups))
    return faultAt(path, guards ? 'file' : 'event', {
      message: `${event} must be a list`,
      fix: 'Put its groups in [ ].',
    });
  const loses = guards ? 'file' : 'entry';
  return groups.flatMap((group, index) => {
    const flaw = groupFlaw(group, event);
    if (flaw) return faultAt([...path, index], loses, flaw);
    const handlers = (group as { hooks: Json[] }).hooks;
    return handlers.flatMap((handler, at) => faultAt([...path, index, 'hooks', at], loses, handlerFlaw(handler)));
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
  return [
    ...outside,
    ...faultAt(['hooks'], 'file', { message: '"hooks" must be an object', fix: 'Write { "EVENT": [ … ] }.' }),
  ];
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
