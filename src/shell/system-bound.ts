// Commands that work with GNU's programs and a current bash, as on Linux, or only with those that macOS ships.

import type { Call, Trace } from './trace.js';
import { peel } from './wrappers.js';

export interface SystemBound {
  failsOn: 'macOS' | 'Linux';
  /** The program, with the option if only that is lacking. */
  what: string;
  fix: string;
  start: number;
}

/** A program, a pattern for its arguments joined by line ends, what to call the two, and a form for both systems. */
type Form = [program: string, args: RegExp | undefined, what: string, instead: string];

const flag = (letters: string, long = '') => new RegExp(`^(-[a-zA-Z]*[${letters}]$${long && `|--(${long})\\b`})`, 'm');

/** macOS has bash 3.2, and BSD's programs. */
const FORMS: Record<SystemBound['failsOn'], Form[]> = {
  macOS: [
    ['mapfile', undefined, 'mapfile', 'a "while read" loop'],
    ['readarray', undefined, 'readarray', 'a "while read" loop'],
    ['declare', /^-\w*A/, 'declare -A', 'a "case"'],
    ['local', /^-\w*A/, 'local -A', 'a "case"'],
    ['grep', /^(-[a-zA-Z]*P[a-zA-Z]*|--perl-regexp)$/m, 'grep -P', 'grep -E, or perl'],
    ['stat', /^(-L?c|--format|--printf)/m, 'stat -c', 'wc -c for a size, and date -r FILE for a time'],
    ['date', flag('d', 'date'), 'date -d', 'arithmetic on date +%s'],
    ['sed', /^(-[nEr]*i\n(?!\n|\.\w+\n|-e\n)|--in-place)/m, 'sed -i without a suffix', 'sed -i.bak'],
    ['head', /^-[nc]\n?-\d/m, 'head with a negative count', "sed '$d'"],
    ['find', /^-printf$/m, 'find -printf', '-exec'],
    ['xargs', /^-d/, 'xargs -d', 'xargs -0'],
    ['du', flag('b'), 'du -b', 'du -k'],
    ['realpath', /^(-m$|--)/m, 'realpath with an option of GNU', 'cd and pwd -P'],
    ['tac', undefined, 'tac', 'awk'],
    ['timeout', undefined, 'timeout', 'the hook\'s own "timeout"'],
    ['flock', undefined, 'flock', 'mkdir as a lock'],
  ],
  Linux: [
    ['stat', /^-L?f\n?%/m, 'stat -f', 'wc -c for a size, and date -r FILE for a time'],
    ['date', /^-(u?v([-+]?\d\w*)?|u?j[uf]*)$/m, 'date -v or -j', 'arithmetic on date +%s'],
    ['sed', /^-[nE]*i\n\n/m, "sed -i ''", 'sed -i.bak'],
    ['tail', flag('r'), 'tail -r', 'awk'],
    ['md5', undefined, 'md5', 'cksum'],
  ],
};

const ASKS_FOR_SYSTEM = /\b(uname|OSTYPE|BASH_VERSI\w+)\b/;
/** An `||` after the command that leads to another way, and not only to a default. */
const OTHER_WAY = /^(?:\\\n|[^\n;])*?\|\|\s*(?!\s|true\b|:|echo\b|exit\b|return\b)/;
const CHANGES_CASE = /^\$\{\w+(,|\^)/;

export const testsFor = (code: string, program: string) =>
  [...code.matchAll(/\b(?:command -v|which|type(?: -[pP])?|hash) +["']?([\w.+-]+)/g)].some(
    ([, name]) => name === program,
  );

function formsIn({ values, start }: Call): (SystemBound & { program: string })[] {
  return peel(values).layers.flatMap(([name, ...args]) =>
    (['macOS', 'Linux'] as const).flatMap((failsOn) =>
      FORMS[failsOn]
        .filter(([program, pattern]) => program === name && (!pattern || pattern.test(args.join('\n'))))
        .map(([program, , what, instead]) => ({
          failsOn,
          program,
          what,
          fix: `In place of ${what}, use ${instead}.`,
          start,
        })),
    ),
  );
}

/** The first use of each such command. None in code that asks which system it is on, or that has a way for each. */
export function systemBound({ calls, bashisms }: Trace, code: string): SystemBound[] {
  if (ASKS_FOR_SYSTEM.test(code)) return [];
  const used = calls.flatMap((call) => formsIn(call).map((form) => ({ ...form, call })));
  const bound = used.filter(
    ({ program, failsOn, call }) =>
      !used.some((other) => other.program === program && other.failsOn !== failsOn) &&
      !testsFor(code, program) &&
      !OTHER_WAY.test(code.slice(call.end, call.end + 300)),
  );
  const recased = bashisms
    .filter(({ what }) => CHANGES_CASE.test(what))
    .map(({ what, start }): SystemBound => ({ failsOn: 'macOS', what, fix: 'Change the case with tr.', start }));
  return [...bound, ...recased].filter(({ what }, at, all) => all.findIndex((each) => each.what === what) === at);
}
