import { chmodSync, readdirSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { SEEDED } from '../../support/arbitrary.js';
import { addHook, setLive, stopOrder, TEAM, team } from '../../support/drift.js';
import { checkpoint, PRELOAD, withFault, writingSteps } from '../../support/faults.js';
import { BASELINE, finished, HOOKCTL, SETTINGS, sandbox } from '../../support/sandbox.js';
import { until } from '../../support/tmux.js';

const contents = (box, folder) =>
  Object.fromEntries(Object.entries(box.snapshot(folder)).map(([path, [, text]]) => [path, text]));
const backedUp = (box) => Object.values(contents(box, `${box.state}/backups`));

/** A project in which an apply has two edited files to reset, and a way to get back to that state. */
function edited() {
  const box = sandbox({ 'rules.md': 'Be brief.\n' }).apply(`${TEAM}files: { NOTES.md: { template: rules.md } }\n`);
  addHook(setLive(box, { model: 'haiku', language: 'fr' }), 'Stop', 'echo new >> order.log');
  box.write({ 'NOTES.md': box.read('NOTES.md').replace('brief', 'bold') });
  return { box, reset: checkpoint(box), before: contents(box) };
}

/** Each file is whole, as it was or as it was meant to be, and what was replaced is in a backup. */
function expectNothingLost(box, before, after) {
  for (const [path, text] of Object.entries(before)) {
    expect([text, after[path]], path).toContain(box.raw(path));
    if (box.raw(path) !== text) expect(backedUp(box), path).toContain(text);
  }
}

describe('killed at a random step of its writing', () => {
  const stepsOf = (box, ...args) => {
    const all = writingSteps(box, ...args);
    const chosen = fc.shuffledSubarray(all, { minLength: Math.min(all.length, SEEDED.numRuns / 15) });
    return fc.sample(chosen, { seed: SEEDED.seed, numRuns: 1 })[0].slice(0, SEEDED.numRuns / 15);
  };

  test('apply loses nothing, and the next one finishes the work and leaves no litter', () => {
    const { box, reset, before } = edited();
    const steps = stepsOf(box, 'apply');
    const after = contents(box);
    const states = new Set();
    for (const step of steps) {
      reset();
      expect(withFault(box, { kind: 'kill', step }, 'apply').code).toBe(null);
      expectNothingLost(box, before, after);
      states.add([SETTINGS, 'NOTES.md'].filter((file) => box.read(file) !== before[box.path(file)]).length);
      box.must('apply');
      expect(contents(box), `step ${step}`).toEqual(after);
    }
    expect([...states].sort()).toEqual([0, 1, 2]);
  });

  test('promote loses nothing, and after the next apply the hook runs once, foreign or in the chain', () => {
    const { box, reset, before } = edited();
    const steps = stepsOf(box, 'promote', '--all');
    const after = contents(box);
    for (const step of steps) {
      reset();
      expect(withFault(box, { kind: 'kill', step }, 'promote', '--all').code).toBe(null);
      expectNothingLost(box, before, after);
      box.must('apply');
      expect(stopOrder(box), `step ${step}`).toEqual(['first', 'last', 'new']);
      expect(box.read(SETTINGS).includes('Stop write-order'), `step ${step}`).toBe(
        box.read(BASELINE).includes('echo new'),
      );
    }
  });
});

test('when the holder of the lock is killed, those that wait go on, and only one of them writes', async () => {
  const box = setLive(team(), { model: 'haiku' });
  const holder = box.spawn(process.execPath, [...PRELOAD, 'apply'], { env: { FAULT: '{"kind":"stall"}' } });
  let said = '';
  holder.stderr.on('data', (text) => (said += text));
  await until(() => said.includes('stalled'));
  const waiting = Array.from({ length: 4 }, () => finished(box.spawn(process.execPath, [HOOKCTL, 'apply'])));
  box.must('diff');
  expect(box.json(SETTINGS).model).toBe('haiku');
  holder.kill('SIGKILL');

  const results = await Promise.all(waiting);
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0, 0]);
  expect(results.filter(({ stderr }) => stderr.includes('Made 1 change'))).toHaveLength(1);
  expect(box.json(SETTINGS).model).toBe('opus');
});

describe('beside a rival that truncates the file and writes it in place', () => {
  function race(texts) {
    const box = setLive(team(), { model: 'haiku' });
    const theirs = (language) => JSON.stringify({ ...box.json(SETTINGS), language });
    const result = withFault(box, { kind: 'rival', path: box.path(SETTINGS), texts: texts(theirs) }, 'apply');
    return { box, ...result };
  }

  test.each([
    ['while hookctl reads', (theirs) => ['', theirs('fr').slice(0, 50), theirs('fr')]],
    ["between hookctl's read and its write", (theirs) => [null, theirs('fr')]],
    ["with the truncation alone before hookctl's write", (theirs) => [null, '', null, theirs('fr')]],
  ])("%s, the rival's edit and the pin both hold", (_when, texts) => {
    const { box, code, stdout } = race(texts);
    expect([code, stdout]).toEqual([0, `${SETTINGS}\n  ~ model: "haiku" → "opus"\n`]);
    expect(box.json(SETTINGS)).toMatchObject({ model: 'opus', language: 'fr' });
    expect(box.must('undo', '--list').stdout).toMatch(/^2 .*\n1 .*\n$/);
  });

  test('without end, hookctl gives up, says so, and has overwritten nothing', () => {
    const { box, code, stderr } = race((theirs) => [...'abcdefghijklmn'].map(theirs));
    expect([code, stderr]).toEqual([2, expect.stringContaining('another program keeps')]);
    expect(box.json(SETTINGS).model).toBe('haiku');
    expect(readdirSync(box.path('.claude')).sort()).toEqual(['settings.json', 'skills']);
  });
});

test('a disk that fills up at any file gives a clear message and loses nothing', () => {
  const { box, reset, before } = edited();
  box.must('apply');
  const after = contents(box);
  for (let file = 1; ; file++) {
    reset();
    const { code, stdout, stderr } = withFault(box, { kind: 'full', file }, 'apply');
    if (code === 0) return expect(file).toBeGreaterThan(8);
    expect([code, stderr], `file ${file}`).toEqual([2, expect.stringContaining('the disk is full')]);
    expect(stderr).not.toMatch(/\n +at |-tmp|\.tmp/);
    expectNothingLost(box, before, after);
    expect(Object.keys(contents(box))).toEqual(Object.keys(before));
    expect(stdout.includes('model')).toBe(box.json(SETTINGS).model === 'opus');
    box.must('apply');
    expect(contents(box)).toEqual(after);
  }
});

test("when the system's own limit stops the backup, nothing is changed, and the session still starts", () => {
  const box = setLive(team(), { model: 'haiku', note: 'x'.repeat(600_000) });
  const before = box.snapshot();
  const { code, reply } = box.fire('SessionStart', {}, { command: `ulimit -f 400; ${box.entry('SessionStart')}` });
  expect([code, reply.systemMessage]).toEqual([
    0,
    expect.stringMatching(/Nothing was changed, since no backup could be made.*size limit/),
  ]);
  expect(box.snapshot()).toEqual(before);
  expect(readdirSync(`${box.state}/backups`)).toEqual(['1']);
});

describe('with a read-only folder', () => {
  function lock(box, folder) {
    chmodSync(box.path(folder), 0o555);
    onTestFinished(() => chmodSync(box.path(folder), 0o755));
  }

  test('its files are reported with the fix, and the others are written', () => {
    const { box, before } = edited();
    lock(box, '.claude');
    expect(box.hookctl('apply')).toMatchObject({ code: 2, stderr: expect.stringContaining('Run: chmod u+w .claude') });
    expect(box.read(SETTINGS)).toBe(before[box.path(SETTINGS)]);
    expect(box.read('NOTES.md')).toContain('brief');
  });

  test('in which the run script cannot be made, no working hook gives way to an entry that calls it', () => {
    const box = addHook(sandbox({ [BASELINE]: TEAM, [SETTINGS]: { hooks: {} } }), 'Stop', 'echo first >> order.log');
    const before = box.snapshot();
    lock(box, '.hookctl');
    expect(box.hookctl('apply')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('.hookctl/run.conf: its folder is read-only'),
    });
    expect(box.snapshot()).toEqual(before);
  });
});

test('with no place for backups, nothing is written', () => {
  const box = setLive(team(), { model: 'haiku' });
  box.remove(`${box.state}/backups`);
  const before = box.write({ [`${box.state}/backups`]: 'in the way' }).snapshot();
  expect(box.hookctl('apply')).toMatchObject({ code: 2, stderr: expect.stringContaining('no backup could be made') });
  expect(box.snapshot()).toEqual(before);
});
