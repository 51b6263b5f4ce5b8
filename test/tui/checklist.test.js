import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { scriptTool, USER_SETTINGS } from '../support/neighbours.js';
import { BASELINE, HOOKCTL, hooksOf, SETTINGS, sandbox } from '../support/sandbox.js';
import { Tmux } from '../support/tmux.js';

const USERS = '~/.config/hookctl/baseline.yaml';

async function init(box, flags = '') {
  const terminal = new Tmux({ socket: box.path('../tmux'), cwd: box.root, env: { ...box.env, HOOKCTL } });
  onTestFinished(terminal.close);
  await terminal.type(`node "$HOOKCTL" init ${flags}; echo "ended $?"`).press('Enter').shows('Esc cancel');
  return terminal;
}

test("other tools' hooks and preferences start unticked, no secret shows, and the ticks decide", async () => {
  const env = { API_TOKEN: 'made-up-token-1234' };
  const settings = { model: 'opus', env, permissions: { deny: ['Edit', 'Read'] }, ...hooksOf({ Stop: ['./mine.sh'] }) };
  const box = sandbox({ [USER_SETTINGS]: settings });
  scriptTool(box).install();
  const terminal = await init(box, '--user');
  const screen = await terminal.shows('3 of 5 ticked');
  expect(screen.match(/\[.\] [\w.]+/g)).toEqual([
    '[x] Stop',
    '[ ] PreToolUse',
    '[ ] model',
    '[x] permissions.deny',
    '[x] permissions.deny',
  ]);
  expect(screen).not.toContain(env.API_TOKEN);
  await terminal.press('Space', 'j', 'Space', 'Down', 'Space', 'End', 'Space', 'Enter').shows('ended 0');
  const { clients, hooks } = parse(box.read(USERS));
  expect(clients.claude.settings).toEqual({ model: 'opus', permissions: { deny: ['Edit'] } });
  expect(Object.values(hooks).map(({ on }) => on)).toEqual(['PreToolUse']);
});

test('hundreds of rows scroll at 80 columns, and one key ticks a group', async () => {
  const allow = Array.from({ length: 400 }, (_, at) => `Bash(task${at} ${'and so on '.repeat(9)}end${at})`);
  const box = sandbox({ [USER_SETTINGS]: { permissions: { allow }, ...hooksOf({ Stop: ['true'] }) } });
  const terminal = await init(box, '--user');
  const screen = await terminal.press('End').shows('end399)');
  expect(screen).toMatch(/your preferences[\s\S]*›.*task399/);
  await terminal.press('a', 'Space').shows('400 of 401 ticked');
  await terminal.press('Enter').shows('ended 0');
  expect(parse(box.read(USERS)).clients.claude.settings.permissions.allow).toEqual(allow.slice(0, -1));
});

test("a tick takes a value from an ignored file, and enrols the setting's client", async () => {
  const box = sandbox({ [SETTINGS]: { model: 'opus' }, '.codex/config.toml': 'model = "a"\n', '.gitignore': '.codex' });
  box.git('init', '-q');
  const terminal = await init(box);
  await terminal.shows(/ignored by git.*\n.*\[ \] model: a/);
  await terminal.press('Tab', 'Space', 'Enter').shows('ended 0');
  expect(parse(box.read(BASELINE)).clients.codex.settings).toEqual({ model: 'a' });
});

test.each([
  ['Escape', false],
  ['C-c', false],
  ['Escape', true],
])('%s writes nothing (at the question about order: %s)', async (key, goesOn) => {
  const box = sandbox({ [SETTINGS]: hooksOf({ Stop: ['echo one', 'echo two'] }) });
  const before = [box.snapshot(), box.snapshot('~/')];
  const terminal = await init(box);
  if (goesOn) await terminal.press('Enter').shows('[y/N]');
  expect(await terminal.press(key).shows('ended 2')).toContain('Nothing was written');
  expect([box.snapshot(), box.snapshot('~/')]).toEqual(before);
  expect(['alternate_on', 'cursor_flag'].map(terminal.flag)).toEqual(['0', '1']);
});

test.each([
  ['y', undefined],
  ['Enter', true],
])('hooks that start together are asked about, here with the answer %j', async (answer, parallel) => {
  const logs = ['one', 'two'].map((name) => `echo ${name} >> order.log`);
  const box = sandbox({
    [SETTINGS]: hooksOf({
      Stop: logs,
      PreToolUse: logs.map((line) => line.replace('order', 'calls')),
      Notification: ['true'],
    }),
  });
  const terminal = new Tmux({ socket: box.path('../tmux'), cwd: box.root, env: box.env, width: 200, height: 60 });
  onTestFinished(terminal.close);
  terminal.type(`node ${HOOKCTL} init; echo "ended $?"`);
  await terminal.press('Enter').shows('5 of 5 ticked');
  expect(await terminal.press('Enter').shows('[y/N]')).toContain('Several hooks start together, in no order, on Stop.');
  expect(box.exists('.hookctl')).toBe(false);
  await terminal.press(answer).shows('ended 0');
  const onStop = Object.values(parse(box.read(BASELINE)).hooks).filter(({ on }) => on === 'Stop');
  expect(onStop.map((hook) => hook.parallel)).toEqual([parallel, parallel]);
});
