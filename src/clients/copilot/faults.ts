// What Copilot refuses in a file of hooks. In a settings file, a bad entry makes Copilot discard the whole file.

import type { Registration } from '../../model/registration.js';
import { isObject, type Json, type JsonObject, type KeyPath } from '../../support/json.js';
import { basename, dirname } from '../../support/path.js';
import { type Defect, fault, unknownEventFaults } from '../common/faults.js';
import type { Fault } from '../types/config.js';
import { copilotHooks } from './hook-file.js';
import { matcherProblem } from './matcher.js';
import { CAMEL_CASE_EVENTS, eventOf } from './payload.js';

/** The events that Claude Code lacks. hookctl runs no hook on them. */
const OWN_EVENTS = ['ErrorOccurred', 'errorOccurred', 'preMcpToolCall', 'userPromptTransformed'];
const EVENTS = [...Object.entries(CAMEL_CASE_EVENTS).flat(), ...OWN_EVENTS];
/** Copilot ignores a matcher on any other event. */
const MATCHED = ['PreToolUse', 'PostToolUse', 'PermissionRequest', 'Notification', 'PreCompact', 'SubagentStart'];
const AUTHORISING = ['PreToolUse', 'PermissionRequest', 'preMcpToolCall'];

const IN_A_LIST = 'Put it in [ ].';

const defect = (message: string, fix: string, key?: string): Defect => ({ key, message, fix });

function typeDefect(event: string, { type, url, command, powershell, exec }: JsonObject): Defect | false {
  if (type === 'prompt' && eventOf(event) === 'SessionStart') return false;
  if (type === 'http') {
    const isRefused = AUTHORISING.includes(eventOf(event)) && !String(url).startsWith('https://');
    return isRefused && defect(`an http hook on ${event} must use https`, 'Use an https URL, or a command.', 'url');
  }
  if (type !== 'command')
    return defect(`a hook on ${event} cannot be of type ${JSON.stringify(type)}`, 'Use a command.', 'type');
  const hasShell = typeof command === 'string' || typeof powershell === 'string';
  const hasExec = typeof exec === 'string';
  return hasShell === hasExec && defect('a hook needs either a command or "exec"', 'Give it one of them.');
}

function entryDefect({ event, matcher, handler }: Registration): Defect | false {
  const { timeout, env } = handler;
  if (matcher === '' && MATCHED.includes(eventOf(event)))
    return defect(`a matcher on ${event} must not be empty`, 'Remove the key, which means the same.', 'matcher');
  if (timeout !== undefined && !(typeof timeout === 'number' && timeout > 0))
    return defect('a timeout must be a number above 0', 'Write seconds, without quotes.', 'timeout');
  if (isObject(env) && Object.values(env).some((value) => typeof value !== 'string'))
    return defect('each value in "env" must be a string', 'Put it in quotes.', 'env');
  return typeDefect(event, handler);
}

function regexDefect({ event, matcher }: Registration): Defect | false {
  if (!matcher || !MATCHED.includes(eventOf(event))) return false;
  // Under its camelCase name, an event takes only a regex, and not the wildcard *.
  const problem =
    eventOf(event) !== event && matcher.startsWith('*') ? 'is not a valid regex' : matcherProblem(matcher);
  return problem !== undefined && defect(`the matcher ${matcher} ${problem}`, 'Correct it.', 'matcher');
}

/** An item of an event's list, or of a group in that list, that cannot be read as an entry. */
function itemFaults(item: Json, path: KeyPath, loses: Fault['loses']): Fault[] {
  if (!isObject(item)) return [fault(path, loses, defect('a hook must be an object', 'Write { "command": "…" }.'))];
  const { hooks, matcher = null } = item;
  if (Array.isArray(hooks)) return hooks.flatMap((each, index) => itemFaults(each, [...path, 'hooks', index], loses));
  if (hooks !== undefined) return [fault(path, loses, defect('"hooks" must be a list', IN_A_LIST, 'hooks'))];
  if (matcher === null || typeof matcher === 'string') return [];
  return [fault(path, loses, defect('a matcher must be a string', 'Join several names with |.', 'matcher'))];
}

function shapeFaults(hooks: Json, loses: Fault['loses']): Fault[] {
  if (!isObject(hooks))
    return [fault(['hooks'], 'file', defect('"hooks" must be an object of events', 'Write { "PreToolUse": [ … ] }.'))];
  return Object.entries(hooks).flatMap(([event, items]) => {
    if (!EVENTS.includes(event) || items === null) return [];
    if (Array.isArray(items)) return items.flatMap((item, index) => itemFaults(item, ['hooks', event, index], loses));
    return fault(['hooks', event], 'event', defect("an event's hooks must be a list", IN_A_LIST));
  });
}

export function copilotFaults(value: JsonObject, file: string): Fault[] {
  const isHookFile = basename(dirname(file)) === 'hooks' || !/^settings(\.local)?\.json$/.test(basename(file));
  const loses = isHookFile ? 'entry' : 'file';
  const hasOtherVersion = isHookFile && 'hooks' in value && (value.version ?? 1) !== 1;
  const misplaced = Object.keys(value)
    .filter((key) => EVENTS.includes(key))
    .map((event) => fault([event], 'event', defect(`"${event}" is not under "hooks"`, 'Move it into "hooks".')));
  const ofEntries = copilotHooks.read(value).flatMap((entry) => {
    const refused = entryDefect(entry);
    const found = EVENTS.includes(entry.event) && (refused || regexDefect(entry));
    if (!found) return [];
    const path = found.key ? copilotHooks.fieldPath(entry, found.key, value) : entry.path;
    return { ...fault(entry.path, refused ? loses : 'entry', found), path };
  });
  return [
    ...(hasOtherVersion ? [fault(['version'], 'file', defect('"version" must be 1', 'Write 1.'))] : []),
    ...misplaced,
    ...shapeFaults(value.hooks ?? {}, loses),
    ...ofEntries,
    ...unknownEventFaults(value, EVENTS),
  ];
}
