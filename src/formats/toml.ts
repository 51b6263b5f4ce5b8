import { parse as parseToml, patch as patchToml } from '@decimalturn/toml-patch';
import { UserError } from '../support/errors.js';
import { isObject, type Json, type JsonObject, sameValue } from '../support/json.js';
import { checkDepth } from './json.js';

/** Dates, huge integers and infinities, which JSON lacks, are compared as text. */
function toJson(value: unknown): Json {
  if (value instanceof Date) return value.toISOString();
  if (typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value))) return String(value);
  if (Array.isArray(value)) return value.map(toJson);
  if (isObject(value)) return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, toJson(part)]));
  return value as Json;
}

/** The new value, with the old TOML value in every place that has not changed. */
function overlay(old: unknown, value: Json): unknown {
  if (old !== undefined && sameValue(toJson(old), value)) return old;
  if (!isObject(old) || !isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, overlay(old[key], part)]));
}

export const tomlFormat = {
  parse(text: string, file: string): JsonObject {
    checkDepth(text, file);
    try {
      return toJson(parseToml(text)) as JsonObject;
    } catch (error) {
      const { message, line, column } = error as Error & { line?: number; column?: number };
      throw new UserError(`not valid TOML: ${message.split('\n').at(-1)}.`, { file, line, column });
    }
  },
  patch: (text: string, value: JsonObject): string => patchToml(text, overlay(parseToml(text), value)),
};
