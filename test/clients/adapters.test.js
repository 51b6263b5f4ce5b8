// The adapters of the clients other than Claude Code, driven through their entries with payloads that the real clients sent.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BASELINE, bash, hooksOf, REPOSITORY, recorded, recording, sandbox } from '../support/sandbox.js';

const ALL = { claude: {}, codex: {}, gemini: {} };
const setUp = (hooks, clients = ALL) => sandbox().apply({ clients, hooks });

function send(box, client, name, fields) {
  const payload = { ...recorded(client, name), session_id: 'session-1', ...fields };
  return box.fire(payload.hook_event_name ?? name.split('.')[0], {}, { client, input: JSON.stringify(payload) });
}

test.each(['codex', 'gemini', 'copilot'])(
  'every recorded payload of %s is answered with nothing when no hook speaks',
  (client) => {
    const on = [
      'SessionStart',
      'UserPromptSubmit',
      'PreToolUse',
      'PreCompact',
      'PostCompact',
      'Interrupt',
      'Notification',
      'Stop',
      'PermissionRequest',
      'PostToolUseFailure',
      'SubagentStart',
      'SubagentStop',
    ];
    const box = setUp({ quiet: { on, run: 'true' } }, { [client]: {} });
    const names = readdirSync(join(REPOSITORY, 'test/fixtures/payloads', client)).map((name) =>
      name.replace('.json', ''),
    );
    for (const name of names.filter((candidate) => !/Model|Selection/.test(candidate))) {
      expect(send(box, client, name), name).toMatchObject({ code: 0, stdout: '', stderr: '' });
    }
  },
);

test("Codex's dispatcher entries keep their text and place when hooks come, change and go", () => {
  const box = setUp({});
  const chains = () =>
    Object.entries(box.json('.codex/hooks.json').hooks).flatMap(([event, groups]) =>
      groups.flatMap((group, index) => (/run" codex/.test(group.hooks[0]?.command) ? [[event, index, group]] : [])),
    );
  const own = chains();
  expect(own.map(([event]) => event)).toEqual(['SessionStart', 'SessionEnd']);
  const hook = { on: ['PreToolUse', 'Stop', 'SessionEnd'], run: 'x' };
  box.apply({ clients: ALL, hooks: { a: hook } });
  const needed = chains();
  expect(needed).toHaveLength(4);
  expect(needed).toEqual(expect.arrayContaining(own));

  const changed = { ...hook, match: 'Bash', run: 'y', timeout: 2, statusMessage: 'Hi' };
  for (const hooks of [{ b: hook, a: changed }, {}]) {
    box.apply({ clients: ALL, hooks });
    expect(chains()).toEqual(needed);
  }
  expect(box.exists('.codex/config.toml')).toBe(false);
});

test("replace mode keeps Codex's approvals, trust and comments", () => {
  const records =
    '[projects."/a"]\ntrust_level = "trusted"\n\n[hooks.state."/a/hooks.json:stop:0:0"]\ntrusted_hash = "sha256:0" # approved\n';
  const box = sandbox({
    '~/.codex/config.toml': `# Mine\nmodel = "old" # for now\nstray = 1\n\n${records}`,
    '~/.config/hookctl/baseline.yaml': { clients: { codex: { mode: 'replace', pins: { model: 'new' } } } },
  });
  box.must('apply', '--user');
  expect(box.read('~/.codex/config.toml')).toBe(`# Mine\nmodel = "new" # for now\n\n${records}`);
});

test("a key that would void Codex's hooks.json is moved to the backup", () => {
  const box = setUp({});
  const healthy = box.json('.codex/hooks.json');
  box.edit('.codex/hooks.json', (value) => Object.assign(value, { $schema: 'x' })).must('apply');
  expect(box.json('.codex/hooks.json')).toEqual(healthy);
});

test.each([
  ['codex', '.codex/config.toml', 'model'],
  ['gemini', '.gemini/settings.json', 'model.name'],
])('a reset on %s is said to hold from the next launch', (client, file, key) => {
  const box = setUp({}, { [client]: { pins: { [key]: 'pinned' } } });
  box.write({ [file]: box.read(file).replace('pinned', 'other') });
  expect(send(box, client, 'SessionStart').reply.systemMessage).toContain(`${key} from the next launch`);
});

test('what a client cannot do is said at apply, and by doctor', () => {
  const hooks = {
    usage: { on: 'SubagentStop', run: 'true' },
    reader: { on: 'PreToolUse', match: 'Read', run: 'true' },
    filtered: { on: 'PreToolUse', run: 'true', standalone: { if: 'Bash(git *)' } },
    restore: { on: 'SessionStart', match: 'compact', run: 'true' },
    own: { on: 'Setup', run: 'true', clients: 'claude' },
  };
  const box = sandbox({ [BASELINE]: { clients: ALL, hooks } });
  const { stderr } = box.must('apply');
  const said = [
    'Gemini CLI has no SubagentStop event',
    'Codex has no Read tool',
    'Codex has no "if"',
    'Gemini CLI has no "if"',
    'no event after compression',
  ];
  const findings = JSON.stringify(box.findings().map(({ message }) => message.replaceAll('"', "'")));
  for (const limit of said) {
    expect(stderr).toContain(limit);
    expect(findings).toContain(limit.replaceAll('"', "'"));
  }
  expect(stderr).not.toContain('"own"');
});

test('init imports from every client in use, and each hook stays with its own', () => {
  const hooks = (event, command) => ({ hooks: { [event]: [{ hooks: [{ type: 'command', command }] }] } });
  const box = sandbox({
    '.claude/settings.json': hooks('Stop', 'echo claude >> ran'),
    '.codex/hooks.json': hooks('Stop', 'echo codex >> ran'),
    '.gemini/settings.json': hooks('AfterAgent', 'echo gemini >> ran'),
  });
  box.must('init');
  for (const [client, name] of [
    ['claude', 'Stop'],
    ['codex', 'Stop'],
    ['gemini', 'AfterAgent'],
  ])
    box.occur(name, {}, { client });
  expect(box.lines('ran')).toEqual(['claude', 'codex', 'gemini']);
});

test("naming new clients at init gives them Claude Code's hooks", () => {
  const box = sandbox({ '.claude/settings.json': hooksOf({ Stop: ['echo $HOOKCTL_CLIENT >> ran'] }) });
  box.must('init', '--client', 'claude', 'gemini');
  send(box, 'gemini', 'AfterAgent');
  expect(box.lines('ran')).toEqual(['gemini']);
});

test('a client that leaves the baseline loses its entries', () => {
  const box = setUp({});
  box.apply({ clients: { codex: {} } });
  expect([box.json('.claude/settings.json'), box.json('.gemini/settings.json'), box.exists('.claude/skills')]).toEqual([
    {},
    {},
    false,
  ]);
});

test('a gate never counts an unknown outcome as success', () => {
  const gate = {
    use: 'gate',
    with: { block: { command: '^git push' }, until: { command: '^npm test' }, reason: 'Test first.' },
  };
  const box = setUp({ gate });
  send(box, 'codex', 'PostToolUse', { ...bash('npm test'), cwd: box.root, transcript_path: null });
  send(box, 'gemini', 'AfterTool', {
    cwd: box.root,
    tool_input: { command: 'npm test' },
    tool_response: { llmContent: 'Command moved to background (PID: 1).' },
  });
  expect(send(box, 'codex', 'PreToolUse', bash('git push')).reply.hookSpecificOutput.permissionDecision).toBe('deny');

  send(box, 'gemini', 'AfterTool', { cwd: box.root, tool_input: { command: 'npm test' } });
  expect(send(box, 'codex', 'PreToolUse', bash('git push')).stdout).toBe('');
});

test('a path pattern sees every file of a Codex patch', () => {
  const box = setUp({ gate: { use: 'gate', with: { block: { path: '**/*.lock' }, reason: 'Generated.' } } });
  const command = '*** Begin Patch\n*** Add File: a.txt\n+a\n*** Delete File: deps/x.lock\n*** End Patch\n';
  expect(send(box, 'codex', 'PreToolUse.edit', { cwd: box.root, tool_input: { command } }).stdout).toContain(
    'Generated.',
  );
});

describe('on Gemini CLI', () => {
  test('context given after /clear, which the client drops, arrives with the next prompt, once', () => {
    const box = setUp({ rules: { on: 'SessionStart', run: 'echo the rules' } });
    const contexts = ['SessionStart.clear', 'BeforeAgent', 'BeforeAgent'].map(
      (name) => send(box, 'gemini', name).reply.hookSpecificOutput?.additionalContext,
    );
    expect(contexts).toEqual([undefined, 'the rules', undefined]);
  });

  test('a repeated SessionEnd, and an automatic PreCompress, run no hook', () => {
    const box = setUp({ it: { on: ['PreCompact', 'SessionEnd'], run: 'true' } });
    for (const name of ['SessionStart', 'PreCompress', 'SessionEnd', 'SessionEnd']) send(box, 'gemini', name);
    send(box, 'gemini', 'PreCompress', { trigger: 'manual' });
    expect(box.runs().map(({ event }) => event)).toEqual(['SessionEnd', 'PreCompact']);
  });
});

describe("other programs that read Claude Code's settings", () => {
  const PAYLOADS = {
    'an editor, in camelCase': { sessionId: 's', timestamp: 1, toolName: 'bash', toolArgs: '{"command":"ls"}' },
    'an editor, with Claude-style names': {
      session_id: 's',
      timestamp: '2026-01-01T00:00:00Z',
      tool_name: 'Bash',
      tool_input: 'ls',
      tool_result: {},
    },
  };

  const EVENTS = ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop'];

  test.each(Object.keys(PAYLOADS))(
    'with a payload from %s, the dispatcher never crashes, blocks or loops',
    (sender) => {
      const box = recording().apply({
        hooks: {
          audit: { on: EVENTS, run: 'echo ran >> audit.log' },
          crashes: { on: ['PreToolUse', 'UserPromptSubmit'], match: 'Bash', run: 'exit 1', onFailure: 'block' },
          nags: { on: 'Stop', run: 'echo again >&2; exit 2' },
          gate: { use: 'gate', with: { block: { command: '.' }, reason: 'No.' } },
        },
      });
      for (const event of EVENTS) {
        const { code, stderr, reply } = box.fire(event, {}, { input: JSON.stringify(PAYLOADS[sender]) });
        const { systemMessage, ...decisions } = reply;
        expect({ event, code, stderr, decisions }).toEqual({ event, code: 0, stderr: '', decisions: {} });
      }
      expect(box.exists('audit.log')).toBe(false);
    },
  );

  test.each(Object.keys(PAYLOADS))("with a payload from %s, a guard's fallback entry runs it, once", (sender) => {
    const guard = { on: 'PreToolUse', match: 'Bash', run: '{ cat; echo; } >> seen; echo No. >&2; exit 2' };
    const box = recording().apply({ hooks: { guard } });
    const input = JSON.stringify(PAYLOADS[sender]);
    // The second call finds the mark by which the run script answers Claude Code without Node.
    for (const calls of [1, 2]) {
      const { results } = box.occur('PreToolUse', {}, { input });
      expect(results.filter(({ code }) => code !== 0)).toMatchObject([{ code: 2, stdout: '', stderr: 'No.\n' }]);
      expect(box.lines('seen')).toEqual(Array(calls).fill(input));
    }
    expect(box.runs()).toEqual([]);
  });
});
