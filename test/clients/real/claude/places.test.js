import { expect, test } from 'vitest';
import { sandbox } from '../../../support/sandbox.js';
import { claude, runs, trust } from '../../clients.js';

const FILES = {
  '.claude/hooks/guard.sh': '#!/bin/sh\nif grep -q forbidden; then echo "guarded by $0" >&2; exit 2; fi\n',
  'src/keep': '',
};
const BASELINE = `
hooks:
  guard: { on: PreToolUse, match: Bash, run: .claude/hooks/guard.sh, onFailure: block }
  watch: { on: PreToolUse, match: Read, run: "true" }
  done: { on: Stop, run: "true" }
`;

test('a teammate without hookctl is told once, loses only the fail-closed tools, and is never looped', async () => {
  const box = sandbox({ ...FILES, 'notes.txt': 'readable text' }).apply(BASELINE);
  box.remove('~/.local');

  const read = { tool: 'Read', input: { file_path: box.path('notes.txt') } };
  const { shown, told, requests, exitCode } = await claude(trust(box), [read, runs('touch made')], {
    env: { PATH: '/usr/bin:/bin' },
  });

  expect(shown.match(/hookctl is not installed.*npm install/g)).toHaveLength(1);
  expect(told).toContain('readable text');
  expect(told).toContain('fail-closed hook guards this tool');
  expect(box.exists('made')).toBe(false);
  expect({ exitCode, turns: requests.length }).toEqual({ exitCode: 0, turns: 3 });
});

test('a path with spaces and quotes works, and a cd does not lose a relative script', async () => {
  const box = trust(sandbox(FILES, { name: "my project's $HOME" })).apply(BASELINE);

  const { told, shown } = await claude(box, [runs('cd src'), runs('touch made'), runs('touch forbidden')]);

  expect(box.exists('src/made')).toBe(true);
  expect(told).toContain(`guarded by ${box.path('.claude/hooks/guard.sh')}`);
  expect(shown).toBe('');
});

test('a git worktree runs its own copy of the hooks, and stays clean', async () => {
  const box = trust(sandbox(FILES)).apply(BASELINE);
  box.git('init', '-q');
  box.git('add', '.');
  box.git('commit', '-qm', 'Add hooks');
  box.git('worktree', 'add', '-q', '../tree');

  const { told, shown } = await claude(box, [runs('touch forbidden')], { cwd: '../tree' });

  expect(told).toContain(`guarded by ${box.path('../tree/.claude/hooks/guard.sh')}`);
  expect(shown).toBe('');
  expect(box.git('-C', '../tree', 'status', '--porcelain')).toBe('');
});

test.each([
  ['missing', undefined],
  ['in conflict', '<<<<<<< ours\nexit 0\n=======\n>>>>>>> theirs\n'],
])('a run script that is %s blocks nothing and loops nothing', async (_, text) => {
  const box = trust(sandbox(FILES)).apply(BASELINE);
  if (text) box.write({ '.hookctl/run': text });
  else box.remove('.hookctl/run');

  const { requests } = await claude(box, [runs('touch made')]);

  expect(box.exists('made')).toBe(true);
  expect(requests).toHaveLength(2);
});
