import { describe, expect, test } from 'vitest';
import { sandbox } from '../../../support/sandbox.js';
import { claude, runs, trust } from '../../clients.js';

const FILES = {
  '.claude/hooks/guard.sh': '#!/bin/sh\nif grep -q forbidden; then echo "guarded by $0" >&2; exit 2; fi\n',
  'src/keep': '',
};
const HOOKS = {
  guard: { on: 'PreToolUse', match: 'Bash', run: '.claude/hooks/guard.sh', onFailure: 'block', parallel: true },
  watch: { on: 'PreToolUse', match: 'Read', run: 'true', parallel: true },
  done: { on: 'Stop', run: 'echo done >> ~/stops.log' },
};

describe.each([
  ['client', false],
  ['hookctl', true],
])('with hooks that are run by %s', (runner, record) => {
  function project(options, hooks) {
    const box = trust(sandbox(FILES, { record, ...options })).apply({ hooks: { ...HOOKS, ...hooks } });
    expect(JSON.parse(box.must('list', '--json').stdout).hooks.find(({ id }) => id === 'guard').runBy).toBe(runner);
    return box;
  }

  test("a teammate without hookctl is told once, keeps the scripts, and loses only a gate's tools", async () => {
    const box = project({}, { frozen: { use: 'gate', with: { block: { tool: 'Write', path: '*.lock' } } } });
    box.remove('~/.local');

    const write = { tool: 'Write', input: { file_path: box.path('new.txt'), content: 'text' } };
    const { shown, told, requests, exitCode } = await claude(
      box,
      [runs('touch forbidden'), runs('touch made'), write],
      {
        allow: 'Bash,Write',
        env: { PATH: '/usr/bin:/bin' },
      },
    );

    expect(shown.match(/hookctl is not installed.*npm install/g)).toHaveLength(1);
    expect(told).toMatch(/guarded by .*a gate guards this tool/s);
    expect(['forbidden', 'made', 'new.txt'].filter(box.exists)).toEqual(['made']);
    expect([exitCode, requests.length, box.lines('~/stops.log')]).toEqual([0, 4, ['done']]);
  });

  test('a path with spaces and quotes works, and a cd does not lose a relative script', async () => {
    const box = project({ name: "my project's $HOME" });

    const { told, shown } = await claude(box, [runs('cd src'), runs('touch made'), runs('touch forbidden')]);

    expect(box.exists('src/made')).toBe(true);
    expect(told).toContain(`guarded by ${box.path('.claude/hooks/guard.sh')}`);
    expect([shown, box.lines('~/stops.log')]).toEqual(['', ['done']]);
  });

  test('a git worktree runs its own copy of the hooks, and stays clean', async () => {
    const box = project();
    box.git('init', '-q');
    box.git('add', '.');
    box.git('commit', '-qm', 'Add hooks');
    box.git('worktree', 'add', '-q', '../tree');

    const { told, shown } = await claude(box, [runs('touch forbidden')], { cwd: '../tree' });

    expect(told).toContain(`guarded by ${box.path('../tree/.claude/hooks/guard.sh')}`);
    expect([shown, box.lines('~/stops.log')]).toEqual(['', ['done']]);
    expect(box.git('-C', '../tree', 'status', '--porcelain')).toBe('');
  });

  test.each([
    ['missing', undefined],
    ['in conflict', '<<<<<<< ours\nexit 0\n=======\n>>>>>>> theirs\n'],
  ])('with a run script that is %s, each script runs once, and nothing else blocks or loops', async (_, text) => {
    const box = project();
    if (text) box.write({ '.hookctl/run': text });
    else box.remove('.hookctl/run');

    const { requests, shown } = await claude(box, [runs('touch forbidden'), runs('touch made')]);

    expect(['forbidden', 'made'].filter(box.exists)).toEqual(['made']);
    expect([requests.length, box.lines('~/stops.log')]).toEqual([3, ['done']]);
    expect(shown).toContain('missing or damaged');
  });
});
