import { readSearch } from './find.js';
import { hasOption, operandsOf } from './options.js';
import { programOf } from './wrappers.js';

const EVERY_TRACKED_FILE = /^git (ls-files|diff --name-only)( -z| -m| HEAD)*$/;

/** Paths that stand for what a command prints, if it lists files. */
export function listedBy(words: readonly string[]): string[] | undefined {
  const args = words.slice(1);
  if (programOf(words) === 'ls' && operandsOf(args).length === 0 && !hasOption(args, '-I --ignore'))
    return hasOption(args, '-a -A') ? ['*', '.*'] : ['*'];
  return EVERY_TRACKED_FILE.test(words.join(' ')) ? ['*'] : readSearch(words)?.found;
}

/** The words of an `xargs` command, with the paths that it is fed. */
export function withInput(words: readonly string[], paths: readonly string[]): string[] {
  if (!words.some((word) => word.startsWith('-I'))) return [...words, ...paths];
  const isUse = (word: string, at: number) => word.includes('{}') && !word.startsWith('-I') && words[at - 1] !== '-I';
  return words.flatMap((word, at) => (isUse(word, at) ? paths.map((path) => word.replaceAll('{}', () => path)) : word));
}
