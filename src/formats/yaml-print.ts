import { stringify } from 'yaml';
import { isObject, type Json } from '../support/json.js';

// New YAML for an existing file. A scalar never spans lines, so it can be put anywhere without being indented.

export type Quote = '"' | "'" | undefined;

/** Beyond this, a list or map is written as a block. */
export const LINE_WIDTH = 100;

const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028\u2029\ufeff\ufffe\uffff]/u;
const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

function isPlain(text: string, inFlow: boolean): boolean {
  if (text === '<<' || (inFlow && /[,[\]{}]/.test(text))) return false;
  return stringify(text, { lineWidth: 0 }) === `${text}\n`;
}

function printText(text: string, inFlow: boolean, quote?: Quote): string {
  if (quote === '"' || UNPRINTABLE.test(text))
    return JSON.stringify(text).replace(new RegExp(UNPRINTABLE, 'gu'), escaped);
  return !quote && isPlain(text, inFlow) ? text : `'${text.replaceAll("'", "''")}'`;
}

/** A value on one line. `quote` is how its neighbours, or the value that it replaces, are quoted. */
export function printInline(value: Json, inFlow: boolean, quote?: Quote): string {
  if (typeof value === 'string') return printText(value, inFlow, quote);
  if (Array.isArray(value)) return `[${value.map((item) => printInline(item, true, quote)).join(', ')}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, part]) => `${printText(key, true)}: ${printInline(part, true)}`);
  return pairs.length > 0 ? `{ ${pairs.join(', ')} }` : '{}';
}

/** The lines of a map or list, not indented. None for a value that belongs on its key's line. */
export function printBlock(value: Json, unit: string): string[] {
  if (isObject(value)) return Object.entries(value).flatMap(([key, part]) => printPair(key, part, unit));
  if (!Array.isArray(value)) return [];
  const isShort =
    value.every((item) => item === null || typeof item !== 'object') &&
    printInline(value, false).length < LINE_WIDTH - 30;
  return isShort ? [] : value.flatMap((item) => printItem(item, unit));
}

export function printPair(key: string, value: Json, unit: string): string[] {
  const [name, block] = [printText(key, false), printBlock(value, unit)];
  return block.length > 0
    ? [`${name}:`, ...block.map((line) => unit + line)]
    : [`${name}: ${printInline(value, false)}`];
}

export function printItem(value: Json, unit: string, quote?: Quote): string[] {
  const [first = printInline(value, false, quote), ...rest] = printBlock(value, unit);
  return [`- ${first}`, ...rest.map((line) => `  ${line}`)];
}
