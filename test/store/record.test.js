// Every stored record goes through one reader, which tells a newer release's file from a damaged one.
import { describe, expect, test } from 'vitest';
import { RecordFile } from '../../src/store/record.ts';
import { BASELINE, bash, hooksOf, recording, SETTINGS, sandbox } from '../support/sandbox.js';

const NEWER = '{"format":99,"from":"a later release"}';

test.each([
  ['absent', undefined],
  ['sound', '{"format":2,"items":[]}'],
  ['damaged', '{"format":2,"items":['],
  ['damaged', '{"format":2,"items":7}'],
  ['damaged', '{"items":[]}'],
  ['damaged', ''],
  ['newer', '{"format":3}'],
])('a record is %s when it holds %s', (state, text) => {
  const box = sandbox(text === undefined ? {} : { 'record.json': text });
  const record = new RecordFile(box.path('record.json'), { version: 2, isSound: ({ items }) => Array.isArray(items) });
  expect(record.read().state).toBe(state);
});

describe("a newer release's", () => {
  const HOOKS = `  tested: { use: gate, with: { block: { command: ^git push }, until: { command: ^npm test } } }\n`;

  function used() {
    const box = sandbox({ [SETTINGS]: { model: 'opus', ...hooksOf({ Stop: ['touch stopped'] }) } });
    box.must('init');
    box.apply(`${box.read(BASELINE) + HOOKS}record: true\n`).fire('SessionStart');
    return box;
  }

  test.each([
    'plan.json',
    'files.json',
    'synced.json',
    'checked.json',
    'summary.json',
    'originals.json',
    'backups/1/backup.json',
    'sessions/session-1/session.json',
    'sessions/session-1/muted.json',
    'sessions/session-1/gate-tested.json',
    'sessions/session-1/refusals.json',
  ])('%s outlives every command, while hooks run and gates hold', (name) => {
    const box = used();
    const file = `${box.state}/${name}`;
    box.write({ [file]: NEWER }).edit(SETTINGS, (settings) => Object.assign(settings, { model: 'haiku' }));
    box.fire('SessionStart');
    expect(box.fire('PreToolUse', bash('git push')).stdout).toContain('"deny"');
    box.fire('PostToolUse', { ...bash('npm test'), tool_response: {} });
    box.fire('Stop');
    box.fire('SessionEnd');
    for (const command of ['apply', 'mute touch --session session-1', 'undo', 'eject'])
      expect(box.hookctl(...command.split(' ')).stderr).not.toContain('bug');
    expect([box.read(file), box.exists('stopped')]).toEqual([NEWER, true]);
  });

  test('state stops apply before it writes, with the file and the way out', () => {
    const box = used().edit(SETTINGS, (settings) => Object.assign(settings, { model: 'haiku' }));
    box.write({ [`${box.state}/files.json`]: NEWER });
    expect(box.hookctl('apply')).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/files\.json: a newer hookctl wrote this file.*Upgrade hookctl/),
    });
    expect(box.json(SETTINGS).model).toBe('haiku');
  });

  test('plan stops a dry run as it stops apply, and doctor names it', () => {
    const box = used();
    box.write({ [`${box.state}/plan.json`]: NEWER });
    expect(box.hookctl('apply', '--dry-run')).toMatchObject({ code: 2, stderr: expect.stringContaining('newer') });
    expect(box.findings().map(({ message }) => message)).toContainEqual(expect.stringContaining('plan.json'));
  });

  test('backup is not passed over by undo for an older one', () => {
    const box = used();
    box.write({ [`${box.state}/backups/50/backup.json`]: NEWER });
    const before = box.snapshot();
    expect(box.hookctl('undo')).toMatchObject({ code: 2, stderr: expect.stringContaining('a newer hookctl') });
    expect(box.must('undo', '--list').stderr).toContain('a newer hookctl');
    expect(box.snapshot()).toEqual(before);
  });
});

test.each([
  ['files.json', ({ files }) => Object.assign(Object.values(files)[0], { applied: {} })],
  ['summary.json', (summary) => Object.assign(summary, { turns: [null] })],
  ['summary.json', (summary) => Object.assign(summary, { hooks: { 'claude Stop a': {} } })],
])('%s with a damaged inside counts as damaged', (name, damage) => {
  const box = recording().apply({ hooks: { a: { on: 'Stop', run: 'true' } } });
  box.fire('Stop');
  box.edit(`${box.state}/${name}`, damage);
  for (const command of ['list', 'diff', 'apply']) box.must(command);
});
