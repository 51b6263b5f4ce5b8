import { withinDeadline } from '../../support/deadline.js';
import { escapeRegex } from '../../support/text.js';
import { firstBlock } from '../analysis/blocking.js';
import { type HookCode, hookCodes } from '../analysis/hook-code.js';
import type { Code } from '../analysis/scripts/code.js';
import { type CodeFlaw, warningsIn } from '../code-findings.js';
import { defineRule } from '../rule.js';

/** A command that guards often look for, the usual other ways to write it, and a harmless one like it. */
interface Probe {
  /** Only a pattern with this in its text is about the command. */
  about: RegExp;
  /** Only a pattern with this in its text looks for it on purpose. */
  names: RegExp;
  command: string;
  spellings: string[];
  harmless: string;
}

const PROBES: Probe[] = [
  {
    about: /force|-f\b|f\||push/,
    names: /force/,
    command: 'git push --force',
    spellings: ['git push origin topic --force', 'git push -f'],
    harmless: 'git push origin topic',
  },
  {
    about: /force|-f\b|f\||push/,
    names: /force/,
    command: 'git push --force origin main',
    spellings: ['git push origin main --force', 'git push -f origin main'],
    harmless: 'git push origin topic',
  },
  {
    about: /rm|-\S*[rf]/,
    names: /rm/,
    command: 'rm -rf /',
    spellings: ['rm -fr /', 'rm -rf /*'],
    harmless: 'rm notes',
  },
  {
    about: /commit/,
    names: /commit/,
    command: 'git commit -m x',
    spellings: ['git add . && git commit -m x'],
    harmless: 'git add .',
  },
];

/** Strings, regex literals, the right side of `=~`, and the patterns of `case` and `==`. */
const PATTERN =
  /(?<==~ )[^\s"'](?:\\ |\S)*|(?<=^\s*|\||== )(?:\*|git|rm)(?:"[^"\n]*"|'[^'\n]*'|\\.|[^\s"'|()])*(?= *[|)\]])|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|(?<=[(,[=:!&|]\s*|^\s*)\/(?![/*])(?:\[[^\]\n]*\]|\\.|[^/\\\n])+\/(?=[gimsu]*[.,;\s)\]])/gm;
/** With any of these, the code changes the command or builds its patterns, so their text does not say what it catches. */
const REWRITES =
  /\bshlex\b|\bIFS=|\bread -r?a\b|\.split\(\/?r?["']?[^)\n]*(&&|;)|\b(sed|awk|tr)\b.*(&&|;&|&\|)|new RegExp\(`|\b(rf|fr)["']/;
const SAYS_SOMETHING = /(echo|printf|print|error|log|write|deny|block|reason\W*)\W*(-e +|f)?$/i;

interface Pattern {
  start: number;
  text: string;
  /** Each way in which the code may use the text: as a regex, as a glob or as it is. */
  readings: RegExp[];
}

function compiled(source: string): RegExp[] {
  try {
    return [new RegExp(source, 'i')];
  } catch {
    return [];
  }
}

function patternsIn({ bare }: Code): Pattern[] {
  return [...bare.matchAll(PATTERN)].map(({ 0: token, index: start }) => {
    const text = /^(["'/]).*\1$/.test(token) ? token.slice(1, -1) : token.replace(/["']|\\(?= )/g, '');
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
    return { start, text, readings: [...new Set(sources)].flatMap(compiled) };
  });
}

function gapIn(code: Code, { all }: HookCode): CodeFlaw | undefined {
  const own = patternsIn(code);
  const patterns = [...own, ...all.filter((each) => each !== code).flatMap(patternsIn)];
  for (const { about, names, command, spellings, harmless } of PROBES) {
    const catches =
      (line: string) =>
      ({ text, readings }: Pattern) =>
        about.test(text) && readings.some((regex) => regex.test(line) && !regex.test(harmless));
    const pattern = own.find(
      (each) =>
        names.test(each.text) &&
        catches(command)(each) &&
        !SAYS_SOMETHING.test(code.bare.slice(Math.max(0, each.start - 20), each.start)),
    );
    const missed = pattern ? spellings.filter((line) => !patterns.some(catches(line))) : [];
    if (pattern && missed.length > 0)
      return {
        start: pattern.start,
        problem: `looks for \`${command}\`, but no pattern of it matches ${missed.map((line) => `\`${line}\``).join(' or ')}`,
        fix: "Widen the pattern, or use a gate, which reads a command's words and not its text.",
      };
  }
  return undefined;
}

export const guardGap = defineRule({
  id: 'guard-gap',
  // A guard's pattern takes a command such as `git push --force` or `rm -rf /`, and misses a usual spelling of it, such
  // as `git push -f`.
  description: "A guard's pattern misses a usual spelling of the command that it is for",
  check: (context) =>
    hookCodes(context).flatMap((hookCode) => {
      const { hook, own, all } = hookCode;
      if (!/^(PreToolUse|beforeShellExecution)$/.test(hook.event) || hook.fields.if || !firstBlock(hookCode)) return [];
      const guards = own.filter(({ bare }) => /push.*force|--force|(\b|\\b)rm\b|git.*commit/.test(bare));
      if (guards.length === 0 || all.some(({ bare }) => REWRITES.test(bare))) return [];
      // A guard's own regex may backtrack without end.
      const gaps = (code: Code) =>
        withinDeadline(
          () => gapIn(code, hookCode),
          () => undefined,
        );
      return guards.flatMap((code) => warningsIn(hook, code, [gaps(code)]));
    }),
});
