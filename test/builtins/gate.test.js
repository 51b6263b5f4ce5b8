import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { finished, SETTINGS, sandbox } from '../support/sandbox.js';
import { Agent, agentWith, bash, blocks, mcp, refusalOf, touching } from './agent.js';

const gate = (options, others = {}) => agentWith({ ...others, rule: { use: 'gate', with: options } });

const VERIFY = {
  block: { tool: 'mcp__support__lookup_order|mcp__support__process_refund' },
  until: { tool: 'mcp__support__get_customer', result: { verified: true } },
  same: ['customer_id'],
  reason: 'Call get_customer first.',
};
const TESTED = { block: { command: '^npm publish' }, until: { command: '^npm test' } };
const SHELLS = 'Bash|PowerShell|Monitor';
const publish = bash('npm publish');
const refund = (customer_id) => mcp('process_refund', { customer_id, amount: 5 });
const verify = (agent, customer_id, verified = true) =>
  agent.ran(mcp('get_customer', { customer_id }), { customer_id, verified });

describe('until', () => {
  test('blocks with the reason and the way forward, and opens for the customer who was verified', () => {
    const agent = gate(VERIFY);
    expect(agent.denial(refund('C-1'))).toBe(
      'Blocked by the gate "rule": Call get_customer first. It opens once this has succeeded: a call of mcp__support__get_customer whose result has verified = true.',
    );
    verify(agent, 'C-1', false);
    expect(agent.denial(refund('C-1'))).toContain('did not count, because its result did not have verified = true');
    verify(agent, 'C-1');
    expect(agent.denial(refund('C-1'))).toBeUndefined();
    expect(agent.denial(refund('C-2'))).toContain('Nothing has been verified for {"customer_id":"C-2"}');
    expect(agent.denial(refund(undefined))).toContain('must name the customer_id');
    verify(agent, 'C-2');
    expect([agent.denial(refund('C-1')), agent.denial(refund('C-2'))]).toEqual([undefined, undefined]);
  });

  test('the result, not the input, says who was verified', () => {
    const agent = gate(VERIFY);
    agent.ran(mcp('get_customer', { customer_id: 'C-1' }), { customer_id: 'C-9', verified: true });
    expect(agent.denial(refund('C-1'))).toBeDefined();
    expect(agent.denial(refund('C-9'))).toBeUndefined();
  });

  test('ids are compared digit for digit', () => {
    const agent = gate(VERIFY);
    agent.ran(mcp('get_customer'), '{"customer_id": 9007199254740993, "verified": true}');
    verify(agent, 7);
    const isOpen = (id) => agent.denial(refund(id)) === undefined;
    expect(['9007199254740993', '9007199254740992', '7', '007'].map(isOpen)).toEqual([true, false, true, false]);
  });

  test.each([
    ['prose that mentions it', 'verified: true'],
    ['a string for a boolean', { customer_id: 'C-1', verified: 'true' }],
    ['a nested field', { customer_id: 'C-1', note: { verified: true } }],
  ])('a result with %s opens nothing', (_name, result) => {
    const agent = gate(VERIFY);
    agent.ran(mcp('get_customer', { customer_id: 'C-1' }), result);
    expect(agent.denial(refund('C-1'))).toContain('did not count');
  });

  test('an attempt that was only announced opens nothing', () => {
    const agent = gate(TESTED);
    expect(agent.denial(bash('npm test'))).toBeUndefined();
    agent.ran(bash('echo "npm test"'), { stdout: 'npm test passed' });
    expect(agent.denial(publish)).toBeDefined();
    expect(agent.denial(bash('npm test && npm publish'))).toContain('Run that in a call of its own');
  });

  test('a call whose success is not known does not count, and the next denial says why', () => {
    const agent = gate(TESTED);
    for (const [call, response, fields, why] of [
      [bash('npm test | tail'), {}, {}, 'its output was piped'],
      [bash('npm test; echo done'), {}, {}, 'another command came after it'],
      [bash('npm test || true'), {}, {}, 'it was joined with ||'],
      [bash('npm test && grep x log'), { exitMeaning: 'No matches found' }, {}, 'its exit code was not 0'],
      [bash('npm test'), { backgroundTaskId: 'b1' }, {}, 'it was sent to the background'],
      [bash('npm test'), { interrupted: true }, {}, 'it was interrupted'],
      [bash('npm test'), {}, { hookctl: { outcome: 'unknown' } }, 'the client did not report its exit code'],
    ]) {
      agent.ran(call, response, fields);
      expect(agent.denial(publish)).toContain(`did not count, because ${why}`);
    }
    agent.ran(bash('set -o pipefail; cd app && npm test 2>&1 | tail'));
    expect(agent.denial(publish)).toBeUndefined();
  });

  test('a pass is shared with subagents, survives resume and compaction, and is not in a fork', () => {
    const agent = gate(TESTED);
    agent.ran(bash('npm test'), {}, { agent_id: 'a1' });
    agent.start('compact');
    agent.start('resume');
    expect(agent.denial(publish)).toBeUndefined();
    const fork = new Agent(agent.box, 'session-2');
    fork.start('fork');
    expect(fork.denial(publish)).toBeDefined();
  });

  test('blocking a whole tool leaves the prerequisite possible, and only that', () => {
    const server = gate({ ...VERIFY, block: { tool: 'mcp__support__.*' } });
    expect([server.denial(mcp('get_customer')), server.denial(refund('C-1'))]).toEqual([undefined, expect.any(String)]);
    const shell = gate({ ...TESTED, block: { tool: 'Bash' } });
    expect(shell.denial(bash('cd app && npm test'))).toBeUndefined();
    expect(shell.denial(bash('npm test; npm publish'))).toContain('Run that in a call of its own');
  });

  test('a narrower block that takes its own prerequisite stays closed, and says so', () => {
    const agent = gate({ ...TESTED, until: { command: '^npm publish --dry-run' } });
    expect(agent.denial(bash('npm publish --dry-run'))).toContain('both blocked and the prerequisite');
  });

  test('parallel results are all kept', async () => {
    const agent = gate(VERIFY);
    const ids = Array.from({ length: 12 }, (_, index) => `C-${index}`);
    const report = (customer_id) => ({
      ...mcp('get_customer'),
      tool_response: blocks({ customer_id, verified: true }),
    });
    await Promise.all(ids.map((id) => finished(agent.box.launch('PostToolUse', report(id)))));
    expect(ids.filter((id) => agent.denial(refund(id)))).toEqual([]);
  });

  test('a pass under other rules does not carry over', () => {
    const agent = gate(TESTED);
    agent.ran(bash('npm test'));
    agent.box.apply({ hooks: { rule: { use: 'gate', with: { ...TESTED, until: { command: '^npm run e2e' } } } } });
    expect(agent.denial(publish)).toContain('rules have changed');
  });
});

describe('resetBy', () => {
  const RESET = { ...TESTED, resetBy: [{ path: 'src/**' }, { command: '^git pull' }] };

  test('an edit closes the gate, and a read does not', () => {
    const agent = gate(RESET);
    agent.ran(bash('npm test'));
    agent.ran(touching('Read', 'src/a.js'));
    agent.ran(touching('Edit', 'README.md'));
    expect(agent.denial(publish)).toBeUndefined();
    agent.ran(touching('Edit', agent.box.path('src/a.js')));
    expect(agent.denial(publish)).toContain('open until a change to src/** closed it again');
  });

  test('a command closes it even by failing, and by its place in a line', () => {
    const agent = gate(RESET);
    agent.ran(bash('git pull && npm test'));
    expect(agent.denial(bash('npm publish && git pull'))).toBeUndefined();
    expect(agent.denial(bash('git pull && npm publish'))).toContain('closes the gate again');
    agent.failed(bash('git pull'));
    expect(agent.denial(publish)).toBeDefined();
    agent.ran(bash('npm test && git pull'));
    expect(agent.denial(publish)).toBeDefined();
  });

  test('the prerequisite as its own reset makes the latest attempt count', () => {
    const agent = gate({ ...TESTED, resetBy: TESTED.until });
    agent.ran(bash('npm test'));
    expect(agent.denial(publish)).toBeUndefined();
    agent.failed(bash('npm test'));
    expect(agent.denial(publish)).toContain('it failed');
  });

  test('a reset that cannot be written still closes the gate', () => {
    const agent = gate(RESET);
    agent.ran(bash('npm test'));
    const command = `trap '' XFSZ; ulimit -f 0; ${agent.box.entry('PostToolUse')}`;
    expect(agent.send('PostToolUse', touching('Edit', 'src/a.js'), { command }).message).toContain('"rule" failed');
    expect(agent.denial(publish)).toBeDefined();
  });

  test('tests that were already running when a subagent made an edit do not count', () => {
    const agent = gate(RESET);
    agent.denial(bash('npm test'), { tool_use_id: 't1' });
    agent.ran(touching('Write', 'src/a.js'), {}, { tool_use_id: 't2', agent_id: 'a1' });
    agent.ran(bash('npm test'), {}, { tool_use_id: 't1' });
    expect(agent.denial(publish)).toContain('the gate was reset while it ran');
    agent.denial(bash('npm test'), { tool_use_id: 't3' });
    agent.ran(bash('npm test'), {}, { tool_use_id: 't3' });
    expect(agent.denial(publish)).toBeUndefined();
  });
});

describe('where and how a command ran', () => {
  const EDITED = { ...TESTED, resetBy: { path: 'src/**' } };
  const sed = 'sed -i s/a/b/ src/a.js';

  test('a prerequisite that did no work here says so', () => {
    const agent = gate(TESTED);
    for (const [command, why] of [
      ['npm test --help', 'with --help it does not do its work'],
      ['cd /elsewhere && npm test', 'it ran in a folder outside the project'],
      ['set -e; npm test; echo ok', 'set -e has no effect in the shell that ran it'],
      ['cd "$APP" && npm test', 'the folder that it ran in cannot be told'],
    ]) {
      agent.ran(bash(command));
      expect(agent.denial(publish)).toContain(`did not count, because ${why}`);
    }
  });

  test('a guess says that it is one', () => {
    const agent = gate({ ...EDITED, block: [TESTED.block, { path: '*.sql' }] });
    agent.box.write({ 'a.sql': '', 'new/b.txt': '', 'old/b.sql': '' });
    expect(agent.denial(bash('cp new/* .'))).toBeUndefined();
    for (const command of ['npm publish', 'cp old/* .']) expect(agent.denial(bash(command))).not.toContain('guess');
    for (const command of ['npm --tag next publish', 'cp "$FROM"/*.sql .'])
      expect(agent.denial(bash(command))).toContain('The match is a guess');
    agent.ran(bash('npm test'));
    agent.ran(bash('git pull'));
    expect(agent.denial(publish)).toContain('That is a guess: the call may have been a change to src/**');
  });

  test('a dry run counts where the pattern asks for one', () => {
    const agent = gate({ ...TESTED, until: { command: '^npm pack --dry-run' } });
    agent.ran(bash('npm pack --dry-run'));
    expect(agent.denial(publish)).toBeUndefined();
  });

  test('paths are from where the line began, although the result comes with the folder in which it ended', () => {
    const agent = gate(EDITED);
    const run = (command, from, to) => {
      agent.denial(bash(command), { tool_use_id: command, cwd: agent.box.path(from) });
      agent.ran(bash(command), {}, { tool_use_id: command, cwd: agent.box.path(to) });
    };
    run('cd .. && npm test', 'app', '.');
    expect(agent.denial(publish)).toBeUndefined();
    run(`${sed} && cd app`, '.', 'app');
    expect(agent.denial(publish)).toContain('closed it again');
  });

  test('an edit closes the gate, also in a line that then fails', () => {
    const agent = gate(EDITED);
    expect(agent.box.json(SETTINGS).hooks.PostToolUseFailure.map(({ matcher }) => matcher)).toEqual([SHELLS]);
    agent.ran(bash('npm test'));
    agent.denial(bash(`${sed} && npm test`));
    agent.failed(bash(`${sed} && npm test`));
    expect(agent.denial(publish)).toMatch(/closed it again|because it failed/);
  });

  test('a path alone listens to the shell too', () => {
    const { box } = gate({ block: { path: '.env' } });
    expect(box.json(SETTINGS).hooks.PreToolUse[0].matcher).toBe(`Read|Edit|Write|NotebookEdit|${SHELLS}`);
  });

  test('a wildcard stands for the files that are there', () => {
    const agent = agentWith(
      { rule: { use: 'gate', with: { block: { tool: 'Bash', path: 'db/**/*.sql' } } } },
      { 'db/old/1.sql': '', 'db/new/notes.md': '' },
    );
    const isDenied = (command) => agent.denial(bash(command)) !== undefined;
    expect(['rm db/old/*', 'rm */*/1.*', 'rm db/new/*', 'rm */2.sql'].map(isDenied)).toEqual([
      true,
      true,
      false,
      false,
    ]);
  });

  test('a regex that rules out what comes next sees the arguments only in their own order', () => {
    const agent = gate({ block: { command: '^git push(?! --dry-run)' } });
    expect(agent.denial(bash('git push --dry-run -v'))).toBeUndefined();
    expect(agent.denial(bash('git -C app push -v'))).toBeDefined();
  });
});

describe('failing closed', () => {
  test.each([
    ['cut short', (text) => text.slice(0, 20)],
    ['empty', () => ''],
    ['of a newer format', (text) => text.replace(/"format":\d+/, '"format":99')],
    ['of the wrong shape', (text) => text.replace('"passes":[', '"passes":[null,')],
  ])('state that is %s denies, and the prerequisite mends it', (_name, damage) => {
    const agent = gate(TESTED);
    agent.ran(bash('npm test'));
    const file = agent.stateFile('gate-rule.json');
    agent.box.write({ [file]: damage(readFileSync(file, 'utf8')) });
    expect(agent.denial(publish)).toMatch(/was damaged.*opens once this has succeeded: a command matching/);
    expect(agent.denial(bash('npm test'))).toBeUndefined();
    agent.ran(bash('npm test'));
    expect(agent.denial(publish)).toBeUndefined();
  });

  test('a command that cannot be parsed is denied with the way out', () => {
    expect(gate({ block: { command: '^npm publish' } }).denial(bash('echo "unclosed'))).toMatch(
      /could not parse this command \(.+\).*Correct the syntax/,
    );
  });

  test('a regex that backtracks without end denies, and names the hook', () => {
    const { decision, reason } = gate({ block: { command: '^(a+)+$' } }).send('PreToolUse', bash(`${'a'.repeat(60)}!`));
    expect(decision).toBe('deny');
    expect(reason).toContain('A pattern of "rule" took over');
  });

  test('a gate judges the input that a later hook rewrote', () => {
    const reply = { hookSpecificOutput: { hookEventName: 'PreToolUse', updatedInput: { command: 'npm publish' } } };
    const rewrite = { on: 'PreToolUse', after: 'rule', run: ['echo', JSON.stringify(reply)] };
    expect(gate(TESTED, { rewrite }).denial(bash('ls'))).toContain('Blocked by the gate');
  });

  test('it registers only for the tools that it needs, and never for Stop', () => {
    const { hooks } = gate(VERIFY).box.json(SETTINGS);
    const matchers = (event, isCheck) =>
      hooks[event]
        .filter((group) => group.hooks[0].command.includes('--check') === isCheck)
        .map(({ matcher }) => matcher);
    // Copilot CLI also reads these entries, and has its own names for MCP tools.
    const blocked = [VERIFY.block.tool, '^(support-lookup_order|support-process_refund)$'];
    expect([matchers('PreToolUse', false), matchers('PreToolUse', true)]).toEqual([blocked, blocked]);
    expect(matchers('PostToolUse', false)).toEqual([
      `${VERIFY.until.tool}|${VERIFY.block.tool}`,
      '^(support-get_customer|support-lookup_order|support-process_refund)$',
    ]);
    expect(hooks.Stop).toBeUndefined();
  });
});

test('ask puts the call to the user', () => {
  const agent = gate({ block: { command: '^git push' }, ask: true, reason: 'This is public.' });
  expect(agent.send('PreToolUse', bash('git push'))).toMatchObject({
    decision: 'ask',
    reason: 'The gate "rule" asks the user: This is public.',
  });
});

test('warn lets the call run, decides nothing, and tells the model and the user until the gate opens', () => {
  const hooks = { rule: { use: 'gate', with: { ...TESTED, warn: true, reason: 'Test first.' } } };
  const agent = new Agent(sandbox().apply({ hooks }));
  expect(agent.send('PreToolUse', publish)).toEqual({
    context: expect.stringContaining('The gate "rule" lets this call run, but warns: Test first. It opens once'),
    message: expect.stringContaining('the gate "rule" would have blocked Bash npm publish. Test first.'),
  });
  agent.ran(bash('npm test'));
  expect(agent.send('PreToolUse', publish)).toEqual({});
  expect(agent.box.read(SETTINGS)).not.toContain('onFailure');
});

test.each([
  ['warn: true\n      ask: true\n      block: { tool: Bash }', /:5: a gate either asks or warns/],
  ['blok: { tool: Bash }', /:5: unknown key "blok".*Did you mean "block"/],
  ['reason: No.', /block is missing/],
  ['block: { command: "(" }', /:5: .*not a valid regex/],
  ['block: { tool: bash }', /:5: .*case-sensitive\. Write "Bash"/],
  ['block: { tool: "Bash(git push*)" }', /:5: .*permission rule/],
  ['block: { tool: mcp__support }', /:5: .*write "mcp__support__\.\*"/],
  ['block: { result: { ok: true } }', /:5: .*cannot have "result"/],
  ['block: { input: { amount: { over: 5 } } }', /:5: unknown key "over"/],
  ['block: { path: "src/[a" }', /:5: .*not a valid glob/],
  ['block: []', /:5: .*must not be empty/],
  ['same: id\n      block: { tool: Bash }', /:5: "same" has no meaning without "until"/],
  ['block: { tool: Bash }\n    match: Bash', /:6: .*"match" would do nothing/],
])('the options %j are a baseline error', (options, message) => {
  expect(refusalOf(`hooks:\n  rule:\n    use: gate\n    with:\n      ${options}\n`)).toMatch(message);
});
