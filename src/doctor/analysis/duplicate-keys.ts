import { type Node, parseTree } from 'jsonc-parser';
import type { KeyPath } from '../../support/json.js';

export interface Duplicate {
  path: KeyPath;
  /** The property that JSON drops, and the one that it keeps. */
  lost: Node;
  kept: Node;
}

function search(node: Node | undefined, path: KeyPath): Duplicate[] {
  const children = node?.children ?? [];
  if (node?.type !== 'object') return children.flatMap((child, index) => search(child, [...path, index]));
  const keyOf = (property: Node): string => property.children?.[0]?.value;
  const last = new Map(children.map((property) => [keyOf(property), property]));
  return children.flatMap((property) => {
    const kept = last.get(keyOf(property)) ?? property;
    const inner = [...path, keyOf(property)];
    return kept === property ? search(property.children?.[1], inner) : [{ path: inner, lost: property, kept }];
  });
}

export function duplicateKeys(json: string): Duplicate[] {
  return search(parseTree(json), []);
}
