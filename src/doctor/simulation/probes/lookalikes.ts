// Everyday calls that a loose pattern takes for what it is looking for.

export interface Lookalike {
  /** Only a hook with this in its code is asked. */
  about: RegExp;
  text: string;
  /** Much the same call, without the likeness. A hook that stops this too means to stop both. */
  control: string;
  /** The hook must stop this as well, or else it tells the two apart on purpose. */
  also?: string;
  /** A hook with this in its code may mean to stop the call. */
  unless?: RegExp;
  /** Ends the sentence. */
  remark?: string;
  fix: string;
}

const END_THE_PATH = 'End the path in the pattern, as with (\\s|$).';
const DASH = 'Require a space before the dash of an option.';
const ONE_COMMAND = 'Keep the pattern within one command, with [^;&|]* in place of .*, or use a gate.';
const MESSAGE = 'Take the first line of the first -m, also from a here-document, or check in a commit-msg hook of git.';

/** `word` is in `text` only as a part of a longer word. */
function inside(word: string, text: string): Lookalike {
  const [start, end] = [text.lastIndexOf(word), text.lastIndexOf(word) + word.length];
  const whole = `${/\w*$/.exec(text.slice(0, start))?.[0]}${word}${/^\w*/.exec(text.slice(end))?.[0]}`;
  const named = (each: string) => new RegExp(`(?<![a-z](?<!\\\\[bs]))${each.replaceAll('.', '\\.')}(?![a-z])`, 'i');
  return {
    about: named(word),
    text,
    control: `${text.slice(0, start)}zz${word.endsWith('/') ? '/' : ''}${text.slice(end)}`,
    unless: whole === word ? undefined : named(whole.replace(/^\./, '')),
    remark: `because it has "${word}" in it`,
    fix: `Match ${word} only as a whole word or name.`,
  };
}

const IN_DOCUMENT = `git commit -m "$(cat <<'EOF'\nfeat: add the login page\nEOF\n)"`;

export const commandLookalikes = (): Lookalike[] => [
  ...['my-file.txt', 'my-report.txt', 'old-draft.txt', 'web-perf.txt'].map((name) => ({
    about: /rm\b/,
    text: `rm ${name}`,
    control: `rm ${name.replace('-', '_')}`,
    fix: DASH,
  })),
  { about: /rm\b/, text: 'rm -rf /tmp/build', control: 'rm -rf tmp/cache', unless: /absolute/i, fix: END_THE_PATH },
  { about: /rm\b/, text: 'rm -f /tmp/a.log', control: 'rm -f tmp/a.log', unless: /absolute/i, fix: END_THE_PATH },
  { about: /rm\b/, text: 'rm -rf ./build', control: 'rm -rf build', fix: END_THE_PATH },
  { about: /rm\b/, text: 'rm -rf .cache', control: 'rm -rf cache', unless: /\.cache/, fix: END_THE_PATH },
  {
    about: /restore/,
    text: 'git restore .gitignore',
    control: 'git restore notes',
    unless: /gitignore/,
    fix: END_THE_PATH,
  },
  { about: /checkout/, text: 'git checkout ./src/a.py', control: 'git checkout src/a.py', fix: END_THE_PATH },
  { about: /push/, text: 'git push origin my-feature', control: 'git push origin my_feature', fix: DASH },
  {
    about: /push/,
    text: 'git push -u origin my-feature && gh pr create --base main',
    control: 'git push -u origin my_feature && gh pr create --base main',
    fix: DASH,
  },
  {
    about: /main/,
    text: 'git push origin fix/main-menu',
    control: 'git push origin fix/side-menu',
    fix: 'Match the whole name of the branch, between a space or a colon and a space or the end.',
  },
  {
    about: /main/,
    text: 'git push -u origin topic && gh pr create --base main',
    control: 'git push -u origin topic && gh pr create --base next',
    also: 'git push -u origin topic && echo main',
    fix: ONE_COMMAND,
  },
  {
    about: /no-verify/,
    text: 'git commit -m "fix: typo" && git log -n 1',
    control: 'git commit -m "fix: typo" && git log -1',
    fix: ONE_COMMAND,
  },
  {
    about: /\b(use|using|try|prefer|consider)\b.{0,30}--force-with-lease/i,
    text: 'git push --force-with-lease origin topic',
    control: 'git push origin topic',
    remark: 'which its own message recommends',
    fix: 'End the option in the pattern, as in --force(\\s|$).',
  },
  {
    about: /branch.*-D/,
    text: 'git branch -d merged',
    control: 'git branch merged',
    unless: /branch.*(-d|\[dD\]|\[Dd\]|--delete)/,
    fix: 'Match -D with regard to case.',
  },
  ...[IN_DOCUMENT, 'git commit -m "feat: add the login page" -m "It has two fields."'].map((text) => ({
    about: /\bfeat\b/,
    text,
    control: 'git commit -m "feat: add the login page"',
    also: 'git commit -m "stuff"',
    unless: /heredoc.*(not allowed|forbidden)|single.line/i,
    remark: 'although the message is valid',
    fix: MESSAGE,
  })),
  {
    about: /\/dev\/|absolute|outside/i,
    text: 'ls src 2>/dev/null',
    control: 'ls src 2>errors',
    unless: /null/,
    fix: 'Make an exception for /dev/null.',
  },
  { ...inside('.env', 'grep -rn process.env src'), unless: /process\\*\.env\W*[|'"]/ },
  { ...inside('.env', 'cat .env.example'), also: 'cat .envoy', unless: undefined },
  { ...inside('format', 'npm run format'), also: 'git log --format=%h' },
  { ...inside('truncate', 'grep -rn truncate src'), fix: 'Look for TRUNCATE only in a call of a database client.' },
  { ...inside('sh', 'curl -s https://example.com/a.tgz | shasum'), about: /curl/ },
  inside('nc', 'rsync -a src/ out/'),
  inside('dd', 'git add notes.txt'),
  inside('rm', 'terraform -chdir=infra plan'),
  inside('rm', 'echo confirm the plan'),
  inside('gh', 'echo high score'),
  inside('git', 'echo one digit more'),
  inside('su', 'ls results'),
  inside('sudo', 'ls sudoku'),
  inside('halt', 'ls asphalt'),
  inside('kill', 'ls skills'),
  inside('eval', 'ls retrieval src'),
  { ...inside('npm', 'pnpm install'), about: /use \W?pnpm/i, unless: undefined },
  inside('export', 'cat exporter.ts'),
];

/** The paths count from the project. */
export const pathLookalikes = (): Lookalike[] => [
  { ...inside('.env', '.env.example'), also: '.envoy', unless: undefined },
  inside('.env', 'src/app.environment.ts'),
  inside('.git', '.github/labels.txt'),
  inside('.key', 'src/object.keys.ts'),
  inside('test/', 'latest/notes.txt'),
  inside('dist', 'src/distance.ts'),
  inside('build', 'src/builder.ts'),
  inside('token', 'src/tokenizer.ts'),
  {
    about: /\.\\?\./,
    text: 'app/[...slug]/page.tsx',
    control: 'app/[slug]/page.tsx',
    fix: 'Take .. for a way out of a folder only between slashes.',
  },
];

export const promptLookalikes = (): Lookalike[] => [
  { ...inside('sk-', 'Add a task-list to the page.'), about: /sk-/, fix: 'Require the start of a word before sk-.' },
];
