import { type GuardPatterns, mayMatch, type Pattern, patternFindings } from '../analysis/guard-patterns.js';
import type { Code } from '../analysis/scripts/code.js';
import type { CodeFlaw } from '../code-findings.js';
import { defineRule } from '../rule.js';

/** A command that guards look for, and everyday ones that a loose pattern takes for it. */
interface Probe {
  /** Only a pattern with this in its text is about the command. */
  about: RegExp;
  command: string;
  lookalikes: string[];
  /** A guard that stops this too means to stop the lookalikes. */
  wider: string;
  /** Code with this in it may make an exception for the lookalikes. */
  excepts?: RegExp;
  /** The guard's own message must recommend the lookalike like this. */
  advice?: RegExp;
  fix: string;
}

const END_THE_PATH = 'End the path in the pattern, as with (\\s|$).';
const PROBES: Probe[] = [
  {
    about: /rm/,
    command: 'rm -rf /',
    lookalikes: ['rm my-file.txt', 'rm my-report.txt', 'rm old-draft.txt', 'rm web-perf.txt'],
    wider: 'rm notes.txt',
    fix: 'Require a space before the dash of an option.',
  },
  {
    about: /rm/,
    command: 'rm -rf /',
    lookalikes: ['rm -f /tmp/a.log', 'rm -rf /tmp/build'],
    wider: 'rm -rf build',
    excepts: /\/tmp\b(?!\/\S*\.\w)/,
    fix: END_THE_PATH,
  },
  {
    about: /rm/,
    command: 'rm -rf .',
    lookalikes: ['rm -rf ./build'],
    wider: 'rm -rf build',
    excepts: /node_modules|\b(build|dist)\b/,
    fix: END_THE_PATH,
  },
  {
    about: /force/,
    command: 'git push --force origin topic',
    lookalikes: ['git push --force-with-lease origin topic'],
    wider: 'git push origin topic',
    advice: /^.*\b(use|using|try|prefer|consider)\b.{0,30}--force-with-lease.*$/gim,
    excepts: /-lease|force-|force\(?\[\^/,
    fix: 'End the option in the pattern, as in --force(\\s|$).',
  },
];

const REFUSES = /\bexit\W*2|\b(deny|block)|return True/i;

/** Whether a match is enough for a refusal: the pattern is in a list, or is the one test before a block. */
function decidesAlone({ start, text }: Pattern, { bare }: Code): boolean {
  const before = bare.slice(bare.lastIndexOf('\n', start) + 1, start);
  const after = bare.slice(start + text.length, start + text.length + 600);
  const [rest = ''] = after.split('\n');
  if (/^\s*([[({]\s*)?(\w+: *|re\.compile\()?r?$/.test(before) && !/^\W{0,2}\s*[|)]\s*($|[^,\s])/.test(rest))
    return true;
  const end = after.search(REFUSES);
  const isJoined = /&&|\band\b|\bnot\b|!|==|\s-\w*[vx]/.test(before) || /&&|\band\b|\\$|\| *grep/.test(rest);
  return /\bif\b/.test(before) && !isJoined && end >= 0 && !/\b(if|case|for|fi)\b/.test(after.slice(0, end));
}

function overreach({ code, own, all }: GuardPatterns): CodeFlaw[] {
  const flaws = PROBES.flatMap(({ about, command, lookalikes, wider, excepts, advice, fix }) => {
    const logic = advice ? code.bare.replace(advice, '') : code.bare;
    if ((advice && logic === code.bare) || excepts?.test(logic)) return [];
    const isWider = (pattern: Pattern) => about.test(pattern.text) && mayMatch(pattern, wider);
    if (!advice && all.some((pattern) => isWider(pattern) && (!own.includes(pattern) || decidesAlone(pattern, code))))
      return [];
    return own
      .flatMap((pattern) => {
        if (!about.test(pattern.text) || isWider(pattern)) return [];
        const readings = pattern.readings.filter((regex) => regex.test(command));
        const line = lookalikes.find((each) => readings.length > 0 && readings.every((regex) => regex.test(each)));
        if (!line || !decidesAlone(pattern, code)) return [];
        const advised = advice ? ', which its own message recommends' : '';
        const problem = `looks for \`${command}\` with a pattern that also stops \`${line}\`${advised}`;
        return { start: pattern.start, problem, fix };
      })
      .slice(0, 1);
  });
  return flaws.filter((flaw, at) => flaws.findIndex(({ fix }) => fix === flaw.fix) === at);
}

export const guardOverreach = defineRule({
  id: 'guard-overreach',
  // A guard's pattern for a command such as `rm -rf /` also takes an everyday one, such as `rm my-file.txt`, or the
  // `--force-with-lease` that its own message recommends.
  description: "A guard's pattern also stops a harmless command",
  check: (context) => patternFindings(context, overreach),
});
