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

test('a Gemini hook that is turned off stays beside its twin that is on', () => {
  const twins = hooksOf({ BeforeAgent: ['old', 'new'].map((name) => ({ name, command: 'exit 2' })) });
  const box = sandbox({ '.gemini/settings.json': { ...twins, hooksConfig: { disabled: ['old'] } } });
  box.must('init');
  box.must('apply');
  expect(box.json('.gemini/settings.json').hooks.BeforeAgent).toEqual(twins.hooks.BeforeAgent);
});

test('a Codex guard holds in a worktree that has no run script, and doctor names that worktree', () => {
  const box = commitAll(sandbox({ [CODEX]: hooksOf({ PreToolUse: ['exit 2'] }) }));
  box.git('worktree', 'add', '-q', '../work');
  box.must('init', '--client', 'codex');
  box.apply(`${box.read(BASELINE)}record: true\n`);
  expect(box.occur('PreToolUse', bash('ls'), { client: 'codex', cwd: '../work' }).isDenied).toBe(true);
  const stranded = () => box.findings().filter(({ message }) => message.includes('has no .hookctl/run'));
  expect(stranded()).toMatchObject([{ id: 'registration-missing' }]);
  commitAll(box).git('-C', '../work', 'merge', '-q', 'main');
  expect(stranded()).toEqual([]);
});

test("in a package of a monorepo, Codex's entries run the root's hooks and the package's, once each", () => {
  const logs = (name) => hooksOf({ PreToolUse: [`echo ${name} >> "$HOME/ran"`] });
  const box = commitAll(sandbox({ [CODEX]: logs('root'), [`pkg/${CODEX}`]: logs('pkg') }));
  for (const cwd of ['pkg', '.']) {
    box.must('init', '--client', 'codex', { cwd });
    box.write({ [`${cwd}/${BASELINE}`]: `${box.read(`${cwd}/${BASELINE}`)}record: true\n` }).must('apply', { cwd });
  }
  for (const file of [CODEX, `pkg/${CODEX}`, CODEX, `pkg/${CODEX}`])
    box.occur('PreToolUse', bash('ls'), { client: 'codex', file, cwd: 'pkg' });
  expect(box.lines('~/ran').sort()).toEqual(['pkg', 'pkg', 'root', 'root']);
});
