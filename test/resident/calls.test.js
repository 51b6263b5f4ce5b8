// A healthy resident.
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { processesOf } from '../support/processes.js';
import { StandInClient } from '../support/resident.js';
import { BASELINE, bash, finished, HOOKCTL, recording } from '../support/sandbox.js';
import { answerers, ask, endSession, GATE, PUSH, reasonOf, residentWith, until } from './support.js';

const contextOf = ({ reply }) => reply.hookSpecificOutput?.additionalContext;

/** Calls an entry as the client does, and leaves it to hookctl to start the resident. */
const call = (box, client, event, fields) =>
  box.exec('/bin/sh', ['-c', box.entry(event)], {
    env: { CLAUDE_PROJECT_DIR: box.root, ...client.env },
    input: JSON.stringify(box.payload(event, fields)),
  });

test('a session start starts one resident in a private folder, and it leaves with the client', async () => {
  const box = residentWith([GATE]);
  const { client } = box;
  call(box, client, 'SessionStart');
  await until(() => client.resident);
  call(box, client, 'SessionStart', { source: 'clear' });
  expect(reasonOf(call(box, client, 'PreToolUse', PUSH))).toContain('Test first.');
  expect(answerers(box)).toEqual(['resident']);
  expect(processesOf(box)).toEqual([expect.stringContaining('resident.cjs')]);
  const slots = join(client.folder, String(client.resident));
  const paths = [join(client.folder, '..'), client.folder, slots, join(slots, '0.in'), join(slots, '0.out')];
  expect(paths.map((path) => statSync(path).mode & 0o077)).toEqual(paths.map(() => 0));
  await endSession(box);
  expect(readdirSync(join(client.folder, '..'))).toEqual([]);
});

const SHELLS = process.env.TEST_WITH_BUSYBOX ? [['busybox', 'sh']] : [['sh'], ['bash', '--posix']];

describe.each(SHELLS)('under %s', (...shell) => {
  const fire = (box, event, fields, options) =>
    box.fire(event, fields, {
      command: `${shell.join(' ')} "$CLAUDE_PROJECT_DIR/.hookctl/run" claude ${event}`,
      ...options,
    });

  test('each call has its own variables, folder and payload', () => {
    const box = residentWith(
      [`show: { on: UserPromptSubmit, run: 'cat >input; printf "%s|%s|%s" "$WHO" "$(pwd -P)" "$NODE_OPTIONS"' }`],
      {
        'a b/file': '',
      },
    );
    const WHO = `it's "x" = $y \\n\n\té`;
    const prompt = `100% \\ $(date) ${'é'.repeat(200_000)}`;
    const first = fire(box, 'UserPromptSubmit', { prompt }, { env: { WHO, NODE_OPTIONS: '--no-such' }, cwd: 'a b' });
    expect(contextOf(first)).toBe(`${WHO}|${box.path('a b')}|--no-such`);
    expect(box.json('a b/input').prompt).toBe(prompt);
    expect(contextOf(fire(box, 'UserPromptSubmit', { prompt: '' }))).toBe(`|${box.root}|`);
    expect(answerers(box)).toEqual(['resident', 'resident']);
  });

  test('a hook that outlasts the watchdog twice is left to finish', () => {
    const box = residentWith([`slow: { on: Stop, run: 'sleep 7; echo Go on. >&2; exit 2' }`]);
    expect(fire(box, 'Stop').reply.reason).toContain('Go on.');
    expect(answerers(box)).toEqual(['resident']);
  });

  test.each(['SIGKILL', 'SIGSTOP'])('after %s the call goes cold, and leaves no process', async (signal) => {
    const box = residentWith([GATE]);
    box.client.warm();
    process.kill(box.client.resident, signal);
    // More than a FIFO holds, so that writing it waits too.
    const result = fire(box, 'PreToolUse', {
      tool_name: 'Bash',
      tool_input: { command: 'git push', note: 'x'.repeat(200_000) },
    });
    expect([reasonOf(result), result.stderr]).toEqual([expect.stringContaining('Test first.'), '']);
    expect(answerers(box)).toEqual(['died']);
    await endSession(box);
  });
});

test('a hook sees none of the variables of the exchange', () => {
  const box = residentWith([
    `show: { on: UserPromptSubmit, run: 'env | grep ^HOOKCTL_ | grep -v -e WITHIN -e SYSTEM_ROOT' }`,
  ]);
  expect(contextOf(box.fire('UserPromptSubmit'))).toBe('HOOKCTL_CLIENT=claude');
  process.kill(box.client.resident, 'SIGKILL');
  expect(contextOf(box.fire('UserPromptSubmit'))).toBe('HOOKCTL_CLIENT=claude');
});

test('a hook whose folder was deleted runs in no other folder', () => {
  const box = residentWith([
    `gone: { on: Stop, run: 'rmdir "$PWD"' }`,
    `list: { on: Stop, run: 'ls -A >"$HOME/seen"' }`,
  ]);
  box.exec('mkdir', ['work']);
  box.fire('Stop', {}, { cwd: 'work' });
  expect([box.read('~/seen'), answerers(box)]).toEqual(['', ['resident']]);
});

test('20 calls at once each get their own answer, and each hook runs once', async () => {
  const box = residentWith([
    `echo: { on: PreToolUse, run: 'n=$(grep -o "call-[0-9]*"); echo $n >>ran; until [ -e go ]; do sleep 0.1; done; echo $n >&2; exit 2' }`,
  ]);
  const names = Array.from({ length: 20 }, (_, index) => `call-${index}`);
  const calls = names.map((name) => ask(box, 'PreToolUse', bash(name)));
  await until(() => box.lines('ran').length === 20);
  box.write({ go: '' });
  expect((await Promise.all(calls)).map(reasonOf)).toEqual(names.map((name) => `[echo]: ${name}`));
  expect(box.lines('ran').sort()).toEqual(names.toSorted());
  expect(answerers(box)).toEqual(expect.arrayContaining(['resident', 'busy']));
  await endSession(box);
});

test('a payload of 20 MB reaches the hooks whole', async () => {
  const box = residentWith([`size: { on: PreToolUse, run: 'wc -c >>size' }`, GATE]);
  const fields = { tool_name: 'Bash', tool_input: { command: 'git push', note: 'x'.repeat(20 * 1024 * 1024) } };
  expect(reasonOf(await ask(box, 'PreToolUse', fields))).toContain('Test first.');
  expect(box.lines('size').map(Number)).toEqual([JSON.stringify(box.payload('PreToolUse', fields)).length + 1]);
  await endSession(box);
});

test('a long reply arrives whole, and its hook runs once', () => {
  const reply = { hookSpecificOutput: { hookEventName: 'PreToolUse', updatedInput: { command: 'x'.repeat(100_000) } } };
  const box = residentWith([`long: { on: PreToolUse, run: 'echo >>ran; cat reply.json' }`], { 'reply.json': reply });
  expect(box.fire('PreToolUse', bash('ls')).reply).toEqual(reply);
  expect([box.read('ran'), answerers(box), box.runs().length]).toEqual(['\n', ['resident'], 1]);
});

test('two sessions in one project each have a resident and gates of their own', async () => {
  const box = residentWith([GATE]);
  const clients = [box.client, new StandInClient(box)];
  const as = (index, event, fields) => call(box, clients[index], event, { session_id: `s${index}`, ...fields });
  for (const index of [0, 1]) as(index, 'SessionStart');
  await until(() => clients.every(({ resident }) => resident));
  as(0, 'PostToolUse', { ...bash('npm test'), tool_response: {} });
  expect([0, 1].map((index) => Boolean(reasonOf(as(index, 'PreToolUse', PUSH))))).toEqual([false, true]);
  clients[1].end();
  await until(() => processesOf(box).length === 1);
  expect(reasonOf(as(0, 'PreToolUse', PUSH))).toBeUndefined();
  expect(answerers(box)).toEqual(Array(4).fill('resident'));
  await endSession(box);
});

test("a root's baseline and a package's each get a resident, also under a relative XDG_STATE_HOME", async () => {
  const root = residentWith([GATE]);
  const inner = root.sibling('project/package').apply(root.read(BASELINE));
  const env = { ...root.client.env, XDG_STATE_HOME: 'relative' };
  for (const box of [root, inner]) call(box, { env }, 'SessionStart');
  const residents = join(root.client.folder, '..');
  await until(() => readdirSync(residents).filter((name) => root.exists(join(residents, name, 'pid'))).length === 2);
  for (const box of [root, inner]) {
    expect(reasonOf(call(box, { env }, 'PreToolUse', PUSH))).toContain('Test first.');
    expect(box.findings().find(({ id }) => id === 'resident-use').message).toContain('0 went cold');
  }
  await endSession(root);
});

test('an edit of the baseline is mentioned at the next call, and holds once it is applied', () => {
  const box = residentWith([`note: { on: PreToolUse, run: 'true' }`]);
  const { client } = box;
  expect(reasonOf(box.fire('PreToolUse', PUSH))).toBeUndefined();
  box.write({ [BASELINE]: `hooks:\n  note: { on: PreToolUse, run: 'echo No. >&2; exit 2' }` });
  expect(box.fire('PreToolUse', PUSH).reply).toEqual({ systemMessage: expect.stringContaining('hookctl apply') });
  expect(box.fire('PreToolUse', PUSH).reply).toEqual({});
  expect(answerers(box)).toEqual(['resident', 'repair', 'resident']);
  const { resident } = client;
  box.exec(process.execPath, [HOOKCTL, 'apply']);
  expect(reasonOf(call(box, client, 'PreToolUse', PUSH))).toBe('[note]: No.');
  expect([client.resident, answerers(box).at(-1)]).toEqual([resident, 'resident']);
});

test('it leaves when the baseline stops asking for it', async () => {
  const box = residentWith([GATE]);
  box.client.warm();
  box.write({ [BASELINE]: box.read(BASELINE).replace('resident: true', 'resident: false') });
  call(box, box.client, 'SessionStart');
  await until(() => processesOf(box).length === 0);
  expect(box.read('.hookctl/run.conf')).not.toContain('resident');
});

test('a call that the client gives up on ends its hook, and still runs the cleanup once', async () => {
  const box = residentWith([
    `slow: { on: Stop, run: 'touch started; sleep 600' }`,
    `sweep: { on: Stop, run: 'echo >>swept', cleanup: true }`,
  ]);
  const child = box.launch('Stop', {}, 'exec sh "$CLAUDE_PROJECT_DIR/.hookctl/run" claude Stop');
  await until(() => box.exists('started'));
  child.kill('SIGKILL');
  await until(() => box.exists('swept'));
  await endSession(box);
  expect(box.read('swept')).toBe('\n');
});

test('a call that was not claimed in the private folder is refused', async () => {
  const box = residentWith([`note: { on: Stop, run: touch ran }`]);
  box.client.warm();
  const slot = join(box.client.folder, String(box.client.resident), '3');
  const fields = `printf '%s\\0' $$ "$PWD" "$PWD/.hookctl" claude Stop "HOME=$HOME" '' '{}'`;
  const script = `exec 4>"$0.in" 5<"$0.out"; ${fields} >&4; read -r answer <&5; echo "$answer"`;
  expect((await finished(box.spawn('sh', ['-c', script, slot]))).stdout).toBe('cold\n');
  expect(box.exists('ran')).toBe(false);
});

test('the slot of a script that died is freed', async () => {
  const box = residentWith([GATE]);
  box.client.warm();
  const claim = join(box.client.folder, String(box.client.resident), '0.call');
  writeFileSync(claim, box.exec('sh', ['-c', 'echo $$']).stdout);
  await until(() => !box.exists(claim));
  expect(reasonOf(box.fire('PreToolUse', PUSH))).toContain('Test first.');
  expect(answerers(box)).toEqual(['resident']);
});

describe('doctor', () => {
  const said = (box) => box.findings().filter(({ id }) => id === 'resident-use');

  test('says whether it is in use, and how many calls went cold', () => {
    const box = residentWith([GATE]);
    expect(said(box)).toMatchObject([{ severity: 'info', message: expect.stringContaining('no call yet') }]);
    for (const _ of [1, 2]) box.fire('PreToolUse', PUSH);
    process.kill(box.client.resident, 'SIGKILL');
    box.fire('PreToolUse', PUSH);
    expect(said(box)[0].message).toContain('is in use. Of the last 3 calls, 1 went cold: 1 because it had died');
  });

  test('says why it cannot start, which is not tried again for each call', async () => {
    const box = residentWith([GATE], {
      '~/bin/mkfifo': '#!/bin/sh\necho >>"$HOME/tried"; echo No FIFOs here >&2; exit 1',
    });
    box.env.PATH = `${box.path('~/bin')}:${box.env.PATH}`;
    for (const _ of [1, 2, 3]) expect(reasonOf(call(box, box.client, 'PreToolUse', PUSH))).toContain('Test first.');
    await until(() => box.exists('~/tried') && processesOf(box).length === 0);
    expect(box.read('~/tried')).toBe('\n');
    expect(said(box)).toMatchObject([{ severity: 'warning', message: expect.stringContaining('No FIFOs here') }]);
  });

  test('names the clients on which it has no effect', () => {
    const box = recording({}, { resident: true }).apply('clients: { codex: {} }');
    expect(said(box).map(({ message }) => message)).toEqual([expect.stringContaining('no effect on Codex')]);
  });
});
