import type { SyntaxNode } from '@lezer/common';
import type { Span } from './tree.js';

export const spanOf = ({ from, to }: SyntaxNode): Span => ({ start: from, end: to });
/** Keywords and punctuation are nodes too, named by their text. */
export const isCode = ({ name }: SyntaxNode) => /^[A-Z]/.test(name) && !/Op$|^TypeDef$/.test(name);

export function partsOf(node: SyntaxNode): SyntaxNode[] {
  const parts = [];
  for (let part = node.firstChild; part; part = part.nextSibling) if (part.name !== 'Comment') parts.push(part);
  return parts;
}

/** The runs of parts between the separators, without brackets. */
export function split(parts: readonly SyntaxNode[], separator: string): SyntaxNode[][] {
  const runs: SyntaxNode[][] = [[]];
  for (const part of parts) {
    if (part.name === separator) runs.push([]);
    else if (!/^[()[\]{}]$/.test(part.name)) runs.at(-1)?.push(part);
  }
  return runs.filter((run) => run.length > 0);
}
