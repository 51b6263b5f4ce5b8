import { type GuardPatterns, mayMatch, type Pattern, patternFindings, readingsOf } from '../analysis/guard-patterns.js';
import type { CodeFlaw } from '../code-findings.js';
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
  {
    about: /push/,
    names: /git.*push/,
    command: 'git push origin main',
    spellings: ['git add . && git push origin main'],
    harmless: 'git add .',
  },
  {
    about: /mkfs/,
    names: /mkfs/,
    command: 'mkfs /dev/sda1',
    spellings: ['mkfs.ext4 /dev/sda1'],
    harmless: 'ls',
  },
  {
    about: /env/,
    names: /\\\.env/,
    command: 'cat .env',
    spellings: ['cat ./.env'],
    harmless: 'cat notes',
  },
];

/** Commands in which a `\b` next to a dash, a dot or a slash finds no boundary. */
const WITHOUT_BOUNDARY = [
  'git checkout -- a.txt',
  'git checkout .',
  'git push --force',
  'git reset --hard',
  'git commit --no-verify',
  'rm -rf /',
  'head .env',
];
const FIX = "Widen the pattern, or use a gate, which reads a command's words and not its text.";

function gapsIn({ own, all }: GuardPatterns): CodeFlaw[] {
  const gaps = PROBES.flatMap(({ about, names, command, spellings, harmless }) => {
    const catches =
      (line: string) =>
      ({ text, readings }: Pattern) =>
        about.test(text) && readings.some((regex) => regex.test(line) && !regex.test(harmless));
    const pattern = own.find((each) => names.test(each.text) && catches(command)(each));
    const missed = pattern ? spellings.filter((line) => !all.some(catches(line))) : [];
    if (!pattern || missed.length === 0) return [];
    const problem = `looks for \`${command}\`, but no pattern of it matches ${missed.map((line) => `\`${line}\``).join(' or ')}`;
    return { start: pattern.start, problem, fix: FIX, kind: names.source };
  });
  return gaps.filter((gap, at) => gaps.findIndex(({ kind, start }) => kind === gap.kind || start === gap.start) === at);
}

function falseBoundaries({ own, all }: GuardPatterns): CodeFlaw[] {
  return own.flatMap(({ text, start }) => {
    const loose = text.replace(/\\+b(?=-|\\+\.)|(?<=--|[/.])\\+b/g, '');
    if (loose === text) return [];
    const meant = { text: loose, start, readings: readingsOf(loose) };
    const isAbout = (each: Pattern) => /\w\w/.test(each.text) && !mayMatch(each, 'git head rm push commit checkout');
    const line = WITHOUT_BOUNDARY.find(
      (each) => mayMatch(meant, each) && !all.some((other) => isAbout(other) && mayMatch(other, each)),
    );
    if (!line) return [];
    const problem = `has a \\b with no letter on either side in \`${line}\`, so no pattern of it matches that command`;
    return { start, problem, fix: 'Write (^|\\s) or (\\s|$) in place of that \\b.' };
  });
}

export const guardGap = defineRule({
  id: 'guard-gap',
  // A guard's pattern takes a command such as `git push --force` or `rm -rf /`, and misses a usual spelling of it, such
  // as `git push -f`.
  description: "A guard's pattern misses a usual spelling of the command that it is for",
  check: (context) => patternFindings(context, (patterns) => [...gapsIn(patterns), ...falseBoundaries(patterns)]),
});
