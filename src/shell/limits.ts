// How much hookctl reads of one call. Past a limit it gives up, and says so: it never judges a part as if it were all.

const MOST_CHARACTERS = 1_000_000;
/** After braces and variables are filled in. */
export const MOST_WORDS = 20_000;
const MOST_FILES = 200_000;
const DEEPEST = 8;

/** Its message says which limit was passed. */
export class OverLimit extends RangeError {}

const over = (limit: number, what: string) => `over ${String(limit).replace(/\B(?=(\d{3})+$)/g, ',')} ${what}`;

export function checkLength(characters: number): void {
  if (characters > MOST_CHARACTERS) throw new OverLimit(`it has ${over(MOST_CHARACTERS, 'characters')}`);
}

export function checkWords(words: number): void {
  if (words > MOST_WORDS) throw new OverLimit(`it expands to too many words: ${over(MOST_WORDS, 'of them')}`);
}

export function checkFiles(files: number): void {
  if (files > MOST_FILES) throw new OverLimit(`it reaches ${over(MOST_FILES, 'files')}`);
}

export function checkNesting(depth: number, what: string): void {
  if (depth > DEEPEST) throw new OverLimit(`it has ${over(DEEPEST, what)} round one command`);
}
