// A script may quote the call in its reason. Calls are never stored, so a stored reason has a placeholder instead.

import { isObject, type Json, type JsonObject } from '../support/json.js';
import type { HookInput } from './verdict.js';

/** A shorter match, such as `git push`, may be the script's own wording and not a quote. */
const SHORTEST_QUOTE = 24;
const MOST_FIELDS = 50;

const placeholder = (name: string) => `<the call's ${name}>`;

/** Each text in a value, with the name of its field. Paths are left out, since a reason means little without them. */
function textsOf(name: string, value: Json | undefined): (readonly [string, string])[] {
  if (typeof value === 'string') return value && !name.endsWith('path') ? [[name, value]] : [];
  if (Array.isArray(value)) return value.slice(0, MOST_FIELDS).flatMap((item) => textsOf(name, item));
  return isObject(value) ? Object.entries(value).flatMap(([key, item]) => textsOf(key, item)) : [];
}

/** Takes out each field of the prompt, input or result that the reason quotes whole, as plain text or as JSON. */
export function withoutQuotes(reason: string, input: HookInput): string {
  const texts = ['prompt', 'tool_input', 'tool_response'].flatMap((name) => textsOf(name, input[name]));
  let left = reason;
  for (const [name, text] of texts.slice(0, MOST_FIELDS)) {
    const json = JSON.stringify(text);
    const quotes = [`"${name}":${json}`, `"${name}": ${json}`, ...(text.length < SHORTEST_QUOTE ? [] : [json, text])];
    for (const quote of quotes) left = left.replaceAll(quote, () => placeholder(name));
  }
  return left;
}

/** Fills the placeholders in again, from the tool's input as the client's transcript has it. */
export function withQuotes(reason: string, toolInput: JsonObject): string {
  let whole = reason;
  for (const [name, value] of Object.entries(toolInput))
    if (typeof value === 'string') whole = whole.replaceAll(placeholder(name), () => value);
  return whole;
}
