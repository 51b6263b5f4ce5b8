import { expect, test } from 'vitest';
import { setLive } from '../../support/drift.js';
import { checkpoint, withFault, writingSteps } from '../../support/faults.js';
import { BASELINE, bash, finished, HOOKCTL, hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';

const GUARD = 'echo no >&2; exit 2';
const TYPED = `{"hooks":{"PreToolUse":[
\t{ "hooks": [{"timeout":5.0, "command":"echo no >\\u00262; exit 2","type":"command"}], "matcher":"Bash" }],
\t"Stop":[{"matcher":"","hooks":[{"type":"command","command":".\\/caf\\u00e9.sh"}]}]},

   "model" : "opus"}`;

test.each([
  ['its own order, spacing and escapes', Buffer.from(TYPED)],
  ['CRLF and a byte order mark', Buffer.from(`\ufeff${TYPED.replaceAll('\n', '\r\n')}\r\n`)],
  ['nothing in it', Buffer.from('')],
])('a file with %s gets its bytes back, also after a session and a move', (_, bytes) => {
  const first = sandbox({ [SETTINGS]: bytes });
  first.must('init');
  first.fire('SessionStart', {}, { command: 'sh .hookctl/run claude SessionStart' });
  const box = first.move('renamed');
  box.must('eject');
  expect(box.read(SETTINGS)).toBe(bytes.toString());
});

test('an edit made since init stays', () => {
  const box = sandbox({ [SETTINGS]: TYPED });
  box.must('init');
  setLive(box, { language: 'fr' }).must('eject');
  expect(box.json(SETTINGS)).toEqual({ ...JSON.parse(TYPED), language: 'fr' });
});

function adopted() {
  const files = { [SETTINGS]: TYPED, '.codex/hooks.json': hooksOf({ PreToolUse: [GUARD] }) };
  const box = sandbox(files);
  const originals = Object.keys(files).map(box.json);
  box.must('init');
  // A direct guard would be in force whatever an eject did.
  box.apply(box.read(BASELINE).replace('version: 3', 'version: 3\nrecord: true'));
  const expectEjected = () => {
    expect(Object.keys(files).map(box.json)).toEqual(originals);
    expect(['.hookctl/run', '.claude/skills/hookctl-project/hooks/hooks.json'].map(box.exists)).toEqual([false, false]);
  };
  return { box, expectEjected };
}

function isGuarded(box) {
  return box.occur('PreToolUse', bash('ls')).isDenied;
}

test('killed at any step, it leaves the guard in force, no start undoes it, and a rerun finishes it', {
  timeout: 600_000,
}, () => {
  const { box, expectEjected } = adopted();
  const command = box.entry('SessionStart');
  const reset = checkpoint(box);
  for (const step of writingSteps(box, 'eject')) {
    reset();
    expect(withFault(box, { kind: 'kill', step }, 'eject').code).toBe(null);
    const left = box.read(SETTINGS);
    box.fire('SessionStart', {}, { command });
    expect([box.read(SETTINGS), isGuarded(box)], `step ${step}`).toEqual([left, true]);
    box.must('eject');
    expectEjected();
  }
});

test('starts that race it do not undo it', async () => {
  const { box, expectEjected } = adopted();
  const command = box.entry('SessionStart');
  // This sends each start down the path that repairs.
  box.write({ '.hookctl/baseline.yaml': `${box.read('.hookctl/baseline.yaml')}# touched\n` });
  let isOver = false;
  const ejecting = finished(box.spawn(process.execPath, [HOOKCTL, 'eject'])).finally(() => {
    isOver = true;
  });
  const starts = async (lane) => {
    for (let turn = 0; !isOver; turn++) {
      const child = box.launch('SessionStart', { session_id: `session-${lane}-${turn}` }, command);
      child.stdin.on('error', () => {});
      await finished(child);
    }
  };
  await Promise.all([1, 2, 3].map(starts));
  expect((await ejecting).code).toBe(0);
  expectEjected();
});

test('doctor then checks the plain entries, and says that the baseline is out of use', () => {
  const box = sandbox({ [SETTINGS]: hooksOf({ Stop: ['echo done'] }) });
  box.must('init');
  box.must('eject');
  expect(box.findings()).toMatchObject([
    { id: 'not-checked', severity: 'info', message: expect.stringContaining('ejected') },
  ]);
  expect(box.must('doctor').stdout).toContain('Checked 1 hook');
});

test('a baseline that was never applied is not taken for an ejected one', () => {
  const box = sandbox({ [SETTINGS]: hooksOf({ PreToolUse: [GUARD] }, 'bash') });
  box.hookctl('doctor', '--fix');
  expect(box.json(SETTINGS).hooks.PreToolUse[0].matcher).toBe('Bash');
  box.write({ '.hookctl/baseline.yaml': { version: 3, hooks: { done: { on: 'Stop', run: 'echo done' } } } });
  expect(box.findings().map(({ id }) => id)).toContain('registration-missing');
});
