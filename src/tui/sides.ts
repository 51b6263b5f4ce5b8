import { diffLines, diffWordsWithSpace } from 'diff';
import { type Change, publicChange } from '../model/change.js';
import { type Json, sameValue, valueAt } from '../support/json.js';
import { maskSecrets } from '../support/secrets.js';
import { wantedValues } from '../sync/compare/compare-settings.js';
import type { Drift } from '../sync/compare/drift.js';
import { maskLines } from '../sync/write/preview.js';
import { fit, type Line, type Span, type Style, span, wrap } from './text.js';

// The baseline's value and the live one, line against line.

/** One line of both sides. A side lacks the lines that only the other has. */
type Pair = [baseline: Line | undefined, live: Line | undefined];

const SIDE_BY_SIDE_WIDTH = 70;
const CONTEXT = 3;
const LINE_LIMIT = 4000;
const DIFF_LIMIT = { timeout: 200 };

const linesOf = (text: string) => (text === '' ? [] : text.replace(/\n$/, '').split('\n'));
const same = (text: string): Line => [span(`  ${text}`)];
const both = (text: string, ...styles: Style[]): Pair => [
  [span(`  ${text}`, ...styles)],
  [span(`  ${text}`, ...styles)],
];
const removed = (...parts: Span[]): Line => [span('- ', 'red', 'bold'), ...parts];
const added = (...parts: Span[]): Line => [span('+ ', 'green', 'bold'), ...parts];

function wordPair(old: string | undefined, now: string | undefined): Pair {
  const words = old !== undefined && now !== undefined ? diffWordsWithSpace(old, now, DIFF_LIMIT) : undefined;
  if (!words)
    return [old === undefined ? old : removed(span(old, 'red')), now === undefined ? now : added(span(now, 'green'))];
  const side = (own: 'added' | 'removed', other: 'added' | 'removed', colour: Style) =>
    words
      .filter((word) => !word[other])
      .map((word) => (word[own] ? span(word.value, colour, 'inverse') : span(word.value, colour)));
  return [removed(...side('removed', 'added', 'red')), added(...side('added', 'removed', 'green'))];
}

/** Keeps the ends of a long run of equal lines. */
function folded(lines: readonly string[], keepFirst: number, keepLast: number): Pair[] {
  const hidden = lines.length - keepFirst - keepLast;
  const pairs = (part: readonly string[]) => part.map((text): Pair => [same(text), same(text)]);
  if (hidden < 2) return pairs(lines);
  return [
    ...pairs(lines.slice(0, keepFirst)),
    both(`… ${hidden} more`, 'dim'),
    ...pairs(lines.slice(keepFirst + hidden)),
  ];
}

function textPairs(baseline: string, live: string): Pair[] {
  const parts = diffLines(baseline, live, DIFF_LIMIT) ?? [
    { value: baseline, removed: true, added: false },
    { value: live, removed: false, added: true },
  ];
  return parts.flatMap((part, index) => {
    const lines = linesOf(part.value);
    if (!part.added && !part.removed)
      return folded(lines, index > 0 ? CONTEXT : 0, index < parts.length - 1 || index === 0 ? CONTEXT : 0);
    if (part.added) return parts[index - 1]?.removed ? [] : lines.map((line) => wordPair(undefined, line));
    const next = parts[index + 1]?.added ? linesOf(parts[index + 1]?.value ?? '') : [];
    return Array.from({ length: Math.max(lines.length, next.length) }, (_, at) => wordPair(lines[at], next[at]));
  });
}

export const memberText = (member: Json) => (typeof member === 'string' ? member : JSON.stringify(member));

/** The member itself, among a few of those that both sets have. */
function memberPairs({ kind, baseline, live }: Change, path: string[], drift: Drift | undefined): Pair[] {
  const member = (kind === 'missing' ? baseline : live) ?? null;
  const sets = [drift?.desired.kind === 'data' ? wantedValues(drift.desired) : {}, drift?.value].map((root) => {
    const list = valueAt(root, path);
    return Array.isArray(list) ? list : [];
  });
  const [own = [], other = []] = kind === 'missing' ? sets : sets.toReversed();
  const at = own.findIndex((item) => sameValue(item, member));
  const others = new Set(other.map(memberText));
  const shared = (items: Json[]) =>
    items.filter((item) => others.has(memberText(item))).map((item) => memberText(maskSecrets(item)));
  const text = memberText(maskSecrets(member));
  return [
    ...folded(shared(own.slice(0, Math.max(0, at))), 0, 2),
    kind === 'missing'
      ? [removed(span(text, 'red', 'inverse')), undefined]
      : [undefined, added(span(text, 'green', 'inverse'))],
    ...folded(shared(own.slice(at + 1)), 2, 0),
  ];
}

/** A value as lines, with its keys sorted so that their order never shows as a difference. */
function valueText(value: Json | undefined, indent = ''): string {
  if (value === undefined) return '';
  if (typeof value !== 'object' || value === null || Object.keys(value).length === 0)
    return `${JSON.stringify(value)}\n`;
  const entries = Array.isArray(value)
    ? value.map((item) => ['•', item] as const)
    : Object.keys(value)
        .sort()
        .map((key) => [`${key}:`, value[key]] as const);
  return entries
    .map(([label, part]) => {
      const text = valueText(part, `${indent}  `);
      const isNested = text.startsWith(`${indent}  `);
      return `${indent}${label}${isNested && label !== '•' ? `\n${text}` : ` ${text.trimStart()}`}`;
    })
    .join('');
}

function pairsOf(change: Change, drift: Drift | undefined): Pair[] {
  const { target } = change;
  if (target.type === 'member') return memberPairs(change, target.path, drift);
  const { baseline, live } = publicChange(change);
  const isText = target.type === 'text' || target.type === 'file';
  const text = (raw: Json | undefined, masked: Json | undefined) =>
    isText ? maskLines(String(raw ?? '').replace(/(?<!\n|^)$/, '\n')) : valueText(masked);
  const cut = (whole: string) => whole.replace(new RegExp(`^(.{${LINE_LIMIT}}).+`, 'gm'), '$1…');
  const pairs = textPairs(cut(text(change.baseline, baseline)), cut(text(change.live, live)));
  const isAlike = sameValue(baseline, live) && !sameValue(change.baseline, change.live);
  return isAlike ? [...pairs, both('(the secrets differ)', 'dim')] : pairs;
}

/** Side by side, or one above the other when there is no room for that. */
export function sides(change: Change, drift: Drift | undefined, titles: [string, string], width: number): Line[] {
  const pairs = pairsOf(change, drift);
  const absent: Line = [span(change.target.type === 'member' ? '  (not in the set)' : '  (absent)', 'dim')];
  const column = (side: 0 | 1) => {
    const lines = pairs.map((pair) => pair[side]);
    const isRebuilt =
      side === 0 && change.target.type === 'file' && change.baseline === undefined && change.kind !== 'extra';
    return lines.some(Boolean) ? lines : [isRebuilt ? [span('  (rebuilt from its last good state)', 'dim')] : absent];
  };
  const columns = [column(0), column(1)] as const;
  const title = (side: 0 | 1): Line => [span(titles[side], 'bold', 'underline')];
  if (width < SIDE_BY_SIDE_WIDTH)
    return ([0, 1] as const).flatMap((side) => [
      title(side),
      ...columns[side].flatMap((line) => (line ? wrap(line, width, '    ') : [])),
    ]);

  const half = Math.floor((width - 3) / 2);
  const join = (left: Line = [], right: Line = []): Line => [...fit(left, half), span(' │ ', 'dim'), ...right];
  const rows = Array.from({ length: Math.max(columns[0].length, columns[1].length) }, (_, at) => {
    const [left = [], right = []] = columns.map((lines) => wrap(lines[at] ?? [], half, '    '));
    return Array.from({ length: Math.max(left.length, right.length) }, (_, row) => join(left[row], right[row]));
  });
  return [join(title(0), title(1)), ...rows.flat()];
}
