import { expect, test } from 'vitest';
import { applyUser, USER_BASELINE } from '../support/plugins.js';
import { BASELINE, bash, SETTINGS, sandbox } from '../support/sandbox.js';
import { Transcript } from '../support/transcript.js';

const USERS_SETTINGS = '~/.claude/settings.json';
const NOTICE = "Using the user's baseline.";
const USERS = `
clients: { claude: { settings: { model: opus } } }
hooks:
  mine: { on: Stop, run: pwd, record: true }
  same: { on: Notification, run: echo user }
  nopush: { use: gate, with: { block: { command: ^git push } } }
  flow:
    use: workflow
    with: { states: [{ id: plan, description: Plan, next: [done] }, { id: done, description: Done }] }
`;

const userOnly = () => applyUser(sandbox({ 'sub/x': '', '.git/HEAD': '' }), USERS);
const both = () =>
  userOnly().apply(`
clients: { claude: { settings: { language: en } } }
hooks: { same: { on: Notification, run: echo project, record: true } }`);

function startUsers(box, session_id) {
  const { command } = box.json(USERS_SETTINGS).hooks.SessionStart[0].hooks[0];
  box.fire('SessionStart', { session_id }, { command });
}

test("test runs the user's hook in the project, unless the project has that id", () => {
  const box = both();
  const printed = (...args) =>
    JSON.parse(box.must('test', ...args, '--json', { cwd: 'sub' }).stdout).trials[0].hooks[0].stdout;
  expect([printed('mine'), printed('Stop')]).toEqual([`${box.root}\n`, `${box.root}\n`]);
  expect([printed('same'), printed('same', '--user')]).toEqual(['project\n', 'user\n']);
  expect(box.must('test', 'mine').stderr).toContain(NOTICE);
});

test("replay and cases find the user's gate", () => {
  const box = userOnly();
  new Transcript(box).call(bash('git push'));
  new Transcript(box, 'far', { cwd: box.path('~/other') }).call(bash('git push -f'));
  const blocked = (...args) => JSON.parse(box.must('test', '--replay', '--json', ...args).stdout).blocked.length;
  expect([blocked(), blocked('nopush'), blocked('nopush', '--user')]).toEqual([1, 1, 2]);
  box.write({ '~/.config/hookctl/tests/a.yaml': 'cases: [{ name: a, steps: [{ command: git push, expect: deny }] }]' });
  expect(box.must('test', '--cases')).toMatchObject({
    stdout: expect.stringContaining('all passed'),
    stderr: `${NOTICE}\n`,
  });
});

test("remove takes the project's hook first, and names the user's baseline when it changes that", () => {
  const box = both();
  expect(box.must('remove', 'same').stderr).not.toContain(NOTICE);
  expect(box.read(USER_BASELINE)).toContain('same');
  expect(box.must('remove', 'mine').stderr).toContain(`Removed "mine" from ${USER_BASELINE}`);
  expect(box.read(USER_BASELINE)).not.toContain('mine');
});

test("a broken baseline of the project's sends no write to the user's", () => {
  const box = both().write({ [BASELINE]: 'hooks: [' });
  box.edit(USERS_SETTINGS, (settings) => Object.assign(settings, { model: 'haiku' }));
  const before = box.read(USER_BASELINE);
  expect([box.hookctl('remove', 'same').code, box.hookctl('promote', 'model').code]).toEqual([2, 2]);
  expect(box.read(USER_BASELINE)).toBe(before);
});

test('promote gives each key to the baseline whose files have it, or promotes none', () => {
  const box = both();
  box.edit(USERS_SETTINGS, (settings) => Object.assign(settings, { model: 'haiku' }));
  box.edit(SETTINGS, (settings) => Object.assign(settings, { language: 'fr' }));
  expect(box.hookctl('promote', 'model', 'nope').code).toBe(2);
  expect(box.read(USER_BASELINE)).toContain('opus');
  expect(box.must('promote', 'model', 'language').stderr).toContain(`Promoted 1 change in ${USER_BASELINE}`);
  expect(box.read(USER_BASELINE)).toContain('model: haiku');
  expect(box.read(BASELINE)).toContain('language: fr');
});

test("in a project with no baseline, only a command that names what it changes reaches the user's files", () => {
  const box = userOnly();
  box.edit(USERS_SETTINGS, (settings) => Object.assign(settings, { model: 'haiku' }));
  expect(box.must('diff').stdout).toContain('haiku');
  const before = box.snapshot('~/');
  for (const args of [['undo'], ['apply'], ['eject'], ['promote', '--all']])
    expect(box.hookctl(...args).code, args[0]).toBe(2);
  expect(box.snapshot('~/')).toEqual(before);

  box.must('apply', '--user');
  const [id] = box.must('undo', '--list').stdout.trim().split(' ');
  expect(box.must('undo', id).stderr).toContain(`${NOTICE}\nPut back ${USERS_SETTINGS}`);
  expect(box.json(USERS_SETTINGS).model).toBe('haiku');
});

test("mute and workflow act on the user's hooks in this project's session", () => {
  const box = both();
  box.fire('SessionStart', { session_id: 'here' });
  for (const id of ['here', 'far']) startUsers(box, id);
  expect(box.must('mute', 'mine').stderr).toContain('"mine" is now muted in session here');
  expect(box.must('mute', 'mine', '--user', '--session', 'here').stderr).toContain('muted already');
  box.must('workflow', 'enter', 'plan');
  const status = (...args) => box.must('workflow', 'status', '--json', ...args).stdout;
  expect(status()).toBe(status('--user', '--session', 'here'));
  expect(JSON.parse(status()).workflows).not.toEqual(JSON.parse(status('--session', 'far')).workflows);
  expect(box.hookctl('mute', 'same', '--session', 'far').stderr).toContain('is not on record here');
});

test("a session is found in the user's scope", () => {
  const box = both();
  startUsers(box, 'far');
  for (const args of [[], ['fa']]) expect(box.must('handoff', ...args).stdout).toContain('session far');
  const { trials } = JSON.parse(box.must('test', 'same', '--session', 'fa', '--json').stdout);
  expect(trials[0].payload.session_id).toBe('far');
});
