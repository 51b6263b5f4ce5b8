// Values as text: Python's own notation, and JSON.

import { UNKNOWN } from '../world.js';
import type { Machine } from './machine.js';
import { isA, isTuple, isVague, Table, Unknown, type Value } from './values.js';

/** Python's `repr`. */
export function shown(value: Value, machine: Machine): string {
  machine.world.step();
  const all = (items: Iterable<Value>) => machine.bounded([...items].map((each) => shown(each, machine)).join(', '));
  if (typeof value === 'string') {
    const inner = JSON.stringify(value).slice(1, -1).replaceAll('\\"', '"');
    return value.includes("'") && !value.includes('"') ? `"${inner}"` : `'${inner.replaceAll("'", "\\'")}'`;
  }
  if (typeof value === 'number') return String(value);
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (value === null || value === undefined) return 'None';
  if (Array.isArray(value))
    return isTuple(value) ? `(${all(value)}${value.length === 1 ? ',' : ''})` : `[${all(value)}]`;
  return isA(value, 'dict')
    ? `{${[...value.entries].map(([key, each]) => `${all([key])}: ${all([each])}`).join(', ')}}`
    : UNKNOWN;
}

/** A value in a template. What a format does to its width or precision is not modelled. */
export const formatted = (value: Value, format: string, machine: Machine) =>
  /^!?r$/.test(format) ? shown(value, machine) : /^!?[sd]?$/.test(format) ? machine.text(value) : UNKNOWN;

export function parseJson(source: Value, machine: Machine): Value {
  if (isVague(source)) return machine.unknown([source]);
  const text = machine.isPython ? machine.string(source) : machine.text(source);
  const revive = (value: Value): Value => {
    machine.world.step();
    if (!value || typeof value !== 'object') return value;
    if (Array.isArray(value)) return value.map(revive);
    const table = new Table(machine.isPython ? 'dict' : 'object');
    for (const [key, each] of Object.entries(value)) table.entries.set(key, revive(each));
    return table;
  };
  let parsed: Value;
  try {
    parsed = JSON.parse(text);
  } catch {
    return machine.raise(machine.isPython ? 'JSONDecodeError' : 'SyntaxError', 'the text is not valid JSON');
  }
  return revive(parsed);
}

/** `separators` come after an item and after a key. */
export function toJson(value: Value, indent: Value, [comma, colon]: string[], machine: Machine): string {
  const unit =
    typeof indent === 'number'
      ? ' '.repeat(Math.max(0, Math.min(indent, 10)))
      : typeof indent === 'string'
        ? indent
        : '';
  const write = (each: Value, margin: string): string => {
    machine.world.step();
    const inner = unit && `${margin}${unit}`;
    const enclosed = (open: string, parts: string[], close: string) =>
      machine.bounded(
        parts.length > 0
          ? open + inner + parts.join(unit ? `,${inner}` : comma) + (unit && margin) + close
          : open + close,
      );
    if (Array.isArray(each))
      return enclosed(
        '[',
        each.map((item) => write(item, inner)),
        ']',
      );
    if (isA(each, 'dict', 'object') || (!machine.isPython && isA(each, 'instance'))) {
      const entries = [...each.entries].filter(([, item]) => item !== undefined);
      return enclosed(
        '{',
        entries.map(([key, item]) => JSON.stringify(machine.text(key)) + (unit ? ': ' : colon) + write(item, inner)),
        '}',
      );
    }
    if (each instanceof Table || typeof each === 'function') machine.unsupported('JSON of an object');
    return JSON.stringify(each instanceof Unknown ? machine.text(each) : (each ?? null));
  };
  return write(value, '\n');
}
