// Checks a reply's fields against a client's table of them.

import type { Json, JsonObject } from '../../support/json.js';
import { isObject } from '../../support/json.js';
import type { Reading } from '../types/runtime.js';

/** A list names the values that a text may have. */
export type FieldType = 'string' | 'boolean' | 'number' | 'object' | 'strings' | 'objects' | 'any' | readonly string[];
export type FieldTypes = Readonly<Record<string, FieldType>>;

const IN_WORDS = { object: 'an object', strings: 'a list of strings', objects: 'a list of objects' };

function fits(value: Json, type: FieldType): boolean {
  if (typeof type !== 'string') return typeof value === 'string' && type.includes(value);
  if (type === 'strings') return Array.isArray(value) && value.every((item) => typeof item === 'string');
  if (type === 'objects') return Array.isArray(value) && value.every(isObject);
  return type === 'any' || (type === 'object' ? isObject(value) : typeof value === type);
}

function inWords(type: FieldType): string {
  if (typeof type === 'string') return IN_WORDS[type as keyof typeof IN_WORDS] ?? `a ${type}`;
  return type
    .map((value) => `"${value}"`)
    .join(', ')
    .replace(/, ([^,]*)$/, ' or $1');
}

/** What is wrong with the first field that has a value of the wrong kind. */
export function wrongField(fields: JsonObject, types: FieldTypes, prefix = ''): string | undefined {
  const wrong = Object.entries(types).find(([name, type]) => fields[name] !== undefined && !fits(fields[name], type));
  return wrong && `"${prefix}${wrong[0]}" must be ${inWords(wrong[1])}`;
}

export function pickFields(fields: JsonObject, wanted: (name: string) => boolean): JsonObject {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => wanted(name)));
}

/** The reading of a reply that the client would discard. */
export function voided(malformed: string): Reading {
  return { verdict: {}, malformed, error: `its reply is discarded: ${malformed}` };
}

/** A field as a list of at most one text, for the clients that turn any value into text. */
export const asTexts = (value: Json | undefined) => (value ? [String(value)] : []);
