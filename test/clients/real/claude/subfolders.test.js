import { expect, test } from 'vitest';
import { commitAll } from '../../../support/drift.js';
import { applyUser } from '../../../support/plugins.js';
import { sandbox } from '../../../support/sandbox.js';
import { claude, runs, trust } from '../../clients.js';

const SHARED = { on: 'Stop', run: 'echo shared >> "$HOME/ran.log"' };
const baseline = (subfolders) => ({
  clients: { claude: { subfolders, settings: { env: { TEAM: 'yes' } } } },
  hooks: {
    gate: { use: 'gate', with: { block: { command: '^touch forbidden' } } },
    start: { on: 'SessionStart', run: 'hooks/log.sh start' },
    shared: SHARED,
    apart: { on: 'Stop', run: '"$CLAUDE_PROJECT_DIR"/hooks/log.sh apart', standalone: true },
    sweep: { on: 'Stop', run: 'hooks/log.sh sweep', cleanup: true },
  },
});
const SCRIPT = ['touch forbidden', 'touch allowed'].map(runs);

function monorepo(subfolders) {
  const files = { 'hooks/log.sh': '#!/bin/sh\necho $1 >> "$HOME/ran.log"\n', 'apps/my web/index.js': '' };
  const box = commitAll(trust(sandbox(files))).apply(baseline(subfolders));
  return applyUser(box, { hooks: { shared: SHARED } });
}

test.each(['apps/my web', '.'])(
  'with subfolders, a gate holds in a launch from %s, and each hook runs once',
  async (cwd) => {
    const box = monorepo(true);
    const { shown } = await claude(box, SCRIPT, { cwd });
    expect([box.exists(`${cwd}/forbidden`), box.exists(`${cwd}/allowed`)]).toEqual([false, true]);
    expect(box.lines('~/ran.log').sort()).toEqual(['apart', 'shared', 'start', 'sweep']);
    if (cwd === '.') expect(shown).toBe('');
    else expect(shown).toMatch(/has the project's hooks, but its other settings \(env\) do not load\.$/);
  },
);

test("a gate holds in a subfolder of a linked worktree, which runs its own checkout's baseline", async () => {
  const box = monorepo(true);
  box.git('add', '.');
  box.git('commit', '-qm', 'Adopt');
  box.git('worktree', 'add', '-q', '../linked');
  await claude(box, SCRIPT, { cwd: '../linked/apps' });
  expect([box.exists('../linked/apps/forbidden'), box.exists('../linked/apps/allowed')]).toEqual([false, true]);
  expect(box.runs()).toEqual([]);
  expect(box.git('-C', '../linked', 'status', '--porcelain')).toBe('?? apps/allowed\n');
});

test("without the key, the user's entry says that the project's hooks are off", async () => {
  const box = monorepo(false);
  const { shown } = await claude(box, SCRIPT, { cwd: 'apps' });
  expect(box.exists('apps/forbidden')).toBe(true);
  expect(shown).toMatch(/started in a subfolder of .*project, so that project's hooks.* are off.*subfolders: true/);
});

test('the next start at the root reports a hook that such a launch passed over', async () => {
  const box = monorepo(false);
  expect((await claude(box)).shown).toBe('');
  await claude(box, SCRIPT, { cwd: 'apps' });
  expect((await claude(box)).shown).toContain('Hook "gate" never ran on PreToolUse, although there were 2 Bash calls.');
});

function withWorktree(box) {
  box.git('add', '.');
  box.git('commit', '-qm', 'Adopt');
  box.git('worktree', 'add', '-q', '../linked');
  return box.sibling('linked');
}

test('after an eject in a worktree, the local entries deny nothing there', async () => {
  const box = monorepo(true);
  withWorktree(box).must('eject');
  const { events } = await claude(box, SCRIPT, { cwd: '../linked/apps' });
  expect(box.exists('../linked/apps/allowed')).toBe(true);
  expect(events.filter(({ subtype, exit_code }) => subtype === 'hook_response' && exit_code)).toEqual([]);
});

test("a worktree's gate that the main checkout has no entry for does not hold in a subfolder, and each start says so", async () => {
  const box = commitAll(trust(sandbox({ 'apps/index.js': '' })));
  const linked = withWorktree(box.apply({ ...baseline(true), hooks: {} }));
  linked.apply({ ...baseline(true), hooks: { gate: baseline(true).hooks.gate } });
  for (let start = 0; start < 2; start++) {
    const { shown } = await claude(linked, SCRIPT, { cwd: 'apps' });
    expect(shown.match(/gates on PreToolUse may not run/g)).toHaveLength(1);
  }
  expect(linked.exists('apps/forbidden')).toBe(true);
});

test("a package with a baseline of its own runs the root's hooks too, as `list --all` shows", async () => {
  const box = monorepo(true);
  box.sibling('project/apps').apply({ hooks: { own: { on: 'Stop', run: 'echo own >> "$HOME/ran.log"' } } });
  await claude(box, [], { cwd: 'apps' });
  const { hooks } = JSON.parse(box.must('list', '--all', '--json', { cwd: 'apps' }).stdout);
  const ids = hooks.filter(({ type }) => type === 'command').map(({ id }) => id);
  expect(new Set(box.lines('~/ran.log'))).toEqual(new Set(ids));
  expect(ids).toEqual(expect.arrayContaining(['own', 'sweep']));
});

test("the root's cleanup hook blocks in a package that has a cleanup hook of its own", async () => {
  const last = (run) => ({ last: { on: 'PreToolUse', match: 'Bash', run, cleanup: true } });
  const box = commitAll(sandbox({ 'apps/index.js': '' }));
  box.apply({ clients: { claude: { subfolders: true } }, hooks: last('echo No. >&2; exit 2') });
  box.sibling('project/apps').apply({ hooks: last('echo own >> "$HOME/ran.log"') });
  await claude(trust(box, box.path('apps')), [runs('touch made')], { cwd: 'apps' });
  expect([box.exists('apps/made'), box.lines('~/ran.log')]).toEqual([false, ['own']]);
});
