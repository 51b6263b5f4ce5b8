import { expect, test } from 'vitest';
import { Agent, bash } from '../builtins/agent.js';
import { finished, SETTINGS, sandbox } from '../support/sandbox.js';

function lifecycle(files) {
  const box = sandbox(files, { name: "my project's $HOME" });
  box.must('init', '--template', 'lifecycle');
  const log = (name) => box.lines(`.hookctl/logs/session-1/${name}.jsonl`).map((line) => JSON.parse(line));
  return { box, agent: new Agent(box), log };
}

const SUBAGENT = { tool_name: 'Agent', tool_input: { prompt: 'Look.' }, prompt_id: 'p1' };

test('of six subagents asked for together three start, and one more when one has stopped', async () => {
  const { box, agent } = lifecycle();
  const replies = await Promise.all(Array.from({ length: 6 }, () => finished(box.launch('PreToolUse', SUBAGENT))));
  expect(replies.filter(({ stdout }) => stdout.includes('limit of 3 subagents at once'))).toHaveLength(3);
  for (const agent_id of ['a', 'b', 'c']) agent.send('SubagentStart', { agent_id, agent_type: 'Explore' });
  agent.send('SubagentStop', { agent_id: 'compaction', agent_type: '' });
  expect(agent.denial(SUBAGENT)).toBeDefined();
  agent.send('SubagentStop', { agent_id: 'b', agent_type: 'Explore' });
  expect(agent.denial(SUBAGENT)).toBeUndefined();
});

test('subagents are limited for each turn, and cannot nest', () => {
  const { box, agent } = lifecycle();
  box.apply(box.read('.hookctl/baseline.yaml').replace('--per-turn 8', '--per-turn 1'));
  expect(agent.denial(SUBAGENT, { agent_id: 'a' })).toContain('may not start another');
  expect(agent.denial(SUBAGENT)).toBeUndefined();
  expect(agent.denial(SUBAGENT)).toContain('a turn is reached');
  expect(agent.denial(SUBAGENT, { prompt_id: 'p2' })).toBeUndefined();
});

test('hookctl test uses up no place of a real subagent', () => {
  const { box, agent, log } = lifecycle();
  box.apply(box.read('.hookctl/baseline.yaml').replace('--at-once 3', '--at-once 1'));
  agent.start();
  box.must('test', 'subagent-limits', '--session', 'session-1');
  expect(log('subagents')).toHaveLength(1);
  expect([agent.denial(SUBAGENT), agent.denial(SUBAGENT)]).toEqual([undefined, expect.stringContaining('at once')]);
});

test('its cases leave no logs behind', () => {
  const { box } = lifecycle();
  const before = box.snapshot();
  box.must('test', '--cases');
  expect(box.snapshot()).toEqual(before);
});

test('the audit has failed commands too', () => {
  const { agent, log } = lifecycle();
  agent.ran(bash('echo "a\nb"'));
  agent.failed(bash('false'));
  expect(log('commands')).toMatchObject([{ command: 'echo "a\nb"' }, { command: 'false', error: 'Exit code 1' }]);
});

test("usage counts this turn's messages, each once", () => {
  const { box, agent, log } = lifecycle();
  const said = (id, output_tokens) => ({ type: 'assistant', message: { id, usage: { output_tokens }, content: [] } });
  const lines = [
    { type: 'user', promptId: 'p0' },
    said('old', 100),
    { type: 'user', promptId: 'p1' },
    said('a', 1),
    said('a', 7),
    said('b', 5),
  ];
  box.write({ '~/transcript.jsonl': `${lines.map((line) => JSON.stringify(line)).join('\n')}\n{"type":"assi` });
  agent.send('Stop', { prompt_id: 'p1' });
  expect(log('usage')).toMatchObject([{ turn: 'p1', output: 12 }]);
});

test('the user is warned of another model and of unstaged changes, and of nothing else', () => {
  const { box, agent } = lifecycle({ [SETTINGS]: { model: 'opus[1m]' } });
  expect(agent.send('Stop', { model: 'claude-opus-5-6' }).message).toBeUndefined();
  box.git('init', '-q');
  box.git('add', '.');
  expect(agent.send('Stop', { model: 'claude-opus-5-6' }).message).toBeUndefined();
  box.write({ 'new.js': '' });
  expect(agent.send('Stop', { model: 'claude-haiku-5' }).message).toMatch(
    /not yet reviewed: 1\..*\n.*runs on claude-haiku-5/,
  );
});

test('without hookctl its scripts still run, also for a client that does not name the project', () => {
  const { box, log } = lifecycle();
  box.remove('.hookctl/run');
  const env = { CLAUDE_PROJECT_DIR: undefined };
  expect(box.occur('PreToolUse', { ...SUBAGENT, agent_id: 'a' }, { env }).said).toContain('may not start another');
  expect(box.occur('Stop', {}, { env }).results.filter(({ code }) => code !== 0)).toEqual([]);
  expect([log('usage').length, box.lines('.hookctl/logs/notifications.log').length]).toEqual([1, 1]);
});
