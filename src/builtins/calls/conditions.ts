import { formatDotted } from '../../support/dotted.js';
import { canonical, isObject, type Json, type JsonObject, valueAt } from '../../support/json.js';
import type { Condition, FieldTest, Scalar } from './types.js';

/** `doubt` is for a value that cannot be compared. It matches what blocks, and fails what permits. */
export type Truth = 'yes' | 'no' | 'doubt';

/** How a list of conditions came out, and the condition that decided it when that is not `yes`. */
export interface ConditionResult {
  truth: Truth;
  condition?: Condition;
}

const NUMERIC = /^\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$/i;
const WHOLE = /^-?\d+$/;
const truthOf = (holds: boolean): Truth => (holds ? 'yes' : 'no');

export function asNumber(value: Json | undefined): number | undefined {
  if (typeof value === 'number') return value;
  return typeof value === 'string' && NUMERIC.test(value) ? Number(value) : undefined;
}

function isPresent(value: Json | undefined): value is Json {
  return value !== undefined && value !== null && (typeof value !== 'string' || value.trim() !== '');
}

/** These fields, each from the first source that has it. 7 and "7" are one id, but "007" is another. */
export function fieldValues(fields: readonly string[][], ...sources: (Json | undefined)[]) {
  const values: JsonObject = {};
  for (const field of fields) {
    const value = sources.map((source) => valueAt(source, field)).find((found) => found !== undefined);
    if (!isPresent(value)) return { values, missing: formatDotted(field) };
    values[formatDotted(field)] = typeof value === 'object' ? canonical(value) : String(value);
  }
  return { values };
}

function equals(value: Json | undefined, wanted: Scalar): Truth {
  if (value === undefined || value === null || wanted === null) return truthOf((value ?? null) === wanted);
  // Long ids that differ in their last digits would be equal as floating-point numbers.
  if (WHOLE.test(String(wanted)) && typeof value === 'string' && WHOLE.test(value))
    return truthOf(BigInt(value) === BigInt(wanted));
  const [actual, expected] = [asNumber(value), asNumber(wanted)];
  if (actual !== undefined && expected !== undefined) return truthOf(actual === expected);
  if (typeof value === typeof wanted) return truthOf(value === wanted);
  return typeof wanted === 'string' && typeof value !== 'object' && String(value) !== wanted ? 'no' : 'doubt';
}

function matchesText(value: Json | undefined, regex: string): Truth {
  if (value === undefined || value === null) return 'no';
  return typeof value === 'object' ? 'doubt' : truthOf(new RegExp(regex).test(String(value)));
}

function compare(value: Json | undefined, { gt, gte, lt, lte, matches, exists }: FieldTest): Truth {
  const amount = asNumber(value);
  const bounded = (limit: number | undefined, holds: (amount: number, limit: number) => boolean): Truth => {
    if (limit === undefined) return 'yes';
    return amount === undefined ? 'doubt' : truthOf(holds(amount, limit));
  };
  const parts = [
    exists === undefined ? 'yes' : truthOf(isPresent(value) === exists),
    matches === undefined ? 'yes' : matchesText(value, matches),
    bounded(gt, (a, b) => a > b),
    bounded(gte, (a, b) => a >= b),
    bounded(lt, (a, b) => a < b),
    bounded(lte, (a, b) => a <= b),
  ];
  return parts.find((part) => part === 'no') ?? parts.find((part) => part === 'doubt') ?? 'yes';
}

export function check(conditions: readonly Condition[] | undefined, subject: Json | undefined): ConditionResult {
  const findings = (conditions ?? []).map((condition) => {
    const { field, wanted } = condition;
    const value = valueAt(subject, field);
    return { condition, truth: isObject(wanted) ? compare(value, wanted) : equals(value, wanted as Scalar) };
  });
  const worst = findings.find(({ truth }) => truth === 'no') ?? findings.find(({ truth }) => truth === 'doubt');
  return worst ?? { truth: 'yes' };
}

const SIGNS: Record<string, string> = { gt: '>', gte: '>=', lt: '<', lte: '<=', matches: 'matching' };

/** `amount > 500`, `verified = true`, `no reason` */
export function describeCondition({ field, wanted }: Condition): string {
  const name = formatDotted(field);
  if (!isObject(wanted)) return `${name} = ${JSON.stringify(wanted)}`;
  return Object.entries(wanted)
    .map(([key, value]) => (key === 'exists' ? `${value ? 'some' : 'no'} ${name}` : `${name} ${SIGNS[key]} ${value}`))
    .join(' and ');
}
