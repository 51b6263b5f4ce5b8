import { join } from '../support/path.js';
import { among } from './options.js';
import { programOf } from './wrappers.js';

/** Words of an expression that leave out next to nothing. */
const UNSELECTIVE = '-xdev -mount -depth -mindepth -maxdepth -type -not -print -print0 -delete';
const LEAVES_FOLDERS_OUT = '-maxdepth -prune -path -ipath -wholename -regex';
const RUNS = /^-(exec|ok)(dir)?$/;

/** What a `find` command looks through, finds and does. */
export interface Search {
  folders: string[];
  /** Paths that stand for what it finds. `**` is any depth. Where it picks by something other than a name, they end in `{}`. */
  found: string[];
  deletes: boolean;
  /** What it runs: as written, with `found` in place of `{}`, and from which folders its paths count. */
  commands: { template: string[]; words: string[]; folders: string[]; below?: string[] }[];
}

function foundIn(folder: string, tests: readonly string[]): string {
  const picks = (word: string, at: number) =>
    /^-[a-z]/.test(word) &&
    !among('! -not', tests[at - 1] ?? '') &&
    (!among(UNSELECTIVE, word) || (word === '-type' && tests[at + 1] !== 'f'));
  if (!tests.some(picks)) return folder;
  const name = tests.findLastIndex((word, at) => /^-i?name$/.test(word) && picks(word, at));
  const isAnyName = name < 0 || tests[name + 1] === '*';
  if (isAnyName) return join(folder, '{}');
  return join(folder, tests.some((word) => among(LEAVES_FOLDERS_OUT, word)) ? '' : '**', tests[name + 1] ?? '');
}

export function readSearch(words: readonly string[]): Search | undefined {
  if (programOf(words) !== 'find') return undefined;
  const args = words.slice(1).filter((word) => !/^-[HLP]$/.test(word));
  const upTo = (isEnd: (word: string) => boolean, list = args) =>
    list.some(isEnd) ? list.slice(0, list.findIndex(isEnd)) : list;
  const named = upTo((word) => /^[-!(]/.test(word));
  const folders = named.length > 0 ? named : ['.'];
  const tests = upTo((word) => RUNS.test(word));
  const found = folders.map((folder) => foundIn(folder, tests));
  const commands = args.flatMap((word, at) => {
    if (!RUNS.test(word)) return [];
    const template = upTo((later) => among('; +', later), args.slice(at + 1));
    const words = template.flatMap((each) => (each === '{}' ? found : each));
    // -execdir runs it in the folder of each file, which may be any below these.
    const below = word.endsWith('dir') ? folders : undefined;
    return { template, words, below, folders: below && !template.includes('{}') ? below : ['.'] };
  });
  const deletes = tests.includes('-delete') || commands.some((each) => programOf(each.words) === 'rm');
  return { folders, found, deletes, commands };
}
