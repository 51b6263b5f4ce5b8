import { checkNesting } from '../limits.js';
import { unwrap } from '../wrappers.js';

/** Windows finds a program by its name in any case, and without its ending. So does each wrapper. */
export function withPlainPrograms([program, ...args]: readonly string[], depth = 0): string[] {
  if (program === undefined) return [];
  checkNesting(depth, 'wrappers');
  const plain = program.replaceAll('\\', '/').replace(/\.(exe|cmd|bat|com|ps1)$/i, '');
  const words = [plain.replace(/(?<=^|\/)[^/$]+$/, (name) => name.toLowerCase()), ...args];
  const inner = unwrap(words)?.words;
  return inner ? [...words.slice(0, -inner.length), ...withPlainPrograms(inner, depth + 1)] : words;
}
