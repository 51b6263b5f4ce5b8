import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { HOOKCTL, REPOSITORY, SETTINGS, sandbox } from '../support/sandbox.js';

const BASELINE = `
hooks:
  hello: { on: SessionStart, run: echo hello, record: true }
  guard: { use: gate, with: { block: [{ tool: Bash|Task }, { tool: '^mcp__(?:db|pay)__.*' }] } }
  audit: { on: [PreToolUse, Stop], run: 'true', record: true }
`;
const PLUGIN_HOOKS = '.claude/skills/hookctl-project/hooks/hooks.json';

/** A machine whose PATH has the shell's tools, and neither Node nor hookctl. */
function bare(box) {
  mkdirSync(box.path('~/bin'));
  for (const tool of ['sh', 'grep', 'sed', 'head', 'readlink'])
    symlinkSync(box.exec('sh', ['-c', `command -v ${tool}`]).stdout.trim(), box.path(`~/bin/${tool}`));
  return { env: { PATH: box.path('~/bin') } };
}

function link(box, name, target) {
  mkdirSync(dirname(box.path(name)), { recursive: true });
  symlinkSync(target, box.path(name));
}

const greets = ({ reply }) => expect(reply.hookSpecificOutput?.additionalContext).toBe('hello');

test('committed files are the same on every machine', () => {
  const [a, b] = [sandbox(), sandbox({}, { name: 'else where' })].map((box) => box.apply(BASELINE));
  const files = [SETTINGS, PLUGIN_HOOKS, '.hookctl/run.conf', '.hookctl/lock.json'];
  for (const file of files) expect(a.read(file)).toBe(b.read(file));
  expect(a.read('.hookctl/run')).toBe(a.read(`${REPOSITORY}/templates/run.sh`));
});

test("the user's hooks and gates hold in a launch that lacks the variables which chose hookctl's folders", () => {
  const box = sandbox({ '~/conf/hookctl/baseline.yaml': BASELINE });
  box.must('apply', '--user', { env: { XDG_CONFIG_HOME: box.path('~/conf'), XDG_STATE_HOME: box.path('~/state') } });
  const occur = (event, fields) => box.occur(event, fields, { file: '~/.claude/settings.json' });
  expect(occur('SessionStart').results.map(({ reply }) => reply.hookSpecificOutput?.additionalContext)).toContain(
    'hello',
  );
  expect(occur('PreToolUse', { tool_name: 'Read', tool_input: {} }).said).toBe('');
  expect(occur('PreToolUse', { tool_name: 'Bash', tool_input: {} }).said).toContain('Blocked by the gate');
  expect(box.exists('~/.local')).toBe(false);

  const advice = expect.stringContaining(`XDG_CONFIG_HOME=${box.path('~/conf')}`);
  expect(box.hookctl('init', '--user')).toMatchObject({ code: 2, stderr: advice });
  expect(box.findings().filter(({ id }) => id === 'hookctl-unreachable')).toMatchObject([{ fix: advice }]);
});

test("under another program that reads Claude Code's file, each script runs once from its own entry", () => {
  const box = sandbox().apply({
    hooks: { a: { on: 'Stop', run: 'cat >> seen' }, b: { on: 'Stop', run: 'echo own reply' } },
  });
  box.fire('SessionStart');
  const input = JSON.stringify({ hook_event_name: 'stop', cursor_version: '2.0', conversation_id: 'c' });
  const { results, said } = box.occur('Stop', {}, { input, env: { CLAUDE_PROJECT_DIR: undefined } });
  expect(box.lines('seen')).toEqual([input]);
  expect(results.map(({ stdout }) => stdout)).toContain('own reply\n');
  expect(said).toContain('in no order');
});

describe('finds hookctl', () => {
  test('where apply recorded it, with no Node on the PATH', () => {
    const box = sandbox().apply(BASELINE);
    greets(box.fire('SessionStart', {}, bare(box)));
  });

  test("in the project's node_modules, with nvm's Node", () => {
    const box = sandbox().apply(BASELINE);
    box.remove('~/.local');
    link(box, 'node_modules/hookctl', REPOSITORY);
    link(box, '~/.nvm/versions/node/v22.1.0/bin/node', process.execPath);
    greets(box.fire('SessionStart', {}, bare(box)));
  });

  test('on the PATH, when the recorded copy is gone', () => {
    const box = sandbox().apply(BASELINE).write({ '~/.local/state/hookctl/location': '/gone/node\n/gone/hookctl\n' });
    const options = bare(box);
    link(box, '~/bin/hookctl', HOOKCTL);
    link(box, '~/bin/node', process.execPath);
    greets(box.fire('SessionStart', {}, options));
  });

  test('through relative links and with a readlink that has no -f', () => {
    const box = sandbox().apply(BASELINE);
    box.remove('~/.local');
    const options = bare(box);
    box.remove('~/bin/readlink');
    box.write({ '~/bin/readlink': '#!/bin/sh\n[ $# = 1 ] && PATH=/usr/bin:/bin exec readlink "$1"\n' });
    link(box, '~/a prefix/lib/hookctl', REPOSITORY);
    link(box, '~/a prefix/bin/hookctl', '../lib/hookctl/bin/hookctl.js');
    link(box, '~/bin/hookctl', box.path('~/a prefix/bin/hookctl'));
    link(box, '~/bin/node', process.execPath);
    greets(box.fire('SessionStart', {}, options));
  });
});

test("without hookctl it speaks once a session, denies only a gate's tools, and is otherwise silent", () => {
  const box = sandbox().apply(BASELINE);
  box.remove('~/.local');
  const options = bare(box);
  const plugin = { ...options, command: box.json(PLUGIN_HOOKS).hooks.SessionStart[0].hooks[0].command };

  const notice = expect.stringMatching(/not installed.*npm install/);
  const toBoth = { systemMessage: notice, hookSpecificOutput: { additionalContext: notice } };
  expect(box.fire('SessionStart', {}, options).reply).toMatchObject(toBoth);
  expect(box.fire('SessionStart', {}, plugin).stdout).toBe('');
  expect(box.fire('SessionStart', { source: 'compact' }, options).stdout).toBe('');
  expect(box.fire('Stop', {}, options)).toMatchObject({ code: 0, stdout: '', stderr: '' });
  const call = (tool_name) =>
    box.fire('PreToolUse', { tool_name, tool_input: { text: '"tool_name":"Bash"' } }, options);
  const tools = ['Bash', 'Agent', 'mcp__db__drop', 'Read', 'BashOutput', 'mcp__docs__read'];
  expect(tools.filter((tool) => call(tool).reply.hookSpecificOutput?.permissionDecision === 'deny')).toEqual(
    tools.slice(0, 3),
  );

  // Context would send the model round again at a Stop, so it hears at the next event.
  const later = { session_id: 'session-2', tool_name: 'Read' };
  expect(box.fire('Stop', later, options).reply).toEqual({ systemMessage: notice });
  expect(box.fire('PreToolUse', later, options).reply).toMatchObject({ ...toBoth, systemMessage: '' });
  expect(box.fire('PreToolUse', later, options).stdout).toBe('');
});

test.each(['first', 'last'])(
  'a start in which a hook installs hookctl runs each script once, with the dispatcher called %s',
  (place) => {
    const setup = {
      on: 'SessionStart',
      run: `echo setup >> ran; mkdir -p node_modules; ln -sfn '${REPOSITORY}' node_modules/hookctl`,
    };
    const box = sandbox().apply({ hooks: { setup, greet: { on: 'SessionStart', run: 'echo greet >> ran' } } });
    box.remove('~/.local');
    const commands = box.json(SETTINGS).hooks.SessionStart.flatMap(({ hooks }) => hooks.map(({ command }) => command));
    const fallbacks = commands.filter((command) => command.includes('--ready'));
    const chain = box.entry('SessionStart');
    for (const command of place === 'first' ? [chain, ...fallbacks] : [...fallbacks, chain])
      box.fire('SessionStart', {}, { command });
    expect([box.lines('ran'), box.runs()]).toEqual([['setup', 'greet'], []]);

    box.occur('SessionStart', { session_id: 'next' });
    expect([box.lines('ran').length, box.runs().map(({ hook }) => hook)]).toEqual([4, ['setup', 'greet']]);
  },
);

test('each client that started on wiped settings runs a direct SessionStart hook once, whichever of them repairs', () => {
  const box = sandbox().apply({ hooks: { hello: { on: 'SessionStart', run: 'echo hello' } } });
  const plugin = { command: box.json(PLUGIN_HOOKS).hooks.SessionStart[0].hooks[0].command };
  box.write({ [SETTINGS]: {} });
  for (const id of ['repairs', 'finds-it-repaired']) greets(box.fire('SessionStart', { session_id: id }, plugin));

  const { said } = box.occur('SessionStart', { session_id: 'later' });
  expect(said + box.fire('SessionStart', { session_id: 'later' }, plugin).stdout).toBe('hello\n');
});

describe('a hook that a start moves', () => {
  const hooksWith = (fields) => ({ hooks: { hello: { on: 'SessionStart', run: 'echo ran >> ran', ...fields } } });

  test.each([
    ['into a chain', {}, { record: true }],
    ['out of a chain', { record: true }, {}],
  ])('%s runs once at that start', (_, before, after) => {
    const box = sandbox().apply(hooksWith(before));
    const options = { env: { CLAUDE_PID: String(process.pid) } };
    box.occur('SessionStart', {}, options);
    box
      .write({ '.hookctl/baseline.yaml': hooksWith(after), ran: '' })
      .occur('SessionStart', { session_id: 'next' }, options);
    expect(box.lines('ran')).toEqual(['ran']);
  });

  test.each([
    ['under another id', (entries) => entries],
    ['with no fallback entry', (entries) => entries.filter(({ command }) => !command.includes('--ready'))],
  ])('out of a chain, %s, runs once a call on a client that keeps the entries that it read', (_, keep) => {
    const guard = { on: 'PreToolUse', run: 'echo ran >> ran; echo No. >&2; exit 2', dialect: 'codex' };
    const file = '.codex/hooks.json';
    const box = sandbox().apply({ clients: { codex: {} }, hooks: { guard: { ...guard, record: true } } });
    box.edit(file, ({ hooks }) => {
      hooks.PreToolUse = [{ hooks: keep(hooks.PreToolUse.flatMap((group) => group.hooks)) }];
    });
    box.write({
      'read.json': box.read(file),
      '.hookctl/baseline.yaml': { clients: { codex: {} }, hooks: { renamed: guard } },
    });
    const options = { client: 'codex', file: 'read.json' };
    box.occur('SessionStart', {}, options);
    expect(box.occur('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'ls' } }, options).isDenied).toBe(true);
    expect(box.lines('ran')).toEqual(['ran']);
  });
});

test('the next prompt says that a direct hook was restored, although hookctl runs no hook on it', () => {
  const box = sandbox().apply({ hooks: { lint: { on: 'Stop', run: 'true' } } });
  const { command } = box.json(PLUGIN_HOOKS).hooks.UserPromptSubmit[0].hooks[0];
  const env = { CLAUDE_CODE_SESSION_ID: 'session-1', CLAUDE_PID: String(process.pid) };
  const prompt = () => box.fire('UserPromptSubmit', { prompt: 'Go.' }, { command, env }).reply.systemMessage;
  box.fire('SessionStart', {}, { env });
  expect(prompt()).toBeUndefined();
  box.edit(SETTINGS, ({ hooks }) => delete hooks.Stop).fire('ConfigChange', { source: 'project_settings' }, { env });
  expect([prompt(), prompt()]).toEqual([expect.stringContaining('hookctl reset hooks.Stop.lint'), undefined]);
});

test('the entry and the repair plugin run a start once between them, whichever is first', () => {
  const box = sandbox().apply(BASELINE);
  const plugin = { command: box.json(PLUGIN_HOOKS).hooks.SessionStart[0].hooks[0].command };
  const spoke = [{}, plugin, plugin, {}, {}, {}].map((options) => box.fire('SessionStart', {}, options).stdout !== '');
  expect(spoke).toEqual([true, false, true, false, true, true]);
});
