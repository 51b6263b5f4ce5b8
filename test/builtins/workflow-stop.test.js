import { expect, test } from 'vitest';
import { SETTINGS, sandbox } from '../support/sandbox.js';
import { Agent, bash, refusalOf } from './agent.js';

const states = [
  { id: 1, description: 'Test', when: { command: '^npm test' }, next: 2 },
  { id: 2, description: 'Publish', when: { command: '^npm publish' } },
];

function session(options, { others, files } = {}) {
  const agent = new Agent(sandbox(files).apply({ hooks: { ship: { use: 'workflow', with: options }, ...others } }));
  const stop = (fields) => agent.send('Stop', { prompt_id: 'p1', stop_hook_active: false, ...fields });
  return { agent, stop, again: () => stop({ stop_hook_active: true }) };
}

test('mustFinish blocks from the first state to the last', () => {
  const { agent, stop, again } = session({ states, mustFinish: true });
  expect(stop()).toEqual({});
  agent.ran(bash('npm test'));
  expect(stop()).toEqual({
    decision: 'block',
    reason: expect.stringMatching(/not finished.*state 1 \(Test\).*What may follow: 2 \(Publish\)/),
  });
  agent.ran(bash('npm publish'));
  expect(again()).toEqual({});
});

test('it lets go after maxBlocks, tells the user, and holds the next turn again', () => {
  const files = { 'rules.json': { start: { skill: 'ship' }, states, mustFinish: true } };
  const { agent, stop, again } = session({ rules: 'rules.json', maxBlocks: 2 }, { files });
  agent.prompt('/ship');
  expect([stop().decision, again().decision]).toEqual(['block', 'block']);
  expect(again()).toEqual({
    message: expect.stringContaining('let the turn end after 2 blocks, with its run at its start'),
  });
  expect(stop({ prompt_id: 'p2' }).decision).toBe('block');
  agent.ran(bash('hookctl workflow reset'));
  expect(again()).toEqual({});
});

test('a damaged record holds no turn', () => {
  const { agent, stop } = session({ states, mustFinish: true });
  agent.ran(bash('npm test'));
  agent.box.write({ [agent.stateFile('workflow-ship.json')]: '{' });
  expect(stop()).toEqual({ message: expect.stringContaining('has lost its state') });
});

test('without it the user is told, unless another hook keeps the turn going', () => {
  const others = { lint: { on: 'Stop', run: '[ ! -e dirty ] || { echo Lint. >&2; exit 2; }' } };
  const { agent, stop } = session({ states }, { others });
  agent.ran(bash('npm test'));
  expect(stop()).toEqual({ message: expect.stringContaining('"ship" is not finished. The turn ended') });
  agent.box.write({ dirty: '' });
  expect(stop().message).toBeUndefined();
});

test.each([
  [true, states],
  [false, [states[0], { ...states[1], next: 1 }]],
])('it listens to Stop only if a run can finish: %s', (hasEntry, states) => {
  expect('Stop' in session({ states }).agent.box.json(SETTINGS).hooks).toBe(hasEntry);
});

test.each([
  ['mustFinish: true', ', next: 1', /:5: no run can finish/],
  ['maxBlocks: 2', '', /:5: "maxBlocks" has no meaning without "mustFinish: true"/],
])('%s is an error where it would do nothing', (option, next, message) => {
  const rules = `      ${option}\n      states: [{ id: 1, description: Test${next} }]\n`;
  expect(refusalOf(`hooks:\n  ship:\n    use: workflow\n    with:\n${rules}`)).toMatch(message);
});

test('a state that waits lets the turn end, and the run goes on in the next', () => {
  const asking = [
    { ...states[0], waits: true },
    { ...states[1], next: 3 },
    { id: 3, description: 'Tell' },
  ];
  const { agent, stop } = session({ states: asking, mustFinish: true });
  agent.ran(bash('npm test'));
  expect(stop()).toEqual({});
  agent.ran(bash('npm publish'));
  expect(stop({ prompt_id: 'p2' }).decision).toBe('block');
});
