import { among } from './options.js';
import { programOf } from './wrappers.js';

const REHEARSING =
  '--help --usage --dry-run --dryrun --list --list-tests --listTests --collect-only --show-config --showConfig --no-run';
/** With a value after them, these mean a host or a version to use. */
const REHEARSING_WHEN_LAST = '-h --version';
/** Short forms, which mean something else to other programs. */
const OF_PROGRAM = new Map([
  ['npm', '-h -v'],
  ['make', '-n -q -v --just-print'],
  ['pytest', '--co -V --fixtures --markers --setup-plan'],
  ['go', '-n -list'],
]);

/** The option with which a command only says what it is or would do, and so exits 0 without doing its work. */
export function rehearsingOption(words: readonly string[]): string | undefined {
  const own = words.includes('--') ? words.indexOf('--') : words.length;
  return words
    .map((word) => word.replace(/=(?!false$|none$).*/s, ''))
    .find(
      (word, at) =>
        among(REHEARSING, word) ||
        (among(REHEARSING_WHEN_LAST, word) && (words[at + 1] ?? '-').startsWith('-')) ||
        (at < own && among(OF_PROGRAM.get(programOf(words)), word)),
    );
}
