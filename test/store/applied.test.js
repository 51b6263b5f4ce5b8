// One record says what was last applied. The dispatcher's plan is a copy of a part of it.
import { expect, test } from 'vitest';
import { commitAll } from '../support/drift.js';
import { BASELINE, bash, SETTINGS, sandbox } from '../support/sandbox.js';

const gating = (command) => ({ hooks: { gate: { use: 'gate', with: { block: { command } } } } });
const denies = (box, command) => box.fire('PreToolUse', bash(command)).stdout.includes('"deny"');

test.each([
  ['by hand, which waits for apply', (box) => box, [true, false]],
  ['by git, which is followed', commitAll, [false, true]],
])('a lost copy is made from the record, after an edit of the baseline %s', (_name, finish, expected) => {
  const box = commitAll(sandbox().apply(gating('^first')));
  finish(box.write({ [BASELINE]: gating('^second') })).remove(`${box.state}/plan.json`);
  expect(['first', 'second'].map((command) => denies(box, command))).toEqual(expected);
  expect(box.exists(`${box.state}/plan.json`)).toBe(true);
});

test.each(['SessionStart', 'PreToolUse'])(
  'a lost copy and a broken baseline leave the last good plan, on %s',
  (event) => {
    const box = sandbox().apply(gating('^first'));
    box.write({ [BASELINE]: 'hoks: {}' }).remove(`${box.state}/plan.json`);
    expect(box.fire(event, bash('ls')).reply.systemMessage).toContain('The last good baseline stays in force.');
    expect(['first', 'ls'].map((command) => denies(box, command))).toEqual([true, false]);
  },
);

test('run repairs the settings although the copy is lost', () => {
  const box = sandbox().apply(gating('^first'));
  box.write({ [SETTINGS]: {} }).remove(`${box.state}/plan.json`);
  expect(box.must('run', 'true').stderr).not.toContain('never applied');
  expect(box.json(SETTINGS).hooks).toHaveProperty('PreToolUse');
});

test('a start replaces a copy that differs from the record', () => {
  const box = sandbox().apply(gating('^first'));
  box.fire('SessionStart');
  box.edit(`${box.state}/plan.json`, (plan) => Object.assign(plan, { chains: {}, copy: '{}' }));
  box.fire('SessionStart', { session_id: 'session-2' });
  expect(denies(box, 'first')).toBe(true);
});

test.each([
  ['damaged', (box) => box.write({ [SETTINGS]: '{' }), /settings\.json was unusable: .*:1/],
  ['empty', (box) => box.write({ [SETTINGS]: '' }), /hookctl reset/],
  ['deleted', (box) => box.remove(SETTINGS), /hookctl reset/],
])('without the record, a settings file that is %s is no edit to keep', (_name, spoil, notice) => {
  const box = sandbox().apply({
    ...gating('^first'),
    clients: { claude: { pins: { model: 'opus' } } },
  });
  const command = box.entry('SessionStart');
  box.remove(box.state);
  spoil(box);
  const { systemMessage } = box.fire('SessionStart', {}, { command }).reply;
  expect(systemMessage).toMatch(notice);
  expect(systemMessage).not.toContain('promote');
  expect(box.json(SETTINGS).model).toBe('opus');
});

test('the three records of an earlier release become one, and lose nothing', () => {
  const box = sandbox().apply(gating('^first'));
  const [record, former] = ['files.json', 'synced.json'].map((name) => `${box.state}/${name}`);
  const { files, mark } = box.json(record);
  box.write({ [record]: { format: 2, files }, [former]: { format: 2, ...mark, repairedAt: 7 } });
  expect(box.write({ [BASELINE]: gating('^second') }).must('apply').stderr).toContain('changes the guard "gate"');
  expect(box.json(record)).toMatchObject({
    format: 3,
    plan: { chains: box.json(`${box.state}/plan.json`).chains },
    mark: { repairedAt: 7 },
  });
  expect([Object.keys(box.json(record).files), box.exists(former)]).toEqual([Object.keys(files), false]);
});
