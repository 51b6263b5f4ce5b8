import { nearest } from '../../support/suggest.js';
import type { Handler, IgnoredField } from '../types/diagnostics.js';

/** JSON has no comments, so people label their entries with keys like these. */
const LABEL = /^([_$#/].*|x-.*|id|name|description|comments?|notes?|label|title|source|owner|version|tags)$/i;
const INSTEAD: [RegExp, string][] = [
  [/^(matchers?|match|tools?|pattern)$/, 'Write "matcher" on the group, beside its "hooks" list.'],
  [/^(enabled|disabled)$/, 'To turn a hook off, remove it.'],
  [/^(env|cwd|args)$/, 'Set it in the command itself.'],
  [
    /^(order|priority|sequential|after|before)$/,
    'Hooks start together. In a baseline, "after" and "before" give them an order.',
  ],
];

/** The fields that a client reads in a group of hooks, beside `matcher` and `hooks`, and in one hook. */
export interface KnownFields {
  title: string;
  handler: readonly string[];
  group?: readonly string[];
  timeoutUnit: 'seconds' | 'milliseconds';
}

function advice(key: string, { handler, timeoutUnit }: KnownFields): string {
  if (/^timeout/i.test(key)) return `Write "timeout", in ${timeoutUnit}.`;
  if (/background/i.test(key) && handler.includes('async')) return 'Write "async": true.';
  const near = nearest(key, handler);
  return INSTEAD.find(([name]) => name.test(key))?.[1] ?? (near ? `Did you mean "${near}"?` : 'Remove it.');
}

export function unknownFields({ fields, groupFields = {} }: Handler, known: KnownFields): IgnoredField[] {
  const { title, handler, group = [] } = known;
  const unknown = (key: string): IgnoredField => ({
    key,
    problem: `has "${key}", which ${title} does not read there, so it has no effect.`,
    fix: advice(key, known),
  });
  const misplaced = (key: string): IgnoredField => ({
    key,
    problem: `has "${key}" on its group, where ${title} ignores it.`,
    fix: 'Move it into the hook, beside "type".',
  });
  const others = (keys: string[], read: readonly string[]) =>
    keys.filter((key) => !read.includes(key) && !LABEL.test(key));
  return [
    ...others(Object.keys(fields), handler).map(unknown),
    ...others(Object.keys(groupFields), group).map((key) => (handler.includes(key) ? misplaced(key) : unknown(key))),
  ];
}
