import { pass, textField } from '../../model/verdict.js';
import { formatDotted } from '../../support/dotted.js';
import { isObject, type Json, sameValue } from '../../support/json.js';
import { oneLine, someOf } from '../../support/text.js';
import type { BuiltinRun } from '../types.js';
import { type DateOrder, readDate } from './dates.js';
import { type Replacer, rewriteJson } from './rewrite.js';

export type NormalizeRules = {
  dates: string[][];
  dateOrder?: DateOrder;
  values: { field: string[]; words: Record<string, string> }[];
};

/** Where tools put the text that the model reads. */
const TEXT_KEYS = ['text', 'stdout', 'content', 'result'];

const endsWith = (keys: readonly string[], field: readonly string[]) =>
  field.every((key, at) => keys[keys.length - field.length + at] === key);

function replacerFor({ dates, dateOrder, values }: NormalizeRules, problems: Set<string>): Replacer {
  return (keys, value) => {
    const map = values.find(({ field, words }) => endsWith(keys, field) && Object.hasOwn(words, value));
    if (map) return map.words[value];
    const field = dates.find((each) => endsWith(keys, each));
    if (!field || value.trim() === '') return undefined;
    const reading = readDate(value, dateOrder);
    if ('date' in reading) return reading.date;
    problems.add(`${formatDotted(field)} ${JSON.stringify(oneLine(value, 40))} ${reading.problem}`);
    return undefined;
  };
}

/** Rewrites the JSON texts in a response: one document each, or one on each line. */
function inTexts(response: Json, replace: Replacer): Json {
  if (Array.isArray(response)) return response.map((block) => inTexts(block, replace));
  if (typeof response === 'string')
    return rewriteJson(response, replace) ?? response.replace(/.+/g, (line) => rewriteJson(line, replace) ?? line);
  if (!isObject(response)) return response;
  return Object.fromEntries(
    Object.entries(response).map(([key, part]) => [key, TEXT_KEYS.includes(key) ? inTexts(part, replace) : part]),
  );
}

export const runNormalize: BuiltinRun<NormalizeRules> = (rules, call) => {
  const original = call.input.tool_response ?? null;
  const problems = new Set<string>();
  const replace = replacerFor(rules, problems);
  // A built-in tool's response must keep its types, but an MCP tool's may itself be the data.
  const isData = isObject(original) && textField(call.input, 'tool_name')?.startsWith('mcp__');
  const data = isData ? JSON.parse(rewriteJson(JSON.stringify(original), replace) ?? '') : original;
  const output = inTexts(data, replace);
  const updatedOutput = sameValue(output, original) ? undefined : output;
  if (problems.size === 0)
    return updatedOutput === undefined ? pass('No named field of this result needs a change.') : { updatedOutput };
  const list = someOf([...problems], 5);
  const hint = list.includes('month first') ? ' Set "dateOrder" to mdy or dmy.' : '';
  call.note('a date was left as it was');
  return {
    updatedOutput,
    contexts: [`Some dates in this result were left as they were, so do not guess at them: ${list}.`],
    messages: [`hookctl: "${call.id}" left a date as it was: ${list}.${hint}`],
  };
};
