import { expect, test, vi } from 'vitest';
import { HOOKCTL, recording, sandbox } from '../support/sandbox.js';

const HOOKS = `
hooks:
  fine: { on: Stop, run: "true" }
  crash:
    on: Stop
    run: printf '\\033[2Jboom' >&2; exit 3
`;

test('lists runs, filters them, and keeps their stderr from steering the terminal', () => {
  const box = recording().apply(HOOKS);
  expect(box.must('log').stderr).toBe('No run is on record here.\n');
  box.fire('Stop');
  box.fire('Stop', { session_id: 'other' });

  expect(box.runs('--hook', 'crash', '--session', 'oth')).toMatchObject([
    { session: 'other', client: 'claude', event: 'Stop', outcome: 'failed' },
  ]);
  expect(box.must('log', '--hook', 'crash').stdout).toMatch(/crash +failed .*code 3: \\x1b\[2Jboom/);
});

test('--follow prints runs as they happen', async () => {
  const box = recording().apply(HOOKS);
  box.fire('Stop', { session_id: 'before' });
  let printed = '';
  box
    .spawn(process.execPath, [HOOKCTL, 'log', '--follow', '--json', '--hook', 'fine'])
    .stdout.on('data', (text) => (printed += text));
  const sessions = () =>
    printed
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line).session);

  await vi.waitFor(() => expect(sessions()).toEqual(['before']), 30_000);
  box.fire('Stop', { session_id: 'after' });
  await vi.waitFor(() => expect(sessions()).toEqual(['before', 'after']), 30_000);
});

test("log and why say what a client does not record, so that silence is not taken for a hook's", () => {
  const box = sandbox().apply(`${HOOKS}  guard: { on: PreToolUse, run: exit 2 }\nclients: { claude: {}, codex: {} }`);
  box.write({ '.codex/hooks.json': { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'date' }] }] } } });
  const note = /Codex records no run .*"date".*"record: true"/s;
  for (const args of [['log'], ['log', '--json'], ['log', '--hook', 'date'], ['why'], ['why', '--save', 'it']])
    expect(box.hookctl(...args).stderr).toMatch(note);
  expect(box.must('log', '--hook', 'guard').stderr).toMatch(/Claude Code does not record every run .*"guard"/);
  box.occur('Stop');
  expect(box.must('why')).toMatchObject({
    stdout: expect.stringContaining('crash'),
    stderr: expect.stringMatching(note),
  });
  expect(box.must('log', '--hook', 'fine').stderr).toBe('');
});
