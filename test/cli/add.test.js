import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.js';

test('says who runs the new hook, and which others it has moved into a chain', () => {
  const box = sandbox().apply({});
  expect(box.must('add', 'first', '--on', 'PreToolUse').stderr).toMatch(/The client runs it itself.*"record: true"/);
  expect(box.occur('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'cat do-not-touch' } }).isDenied).toBe(
    true,
  );
  expect(box.must('add', 'second', '--on', 'PreToolUse').stderr).toContain(
    `hookctl runs it, because its event's scripts run in order. So it now runs "first" too.`,
  );
});
