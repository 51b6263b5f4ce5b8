import { appendFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { applyUser, installPlugin, MODULE } from '../support/plugins.js';
import { bash, sandbox } from '../support/sandbox.js';
import { sql } from './sqlite.js';

const HOOKS = { Stop: ['true'], PostToolUse: ['true'] };
const watching = (expectation, files) =>
  installPlugin(sandbox(files), 'memo', '1.0.0', HOOKS).apply({
    plugins: { memo: { expect: expectation } },
  });
const startSays = (box) => box.fire('SessionStart').reply.systemMessage ?? '';
const times = (count, work) => Array.from({ length: count }, work);

test('a file that was there before is no evidence, and the count survives an update of the plugin', () => {
  const box = watching({ on: 'Stop', file: 'notes.txt' }, { 'notes.txt': 'old' });
  times(2, () => box.fire('Stop'));
  expect(startSays(box)).toBe('');
  installPlugin(box, 'memo', '2.0.0', HOOKS).fire('Stop');
  expect(startSays(box)).toContain('The plugin "memo" got Stop 3 times without writing notes.txt.');
  expect(box.findings()).toMatchObject([
    { id: 'output-missing', hook: 'plugin:memo', fix: expect.stringContaining('2.0.0') },
    {},
  ]);
  expect(box.must('list', '--all').stdout).toMatch(/plugin:memo .*notes\.txt: missing for 3 runs/);
});

test.each([
  ['before', [true, true, true]],
  ['after', [false, false, false]],
  ['now before and now after', [true, false, true, false]],
])("a hook that writes %s hookctl's entry is never named", (_when, early) => {
  const box = watching({ on: 'Stop', file: '{session}.log', contains: '^saved$', within: 1 });
  const write = () => appendFileSync(box.path('session-1.log'), 'saved\n');
  for (const isEarly of early) {
    if (isEarly) write();
    box.fire('Stop');
    if (!isEarly) write();
    expect(startSays(box)).toBe('');
  }
  box.fire('Stop');
  appendFileSync(box.path('session-1.log'), 'failed\n');
  expect(startSays(box)).toMatch(/got Stop 1 time without writing .* last seen on/);
});

test('with a matcher, only the occurrences that it takes count', () => {
  const box = watching({ on: 'PostToolUse', match: 'Write', file: 'notes.txt', within: 1 });
  box.fire('PostToolUse', bash('ls'));
  expect(startSays(box)).toBe('');
  box.fire('PostToolUse', { tool_name: 'Write' });
  expect(startSays(box)).toContain('got PostToolUse 1 time');
});

test('rows in a database are evidence', () => {
  const box = installPlugin(sandbox(), 'memo', '1.0.0', HOOKS);
  sql(box, 'notes.db', 'create table notes (text)');
  box.apply('plugins:\n  memo: { expect: { on: Stop, sqlite: notes.db, table: notes, within: 2 } }');
  times(2, () => box.fire('Stop'));
  sql(box, 'notes.db', "insert into notes values ('a')");
  expect(startSays(box)).toBe('');
  times(2, () => box.fire('Stop'));
  expect(startSays(box)).toContain('got Stop 2 times without adding to notes in notes.db (1 row)');
});

test.each([
  ['memmo', 'memo'],
  ['memo@store', 'memo@shop'],
])('the plugin %s is not installed, which is said in place of its missing output', (name, meant) => {
  const box = installPlugin(sandbox(), 'memo', '1.0.0', HOOKS);
  box.apply({ plugins: { [name]: { expect: { on: 'Stop', file: 'notes.txt', within: 1 } } } }).fire('Stop');
  expect(startSays(box)).toMatch(new RegExp(`^hookctl: The plugin "${name}" is not installed[^\n]*\nRun`));
  expect(box.findings().find(({ id }) => id === 'plugin-missing').fix).toBe(`Did you mean "${meant}"?`);
});

test.each([
  ['memo: { expect: { file: a } }', /needs the event of its hook/],
  ['memo: { expect: { on: Stop, output: true } }', /cannot see what a plugin's hook prints/],
  ['memo: { expect: { on: Stpo, file: a } }', /not an event.*"Stop"/],
  ['memo: { expect: { on: Stop, match: x, file: a } }', /Stop takes no matcher/],
  ['memo: { off: [SessionStrat] }', /not an event.*"SessionStart"/],
  ['memo: { off: true, expect: { on: Stop, file: a } }', /are off, so they leave no evidence/],
  ['"a\'; b": { off: true }', /not a plugin's name/],
  ['hookctl-user: { off: true }', /own repair plugin/],
])('%s is an error with its line', (line, message) => {
  const { code, stderr } = sandbox({ '.hookctl/baseline.yaml': `version: 3\nplugins:\n  ${line}` }).hookctl('apply');
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(stderr).toContain('baseline.yaml:3');
});

test('the module exists only while the baseline has a use for it, in any clone', () => {
  const box = sandbox().apply('hooks:\n  note: { on: Stop, run: "true" }');
  expect(box.exists(MODULE)).toBe(false);
  box.apply('plugins:\n  memo: { off: true }');
  expect(box.exists(MODULE)).toBe(true);
  box.remove('~/.local/state');
  box.write({ '.hookctl/baseline.yaml': {} });
  expect(box.hookctl('apply', '--check').code).toBe(1);
  box.must('apply');
  expect(box.exists(MODULE)).toBe(false);
  expect(box.json('.claude/skills/hookctl-project/hooks/hooks.json').modules).toBeUndefined();
});

const aboutPlugins = (box) => box.findings().filter(({ id }) => ['plugin-missing', 'output-missing'].includes(id));

test.each([{ off: ['Stop', 'Notification'] }, { expect: { on: 'Notification', file: 'a', within: 1 } }])(
  '%j names an event on which the plugin has no hook',
  (memo) => {
    const box = installPlugin(sandbox(), 'memo', '1.0.0', HOOKS).apply({ plugins: { memo } });
    if (memo.expect) box.fire('Notification');
    expect(aboutPlugins(box)).toMatchObject([
      {
        severity: 'warning',
        message: expect.stringContaining('has no Notification hook'),
        fix: 'Its hooks are on Stop, PostToolUse.',
      },
    ]);
  },
);

test("an expectation of a hook that the user's baseline turns off names that baseline", () => {
  const box = applyUser(watching({ on: 'Stop', file: 'a', within: 1 }), 'plugins: { memo: { off: true } }');
  box.fire('Stop');
  expect(aboutPlugins(box)).toMatchObject([
    { message: expect.stringContaining('The user baseline turns the Stop hooks') },
  ]);
});

describe.each([
  ["a plugin's", (expectation) => watching({ on: 'Stop', ...expectation }), (box, file) => box.write({ [file]: 'x' })],
  [
    "a hook's",
    (expect) => sandbox().apply({ hooks: { save: { on: 'Stop', run: 'date | tee ~/log log >&2', expect } } }),
    () => {},
  ],
])('%s expected path', (_whose, make, write) => {
  test.each([
    ['$HOME/log', '~/log'],
    [`\${HOME}/log`, '~/log'],
    ['$CLAUDE_PROJECT_DIR/log', 'log'],
  ])('may be %s', (file, written) => {
    const box = make({ file, within: 1 });
    write(box, written);
    box.fire('Stop');
    expect(aboutPlugins(box)).toEqual([]);
  });

  test.each([{ file: '$LOGS/a' }, { sqlite: `\${LOGS}/a`, table: 't' }])(
    '%j has a variable, which is named',
    (spec) => {
      const box = make({ ...spec, within: 1 });
      box.fire('Stop');
      expect(aboutPlugins(box)).toMatchObject([
        { severity: 'warning', message: expect.stringMatching(/not expand \$\{?LOGS/) },
      ]);
    },
  );
});

test('a start cuts a long finding between words', () => {
  const box = watching({ on: 'Stop', file: `${'folder name/'.repeat(30)}log`, within: 1 });
  box.fire('Stop');
  expect(startSays(box).split('\n')[0]).toMatch(/folder …$/);
});
