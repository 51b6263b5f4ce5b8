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
  ['timed out', (agent, call) => agent.failed(call, 'MCP error -32001: Request timed out'), false],
  ['lost its server', (agent, call) => agent.failed(call, 'MCP error -32000: Connection closed'), false],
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

test.each([
  [Number.POSITIVE_INFINITY, 'infinite'],
  [-1, '0 or more'],
])('a max of %d is refused', (max, message) => {
  const baseline = `hooks: { a: { use: gate, with: { block: { tool: Bash }, limit: { max: ${max > 0 ? '.inf' : max} } } } }`;
  expect(refusalOf(baseline)).toContain(message);
});

test('a sum of shell commands is refused', () => {
  const options = { block: { command: '^deploy' }, limit: { sum: 'amount', max: 1 } };
  expect(refusalOf({ hooks: { a: { use: 'gate', with: options } } })).toContain('no field to add up');
});

const DEPLOYS = { block: { command: '^deploy' }, limit: { max: 3 } };

test('each run of a command counts, and a line that does not show how many there are is denied', () => {
  const agent = gate({ ...DEPLOYS, limit: { max: 0 } });
  const lines = {
    'for e in a b c d; do deploy $e; done': 4,
    'for i in {1..200}; do deploy; done': 200,
    'for e in a a; do for i in {1..3}; do deploy; done; done': 6,
    'E="a b"; for e in $E; do deploy $e; done': 2,
    'd() { deploy "$1"; }; d a; d b; d c': 3,
    'all() { for e; do deploy $e; done; }; all a b': 2,
    'for e in a b; do bash -c "deploy $e"; done': 2,
    'E=(a b c d); for e in "${E[@]}"; do deploy $e; done': 4,
    'deploy {a,b}': 1,
  };
  const counted = Object.keys(lines).map((line) => [line, Number(/to (\d+),/.exec(agent.denial(bash(line)))?.[1])]);
  expect(Object.fromEntries(counted)).toEqual(lines);
  const open = [
    'echo a b c d | xargs -n1 deploy',
    'ls | xargs -I{} sh -c "deploy {}"',
    'until deploy; do sleep 1; done',
    'for ((i = 0; i < 9; i++)); do deploy; done',
    'for e in $(cat list); do deploy $e; done',
    'for e in envs/*; do deploy $e; done',
    'E=(a b); for e in "${E[@]}"; do deploy $e; done',
    'find . -name "*.env" -exec deploy {} \\;',
    'again() { deploy || again; }; again',
    'parallel deploy ::: a b c d',
    'watch deploy',
  ];
  const roomy = gate(DEPLOYS);
  expect(open.filter((line) => !roomy.denial(bash(line))?.includes('one by one'))).toEqual([]);
});

test.each([
  ['for e in a b c; do deploy $e; done', 'Exit code 1', false],
  ['for e in a b c; do deploy $e || exit 1; done', 'Exit code 1', false],
  ['deploy a', 'Command timed out after 2m 0s', true],
])('a failure of %j, with %j, stays in the total and in the handoff', (line, error, hasRoom) => {
  const agent = gate(DEPLOYS);
  agent.start();
  agent.denial(bash(line));
  agent.failed(bash(line), error);
  expect([agent.denial(bash('deploy; deploy; deploy')), !agent.denial(bash('deploy'))]).toEqual([
    expect.stringContaining('the limit is 3'),
    hasRoom,
  ]);
  expect(agent.box.must('handoff').stdout).toMatch(/calls that were made.*\n.*deploy.*may have taken effect/);
});

test('a command that only prints the word timeout, and fails, does not count', () => {
  const agent = gate({ ...DEPLOYS, limit: { max: 1 } });
  agent.denial(bash('deploy'));
  agent.failed(bash('deploy'), 'Exit code 2\nusage: deploy [--timeout SECONDS] TARGET');
  expect(agent.denial(bash('deploy prod'))).toBeUndefined();
});

test.each([
  ['deploy; if ($LASTEXITCODE -ne 0) { exit 1 }', false],
  ['1..9 | ForEach-Object { deploy }', true],
  ['foreach ($e in $all) { deploy $e }', true],
  ['$d = { deploy }; & $d; & $d', true],
])('in PowerShell, %j cannot be counted: %s', (command, isDenied) => {
  expect(Boolean(gate(DEPLOYS).denial({ tool_name: 'PowerShell', tool_input: { command } }))).toBe(isDenied);
});

test('the handoff lists a guarded call that timed out under a gate without a limit, and not one that was refused', () => {
  const agent = gate({ block: REFUNDS.block, until: { command: '^check' } });
  agent.start();
  agent.ran(bash('check'));
  agent.failed(refund(1), 'Request timed out');
  agent.failed(refund(2), 'No such order');
  const { done } = JSON.parse(agent.box.must('handoff', '--json').stdout);
  expect(done).toMatchObject([{ call: expect.stringContaining('"amount":1'), isUncertain: true }]);
});
