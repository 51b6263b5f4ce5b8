import Ajv from 'ajv';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { BASELINE, hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';

const command = (text, fields) => ({ type: 'command', command: text, ...fields });
const TOKEN = `ghp_${'a1'.repeat(18)}`;

const PILE = {
  model: 'opus',
  env: { MODE: 'yes', GITHUB_TOKEN: TOKEN, MAX_THINKING_TOKENS: '8000' },
  permissions: { allow: ['Bash(ls *)'], deny: [] },
  hooks: {
    PreToolUse: [
      {
        matcher: 'Bash',
        hooks: [
          command('"$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh', { timeout: 5 }),
          command('echo x >> twice.log'),
        ],
      },
      {
        matcher: 'Bash|mcp__.*',
        hooks: [command('echo x >> twice.log'), command('lint', { if: 'Bash(git *)', async: false })],
      },
      { matcher: '(Edit', hooks: [command('never')] },
    ],
    Stop: [
      {
        matcher: '',
        hooks: [
          command('python3', { args: ['.claude/hooks/usage.py'] }),
          { type: 'prompt', prompt: 'Done?', timeout: 20 },
        ],
      },
      {
        hooks: [
          command('other-tool', { _owner: 'other' }),
          command(`curl -H "Authorization: Bearer ${TOKEN}" localhost`),
        ],
      },
    ],
    SessionEnd: [],
    preBash: [{ command: 'made-up' }],
  },
};

describe('init', () => {
  test('imports what it can into a commented baseline, and reports the rest, which stays in place', () => {
    const box = sandbox({ [SETTINGS]: PILE });
    const { stderr } = box.must('init');

    expect(parse(box.read(BASELINE))).toEqual({
      version: 3,
      clients: {
        claude: {
          mode: 'merge',
          settings: { model: 'opus', env: { MODE: 'yes', MAX_THINKING_TOKENS: '8000' }, permissions: PILE.permissions },
        },
      },
      hooks: {
        guard: {
          on: 'PreToolUse',
          match: 'Bash',
          run: '"$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh',
          timeout: 5,
          parallel: true,
        },
        'write-twice': {
          on: 'PreToolUse',
          match: '^(?:Bash)$|Bash|mcp__.*',
          run: 'echo x >> twice.log',
          parallel: true,
        },
        lint: { on: 'PreToolUse', match: 'Bash|mcp__.*', run: 'lint', standalone: { if: 'Bash(git *)' } },
        usage: { on: 'Stop', run: ['python3', '.claude/hooks/usage.py'], parallel: true },
        done: { on: 'Stop', standalone: { type: 'prompt', prompt: 'Done?' }, timeout: 20 },
      },
    });
    for (const cause of [
      'GITHUB_TOKEN',
      'not a valid regex',
      '"_owner"',
      'secret',
      '"preBash" is not an event',
      '`hookctl vendor`',
    ])
      expect(stderr).toContain(cause);
    for (const text of ['never', 'other-tool', 'curl', 'made-up', TOKEN]) expect(box.read(SETTINGS)).toContain(text);
    expect(box.read(BASELINE) + stderr).not.toContain(TOKEN);
    expect(box.json(SETTINGS).hooks).toMatchObject({ PreToolUse: PILE.hooks.PreToolUse, Stop: PILE.hooks.Stop });
    box.must('apply', '--check');
  });

  test('links a schema that accepts its baseline and rejects a typo', () => {
    const box = sandbox({ [SETTINGS]: PILE });
    box.must('init');
    const [, link] = /^# yaml-language-server: \$schema=(\S+)/.exec(box.read(BASELINE));
    const accepts = new Ajv({ strict: false }).compile(box.json(`.hookctl/${link}`));
    expect(accepts(parse(box.read(BASELINE)))).toBe(true);
    expect(accepts({ hooks: { a: { on: 'Stop', rnu: 'x' } } })).toBe(false);
  });

  test('mends an entry that voided the whole file', () => {
    const box = sandbox({
      [SETTINGS]: { hooks: { PreToolUse: [{ matcher: ['Bash'], command: 'exit 2', timeout: '5' }] } },
    });
    expect(box.must('init').stderr).toMatch(/settings\.json:4: .*ignored this whole file/);
    expect(box.json(SETTINGS).hooks.PreToolUse).toEqual([
      { matcher: 'Bash', hooks: [command('exit 2', { timeout: 5 })] },
    ]);
  });

  test('starts from nothing, at the root of the repository, ready for a hook to be typed in', () => {
    const box = sandbox({ 'src/keep': '' });
    box.git('init', '-q');
    box.must('init', { cwd: 'src' });
    box.apply(`${box.read(BASELINE)}  hello: { on: SessionStart, run: echo hello }\n`);
    expect(box.occur('SessionStart').said).toBe('hello\n');
  });

  test.each([
    ['a trailing comma', '{\n  "model": "opus",\n}', ':3:1: not valid JSON: remove the trailing comma'],
    ['an unescaped quote', '{\n  "a": "say "hi" now"\n}', ':2:14: not valid JSON: a comma is missing here, or a quote'],
    ['smart quotes', '{\n  “model”: “opus”\n}', ':2:3: not valid JSON: “ is not a JSON quote'],
    ['a comment', '{\n  // note\n}', ':2:3: not valid JSON: JSON has no comments'],
  ])('refuses settings with %s, and touches nothing', (_, text, message) => {
    const box = sandbox({ [SETTINGS]: text });
    const before = box.snapshot();
    expect(box.hookctl('init')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`.claude/settings.json${message}`),
    });
    expect(box.snapshot()).toEqual(before);
  });

  test('never overwrites a baseline', () => {
    const box = sandbox({ [BASELINE]: 'version: 3 # mine' }, { protect: true });
    expect(box.hookctl('init')).toMatchObject({ code: 2, stderr: expect.stringContaining('exists already') });
    expect(box.read(BASELINE)).toBe('version: 3 # mine');
  });
});

describe('eject', () => {
  test.each([
    ['a pile of hooks', PILE],
    ['no hooks', { model: 'opus' }],
    ['an empty hooks key', { hooks: {} }],
    ['an empty list', { hooks: { SessionStart: [] } }],
    ['nothing at all', {}],
  ])('after init gives back settings with %s', (_, settings) => {
    const box = sandbox({ [SETTINGS]: settings });
    box.must('init');
    box.must('eject');
    expect(box.json(SETTINGS)).toEqual(settings);
    expect(['.hookctl/run', '.claude/skills', BASELINE].map(box.exists)).toEqual([false, false, true]);
    expect(box.must('eject').stderr).toContain('Nothing to eject');
    expect(box.json(SETTINGS)).toEqual(settings);
  });

  test('writes later hooks as plain entries where they stand, keeps foreign ones, and says what is lost', () => {
    const box = sandbox({ 'hooks/sweep.sh': '#!/bin/sh\n', [SETTINGS]: hooksOf({ Stop: ['theirs'] }) }).apply(`
hooks:
  sweep: { on: Stop, run: hooks/sweep.sh --all, cleanup: true, timeout: 500ms }
  notify: { on: Stop, run: [notify-send, Done] }
  guard: { on: PreToolUse, match: Bash, run: guard, onFailure: block }`);
    const entries = () => box.read(SETTINGS).match(/"command":.*/g);
    const managed = entries();

    expect(box.must('eject').stderr).toContain('Stop now start together');

    expect(box.json(SETTINGS).hooks).toEqual({
      Stop: [
        { hooks: [command('theirs')] },
        {
          hooks: [
            command(`"\${CLAUDE_PROJECT_DIR:-.}"/hooks/sweep.sh --all`, { timeout: 0.5 }),
            command('notify-send Done'),
          ],
        },
      ],
      PreToolUse: [{ matcher: 'Bash', hooks: [command('guard', { onFailure: 'block' })] }],
    });
    box.must('apply');
    expect(entries()).toEqual(managed);
  });
});

test('an entry keeps its `once`, and a hook its DirectoryAdded matcher', () => {
  const hooks = {
    ...hooksOf({ Stop: [{ command: 'true', once: true }] }).hooks,
    ...hooksOf({ DirectoryAdded: ['true'] }, 'slash_command').hooks,
  };
  const box = sandbox({ [SETTINGS]: { hooks } });
  box.must('init');
  expect(box.json(SETTINGS).hooks).toEqual(expect.objectContaining(hooks));
  expect(Object.values(parse(box.read(BASELINE)).hooks)).toMatchObject([
    { on: { Stop: {}, DirectoryAdded: { match: 'slash_command' } } },
  ]);
});

test.each([
  ['codex', '.codex/hooks.json'],
  ['copilot', '.github/copilot/settings.json'],
])("it refuses a file of %s that is a link to another client's, and changes nothing", (client, file) => {
  const box = sandbox({ [SETTINGS]: hooksOf({ Stop: ['echo done'] }) }).link(file, SETTINGS);
  const before = box.snapshot();
  const { code, stderr } = box.hookctl('init', '--client', 'claude', client);
  expect([code, stderr]).toEqual([2, expect.stringContaining('are one file, but each client needs its own entries')]);
  expect(box.snapshot()).toEqual(before);
});

describe.each(['\n', '\r\n'])('around a TOML hook that leaves the baseline, with the line end %j', (end) => {
  const hook = (event) => `[[hooks.${event}]]\n[[hooks.${event}.hooks]]\ntype = "command"\ncommand = "echo done"\n`;
  const [TOP, TUI] = ['model = "x"\n', '[tui]\nnotifications = false\n'];
  const PARKED = '# [mcp_servers.db]\n# command = "db"\n';

  test.each([
    ["the next table's comment", [TOP, hook('Stop'), `# Quiet\n${TUI}`]],
    ['a banner', [TOP, hook('Stop'), '# ---- Looks ----\n', `# Quiet\n${TUI}`]],
    ['a comment at the end', [TOP, hook('Stop'), PARKED]],
    ['a comment between two hooks', [TOP, hook('Stop'), PARKED, hook('PreToolUse'), TUI]],
    ['the only other text', [hook('Stop'), PARKED]],
    ['a comment on one of several like tables', [TOP, hook('Stop'), '# One\n[[a]]\nb = 1\n', '# Two\n[[a]]\nb = 2\n']],
  ])('%s stays', (_, parts) => {
    const saved = (some) => some.join('\n').replaceAll('\n', end);
    const box = sandbox({ '.codex/config.toml': saved(parts) });
    box.must('init');
    box.apply({ ...parse(box.read(BASELINE)), hooks: {} });
    expect(box.read('.codex/config.toml')).toBe(saved(parts.filter((part) => !part.startsWith('[[hooks'))));
  });
});
