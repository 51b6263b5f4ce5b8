import { among } from './options.js';
import { programOf } from './wrappers.js';

const DRY_RUN =
  '--help --usage --dry-run --dryrun --list --list-tests --listTests --collect-only --show-config --showConfig --no-run -WhatIf';
/** With a value after them, these mean a host or a version to use. */
const DRY_RUN_WHEN_LAST = '-h --version';
/** Maven's flags, which make a dry run only of a goal that runs tests. */
const SKIPS_TESTS = /^-D(skipTests|maven\.test\.skip)(=true)?$/;
/** Short forms, which mean something else to other programs. */
const OF_PROGRAM = new Map([
  ['npm', '-h -v'],
  ['make', '-n -q -v --just-print'],
  ['pytest', '--co -V --fixtures --markers --setup-plan'],
  ['go', '-n -list'],
  ['gradle', '-m'],
  ['gradlew', '-m'],
]);

/** The option with which a command only says what it is or would do, and so exits 0 without doing its work. */
export function dryRunFlagIn(words: readonly string[]): string | undefined {
  const own = words.includes('--') ? words.indexOf('--') : words.length;
  const skipsTests = words.some((word) => among('test verify', word)) && words.find((word) => SKIPS_TESTS.test(word));
  if (skipsTests) return skipsTests;
  return words
    .map((word) => word.replace(/=(?!false$|none$).*/s, ''))
    .find(
      (word, at) =>
        among(DRY_RUN, word) ||
        (among(DRY_RUN_WHEN_LAST, word) && (words[at + 1] ?? '-').startsWith('-')) ||
        (at < own && among(OF_PROGRAM.get(programOf(words)), word)),
    );
}
