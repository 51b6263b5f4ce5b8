import { expect, test } from 'vitest';
import { stopOrder, TEAM } from '../support/drift.js';
import { bash, sandbox } from '../support/sandbox.js';

function started(...ids) {
  const box = sandbox().apply(`${TEAM}  guard: { on: PreToolUse, run: exit 0, onFailure: block }
  plain: { on: Notification, run: exit 0 }
  judge: { on: SubagentStop, standalone: { type: prompt, prompt: Done? } }
`);
  for (const session_id of ids) box.fire('SessionStart', { session_id });
  return box;
}

test('a muted hook is skipped and recorded, the user is told, and --off ends it', () => {
  const box = started('session-1');
  box.must('mute', 'first');
  expect(box.fire('Stop').reply.systemMessage).toContain('hook "first" is now muted for this session');
  expect(box.lines('order.log')).toEqual(['last']);
  expect(box.runs('--hook', 'first')).toMatchObject([{ outcome: 'muted' }]);
  expect(box.must('mute', 'first').stderr).toContain('is muted already');
  box.must('mute', 'first', '--off');
  expect(box.fire('Stop').reply.systemMessage).toContain('"first" is now on');
  expect(stopOrder(box)).toEqual(['first', 'last']);
});

test('of several sessions it takes the one that is named, or the one that it runs in', () => {
  const box = started('session-1', 'other');
  expect(box.hookctl('mute', 'first')).toMatchObject({ code: 2, stderr: expect.stringContaining('--session') });
  box.must('mute', 'first', '--session', 'oth');
  box.must('mute', 'last', { env: { CLAUDE_CODE_SESSION_ID: 'session-1' } });
  expect(stopOrder(box)).toEqual(['first']);
});

test.each([
  ['guard', 'fails closed'],
  ['judge', 'runs "judge" itself'],
  ['plain', 'Give it "record: true" to be able to, or "enabled: false"'],
  ['frist', 'Did you mean "first"?'],
])('"%s" is refused', (id, message) => {
  expect(started('session-1').hookctl('mute', id)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test('with no running session, it says so', () => {
  const box = started('session-1');
  box.fire('SessionEnd');
  expect(box.hookctl('mute', 'first')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('No session is running'),
  });
});

test('a guard is muted only from outside the session, by the command that the refusal gives', () => {
  const box = sandbox().apply('hooks: { no-push: { on: PreToolUse, run: exit 2, record: true } }');
  box.fire('SessionStart');
  const { code, stderr } = box.hookctl('mute', 'no-push', { env: { CLAUDE_CODE_SESSION_ID: 'session-1' } });
  expect([code, box.occur('PreToolUse', bash('git push')).isDenied]).toEqual([2, true]);
  box.must(.../terminal: hookctl (.*)/.exec(stderr)[1].split(' '));
  expect(box.occur('PreToolUse', bash('git push')).isDenied).toBe(false);
});
