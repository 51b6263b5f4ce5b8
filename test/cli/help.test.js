import { expect, test } from 'vitest';
import { IS_WINDOWS } from '../support/platform.js';
import { HOOKCTL, sandbox } from '../support/sandbox.js';

const commandsOf = (box) =>
  [...box.must('--help').stdout.matchAll(/^ {2}(\w+)/gm)].map(([, name]) => name).filter((name) => name !== 'help');

test('every command has help with an example, and takes --user', () => {
  const box = sandbox();
  const commands = commandsOf(box);
  expect(commands).toEqual(
    expect.arrayContaining(
      'init apply run doctor diff promote undo watch list log add test mute handoff workflow eject'.split(' '),
    ),
  );
  for (const command of commands) {
    expect(box.must(command, '--help').stdout).toMatch(new RegExp(`--user.*Examples?:\\n.*hookctl ${command}`, 's'));
  }
});

test('the help groups the commands by job, and says where to start', () => {
  expect(sandbox().must('--help').stdout).toMatch(
    /Set up:\n {2}init .*Find out what is wrong:\n {2}doctor .*Get help:\n {2}completion .*\n {2}help .*New here\?/s,
  );
});

test('on an old Node any command says at once what is needed', () => {
  const box = sandbox({ '~/pretend.cjs': 'delete process.getBuiltinModule' });
  const stderr = /^hookctl: Node 20\.19 or later is needed.*\n$/;
  const result = box.hookctl('init', { env: { NODE_OPTIONS: `--require ${box.path('~/pretend.cjs')}` } });
  expect(result).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(stderr) });
  expect(box.exists('.hookctl')).toBe(false);
});

test.each([[['aply']], [['apply', '--chek']], [['init', '--client', 'windsurf']]])(
  '%j exits 2 with a message',
  (args) => {
    expect(sandbox().hookctl(...args)).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(/apply|--check|gemini/),
    });
  },
);

// Windows does not let the current folder be deleted.
test.skipIf(IS_WINDOWS)('a current folder that was deleted is named as the cause', () => {
  const { code, stderr } = sandbox().exec('sh', [
    '-c',
    'mkdir gone; cd gone; rmdir ../gone; exec node "$0" doctor',
    HOOKCTL,
  ]);
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining('the current folder no longer exists') });
});
