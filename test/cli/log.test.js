import { expect, test, vi } from 'vitest';
import { HOOKCTL, sandbox } from '../support/sandbox.js';

const HOOKS = `
hooks:
  fine: { on: Stop, run: "true" }
  crash:
    on: Stop
    run: printf '\\033[2Jboom' >&2; exit 3
`;

test('lists runs, filters them, and keeps their stderr from steering the terminal', () => {
  const box = sandbox().apply(HOOKS);
  expect(box.must('log').stderr).toContain('No hook has run');
  box.fire('Stop');
  box.fire('Stop', { session_id: 'other' });

  expect(box.runs('--hook', 'crash', '--session', 'oth')).toMatchObject([
    { session: 'other', client: 'claude', event: 'Stop', outcome: 'failed' },
  ]);
  expect(box.must('log', '--hook', 'crash').stdout).toMatch(/crash +failed .*code 3: \\x1b\[2Jboom/);
});

test('--follow prints runs as they happen', async () => {
  const box = sandbox().apply(HOOKS);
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
