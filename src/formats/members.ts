import { canonical, groupBy, type Json, type KeyPath } from '../support/json.js';

// What the JSON and YAML editors share: which members of a map or list stay, and how a bracketed one is put together.

/** Names the key before which a new key goes, in the map at `path`. Without one it goes last. */
export type Placement = (path: KeyPath, key: string) => string | undefined;

/** The keys of a map after an edit: the old ones that stay, in their order, with the new ones in their places. */
export function arrangeKeys(kept: readonly string[], added: readonly string[], path: KeyPath, place?: Placement) {
  const keys = [...kept];
  for (const key of added) {
    const next = place?.(path, key);
    const at = next === undefined ? -1 : keys.indexOf(next);
    keys.splice(at < 0 ? keys.length : at, 0, key);
  }
  return keys;
}

/** For each new item of a list, the index of the old item that it is or replaces. */
export function matchItems(old: readonly Json[], items: readonly Json[]): (number | undefined)[] {
  const unused = groupBy(old.keys(), (index) => canonical(old[index]));
  const equal = items.map((item) => unused.get(canonical(item))?.shift());
  const taken = new Set(equal);
  return equal.map((same, index) => same ?? (index < old.length && !taken.has(index) ? index : undefined));
}

export interface TextRange {
  start: number;
  end: number;
}

/** A property or item with the space and comments around it. Its comma is added back when it is joined. */
interface Member extends TextRange {
  lead: string;
  /** The rest of the member's last line. */
  trail: string;
}

export interface Layout {
  text: string;
  /** One level of indentation. */
  unit: string;
  newline: string;
  /** Matches a comment, a line break or any one character. */
  trivia: RegExp;
}

/** A member of the new container: the index of an old one, if it was there, and its text. */
export interface PlannedMember {
  old?: number;
  body: string;
}

const hasComment = (trivia: string) => trivia.trim() !== '';

const startsLine = (trivia: string) => /^\r?\n/.test(trivia);

function indentAt(offset: number, text: string): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

function dissect(container: TextRange, spans: readonly TextRange[], { text, trivia }: Layout) {
  let lead = text.slice(container.start + 1, spans[0]?.start ?? container.end - 1);
  let endsInComma = false;
  const members = spans.map((span, index): Member => {
    const gap: string[] = text.slice(span.end, spans[index + 1]?.start ?? container.end - 1).match(trivia) ?? [];
    const tokens = gap.filter((token) => token !== ',');
    const firstBreak = tokens.findIndex((token) => /^\r?\n$/.test(token));
    const member = { ...span, lead, trail: tokens.slice(0, Math.max(0, firstBreak)).join('') };
    lead = tokens.slice(Math.max(0, firstBreak)).join('');
    endsInComma = gap.includes(',');
    return member;
  });
  return { members, closing: lead, endsInComma };
}

/**
 * The new text of a container in `{}` or `[]`. `fill` gives its members, and is told their
 * indentation, which is undefined where the container is written on one line.
 */
export function rejoin(
  container: TextRange,
  spans: readonly TextRange[],
  layout: Layout,
  fill: (indent: string | undefined) => PlannedMember[],
): string {
  const { text, unit, newline } = layout;
  const { members, closing, endsInComma } = dissect(container, spans, layout);
  const outer = indentAt(container.start, text);
  const ownLine = members.findLast(({ lead }) => lead.includes('\n'));
  const inline = members.length > 0 && !ownLine;
  const indent = inline ? undefined : ownLine ? indentAt(ownLine.start, text) : outer + unit;
  const slots = fill(indent);

  const freshLead = inline ? ' ' : newline + indent;
  const memberAt = (index: number) => members[slots[index]?.old ?? -1];
  const lineBreak = newline + (indent ?? outer + unit);
  const firstLead = members[0]?.lead ?? '';

  function gapBefore(index: number): string {
    const [previous, member] = [memberAt(index - 1), memberAt(index)];
    const wereNeighbours = slots[index - 1]?.old === Number(slots[index]?.old) - 1;
    // Between two old neighbours nothing moves, not even the comma.
    if (previous && member && wereNeighbours) return text.slice(previous.end, member.start);
    // On one line, the space before the first member belongs to the bracket, and does not move with it.
    const keepsLead = member && !(inline && member === members[0] && !hasComment(member.lead));
    const lead = keepsLead ? member.lead : freshLead;
    if (index === 0) return inline && !hasComment(lead + firstLead) ? firstLead : lead;
    const trail = previous?.trail ?? '';
    // Whatever stayed on a comment's line would become part of the comment.
    const needsBreak = hasComment(trail) && !startsLine(lead);
    return `,${trail}${needsBreak ? lineBreak : ''}${lead}`;
  }

  const lastTrail = memberAt(slots.length - 1)?.trail ?? '';
  const afterComment = hasComment(lastTrail);
  const parts = [
    ...slots.map(({ body }, index) => gapBefore(index) + body),
    endsInComma && slots.length > 0 ? ',' : '',
    lastTrail,
  ];
  const ownLineOf = (comment: string) => lineBreak + comment.trim();
  // Keep the comments of removed members.
  const used = new Set(slots.map(({ old }) => old));
  const orphans = members
    .flatMap((member, index) => (used.has(index) ? [] : [member.lead, member.trail]))
    .filter(hasComment)
    .map(ownLineOf);
  const inside = parts.join('') + orphans.join('');
  const closesOnOwnLine = members.length === 0 || orphans.length > 0 || afterComment;
  const closingComment = hasComment(closing) ? ownLineOf(closing) : '';
  const ending = closesOnOwnLine && !startsLine(closing) ? closingComment + newline + outer : closing;
  const [open, close] = [text[container.start], text[container.end - 1]];
  return hasComment(inside + closing) ? `${open}${inside}${ending}${close}` : `${open}${close}`;
}
