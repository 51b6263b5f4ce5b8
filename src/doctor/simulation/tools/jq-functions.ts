// jq's values, operators and functions.

import { isObject, type Json, type JsonObject, sameValue, tryParseJson } from '../../../support/json.js';
import { compiled, sourceOf } from '../patterns.js';
import { isKnown, UNKNOWN, Unsupported } from '../world.js';

export type Filter = (input: Json, variables: JsonObject) => Json[];

/** An error that the real jq would have too. */
export class JqError extends Error {}

function fail(): never {
  throw new JqError();
}

function known<T extends Json>(value: T): T {
  if (!isKnown(JSON.stringify(value))) throw new Unsupported('jq with an unknown value');
  return value;
}

export const isTruthy = (value: Json) => value !== null && value !== false;
export const asText = (value: Json) => (typeof value === 'string' ? value : JSON.stringify(value));
const text = (value: Json | undefined) => (typeof value === 'string' ? known(value) : fail());
const typeOf = (value: Json) => (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);
export const itemsOf = (value: Json): Json[] => (value && typeof value === 'object' ? Object.values(value) : fail());

export function indexed(value: Json, key: Json): Json {
  if (value === null) return null;
  if (Array.isArray(value) && typeof key === 'number') return value.at(key) ?? null;
  if (!isObject(value)) return fail();
  return Object.hasOwn(value, text(key)) ? (value[text(key)] ?? null) : null;
}

export function operate(operator: string, a: Json, b: Json): Json {
  if (operator === '==' || operator === '!=') return sameValue(known(a), known(b)) === (operator === '==');
  if (operator === '+') {
    if (a === null || b === null) return a ?? b;
    if (typeOf(a) !== typeOf(b)) return fail();
    if (typeof a === 'string') return a + b;
    if (Array.isArray(a)) return a.concat(b);
    if (isObject(a) && isObject(b)) return { ...a, ...b };
  }
  if (typeof a !== 'number' || typeof b !== 'number') throw new Unsupported(`jq's ${operator}`);
  return { '+': a + b, '<': a < b, '>': a > b, '<=': a <= b, '>=': a >= b }[operator] ?? fail();
}

const quoted = (value: Json) => (typeof value === 'string' ? `'${value.replaceAll("'", "'\\''")}'` : asText(value));
const cell = (value: Json) => asText(value ?? '').replace(/[\\\t\n\r]/g, (each) => JSON.stringify(each).slice(1, -1));

/** Those that make one value of their input and their arguments. */
const PLAIN: Record<string, (input: Json, ...args: Json[]) => Json> = {
  '@json/0': (input) => JSON.stringify(input),
  '@sh/0': (input) => (Array.isArray(input) ? input : [input]).map(quoted).join(' '),
  '@tsv/0': (input) => itemsOf(input).map(cell).join('\t'),
  'ascii_downcase/0': (input) => text(input).toLowerCase(),
  'contains/1': (input, part) => {
    if (typeof input === 'object' && input) throw new Unsupported('contains');
    return text(input).includes(text(part));
  },
  'endswith/1': (input, end) => text(input).endsWith(text(end)),
  'false/0': () => false,
  'fromjson/0': (input) => tryParseJson(text(input)) ?? fail(),
  'has/1': (input, key) => isObject(input) && Object.hasOwn(input, text(key)),
  'join/1': (input, mark) =>
    itemsOf(input)
      .map((item) => asText(item ?? ''))
      .join(text(mark)),
  'length/0': (input) => {
    if (typeof input === 'number') return Math.abs(input);
    return typeof input === 'string' ? [...known(input)].length : itemsOf(input ?? []).length;
  },
  'not/0': (input) => !isTruthy(input),
  'now/0': () => UNKNOWN,
  'null/0': () => null,
  'split/1': (input, mark) => (input === '' ? [] : text(input).split(text(mark))),
  'startswith/1': (input, start) => text(input).startsWith(text(start)),
  'test/1': (input, regex) => compiled(sourceOf(text(regex), 'perl')).test(text(input)),
  'todate/0': () => UNKNOWN,
  'tojson/0': (input) => JSON.stringify(input),
  'tostring/0': asText,
  'true/0': () => true,
  'type/0': typeOf,
};

export function functionCall(name: string, args: Filter[]): Filter {
  const [first] = args;
  if (name === 'empty') return () => [];
  if (/^(string|object|array)s$/.test(name)) return (input) => (`${typeOf(input)}s` === name ? [input] : []);
  if (name === 'select' && first)
    return (input, names) => first(input, names).flatMap((each) => (isTruthy(each) ? [input] : []));
  if (name === 'map' && first) return (input, names) => [itemsOf(input).flatMap((item) => first(item, names))];
  const plain = PLAIN[`${name}/${args.length}`];
  if (!plain) throw new Unsupported(`jq's ${name}`);
  return (input, names) => (first ? first(input, names).map((arg) => plain(input, arg)) : [plain(input)]);
}
