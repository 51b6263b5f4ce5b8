import { expect, test } from 'vitest';
import { finished } from '../support/sandbox.js';
import { agentWith, bash, mcp, refusalOf } from './agent.js';

const REFUNDS = {
  block: { tool: 'mcp__support__process_refund' },
  limit: { sum: 'amount', max: 500, per: ['order_id'] },
};
const gate = (options, others) => agentWith({ total: { use: 'gate', with: options }, ...others });

let calls = 0;
const refund = (amount, order_id = 'O-1') => ({
  ...mcp('process_refund', { order_id, amount }),
  tool_use_id: `call-${++calls}`,
});

/** Whether the call was made. */
function tries(agent, call) {
  const isDenied = agent.denial(call);
  if (!isDenied) agent.ran(call);
  return !isDenied;
}

test('a total holds for each order, and the handoff lists what was done', () => {
  const agent = gate(REFUNDS);
  agent.send('SessionStart', { source: 'startup', session_title: 'Order one' });
  const made = [refund(400), refund(400), refund(400, 'O-2'), refund(-400), refund('99.9'), refund(0.1), refund(0.01)];
  expect(made.map((call) => tries(agent, call))).toEqual([true, false, true, true, true, true, false]);
  expect(agent.denial(refund(200, 'O-2'))).toContain(
    'amount for {"order_id":"O-2"} from 400 to 600, and the limit is 500',
  );
  const { stdout } = agent.box.must('handoff', 'order one');
  expect(stdout).toMatch(/calls that were made.*\n.*"amount":0.1/);
  expect(stdout).toContain('{"order_id":"O-1"} is 500, of at most 500');
  expect(JSON.parse(agent.box.must('handoff', '--json').stdout).done).toHaveLength(5);
});

test('a call that cannot be added up is denied', () => {
  const agent = gate(REFUNDS);
  expect(agent.denial(refund('$600'))).toContain('amount must be a number');
  expect(agent.denial(refund(5, ' '))).toContain('must name its order_id');
});

test('of calls at the same time, only as many pass as fit', async () => {
  const { box } = gate(REFUNDS);
  const results = await Promise.all(Array.from({ length: 8 }, () => finished(box.launch('PreToolUse', refund(150)))));
  expect(results.filter(({ stdout }) => !stdout.includes('deny'))).toHaveLength(3);
});

test.each([
  ['failed', (agent, call) => agent.failed(call), true],
  ['returned an error', (agent, call) => agent.ran(call, {}, { tool_response: { isError: true } }), true],
  ['was interrupted', (agent, call) => agent.failed({ ...call, is_interrupt: true }), false],
  ['is under way', () => {}, false],
])('after a call that %s, the next one passes: %s', (_name, end, passes) => {
  const agent = gate(REFUNDS);
  const first = refund(400);
  agent.denial(first);
  end(agent, first);
  expect(tries(agent, refund(400))).toBe(passes);
});

test('a call that never ran does not count', () => {
  const other = { use: 'gate', with: { block: { ...REFUNDS.block, input: { amount: 444 } } } };
  const agent = gate(REFUNDS, { other });
  expect(agent.denial(refund(444))).toContain('"other"');
  expect(agent.denial(refund(400), { prompt_id: 'first' })).toBeUndefined();
  expect(agent.denial(refund(400), { prompt_id: 'second' })).toBeUndefined();
});

test('without sum it counts, beside a prerequisite, and only in its own session', () => {
  const agent = gate({ block: { command: '^deploy' }, until: { command: '^check' }, limit: { max: 2 } });
  expect(agent.denial(bash('deploy'))).toContain('It opens once');
  agent.ran(bash('check'));
  const lines = ['deploy a; deploy b; deploy c', 'deploy a', 'ls', 'deploy b', 'deploy c'];
  expect(lines.map((line) => tries(agent, bash(line)))).toEqual([false, true, true, true, false]);
  expect(agent.denial(bash('deploy'), { session_id: 'another' })).not.toContain('limit');
});

test('damaged totals close the gate', () => {
  const agent = gate(REFUNDS);
  tries(agent, refund(1));
  agent.box.remove(agent.stateFile('limit-total.json'));
  expect(agent.denial(refund(1))).toContain('damaged or lost');
});

test('a limit without max is refused', () => {
  expect(refusalOf({ hooks: { a: { use: 'gate', with: { ...REFUNDS, limit: { sum: 'amount' } } } } })).toContain('max');
});
