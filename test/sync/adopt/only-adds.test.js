// init leaves every entry where and as it is.

import { stringify } from '@decimalturn/toml-patch';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SEEDED } from '../../support/arbitrary.js';
import { stopOrder } from '../../support/drift.js';
import { hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';

const COMMANDS = ['./a.sh', 'hooks/b.sh --x', '"$CLAUDE_PROJECT_DIR"/a.sh', 'echo "b: c" # d', ' node e.js '];
const MATCHERS = ['', '*', '.*', 'Bash', 'Edit|Write', 'Write|Edit', 'Bash|Edit', '^Bash$', 'mcp__.*', '(', 'startup'];
const EVENTS = ['PreToolUse', 'PostToolUse', 'SessionStart', 'Stop', 'UserPromptSubmit'];

const oneOf = (values) => fc.constantFrom(...values);
const sometimes = (values) => fc.option(oneOf(values), { nil: undefined, freq: 2 });
const rarely = (values) => fc.oneof({ weight: 5, arbitrary: fc.constant(undefined) }, oneOf(values));
const few = (item) => fc.array(item, { minLength: 1, maxLength: 3 });
const byEvent = (events, item) => fc.record(Object.fromEntries(events.map((event) => [event, few(item)])));

function grouped(events, fields) {
  const handler = fc.record({ type: fc.constant('command'), command: oneOf(COMMANDS), ...fields });
  return fc.record({ hooks: byEvent(events, fc.record({ matcher: sometimes(MATCHERS), hooks: few(handler) })) });
}

const COMMON = { timeout: rarely([5, 30, 60, 600]), async: rarely([false, true]), statusMessage: rarely(['Wait']) };
const claude = grouped(EVENTS, { ...COMMON, shell: rarely(['bash']), once: rarely([true]), args: rarely([['-v']]) });
const codex = grouped(EVENTS, COMMON);
const gemini = grouped(['BeforeTool', 'AfterTool', 'SessionStart', 'AfterAgent'], {
  timeout: rarely([5000, 60_000]),
  name: rarely(['one', 'two']),
  description: rarely(['Checks']),
});
const copilot = fc.record({
  version: fc.constant(1),
  hooks: byEvent(
    ['preToolUse', 'PreToolUse', 'postToolUse', 'sessionStart', 'Stop'],
    fc.record({
      type: sometimes(['command']),
      matcher: rarely(['bash', 'Bash', 'edit|create', '.*']),
      bash: oneOf(COMMANDS),
      timeoutSec: rarely([5, 30]),
      cwd: rarely(['.', 'tools']),
      comment: rarely(['Checks']),
    }),
  ),
});

/** Each file with hooks: its client, its path in a project and for the user, and what it may hold. */
const FILES = [
  ['claude', SETTINGS, `~/${SETTINGS}`, claude],
  ['codex', '.codex/hooks.json', '~/.codex/hooks.json', codex],
  ['codex', '.codex/config.toml', '~/.codex/config.toml', codex],
  ['gemini', '.gemini/settings.json', '~/.gemini/settings.json', gemini],
  ['copilot', '.github/hooks/policy.json', '~/.copilot/hooks/policy.json', copilot],
];

function expectOnlyAdded(files, flags) {
  const values = JSON.parse(JSON.stringify(files));
  const isToml = (file) => file.endsWith('.toml');
  const box = sandbox({ 'a.sh': '#!/bin/sh\n', 'hooks/b.sh': '#!/bin/sh\n' });
  for (const [file, value] of Object.entries(values)) box.write({ [file]: isToml(file) ? stringify(value) : value });
  const texts = () => Object.keys(values).map(box.read);
  const before = texts();
  box.must('init', ...flags);
  for (const [file, value] of Object.entries(values)) {
    if (isToml(file)) expect(box.read(file)).toBe(stringify(value));
    else
      for (const [event, items] of Object.entries(value.hooks)) {
        const now = box.json(file).hooks[event];
        expect(JSON.stringify(now.slice(0, items.length), null, 1), file).toBe(JSON.stringify(items, null, 1));
        expect(JSON.stringify(now.slice(items.length)), file).not.toMatch(/[ab]\.sh|e\.js|b: c/);
      }
  }
  expect(box.hookctl('apply', '--check', ...flags)).toMatchObject({ code: 0, stdout: '' });
  box.must('eject', ...flags);
  expect(texts()).toEqual(before);
}

describe.each([
  ['a project', 1, []],
  ['the user', 2, ['--user']],
])('for %s, every entry keeps its text, file and place, and eject gives the bytes back', (_, column, flags) => {
  test.each([['claude'], ['codex'], ['gemini'], ['copilot'], ['claude', 'codex', 'gemini', 'copilot']].map((c) => [c]))(
    'with %j',
    (clients) => {
      const rows = FILES.filter(([client]) => clients.includes(client));
      const files = fc.record(Object.fromEntries(rows.map((row) => [row[column], row[3]])));
      fc.assert(
        fc.property(files, (each) => expectOnlyAdded(each, flags)),
        { seed: SEEDED.seed + column, numRuns: SEEDED.numRuns / 100, endOnFailure: true, unbiased: true },
      );
    },
  );
});

describe('hooks that start together', () => {
  const logs = ['one', 'two'].map((name) => `echo ${name} >> order.log`);
  const RACING = { [SETTINGS]: hooksOf({ Stop: logs, PreToolUse: logs, Notification: ['true'] }) };
  const NOTE = 'Several hooks start together, in no order, on Stop.';
  const chained = (box) =>
    JSON.parse(box.must('list', '--json').stdout)
      .hooks.filter(({ runBy }) => runBy === 'hookctl')
      .map(({ event }) => event);

  test('are named by a plain init, and stay with the client', () => {
    const box = sandbox(RACING);
    expect(box.must('init').stderr).toContain(NOTE);
    expect(chained(box)).toEqual([]);
  });

  test('go into a chain with --ordered, but for those of tool events, and eject gives the bytes back', () => {
    const box = sandbox(RACING);
    const before = box.read(SETTINGS);
    expect(box.must('init', '--ordered').stderr).not.toContain('start together');
    expect([chained(box), stopOrder(box)]).toEqual([
      ['Stop', 'Stop'],
      ['one', 'two'],
    ]);
    expect(box.json(SETTINGS).hooks.PreToolUse).toEqual(JSON.parse(before).hooks.PreToolUse);
    box.must('apply', '--check');
    box.must('eject');
    expect(box.read(SETTINGS)).toBe(before);
  });
});

describe('init --user', () => {
  const USERS = hooksOf({ Stop: ['true'] });
  const NOTE = 'and the baseline is not';

  test('says nothing of dotfiles when the settings are in no repository', () => {
    expect(sandbox({ [`~/${SETTINGS}`]: USERS }).must('init', '--user').stderr).not.toContain(NOTE);
  });

  test.each([
    ['linked into a repository', '~/dotfiles', (box) => box.link(`~/${SETTINGS}`, `~/dotfiles/${SETTINGS}`)],
    ['in a home that is a repository', '~/', () => {}],
  ])('gives a command that keeps the baseline with settings that are %s', (_, top, link) => {
    const box = sandbox({ [`${top}/${SETTINGS}`]: USERS });
    link(box);
    box.git('-C', box.path(top), 'init', '-q');
    const [, command] = new RegExp(`${NOTE}.*(?:Add it|each machine): (.*)`).exec(box.must('init', '--user').stderr);
    expect(box.exec('sh', ['-c', command]).code).toBe(0);
    expect(box.git('-C', box.path(top), 'status', '--porcelain', '-uall')).toContain('hookctl/baseline.yaml');
    box.must('apply', '--user', '--check');
  });
});
