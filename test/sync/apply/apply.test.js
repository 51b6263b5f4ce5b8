import { chmodSync, lstatSync, mkdirSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BASELINE, hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';

const claude = (section) => ({ clients: { claude: section } });
const settingsOf = (box) => {
  const { hooks, ...settings } = box.json(SETTINGS);
  return settings;
};
const foreignHooks = (box) => JSON.stringify(box.json(SETTINGS).hooks).match(/theirs/g) ?? [];
const THEIRS = {
  language: 'Dutch',
  permissions: { allow: ['Read'], deny: ['Bash(rm *)'] },
  ...hooksOf({ Stop: ['theirs'] }),
};
const OURS = {
  settings: { permissions: { deny: ['Read(.env)'] } },
  pins: { model: 'opus', disableAllHooks: null, 'env."a.b"': '1' },
};

test('merge keeps what the baseline does not name', () => {
  const box = sandbox({ [SETTINGS]: { ...THEIRS, disableAllHooks: true } }).apply(claude(OURS));
  expect(settingsOf(box)).toEqual({
    language: 'Dutch',
    model: 'opus',
    env: { 'a.b': '1' },
    permissions: { allow: ['Read'], deny: ['Bash(rm *)', 'Read(.env)'] },
  });
  expect(foreignHooks(box)).toHaveLength(1);
});

test('replace removes it, into a backup', () => {
  const box = sandbox({ [SETTINGS]: THEIRS });
  const before = box.read(SETTINGS);
  box.apply(claude({ ...OURS, mode: 'replace' }));
  expect(settingsOf(box)).toEqual({ model: 'opus', env: { 'a.b': '1' }, permissions: { deny: ['Read(.env)'] } });
  expect(foreignHooks(box)).toHaveLength(0);
  expect(Object.values(box.snapshot(box.state)).map(([, text]) => text)).toContain(before);
});

test('a key, set member or hook that leaves the baseline leaves the live file', () => {
  const review = { on: 'Stop', standalone: { type: 'prompt', prompt: 'Were the tests run?' } };
  const box = sandbox({ [SETTINGS]: THEIRS }).apply({
    ...claude(OURS),
    hooks: { review, guard: { on: 'PreToolUse', run: 'x' } },
  });
  expect(box.json(SETTINGS).hooks.Stop).toContainEqual({ hooks: [review.standalone] });
  box.apply('version: 3');
  const { SessionStart, SessionEnd, ConfigChange, ...hooks } = box.json(SETTINGS).hooks;
  expect({ ...settingsOf(box), hooks }).toEqual(THEIRS);
});

test('key order, layout and marker keys are no drift, and --check says when there is some', () => {
  const box = sandbox().apply(claude(OURS));
  const reversed = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
  box.edit(SETTINGS, ({ hooks }) => Object.assign(hooks.SessionStart[0], { _owner: 'x' }));
  box.write({ [SETTINGS]: JSON.stringify(box.json(SETTINGS), reversed) });
  const tidy = box.snapshot();
  box.must('apply', '--check');
  box.must('apply');
  expect(box.snapshot()).toEqual(tidy);

  box.edit(SETTINGS, (settings) => Object.assign(settings, { model: 'haiku' }));
  const drifted = box.snapshot();
  expect(box.hookctl('apply', '--check')).toMatchObject({
    code: 1,
    stdout: '.claude/settings.json\n  ~ model: "haiku" → "opus"\n',
  });
  expect(box.hookctl('apply', '--dry-run')).toMatchObject({ code: 0, stdout: expect.stringContaining('model') });
  expect(box.snapshot()).toEqual(drifted);
});

test('a field that another writer dropped from an entry is restored', () => {
  const box = sandbox().apply({ hooks: { a: { on: 'PreToolUse', run: 'x', standalone: { if: 'Bash(git *)' } } } });
  const healthy = box.json(SETTINGS);
  box.edit(SETTINGS, ({ hooks }) => delete hooks.PreToolUse[0].hooks[0].if).must('apply');
  expect(box.json(SETTINGS)).toEqual(healthy);
});

test("a write keeps the file's link, mode, BOM, line ends, indentation and key order", () => {
  const box = sandbox().apply(claude({ pins: { model: 'opus' } }));
  const saved = (model) =>
    `\ufeff${JSON.stringify({ z: 1, ...box.healthy, model, a: [1] }, null, '\t').replaceAll('\n', '\r\n')}`;
  box.healthy = box.json(SETTINGS);
  box.remove(SETTINGS);
  box.write({ '~/dotfiles/settings.json': saved('haiku') });
  chmodSync(box.path('~/dotfiles/settings.json'), 0o640);
  symlinkSync(box.path('~/dotfiles/settings.json'), box.path(SETTINGS));

  box.must('apply');

  expect(box.read('~/dotfiles/settings.json')).toBe(saved('opus'));
  expect([lstatSync(box.path(SETTINGS)).isSymbolicLink(), statSync(box.path(SETTINGS)).mode & 0o777]).toEqual([
    true,
    0o640,
  ]);
});

test('a link whose target is gone is written through', () => {
  const box = sandbox();
  mkdirSync(box.path('.claude'));
  symlinkSync('../linked.json', box.path(SETTINGS));
  expect(box.apply(claude({ pins: { model: 'opus' } })).json('linked.json').model).toBe('opus');
});

test.each([
  ['torn', (text) => text.slice(0, 40)],
  ['empty', () => ''],
  ['saved as UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
])("a file that is %s is rebuilt with the user's own keys", (_, damage) => {
  const box = sandbox({ [SETTINGS]: THEIRS }).apply(claude(OURS));
  const healthy = box.read(SETTINGS);
  box.write({ [SETTINGS]: damage(healthy) }).must('apply');
  expect(box.read(SETTINGS)).toBe(healthy);
});

test("when another program empties the file, the user's own keys are kept in a backup", () => {
  const box = sandbox({ [SETTINGS]: THEIRS }).apply(claude(OURS));
  const healthy = box.read(SETTINGS);
  const { stderr } = box.write({ [SETTINGS]: { env: {} } }).must('apply');
  const [, id] = /undo (\d+)` brings them back/.exec(stderr);
  expect(Object.values(box.snapshot(`${box.state}/backups/${id}`)).map(([, text]) => text)).toContain(healthy);
});

test.each([
  ['read-only', (box) => chmodSync(box.path(SETTINGS), 0o444), 'read-only'],
  [
    'in a merge conflict',
    (box) => box.write({ [SETTINGS]: '{\n<<<<<<< a\n"a": 1\n=======\n>>>>>>> b\n}' }),
    ':2: this is an unresolved merge conflict',
  ],
])('a file that is %s is left alone, with a clear message', (_, spoil, message) => {
  const box = sandbox()
    .apply('version: 3')
    .write({ [BASELINE]: claude(OURS) });
  const command = box.entry('SessionStart');
  spoil(box);
  const before = box.read(SETTINGS);
  expect(box.hookctl('apply')).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(box.fire('SessionStart', {}, { command }).reply.systemMessage).toContain(message);
  expect(box.read(SETTINGS)).toBe(before);
});

test('--dry-run meets the refusal that apply would', () => {
  const box = sandbox().apply('clients: { claude: { settings: { model: opus } } }');
  box.write({ [BASELINE]: 'clients: { claude: { settings: { model: haiku } } }' });
  chmodSync(box.path(SETTINGS), 0o444);
  const refusal = { code: 2, stderr: expect.stringContaining('this file is read-only') };
  expect([box.hookctl('apply', '--dry-run'), box.hookctl('apply')]).toMatchObject([refusal, refusal]);
});
