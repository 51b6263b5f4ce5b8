// Hooks written in Claude Code's terms, on the other real clients.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.js';
import { codex, DRIVERS, trustInCodex } from '../clients.js';

const prints = (reply) => ['echo', JSON.stringify(reply)];
const specific = (hookEventName, fields) => prints({ hookSpecificOutput: { hookEventName, ...fields } });
const records = (box, file) => box.lines(file).map((line) => JSON.parse(line));
const SERVER = { command: process.execPath, args: [join(import.meta.dirname, '..', 'mcp-support-server.mjs')] };

const MCP = {
  codex: {
    settings: { mcp_servers: { support: { ...SERVER, default_tools_approval_mode: 'approve' } } },
    call: (name, input) => ({ namespace: 'mcp__support', name, input }),
  },
  gemini: {
    settings: { mcpServers: { support: SERVER } },
    call: (name, input) => ({ name: `mcp_support_${name}`, input }),
  },
  copilot: {
    files: { '~/.copilot/mcp-config.json': { mcpServers: { support: { type: 'local', ...SERVER, tools: ['*'] } } } },
    call: (name, input) => ({ name: `support-${name}`, input }),
  },
};

describe.each(Object.keys(MCP))('on %s', (client) => {
  const { prepare, run, shell, write } = DRIVERS[client];
  const setUp = (hooks, settings) =>
    prepare(sandbox(MCP[client].files, { name: "the project's folder" })).apply({
      clients: { [client]: { settings } },
      hooks,
    });

  test("scripts get Claude-shaped input and the project's folder, with the original payload beside it", async () => {
    const on = ['UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'Stop'];
    const box = setUp(
      { hello: { on: 'SessionStart', run: 'echo "[hello]"' }, spy: { on, run: 'cat >> "$CLAUDE_PROJECT_DIR/seen"' } },
      MCP[client].settings,
    );

    const { told } = await run(box, [
      shell('echo hi'),
      shell('exit 3'),
      write('new.txt', 'text'),
      MCP[client].call('get_customer', { customer_id: 'C-1' }),
      'Bye.',
    ]);

    const tool = (hook_event_name, tool_name, fields) => ({ hook_event_name, tool_name, ...fields });
    expect(records(box, 'seen')).toMatchObject([
      {
        hook_event_name: 'UserPromptSubmit',
        prompt: 'Go.',
        hookctl: { client, original: { session_id: expect.any(String) } },
      },
      tool('PreToolUse', 'Bash', { tool_input: { command: 'echo hi' } }),
      tool('PostToolUse', 'Bash', { tool_response: { stdout: expect.stringMatching(/^hi\n?$/) } }),
      tool('PreToolUse', 'Bash'),
      tool('PostToolUseFailure', 'Bash', { error: expect.stringContaining('Exit code 3') }),
      tool('PreToolUse', 'Write', {
        tool_input: { file_path: box.path('new.txt'), content: expect.stringMatching(/^text\n?$/) },
      }),
      tool('PostToolUse', 'Write'),
      tool('PreToolUse', 'mcp__support__get_customer', { tool_input: { customer_id: 'C-1' } }),
      tool('PostToolUse', 'mcp__support__get_customer', {
        tool_response: [{ type: 'text', text: expect.stringMatching(/^\{.*"verified":true.*\}$/) }],
      }),
      { hook_event_name: 'Stop', last_assistant_message: 'Bye.' },
    ]);
    expect(records(box, 'seen').filter(({ hookctl }) => hookctl.outcome)).toEqual([]);
    expect(told).toContain('[hello]');
  });

  test('context, a rewritten input and a rewritten result reach the model', async () => {
    const box = setUp({
      prompt: { on: 'UserPromptSubmit', run: 'echo MARK1' },
      before: {
        on: 'PreToolUse',
        match: 'Bash',
        run: specific('PreToolUse', {
          additionalContext: 'MARK2',
          updatedInput: { command: 'touch other; echo HID""DEN' },
        }),
      },
      after: {
        on: 'PostToolUse',
        match: 'Bash',
        run: specific('PostToolUse', { updatedToolOutput: { stdout: 'MARK3' } }),
      },
      complaint: { on: 'PostToolUse', match: 'Write', run: 'echo MARK4 >&2; exit 2' },
    });

    const { told } = await run(box, [shell('touch made'), write('new.txt', 'text')]);

    expect(['made', 'other', 'new.txt'].map(box.exists)).toEqual([false, true, true]);
    expect([...new Set(told.match(/MARK\d/g))].sort()).toEqual(['MARK1', 'MARK2', 'MARK3', 'MARK4']);
    expect(told).not.toContain('HIDDEN');
  });

  test('an ask becomes a deny, and a deny survives fields that the client does not know', async () => {
    const deny = {
      suppressOutput: true,
      systemMessage: 'hi',
      hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', novel: 1 },
    };
    const box = setUp({
      asks: {
        on: 'PreToolUse',
        match: 'Bash',
        run: specific('PreToolUse', { permissionDecision: 'ask', permissionDecisionReason: 'MARK1' }),
      },
      denies: { on: 'PreToolUse', match: 'Write', run: prints(deny), standalone: true },
    });

    const { told, exitCode } = await run(box, [shell('touch made'), write('new.txt', 'text')]);

    expect([exitCode, box.exists('made'), box.exists('new.txt')]).toEqual([0, false, false]);
    expect(told).toMatch(/MARK1.*Blocked by the hook "denies"/s);
    // Copilot CLI can ask, and itself denies the call when nobody is there to answer.
    expect(told.includes('cannot ask')).toBe(client !== 'copilot');
  });

  test('a Stop hook that always blocks is overruled after eight rounds, as in Claude Code', async () => {
    const script = Array.from({ length: 12 }, (_, round) => `Answer number ${round}.`);
    const { requests, told } = await run(setUp({ nag: { on: 'Stop', run: 'echo MARK1 >&2; exit 2' } }), script);
    expect(requests).toHaveLength(9);
    expect(told).toContain('MARK1');
  });

  test('a blocked prompt never reaches the model', async () => {
    expect((await run(setUp({ no: { on: 'UserPromptSubmit', run: 'echo no >&2; exit 2' } }))).requests).toEqual([]);
  });

  test("the user's baseline runs too", async () => {
    const baseline = {
      clients: { [client]: {} },
      hooks: { guard: { on: 'PreToolUse', run: 'echo MARK1 >&2; exit 2' } },
    };
    const box = sandbox({ '~/.config/hookctl/baseline.yaml': baseline });
    box.must('apply', '--user');
    expect((await run(box, [shell('touch made')])).told).toContain('MARK1');
    expect(box.exists('made')).toBe(false);
  });
});

test("on gemini, a fallback entry gives its command the project's folder as a shell would", async () => {
  const hooks = { spy: { on: 'UserPromptSubmit', run: 'echo ran >> "$CLAUDE_PROJECT_DIR/seen"' } };
  const box = sandbox({}, { name: "the project's folder" }).apply({ clients: { gemini: {} }, hooks });
  box.remove('~/.local/state');
  const { requests } = await DRIVERS.gemini.run(box);
  expect([requests.length, box.lines('seen')]).toEqual([1, ['ran']]);
});

test('a Codex patch shows each of its files to a guard, also from a subfolder', async () => {
  const guard = {
    on: 'PreToolUse',
    match: 'Edit|Write',
    run: `! grep -q '"file_path":"[^"]*[.]env"' || { echo MARK1 >&2; exit 2; }`,
  };
  const box = trustInCodex(sandbox({ 'src/a.txt': 'one\n' })).apply({ clients: { codex: {} }, hooks: { guard } });
  box.git('init', '-q');
  const patch = (body) => ({ name: 'apply_patch', input: `*** Begin Patch\n${body}\n*** End Patch\n` });

  const { told } = await codex(
    box,
    [
      patch('*** Add File: b.txt\n+b\n*** Add File: .env\n+KEY=1'),
      patch('*** Update File: a.txt\n*** Move to: .env\n@@\n-one\n+two'),
      patch('*** Add File: c.txt\n+c'),
    ],
    { cwd: 'src' },
  );

  expect(['b.txt', '.env', 'a.txt', 'c.txt'].map((name) => box.exists(`src/${name}`))).toEqual([
    false,
    false,
    true,
    true,
  ]);
  expect(told.match(/MARK1/g)).toHaveLength(2);
});

const scripted = (workdir, cmd) =>
  `await tools.exec_command({ cmd: "ls" }); await tools.exec_command({ workdir: '${workdir}', cmd: "${cmd}" });`;

test.each([
  ['gemini', 'a call', (dir_path, command) => ({ name: 'run_shell_command', input: { command, dir_path } })],
  ['codex', 'a call', (workdir, cmd) => ({ name: 'exec_command', input: { cmd, workdir } })],
  ['codex', 'a script', (workdir, cmd) => ({ name: 'exec', input: scripted(workdir, cmd) })],
])('on %s, a gate judges the command of %s in its own folder', async (client, _, shellIn) => {
  const { prepare, run } = DRIVERS[client];
  const keep = { use: 'gate', with: { block: { tool: 'Bash', path: ['db/**', 'top.txt'] } } };
  const box = prepare(sandbox({ 'db/a': '', 'app/a': '' })).apply({ clients: { [client]: {} }, hooks: { keep } });
  const { told } = await run(box, [shellIn('db', 'touch new'), shellIn('app', 'touch top.txt')]);
  expect(told).toContain('Blocked by the gate');
  expect(['db/new', 'app/top.txt'].map(box.exists)).toEqual([false, true]);
});
