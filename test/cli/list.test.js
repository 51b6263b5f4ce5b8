import { expect, test } from 'vitest';
import { repeat, start } from '../doctor/support.js';
import { bash, recording, sandbox } from '../support/sandbox.js';

const HOOKS = `
hooks:
  sweep: { on: Stop, run: "true", cleanup: true }
  usage: { on: Stop, run: "true", after: notify, expect: { file: usage.log, within: 1 } }
  notify: { on: Stop, run: echo hi, expect: { output: true } }
  review: { on: Stop, standalone: { type: prompt, prompt: Done? } }
  guard: { on: PreToolUse, match: Bash, run: "true", parallel: true }
  audit: { on: PreToolUse, run: "true", parallel: true }
`;
const listed = (box, ...args) => JSON.parse(box.must('list', '--json', ...args).stdout).hooks;
const guard = (box, ...args) => listed(box, ...args).find(({ id }) => id === 'guard');

test("shows each event's chain in order, with what comes next and the evidence", () => {
  const box = recording().apply(HOOKS);
  box.fire('Stop');

  expect(listed(box)).toMatchObject([
    { id: 'guard', event: 'PreToolUse', position: 1, parallel: true, next: [], runs: 0, lastRun: null },
    { id: 'audit', position: 2 },
    {
      id: 'notify',
      scope: 'project',
      client: 'claude',
      event: 'Stop',
      position: 1,
      next: ['usage'],
      runs: 1,
      evidence: [{ state: 'seen' }],
    },
    { id: 'usage', position: 2, next: ['sweep'], evidence: [{ state: 'missing', misses: 1 }] },
    { id: 'sweep', position: 3, cleanup: true, next: [] },
    { id: 'review', position: null, recorded: false },
  ]);
  const { stdout } = box.must('list');
  expect(stdout).toMatch(
    /Stop\n {2}1 {2}notify +\* +1 +1 .*output: seen.*\n {2}2 {2}usage .*usage.log: missing for 1 run.*\n {2}3 {2}sweep .*cleanup.*\n {2}- {2}review/,
  );
});

test('counts the runs of this turn apart from the total, and by session', () => {
  const box = recording().apply(HOOKS);
  start(box, 'session-1');
  repeat(2, () => box.fire('PreToolUse', bash('ls')));
  box.fire('Stop');
  expect(guard(box)).toMatchObject({ runs: 2, runsThisTurn: 2 });
  box.fire('PreToolUse', bash('ls'));
  expect(guard(box)).toMatchObject({ runs: 3, runsThisTurn: 1 });

  start(box, 'other');
  expect(guard(box).runsThisTurn).toBe(0);
  expect(guard(box, '--session', 'session-1').runsThisTurn).toBe(1);
});

test('a blocked Stop does not end the turn, and a prompt does', () => {
  const box = recording().apply(
    `${HOOKS}  again: { on: Stop, run: exit 2 }\n  ask: { on: UserPromptSubmit, run: "true" }`,
  );
  box.fire('PreToolUse', bash('ls'));
  box.fire('Stop');
  box.fire('PreToolUse', bash('ls'));
  expect(guard(box).runsThisTurn).toBe(2);
  box.fire('UserPromptSubmit', { prompt: 'Next' });
  expect(guard(box).runsThisTurn).toBe(0);
});

test('says so when there is no hook', () => {
  const box = sandbox();
  expect(box.must('list').stderr).toContain('No hook fires here');
  expect(box.apply({}).must('list')).toMatchObject({
    stdout: '',
    stderr: expect.stringContaining('hookctl add'),
  });
});

test('shows the tokens that each hook injects, and the time that each event adds to a turn', () => {
  const box = recording({ 'rules.md': 'x'.repeat(400) }).apply(`
hooks:
  rules: { on: UserPromptSubmit, run: cat rules.md }
  quiet: { on: UserPromptSubmit, run: "true" }
  unused: { on: Stop, run: "true" }
`);
  box.fire('UserPromptSubmit', { prompt: 'Go.' });
  expect(listed(box)).toMatchObject([
    { id: 'rules', tokens: 100, eventMs: expect.any(Number) },
    { id: 'quiet', tokens: 0 },
    { id: 'unused', tokens: null, eventMs: null },
  ]);
  expect(box.must('list').stdout).toMatch(
    /rules .* ~100 .*\n.*\nTime added to a turn: UserPromptSubmit [\d.]+ m?s\n$/s,
  );
});

test("an event's time is summed over a turn, with parallel hooks counted once and async ones not at all", () => {
  const box = recording().apply(HOOKS);
  const record = (kind, turn, end, ms, fields) => {
    const stamp = { time: new Date(Date.UTC(2025, 0) + end).toISOString(), session: 's', client: 'claude', turn };
    return `${JSON.stringify({ v: 1, kind, ...stamp, event: 'PreToolUse', ms, ...fields })}\n`;
  };
  const call = (turn, at) => [
    record('event', turn, at + 40, 40),
    record('run', turn, at + 100, 60, { hook: 'guard', outcome: 'ok' }),
    record('run', turn, at + 140, 100, { hook: 'audit', outcome: 'ok' }),
    record('run', turn, at + 900, 900, { hook: 'slow', outcome: 'ok', async: true }),
  ];
  const turns = ['a', 'b', 'b', 'c', 'c', 'c', 'c'];
  box.write({ [`${box.state}/ledger/00000001.jsonl`]: turns.flatMap((turn, at) => call(turn, at * 1000)).join('') });
  expect(guard(box).eventMs).toBe(280);
});

test('says who runs each hook and why, and shows nothing old of one that has become direct', () => {
  const box = recording().apply(HOOKS);
  box.fire('PreToolUse', bash('ls'));
  expect(guard(box)).toMatchObject({ runBy: 'hookctl', reason: 'it is recorded', runs: 1 });

  box.apply(`${HOOKS}record: false`);
  const none = { position: null, runs: 0, runsThisTurn: 0, lastRun: null, lastOutcome: null, eventMs: null };
  for (const args of [[], ['--all']])
    expect(listed(box, ...args)).toMatchObject([
      { id: 'guard', runBy: 'client', reason: null, recorded: false, ...none },
      { id: 'audit', runBy: 'client' },
      { id: 'notify', runBy: 'hookctl', reason: 'it has expect' },
      { id: 'usage' },
      { id: 'sweep', runBy: 'hookctl', reason: 'it has cleanup' },
      { id: 'review', runBy: 'client' },
    ]);
  expect(box.must('list').stdout).toMatch(
    /- {2}guard +Bash +0 +0 +never +run by the client.*sweep .*run by hookctl: it has cleanup/s,
  );
});
