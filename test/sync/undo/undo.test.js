import { chmodSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { addHook, changedKeys, setLive, stopOrder, TEAM, team } from '../../support/drift.js';
import { BASELINE, SETTINGS, sandbox } from '../../support/sandbox.js';

/** A project in which backup 2 holds an edit that was reset. */
function afterReset(values = { model: 'haiku' }) {
  const box = setLive(team(), values);
  const edited = box.read(SETTINGS);
  box.must('apply');
  return { box, edited };
}

test('it puts back the bytes that a write replaced, and can itself be undone', () => {
  const { box, edited } = afterReset();
  const restored = box.read(SETTINGS);
  expect(box.must('undo').stderr).toContain('`hookctl undo 3` undoes this');
  expect(box.read(SETTINGS)).toBe(edited);
  box.must('undo', '3');
  expect(box.read(SETTINGS)).toBe(restored);
  expect(box.must('undo', '--list').stdout.replace(/\d{4}-\S+ \S+/g, 'TIME')).toMatch(
    /^4 {2}TIME {2}undo 3 .*\n3 {2}TIME {2}undo 2 .*\n2 {2}TIME {2}apply +\.claude\/settings\.json \(reset model\)\n1 .*\n$/,
  );
});

test('a pin that was put back stays for the session and its end, and goes at the next start', () => {
  const { box } = afterReset();
  expect(box.must('undo').stderr).toContain('stays until the next session start');
  for (const event of ['ConfigChange', 'SessionEnd']) box.fire(event);
  expect(box.json(SETTINGS).model).toBe('haiku');
  box.fire('SessionStart');
  expect(box.json(SETTINGS).model).toBe('opus');
});

test('pins are held again once the undo is undone', () => {
  const { box } = afterReset();
  box.must('undo');
  box.must('undo');
  setLive(box, { model: 'sonnet' }).fire('ConfigChange');
  expect(box.json(SETTINGS).model).toBe('opus');
});

test('edits made since the write survive', () => {
  const { box } = afterReset({ model: 'haiku', permissions: { deny: ['Bash(old)'] } });
  addHook(setLive(box, { language: 'fr' }), 'Stop', './new.sh').edit(SETTINGS, ({ permissions }) =>
    permissions.deny.push('Bash(new)'),
  );
  expect(box.must('undo').stderr).not.toContain('was overwritten');
  expect(box.json(SETTINGS)).toMatchObject({
    model: 'haiku',
    language: 'fr',
    permissions: { deny: ['Bash(old)', 'Bash(new)'] },
  });
  expect(box.read(SETTINGS)).toContain('./new.sh');
});

test('a later edit of the same key gives way, and the user is told where it is', () => {
  const { box } = afterReset();
  expect(setLive(box, { model: 'sonnet' }).must('undo').stderr).toContain('was overwritten. That edit is in backup 3');
  box.must('undo', '3');
  expect(box.json(SETTINGS).model).toBe('sonnet');
});

test('undoing a promote keeps later lines of the baseline, loses no live value, and runs no hook twice', () => {
  const box = addHook(setLive(team(), { language: 'fr' }), 'Stop', 'echo new >> order.log');
  box.must('promote', '--all');
  box.write({ [BASELINE]: `# Later.\n${box.read(BASELINE)}` }).must('undo');
  expect(box.read(BASELINE)).toBe(`# Later.\n${TEAM}`);
  expect(stopOrder(box)).toEqual(['first', 'last', 'new']);
  box.must('apply');
  expect(changedKeys(box)).toEqual(['language', 'hooks.Stop.write-order']);
});

test('it removes the files that a write created, and works while the baseline is broken', () => {
  const box = sandbox({ [SETTINGS]: '{"model":"mine"}' }).apply(TEAM);
  box.write({ [BASELINE]: 'hooks: [' }).must('undo');
  expect(Object.keys(box.snapshot()).sort()).toEqual([box.path(SETTINGS), box.path(BASELINE)]);
  expect(box.read(SETTINGS)).toBe('{"model":"mine"}');
});

test('it brings back a damaged file as it was, and the keys that another program dropped', () => {
  const box = setLive(team(), { language: 'fr' }).apply(TEAM);
  box.write({ [SETTINGS]: '{ "half": ' }).must('apply');
  box.must('undo');
  expect(box.read(SETTINGS)).toBe('{ "half": ');
  const { stderr } = box
    .apply(TEAM)
    .write({ [SETTINGS]: { theirs: 1 } })
    .must('apply');
  box.must('undo', /undo (\d+)` brings them back/.exec(stderr)[1]);
  expect(changedKeys(box).sort()).toEqual(['language', 'theirs']);
});

test('a copy that was cut short is not put back', () => {
  const { box, edited } = afterReset();
  const before = box.write({ [`${box.state}/backups/2/1-settings.json`]: edited.slice(0, 50) }).snapshot();
  expect(box.hookctl('undo')).toMatchObject({ code: 2, stderr: expect.stringContaining('this copy is damaged') });
  expect(box.snapshot()).toEqual(before);
});

test('it puts back a mode that doctor changed', () => {
  const box = sandbox({ 'hook.sh': '#!/bin/sh\n' }).apply('hooks: { a: { on: Stop, run: ./hook.sh } }');
  const mode = () => statSync(box.path('hook.sh')).mode & 0o777;
  chmodSync(box.path('hook.sh'), 0o644);
  box.hookctl('doctor', '--fix');
  expect(mode()).toBe(0o755);
  box.must('undo');
  expect(mode()).toBe(0o644);
});

test('the same undo twice does nothing more', () => {
  const { box } = afterReset();
  box.must('undo', '2');
  const before = box.snapshot();
  expect(box.must('undo', '2').stderr).toContain('Nothing to do');
  expect(box.snapshot()).toEqual(before);
});

test.each([
  [[], 'nothing to undo'],
  [['7'], 'There is no backup 7'],
  [['../../x'], 'There is no backup ../../x'],
])('undo %j with no such backup says so', (args, message) => {
  expect(sandbox({ [BASELINE]: TEAM }).hookctl('undo', ...args)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});

test('it refuses to remove the run script from under an entry that was added later', () => {
  const box = sandbox({ [SETTINGS]: { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'echo done' }] }] } } });
  box.must('init');
  const [id] = /\d+/.exec(box.must('undo', '--list').stdout);
  box.must('add', 'guard', '--on', 'PreToolUse', '--match', 'Bash', '--expect-file', 'guard.log');
  const before = box.snapshot();
  const { code, stderr } = box.hookctl('undo', id);
  expect([code, stderr]).toEqual([2, expect.stringContaining('would still call the run script')]);
  expect(box.snapshot()).toEqual(before);
});
