import { type CST, isCollection, isPair, isScalar, type Node, type Pair, type YAMLSeq } from 'yaml';
import type { Quote } from './yaml-print.js';

// Where things are in a YAML text that was parsed with `keepSourceTokens`.

export const keyOf = ({ key }: Pair) => String(isScalar(key) ? (key.source ?? key.value) : key);
export const startOf = (node: unknown) => (node as Node).range?.[0] ?? 0;
export const isBlock = (node: unknown) => isCollection(node) && !node.flow;
export const isEmpty = (node: unknown) => !node || (isScalar(node) && node.range?.[0] === node.range?.[1]);

export function quoteOf(node: unknown): Quote {
  if (!isScalar(node)) return undefined;
  return node.type === 'QUOTE_DOUBLE' ? '"' : node.type === 'QUOTE_SINGLE' ? "'" : undefined;
}

/** The offset after a pair's colon. In a flow map a key may stand alone. */
export function afterColon(pair: Pair): number | undefined {
  const colon = pair.srcToken?.sep?.find(({ type }) => type === 'map-value-ind');
  return colon && colon.offset + 1;
}

/** Where a member of a flow collection starts, its anchor and tag included. */
export function startWithProperties(node: unknown, { start }: CST.CollectionItem): number {
  return (
    start.find(({ type }) => type === 'anchor' || type === 'tag')?.offset ?? startOf(isPair(node) ? node.key : node)
  );
}

export function dashesOf(list: YAMLSeq): number[] {
  const { items } = list.srcToken as CST.BlockSequence;
  return items.flatMap(({ start }) => start.find(({ type }) => type === 'seq-item-ind')?.offset ?? []);
}

/** Where a node's own text ends, before any comment or line break. */
export function endOf(node: unknown, text: string): number {
  if (isPair(node)) return isEmpty(node.value) ? (afterColon(node) ?? endOf(node.key, text)) : endOf(node.value, text);
  if (isCollection(node) && !node.flow) return endOf(node.items.at(-1), text);
  const [start = 0, end = 0] = (node as Node).range ?? [];
  return start + text.slice(start, end).trimEnd().length;
}

export const lineStart = (offset: number, text: string) => (offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1);

/** The start of the next line. The text ends in a line break. */
export const nextLine = (offset: number, text: string) => text.indexOf('\n', offset) + 1;
