// One record says what was last applied. The dispatcher's plan is a copy of a part of it.
import { expect, test } from 'vitest';
import { commitAll } from '../support/drift.js';
import { BASELINE, bash, sandbox } from '../support/sandbox.js';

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
