import { readSearch } from './find.js';
import { among, hasOption, operandsOf } from './options.js';
import { programOf } from './wrappers.js';

const EVERY_TRACKED_FILE = /^git (ls-files|diff --name-only)( -z| -m| HEAD)*$/;

/** It passes on all that it is fed, or all but a few. */
const passesOn = (words: readonly string[]) =>
  among('cat sort uniq tr', programOf(words)) || (programOf(words) === 'grep' && hasOption(words, '-v --invert-match'));

/** Paths that stand for what a pipeline prints, if it lists files. */
export function filesListedBy(stages: readonly (readonly string[])[]): string[] | undefined {
  const words = stages.findLast((stage) => !passesOn(stage)) ?? [];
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
