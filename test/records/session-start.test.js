import { expect, test } from 'vitest';
import { start } from '../doctor/support.js';
import { fails, prints } from '../support/hook-transcript.js';
import { applyUser } from '../support/plugins.js';
import { hooksOf } from '../support/sandbox.js';
import { COMMAND, DAY_MS, project, session } from './support.js';

function adopted(...args) {
  const box = project(...args);
  box.must('init');
  expect(start(box)).toBe('');
  return box;
}

const checkedAt = (box) => box.json(`${box.state}/checked.json`).checkedAt;

test.each([
  ['failed on PostToolUse in its last 3 runs', [], (t) => t.uses(3, 'Bash', { after: [fails(COMMAND)] })],
  ['reaches neither', [], (t) => t.use('Bash', { after: [prints(COMMAND, 'Remember to test')] })],
  ['adds 3 s to each turn', ['Stop'], (t) => [1, 2, 3].map(() => t.stop({ [COMMAND]: 3000 }))],
  ['matched none', ['PreToolUse', { matcher: 'mcp__db__.*' }], (t) => t.use('mcp__prod_db__query')],
  ['is meant to write logs/a.log', ['Stop', { script: 'date >> logs/a.log; exit 0' }], (t) => t.stop({ [COMMAND]: 5 })],
])('a start says once: %s', (words, hook, play) => {
  const box = adopted(...hook);
  play(session(box));
  const told = start(box);
  expect(told).toContain(words);
  expect(told.split('\n')).toHaveLength(2);
  expect(start(box)).toBe('');
  play(session(box));
  expect(start(box)).toBe('');
});

test('a day later it is said again only if the hook has failed again', () => {
  const box = adopted();
  const fail = (days) => session(box, days).uses(3, 'Bash', { after: [fails(COMMAND)] });
  fail(3);
  expect(start(box)).toContain('failed');
  box.edit(`${box.state}/checked.json`, (mark) => {
    mark.checkedAt -= 2 * DAY_MS;
    for (const key of Object.keys(mark.shownOfRuns)) mark.shownOfRuns[key] -= 2 * DAY_MS;
  });
  expect(start(box)).toBe('');
  fail(0);
  expect(start(box)).toContain('last 6 runs');
});

test('sessions that show nothing new do not run the checks, and a session that goes on is followed', () => {
  const box = adopted();
  const play = () =>
    session(box)
      .prompt('A')
      .prompt('B')
      .uses(3, 'Bash', { after: [prints(COMMAND, 'a.js 3ms')] });
  for (let round = 0; round < 3; round++) play() && start(box);
  const before = checkedAt(box);
  const transcript = play();
  expect(start(box)).toBe('');
  expect(checkedAt(box)).toBe(before);
  transcript.use('Bash', { after: [fails(COMMAND)] });
  expect(start(box)).toContain('failed');
});

test('a session that doctor has read already is still reported', () => {
  const box = adopted();
  const transcript = session(box, 0, { id: 'known' });
  box.fire('SessionStart', { session_id: 'known', transcript_path: transcript.path });
  transcript.use('Bash', { after: [fails(COMMAND)] });
  box.findings();
  expect(start(box)).toContain('failed');
});

test("the user's hook is reported by one of the two baselines", () => {
  const box = adopted();
  const file = '~/.claude/settings.json';
  box.write({ [file]: hooksOf({ PostToolUse: ['date'] }) });
  applyUser(box, { hooks: {} });
  session(box).uses(3, 'Bash', { after: [fails('date')] });
  expect(start(box)).toBe('');
  expect(box.occur('SessionStart', { session_id: 'next' }, { file }).said).toContain('last 3 runs');
});
