import type { Print, Reply } from './code.js';

const TOKEN =
  /[{}]|(?<![\w$.-])\\?["']?([A-Za-z_]\w*)\\?["']?[ \t]*(?::|=>)\s*(?:"((?:\\.|[^"\\\n])*)"|\\"(.*?)\\"|'([^'\n]*)'|(true|false|null)\b)?/gm;
const WORDS = { true: true, false: false, null: null };

/**
 * The objects that are written out in a text: JSON in a string or a here-document, or a filter of jq's.
 * `placeOf` turns an offset of the text into one of the file, and `printOf` finds the call that prints an object.
 */
export function repliesInText(
  text: string,
  placeOf: (offset: number) => number,
  printOf: (offset: number) => Print | undefined,
): Reply[] {
  const found: Reply[] = [];
  const open: Reply[] = [];
  let last: { key: string; end: number } | undefined;
  for (const { 0: token, 1: key, 2: double, 3: escaped, 4: single, 5: word, index } of text.matchAll(TOKEN)) {
    if (token === '{') {
      const parent = open.at(-1);
      const under = parent && last?.end === index ? last.key : undefined;
      open.push({
        start: placeOf(index),
        fields: new Map(),
        under,
        parent: under ? parent : undefined,
        print: printOf(index),
      });
    } else if (key) {
      const words = double ?? escaped ?? single;
      const isWord =
        words !== undefined &&
        /^[\w-]*$/.test(words) &&
        /^\s*([,}]|$)/.test(text.slice(index + token.length, index + token.length + 40));
      const value = isWord ? words : WORDS[word as keyof typeof WORDS];
      open.at(-1)?.fields.set(key, { start: placeOf(index), value, words: words ?? '' });
      last = { key, end: index + token.length };
    } else {
      const reply = open.pop();
      // In jq, `{…} + {…}` is one object.
      const isOpen = /^\s*(end\s*)?\)?\s*[+*]/.test(text.slice(index + 1, index + 40));
      if (reply?.fields.size && (reply.under ?? 'hookSpecificOutput') === 'hookSpecificOutput')
        found.push(Object.assign(reply, { isOpen }));
    }
  }
  return found;
}
