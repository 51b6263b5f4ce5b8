// Whatever becomes of the resident, no guarded call passes, no hook runs twice, no call hangs and no process stays.
import { appendFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { installCopy } from '../support/installation.js';
import { processesOf } from '../support/processes.js';
import { bash } from '../support/sandbox.js';
import { answerers, ask, endSession, GATE, PUSH, reasonOf, residentWith, until } from './support.js';

const logs = (id, then = 'true') => `run: 'echo ${id} >>ran; ${then}'`;
const WAITS = 'until [ -e go ]; do sleep 0.05; done';

const untilWaiting = (box, hooks) => until(() => box.lines('ran').length === hooks);

test('killed before a call, it is replaced', async () => {
  const box = residentWith([GATE]);
  box.client.warm();
  const first = box.client.resident;
  process.kill(first, 'SIGKILL');
  expect(reasonOf(await ask(box, 'PreToolUse', PUSH))).toContain('Test first.');
  await until(() => box.client.resident !== first);
  expect(reasonOf(await ask(box, 'PreToolUse', PUSH))).toContain('Test first.');
  expect(answerers(box)).toEqual(['died', 'resident']);
  await endSession(box);
  expect(box.exists(box.client.folder)).toBe(false);
});

describe.each(['SIGKILL', 'SIGTERM', 'SIGSTOP'])('given %s during a call', (signal) => {
  async function interrupted(event, ...hooks) {
    const box = residentWith([`first: { on: ${event}, ${logs('first')} }`, ...hooks]);
    const call = ask(box, event, event === 'Stop' ? {} : bash('ls'));
    await untilWaiting(box, 2);
    process.kill(box.client.resident, signal);
    const result = await call;
    box.write({ go: '' });
    await endSession(box);
    expect(box.lines('ran')).toEqual(['first', 'second']);
    return result;
  }

  test('a guard that it had taken on denies the call, and no hook runs again', async () => {
    const result = await interrupted('PreToolUse', `second: { on: PreToolUse, ${logs('second', WAITS)} }`);
    expect(reasonOf(result)).toMatch(/was to run a guard of this tool, and did not.*stopped before it had answered/);
  });

  test('on another event the user is told', async () => {
    const { stdout } = await interrupted('Stop', `second: { on: Stop, ${logs('second', WAITS)} }`);
    expect(JSON.parse(stdout).systemMessage).toContain('Some Stop hooks of the project baseline may not have run');
  });
});

test('after the project has moved, no run is lost', async () => {
  const box = residentWith(["log: { on: Stop, run: 'true' }"]);
  box.fire('Stop');
  const moved = box.move('elsewhere');
  moved.fire('Stop', {}, { env: box.client.env });
  expect(moved.runs()).toHaveLength(2);
  await endSession(box);
});

test('a call survives the deletion of the state folder', async () => {
  const box = residentWith([`guard: { on: PreToolUse, ${logs('guard', `${WAITS}; sleep 4; echo No. >&2; exit 2`)} }`]);
  const call = ask(box, 'PreToolUse', bash('ls'));
  await untilWaiting(box, 1);
  box.remove('~/.local');
  box.write({ go: '' });
  expect([reasonOf(await call), box.lines('ran')]).toEqual(['[guard]: No.', ['guard']]);
  await endSession(box);
});

test('it leaves when the state folder is deleted, and does not make it again', async () => {
  const box = residentWith([GATE]);
  expect(reasonOf(await ask(box, 'PreToolUse', PUSH))).toContain('Test first.');
  box.remove('~/.local');
  await until(() => processesOf(box).length === 0);
  expect(box.exists('~/.local')).toBe(false);
});

test('stuck in a regex, it denies that call and lets no other pass', async () => {
  const box = residentWith([GATE, `slow: { use: gate, with: { block: { command: '^echo (a+)+$' } } }`]);
  const stuck = Array.from({ length: 4 }, () => ask(box, 'PreToolUse', bash(`echo ${'a'.repeat(60)}!`)));
  const push = ask(box, 'PreToolUse', PUSH);
  for (const result of await Promise.all(stuck)) expect(reasonOf(result)).toContain('Simplify the regex');
  expect(reasonOf(await push)).toContain('Test first.');
  await endSession(box);
});

test.each([
  ['in place', (box) => appendFileSync(box.path('node_modules/hookctl/dist/dispatcher.cjs'), '\n'), true],
  ["by a copy in the project's node_modules", (box) => installCopy(box, 'node_modules/hookctl'), false],
])('upgraded %s, it finishes its calls and makes way', async (_, upgrade, hasCopy) => {
  const box = residentWith([GATE, `slow: { on: Stop, ${logs('slow', `${WAITS}; echo Go on. >&2; exit 2`)} }`]);
  if (hasCopy) installCopy(box, 'node_modules/hookctl');
  const stop = ask(box, 'Stop');
  await untilWaiting(box, 1);
  const old = box.client.resident;
  upgrade(box);
  const input = JSON.stringify(box.payload('PreToolUse', PUSH));
  const env = { CLAUDE_PROJECT_DIR: box.root, ...box.client.env };
  expect(reasonOf(box.exec('/bin/sh', ['-c', box.entry('PreToolUse')], { env, input }))).toContain('Test first.');
  expect(['stale', 'absent']).toContain(answerers(box)[0]);
  await until(() => box.client.resident && box.client.resident !== old);
  box.write({ go: '' });
  expect([JSON.parse((await stop).stdout).reason, box.lines('ran')]).toEqual(['[slow]: Go on.', ['slow']]);
  await until(() => processesOf(box).length === 1);
  expect(processesOf(box)[0]).toContain(box.path('node_modules/hookctl/dist/resident.cjs'));
  await endSession(box);
});

test('when the client is killed, it finishes the call and leaves', async () => {
  const box = residentWith([
    `slow: { on: Stop, ${logs('slow', WAITS)} }`,
    `sweep: { on: Stop, ${logs('sweep')}, cleanup: true }`,
  ]);
  const call = ask(box, 'Stop');
  await untilWaiting(box, 1);
  box.client.end();
  await until(() => !box.client.resident);
  box.write({ go: '' });
  await call;
  expect([box.lines('ran'), answerers(box)]).toEqual([['slow', 'sweep'], ['resident']]);
  await endSession(box);
  expect(box.exists(box.client.folder)).toBe(false);
});
