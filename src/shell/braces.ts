import { expand } from 'brace-expansion';
import { checkLength, checkWords, MOST_WORDS } from './limits.js';

const NO_LIMIT = Number.POSITIVE_INFINITY;

/** Each way to join one text from each list. */
export function combine(lists: readonly (readonly string[])[]): string[] {
  return lists.reduce<string[]>(
    (starts, ends) => {
      checkWords(starts.length * ends.length);
      const texts = starts.flatMap((start) => ends.map((end) => start + end));
      for (const { length } of texts) checkLength(length);
      return texts;
    },
    [''],
  );
}

/** `{a,b}/c` as `a/c` and `b/c`, and `{1..3}` as three numbers. */
export function expandBraces(text: string): string[] {
  // The library cuts its list short in silence, so it may stop only past hookctl's own limits.
  const limits = { max: MOST_WORDS + 1, maxDepth: NO_LIMIT, maxRewrites: NO_LIMIT, maxSteps: NO_LIMIT };
  // It also drops empty words, and `{,.bak}` may be only a part of one.
  const words = expand(`_${text}`, limits).map((word) => word.slice(1));
  checkWords(words.length);
  checkLength(words.reduce((sum, { length }) => sum + length, 0));
  return [...new Set(words)];
}
