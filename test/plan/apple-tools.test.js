// The shell code that hookctl ships must run on macOS, whose `sh` is bash 3.2 and whose tools are BSD's.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'unbash';
import { describe, expect, test } from 'vitest';
import { forGrep, toExtendedRegex } from '../../src/clients/common/tool-pattern.ts';
import { SH } from '../support/platform.js';
import { bash, REPOSITORY, sandbox } from '../support/sandbox.js';

const BUILT_IN =
  `: . [ break cd command continue echo eval exec exit export false kill printf pwd read return set shift trap
  true umask unset wait`.split(/\s+/);

/** Each program that the scripts may start, with those of its options that are in Apple's manual for it. */
const ALLOWED = {
  '/usr/bin/env': '-0',
  cat: '',
  date: '-u',
  dirname: '',
  find: '-depth -type -mtime -exec',
  grep: '-q -e -Eq -Eo -Ei -Eiq',
  head: '-n',
  mkdir: '-p',
  readlink: '',
  rm: '-f',
  sed: '-n',
  sleep: '',
  sort: '-u',
  tr: '-c -d',
  wc: '-l',
};
/** These are the same on each system, or are looked for first. */
const OTHERS = ['sh', 'node', 'git', 'osascript', 'notify-send'];

function* nodesOf(node) {
  if (!node || typeof node !== 'object') return;
  yield node;
  for (const child of Object.values(node)) yield* nodesOf(child);
}

/** The programs and options in a script that are not allowed. */
function strangers(script) {
  const nodes = [...nodesOf(JSON.parse(JSON.stringify(parse(script))))];
  const own = [...BUILT_IN, ...OTHERS, ...nodes.filter(({ type }) => type === 'Function').map(({ name }) => name.text)];
  return nodes
    .filter(({ type, name }) => type === 'Command' && name)
    .flatMap(({ name, suffix }) => {
      const words = [name, ...suffix].filter(({ type }) => type === 'Word').map(({ text }) => text);
      const [program, ...args] = words[0] === 'exec' && words[1] ? words.slice(1) : words;
      if (own.includes(program) || program.includes('$')) return [];
      if (!(program in ALLOWED)) return program;
      const options = args.filter((word) => word.startsWith('-'));
      return options.filter((each) => !ALLOWED[program].split(' ').includes(each)).map((each) => `${program} ${each}`);
    });
}

const TEMPLATES = join(REPOSITORY, 'templates');
const SCRIPTS = readdirSync(TEMPLATES, { recursive: true }).filter((name) => name.endsWith('.sh'));
const textOf = (name) => readFileSync(join(TEMPLATES, name), 'utf8');

const CLIENTS = { claude: {}, codex: {}, gemini: {}, copilot: {} };
const HOOKS = {
  gate: { use: 'gate', with: { block: { command: '^git push' } } },
  guard: { on: 'PreToolUse', run: 'true', onFailure: 'block' },
  context: { on: 'SessionStart', run: 'true', record: true },
  alone: { on: 'Stop', run: 'true', record: true, standalone: true },
  last: { on: 'Stop', run: 'true', cleanup: true },
};
const HOOK_FILES = [
  '.claude/settings.json',
  '.claude/skills/hookctl-project/hooks/hooks.json',
  '.codex/hooks.json',
  '.gemini/settings.json',
  '.github/hooks/hookctl.json',
];

/** The commands of the generated entries, of every kind and for every client. */
function entries() {
  const box = sandbox({}, { protect: true }).apply({ clients: CLIENTS, hooks: HOOKS });
  const commands = HOOK_FILES.flatMap((name) => [...nodesOf(box.json(name).hooks)])
    .map((handler) => handler.bash ?? handler.command)
    .filter(Boolean);
  for (const kind of ['--ready', '--check', '--hook', 'grep']) expect(commands.join()).toContain(kind);
  return commands;
}

test('a GNU option is noticed wherever it stands', () => {
  const script = 'f() { a=$(readlink -f "$0"); echo "$(date -d now)" | timeout 1 cat; }; f; exec sed -i s/a/b/ c';
  expect(strangers(script)).toEqual(['readlink -f', 'date -d', 'timeout', 'sed -i']);
});

test.each(SCRIPTS)('%s keeps to the programs and options that macOS has', (name) => {
  expect(strangers(textOf(name))).toEqual([]);
});

test('so do the entries', () => {
  expect(entries().flatMap(strangers)).toEqual([]);
});

test.each(['Bash(Output|)', 'mcp__(|a|b)x.*', '^Bash$|', 'B(\\b)?ash()'])(
  'grep gets no empty alternative for %s',
  (match) => {
    const pattern = toExtendedRegex(forGrep({ match }).match);
    expect(pattern).not.toMatch(/(^|[(|])([|)]|$)/);
    const tools = ['Bash', 'BashOutput', 'mcp__x', 'mcp__ax', 'Read'];
    const found = spawnSync('grep', ['-E', pattern], { input: tools.join('\n'), encoding: 'utf8' }).stdout;
    expect(found.trim().split('\n')).toEqual(tools.filter((tool) => new RegExp(match).test(tool)));
  },
);

const IS_OLD_BASH = spawnSync(SH, ['-c', 'echo $BASH_VERSION'], { encoding: 'utf8' }).stdout.startsWith('3.2');
if (!IS_OLD_BASH) console.warn('The tests under bash 3.2 are skipped: TEST_PATH names no folder that has it as sh.');

describe.runIf(IS_OLD_BASH)('under bash 3.2', () => {
  test('every script and entry parses', () => {
    const box = sandbox();
    const faults = [...SCRIPTS.map(textOf), ...entries()].map((text) => box.exec(SH, ['-n', '-c', text]).stderr);
    expect(faults.join('')).toBe('');
  });

  test('the scripts that `add` writes do their work', () => {
    const box = sandbox({ 'hooks/record.sh': textOf('hooks/record.sh') });
    const run = (path, command) =>
      box.exec(SH, [path], { input: JSON.stringify(box.payload('PreToolUse', bash(command))) });
    const guard = join(TEMPLATES, 'hooks/guard.sh');
    expect([run(guard, 'ls').code, run(guard, 'cat do-not-touch').code]).toEqual([0, 2]);
    expect(run(join(TEMPLATES, 'hooks/context.sh'), 'ls').stdout).toMatch(/^Today is \d{4}-\d\d-\d\d\.\n$/);
    run('hooks/record.sh', 'echo é');
    expect(box.read('logs/{{id}}.log')).toMatch(/^\S+Z PreToolUse\n$/);
  });
});
