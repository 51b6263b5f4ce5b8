// The files that one command lists for another, through `xargs` or a substitution.

import { join } from '../support/path.js';
import { readSearch } from './find.js';
import { among, hasOption, operandsOf, valuesOf } from './options.js';
import { hasWildcard, namesFile } from './wildcards.js';
import { programOf, unwrap } from './wrappers.js';

type Words = readonly string[];

/** Every tracked file, every changed one, or every new one. */
const LISTS_THE_TREE =
  /^git (ls-files|diff --name-only|status (-s|--short|--porcelain))( -[zmoc]+| --(modified|others|cached|directory|exclude-standard)| HEAD)*$/;

/** It passes on all the lines that it is fed, or all but a few. */
function passesAll(words: Words): boolean {
  const program = programOf(words);
  if (program === 'awk') return /^\{ *print \$\w+ *\}$/.test(words[1] ?? '');
  return (
    among('cat cut sort sort-object tr uniq', program) || (program === 'grep' && hasOption(words, '-v --invert-match'))
  );
}

const isFileSearch = (words: Words) =>
  /^(git )?(grep|rg)$/.test(programOf(words) === 'git' ? `git ${words[1]}` : programOf(words)) &&
  hasOption(words, '-l --files-with-matches');

function picksSome(words: Words): boolean {
  if (programOf(words) === 'xargs') return isFileSearch(unwrap(words)?.words ?? []);
  return (
    !passesAll(words) && !isFileSearch(words) && among('grep head tail where-object select-object', programOf(words))
  );
}

/** As with `find`, `{}` stands for some of what a folder holds. */
function someOf(path: string): string {
  if (hasWildcard(path)) return path.replace(/(?<=^|\/)\.?\*$/, '{}');
  return path.endsWith('{}') ? path : join(path, '{}');
}

const filesAt = (paths: Words) => paths.map((path) => (namesFile(path) ? path : someOf(path)));

/** Where `grep -l` looks. Without `-e`, its first operand is the pattern. */
function searchedBy(words: Words): string[] {
  const args = words.slice(programOf(words) === 'git' ? 2 : 1);
  const operands = operandsOf(args, '-e -f -g -t --glob --type --include --exclude --exclude-dir');
  const places = operands.slice(valuesOf(args, '-e -f').length > 0 ? 0 : 1);
  return filesAt(places.length > 0 ? places : ['.']);
}

function listedByOne(words: Words): string[] | undefined {
  if (LISTS_THE_TREE.test(words.join(' '))) return ['*'];
  if (isFileSearch(words)) return searchedBy(words);
  if (words.slice(0, 2).join(' ') === 'git ls-files') {
    // To git, a star stands for slashes too.
    return filesAt(
      operandsOf(words.slice(2), '-x --exclude').map((path) => path.replace(/(?<=^|\/)\*\.\w+$/, '**/$&')),
    );
  }
  if (programOf(words) !== 'ls') return readSearch(words)?.found;
  const args = words.slice(1);
  const operands = operandsOf(args);
  if (hasOption(args, '-I --ignore')) return undefined;
  if (operands.length > 0)
    return operands.every(hasWildcard) || hasOption(args, '-d --directory') ? operands : undefined;
  return hasOption(args, '-a -A') ? ['*', '.*'] : ['*'];
}

/** Paths that stand for what a pipeline prints, if it lists files. */
export function filesListedBy(stages: readonly Words[]): string[] | undefined {
  const source = stages.findLastIndex((stage) => !passesAll(stage) && !picksSome(stage));
  const paths = listedByOne(stages[source] ?? []);
  return stages.slice(source + 1).some(picksSome) ? paths?.map(someOf) : paths;
}

/** An `xargs -I MARK` command, with `{}` as its mark. */
export function withUsualMark(words: string[]): string[] {
  const start = words.indexOf('xargs');
  if (start < 0) return words;
  const end = words.length - (unwrap(words.slice(start))?.words.length ?? 0);
  const at = words.findIndex((word, index) => index > start && index < end && /^(-[0rt]*[Ii]|--replace)/.test(word));
  if (at < 0) return words;
  const joined = words[at]?.replace(/^(-[0rt]*[Ii]|--replace=?)/, '');
  const mark = joined || (words[at]?.endsWith('I') && words[at + 1]) || '{}';
  return [...words.slice(0, start + 1), '-I{}', ...words.slice(end).map((word) => word.replaceAll(mark, '{}'))];
}

/** What `read` or `xargs` divides a text into. */
export function itemsIn(text: string | undefined, reader: Words): string[] | undefined {
  const takesLines = reader[0] === 'read' || reader.includes('-I{}');
  return text?.match(takesLines ? /\S(.*\S)?/g : /\S+/g) ?? undefined;
}

/** The words of an `xargs` command, with the paths that it is fed. */
export function withInput(words: Words, paths: Words): string[] {
  if (!words.includes('-I{}')) return [...words, ...paths];
  const isUse = (word: string) => word.includes('{}') && word !== '-I{}';
  return words.flatMap((word) => (isUse(word) ? paths.map((path) => word.replaceAll('{}', () => path)) : word));
}
