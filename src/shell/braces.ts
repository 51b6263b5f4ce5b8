const MOST_WORDS = 2000;
/** The innermost braces that hold a comma. Those of `${name}` are no list. */
const LIST = /(?<!\$)\{((?:[^{},]|\{[^{},]*\})*,(?:[^{}]|\{[^{},]*\})*)\}/;

/** Each way to join one text from each list. Throws a RangeError where that is far more than a command would have. */
export function combine(lists: readonly (readonly string[])[]): string[] {
  return lists.reduce<string[]>(
    (starts, ends) => {
      if (starts.length * ends.length > MOST_WORDS) throw new RangeError('too many words');
      return starts.flatMap((start) => ends.map((end) => start + end));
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
    if (words.size > MOST_WORDS) throw new RangeError('too many words');
  }
  return [...words];
}
