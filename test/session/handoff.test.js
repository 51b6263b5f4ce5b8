import { expect, test } from 'vitest';
import { Agent, agentWith, bash, mcp, touching } from '../builtins/agent.js';
import { sandbox } from '../support/sandbox.js';

const TOKEN = `ghp_${'a'.repeat(36)}`;

function workedSession() {
  const verify = {
    block: { tool: 'mcp__support__refund' },
    until: { tool: 'mcp__support__get' },
    same: 'id',
    reason: 'Verify.',
  };
  const agent = agentWith(
    {
      recall: { use: 'recall', with: { notes: 'notes.md' } },
      verify: { use: 'gate', with: verify },
      tested: { use: 'gate', with: { block: { command: '^npm publish' }, until: { command: '^npm test' } } },
      script: { on: 'PreToolUse', match: 'WebFetch', run: 'exit 2' },
    },
    { 'a.js': '1', 'notes.md': `Charged twice.\x1b[2J ${TOKEN}` },
  );
  agent.start();
  agent.denial(mcp('refund', { id: 'C-1' }));
  agent.ran(mcp('get'), { id: 'C-1' });
  agent.denial(bash(`npm publish --token ${TOKEN}`));
  agent.denial({ tool_name: 'WebFetch' });
  agent.ran(touching('Write', 'a.js'));
  return agent;
}

test('it sums a session up for someone who cannot see the transcript', () => {
  const { box } = workedSession();
  const { stdout } = box.must('handoff');
  for (const part of [
    '# Handoff from session session-1',
    '## Files written\n- a.js',
    '## Gates still closed\n- tested: waits for a command matching /^npm test/',
    '- WebFetch. Blocked by the hook "script".\n- Bash npm publish --token <secret>. Blocked by the gate "tested"',
    '- mcp__support__refund {"id":"C-1"}. Blocked by the gate "verify": Verify.',
    '## Gates passed\n- verify: verified id = C-1',
    'Charged twice.\\x1b[2J <secret>',
  ])
    expect(stdout).toContain(part);

  expect(JSON.parse(box.must('handoff', 'sess', '--json').stdout)).toMatchObject({
    session: 'session-1',
    gates: [
      { id: 'verify', open: true, passes: [{ values: { id: 'C-1' } }] },
      { id: 'tested', open: false },
    ],
    files: { written: ['a.js'], changed: [] },
    blocked: [{ hook: 'script', reason: null }, { hook: 'tested' }, { hook: 'verify' }],
    problems: [],
  });
});

test('it says what it does not know', () => {
  const agent = workedSession();
  agent.box.write({ [agent.stateFile('gate-verify.json')]: '{', [agent.stateFile('refusals.json')]: '' });
  expect(agent.box.must('handoff').stdout).toMatch(
    /## Not known\n- .*"verify" is damaged.*\n- .*blocked calls is damaged/,
  );
  expect(agent.box.apply({ version: 3 }).must('handoff').stdout).toContain('Files were not tracked');
});

/** A stand-in for a client, which starts sessions and prints what each is told. */
function withClient(starts, client = 'claude') {
  const agent = new Agent(sandbox().apply({ clients: { claude: {}, [client]: {} } }));
  const { box } = agent;
  agent.start();
  const start = ([id, prefix = '']) =>
    `echo '${JSON.stringify(box.payload('SessionStart', { session_id: id }))}' | ${prefix} sh .hookctl/run ${client} SessionStart; echo`;
  return box.write({ [client]: ['#!/bin/sh', ...starts.map(start), 'touch started'].join('\n') });
}

test('run --from reaches only the session that it started, once, with no built-in in the baseline', () => {
  const box = withClient([['stranger', 'env -u HOOKCTL_HANDOFF'], ['new'], ['cleared']]);
  const { stdout, stderr } = box.must('run', '--from', 'session-1', '--', './claude');
  expect(stdout.split('\n').map((line) => line.includes('# Handoff from session session-1'))).toEqual([
    false,
    true,
    false,
    false,
  ]);
  expect(stderr).toBe('');
});

test('it also reaches a client whose hooks run in a daemon, without the environment of the launcher', () => {
  const box = withClient([['new', 'env -u HOOKCTL_HANDOFF'], ['later']], 'codex');
  const { stdout } = box.must('run', '--from', 'session-1', '--', './codex');
  expect(stdout.split('\n').map((line) => line.includes('# Handoff'))).toEqual([true, false, false]);
});

test('a handoff that no session took is reported, and does not wait for a later one', () => {
  const box = withClient([]);
  expect(box.must('run', '--from', 'session-1', '--', './claude').stderr).toContain('the handoff was not delivered');
  expect(box.snapshot(`${box.state}/handoffs`)).toEqual({});
});

test('an unknown session is an error, and starts nothing', () => {
  const box = withClient([]);
  for (const args of [
    ['handoff', 'nope'],
    ['run', '--from', 'nope', '--', './claude'],
  ])
    expect(box.hookctl(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining('No session "nope"') });
  expect(box.exists('started')).toBe(false);
});
