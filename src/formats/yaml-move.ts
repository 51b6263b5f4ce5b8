import { type CST, isMap, type Pair, parseDocument, type YAMLMap } from 'yaml';
import type { KeyPath } from '../support/json.js';
import { type Layout, rejoin } from './members.js';
import { newlineOf } from './read.js';
import { endOf, keyOf, lineStart, startOf, startWithProperties } from './yaml-nodes.js';
import { aboveComments, belowComments, TRIVIA } from './yaml-patch.js';

function moveInFlow(map: YAMLMap, from: number, to: number, layout: Layout): string {
  const { text } = layout;
  const tokens = (map.srcToken as CST.FlowCollection).items;
  const spans = map.items.map((pair, index) => ({
    start: startWithProperties(pair, tokens[index] as CST.CollectionItem),
    end: endOf(pair, text),
  }));
  const members = spans.map(({ start, end }, old) => ({ old, body: text.slice(start, end) }));
  members.splice(to, 0, ...members.splice(from, 1));
  const [start, end] = [startOf(map), endOf(map, text)];
  return text.slice(0, start) + rejoin({ start, end }, spans, layout, () => members) + text.slice(end);
}

function linesOf(pair: Pair, layout: Layout): { start: number; end: number } {
  const key = startOf(pair.key);
  const indent = ' '.repeat(key - lineStart(key, layout.text));
  return { start: aboveComments(key, layout), end: belowComments(endOf(pair, layout.text), indent, layout) };
}

/** The empty lines between the member and those that it passes change sides with it. */
function moveInBlock({ items }: YAMLMap, from: number, to: number, layout: Layout): string {
  const { text } = layout;
  const [own, far] = [linesOf(items[from] as Pair, layout), linesOf(items[to] as Pair, layout)];
  const moved = text.slice(own.start, own.end);
  if (to < from) {
    const [, passed, gap] = /^(.*?\n)((?:[ \t]*\r?\n)*)$/s.exec(text.slice(far.start, own.start)) ?? [];
    return text.slice(0, far.start) + moved + gap + passed + text.slice(own.end);
  }
  const [, gap, passed] = /^((?:[ \t]*\r?\n)*)(.*)$/s.exec(text.slice(own.end, far.end)) ?? [];
  return text.slice(0, own.start) + passed + gap + moved + text.slice(far.end);
}

/**
 * Moves a member of the map at `path`, with its comments, to just beyond the member `past`. JSON is YAML too. The text is
 * returned as it is if the map lacks one of the two.
 */
export function moveMember(source: string, path: KeyPath, key: string, past: string): string {
  const newline = newlineOf(source);
  const isClosed = source.endsWith('\n');
  const layout = { text: isClosed ? source : source + newline, newline, trivia: TRIVIA, unit: '  ' };
  const map = parseDocument(layout.text, { keepSourceTokens: true, merge: true }).getIn(path);
  if (!isMap(map)) return source;
  const keys = map.items.map(keyOf);
  const [from, to] = [keys.indexOf(key), keys.indexOf(past)];
  if (from < 0 || to < 0 || from === to) return source;
  const text = (map.flow ? moveInFlow : moveInBlock)(map, from, to, layout);
  return isClosed ? text : text.replace(/\r?\n$/, '');
}
