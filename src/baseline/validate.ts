import * as z from 'zod';
import { formatDotted } from '../support/dotted.js';
import type { Fail } from '../support/errors.js';
import { isObject, type Json, type KeyPath, valueAt } from '../support/json.js';
import { maskSecrets } from '../support/secrets.js';
import { suggestion } from '../support/suggest.js';
import { oneLine } from '../support/text.js';

type Issue = z.core.$ZodIssue;

const IN_WORDS: Record<string, string> = {
  string: 'text',
  array: 'a list',
  object: 'a map of keys',
  record: 'a map of keys',
  boolean: 'true or false',
  number: 'a number',
  int: 'a whole number',
};

/** Keys that people copy from the clients' own files, with the baseline's key for each. */
const CLIENT_KEYS: Record<string, string> = {
  command: 'run',
  matcher: 'match',
  event: 'on',
  events: 'on',
  async: 'standalone',
  if: 'standalone',
};

const isMismatch = (issue: Issue): boolean =>
  issue.path.length === 0 && (issue.code === 'invalid_type' || issue.code === 'invalid_value');

/** Of a union's alternatives, the one whose type fits gives the most specific message. */
function mostSpecific(issue: Issue): Issue {
  if (issue.code !== 'invalid_union') return issue;
  const inner = issue.errors.map(firstIssue).find((first) => first && !isMismatch(first));
  return inner ? { ...inner, path: [...issue.path, ...inner.path] } : issue;
}

/** A misspelt key also makes the right one "missing", and is the better thing to report. */
function firstIssue(issues: readonly Issue[]): Issue | undefined {
  const all = issues.map(mostSpecific);
  return all.find(({ code }) => code === 'unrecognized_keys') ?? all[0];
}

function expectations(issue: Issue): string[] {
  if (issue.code === 'invalid_type') return [IN_WORDS[issue.expected] ?? issue.expected];
  if (issue.code === 'invalid_value') return issue.values.map(String);
  return issue.code === 'invalid_union' ? issue.errors.flatMap(([first]) => (first ? expectations(first) : [])) : [];
}

/** The keys that a schema allows at a path. */
function keysAt(schema: z.core.$ZodType, path: KeyPath): string[] {
  if (schema instanceof z.ZodUnion) return schema.options.flatMap((option) => keysAt(option, path));
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable || schema instanceof z.ZodDefault)
    return keysAt(schema.unwrap(), path);
  if (schema instanceof z.ZodPipe) return keysAt(schema.in, path);
  const [key, ...rest] = path;
  if (schema instanceof z.ZodObject)
    return key === undefined ? Object.keys(schema.shape) : schema.shape[key] ? keysAt(schema.shape[key], rest) : [];
  if (schema instanceof z.ZodRecord) return key === undefined ? [] : keysAt(schema.valueType, rest);
  return schema instanceof z.ZodArray && typeof key === 'number' ? keysAt(schema.element, rest) : [];
}

function advice(issue: Issue, value: Json): string {
  const wanted = [...new Set(expectations(issue))];
  if (wanted.length === 0) return issue.message.replace(/\.?$/, '.');
  if (typeof value === 'string' && wanted.includes(value)) return 'Write it without quotes.';
  if (issue.code === 'invalid_value' && typeof value === 'string') return suggestion(value, wanted);
  const needsQuotes = wanted.includes('text') && value !== null && !isObject(value) && !Array.isArray(value);
  return `The value must be ${wanted.join(' or ')}.${needsQuotes ? ' Put it in quotes.' : ''}`;
}

export function show(value: Json, path: KeyPath = []): string {
  if (typeof value === 'number' && !Number.isFinite(value)) return Number.isNaN(value) ? 'not a number' : 'infinite';
  return oneLine(JSON.stringify(maskSecrets(value, path)), 80);
}

/** Replaces zod's own words. A message that a schema gives still comes first. */
const plainMessage: z.core.$ZodErrorMap = (issue) =>
  issue.code === 'too_small' && issue.origin !== 'number' && issue.minimum === 1 ? 'It must not be empty.' : undefined;

/** Checks a value against a schema. `label` is the path that leads to the value, for messages. */
export function validate<T>(schema: z.ZodType<T>, value: Json, fail: Fail, label: KeyPath = []): T {
  // zod's compiled parsers take longer to build than they save in one run.
  const result = schema.safeParse(value, { jitless: true, error: plainMessage });
  if (result.success) return result.data;
  const issue = firstIssue(result.error.issues) as Issue;
  const path = issue.path as KeyPath;
  const name = formatDotted([...label, ...path]);
  if (issue.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    const known = [...new Set(keysAt(schema, path))];
    const hint = suggestion(known.includes(CLIENT_KEYS[key] ?? '') ? (CLIENT_KEYS[key] ?? key) : key, known);
    return fail([...path, key], `unknown key "${key}"${name && ` in ${name}`}. ${hint}`);
  }
  const found = valueAt(value, path);
  if (found === undefined) return fail(path, `${name} is missing.`);
  return fail(path, `${name} is ${found === null ? 'empty' : show(found, path)}. ${advice(issue, found)}`);
}
