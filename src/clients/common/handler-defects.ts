// Checks one hook of a client's file against the shape that the client asks for.

import { isObject, type Json, type JsonObject } from '../../support/json.js';
import { suggestion } from '../../support/suggest.js';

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
