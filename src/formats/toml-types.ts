// TOML tells a date from text and 1.0 from 1. JSON, in which hookctl compares values, does not. So a value that is
// written gets the type that it has or had in that place.

import { parse } from '@decimalturn/toml-patch';
import { isObject, type Json, type KeyPath, sameValue } from '../support/json.js';

export interface TypeHints {
  /** Earlier texts of the file. */
  earlier?: readonly (string | undefined)[];
  /** Where the baseline has a number with a decimal point. */
  floats?: readonly KeyPath[];
}

/** Dates, huge integers and infinities, which JSON lacks, are compared as text. */
export function toJson(value: unknown): Json {
  if (value instanceof Date) return value.toISOString();
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === 'number' && !Number.isFinite(value)) return String(value);
  if (Array.isArray(value)) return value.map(toJson);
  if (isObject(value)) return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, toJson(part)]));
  return value as Json;
}

/** With each integer as a bigint, so that a number is a float. Undefined for what is not TOML. */
function readTyped(text: string): unknown {
  try {
    return parse(text, { integersAsBigInt: true });
  } catch {
    return undefined;
  }
}

const partOf = (model: unknown, key: string | number) =>
  typeof model === 'object' && model !== null && Object.hasOwn(model, key) ? Reflect.get(model, key) : undefined;

// toml-patch prints every whole number as an integer, so a whole float goes through it as this text.
const FLOAT_MARK = 'hookctl-float:';

export const unmarkFloats = (text: string) => text.replace(new RegExp(`["']${FLOAT_MARK}(-?\\d+)["']`, 'g'), '$1.0');

function typedScalar(value: Json, models: readonly unknown[], isFloat: boolean): unknown {
  const model = models.find((each) => sameValue(toJson(each), value)) ?? models[0];
  if (typeof value === 'number')
    return Number.isSafeInteger(value) && (isFloat || typeof model === 'number') ? FLOAT_MARK + value : value;
  if (typeof value !== 'string' || model === undefined) return value;
  if (toJson(model) === value) return model;
  const date = model instanceof Date && partOf(readTyped(`date = ${value}`), 'date');
  return date instanceof Date && toJson(date) === value ? date : value;
}

/** What toml-patch needs to write `value` into `text`. Each place that has not changed keeps its old TOML value. */
export function withTypes(text: string, value: Json, { earlier = [], floats = [] }: TypeHints): unknown {
  function typed(part: Json, old: unknown, known: readonly unknown[], path: KeyPath): unknown {
    if (old !== undefined && sameValue(toJson(old), part)) return old;
    const models = known.filter((model) => model !== undefined);
    const inner = (key: string | number, each: Json, oldEach?: unknown) =>
      typed(
        each,
        oldEach,
        models.map((model) => partOf(model, key)),
        [...path, key],
      );
    if (Array.isArray(part)) return part.map((item, index) => inner(index, item));
    if (isObject(part))
      return Object.fromEntries(Object.entries(part).map(([key, each]) => [key, inner(key, each, partOf(old, key))]));
    const isFloat = floats.some((float) => sameValue(float, path));
    return typedScalar(part, models, isFloat);
  }
  return typed(
    value,
    parse(text),
    [text, ...earlier].map((each) => readTyped(each ?? '')),
    [],
  );
}
