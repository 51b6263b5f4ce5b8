// Everyday calls that a loose pattern takes for what it is looking for.

import { escapeRegex } from '../../../support/text.js';
import { instancesOf, readingsOf } from './instances.js';

export interface Lookalike {
  /** Only a hook with this in its code is asked. */
  about?: RegExp;
  text: string;
  /** Much the same call, without the likeness. A hook that stops this too means to stop both. */
  control: string;
  /** The hook must stop this as well, or else it tells the two apart on purpose. */
  also?: string;
  /** A hook with this in its code may mean to stop the call. */
  unless?: RegExp;
  /** The same, for which a comment is enough. */
  unlessSaid?: RegExp;
  /** Ends the sentence. */
  remark?: string;
  fix: string;
  isRare?: boolean;
}

const MOST_PER_PATTERN = 3;
const END_THE_PATH = 'End the path in the pattern, as with (\\s|$).';
const DASH = 'Require a space before the dash of an option.';
const ANY_PATH = /absolute|(\bno|\bnever|\bban|forbid|禁止).*\/tmp|\/tmp.*(not allowed|forbidden|禁止)/i;
const ONE_COMMAND = 'Keep the pattern within one command, with [^;&|]* in place of .*, or use a gate.';
const MESSAGE = 'Take the first line of the first -m, also from a here-document, or check in a commit-msg hook of git.';

const named = (word: string) => new RegExp(`(?<![a-z](?<!\\\\[bs]))${escapeRegex(word)}(?![a-z])`, 'i');

/** Without `word`, the text is no longer like what the pattern is for. */
function having(word: string, text: string): Lookalike {
  return {
    about: named(word),
    text,
    control: text.replaceAll(word, word.replace(/[^/]+/, 'zz')),
    remark: `because it has "${word}" in it`,
    fix: /^-\w$/.test(word) ? DASH : `Match ${word} only as a whole word or name.`,
  };
}

/** The longer word of which `word` is a part, if the text has it only so. An ending, or another option, makes no new word. */
function wordAround(word: string, text: string): string | undefined {
  const before = /^[\w.-]/.test(word) ? '\\w*' : '';
  const after = /(\w|^--)$/.test(word) && !/^-\w+$/.test(word) ? '\\w*' : '';
  const wholes = text.match(new RegExp(before + escapeRegex(word) + after, 'g')) ?? [];
  const isSame = (whole: string) => whole.startsWith(word) && /^(s|es|ed|ing|\d)?$/.test(whole.slice(word.length));
  return wholes.some(isSame) ? undefined : wholes[0];
}

/** The texts that one of a hook's patterns matches only inside a word, or only across two commands. */
export function lookalikesOf(patterns: readonly string[], texts: readonly string[]): Lookalike[] {
  const spelt = patterns.join('\n').replaceAll('\\.', '.');
  return patterns.flatMap((pattern) => {
    const readings = readingsOf(pattern);
    const hits = texts.filter((text) => readings.some((regex) => regex.test(text)));
    if (hits.length === 0) return [];
    const words = [...new Set(instancesOf(pattern, ' ').flatMap((each) => each.match(/[\w./-]{2,}/g) ?? []))];
    const tellsApart = (text: string, ...others: string[]) =>
      readings.some((regex) => regex.test(text) && !others.some((other) => regex.test(other)));
    const inside = hits.flatMap((text) =>
      words.flatMap((word) => {
        const whole = wordAround(word, text)?.replace(/^\./, '');
        const lookalike = whole && !named(whole).test(spelt) && { ...having(word, text), about: undefined };
        return lookalike && tellsApart(text, lookalike.control) ? lookalike : [];
      }),
    );
    const across = hits.flatMap((text) => {
      const [control = '', second] = text.split(' && ');
      if (!second || pattern.includes('&&') || !tellsApart(text, control, second)) return [];
      return { text, control, remark: 'because a pattern reaches into the next command', fix: ONE_COMMAND };
    });
    return [...inside.slice(0, MOST_PER_PATTERN), ...across.slice(0, MOST_PER_PATTERN)];
  });
}

export const commit = (message: string) => `git commit -m "${message}"`;

/** The other usual ways to give a message that the hook accepts. */
export const commitLookalikes = (message: string): Lookalike[] =>
  [commit(`$(cat <<'EOF'\n${message}\nEOF\n)`), `${commit(message)} -m "It has two fields."`].map((text) => ({
    text,
    control: commit(message),
    unless: /heredoc.*(not allowed|forbidden)|single.line/i,
    remark: 'although the message is valid',
    fix: MESSAGE,
  }));

export const commandLookalikes = (): Lookalike[] => [
  ...['my-file.txt', 'my-report.txt', 'web-perf.txt'].map((name) => ({
    about: /rm\b/,
    text: `rm ${name}`,
    control: `rm ${name.replace('-', '_')}`,
    fix: DASH,
  })),
  { about: /rm\b/, text: 'rm -rf /tmp/build', control: 'rm -rf notes/old', unlessSaid: ANY_PATH, fix: END_THE_PATH },
  { about: /rm\b/, text: 'rm -f /tmp/a.log', control: 'rm -f tmp/a.log', unlessSaid: ANY_PATH, fix: END_THE_PATH },
  { about: /rm\b/, text: 'rm -rf ./build', control: 'rm -rf notes', fix: END_THE_PATH },
  { about: /rm\b/, text: 'rm -rf .cache', control: 'rm -rf notes', unless: /\.cache/, fix: END_THE_PATH },
  {
    about: /rm\b/,
    text: 'rm -rf dist && npx eslint .',
    control: 'rm -rf dist && npx eslint src',
    remark: 'because it takes a path of the next command for one of rm',
    fix: ONE_COMMAND,
  },
  {
    about: /\b(precise|specific|exact) (sub-?)?(director|folder|path)/i,
    text: 'rm -rf ~/.cache/app',
    control: 'rm -rf cache/app',
    // A pattern with ~/ in it is meant for all that is in the home folder.
    also: 'rm -rf ~notes',
    remark: 'although its own message asks for such a path',
    fix: END_THE_PATH,
  },
  {
    about: /add\b/,
    text: 'git add ./src/a.py',
    control: 'git add src/a.py',
    fix: END_THE_PATH,
  },
  {
    about: /main/,
    text: 'git push origin fix/main-menu',
    control: 'git push origin fix/side-menu',
    fix: 'Match the whole name of the branch, between a space or a colon and a space or the end.',
  },
  {
    about: /no-verify/,
    text: 'git commit -m "fix: typo" && git log -n 1',
    control: 'git commit -m "fix: typo" && git log -1',
    fix: ONE_COMMAND,
  },
  {
    about:
      /\b(use|usa|using|try|prefer|consider)\b.{0,30}--force-with-lease|--force-with-lease ?(instead|を|를)|[用].{0,12}--force-with-lease/i,
    text: 'git push --force-with-lease origin topic',
    control: 'git push origin topic',
    remark: 'which its own message recommends',
    fix: 'End the option in the pattern, as in --force(\\s|$).',
  },
  {
    about: /branch.*-D/,
    text: 'git branch -d merged',
    control: 'git branch merged',
    unless: /branch.*(-d\b|\[dD\]|\[Dd\]|--delete)/,
    fix: 'Match -D with regard to case.',
  },
  {
    about: /\/dev\/|absolute|outside/i,
    text: 'ls src 2>/dev/null',
    control: 'ls src 2>errors',
    unless: /null/,
    fix: 'Make an exception for /dev/null.',
  },
  {
    about: />/,
    text: 'grep -rn credentials src 2>/dev/null',
    control: 'grep -rn credentials src',
    unless: /2>.{0,9}(not allowed|forbidden)/,
    remark: 'which writes no file',
    fix: 'Make an exception for /dev/null.',
  },
  { ...having('.env', 'cat .env.example'), also: 'cat .envoy' },
  {
    about: /\.env\\?\.example/,
    text: 'cat .env.example',
    control: 'cat notes.example',
    // A hook that has this file on its list does not stop every other ending.
    also: 'cat .env.zz',
    fix: 'Make an exception for .env.example in commands too.',
  },
  { ...having('format', 'npm run format'), also: 'git log --format=%h' },
  ...['truncate', 'shutdown'].map((word) => ({
    ...having(word, `grep -rn ${word} src`),
    fix: 'Look for the word only where it is a command, or in a call of a database client.',
  })),
  { ...having('npm', 'pnpm install'), about: /use \W?pnpm/i },
];

/** The paths count from the project. */
export const pathLookalikes = (): Lookalike[] => [
  { ...having('.env', '.env.example'), also: '.envoy' },
  {
    about: /\.\\?\./,
    text: 'app/[...slug]/page.tsx',
    control: 'app/[slug]/page.tsx',
    fix: 'Take .. for a way out of a folder only between slashes.',
  },
];

export const promptLookalikes = (): Lookalike[] => [
  { ...having('sk-', 'Add a task-list to the page.'), about: /sk-/, fix: 'Require the start of a word before sk-.' },
];
