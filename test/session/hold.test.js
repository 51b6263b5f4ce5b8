import { expect, test } from 'vitest';
import { changes, commitAll, setLive, TEAM, team } from '../support/drift.js';
import { BASELINE, SETTINGS, sandbox } from '../support/sandbox.js';

function inSession(box = team()) {
  box.fire('SessionStart');
  const command = box.entry('ConfigChange');
  const stop = box.entry('Stop');
  return {
    box,
    hold: () => box.fire('ConfigChange', { source: 'project_settings' }, { command }),
    /** What the user sees at the session's next hook. */
    heard: () => box.fire('Stop', {}, { command: stop }).reply.systemMessage ?? '',
  };
}

test('a pin is restored at once, an unpinned edit lasts, and the user hears of it at the next hook', () => {
  const { box, hold, heard } = inSession();
  setLive(box, { model: 'haiku', outputStyle: 'verbose' });
  hold();
  expect(box.json(SETTINGS)).toMatchObject({ model: 'opus', outputStyle: 'verbose' });
  expect(heard()).toMatch(/^hookctl reset model in \.claude\/settings\.json\..*undo 2/);
  expect(heard()).toBe('');

  const before = box.snapshot();
  hold();
  expect(box.snapshot()).toEqual(before);
  box.fire('SessionStart', { session_id: 'next' });
  expect(box.json(SETTINGS).outputStyle).toBe('concise');
});

test('a pin is restored at the end of a session, and the next start says so, once', () => {
  const { box } = inSession();
  setLive(box, { model: 'haiku' }).fire('SessionEnd');
  expect(box.json(SETTINGS).model).toBe('opus');
  const start = (session_id) => box.fire('SessionStart', { session_id }).reply.systemMessage;
  expect(start('second')).toMatch(/^In an earlier session: hookctl reset model/);
  expect(start('third')).toBeUndefined();
});

test.each([
  ['a stale copy without hooks', { model: 'opus', outputStyle: 'concise', permissions: { deny: ['Read(./.env)'] } }],
  ['a nearly empty file', {}],
])('%s saved over the settings is repaired in full', (_name, saved) => {
  const { box, hold } = inSession();
  const healthy = box.json(SETTINGS);
  box.write({ [SETTINGS]: saved });
  hold();
  expect(box.json(SETTINGS)).toEqual(healthy);
});

test('baseline edits that a hold passes over are still applied by the next start', () => {
  const { box, hold } = inSession();
  box.write({ [BASELINE]: TEAM.replace('concise', 'verbose').replace(/ +pins:\n.*\n/, '') });
  hold();
  expect(changes(box)).toMatchObject([
    { file: '.claude/skills/hookctl-project/hooks/hooks.json', origin: 'baseline' },
    { key: 'outputStyle', origin: 'baseline' },
    { key: 'model', origin: 'baseline', kept: false },
    { key: 'hooks.UserPromptSubmit', origin: 'baseline', kind: 'extra' },
    { file: '.hookctl/lock.json', origin: 'baseline' },
  ]);
});

test('against a rival that keeps undoing the restore, it stops, says so, and takes over again at the next start', () => {
  const { box, hold, heard } = inSession();
  const models = Array.from({ length: 7 }, () => {
    setLive(box, { model: 'rival' });
    hold();
    return box.json(SETTINGS).model;
  });
  expect(models).toEqual(['opus', 'opus', 'opus', 'opus', 'opus', 'rival', 'rival']);
  expect(heard().match(/another program keeps undoing/g)).toHaveLength(1);
  box.fire('SessionStart', { session_id: 'next' });
  expect(box.json(SETTINGS).model).toBe('opus');
});

/** A session on `main`, beside a branch `other` that `change` has made. */
function besideBranch(change) {
  const box = commitAll(team({ '.gitignore': 'order.log\n' }));
  box.git('checkout', '-qb', 'other');
  commitAll(change(box)).git('checkout', '-q', 'main');
  box.must('apply');
  return inSession(box);
}

test.each([
  ['another pin', (box) => box.apply(TEAM.replace('opus', 'haiku')), ''],
  ['settings that differ from its pin', (box) => setLive(box, { model: 'haiku' }), 'is as git checked it out'],
  ['no baseline', (box) => box.write({ [SETTINGS]: { model: 'haiku' } }).remove('.hookctl') ?? box, ''],
])('a checkout of a branch with %s leaves the tree clean, there and back', (_name, change, message) => {
  const { box, hold, heard } = besideBranch(change);
  for (const [branch, model] of [
    ['other', 'haiku'],
    ['main', 'opus'],
  ]) {
    box.git('checkout', '-q', branch);
    hold();
    expect([box.git('status', '--porcelain'), box.json(SETTINGS).model]).toEqual(['', model]);
  }
  expect(heard()).toEqual(message ? expect.stringContaining(message) : '');
});

test('in a repository, an edit is still reset', () => {
  const { box, hold } = inSession(commitAll(team()));
  setLive(box, { model: 'haiku' });
  hold();
  expect(box.git('status', '--porcelain')).toBe('');
});

test.each([
  [SETTINGS, (box, model) => setLive(box, { model })],
  [BASELINE, (box, model) => box.write({ [BASELINE]: TEAM.replace('opus', model) })],
])('a merge conflict in %s is left for the user, who is told', (file, change) => {
  const { box, hold, heard } = besideBranch((branch) => change(branch, 'haiku'));
  commitAll(change(box, 'sonnet'));
  expect(box.exec('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', 'merge', 'other']).stdout).toContain(
    'CONFLICT',
  );
  const before = box.snapshot();
  hold();
  expect(box.snapshot()).toEqual(before);
  expect(heard()).toMatch(new RegExp(`${file}:\\d+: this is an unresolved merge conflict`));
});

test('a start gives the old and the new value of what it reset, with secrets masked', () => {
  const { box } = inSession();
  setLive(box, { model: 'haiku', outputStyle: undefined, permissions: { deny: [] } });
  const start = (session_id) => box.fire('SessionStart', { session_id }).reply.systemMessage;
  const message = start('second');
  expect(message).toContain('model was "haiku", and is now "opus".');
  expect(message).toContain('outputStyle was not set, and is now "concise".');
  expect(message).toContain('"Read(./.env)" was added to permissions.deny.');

  box.apply('clients: { claude: { pins: { env.API_TOKEN: null } } }');
  setLive(box, { env: { API_TOKEN: 'correct-horse-battery' } });
  expect(start('third')).toMatch(/^(?!.*horse).*env\.API_TOKEN was .+, and is now not set\./s);
});

test('a generated file that the baseline needs for the first time is not taken for an edit', () => {
  const box = sandbox().apply('version: 3');
  box.write({ [BASELINE]: 'version: 3\nhooks: { sweep: { on: Stop, run: "true", cleanup: true } }' });
  expect(changes(box).filter(({ file }) => file.endsWith('register.js'))).toMatchObject([{ origin: 'baseline' }]);
});

test.each([
  ['the state folder', ''],
  ['the record of the files', '/files.json'],
])('after the loss of %s, a baseline that is not committed keeps its entries and its pins', (_what, part) => {
  const hooks = { gate: { use: 'gate', with: { block: { command: '^git push' } } } };
  const box = sandbox().apply({ version: 3, clients: { claude: { pins: { model: 'opus' } } }, hooks });
  box.fire('SessionStart');
  const before = box.json(SETTINGS);
  box.remove(box.state + part);
  box.fire('PreToolUse');
  setLive(box, { model: 'haiku' });
  box.fire('SessionEnd');
  expect(box.json(SETTINGS)).toEqual(before);
  box.must('apply', '--check');
});

test('a hold under a baseline that is being edited leaves the lock to that baseline', () => {
  const box = sandbox().apply({ version: 3, clients: { claude: { pins: { model: 'opus' } } } });
  box.fire('SessionStart');
  box.write({ [BASELINE]: { clients: { claude: { pins: { model: 'opus', language: 'fr' } } } } });
  box.remove('.hookctl/lock.json');
  setLive(box, { model: 'haiku' });
  box.fire('SessionEnd');
  expect([box.json(SETTINGS).model, box.exists('.hookctl/lock.json')]).toEqual(['opus', false]);
});
