import { expect, test } from 'vitest';
import { BASELINE, sandbox } from '../support/sandbox.js';

const both = () =>
  sandbox({
    'team.yaml': 'hooks: { lint: { on: PreToolUse, run: "true" } }',
    [BASELINE]: 'extends: ../team.yaml\nhooks: { lint: { timeout: 5 }, own: { on: PreToolUse, run: "true" } }',
    '~/.config/hookctl/baseline.yaml': 'hooks: { mine: { on: PreToolUse, match: Edit, run: exit 2 } }',
  });

test('--all gives one call to both baselines, and names the source and layer of each hook', () => {
  const box = both();
  const { trials } = JSON.parse(box.must('test', 'PreToolUse', '--all', '--json').stdout);
  expect(trials.map(({ subject }) => subject)).toEqual(['Edit', 'Edit']);
  expect(trials.flatMap(({ hooks }) => hooks)).toMatchObject([
    { id: 'lint', source: 'project', layer: 'team.yaml', outcome: 'ok' },
    { id: 'own', source: 'project', layer: BASELINE },
    { id: 'mine', source: 'user', layer: '~/.config/hookctl/baseline.yaml', outcome: 'blocked' },
  ]);
  box.remove('.hookctl');
  expect(box.must('test', 'PreToolUse', '--all').stdout).toMatch(/mine +blocked.*\(user, ~\/.config/);
});

test.each([[['add', 'new', '--on', 'PreToolUse', '--after']], [['promote', '--all', '--before']]])(
  '%j orders no hook against one of the other baseline',
  (args) => {
    const box = both();
    expect(box.hookctl(...args, 'mine').stderr).toContain('"mine" is not in this one');
    expect(box.hookctl('--user', ...args, 'own').stderr).toContain('"own" is not in this one');
  },
);

test('--all names the hooks of other sources that the call would start, and runs none of them', () => {
  const box = both();
  const entry = (matcher, name) => ({ matcher, hooks: [{ type: 'command', command: `touch ${name}` }] });
  box.write({
    '.claude/settings.local.json': { hooks: { PreToolUse: [entry('Edit', 'edit'), entry('Bash', 'bash')] } },
    '~/.claude/skills/memo/.claude-plugin/plugin.json': { name: 'memo' },
    '~/.claude/skills/memo/hooks/hooks.json': { hooks: { PreToolUse: [entry('*', 'any')], Stop: [entry('', 'stop')] } },
  });
  const others = (...args) => JSON.parse(box.must('test', ...args, '--all', '--json').stdout).others;
  expect(others('PreToolUse')).toMatchObject([
    { source: 'plugin:memo', layer: '~/.claude/skills/memo/hooks/hooks.json', run: 'touch any' },
    { source: 'local', layer: '.claude/settings.local.json', run: 'touch edit' },
  ]);
  expect(others('Stop')).toMatchObject([{ run: 'touch stop' }]);
  box.remove('.hookctl');
  box.remove('~/.config/hookctl');
  expect(others('PreToolUse', '--match', 'Bash').map(({ run }) => run)).toEqual(['touch any', 'touch bash']);
  expect(box.must('test', 'Stop', '--all').stdout).toMatch(/touch stop +\(plugin:memo, ~/);
  expect(['edit', 'bash', 'any', 'stop'].filter((name) => box.exists(name))).toEqual([]);
});
