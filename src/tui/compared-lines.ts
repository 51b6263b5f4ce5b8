import { diffLines, diffWordsWithSpace } from 'diff';
import { type Change, publicChange } from '../model/change.js';
import { wantedValues } from '../model/desired.js';
import { type Json, sameValue, valueAt } from '../support/json.js';
import { maskSecrets } from '../support/secrets.js';
import type { Drift } from '../sync/compare/drift.js';
import { maskLines } from '../sync/write/preview.js';
import { inlineText, valueText } from './value-text.js';

// The baseline's value and the live one, line against line, with secrets masked.

export interface ComparedLine {
  /** A note is hookctl's own remark, and no part of the value. */
  kind: 'same' | 'removed' | 'added' | 'note';
  words: { text: string; isChanged?: boolean }[];
}

/** One line of both sides. A side lacks the lines that only the other has. */
export interface LinePair {
  baseline?: ComparedLine;
  live?: ComparedLine;
}

const CONTEXT = 3;
const OVERLONG_LINE = /^(.{4000}).+/gm;
const DIFF_LIMIT = { timeout: 200 };

const linesOf = (text: string) => (text === '' ? [] : text.replace(/\n$/, '').split('\n'));
const cutShort = (text: string) => text.replace(OVERLONG_LINE, '$1…');
const whole = (kind: ComparedLine['kind'], text: string): ComparedLine => ({ kind, words: [{ text }] });
const onBothSides = (line: ComparedLine): LinePair => ({ baseline: line, live: line });

function wordPair(old: string | undefined, now: string | undefined): LinePair {
  const words = old !== undefined && now !== undefined ? diffWordsWithSpace(old, now, DIFF_LIMIT) : undefined;
  const side = (kind: 'removed' | 'added', text: string | undefined): ComparedLine | undefined => {
    if (text === undefined) return undefined;
    if (!words) return whole(kind, text);
    const own = words.filter((word) => word[kind] || !(word.added || word.removed));
    return { kind, words: own.map((word) => ({ text: word.value, isChanged: word[kind] })) };
  };
  return { baseline: side('removed', old), live: side('added', now) };
}

/** Keeps the ends of a long run of equal lines. */
function folded(lines: readonly string[], keepFirst: number, keepLast: number): LinePair[] {
  const hidden = lines.length - keepFirst - keepLast;
  const pairs = (part: readonly string[]) => part.map((text) => onBothSides(whole('same', text)));
  if (hidden < 2) return pairs(lines);
  return [
    ...pairs(lines.slice(0, keepFirst)),
    onBothSides(whole('note', `… ${hidden} more`)),
    ...pairs(lines.slice(keepFirst + hidden)),
  ];
}

function textPairs(baseline: string, live: string): LinePair[] {
  const parts = diffLines(baseline, live, DIFF_LIMIT) ?? [
    { value: baseline, removed: true, added: false },
    { value: live, removed: false, added: true },
  ];
  return parts.flatMap((part, index) => {
    const lines = linesOf(part.value);
    const [previous, next] = [parts[index - 1], parts[index + 1]];
    if (part.removed) {
      const replacements = next?.added ? linesOf(next.value) : [];
      const length = Math.max(lines.length, replacements.length);
      return Array.from({ length }, (_, at) => wordPair(lines[at], replacements[at]));
    }
    // Lines that replace others stand beside those.
    if (part.added) return previous?.removed ? [] : lines.map((line) => wordPair(undefined, line));
    return folded(lines, previous ? CONTEXT : 0, next || !previous ? CONTEXT : 0);
  });
}

/** The member itself, among a few of those that both sets have. */
function memberPairs({ kind, baseline, live }: Change, path: string[], drift: Drift | undefined): LinePair[] {
  const setIn = (root: Json | undefined) => {
    const list = valueAt(root, path);
    return Array.isArray(list) ? list : [];
  };
  const wantedSet = setIn(drift?.desired.kind === 'data' ? wantedValues(drift.desired) : {});
  const liveSet = setIn(drift?.value);
  const isMissing = kind === 'missing';
  const member = (isMissing ? baseline : live) ?? null;
  const own = isMissing ? wantedSet : liveSet;
  const others = new Set((isMissing ? liveSet : wantedSet).map(inlineText));

  const shown = (item: Json) => cutShort(inlineText(maskSecrets(item)));
  const shared = (items: Json[]) => items.filter((item) => others.has(inlineText(item))).map(shown);
  const at = own.findIndex((item) => sameValue(item, member));
  const words = [{ text: shown(member), isChanged: true }];
  return [
    ...folded(shared(own.slice(0, Math.max(0, at))), 0, 2),
    isMissing ? { baseline: { kind: 'removed', words } } : { live: { kind: 'added', words } },
    ...folded(shared(own.slice(at + 1)), 2, 0),
  ];
}

/** So that a missing last newline does not show as a difference. */
const withLastNewline = (text: string) => (text === '' || text.endsWith('\n') ? text : `${text}\n`);

function valuePairs(change: Change): LinePair[] {
  const masked = publicChange(change);
  const isText = change.target.type === 'text' || change.target.type === 'file';
  const textOf = (side: keyof LinePair) =>
    cutShort(isText ? maskLines(withLastNewline(String(change[side] ?? ''))) : valueText(masked[side]));
  const pairs = textPairs(textOf('baseline'), textOf('live'));
  const differsOnlyInSecrets = sameValue(masked.baseline, masked.live) && !sameValue(change.baseline, change.live);
  return differsOnlyInSecrets ? [...pairs, onBothSides(whole('note', '(the secrets differ)'))] : pairs;
}

/** What to say of a side that has no lines. */
function absence({ target, kind, baseline }: Change, side: keyof LinePair): ComparedLine {
  const isRebuilt = side === 'baseline' && target.type === 'file' && baseline === undefined && kind !== 'extra';
  if (isRebuilt) return whole('note', '(rebuilt from its last good state)');
  return whole('note', target.type === 'member' ? '(not in the set)' : '(absent)');
}

export function comparedLines(change: Change, drift: Drift | undefined): LinePair[] {
  const { target } = change;
  const pairs = target.type === 'member' ? memberPairs(change, target.path, drift) : valuePairs(change);
  for (const side of ['baseline', 'live'] as const) {
    if (!pairs.some((pair) => pair[side])) pairs[0] = { ...pairs[0], [side]: absence(change, side) };
  }
  return pairs;
}
