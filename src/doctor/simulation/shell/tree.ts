import { type ParsedScript, parse } from 'unbash';
import { isKnown, Unsupported } from '../world.js';

const trees = new Map<string, ParsedScript>();

/** Each text is parsed once, since a script is simulated with many payloads. */
export function treeOf(text: string): ParsedScript {
  const tree = trees.get(text) ?? parse(text);
  trees.set(text, tree);
  if (tree.errors?.length || !isKnown(text) || text.includes('\r\n')) throw new Unsupported('code that does not parse');
  return tree;
}
