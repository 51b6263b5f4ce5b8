// What Copilot refuses in a file of hooks. In a settings file, a bad entry costs the whole file.

import { basename, dirname } from 'node:path';
import type { Registration } from '../../model/registration.js';
import { isObject, type Json, type JsonObject, type KeyPath } from '../../support/json.js';
import { suggestion } from '../../support/suggest.js';
import type { Fault } from '../types/config.js';
import { copilotHooks } from './hook-file.js';
import { matcherProblem } from './matcher.js';
import { CAMEL_CASE_EVENTS, eventOf } from './payload.js';

/** Those that Claude Code lacks, and on which hookctl runs no hook. */
const OWN_EVENTS = ['ErrorOccurred', 'errorOccurred', 'preMcpToolCall', 'userPromptTransformed'];
const EVENTS = [...Object.entries(CAMEL_CASE_EVENTS).flat(), ...OWN_EVENTS];
/** On the others Copilot does not look at a matcher. */
const MATCHED = ['PreToolUse', 'PostToolUse', 'PermissionRequest', 'Notification', 'PreCompact', 'SubagentStart'];
const AUTHORISING = ['PreToolUse', 'PermissionRequest', 'preMcpToolCall'];

const IN_A_LIST = 'Put it in [ ].';

const isCopilotEvent = (name: string) => EVENTS.includes(name);

type Flaw = [field: string | undefined, message: string, fix: string];

function typeFlaw(event: string, { type, url, command, powershell, exec }: JsonObject): Flaw | undefined {
  if (type === 'prompt' && eventOf(event) === 'SessionStart') return undefined;
  if (type === 'http') {
    const isRefused = AUTHORISING.includes(eventOf(event)) && !String(url).startsWith('https://');
    return isRefused
      ? ['url', `an http hook on ${event} must use https`, 'Use an https URL, or a command.']
      : undefined;
  }
  if (type !== 'command')
    return ['type', `a hook on ${event} cannot be of type ${JSON.stringify(type)}`, 'Use a command.'];
  const hasShell = typeof command === 'string' || typeof powershell === 'string';
  if (hasShell !== (typeof exec === 'string')) return undefined;
  return [undefined, 'a hook needs either a command or "exec"', 'Give it one of them.'];
}

function flawOf({ event, matcher, handler }: Registration): Flaw | undefined {
  const { timeout, env } = handler;
  if (matcher === '' && MATCHED.includes(eventOf(event)))
    return ['matcher', `a matcher on ${event} must not be empty`, 'Remove the key, which means the same.'];
  if (timeout !== undefined && !(typeof timeout === 'number' && timeout > 0))
    return ['timeout', 'a timeout must be a number above 0', 'Write seconds, without quotes.'];
  if (isObject(env) && Object.values(env).some((value) => typeof value !== 'string'))
    return ['env', 'each value in "env" must be a string', 'Put it in quotes.'];
  return typeFlaw(event, handler);
}

const fault = (remove: KeyPath, loses: Fault['loses'], message: string, fix: string, path = remove): Fault => ({
  path,
  remove,
  loses,
  message,
  fix,
});

/** An item of an event's list, or of a group in it, that is not an entry at all. */
function itemFaults(item: Json, path: KeyPath, loses: Fault['loses']): Fault[] {
  if (!isObject(item)) return [fault(path, loses, 'a hook must be an object', 'Write { "command": "…" }.')];
  const { hooks, matcher = null } = item;
  if (Array.isArray(hooks)) return hooks.flatMap((each, index) => itemFaults(each, [...path, 'hooks', index], loses));
  if (hooks !== undefined) return [fault(path, loses, '"hooks" must be a list', IN_A_LIST, [...path, 'hooks'])];
  if (matcher === null || typeof matcher === 'string') return [];
  return [fault(path, loses, 'a matcher must be a string', 'Join several names with |.', [...path, 'matcher'])];
}

/** The parts that are in the wrong place or of the wrong type, in which no entry can be read. */
function shapeFaults(value: JsonObject, loses: Fault['loses']): Fault[] {
  const misplaced = Object.keys(value)
    .filter(isCopilotEvent)
    .map((event) => fault([event], 'event', `"${event}" is not under "hooks"`, 'Move it into "hooks".'));
  const hooks = value.hooks ?? {};
  if (!isObject(hooks)) {
    const fix = 'Write { "PreToolUse": [ … ] }.';
    return [...misplaced, fault(['hooks'], 'file', '"hooks" must be an object of events', fix)];
  }
  const ofEvents = Object.entries(hooks).flatMap(([event, items]) => {
    if (!isCopilotEvent(event) || items === null) return [];
    if (!Array.isArray(items)) return fault(['hooks', event], 'event', "an event's hooks must be a list", IN_A_LIST);
    return items.flatMap((item, index) => itemFaults(item, ['hooks', event, index], loses));
  });
  return [...misplaced, ...ofEvents];
}

export function copilotFaults(value: JsonObject, file: string): Fault[] {
  const isHookFile = basename(dirname(file)) === 'hooks' || !/^settings(\.local)?\.json$/.test(basename(file));
  const unknown = Object.keys(isObject(value.hooks) ? value.hooks : {}).filter((event) => !isCopilotEvent(event));
  const ofEntries = copilotHooks.read(value).flatMap((entry) => {
    const { event, matcher, path } = entry;
    if (!isCopilotEvent(event)) return [];
    const at = (field?: string) => (field ? copilotHooks.fieldPath(entry, field, value) : path);
    const [field, message, fix = ''] = flawOf(entry) ?? [];
    if (message) return fault(path, isHookFile ? 'entry' : 'file', message, fix, at(field));
    // Under its camelCase name, an event takes nothing but a regex.
    const isWildcard = eventOf(event) !== event && matcher?.startsWith('*');
    const problem =
      matcher && MATCHED.includes(eventOf(event)) && (isWildcard ? 'is not a valid regex' : matcherProblem(matcher));
    return problem ? fault(path, 'entry', `the matcher ${matcher} ${problem}`, 'Correct it.', at('matcher')) : [];
  });
  return [
    ...(isHookFile && 'hooks' in value && (value.version ?? 1) !== 1
      ? [fault(['version'], 'file', '"version" must be 1', 'Write 1.')]
      : []),
    ...shapeFaults(value, isHookFile ? 'entry' : 'file'),
    ...ofEntries,
    ...unknown.map((event) =>
      fault(['hooks', event], 'event', `"${event}" is not an event of this client`, suggestion(event, EVENTS)),
    ),
  ];
}
