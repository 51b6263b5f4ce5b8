import { basename, join } from 'node:path';
import { programOf } from './wrappers.js';

const CHANGES_EVERY_OPERAND = /^(tee|rm|unlink|touch|truncate|shred|sponge)$/;
const COPIES = /^(cp|mv|ln|install)$/;

/** The files that a common file command changes. What any other program does cannot be seen from its words. */
export function filesChangedBy(words: readonly string[]): string[] {
  const program = programOf(words);
  const operands = words.slice(1).filter((word) => word !== '' && !word.startsWith('-'));
  if (CHANGES_EVERY_OPERAND.test(program)) return operands;
  if (program === 'dd') return operands.flatMap((word) => (word.startsWith('of=') ? word.slice('of='.length) : []));
  if (program === 'sed' || program === 'perl') {
    return words.some((word) => /^(-[Enprsz0l]*i|--in-place)/.test(word)) ? operands : [];
  }
  const target = operands.at(-1);
  if (!COPIES.test(program) || target === undefined) return [];
  const sources = operands.slice(0, -1);
  // The target may be a file, or a folder to put the sources in.
  return [target, ...sources.map((source) => join(target, basename(source))), ...(program === 'mv' ? sources : [])];
}
