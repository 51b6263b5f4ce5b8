import { getNodeValue, type Node, parseTree } from 'jsonc-parser';
import { canonical, isObject, type Json, type JsonObject, sameValue } from '../support/json.js';
import { newlineOf } from './read.js';

// jsonc-parser's own edits reformat neighbouring properties, and move or drop their comments.

interface Style {
  text: string;
  unit: string;
  newline: string;
}

/** A property or item with the space and comments around it. Its comma is added back when it is joined. */
interface Member {
  lead: string;
  body: string;
  /** The rest of its last line. */
  trail: string;
}

type SourceMember = Member & { node: Node };

const TRIVIA = /\/\/[^\r\n]*|\/\*[\s\S]*?\*\/|\r?\n|[\s\S]/g;
const endOf = (node: Node) => node.offset + node.length;
const hasComment = (trivia: string) => trivia.trim() !== '';

/** Splits what lies between two members, less the comma, at the first line break. */
function splitGap(gap: string): [trail: string, lead: string] {
  const tokens = (gap.match(TRIVIA) ?? []).filter((token) => token !== ',');
  const lineBreak = Math.max(
    0,
    tokens.findIndex((token) => /^\r?\n$/.test(token)),
  );
  return [tokens.slice(0, lineBreak).join(''), tokens.slice(lineBreak).join('')];
}

function dissect(container: Node, text: string): { members: SourceMember[]; closing: string } {
  const children = container.children ?? [];
  let lead = text.slice(container.offset + 1, children[0]?.offset ?? endOf(container) - 1);
  const members = children.map((node, index) => {
    const [trail, next] = splitGap(text.slice(endOf(node), children[index + 1]?.offset ?? endOf(container) - 1));
    const member = { node, lead, body: text.slice(node.offset, endOf(node)), trail };
    lead = next;
    return member;
  });
  return { members, closing: lead };
}

/** `indent` is undefined inside a container that is written on one line. */
function print(value: Json, indent: string | undefined, { unit, newline }: Style): string {
  if (indent === undefined) return JSON.stringify(value);
  return JSON.stringify(value, null, unit).replaceAll('\n', newline + indent);
}

function indentAt(offset: number, text: string): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

/** Each member of the new container: an old one, perhaps with a new body, or a body alone. */
type Slot = { old?: SourceMember; body: string };

function objectSlots(members: SourceMember[], value: JsonObject, indent: string | undefined, style: Style): Slot[] {
  const keyOf = ({ node }: SourceMember): string => node.children?.[0]?.value;
  const last = new Map(members.map((member) => [keyOf(member), member]));
  const kept = members
    .filter((member) => Object.hasOwn(value, keyOf(member)))
    .map((old) => {
      const part = old.node.children?.[1];
      if (!part || last.get(keyOf(old)) !== old) return { old, body: old.body };
      const head = style.text.slice(old.node.offset, part.offset);
      return { old, body: head + patchNode(part, value[keyOf(old)] ?? null, indent, style) };
    });
  const added = Object.entries(value).filter(([key]) => !last.has(key));
  return [...kept, ...added.map(([key, part]) => ({ body: `${JSON.stringify(key)}: ${print(part, indent, style)}` }))];
}

function arraySlots(members: SourceMember[], value: Json[], indent: string | undefined, style: Style): Slot[] {
  const unused = new Map(members.map((member) => [member, canonical(getNodeValue(member.node))]));
  const equal = value.map((item) => {
    const wanted = canonical(item);
    const old = members.find((member) => unused.get(member) === wanted);
    if (old) unused.delete(old);
    return old;
  });
  return value.map((item, index) => {
    const same = equal[index];
    if (same) return { old: same, body: same.body };
    const old = members[index];
    return old && unused.delete(old)
      ? { old, body: patchNode(old.node, item, indent, style) }
      : { body: print(item, indent, style) };
  });
}

function patchContainer(node: Node, value: JsonObject | Json[], style: Style): string {
  const { members, closing } = dissect(node, style.text);
  const outer = indentAt(node.offset, style.text);
  const ownLine = members.findLast(({ lead }) => lead.includes('\n'));
  const inline = members.length > 0 && !ownLine;
  const indent = inline ? undefined : ownLine ? indentAt(ownLine.node.offset, style.text) : outer + style.unit;
  const slots = Array.isArray(value)
    ? arraySlots(members, value, indent, style)
    : objectSlots(members, value, indent, style);

  const freshLead = inline ? ' ' : style.newline + indent;
  const parts = slots.map(({ old, body }, index) => {
    const moved = !old || (inline && old === members[0] && !hasComment(old.lead));
    const lead = moved ? freshLead : old.lead;
    const opening = inline && index === 0 && !hasComment(lead + members[0]?.lead) ? members[0]?.lead : lead;
    return `${opening}${body}${index < slots.length - 1 ? ',' : ''}${old?.trail ?? ''}`;
  });
  // A comment outlives the member that it stood beside.
  const used = new Set(slots.map(({ old }) => old));
  const orphans = members
    .flatMap((member) => (used.has(member) ? [] : [member.lead, member.trail]))
    .filter(hasComment)
    .map((comment) => `${style.newline}${indent ?? outer}${comment.trim()}`);
  const inside = parts.join('') + orphans.join('');
  const needsBreak = (members.length === 0 || orphans.length > 0) && !closing.includes('\n');
  const ending = needsBreak ? closing.trim() + style.newline + outer : closing;
  const [open, close] = Array.isArray(value) ? '[]' : '{}';
  return hasComment(inside + closing) ? `${open}${inside}${ending}${close}` : `${open}${close}`;
}

function patchNode(node: Node, value: Json, indent: string | undefined, style: Style): string {
  if (sameValue(getNodeValue(node), value)) return style.text.slice(node.offset, endOf(node));
  const sameKind = node.type === 'object' ? isObject(value) : node.type === 'array' && Array.isArray(value);
  return sameKind ? patchContainer(node, value as JsonObject | Json[], style) : print(value, indent, style);
}

/** Rewrites only the parts of a JSON text whose values differ. */
export function patchJson(text: string, value: JsonObject): string {
  const root = parseTree(text);
  const style = { text, unit: /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ', newline: newlineOf(text) };
  if (!root) return print(value, '', style) + style.newline;
  return text.slice(0, root.offset) + patchNode(root, value, '', style) + text.slice(endOf(root));
}
