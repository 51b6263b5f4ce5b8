// Hooks that would not work as before behind hookctl, and set-ups in which its entries find another `run` script.
import { expect, test } from 'vitest';
import { commitAll } from '../../support/drift.js';
import { BASELINE, bash, hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';

const CODEX = '.codex/hooks.json';

test.each([
  ['[ ! -e /tmp/frozen.$PPID ] || exit 2', {}],
  ['python3 "$CLAUDE_PROJECT_DIR"/guard.py', { 'guard.py': 'import os\nprint(os.getppid())\n' }],
  ['node ~/guard.js', { '~/guard.js': 'console.log(process.ppid);\n' }],
])("init leaves %s, which reads its parent's id", (command, files) => {
  const box = sandbox({ ...files, [SETTINGS]: hooksOf({ PreToolUse: [command] }) });
  expect(box.must('init').stderr).toContain('it reads the id of its parent process');
  expect(box.json(SETTINGS).hooks.PreToolUse).toEqual([{ hooks: [{ type: 'command', command }] }]);
});

test("init leaves a Gemini hook that the user's settings turn off", () => {
  const box = sandbox({
    '.gemini/settings.json': hooksOf({ BeforeAgent: [{ name: 'old', command: 'exit 2' }] }),
    '~/.gemini/settings.json': { hooksConfig: { disabled: ['old'] } },
  });
  expect(box.must('init', '--client', 'gemini').stderr).toContain('it is turned off in hooksConfig.disabled');
  expect(box.read(BASELINE)).not.toContain('exit 2');
});

test('a Codex hook stays while a worktree has no run script, and doctor names that worktree', () => {
  const box = commitAll(sandbox({ [CODEX]: hooksOf({ PreToolUse: ['exit 2'] }) }));
  box.git('worktree', 'add', '-q', '../work');
  expect(box.must('init', '--client', 'codex').stderr).toMatch(
    /left in place: Codex also runs it in the worktree .*work/,
  );
  box.apply({ clients: { codex: {} }, hooks: { log: { on: 'Stop', run: 'true' } } });
  const stranded = () => box.findings().filter(({ message }) => message.includes('has no .hookctl/run'));
  expect(stranded()).toMatchObject([{ id: 'registration-missing' }]);
  commitAll(box).git('-C', '../work', 'merge', '-q', 'main');
  expect(stranded()).toEqual([]);
});

test("in a package of a monorepo, Codex's two entries run the root's hooks and the package's, once each", () => {
  const logs = (name) => hooksOf({ PreToolUse: [`echo ${name} >> "$HOME/ran"`] });
  const box = commitAll(sandbox({ [CODEX]: logs('root'), [`pkg/${CODEX}`]: logs('pkg') }));
  for (const cwd of ['pkg', '.']) box.must('init', '--client', 'codex', { cwd });
  for (let call = 0; call < 4; call++) box.fire('PreToolUse', bash('ls'), { client: 'codex', cwd: 'pkg' });
  expect(box.lines('~/ran')).toEqual(['root', 'pkg', 'root', 'pkg']);
});
