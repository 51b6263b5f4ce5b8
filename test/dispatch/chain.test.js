import { describe, expect, test } from 'vitest';
import { EVENT_NAMES, rulesOf } from '../../src/model/events.ts';
import { bash, recorded, recording, SETTINGS } from '../support/sandbox.js';

const prints = (reply) => ['echo', JSON.stringify(reply)];
const preTool = (fields) => prints({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...fields } });
const decides = (permissionDecision, permissionDecisionReason) =>
  preTool({ permissionDecision, permissionDecisionReason });
const logs = (name, first = '') => `${first}echo ${name} >> order.log`;

/** A sandbox whose hooks all run on one event. */
function chain(on, hooks) {
  const specs = Object.entries(hooks).map(([id, spec]) => [id, { on, ...(spec.run ? spec : { run: spec }) }]);
  return recording().apply({ hooks: Object.fromEntries(specs) });
}

describe('order', () => {
  test('before and after bind, and a cleanup hook is last wherever it is written', () => {
    const box = chain('Stop', {
      sweep: { run: logs('sweep'), cleanup: true },
      usage: { run: logs('usage'), after: 'notify' },
      notify: logs('notify'),
      first: { run: logs('first'), before: ['notify'] },
    });
    box.fire('Stop');
    expect(box.lines('order.log')).toEqual(['first', 'notify', 'usage', 'sweep']);
  });

  test('ids that look like numbers keep their file order', () => {
    const box = recording().apply(
      `hooks:\n${['b', '20', '3'].map((id) => `  ${id}: { on: Stop, run: ${logs(id)} }\n`).join('')}`,
    );
    box.fire('Stop');
    expect(box.lines('order.log')).toEqual(['b', '20', '3']);
  });

  test('parallel neighbours run together, and the next hook waits for both', () => {
    const meets = (own, other) => ({
      run: logs(own, `touch ${own}; until [ -e ${other} ]; do sleep 0.02; done; `),
      parallel: true,
      timeout: 30,
    });
    const box = chain('Stop', {
      a: meets('a', 'b'),
      b: meets('b', 'a'),
      c: { run: logs('c'), parallel: true, after: 'a' },
    });
    box.fire('Stop');
    expect(box.lines('order.log').join('')).toMatch(/^(ab|ba)c$/);
  });

  test('a cleanup hook learns whether the event was blocked', () => {
    const box = chain('PreToolUse', {
      guard: '! grep -q push || exit 2',
      sweep: { run: logs('"[$HOOKCTL_BLOCKED]"'), cleanup: true },
    });
    box.fire('PreToolUse', bash('git push'));
    box.fire('PreToolUse', bash('ls'));
    expect(box.lines('order.log')).toEqual(['[1]', '[]']);
  });
});

describe('replies', () => {
  test('every hook runs after a deny; the strictest decision wins, with all reasons and contexts in order', () => {
    const box = chain('PreToolUse', {
      a: decides('deny', 'first'),
      b: decides('allow', 'fine by me'),
      c: preTool({ permissionDecision: 'ask', permissionDecisionReason: 'second', additionalContext: 'one' }),
      d: 'echo third >&2; exit 2',
      e: preTool({ additionalContext: 'two' }),
    });
    const { code, reply } = box.fire('PreToolUse', bash('ls'));
    expect(code).toBe(0);
    expect(reply).toEqual({
      hookSpecificOutput: {
        hookEventName: 'PreToolUse',
        permissionDecision: 'deny',
        permissionDecisionReason: 'first\nsecond\n[d]: third',
        additionalContext: 'one\n\ntwo',
      },
    });
    expect(box.runs().map(({ outcome }) => outcome)).toEqual(['blocked', 'ok', 'ok', 'blocked', 'ok']);
  });

  test('mere output is no decision', () => {
    expect(chain('PreToolUse', { a: 'echo deny; echo block >&2' }).fire('PreToolUse', bash('ls'))).toMatchObject({
      code: 0,
      stdout: '',
    });
  });

  test('a rewritten input passes down the chain, but not to a parallel neighbour', () => {
    const box = chain('PreToolUse', {
      rewrite: { run: preTool({ updatedInput: { command: 'ls -l' } }), parallel: true },
      beside: { run: 'cat > beside.json', parallel: true },
      later: 'cat > later.json',
    });
    const { reply } = box.fire('PreToolUse', bash('ls'));
    expect([box.json('beside.json'), box.json('later.json')].map(({ tool_input }) => tool_input.command)).toEqual([
      'ls',
      'ls -l',
    ]);
    expect(reply.hookSpecificOutput).toEqual({ hookEventName: 'PreToolUse', updatedInput: { command: 'ls -l' } });
  });

  test.each([
    [
      'a wrong event name',
      prints({ hookSpecificOutput: { hookEventName: 'Stop', permissionDecision: 'deny' } }),
      'hookEventName',
    ],
    ['a null field', prints({ decision: 'block', systemMessage: null }), '"systemMessage" must be a string'],
    ['an unknown decision', prints({ decision: 'deny' }), '"decision" must be'],
    ['two objects', 'echo {} {}', 'not one valid JSON object'],
    ['half a reply', `echo '{"decision":"block"'`, 'cut short'],
    ['a stray line', `echo hi; echo '{"decision":"block"}'`, 'other text'],
    ['a decision at the top level', prints({ permissionDecision: 'deny' }), 'outside hookSpecificOutput'],
  ])('%s voids that reply alone, and the user is told', (_, run, why) => {
    const { reply } = chain('PreToolUse', { bad: run, good: decides('ask', 'sure?') }).fire('PreToolUse', bash('ls'));
    expect(reply.hookSpecificOutput.permissionDecision).toBe('ask');
    expect(reply.systemMessage).toContain('"bad"');
    expect(reply.systemMessage).toContain(why);
  });

  test('a block by exit 2 names its hook and its script', () => {
    const box = chain('PreToolUse', { guard: 'sh hooks/no-push.sh' }).write({
      'hooks/no-push.sh': 'echo No. >&2; exit 2',
    });
    const { permissionDecisionReason } = box.fire('PreToolUse', bash('ls')).reply.hookSpecificOutput;
    expect(permissionDecisionReason).toBe('[guard, no-push.sh]: No.');
  });

  test("every hook's terminal sequence reaches the client", () => {
    const box = chain('Stop', { a: prints({ terminalSequence: 'A' }), b: prints({ terminalSequence: 'B' }) });
    expect(box.fire('Stop').reply).toEqual({ terminalSequence: 'AB' });
  });

  test("a field that is newer than hookctl passes through, but not beside another hook's block", () => {
    const newer = prints({ future: 1, hookSpecificOutput: { hookEventName: 'UserPromptSubmit', later: [2] } });
    const replyOf = (hooks) => chain('UserPromptSubmit', hooks).fire('UserPromptSubmit', { prompt: 'Go.' }).reply;
    expect(replyOf({ newer })).toMatchObject({ future: 1, hookSpecificOutput: { later: [2] } });
    expect(replyOf({ newer, guard: prints({ decision: 'block', reason: 'No.' }) })).toEqual({
      decision: 'block',
      reason: 'No.',
    });
    expect(replyOf({ own: prints({ decision: 'block', reason: 'No.', future: 1 }) })).toMatchObject({ future: 1 });
  });

  test('a Stop block keeps its reason, and stays apart from continue: false', () => {
    const box = chain('Stop', {
      a: prints({ decision: 'block', reason: 'one' }),
      b: 'echo two >&2; exit 2',
      c: prints({ continue: false, stopReason: 'halt' }),
    });
    expect(box.fire('Stop').reply).toEqual({
      decision: 'block',
      reason: 'one\n[b]: two',
      continue: false,
      stopReason: 'halt',
    });
  });

  test('PreCompact text stays plain', () => {
    expect(chain('PreCompact', { a: 'echo one', b: 'echo two' }).fire('PreCompact', { trigger: 'auto' }).stdout).toBe(
      'one\n\ntwo',
    );
  });

  test('context past the cap goes whole to a file that the model is told about', () => {
    const many = (letter) => ['echo', letter.repeat(6000)];
    const box = chain('UserPromptSubmit', { a: many('A'), b: many('B'), c: 'echo short' });
    const { additionalContext } = box.fire('UserPromptSubmit').reply.hookSpecificOutput;
    expect(additionalContext.length).toBeLessThanOrEqual(10_000);
    expect(additionalContext).toContain(`${'A'.repeat(6000)}\n\nshort`);
    expect(box.read(/\/\S+\.md$/.exec(additionalContext)[0])).toBe(`${'B'.repeat(6000)}\n`);
  });
});

describe('what a hook gets', () => {
  test("the client's bytes, environment and folder", () => {
    const box = chain('Stop', { a: 'cat > stdin; echo "$MINE $NODE_EXTRA_CA_CERTS $PWD" > env' }).write({
      'sub/keep': '',
    });
    const input = '{ "session_id":"s",  "big": 12345678901234567890 }\n';
    box.fire('Stop', {}, { input, cwd: 'sub', env: { MINE: 'kept', NODE_EXTRA_CA_CERTS: '/certs.pem' } });
    expect(box.read('sub/stdin')).toBe(input);
    expect(box.read('sub/env')).toBe(`kept /certs.pem ${box.path('sub')}\n`);
  });

  test.each([
    ['Bash', ['Bash'], ['BashOutput', 'bash']],
    ['Edit, Write', ['Edit', 'Write'], ['NotebookEdit']],
    ['Edit|mcp__.*', ['NotebookEdit', 'mcp__a__b'], ['Read']],
    ['Task', ['Agent'], ['TaskStop']],
    ['mcp__my-server', [], ['mcp__my-server__tool']],
  ])('the matcher %s takes %j and not %j', (match, taken, passed) => {
    const box = chain('PreToolUse', { guard: { run: 'exit 2', match } });
    const denied = [...taken, ...passed].filter((tool_name) => box.fire('PreToolUse', { tool_name }).stdout !== '');
    expect(denied).toEqual(taken);
  });

  test.each([
    ['hooks/a.sh one', 'root'],
    ['sh "hooks/a.sh" one', 'root'],
    ['X=1 env Y=2 sh -e ./hooks/a.sh one', 'root'],
    ['true && nice -n 5 hooks/a.sh one', 'root'],
    ['{project}/hooks/a.sh one', 'root'],
    [['sh', 'hooks/a.sh', 'one'], 'root'],
    [['${CLAUDE_PROJECT_DIR}/hooks/a.sh', 'one'], 'root'],
    ['cd . && hooks/a.sh one', 'sub'],
  ])('from a subfolder, %j runs the script of the %s folder', (run, which) => {
    const script = (name) => `#!/bin/sh\necho ${name} "$1" > ran\n`;
    const box = chain('Stop', { a: run }).write({ 'hooks/a.sh': script('root'), 'sub/hooks/a.sh': script('sub') });
    box.fire('Stop', {}, { cwd: 'sub' });
    expect(box.read('sub/ran')).toBe(`${which} one\n`);
  });

  test('every event of the client reaches its hook', () => {
    const box = chain(EVENT_NAMES, { all: 'cat > /dev/null' });
    for (const event of EVENT_NAMES) {
      const command = box.entry(event);
      expect(command.includes('--hook'), event).toBe(Boolean(rulesOf(event).unmerged));
      expect(box.fire(event, {}, { command }), event).toMatchObject({ code: 0, stdout: '', stderr: '' });
    }
    expect(box.runs().map(({ event }) => event)).toEqual(EVENT_NAMES);
  });
});

describe('standalone hooks', () => {
  test('output and exit code pass through untouched, and the run is recorded', () => {
    const box = chain('Stop', {
      alone: { run: 'printf "a\\001b\\n\\n"; echo oops >&2; exit 2', standalone: { asyncRewake: true } },
    });
    expect(box.json(SETTINGS).hooks.Stop).toMatchObject([{ hooks: [{ asyncRewake: true }, { asyncRewake: true }] }]);
    expect(box.fire('Stop')).toMatchObject({ code: 2, stdout: 'a\x01b\n\n', stderr: 'oops\n' });
    expect(box.runs()).toMatchObject([{ hook: 'alone', outcome: 'blocked' }]);
  });

  test('its own exit 75 is not taken for a block', () => {
    expect(chain('Stop', { alone: { run: 'exit 75', standalone: true } }).fire('Stop').code).toBe(1);
  });

  test('a fail-closed one denies when it crashes', () => {
    const box = chain('PreToolUse', {
      alone: { run: 'exit 3', standalone: { if: 'Bash(git *)' }, onFailure: 'block' },
    });
    expect(
      box.fire('PreToolUse', recorded('claude', 'PreToolUse.Bash')).reply.hookSpecificOutput.permissionDecision,
    ).toBe('deny');
  });
});
