// How programs usually read their arguments. A list of options is one string, with spaces between them.

export const among = (list: string | undefined, word: string) =>
  list !== undefined && !word.includes(' ') && ` ${list} `.includes(` ${word} `);

/** In a cluster such as `-Eu root`, the last letter takes the value. */
function takesNextWord(option: string, valued: string | undefined): boolean {
  if (!option.startsWith('-')) return false;
  const letters = /^-[a-zA-Z]+$/.test(option) ? [...option.slice(1)] : [];
  const firstValued = letters.findIndex((letter) => among(valued, `-${letter}`));
  return among(valued, option) || (firstValued >= 0 && firstValued === letters.length - 1);
}

/** Where the operands begin. */
export function skipOptions(words: readonly string[], from: number, valued: string | undefined): number {
  let at = from;
  for (let word = words[at]; word !== undefined && /^(-|\w+=)/.test(word); word = words[at]) {
    if (word === '--') return at + 1;
    at += takesNextWord(word, valued) ? 2 : 1;
  }
  return at;
}

/** The arguments that are neither options nor their values, wherever those stand. */
export function operandsOf(args: readonly string[], valued?: string): string[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const isOperand = (word: string, at: number) => !word.startsWith('-') && !takesNextWord(args[at - 1] ?? '', valued);
  return [...args.slice(0, end).filter(isOperand), ...args.slice(end + 1)].filter(Boolean);
}

/** Whether one of these options is given: alone, with `=value`, or in a cluster. */
export function hasOption(args: readonly string[], options: string): boolean {
  return args.some((word) =>
    /^-[a-zA-Z]+$/.test(word)
      ? [...word.slice(1)].some((letter) => among(options, `-${letter}`))
      : among(options, word.replace(/=.*/s, '')),
  );
}

/** The values of these options, written as `--name value` or `--name=value`. */
export function valuesOf(args: readonly string[], options: string | undefined): string[] {
  return args.flatMap((word, at) => {
    const [, name = '', value = ''] = /^(--[\w-]+)=(.*)/s.exec(word) ?? [];
    if (among(options, name)) return value;
    return takesNextWord(word, options) ? (args[at + 1] ?? []) : [];
  });
}
