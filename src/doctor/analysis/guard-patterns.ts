// The patterns with which guards examine a command.

import { withinDeadline } from '../../support/deadline.js';
import { escapeRegex } from '../../support/text.js';
import { type CodeFlaw, warningsIn } from '../code-findings.js';
import { type DoctorContext, memoised } from '../context.js';
import type { RuleFinding } from '../rule.js';
import { firstBlock, guardsCall } from './blocking.js';
import { hookCodes } from './hook-code.js';
import type { Code } from './scripts/code.js';

/** Strings, regex literals, the right side of `=~`, and the patterns of `case` and `==`. */
const PATTERN =
  /(?<==~ )[^\s"'](?:\\ |\S)*|(?<=^\s*|\||== )(?:\*|git|rm)(?:"[^"\n]*"|'[^'\n]*'|\\.|[^\s"'|()])*(?= *[|)\]])|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|(?<=[(,[=:!&|]\s*|^\s*)\/(?![/*])(?:\[[^\]\n]*\]|\\.|[^/\\\n])+\/(?=[gimsu]*[.,;\s)\]])/gm;
/** With any of these, the code changes the command or builds its patterns, so their text does not say what it catches. */
const REWRITES =
  /\bshlex\b|\bIFS=|\bread -r?a\b|\.split\(\/?r?["']?[^)\n]*(&&|;)|\b(sed|awk|tr)\b.*(&&|;&|&\|)|new RegExp\(`|\b(rf|fr)["']/;
const SAYS_SOMETHING = /(echo|printf|print|error|log|write|deny|block|reason\W*)\W*(-e +|f)?$/i;

const NAMES_A_COMMAND = /push|--force|(\b|\\b)rm\b|git.*(commit|checkout|reset)|mkfs/;

export interface Pattern {
  start: number;
  text: string;
  /** Each way in which the code may use the text: as a regex, as a glob or as it is. */
  readings: RegExp[];
}

export interface GuardPatterns {
  code: Code;
  /** Those of this code that are not messages. */
  own: Pattern[];
  /** Those of all the hook's code. */
  all: Pattern[];
}

function compiled(source: string): RegExp[] {
  try {
    return [new RegExp(source, 'i')];
  } catch {
    return [];
  }
}

export function readingsOf(text: string): RegExp[] {
  const regex = text
    .replace(/^\(\?\w+\)/, '')
    .replace(/\[:(space|blank):\]/g, '\\s')
    .replace(/\[:(alnum|alpha|lower):\]/g, 'a-z')
    .replace(/\\[<>]/g, '\\b');
  const sources = [
    regex,
    regex.replaceAll('\\\\', '\\'),
    regex.replace(/\\([|()+?])/g, '$1'),
    escapeRegex(text).replaceAll('\\*', '.*'),
  ];
  return [...new Set(sources)].flatMap(compiled);
}

export const mayMatch = ({ readings }: Pattern, line: string) => readings.some((regex) => regex.test(line));

const patternsIn = memoised(({ bare }: Code): Pattern[] =>
  [...bare.matchAll(PATTERN)].map(({ 0: token, index: start }) => {
    const text = /^(["'/]).*\1$/.test(token) ? token.slice(1, -1) : token.replace(/["']|\\(?= )/g, '');
    let readings: RegExp[] | undefined;
    return {
      start,
      text,
      get readings() {
        readings ??= readingsOf(text);
        return readings;
      },
    };
  }),
);

/** The flaws that a rule sees in the patterns of each guard of commands. */
export function patternFindings(
  context: DoctorContext,
  flawsIn: (patterns: GuardPatterns) => CodeFlaw[],
): RuleFinding[] {
  return hookCodes(context).flatMap((hookCode) => {
    const { hook, own, all } = hookCode;
    if (!guardsCall(hook) || hook.fields.if || !firstBlock(hookCode)) return [];
    const guards = own.filter(({ bare }) => NAMES_A_COMMAND.test(bare));
    if (guards.length === 0 || all.some(({ bare }) => REWRITES.test(bare))) return [];
    return guards.flatMap((code) => {
      const isMessage = ({ start }: Pattern) => SAYS_SOMETHING.test(code.bare.slice(Math.max(0, start - 20), start));
      const patterns = { code, own: patternsIn(code).filter((each) => !isMessage(each)), all: all.flatMap(patternsIn) };
      // A guard's own regex may backtrack without end.
      return warningsIn(
        hook,
        code,
        withinDeadline(
          () => flawsIn(patterns),
          () => [],
        ),
      );
    });
  });
}
