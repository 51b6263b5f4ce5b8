import { once } from 'node:events';
import { expect, test } from 'vitest';
import { BASELINE, finished, HOOKCTL, SETTINGS, sandbox } from '../support/sandbox.js';

const pin = (model) => ({ clients: { claude: { pins: { model } } } });

test("applies the user's and the project's baseline, then passes arguments, stdin and the exit code through", () => {
  const box = sandbox({ '~/.config/hookctl/baseline.yaml': pin('user') }).apply(pin('project'));
  box.must('apply', '--user');
  for (const file of [SETTINGS, '~/.claude/settings.json']) box.edit(file, (settings) => delete settings.model);

  const script = 'grep -h model .claude/settings.json ~/.claude/settings.json; cat; echo "$@"; exit 7';
  const { code, stdout } = box.hookctl('run', '--', 'sh', '-c', script, 'sh', '--user', 'a b', { input: 'typed\n' });

  expect(code).toBe(7);
  expect(stdout).toMatch(/"project".*\n.*"user".*\ntyped\n--user a b\n$/);
});

test('does not apply a baseline that was never applied on this machine', () => {
  const box = sandbox({ [BASELINE]: pin('cloned') });
  expect(box.must('run', '--', 'true').stderr).toContain('never applied on this machine');
  expect(box.exists(SETTINGS)).toBe(false);
});

test('starts the client even when the baseline is broken', () => {
  const box = sandbox()
    .apply(pin('a'))
    .write({ [BASELINE]: 'hoks: {}' });
  expect(box.must('run', 'echo', '-n', 'started')).toMatchObject({
    stdout: 'started',
    stderr: expect.stringContaining('baseline.yaml:1'),
  });
});

test.each([
  ['SIGTERM', 'trap "exit 42" TERM', { code: 42 }],
  ['SIGINT', 'trap "exit 43" INT', { code: 43 }],
  ['SIGHUP', ':', { signal: 'SIGHUP' }],
])('%s reaches the client, and its end is passed back', async (signal, trap, ending) => {
  const child = sandbox().spawn(process.execPath, [
    HOOKCTL,
    'run',
    '--',
    'sh',
    '-c',
    `${trap}; sleep 0.3; echo ready; while :; do sleep 0.05; done`,
  ]);
  const ended = finished(child);
  await once(child.stdout, 'data');
  child.kill(signal);
  expect(await ended).toMatchObject(ending);
});

test('a client that is not installed is a clear error', () => {
  expect(sandbox().hookctl('run', '--', 'no-such-client')).toMatchObject({
    code: 2,
    stderr: 'hookctl: Cannot start "no-such-client": it is not on the PATH.\n',
  });
});
