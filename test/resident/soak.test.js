// Slow and fast calls at the same time get the decisions that a new process gives each alone.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../support/arbitrary.js';
import { bash, finished, recording } from '../support/sandbox.js';
import { answerers, ask, endSession, reasonOf, residentWith, until } from './support.js';

const GUARD = `#!/bin/sh
case $(cat) in
  *slow-no*) sleep 0.8; echo Not that. >&2; exit 2 ;;
  *slow-yes*) sleep 0.8 ;;
esac
`;
const HOOKS = [
  'guard: { on: PreToolUse, run: ./guard.sh, timeout: 30 }',
  "push: { use: gate, with: { block: { command: '^git push' } } }",
  "keys: { use: gate, with: { block: { path: '**/*.pem' } } }",
  "spin: { use: gate, with: { block: { command: '^spin (a+)+$' } } }",
];
const MANY = Array.from({ length: 4000 }, (_, index) => `out/${index}/a.o`).join(' ');
const LINES = [
  'ls',
  'git push',
  'slow-no',
  'slow-yes',
  `rm -f ${MANY}`,
  `rm -f ${MANY} a.pem`,
  `spin ${'a'.repeat(60)}!`,
];
const ROUNDS = fc.sample(fc.array(fc.constantFrom(...LINES), { minLength: 5, maxLength: 5 }), {
  ...SEEDED,
  numRuns: 9,
});
const ACCIDENTS = ['none', 'a full disk', 'a kill'];

test('with kills and a full disk, no call gets another decision than its own, or a denial that says why', async () => {
  const cold = recording({ 'guard.sh': GUARD }, { resident: false }).apply(`hooks:\n  ${HOOKS.join('\n  ')}\n`);
  const alone = new Map();
  for (const line of LINES) alone.set(line, reasonOf(await finished(cold.launch('PreToolUse', bash(line)))));
  expect([...alone.values()].map(Boolean)).toEqual([false, true, true, false, false, true, true]);

  const box = residentWith(HOOKS, { 'guard.sh': GUARD });
  let cutShort = 0;
  for (const [round, picked] of ROUNDS.entries()) {
    const accident = ACCIDENTS[round % ACCIDENTS.length];
    box.client.dismiss();
    box.client.warm();
    const { resident } = box.client;
    if (accident === 'a full disk') expect(box.exec('prlimit', [`--pid=${resident}`, '--fsize=0']).code).toBe(0);
    const lines = [...picked, 'slow-no', 'ls'];
    const calls = lines.map((line) => ask(box, 'PreToolUse', bash(line)));
    if (accident === 'a kill') await Promise.race(calls).then(() => process.kill(resident, 'SIGKILL'));
    for (const [at, reason] of (await Promise.all(calls)).map(reasonOf).entries()) {
      if (accident === 'a kill' && reason?.includes('hookctl stopped before it had answered')) cutShort += 1;
      else expect(reason, `round ${round}, ${accident}: ${lines[at].slice(0, 20)}`).toBe(alone.get(lines[at]));
    }
  }
  expect(cutShort).toBeGreaterThan(0);
  expect(answerers(box).filter((who) => who === 'resident').length).toBeGreaterThan(ROUNDS.length);
  await endSession(box);
});

test("a slow gate does not time out another call's guard", async () => {
  const guard = `guard: { on: PreToolUse, match: Read, run: 'touch began; sleep 0.8; echo No. >&2; exit 2', timeout: 3 }`;
  const box = residentWith([guard, ...HOOKS.slice(1)]);
  const guarded = ask(box, 'PreToolUse', { tool_name: 'Read', tool_input: { file_path: 'a' } });
  await until(() => box.exists('began'));
  const slow = [0, 1].map(() => ask(box, 'PreToolUse', bash(LINES.at(-1))));
  expect(reasonOf(await guarded)).toBe('[guard]: No.');
  for (const result of await Promise.all(slow)) expect(reasonOf(result)).toContain('Simplify the regex');
  await endSession(box);
});

test('on a full disk, a hook that outlasts the watchdog twice still blocks', async () => {
  const box = residentWith([`slow: { on: Stop, run: 'sleep 7; echo Go on. >&2; exit 2' }`]);
  box.client.warm();
  expect(box.exec('prlimit', [`--pid=${box.client.resident}`, '--fsize=0']).code).toBe(0);
  const { reason, systemMessage } = JSON.parse((await ask(box, 'Stop')).stdout);
  expect([reason, systemMessage]).toEqual(['[slow]: Go on.', expect.stringContaining('could not be recorded')]);
  await endSession(box);
});
