// The ways in which a grouped hook file can be malformed. Each adapter says what they cost on its client.

import { isObject, type Json, type JsonObject, type KeyPath } from '../../support/json.js';
import { suggestion } from '../../support/suggest.js';
import type { Fault } from '../types/config.js';

/** What is wrong with a value, or with its field `key`. */
export interface Defect {
  key?: string;
  message: string;
  fix: string;
}

export interface FieldRule {
  accepts(value: Json): boolean;
  fix: string;
}

export interface HandlerShape {
  /** The fields that each type of handler must have, as strings. */
  types: Readonly<Record<string, readonly string[]>>;
  fields: Readonly<Record<string, FieldRule>>;
}

export const HOOKS_NOT_AN_OBJECT: Defect = { message: '"hooks" must be an object', fix: 'Write { "EVENT": [ … ] }.' };

export const notAList = (event: string): Defect => ({
  message: `${event} must be a list`,
  fix: 'Put its groups in [ ].',
});

export function faultAt(remove: KeyPath, loses: Fault['loses'], defect: Defect | undefined): Fault[] {
  if (!defect) return [];
  const { key, message, fix } = defect;
  return [{ path: key ? [...remove, key] : remove, remove, loses, message, fix }];
}

export function fieldDefect(value: JsonObject, rules: HandlerShape['fields']): Defect | undefined {
  for (const [key, { accepts, fix }] of Object.entries(rules)) {
    const field = value[key];
    if (field !== undefined && !accepts(field)) return { key, message: `"${key}" is ${JSON.stringify(field)}`, fix };
  }
  return undefined;
}

export function handlerDefect(handler: Json, { types, fields }: HandlerShape): Defect | undefined {
  if (!isObject(handler))
    return { message: 'a hook must be an object', fix: 'Write { "type": "command", "command": … }.' };
  const { type } = handler;
  if (type === undefined) return { message: 'this hook has no "type"', fix: 'Add "type": "command".' };
  const required = typeof type === 'string' && Object.hasOwn(types, type) ? types[type] : undefined;
  if (!required) {
    const fix = suggestion(String(type), Object.keys(types));
    return { key: 'type', message: `"type" is ${JSON.stringify(type)}`, fix };
  }
  const missing = required.find((name) => typeof handler[name] !== 'string');
  if (missing)
    return { key: missing, message: `a ${type} hook needs "${missing}" as a string`, fix: `Set "${missing}".` };
  return fieldDefect(handler, fields);
}

/** For the clients that accept a blank command, and skip its hook. */
export function blankCommand(handler: Json): Defect | undefined {
  const isBlank = isObject(handler) && typeof handler.command === 'string' && !handler.command.trim();
  return isBlank ? { key: 'command', message: '"command" is empty', fix: 'Set it, or remove the hook.' } : undefined;
}

export function listDefect(group: Json, event: string): Defect | undefined {
  if (isObject(group) && Array.isArray(group.hooks)) return undefined;
  return {
    message: `this ${event} entry has no inner "hooks" list`,
    fix: 'Wrap it: { "matcher": …, "hooks": [ { "type": "command", "command": … } ] }.',
  };
}

/** `isAbsent` tells the values, besides texts, that the client takes for no matcher. */
export function matcherDefect(group: Json, isAbsent?: (matcher: Json) => boolean): Defect | undefined {
  const matcher: FieldRule = {
    accepts: (value) => typeof value === 'string' || Boolean(isAbsent?.(value)),
    fix: 'Write one string, such as "Edit|Write".',
  };
  return isObject(group) ? fieldDefect(group, { matcher }) : undefined;
}

/** A client's checks. Each lists the faults of one value, of which only the first counts. */
export interface GroupChecks {
  group(group: Json, path: KeyPath): Fault[];
  handler(handler: Json, path: KeyPath): Fault[];
}

/** A group's own fault stands for those of its hooks, so that no two faults overlap. */
export function groupFaults(event: string, groups: readonly Json[], checks: GroupChecks): Fault[] {
  return groups.flatMap((group, index) => {
    const path = ['hooks', event, index];
    const [fault] = checks.group(group, path);
    if (fault) return fault;
    const handlers = isObject(group) && Array.isArray(group.hooks) ? group.hooks : [];
    return handlers.flatMap((handler, at) => checks.handler(handler, [...path, 'hooks', at]).slice(0, 1));
  });
}
