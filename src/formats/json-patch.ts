import { getNodeValue, type Node, parseTree } from 'jsonc-parser';
import { isObject, type Json, type JsonObject, type KeyPath, sameValue } from '../support/json.js';
import { arrangeKeys, type Layout, matchItems, type Placement, type PlannedMember, rejoin } from './members.js';
import { newlineOf } from './read.js';

// jsonc-parser's own edits reformat neighbouring properties, and move or drop their comments.

interface JsonStyle extends Layout {
  place?: Placement;
}

/** Where a value is written. `indent` is undefined inside a container that is written on one line. */
interface ValuePosition {
  path: KeyPath;
  indent: string | undefined;
}

const TRIVIA = /\/\/[^\r\n]*|\/\*[\s\S]*?\*\/|\r?\n|[\s\S]/g;
const spanOf = (node: Node) => ({ start: node.offset, end: node.offset + node.length });
const sourceOf = (node: Node, { text }: JsonStyle) => text.slice(node.offset, node.offset + node.length);

function print(value: Json, indent: string | undefined, { unit, newline }: JsonStyle): string {
  if (indent === undefined) return JSON.stringify(value);
  return JSON.stringify(value, null, unit).replaceAll('\n', newline + indent);
}

function objectSlots(
  properties: Node[],
  value: JsonObject,
  { path, indent }: ValuePosition,
  style: JsonStyle,
): PlannedMember[] {
  const keys: string[] = properties.map((property) => property.children?.[0]?.value);
  // Of duplicate keys, the last one counts. The others stay as they are.
  const last = new Map(keys.map((key, index) => [key, index]));
  const kept = properties.flatMap((property, old) => {
    const [key = '', part] = [keys[old], property.children?.[1]];
    if (!Object.hasOwn(value, key)) return [];
    if (!part || last.get(key) !== old) return { key, old, body: sourceOf(property, style) };
    const head = style.text.slice(property.offset, part.offset);
    return { key, old, body: head + patchNode(part, value[key] ?? null, { path: [...path, key], indent }, style) };
  });
  const added = Object.keys(value).filter((key) => !last.has(key));
  const remaining = kept.values();
  const keptKeys = kept.map(({ key }) => key);
  return arrangeKeys(keptKeys, added, path, style.place).map((key) =>
    last.has(key)
      ? (remaining.next().value as PlannedMember)
      : { body: `${JSON.stringify(key)}: ${print(value[key] ?? null, indent, style)}` },
  );
}

function arraySlots(items: Node[], value: Json[], { path, indent }: ValuePosition, style: JsonStyle): PlannedMember[] {
  return matchItems(items.map(getNodeValue), value).map((old, index) => {
    const [node, item] = [old === undefined ? undefined : items[old], value[index] ?? null];
    return {
      old,
      body: node ? patchNode(node, item, { path: [...path, index], indent }, style) : print(item, indent, style),
    };
  });
}

function patchNode(node: Node, value: Json, { path, indent }: ValuePosition, style: JsonStyle): string {
  if (sameValue(getNodeValue(node), value)) return sourceOf(node, style);
  const children = node.children ?? [];
  const join = (fill: (position: ValuePosition) => PlannedMember[]) =>
    rejoin(spanOf(node), children.map(spanOf), style, (inner) => fill({ path, indent: inner }));
  if (node.type === 'object' && isObject(value))
    return join((position) => objectSlots(children, value, position, style));
  if (node.type === 'array' && Array.isArray(value))
    return join((position) => arraySlots(children, value, position, style));
  return print(value, indent, style);
}

/** Rewrites only the parts of a JSON text whose values differ. */
export function patchJson(text: string, value: JsonObject, place?: Placement): string {
  const root = parseTree(text);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const style = { text, unit, newline: newlineOf(text), trivia: TRIVIA, place };
  if (!root) return print(value, '', style) + style.newline;
  const { start, end } = spanOf(root);
  return text.slice(0, start) + patchNode(root, value, { path: [], indent: '' }, style) + text.slice(end);
}
