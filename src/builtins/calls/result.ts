import type { EventName } from '../../model/events.js';
import type { HookInput } from '../../model/verdict.js';
import { isObject, type Json, type JsonObject, tryParseJson, valueAt } from '../../support/json.js';

/** A string, number, boolean or bracket in valid JSON text. */
export const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*|true|false|[[\]{}]/g;

/** Parses JSON text, and keeps an integer that is too long for a number as a string of its digits. */
function parseExactly(text: string): Json | undefined {
  const value = tryParseJson(text);
  if (value === undefined || !/\d{16}/.test(text)) return value;
  return JSON.parse(text.replace(JSON_TOKEN, (token) => (/^-?\d{16,}$/.test(token) ? `"${token}"` : token)));
}

function textsOf(response: Json | undefined): string[] {
  if (typeof response === 'string') return [response];
  if (Array.isArray(response)) return response.flatMap((block) => textsOf(valueAt(block, ['text'])));
  return isObject(response) ? [...textsOf(response.content), ...textsOf(response.stdout)] : [];
}

/** What `result` looks in: the JSON that a tool returned as text, and the fields of the response itself. */
export function resultOf({ tool_response: response }: HookInput): Json | undefined {
  const texts = textsOf(response);
  const documents = texts.map(parseExactly).filter((value) => typeof value === 'object' && value !== null);
  if (Array.isArray(documents[0])) return documents[0];
  const own = isObject(response) ? [response.structuredContent, response] : [{ text: texts.join('\n') }];
  return Object.fromEntries([...documents, ...own].filter(isObject).reverse().flatMap(Object.entries));
}

/** The client also reports failures as PostToolUse. */
export function hasFailed(event: EventName, input: HookInput): boolean {
  const isError = ['isError', 'is_error'].some((field) => valueAt(input, ['tool_response', field]));
  return event !== 'PostToolUse' || isError || /^fail/.test(String(valueAt(input, ['hookctl', 'outcome'])));
}

/** Exit code 124 is that of `timeout`, and 137 and 143 are those of a process that was killed. */
const CUT_OFF =
  /(?<!-)timed?[ -]?out|deadline exceeded|connection (was )?(closed|reset|lost)|ECONNRESET|socket hang up|exit code:? (124|137|143)\b/i;

/** Whether a call that failed gave no answer of its own, so that its work may have been done. */
export function wasCutOff(input: HookInput): boolean {
  const texts = [...textsOf(input.error), ...textsOf(input.tool_response)];
  return input.is_interrupt === true || texts.some((text) => CUT_OFF.test(text));
}

/** Why a call that has ended is not known to have succeeded. */
export function whyNotSuccessful(event: EventName, input: HookInput): string | undefined {
  const response: JsonObject = isObject(input.tool_response) ? input.tool_response : {};
  const outcome = valueAt(input, ['hookctl', 'outcome']);
  if (hasFailed(event, input)) return 'it failed';
  const isDetached = response.backgroundTaskId || response.isAsync || response.status === 'async_launched';
  if (isDetached || input.tool_name === 'Monitor' || valueAt(input, ['tool_input', 'run_in_background']) === true)
    return 'it was sent to the background, so its outcome is not known';
  if (response.interrupted) return 'it was interrupted';
  if (response.exitMeaning || response.returnCodeInterpretation) return 'its exit code was not 0';
  return outcome === 'unknown' ? 'the client did not report its exit code' : undefined;
}
