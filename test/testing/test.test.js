import { expect, test } from 'vitest';
import { problemIds, repeat, start } from '../doctor/support.js';
import { ADVISES, ADVISES_NOTHING, auditTable } from '../evidence/sqlite.js';
import { bash, recorded, sandbox } from '../support/sandbox.js';

const trials = (box, ...args) => JSON.parse(box.hookctl('test', ...args, '--json').stdout).trials;

test("explains each hook's verdict in order, and shows the reply that the client would get", () => {
  const box = sandbox().apply(`
hooks:
  guard: { on: PreToolUse, match: Bash, run: grep -q 'git push' && echo No pushing >&2 && exit 2; exit 0 }
  edits: { on: PreToolUse, match: Edit, run: "true" }
  chatty: { on: PreToolUse, run: echo hello }
`);
  const { stdout } = box.must('test', 'PreToolUse', '--set', 'tool_input.command=git push');

  expect(stdout).toMatch(
    /guard {2}blocked {2}\d+ ms, exit 2\n.*deny\n.*reason +\[guard\]: No pushing\n {2}chatty {2}ok.*\n.*unread +hello/,
  );
  expect(stdout).toContain('edits  skipped: it matches only Edit');
  expect(JSON.parse(stdout.trim().split('\n').at(-1))).toEqual(box.fire('PreToolUse', bash('git push')).reply);
  expect(trials(box, 'guard')[0]).toMatchObject({ hooks: [{ id: 'guard', outcome: 'ok' }], reply: null });
});

test('exits 1 for a crash, a void reply or missing evidence, and records no run', () => {
  const box = sandbox({ 'reply.json': { hookSpecificOutput: {} } }).apply(`
hooks:
  crash: { on: Stop, run: echo boom >&2; exit 3 }
  void: { on: Stop, run: cat reply.json }
  silent: { on: Stop, run: "true", expect: { file: out.log } }
  writes: { on: Stop, run: date > out.log, expect: { file: out.log } }
`);
  expect(box.hookctl('test', 'crash')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/code 3.*stderr +boom/s),
  });
  expect(box.hookctl('test', 'void')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('hookEventName must be "Stop"'),
  });
  expect(box.hookctl('test', 'silent')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('out.log: NOT seen'),
  });
  expect(box.must('test', 'writes').stdout).toContain('out.log: seen');
  expect(box.runs()).toEqual([]);
});

test('a row that a test wrote is no evidence', () => {
  const box = auditTable(sandbox({ 'advice.cjs': ADVISES_NOTHING })).apply(
    'hooks:\n  advice: { on: PreToolUse, run: ./advice.cjs, expect: { sqlite: audit.db, table: dispatches, column: advice } }',
  );
  start(box);
  repeat(3, () => box.fire('PreToolUse', bash('ls')));
  box.write({ 'advice.cjs': ADVISES });
  expect(box.must('test', 'advice').stdout).toContain('dispatches.advice in audit.db: seen');
  expect(problemIds(box)).toEqual(['output-missing']);
  box.fire('PreToolUse', bash('ls'));
  expect(problemIds(box)).toEqual([]);
});

test('the sample of each event has the fields that the real client sends', () => {
  const samples = {
    PreToolUse: 'PreToolUse.Bash',
    PostToolUse: 'PostToolUse.Bash',
    SessionStart: 'SessionStart.startup',
    SessionEnd: 'SessionEnd.other',
  };
  const events =
    `Setup SessionStart InstructionsLoaded UserPromptExpansion PreSkillShellCommand UserPromptSubmit PreToolUse
    PermissionRequest PostToolUse PostToolUseFailure PostToolBatch SubagentStart SubagentStop TaskCreated TaskCompleted
    MessageDisplay Notification ConfigChange CwdChanged FileChanged PreModelSwitch PostModelSwitch PreCompact PostCompact
    Interrupt Stop StopFailure SessionEnd`.split(/\s+/);
  const incidental = /^(effort|model|context_\w+|prompt_cache_warm|cache_ttl|estimated_\w+|pricing)$/;
  const box = sandbox().apply(`hooks:\n  any: { on: [${events}], run: "true" }`);
  const ran = trials(box, 'any');

  expect(ran.map(({ event }) => event)).toEqual(events);
  for (const { event, payload, hooks } of ran) {
    const real = Object.keys(recorded('claude', samples[event] ?? event)).filter((key) => !incidental.test(key));
    expect(Object.keys(payload), event).toEqual(expect.arrayContaining(real));
    expect(hooks).toMatchObject([{ outcome: 'ok' }]);
  }
});

test.each([
  ['Edit|Write', 'Edit'],
  ['mcp__github__.*', 'mcp__github__sample'],
  ['^mcp__(a|b)__get$', 'mcp__a__get'],
  ['Task', 'Agent'],
])('a hook that matches %s gets a call of %s', (match, tool) => {
  const box = sandbox().apply(`hooks:\n  a: { on: PostToolUse, match: '${match}', run: "true" }`);
  expect(trials(box, 'a')).toMatchObject([{ subject: tool, hooks: [{ outcome: 'ok' }] }]);
});

test("a built-in answers from the session's state, which the test leaves as it was", () => {
  const box = sandbox().apply(`
hooks:
  tested:
    use: gate
    with: { block: { command: ^npm publish }, until: { command: ^npm test }, reason: Run the tests first. }
`);
  const publish = () =>
    trials(box, 'PreToolUse', '--set', 'tool_input.command=npm publish', '--session', 'session-1')[0].hooks[0];
  start(box, 'session-1');
  expect(publish()).toMatchObject({ outcome: 'blocked', reasons: [expect.stringContaining('Run the tests first.')] });

  box.must('test', 'tested', '--set', 'tool_input.command=npm test', '--session', 'session-1');
  expect(publish().outcome).toBe('blocked');
  box.fire('PostToolUse', {
    ...recorded('claude', 'PostToolUse.Bash'),
    ...box.payload('PostToolUse'),
    ...bash('npm test'),
  });
  expect(publish().outcome).toBe('ok');
});

test("a script runs at the root, with the settings' env, and is not given a live session's id unasked", () => {
  const box = sandbox({ 'sub/x': '' }).apply(`
clients: { claude: { settings: { env: { MODE: strict } } } }
hooks:
  show: { on: SessionStart, run: 'echo "$PWD $MODE $HOOKCTL_TEST $CLAUDE_CODE_SESSION_ID"' }
`);
  start(box, 'live');
  expect(box.must('test', 'show', { cwd: 'sub' }).stdout).toContain(`${box.root} strict 1 hookctl-test`);
  expect(box.must('test', 'show', '--session', 'live').stdout).toContain('strict 1 live');
});

test('a payload is laid over the sample, and its event picks the event', () => {
  const box = sandbox().apply('hooks:\n  a: { on: [PreToolUse, PostToolUse], run: cat > got.json }');
  const input = JSON.stringify({ hook_event_name: 'PostToolUse', tool_name: 'Write' });
  box.must('test', 'a', '--payload', '-', '--set', 'tool_input.size=3', '--set', 'tool_input.content=3', { input });
  expect(box.json('got.json')).toMatchObject({
    tool_input: { size: 3, content: '3' },
    tool_response: { type: 'create' },
  });
});

test.each([
  [['gaurd'], 'Did you mean "guard"?'],
  [['Stop'], 'No hook of the baseline runs on Stop'],
  [['guard', '--on', 'Stop'], 'The hook runs on PreToolUse'],
  [['guard', '--payload', 'bad.json'], 'bad.json:1:8: not valid JSON'],
  [['guard', '--payload', 'none.json'], 'no such file'],
  [['guard', '--set', 'command'], 'FIELD=VALUE'],
  [['guard', '--match', 'Edit'], 'No hook ran'],
  [['guard', '--session', 'nope'], 'No session "nope"'],
])('test %j is refused', (args, message) => {
  const box = sandbox({ 'bad.json': '{"a":1,}' }).apply(
    'hooks:\n  guard: { on: PreToolUse, match: Bash, run: "true" }',
  );
  expect(box.hookctl('test', ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test('a hook whose matcher is in the wrong case is not given a tool of that name', () => {
  const box = sandbox().apply({ hooks: { usage: { on: 'PostToolUse', match: 'bash', run: 'true' } } });
  expect(box.hookctl('test', 'usage')).toMatchObject({ code: 2, stdout: expect.stringContaining('matches only bash') });
});

test('a direct hook is run apart from the chain and without its variables, as the client runs it', () => {
  const reply = { hookSpecificOutput: { hookEventName: 'PreToolUse', updatedInput: { command: 'deploy' } } };
  const box = sandbox({ 'reply.json': reply }).apply(`
hooks:
  rewrite: { on: PreToolUse, run: 'printenv HOOKCTL_CLIENT >&2; cat reply.json', parallel: true }
  gate: { use: gate, with: { block: { command: ^deploy } } }
  crash: { on: Stop, run: exit 3 }
`);
  const [{ hooks }] = trials(box, 'PreToolUse', '--match', 'Bash');
  expect(hooks.map(({ id, outcome, stderr }) => [id, outcome, stderr])).toEqual([
    ['rewrite', 'ok', undefined],
    ['gate', 'ok', undefined],
  ]);
  expect(box.hookctl('test', 'crash')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/crash {2}failed .*exit 3, direct\n.*would get no reply/s),
  });
});
