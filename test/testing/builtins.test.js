import { expect, test } from 'vitest';
import { agentWith, bash } from '../builtins/agent.js';

const trial = ({ box }, ...args) => box.must('test', ...args, '--session', 'session-1').stdout;
const onCommand = (agent, event, command) => trial(agent, event, '--set', `tool_input.command=${command}`);

test("hookctl test explains each of a gate's verdicts, and opens no gate", () => {
  const agent = agentWith({
    rule: { use: 'gate', with: { block: { command: '^ship' }, until: { command: '^check' } } },
  });
  agent.start();
  expect(onCommand(agent, 'PreToolUse', 'ls')).not.toContain('systemMessage');
  expect(onCommand(agent, 'PreToolUse', 'ls')).toContain(
    'lets this call pass. It blocks only a command matching /^ship/',
  );
  expect(onCommand(agent, 'PostToolUse', 'check | tail')).toMatch(/is now closed.*its output was piped/);
  expect(onCommand(agent, 'PostToolUse', 'check')).toContain('is now open');
  expect(onCommand(agent, 'PreToolUse', 'ship')).toContain('It opens once this has succeeded');
  agent.ran(bash('check'));
  expect(onCommand(agent, 'PreToolUse', 'ship')).toContain('is open: a command matching /^check/ has succeeded');
});

test('a gate with long patterns does not recite them for a call that passes', () => {
  const command = ['aws', 'gcloud', 'az', 'doctl'].map(
    (program) => `^${program} (.* )?(delete|destroy|terminate)( |$)`,
  );
  const agent = agentWith({ rule: { use: 'gate', with: { block: { command } } } });
  agent.start();
  expect(onCommand(agent, 'PreToolUse', 'ls')).toContain('lets this call pass. No pattern under "block" matches it.');
});

test('hookctl test deletes no trace', () => {
  const agent = agentWith({ done: { use: 'wrap-up', with: { traces: 'trace' } } }, { trace: '' });
  agent.start();
  expect(trial(agent, 'Stop')).toContain('Every trace is fresh');
  expect(agent.box.exists('trace')).toBe(true);
});
