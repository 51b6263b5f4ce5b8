import { expect, test } from 'vitest';
import { problemIds, problems } from '../../../doctor/support.js';
import { ADVISES, ADVISES_NOTHING, auditTable } from '../../../evidence/sqlite.js';
import { hooksOf, SETTINGS, sandbox } from '../../../support/sandbox.js';
import { claude, runs, trust } from '../../clients.js';

const dispatch = {
  tool: 'Agent',
  input: {
    description: 'Count',
    prompt: 'Count the files',
    subagent_type: 'general-purpose',
    run_in_background: false,
  },
};
const times = (amount, turn) => Array.from({ length: amount }, () => turn);

test("the client does not expand a variable in its settings' env, and doctor says so", async () => {
  const hooks = { Stop: [{ hooks: [{ type: 'command', command: 'printenv LOGS > "$CLAUDE_PROJECT_DIR/env.log"' }] }] };
  const box = trust(sandbox({ [SETTINGS]: { env: { LOGS: '$HOME/logs' }, hooks } }));
  await claude(box);
  expect(box.lines('env.log')).toEqual(['$HOME/logs']);
  expect(problems(box)).toMatchObject([
    { id: 'path-unexpanded', message: expect.stringContaining('"env.LOGS" has $HOME') },
  ]);
});

test('a table of 564 rows, one filled by hand: unregistered, then silent, then mended', async () => {
  const SCRIPT = '.claude/hooks/advice.cjs';
  const box = trust(auditTable(sandbox({ [SCRIPT]: ADVISES_NOTHING, [SETTINGS]: {} })));
  expect(problems(box)).toMatchObject([{ id: 'unregistered-script', file: SCRIPT }]);
  box.must('init');
  expect((await claude(box)).shown).toContain(SCRIPT);

  box.must(
    'add',
    SCRIPT,
    '--on',
    'PreToolUse',
    '--match',
    'Agent',
    '--expect-sqlite',
    'audit.db',
    '--table',
    'dispatches',
    '--column',
    'advice',
  );
  expect((await claude(box, times(3, dispatch))).shown).toBe('');
  expect(problems(box)).toMatchObject([
    { id: 'output-missing', message: expect.stringMatching(/ran 3 times.*1 of 564 rows filled/) },
  ]);
  expect((await claude(box)).shown).toContain('1 of 564 rows filled');

  box.write({ [SCRIPT]: ADVISES });
  await claude(box, [dispatch]);
  expect(box.findings()).toEqual([]);
  expect((await claude(box)).shown).toBe('');
});

test.each([
  ['from a subfolder', { cwd: 'sub' }],
  ['with hooks turned off by a flag', { args: ['--settings', '{"disableAllHooks":true}'] }],
])("the client's transcript shows 12 Bash calls that the guard never saw, %s", async (_how, options) => {
  const box = trust(sandbox({ 'sub/file': '' })).apply(`
hooks:
  guard: { on: PreToolUse, match: Bash, run: "true" }
  edits: { on: PreToolUse, match: Edit, run: "true" }
`);
  await claude(box, times(12, runs('true')), options);
  expect(problems(box)).toMatchObject([
    { id: 'never-ran', hook: 'guard', message: expect.stringMatching(/never ran.*12 Bash calls/) },
  ]);

  await claude(box, [
    runs('true'),
    { tool: 'Edit', input: { file_path: box.path('none'), old_string: 'a', new_string: 'b' } },
  ]);
  expect(problemIds(box)).toEqual([]);
});

test('doctor calls dead exactly the hooks that the client does not run', async () => {
  const mark = (name) => `touch "$CLAUDE_PROJECT_DIR/ran/${name}"`;
  const script = (name, head = '#!/bin/sh\n') => `${head}${mark(name)}\n`;
  const matchers = [
    'Bash',
    'bash',
    'Bash Write',
    'Bash, Edit',
    'Bash | Edit',
    'Bash(echo *)',
    'Bash|Write(*.py)',
    'B.*',
    '^bash$',
    '*.txt',
    '.*\\.txt$',
    'Shell',
  ];
  const conditions = [
    'Bash(echo *)',
    'Bash',
    'echo *',
    'echo',
    'bash(echo *)',
    'Bash(rm *)|Bash(echo *)',
    'Bash(rm *) || Bash(echo *)',
    'Write(*.txt)',
  ];
  const cases = [
    ...matchers.map((matcher) => ({ matcher })),
    ...conditions.map((rule) => ({ if: rule })),
    { matcher: 'Write', if: 'Bash(echo *)' },
    { matcher: 'Write', if: 'Edit(*.txt)' },
    { event: 'Stop', if: 'Bash(echo *)' },
    { event: 'Stop', matcher: 'Edit' },
    { event: 'SessionStart', matcher: 'start' },
    { event: 'SessionStart', matcher: 'startup' },
    { command: '"$CLAUDE_PROJECT_DIR/SCRIPT"' },
    { command: "'$CLAUDE_PROJECT_DIR/SCRIPT'" },
    { command: '"$CLAUDE_PLUGIN_ROOT/SCRIPT"' },
    { command: '"$CLAUDE_PROJECT_DIR/SCRIPT"', head: '#!/bin/sh\r\n' },
    { command: '"$CLAUDE_PROJECT_DIR/SCRIPT"', head: '#!/usr/bin/env sh -e\n', timeout: 2 },
    { command: '${CLAUDE_PROJECT_DIR}/SCRIPT', args: [] },
    { command: '$CLAUDE_PROJECT_DIR/SCRIPT', args: [] },
    { command: 'sh ${CLAUDE_PROJECT_DIR}/SCRIPT', args: [] },
    { command: '[[ -d / ]] && "$CLAUDE_PROJECT_DIR/SCRIPT"' },
  ];
  const box = trust(sandbox({ 'ran/.keep': '' }));
  const hooks = {};
  for (const [index, { event = 'PostToolUse', matcher, head, command, ...fields }] of cases.entries()) {
    box.write({ [`scripts/case-${index}.sh`]: script(`case-${index}`, head) });
    const line = (command ?? '"$CLAUDE_PROJECT_DIR/SCRIPT"').replace('SCRIPT', `scripts/case-${index}.sh`);
    hooks[event] = [
      ...(hooks[event] ?? []),
      ...hooksOf({ [event]: [{ command: line, ...fields }] }, matcher).hooks[event],
    ];
  }
  box.write({ [SETTINGS]: { hooks } });
  await claude(box, [runs('echo hi'), { tool: 'Write', input: { file_path: box.path('a.txt'), content: 'a' } }], {
    allow: 'Bash,Write',
  });

  const flagged = problems(box).flatMap(({ id, hook }) => (id === 'matcher-ignored' ? [] : hook));
  const dead = (isDead) => cases.filter((_, index) => isDead(`case-${index}`));
  expect(dead((name) => flagged.includes(name))).toEqual(dead((name) => !box.exists(`ran/${name}`)));
});

test("a marketplace plugin's hooks are the ones that doctor checks", async () => {
  const plugin = hooksOf({ SessionStart: ['touch "$CLAUDE_PROJECT_DIR/ran"', '"${CLAUDE_PLUGIN_ROOT}/gone.sh"'] });
  const box = trust(
    sandbox({
      '~/market/.claude-plugin/marketplace.json': {
        name: 'shop',
        owner: { name: 'team' },
        plugins: [{ name: 'tool', source: './tool' }],
      },
      '~/market/tool/.claude-plugin/plugin.json': { name: 'tool' },
      '~/market/tool/hooks/hooks.json': plugin,
    }),
  );
  const extraKnownMarketplaces = { shop: { source: { source: 'directory', path: box.path('~/market') } } };
  box.write({ '~/.claude/settings.json': { extraKnownMarketplaces, enabledPlugins: { 'tool@shop': true } } });
  await claude(box);
  await claude(box);

  expect(box.exists('ran')).toBe(true);
  expect(problems(box)).toMatchObject(
    ['script-missing', 'hook-failing'].map((id) => ({ id, message: expect.stringContaining('plugin tool@shop') })),
  );
});
