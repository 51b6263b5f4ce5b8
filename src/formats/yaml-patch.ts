import { type CST, isMap, isSeq, type Pair, parseDocument, type YAMLMap, type YAMLSeq } from 'yaml';
import { isObject, type Json, type JsonObject, type KeyPath, sameValue, valueAt } from '../support/json.js';
import {
  arrangeKeys,
  type Layout,
  matchItems,
  type Placement,
  type PlannedMember,
  rejoin,
  type TextRange,
} from './members.js';
import { newlineOf } from './read.js';
import {
  afterColon,
  dashesOf,
  endOf,
  isBlock,
  isEmpty,
  keyOf,
  lineStart,
  nextLine,
  quoteOf,
  startOf,
  startWithProperties,
} from './yaml-nodes.js';
import { LINE_WIDTH, printBlock, printInline, printItem, printPair } from './yaml-print.js';

// The yaml package keeps comments when it prints a document, but respaces and reindents every line.
// So the package is used only to find offsets, and the text is spliced.

interface YamlStyle extends Layout {
  place?: Placement;
}

interface YamlEdit<T = Json> {
  path: KeyPath;
  old: T;
  value: T;
}

type YamlSplice = TextRange & { text: string };

export const TRIVIA = /#[^\r\n]*|\r?\n|[\s\S]/g;

function within({ path, old, value }: YamlEdit, key: string | number, oldKey = key): YamlEdit {
  return { path: [...path, key], old: valueAt(old, [oldKey]) ?? null, value: valueAt(value, [key]) ?? null };
}

/** A map's keys after the edit. A value that came through `<<` is overridden by a key of its own. */
function keysAfter(
  pairs: Map<string, unknown>,
  { path, old, value }: YamlEdit<JsonObject>,
  style: YamlStyle,
): string[] {
  const kept = [...pairs.keys()].filter((key) => Object.hasOwn(value, key) || !Object.hasOwn(old, key));
  const added = Object.keys(value).filter((key) => !pairs.has(key) && !sameValue(valueAt(old, [key]), value[key]));
  return arrangeKeys(kept, added, path, style.place);
}

function flowMapMembers(
  map: YAMLMap,
  spans: TextRange[],
  edit: YamlEdit<JsonObject>,
  style: YamlStyle,
): PlannedMember[] {
  const indexes = new Map(map.items.map((pair, index) => [keyOf(pair), index]));
  return keysAfter(indexes, edit, style).map((key) => {
    const [old, inner] = [indexes.get(key), within(edit, key)];
    const [pair, span] = [map.items[old ?? -1], spans[old ?? -1]];
    const source = span && style.text.slice(span.start, span.end);
    if (source && sameValue(inner.old, inner.value)) return { old, body: source };
    if (!pair || isEmpty(pair.value))
      return { old, body: `${printInline(key, true)}: ${printInline(inner.value, true)}` };
    return {
      old,
      body: style.text.slice(span?.start, startOf(pair.value)) + patchInline(pair.value, inner, true, style),
    };
  });
}

function flowListMembers(list: YAMLSeq, spans: TextRange[], edit: YamlEdit<Json[]>, style: YamlStyle): PlannedMember[] {
  return matchItems(edit.old, edit.value).map((old, index) => {
    const [span, inner] = [spans[old ?? -1], within(edit, index, old)];
    if (span && sameValue(inner.old, inner.value)) return { old, body: style.text.slice(span.start, span.end) };
    return { old, body: printInline(inner.value, true, quoteOf(list.items[old ?? list.items.length - 1])) };
  });
}

/** The new text of a scalar, an alias or a flow collection. */
function patchInline(node: unknown, edit: YamlEdit, inFlow: boolean, style: YamlStyle): string {
  const { path, old, value } = edit;
  const join = (collection: YAMLMap | YAMLSeq, fill: (spans: TextRange[]) => PlannedMember[]) => {
    const tokens = (collection.srcToken as CST.FlowCollection).items;
    const spans = collection.items.map((item, index) => ({
      start: startWithProperties(item, tokens[index] as CST.CollectionItem),
      end: endOf(item, style.text),
    }));
    return rejoin({ start: startOf(node), end: endOf(node, style.text) }, spans, style, () => fill(spans));
  };
  if (isMap(node) && node.items.length > 0 && isObject(old) && isObject(value))
    return join(node, (spans) => flowMapMembers(node, spans, { path, old, value }, style));
  if (isSeq(node) && node.items.length > 0 && Array.isArray(old) && Array.isArray(value))
    return join(node, (spans) => flowListMembers(node, spans, { path, old, value }, style));
  return printInline(value, inFlow, quoteOf(node));
}

const indented = (lines: readonly string[], indent: string, { newline }: YamlStyle) =>
  lines.map((line) => (line && indent + line) + newline).join('');
const indentOf = (offset: number, { text }: YamlStyle) => ' '.repeat(offset - lineStart(offset, text));

/** The start of a member's line, or of the comment lines that stand directly above it. */
export function aboveComments(offset: number, { text }: Layout): number {
  let start = lineStart(offset, text);
  const comment = `${' '.repeat(offset - start)}#`;
  while (start > 0 && text.startsWith(comment, lineStart(start - 1, text))) start = lineStart(start - 1, text);
  return start;
}

/** The start of the line after a member, and after the comments that are indented under it. */
export function belowComments(offset: number, indent: string, { text }: Layout): number {
  const deeper = new RegExp(`(?:${indent} +#.*\\r?\\n)*`, 'y');
  deeper.lastIndex = nextLine(offset, text);
  deeper.test(text);
  return deeper.lastIndex;
}

function patchBlockList(list: YAMLSeq, edit: YamlEdit<Json[]>, style: YamlStyle): YamlSplice {
  const { text, unit } = style;
  const dashes = dashesOf(list);
  const indent = indentOf(dashes[0] ?? 0, style);
  const start = lineStart(dashes[0] ?? 0, text);
  const ends = list.items.map((item) => nextLine(endOf(item, text), text));
  const leadOf = (index: number) => text.slice(ends[index - 1] ?? start, lineStart(dashes[index] ?? 0, text));
  const matches = matchItems(edit.old, edit.value);
  const used = new Set(matches);
  let passed = 0;
  // Keep the comments above removed items.
  const orphansUpTo = (end: number) => {
    let comments = '';
    for (; passed < end; passed++) if (!used.has(passed) && leadOf(passed).trim()) comments += leadOf(passed);
    return comments;
  };
  const parts = matches.map((old, index) => {
    const { old: before, value } = within(edit, index, old);
    const node = list.items[old ?? list.items.length - 1];
    const fresh = () => indented(printItem(value, unit, quoteOf(node)), indent, style);
    if (old === undefined) return fresh();
    const own = text.slice(lineStart(dashes[old] ?? 0, text), ends[old]);
    return orphansUpTo(old) + leadOf(old) + (sameValue(before, value) ? own : fresh());
  });
  return { start, end: ends.at(-1) ?? start, text: parts.join('') + orphansUpTo(ends.length) };
}

function patchPair(pair: Pair, edit: YamlEdit, indent: string, style: YamlStyle): YamlSplice[] {
  const { path, old, value } = edit;
  const { text, unit } = style;
  const node = pair.value;
  if (sameValue(old, value)) return [];
  if (isMap(node) && !node.flow && isObject(old) && isObject(value) && Object.keys(value).length > 0)
    return patchBlockMap(node, { path, old, value }, style);
  if (isSeq(node) && !node.flow && Array.isArray(old) && Array.isArray(value) && value.length > 0)
    return [patchBlockList(node, { path, old, value }, style)];

  const [colon, end] = [afterColon(pair) ?? 0, endOf(pair, text)];
  const isFilledFlow = (isMap(node) || isSeq(node)) && node.flow && node.items.length > 0;
  const block = isFilledFlow ? [] : printBlock(value, unit);
  if (block.length === 0 && !isBlock(node) && !isEmpty(node))
    return [{ start: startOf(node), end, text: patchInline(node, edit, false, style) }];

  // The key's line keeps its comment, and the new value's lines replace the old value's.
  const isOnKeyLine = !isEmpty(node) && !isBlock(node) && startOf(node) < nextLine(colon, text);
  const below = isOnKeyLine ? nextLine(end, text) : nextLine(colon, text);
  const after = isEmpty(node) ? belowComments(colon, indent, style) : nextLine(end, text);
  const comments = isBlock(node) ? text.slice(below, lineStart(startOf(node), text)) : '';
  return [
    { start: colon, end: isOnKeyLine ? end : colon, text: block.length > 0 ? '' : ` ${printInline(value, false)}` },
    { start: isEmpty(node) ? after : below, end: after, text: comments + indented(block, indent + unit, style) },
  ];
}

function patchBlockMap(map: YAMLMap, edit: YamlEdit<JsonObject>, style: YamlStyle): YamlSplice[] {
  const { text, unit } = style;
  const pairs = new Map(map.items.map((pair) => [keyOf(pair), pair]));
  const last = map.items.at(-1) as Pair;
  const indent = /^ */.exec(text.slice(lineStart(startOf(last.key), text), startOf(last.key)))?.[0] ?? '';
  const keys = keysAfter(pairs, edit, style);
  // New members look like the last one: on one line or not, and set apart by an empty line or not.
  const isTerse = isMap(last.value) && last.value.flow && last.value.items.length > 0;
  const lastStart = aboveComments(startOf(last.key), style);
  const gap = map.items.length > 1 && /\n\r?\n$/.test(text.slice(lastStart - 3, lastStart)) ? [''] : [];
  const print = (key: string) => {
    const { value } = within(edit, key);
    const line = `${printInline(key, false)}: ${printInline(value, false)}`;
    return isTerse && (indent + line).length <= LINE_WIDTH ? [line] : printPair(key, value, unit);
  };

  const splices: YamlSplice[] = [];
  const insert = (at: number, lines: string[]) =>
    splices.push({ start: at, end: at, text: indented(lines, indent, style) });
  let waiting: string[] = [];
  for (const key of keys) {
    const pair = pairs.get(key);
    if (!pair) waiting.push(key);
    else {
      insert(
        aboveComments(startOf(pair.key), style),
        waiting.flatMap((name) => [...print(name), ...gap]),
      );
      splices.push(...patchPair(pair, within(edit, key), indent, style));
      waiting = [];
    }
  }
  const staying = new Set(keys);
  for (const pair of map.items.filter((item) => !staying.has(keyOf(item))))
    splices.push({ start: lineStart(startOf(pair.key), text), end: nextLine(endOf(pair, text), text), text: '' });
  insert(
    belowComments(endOf(last, text), indent, style),
    waiting.flatMap((name) => [...gap, ...print(name)]),
  );
  return splices;
}

function unitOf(root: YAMLMap, text: string): string {
  const nested = root.items.find((pair) => isMap(pair.value) && !pair.value.flow)?.value;
  return nested ? ' '.repeat(startOf(nested) - lineStart(startOf(nested), text)) || '  ' : '  ';
}

/** Rewrites only the lines of a YAML map whose values differ. `old` is the value that the text has now. */
export function patchYaml(source: string, old: JsonObject, value: JsonObject, place?: Placement): string {
  if (sameValue(old, value)) return source;
  const newline = newlineOf(source);
  const isClosed = source === '' || source.endsWith('\n');
  const text = isClosed ? source : source + newline;
  const root = parseDocument(text, { keepSourceTokens: true, merge: true, uniqueKeys: false }).contents;
  const style = { text, newline, place, trivia: TRIVIA, unit: isMap(root) ? unitOf(root, text) : '  ' };
  if (!isMap(root)) return text + indented(printBlock(value, style.unit), '', style);
  const edit = { path: [], old, value };
  const splices = root.flow
    ? [{ start: startOf(root), end: endOf(root, text), text: patchInline(root, edit, false, style) }]
    : patchBlockMap(root, edit, style);

  let [patched, at] = ['', 0];
  // The sort is stable, so what an inner map adds at its end comes before what the outer one adds there.
  for (const splice of splices
    .filter(({ start, end, text: added }) => added || end > start)
    .sort((a, b) => a.start - b.start || a.end - b.end)) {
    patched += text.slice(at, splice.start) + splice.text;
    at = Math.max(at, splice.end);
  }
  patched += text.slice(at);
  return isClosed ? patched : patched.replace(/\r?\n$/, '');
}
