import { chmodSync, renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { commitAll, setLive, stopOrder, TEAM, team } from '../../support/drift.js';
import { BASELINE, finished, HOOKCTL, SETTINGS, sandbox } from '../../support/sandbox.js';
import { until } from '../../support/tmux.js';

async function watching(box = team()) {
  const child = box.spawn(process.execPath, [HOOKCTL, 'watch']);
  const ended = finished(child);
  let [log, read] = ['', 0];
  child.stderr.on('data', (text) => (log += text));
  /** Waits for a message that comes after the last one waited for. */
  const says = async (text) => {
    await until(
      () => log.includes(text, read),
      () => `no "${text}" in:\n${log}`,
    );
    read = log.indexOf(text, read) + text.length;
  };
  await says('Watching');
  return { box, says, stop: (signal) => child.kill(signal) && ended };
}

function saveAtomically(box, file, text) {
  box.write({ [`${file}.swp`]: text });
  renameSync(box.path(`${file}.swp`), box.path(file));
}

const backups = (box) => box.must('undo', '--list').stdout.trim().split('\n').length;

test('it applies each atomic save of the baseline, holds pins, leaves other edits, and writes once for each', async () => {
  const { box, says, stop } = await watching();
  setLive(box, { model: 'haiku', outputStyle: 'mine' });
  await says('reset model');
  for (const word of ['second', 'third']) {
    saveAtomically(
      box,
      BASELINE,
      `${TEAM.replace('.env', word)}  ${word}: { on: Stop, run: echo ${word} >> order.log }\n`,
    );
    await says('applied the baseline');
    expect(box.json(SETTINGS)).toMatchObject({
      model: 'opus',
      outputStyle: 'mine',
      permissions: { deny: [`Read(./${word})`] },
    });
    expect(stopOrder(box)).toEqual(['first', 'last', word]);
  }
  expect(await stop('SIGINT')).toMatchObject({ code: 0, stdout: '' });
  expect(backups(box)).toBe(4);
});

test('a half-typed baseline is reported with its line and changes nothing, until it is whole', async () => {
  const { box, says } = await watching();
  const before = box.read(SETTINGS);
  for (const [text, message] of [
    [Buffer.from(`${TEAM}  new: { on: Sto`), 'baseline.yaml:18'],
    [Buffer.from(''), 'the baseline is empty'],
  ]) {
    box.write({ [BASELINE]: text });
    await says(message);
    expect([box.read(SETTINGS), stopOrder(box)]).toEqual([before, ['first', 'last']]);
  }
  box.write({ [BASELINE]: `${TEAM}protect: false\n` });
  await says('All is well again');
});

test('it outlives the deletion of either folder', async () => {
  const { box, says, stop } = await watching();
  const healthy = box.json(SETTINGS);
  box.remove('.claude');
  await says('hookctl reset');
  expect(box.json(SETTINGS)).toEqual(healthy);
  box.remove('.hookctl');
  await says('There is no baseline');
  box.write({ [BASELINE]: TEAM.replace('opus', 'haiku') });
  await says('model');
  setLive(box, { model: 'sonnet' });
  await says('reset model');
  expect(box.json(SETTINGS).model).toBe('haiku');
  expect((await stop('SIGTERM')).code).toBe(0);
});

test('it applies a baseline that never was, and follows layers and templates, also ones that do not exist yet', async () => {
  const { box, says } = await watching(sandbox({ 'team.yaml': TEAM, [BASELINE]: 'extends: ./team.yaml\n' }));
  commitAll(box);
  expect(box.json(SETTINGS).outputStyle).toBe('concise');
  box.write({ 'team.yaml': TEAM.replace('concise', 'verbose') });
  await says('applied the baseline to outputStyle');
  box.write({ [BASELINE]: 'extends: ./team.yaml\nfiles: { NOTES.md: { template: rules.md } }\n' });
  await says('rules.md does not exist');
  box.write({ 'rules.md': 'Be brief.\n' });
  await says('NOTES.md');
  expect(box.read('NOTES.md')).toContain('Be brief.');
});

test('it respects an undo and an eject', async () => {
  const { box, says } = await watching();
  setLive(box, { model: 'haiku' });
  await says('reset model');
  box.must('undo');
  box.write({ [BASELINE]: TEAM.replace('concise', 'verbose') });
  await says('outputStyle');
  expect(box.json(SETTINGS).model).toBe('haiku');
  box.must('eject');
  await says('no longer in force');
  expect(box.read(SETTINGS)).not.toContain('hookctl');
});

test('it waits while git is changing the tree', async () => {
  const { box, says } = await watching(commitAll(team()));
  setLive(box.write({ '.git/index.lock': '' }), { model: 'haiku' });
  // Long enough, on a machine that is not busy, for the watcher to have seen the first half.
  box.must('diff');
  box.must('diff');
  box.write({ [BASELINE]: TEAM.replace('opus', 'haiku').replace('concise', 'verbose') }).remove('.git/index.lock');
  await says('applied the baseline to outputStyle');
  expect(backups(box)).toBe(2);
});

test('without a baseline it says how to make one', () => {
  expect(sandbox().hookctl('watch')).toMatchObject({ code: 2, stderr: expect.stringContaining('hookctl init') });
});

test('it tries a failed write again, although no followed file changes', async () => {
  const { box, says, stop } = await watching();
  chmodSync(box.path('.claude'), 0o555);
  setLive(box, { model: 'haiku' });
  await says('read-only');
  chmodSync(box.path('.claude'), 0o755);
  await says('reset model');
  await stop('SIGINT');
});
