import { checkLength, checkWords } from './limits.js';

/** The innermost braces that hold a comma. Those of `${name}` are no list. */
const LIST = /(?<!\$)\{((?:[^{},]|\{[^{},]*\})*,(?:[^{}]|\{[^{},]*\})*)\}/;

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

/** `{a,b}/c` as `a/c` and `b/c`. A range such as `{1..9}` stays as it is. */
export function expandBraces(text: string): string[] {
  const list = LIST.exec(text);
  if (!list) return [text];
  const [before, after] = [text.slice(0, list.index), text.slice(list.index + list[0].length)];
  const words = new Set<string>();
  for (const item of (list[1] ?? '').split(',')) {
    for (const word of expandBraces(before + item + after)) words.add(word);
    checkWords(words.size);
  }
  return [...words];
}
