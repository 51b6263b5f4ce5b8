import { expect, test } from 'vitest';
import { Agent, agentWith, bash } from '../builtins/agent.js';

const states = [
  { id: 1, description: 'Test', when: { command: '^npm test' }, next: 2 },
  { id: 2, description: 'Review', next: 3 },
  { id: 3, description: 'Document', when: { path: 'docs/**' }, next: 4, skippable: true },
  { id: 4, description: 'Sign off' },
];
const flow = { use: 'workflow', with: { start: { skill: 'release' }, states } };

function running(hooks = { release: flow }) {
  const agent = agentWith(hooks);
  agent.start();
  agent.prompt('/release');
  return agent;
}

test('status draws the run with its current state marked', () => {
  const agent = running();
  agent.ran(bash('npm test'));
  agent.box.must('workflow', 'enter', '2');
  expect(agent.box.must('workflow', 'status').stdout).toBe(`release: running, in state 2
  ✓ 1  Test (done)
       by a command matching /^npm test/; then 2
  ▶ 2  Review (current)
       by running \`hookctl workflow enter 2\`; then 3
  ○ 3  Document (next, skippable)
       by a change to docs/**; then 4
  ○ 4  Sign off (next)
       by running \`hookctl workflow enter 4\`; ends the run
`);
  const { session, workflows } = JSON.parse(agent.box.must('workflow', 'status', '--json').stdout);
  expect([session, workflows]).toMatchObject(['session-1', [{ id: 'release', status: 'running', current: '2' }]]);
});

test('status draws the rules before any session', () => {
  expect(agentWith({ release: flow }).box.must('workflow', 'status').stdout).toMatch(
    /^release: idle until \/release\n {2}· 1/,
  );
});

test('enter takes only a state that is next and has no when', () => {
  const agent = running();
  const enter = (id) => agent.box.hookctl('workflow', 'enter', id);
  const refused = (text) => ({ code: 2, stdout: '', stderr: expect.stringContaining(text) });
  expect(['2', '1', '9'].map(enter)).toEqual(
    ['cannot be entered now', 'is entered only when', 'There is no state 9'].map(refused),
  );
  agent.ran(bash('npm test'));
  expect(enter('2').code).toBe(0);
  expect(enter('4').stderr).toContain('is complete');
  // The dispatcher then sees the agent's call, and has nothing to add.
  expect(agent.ran(bash('hookctl workflow enter 4'))).toEqual({});
  expect(enter('2')).toEqual(refused('has not been started'));
});

test('the user hears of a reset, once', () => {
  const agent = running();
  agent.box.must('workflow', 'reset');
  expect(agent.ran(bash('hookctl workflow reset'))).toEqual({
    message: expect.stringContaining('"release" was reset'),
  });
  expect(agent.denial(bash('hookctl workflow enter 4'))).toBeUndefined();
  expect(agent.box.must('log').stdout).toContain('the workflow was reset');
  expect(agent.box.must('workflow', 'reset').stderr).toContain('has no run to reset');
});

test('with several live sessions it needs one named, unless it runs inside one', () => {
  const { box } = running();
  new Agent(box, 'other').start();
  expect(box.hookctl('workflow', 'reset')).toMatchObject({ code: 2, stderr: expect.stringContaining('--session') });
  expect(box.must('workflow', 'status', '--session', 'oth').stdout).toContain('idle');
  expect(box.must('workflow', 'status', { env: { CLAUDE_CODE_SESSION_ID: 'session-1' } }).stdout).toContain('running');
});

test('with several workflows, commands name one', () => {
  const agent = running({ release: flow, audit: flow });
  expect(agent.ran(bash('npm test')).context).toContain('`hookctl workflow enter 2 --workflow audit`');
  expect(agent.box.hookctl('workflow', 'enter', '2').stderr).toContain(
    'Name a workflow with --workflow: release, audit',
  );
  expect(agent.box.hookctl('workflow', 'status', '--workflow', 'audti').stderr).toContain('Did you mean "audit"?');
  agent.failed(bash('hookctl workflow enter 2 --workflow=audit'));
  expect(agent.box.must('workflow', 'status').stdout).toMatch(
    /release: running, in state 1.*audit: running, in state 2/s,
  );
});

test('with no workflow it says how to add one', () => {
  expect(agentWith({}).box.hookctl('workflow', 'status')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"use: workflow"'),
  });
});
