import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { BASELINE, bash, recording } from '../support/sandbox.js';
import { Transcript } from '../support/transcript.js';

const TOKEN = `ghp_${'a1B2c3D4e5'.repeat(4).slice(0, 36)}`;
const HOOKS = `version: 3
hooks:
  no-deploy: { use: gate, with: { block: { command: ^deploy }, reason: Ask first. } }
  script: { on: PreToolUse, match: Bash, run: hooks/script.sh }
  hint: { on: UserPromptSubmit, run: echo Twelve bytes }
  flaky: { on: Stop, run: 'echo oops >&2; exit 1' }
`;
const SCRIPT = `#!/bin/sh\ngrep -q forbidden || exit 0\necho "Not with $(cat token)." >&2\nexit 2\n`;
const project = (baseline = HOOKS) => recording({ 'hooks/script.sh': SCRIPT, token: TOKEN }).apply(baseline);
const why = (box, ...args) => JSON.parse(box.must('why', '--json', ...args).stdout);

let calls = 0;

/** The client asks the hooks, and then records the call. */
function attempt(box, call, { session = 'session-1', agent, command } = {}) {
  const id = `toolu_why_${++calls}`;
  const fields = { session_id: session, transcript_path: new Transcript(box, session).path, agent_id: agent };
  const { reply } = box.fire('PreToolUse', { ...call, ...fields, tool_use_id: id }, command && { command });
  const reason = reply.hookSpecificOutput?.permissionDecisionReason;
  new Transcript(box, session, { agent }).call(call, { id, error: reason && `PreToolUse:Bash hook error: ${reason}` });
  return reason;
}

test('names the hook, its place, its reason and the call, newest first', () => {
  const box = project();
  attempt(box, bash('deploy one'));
  attempt(box, bash('ls'));
  attempt(box, bash('deploy two'), { agent: 'a1' });
  box.fire('Stop');

  const common = { time: expect.any(String), session: 'session-1', scope: 'project', file: BASELINE };
  const denied = { ...common, event: 'PreToolUse', hook: 'no-deploy', line: 3, tool: 'Bash' };
  expect(why(box).blocks).toMatchObject([
    { ...common, event: 'Stop', hook: 'flaky', line: 6, outcome: 'failed', reason: expect.stringMatching(/1\.\noops/) },
    { ...denied, reason: expect.stringContaining('Ask first.'), input: { command: 'deploy two' } },
    { ...denied, input: { command: 'deploy one' } },
  ]);
  expect(box.must('why').stdout).toMatch(
    /no-deploy {2}blocked {2}PreToolUse .*\n +call +Bash {2}deploy two\n +reason .*Ask first\.\n +declared +\S+yaml:3\n/,
  );
});

test("a script's quote of the call is not stored, and is filled in again from the transcript", () => {
  const box = project().write({
    'hooks/script.sh': `#!/usr/bin/env node
const { command } = JSON.parse(require('fs').readFileSync(0)).tool_input;
console.error('Never run git push, nor ' + command);
process.exit(2);
`,
  });
  attempt(box, bash(`curl $& zebra-crossing --token ${TOKEN}`));
  attempt(box, bash('git push'));
  const reasons = () => why(box).blocks.map(({ reason }) => reason.split('Never run ')[1]);
  expect(JSON.stringify(box.snapshot('~/.local'))).not.toContain('zebra');
  expect(reasons()).toEqual(['git push, nor git push', 'git push, nor curl $& zebra-crossing --token <secret>']);
  box.remove(new Transcript(box, 'session-1').path);
  expect(reasons()[1]).toBe("git push, nor <the call's command>");
});

test('a block by exit 2 names its hook; its reason is stored masked, and its call not at all', () => {
  const box = project();
  expect(attempt(box, bash(`forbidden zebra-crossing --token ${TOKEN}`))).toBe(
    `[script, script.sh]: Not with ${TOKEN}.`,
  );
  attempt(box, bash('deploy giraffe'));

  const stored = JSON.stringify(box.snapshot('~/.local'));
  expect(stored).toContain('Not with <secret>');
  expect(stored).not.toMatch(new RegExp(`zebra|${TOKEN}`));
  expect(box.read(`${box.state}/ledger/00000001.jsonl`)).not.toContain('giraffe');
  expect(why(box).blocks[1].input).toEqual({ command: 'forbidden zebra-crossing --token <secret>' });

  box.remove('~/.claude/projects');
  expect(why(box).blocks[1]).not.toHaveProperty('input');
  expect(box.must('why').stdout).toContain('transcript does not have this call');
  expect(box.hookctl('why', '--save', 'lost')).toMatchObject({ code: 2, stderr: expect.stringContaining('by hand') });
});

test('escape sequences in a call or a reason stay text', () => {
  const box = project().write({ token: '\x1b]0;title\x07' });
  attempt(box, bash('forbidden \x1b[2J'));
  for (const args of [[], ['--session', 'session-1']]) {
    const { stdout } = box.must('why', ...args);
    expect(stdout).toContain('forbidden');
    expect(stdout).not.toContain('\x1b');
  }
});

test('a hook that keeps failing does not push a block out of sight', () => {
  const box = project();
  attempt(box, bash('deploy'));
  for (let turn = 0; turn < 11; turn++) box.fire('Stop');
  expect(box.must('why').stdout).toMatch(/^flaky.*the same way 10 times\.\n\nno-deploy/s);
});

test('--session shows every event in time order, with outcome, time and context', () => {
  const box = project();
  box.fire('UserPromptSubmit', { prompt: 'Go.' });
  attempt(box, bash('deploy'));
  attempt(box, bash('forbidden'), { session: 'session-2' });

  const { events, blocks } = why(box, '--session', 'session-1');
  expect(events).toMatchObject([
    { event: 'UserPromptSubmit', hooks: [{ hook: 'hint', outcome: 'ok', ms: expect.any(Number), tokens: 3 }] },
    { event: 'PreToolUse', subject: 'Bash' },
  ]);
  expect(blocks.map(({ hook }) => hook)).toEqual(['no-deploy']);
  expect(box.must('why', '--session', 'session-1').stdout).toMatch(/hint +ok +\d.*~3 tokens.*call +Bash {2}deploy/s);
  expect(box.hookctl('why', '--session', 'session').stderr).toContain('Several sessions match');
  expect(box.hookctl('why', '--session', 'x')).toMatchObject({ code: 2, stderr: expect.stringContaining('"x"') });
});

test("shows the user's hooks, but only their blocks in this project", () => {
  const box = project();
  box.write({ '~/.config/hookctl/baseline.yaml': 'hooks: { mine: { on: PreToolUse, run: exit 2 } }' });
  box.must('apply', '--user');
  const entries = box.json('~/.claude/settings.json').hooks.PreToolUse.flatMap(({ hooks }) => hooks);
  const { command } = entries.find((entry) => entry.command.includes('run" claude'));
  attempt(box, bash('here'), { command });
  attempt(box.sibling('other'), bash('there'), { command, session: 'session-2' });
  expect(why(box).blocks).toMatchObject([{ hook: 'mine', scope: 'user', input: { command: 'here' } }]);
  expect(why(box, '--user').blocks).toHaveLength(2);
});

test('still explains when the hook is gone, the baseline is broken or the ledger is damaged', () => {
  const box = project();
  expect(box.must('why')).toMatchObject({ stdout: '', stderr: expect.stringContaining('No recorded hook') });
  attempt(box, bash('deploy'));
  const ledger = `${box.state}/ledger/00000001.jsonl`;
  box.write({ [ledger]: `{"v":1,"kind":"run","session":"session-1","error":"x"}\n{"torn\n${box.read(ledger)}` });
  for (const baseline of ['version: 3', 'broken: [']) {
    box.write({ [BASELINE]: baseline });
    expect(why(box).blocks).toMatchObject([{ hook: 'no-deploy', file: null, input: { command: 'deploy' } }]);
  }
});

/** A call that the hooks allow, and that then runs. */
function perform(box, call) {
  expect(attempt(box, call)).toBeUndefined();
  box.fire('PostToolUse', { ...call, tool_response: { stdout: '' } });
}

const gateWith = (rules) => ({ hooks: { rule: { use: 'gate', with: rules } } });
const TESTED = { block: { command: '^git push' }, until: { command: '^npm test' } };
const RESET = { ...TESTED, resetBy: { path: 'src/**' } };
const writing = (box, path, content) => ({ tool_name: 'Write', tool_input: { file_path: box.path(path), content } });

test("nothing that is stored quotes a call that closed a gate, failed to open it, or missed a workflow's state", () => {
  const states = [
    { id: 1, description: 'Lint', when: { command: '^lint' }, next: [2] },
    { id: 2, description: 'Push', when: { command: '^git push' } },
  ];
  const box = project({ hooks: { ...gateWith(RESET).hooks, flow: { use: 'workflow', with: { states } } } });
  perform(box, bash('npm test'));
  for (const command of ['echo zebra > src/zebra.js', 'cd /zebra && npm test', 'lint zebra | tail']) {
    perform(box, bash(command));
    attempt(box, bash('git push'));
    expect(JSON.stringify(box.snapshot('~/.local'))).not.toContain('zebra');
  }
  expect(JSON.stringify(why(box))).toMatch(/was piped.*outside the project.*closed it again/);
});

test.each([
  ['It was open until this closed it again: Bash echo zebra > src/a.', 'closed it again'],
  ['The last attempt (Bash npm test zebra (1)) did not count, because it failed.', 'because it failed'],
])('a remark of the first release loses its call: %s', (remark, kept) => {
  const box = project(gateWith(RESET));
  perform(box, bash('npm test | tail'));
  const file = `${box.state}/sessions/session-1/gate-rule.json`;
  box.write({ [file]: { ...box.json(file), format: 1, remark } });
  const reason = attempt(box, bash('git push'));
  expect([reason.includes(kept), reason.includes('zebra')]).toEqual([true, false]);
});

describe('--save', () => {
  const saved = (box) => {
    expect(box.must('why', '--save', 'it').stderr).toContain('Read the file before you commit it');
    return parse(box.read('.hookctl/tests/it.yaml')).cases[0].steps;
  };

  test('a block by resetBy gets the steps that opened and closed the gate, and fails without resetBy', () => {
    const box = project(gateWith(RESET));
    for (const call of [bash('ls'), bash('npm test'), bash('git push'), writing(box, 'src/a.js', 'mine'), bash('pwd')])
      perform(box, call);
    attempt(box, bash('git push'));
    expect(saved(box)).toEqual([
      { command: 'npm test' },
      { tool: 'Write', input: { file_path: 'src/a.js' } },
      { command: 'git push', expect: 'deny', by: 'rule' },
    ]);
    box.must('test', '--cases');
    expect(box.apply(gateWith(TESTED)).hookctl('test', '--cases').code).toBe(1);
  });

  test('a block by same gets the step that verified another value', () => {
    const box = project(gateWith({ block: { tool: 'mcp__a__pay' }, until: { tool: 'mcp__a__check' }, same: 'id' }));
    perform(box, { tool_name: 'mcp__a__check', tool_input: { id: 1 } });
    attempt(box, { tool_name: 'mcp__a__pay', tool_input: { id: 2 } });
    expect(saved(box).map(({ input }) => input)).toEqual([{ id: 1 }, { id: 2 }]);
  });

  test.each([
    [{ path: 'db.yml' }, undefined],
    [{ input: { content: { matches: 'host' } } }, 'host: db\npassword: MASKED-SECRET\n'],
  ])("under %j, a file's content is saved as %j", (block, content) => {
    const box = project(gateWith({ block }));
    attempt(box, writing(box, 'db.yml', 'host: db\npassword: Summer2024!\n'));
    expect(saved(box).map(({ input }) => input)).toEqual([{ file_path: 'db.yml', content }]);
    box.must('test', '--cases');
  });

  test('writes the newest block, without its secrets, as a case that fails once the guard is gone', () => {
    const box = project();
    attempt(box, bash(`deploy --token ${TOKEN} a, b`));
    box.fire('Stop');
    box.must('why', '--save', '../No deploy');
    expect(parse(box.read('.hookctl/tests/No-deploy.yaml')).cases).toEqual([
      {
        name: '../No deploy',
        steps: [{ command: 'deploy --token MASKED-SECRET a, b', expect: 'deny', by: 'no-deploy' }],
      },
    ]);
    box.must('test', '--cases');
    expect(box.hookctl('why', '--save', 'No deploy').stderr).toContain('exists already');
    box.must('remove', 'no-deploy');
    expect(box.hookctl('test', '--cases').code).toBe(1);
  });

  test('keeps a path relative, so that the case holds in a clone', () => {
    const box = project('hooks: { prod: { use: gate, with: { block: { tool: Write, path: prod/** } } } }');
    attempt(box, { tool_name: 'Write', tool_input: { file_path: box.path('prod/a.txt'), content: 'one\ntwo\n' } });
    box.must('why', '--save', 'prod');
    expect(box.read('.hookctl/tests/prod.yaml')).not.toContain(box.top);
    box.move('moved').must('test', '--cases');
  });

  test("takes the project's path out of a command too", () => {
    const box = project(gateWith({ block: { path: '.env' } }));
    attempt(box, bash(`cd ${box.root}/src && ls ${box.root}-old > ${box.root}/.env`));
    expect(saved(box)[0].command).toBe(`cd {project}/src && ls ${box.root}-old > {project}/.env`);
    box.move('moved').must('test', '--cases');
  });

  test("gives a workflow's case the earlier steps that it needs, and no others", () => {
    const box = project(`
hooks:
  release:
    use: workflow
    with:
      states:
        - { id: 1, description: Tag, when: { command: ^git tag }, next: [2] }
        - { id: 2, description: Publish, when: { command: ^npm publish }, next: [3] }
        - { id: 3, description: Announce, when: { command: ^announce } }
`);
    for (const command of ['ls', 'git tag v1', 'pwd', 'npm publish']) {
      attempt(box, bash(command));
      box.fire('PostToolUse', { ...bash(command), tool_response: { stdout: '' } });
    }
    expect(attempt(box, bash('git tag v2'))).toContain('release');
    box.must('why', '--save', 'twice');
    expect(parse(box.read('.hookctl/tests/twice.yaml')).cases[0].steps).toEqual([
      { command: 'git tag v1' },
      { command: 'npm publish' },
      { command: 'git tag v2', expect: 'deny', by: 'release' },
    ]);
  });
});
