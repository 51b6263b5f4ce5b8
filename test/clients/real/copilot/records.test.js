// Copilot CLI's own records of hooks. Their format is not documented, so this pins it.
import { expect, test } from 'vitest';
import { hooksOf, SETTINGS, sandbox } from '../../../support/sandbox.js';
import { copilot, DRIVERS } from '../../clients.js';

const file = (hooks) => ({
  version: 1,
  hooks: Object.fromEntries(
    Object.entries(hooks).map(([event, list]) => [event, list.map((each) => ({ type: 'command', ...each }))]),
  ),
});
const fails = (word) => ({ bash: `${word} >/dev/null; echo ${word}-broke >&2; exit 1` });

test('a failure goes to the only hook of its file on that event, and otherwise to none', async () => {
  const box = sandbox({
    '.github/hooks/a.json': file({
      sessionStart: [fails('pwd'), { bash: 'true' }],
      postToolUse: [{ ...fails('date'), matcher: 'bash' }],
      agentStop: [{ bash: 'sleep 5', timeoutSec: 1 }],
    }),
    '.github/hooks/b.json': file({ postToolUse: [{ bash: 'id >/dev/null' }] }),
    '~/.copilot/hooks/mine.json': file({ userPromptSubmitted: [fails('uname')] }),
    [SETTINGS]: hooksOf({ SessionEnd: [fails('ls').bash] }),
  });
  box.git('init', '-q');
  await copilot(
    box,
    [1, 2, 3].map((number) => DRIVERS.copilot.shell(`echo ${number}`)),
  );
  const failing = box.findings().filter(({ id }) => id === 'hook-failing');
  expect(Object.fromEntries(failing.map(({ hook, message }) => [hook, message]))).toEqual({
    'say-date-broke': expect.stringMatching(/last 3 runs.*date-broke/),
    uname: expect.stringContaining('uname-broke'),
    ls: expect.stringContaining('ls-broke'),
    sleep: expect.stringContaining('timed out'),
    undefined: expect.stringMatching(/^One of the hooks "say-pwd-broke" .*pwd-broke/),
  });
  const { hooks } = JSON.parse(box.must('list', '--json').stdout);
  expect(hooks.find(({ id }) => id === 'id')).toMatchObject({ runs: 3, runsInferred: true, lastOutcome: 'ok' });
});
