import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { commitAll } from '../../../support/drift.js';
import { SETTINGS, sandbox } from '../../../support/sandbox.js';
import { until } from '../../../support/tmux.js';
import { claude, runs, trust } from '../../clients.js';

const BASELINE = `
clients:
  claude:
    settings: { env: { LOOSE: baseline } }
    pins: { env.HELD: baseline, disableAllHooks: null }
hooks:
  guard: { on: PreToolUse, match: Bash, run: echo ran >> guard.log }
`;
const LOOK = runs('echo "$HELD $LOOSE" >> seen.log');

/** A model that looks at its environment again and again, until it sees this. */
const lookUntil = (box, wanted) =>
  Array(40).fill(() => (box.lines('seen.log').at(-1) === wanted ? 'Done.' : [runs('sleep 0.5'), LOOK]));

test('a pin is held in the middle of a session, while an unpinned edit lasts until the next start', async () => {
  const box = trust(sandbox()).apply(BASELINE);
  async function edit() {
    box.edit(SETTINGS, (settings) =>
      Object.assign(settings, { env: { HELD: 'edited', LOOSE: 'edited' }, disableAllHooks: true }),
    );
    await until(() => box.json(SETTINGS).env.HELD === 'baseline');
    return LOOK;
  }
  await claude(box, [LOOK, edit, ...lookUntil(box, 'baseline edited')]);

  expect(new Set(box.lines('seen.log'))).toEqual(new Set(['baseline baseline', 'baseline edited']));
  expect(box.lines('guard.log').length).toBeGreaterThanOrEqual(box.lines('seen.log').length);
  expect(box.json(SETTINGS).env).toEqual({ HELD: 'baseline', LOOSE: 'edited' });
  expect(box.must('undo', '--list').stdout.match(/held in a session/g)).toHaveLength(1);

  const next = await claude(box, [LOOK]);
  // With only direct hooks, hookctl has no say before the next prompt.
  expect(next.shown).toContain('In an earlier session: hookctl reset env.HELD, disableAllHooks');
  expect(next.shown).toContain('hookctl reset env.LOOSE');
  expect(box.lines('seen.log').at(-1)).toBe('baseline baseline');
});

test('a checkout of a branch with another pin takes effect, and leaves the tree clean', async () => {
  const box = commitAll(trust(sandbox({ '.gitignore': '*.log\n' })).apply(BASELINE));
  box.git('checkout', '-qb', 'other');
  commitAll(box.apply(BASELINE.replace('HELD: baseline', 'HELD: other'))).git('checkout', '-q', 'main');

  await claude(box, [runs('git checkout -q other'), ...lookUntil(box, 'other baseline')]);
  expect(box.lines('seen.log').at(-1)).toBe('other baseline');
  expect(box.git('status', '--porcelain')).toBe('');
});

test.each([
  ['a repository, started from a subfolder', 'my_project.v2', (box) => commitAll(box) && 'src'],
  ['a linked worktree', 'project', (box) => commitAll(box).git('worktree', 'add', '-q', '../linked') || '../linked'],
  ['a folder with a long name', 'long-'.repeat(45), () => '.'],
])("clearing the memory of %s keeps it from the model's first request", async (_place, name, prepare) => {
  const box = sandbox({ 'src/a.js': '' }, { name });
  const cwd = prepare(box);
  await claude(box, [], { cwd });
  const projects = readdirSync(box.path('~/.claude/projects')).map((folder) => `~/.claude/projects/${folder}/memory`);
  const [memory] = projects.filter(box.exists);
  const remembers = async () => JSON.stringify((await claude(box, [], { cwd })).requests).includes('a stale note');

  box.write({ [`${memory}/MEMORY.md`]: '- a stale note\n' });
  expect(await remembers()).toBe(true);
  box.write({ '~/.config/hookctl/baseline.yaml': 'clear: [memory]' }).must('apply', '--user');
  expect(await remembers()).toBe(false);
  box.must('undo', '--user');
  expect(box.read(`${memory}/MEMORY.md`)).toBe('- a stale note\n');
});
