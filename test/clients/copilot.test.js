// The Copilot CLI adapter, driven through its own entries and Claude Code's with payloads that the real client sent.
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { BASELINE, bash, hooksOf, recorded, recording, SETTINGS, sandbox } from '../support/sandbox.js';

const OWN = '.github/hooks/hookctl.json';
const POLICY = '.github/hooks/policy.json';
const PROMPT = { type: 'prompt', prompt: 'Were the tests run?' };
const USED = { '~/.copilot/config.json': { trustedFolders: ['/'] } };

const setUp = (hooks, clients = { copilot: {} }) => recording().apply({ clients, hooks });
const hooksIn = (box) => Object.values(parse(box.read(BASELINE)).hooks);
const found = (box, id) => box.findings().filter((finding) => finding.id === id);

/** Calls the entry of `owner` as Copilot does. */
function send(box, name, fields, owner = 'copilot') {
  const [event] = name.split('.');
  const input = JSON.stringify({ ...recorded('copilot', name), cwd: box.root, ...fields });
  return box.fire(event, {}, { client: 'copilot', command: box.entry(event, owner), input });
}

/** Calls every entry that Copilot would, in hookctl's file and in these. */
function sendToAll(box, name, ...files) {
  const input = JSON.stringify({ ...recorded('copilot', name), cwd: box.root });
  const [event, tool_name] = name.split('.');
  return [OWN, ...files].map((file) => box.occur(event, { tool_name }, { client: 'copilot', file, input }));
}

describe('what a script gets', () => {
  const seenOn = (event, name, fields) => {
    const box = setUp({ spy: { on: event, run: 'cat >> seen' }, other: { on: name.split('.')[0], run: 'true' } });
    send(box, name, fields);
    return box.lines('seen').map((line) => JSON.parse(line));
  };
  const { parent_agent_id: parent } = recorded('copilot', 'PreToolUse.Bash.in-subagent');

  test.each([
    [
      'PreToolUse.Edit',
      { tool_input: { file_path: '/home/user/project/a.txt', old_string: 'one', new_string: 'two' } },
    ],
    ['PreToolUse.Agent', { tool_name: 'Agent', tool_input: { subagent_type: 'task' } }],
    ['PreToolUse.Bash.async', { tool_input: { run_in_background: true } }],
    ['PreToolUse.Bash.in-subagent', { session_id: parent, agent_id: expect.any(String) }],
    ['PermissionRequest.edit', { tool_name: 'Write', hook_event_name: 'PermissionRequest' }],
    ['PermissionRequest.mcp', { tool_name: 'mcp__support__get_customer' }],
    ['PostToolUse.Bash.async', { hookctl: { outcome: 'unknown' } }],
    ['SessionStart.new', { source: 'startup' }],
    ['SubagentStart', { session_id: parent, agent_type: 'task' }],
  ])('%s is in the terms of Claude Code', (name, expected) => {
    expect(seenOn(name.split('.')[0], name)).toMatchObject([expected]);
  });

  test.each([
    ['Grep', { pattern: 'a', paths: ['x', 'y'] }, ['x', 'y'].map((path) => ({ pattern: 'a', path }))],
    ['Glob', { pattern: '*', paths: 'x' }, [{ pattern: '*', path: 'x' }]],
    ['Glob', { pattern: '*', paths: [] }, [{ pattern: '*' }]],
    ['Read', { path: '/a', view_range: [2, 4] }, [{ file_path: '/a', offset: 2, limit: 3 }]],
    ['Read', { path: '/a', view_range: [2, -1] }, [{ file_path: '/a', offset: 2 }]],
  ])('%s of %j has the fields of Claude Code', (tool_name, tool_input, expected) => {
    const seen = seenOn('PreToolUse', 'PreToolUse.Edit', { tool_name, tool_input });
    expect(seen.map((input) => input.tool_input)).toEqual(expected);
  });

  test('a failed command is a failure', () => {
    expect(seenOn('PostToolUse', 'PostToolUse.Bash.exit3')).toEqual([]);
    expect(seenOn('PostToolUseFailure', 'PostToolUse.Bash.exit3')).toMatchObject([{ error: 'Exit code 3\nbad' }]);
  });

  test.each(['Stop', 'UserPromptSubmit'])("a subagent's %s runs no hook", (event) => {
    expect(seenOn(event, `${event}.in-subagent`)).toEqual([]);
  });
});

describe('a reply about a search or a read', () => {
  const replyTo = (tool_name, tool_input, reply, dialect) => {
    const printed = JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...reply } });
    const box = setUp({ hook: { on: 'PreToolUse', run: `echo '${printed}'`, dialect } });
    return JSON.parse(send(box, 'PreToolUse.Edit', { tool_name, tool_input }).stdout || '{}');
  };
  const both = { pattern: 'a', paths: ['x', 'y'] };

  test.each([
    ['Grep', both, { pattern: 'b', path: 'y' }, { ...both, pattern: 'b' }, undefined],
    ['Grep', { ...both, paths: ['x'] }, { pattern: 'a', path: 'z' }, { ...both, paths: 'z' }, undefined],
    ['Grep', both, { ...both, paths: ['x', 'z'] }, { ...both, paths: ['x', 'z'] }, 'copilot'],
    ['Read', { path: '/a' }, { file_path: '/a', limit: 50 }, { path: '/a', view_range: [1, 50] }, undefined],
  ])('rewrites %s of %j to %j', (tool, input, updatedInput, modifiedArgs, dialect) => {
    expect(replyTo(tool, input, { updatedInput }, dialect)).toEqual({ modifiedArgs });
  });

  test('that changes one of several paths denies the call', () => {
    expect(replyTo('Grep', both, { updatedInput: { pattern: 'a', path: 'z' } })).toEqual({
      permissionDecision: 'deny',
      permissionDecisionReason: 'A hook wants this search changed. Make it again as: {"pattern":"a","path":"z"}',
    });
  });

  test('that allows one of several paths leaves the prompt', () => {
    expect(replyTo('Grep', both, { permissionDecision: 'allow' })).toEqual({});
  });
});

test.each([
  [undefined, undefined],
  ['native', 'deny'],
  ['block', 'deny'],
])('with onFailure: %s, a crash leads to %s', (onFailure, decision) => {
  const box = setUp({ guard: { on: 'PreToolUse', run: 'exit 1', onFailure } }, { claude: {}, copilot: {} });
  const { code, reply, progress } = send(box, 'PreToolUse.Bash');
  expect([code, reply.permissionDecision, progress]).toEqual([0, decision, expect.stringContaining('"guard" failed')]);
  expect(box.fire('PreToolUse', bash('ls')).stdout.includes('"deny"')).toBe(onFailure === 'block');
});

test('a hook with dialect: claude gets the input of Copilot, and blocks as in Claude Code', () => {
  const guard = { on: 'Stop', run: './guard.sh', dialect: 'claude' };
  const nested = `echo '{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"Hello"}}'`;
  const box = recording({
    ...USED,
    'guard.sh': '#!/bin/sh\ngrep -q stop_hook_active.:false || exit 0; echo Go on. >&2; exit 2\n',
  });
  const hello = { on: 'SessionStart', run: `grep -q '"source":"new"' && ${nested}`, dialect: 'claude' };
  box.apply({ clients: { claude: {}, copilot: {} }, hooks: { guard, hello } });
  expect(send(box, 'SessionStart.new').reply).toEqual({ additionalContext: 'Hello' });
  expect(send(box, 'Stop').reply).toEqual({ decision: 'block', reason: expect.stringContaining('Go on.') });
  expect(found(box, 'reply-ignored')).toEqual([]);
});

test("one sign does not make a call Copilot's", () => {
  const box = setUp({ who: { on: 'PreToolUse', run: 'echo $HOOKCTL_CLIENT >> ran' } }, { claude: {} });
  const inherited = { env: { COPILOT_PROJECT_DIR: box.root } };
  box.fire('PreToolUse', { ...recorded('claude', 'PreToolUse.Bash'), timestamp: 'now' });
  box.fire('PreToolUse', recorded('claude', 'PreToolUse.Bash'), inherited);
  box.fire('PreToolUse', { ...recorded('claude', 'PreToolUse.Bash'), timestamp: 'now' }, inherited);
  send(box, 'PreToolUse.Bash', {}, 'claude');
  expect(box.lines('ran')).toEqual(['claude', 'claude', 'claude', 'copilot']);
});

test.each(['copilot', 'claude'])(
  "a session's start says once that hookctl is missing, through the entry of %s",
  (owner) => {
    const box = setUp({}, { claude: {}, copilot: {} });
    box.remove('~/.local/state');
    const notice = expect.stringContaining('hookctl is not installed');
    const start = (entry) => send(box, 'SessionStart.new', {}, entry);
    expect(start(owner)).toMatchObject({ code: 0, progress: notice, reply: { additionalContext: notice } });
    for (const entry of ['copilot', 'claude']) expect(start(entry)).toMatchObject({ code: 0, stdout: '' });
  },
);

test('what it cannot do is said at apply', () => {
  const hooks = {
    moved: { on: 'CwdChanged', run: 'true' },
    review: { on: 'Stop', standalone: PROMPT },
    rules: { use: 'inject', with: { text: 'Be brief.' } },
    notebook: { on: 'PreToolUse', match: 'NotebookEdit', run: 'true' },
  };
  const { stderr } = sandbox({ [BASELINE]: { clients: { copilot: {} }, hooks } }).must('apply');
  for (const limit of ['no CwdChanged event', 'runs only commands', 'no event after compaction', 'no NotebookEdit'])
    expect(stderr).toContain(limit);
});

describe('init', () => {
  const policy = { version: 1, hooks: { Stop: [{ type: 'command', bash: 'echo own >> ran', timeoutSec: 5 }] } };

  test("keeps Claude Code's hooks running under Copilot when both have some, and eject gives each file back", () => {
    const box = sandbox({ [POLICY]: policy, [SETTINGS]: hooksOf({ Stop: ['echo borrowed >> ran'] }) });
    const before = [POLICY, SETTINGS].map(box.read);
    box.must('init');
    expect(box.read(POLICY)).toBe(before[0]);
    expect(hooksIn(box)).toMatchObject([{ dialect: 'claude' }, { dialect: 'copilot', timeout: 5 }]);
    sendToAll(box, 'Stop', POLICY, SETTINGS);
    expect(box.lines('ran').sort()).toEqual(['borrowed', 'own']);

    box.must('eject');
    expect([...[POLICY, SETTINGS].map(box.read), box.exists(OWN)]).toEqual([...before, false]);
  });

  test("a file guard keeps Copilot's input, which init says, and gets Claude Code's once its dialect is removed", () => {
    const guard = hooksOf({ PreToolUse: ['grep -q file_path && exit 2; exit 0'] }, 'Edit|Write');
    const [found, named] = [1, 2].map(() => sandbox({ [POLICY]: policy, [SETTINGS]: guard }));
    for (const { stderr } of [found.must('init'), named.must('init', '--client', 'claude', 'copilot')])
      expect(stderr).toMatch(/its own input.*remove "dialect: claude"/);
    const isDenied = () => sendToAll(named, 'PreToolUse.Write', SETTINGS).some((each) => each.isDenied);
    expect(isDenied()).toBe(false);
    named.apply(named.read(BASELINE).replace(/^ *dialect: claude\n/m, ''));
    expect(isDenied()).toBe(true);

    named.must('eject');
    expect([named.json(SETTINGS), named.json(POLICY), named.exists(OWN)]).toEqual([guard, policy, false]);
  });

  test("with Copilot named, leaves each of Claude Code's hooks to its one entry", () => {
    const groups = [['Bash'], ['create'], ['support-refund'], ['Bash', { if: 'Bash(git *)' }]].flatMap(
      ([matcher, fields], index) =>
        hooksOf({ PreToolUse: [{ command: `true ${index}`, ...fields }] }, matcher).hooks.PreToolUse,
    );
    const box = sandbox({ [SETTINGS]: { hooks: { PreToolUse: groups } } });
    box.must('init', '--client', 'claude', 'copilot');
    expect(hooksIn(box).map(({ dialect }) => dialect)).toEqual(Array(4).fill('claude'));
    expect([box.json(SETTINGS).hooks.PreToolUse, box.json(OWN).hooks.PreToolUse]).toEqual([groups, undefined]);
  });

  test("imports the user's hooks and settings, and leaves the client's own state alone", () => {
    const files = { '~/.copilot/hooks/mine.json': policy, '~/.copilot/settings.json': '// Mine\n{ "model": "a" }\n' };
    const box = sandbox({ ...files, ...USED });
    const read = () => Object.keys({ ...files, ...USED }).map(box.read);
    const before = read();
    box.must('init', '--user', '--all');
    expect(parse(box.read('~/.config/hookctl/baseline.yaml')).clients).toMatchObject({
      copilot: { settings: { model: 'a' } },
    });
    expect(read()).toEqual(before);
    for (const name of ['hookctl', 'mine'])
      box.occur('Stop', {}, { client: 'copilot', file: `~/.copilot/hooks/${name}.json` });
    expect(box.lines('ran')).toEqual(['own']);
    box.must('eject', '--user');
    expect(read()).toEqual(before);
  });
});

test('a hook that is added in another hook file is shown, kept and promoted', () => {
  const added = { version: 1, hooks: { agentStop: [{ bash: 'echo ran >> ran' }] } };
  const box = sandbox()
    .apply({ clients: { copilot: {} } })
    .write({ [POLICY]: added });
  expect(JSON.parse(box.must('diff', '--json').stdout).changes).toMatchObject([{ file: POLICY }]);
  box.must('apply');
  expect(box.read(POLICY)).toContain('echo ran');
  box.must('promote', '--all');
  expect(hooksIn(box)).toMatchObject([{ on: 'Stop', dialect: 'copilot', standalone: { camelCase: true } }]);
  expect([box.json(POLICY), box.json(OWN).hooks.agentStop]).toEqual([added, undefined]);
  box.write({ [POLICY]: { version: 1, hooks: {} } }).must('apply');
  expect(box.read(POLICY)).toContain('echo ran');
});

test('a byte order mark, over which the client discards a file, is taken off', () => {
  const box = setUp({});
  const healthy = box.read(OWN);
  box.write({ [OWN]: `\ufeff${healthy}` });
  expect(box.hookctl('apply', '--check').code).toBe(1);
  box.must('apply');
  expect(box.read(OWN)).toBe(healthy);
});

describe('doctor', () => {
  const review = { review: { on: 'Stop', standalone: PROMPT } };

  test.each([
    ['nowhere', {}, { claude: {} }, []],
    ['on this machine', USED, { claude: {} }, ['error']],
    ['in the repository', { [POLICY]: { version: 1, hooks: {} } }, { claude: {} }, ['error']],
    ['with entries of its own', {}, { claude: {}, copilot: {} }, ['warning']],
  ])("judges a prompt hook in Claude Code's file when Copilot is used %s", (_, files, clients, severities) => {
    const box = setUp(review, clients).write(files);
    expect(found(box, 'file-discarded')).toMatchObject(severities.map((severity) => ({ severity, file: SETTINGS })));
  });

  test("notes an untrusted folder that has only Claude Code's hooks, once Copilot has been used", () => {
    const box = sandbox({ [SETTINGS]: hooksOf({ Stop: ['true'] }) });
    expect(found(box, 'hook-untrusted')).toEqual([]);
    expect(found(box.write({ '~/.copilot/config.json': {} }), 'hook-untrusted')).toMatchObject([{ severity: 'info' }]);
    expect(found(box.write(USED), 'hook-untrusted')).toEqual([]);
  });

  test('finds nothing wrong with a healthy project', () => {
    const box = setUp({ gate: { use: 'gate', with: { block: { tool: 'Write' } } } }, { claude: {}, copilot: {} });
    expect(
      box
        .write(USED)
        .findings()
        .filter(({ severity }) => severity !== 'info'),
    ).toEqual([]);
  });

  test.each([
    ['script-missing', POLICY, { hooks: { preToolUse: [{ bash: './scripts/gone.sh' }] } }],
    ['entry-discarded', POLICY, { hooks: { preToolUs: [{ bash: 'true' }] } }],
    ['entry-discarded', POLICY, { hooks: { preToolUse: [{ bash: 'true', matcher: '*' }] } }],
    ['file-unreadable', POLICY, '{ "hooks": {}, }'],
    ['hooks-misplaced', '.github/hooks.json', { hooks: { preToolUse: [{ command: 'true' }] } }],
  ])('reports %s in %s', (id, file, content) => {
    expect(found(sandbox({ ...USED, [file]: content }), id)).toMatchObject([{ file }]);
  });

  /** These hooks are shell scripts, which Copilot CLI cannot start on Windows. */
  const onPosix = (box) => box.findings().filter(({ id }) => id !== 'system-mismatch');
  const scripted = (event, matcher, body) =>
    sandbox({
      ...USED,
      'guard.sh': `#!/bin/sh\n${body}\n`,
      [POLICY]: { version: 1, hooks: { [event]: [{ matcher, bash: './guard.sh' }] } },
    });

  test.each([
    ['input-misread', 'PreToolUse', 'Write', 'jq -r .tool_input.file_path >> log'],
    ['reply-ignored', 'SessionStart', undefined, `echo '{"hookSpecificOutput":{"additionalContext":"Hello"}}'`],
    ['matcher-dead', 'PreToolUse', 'mcp__support__.*', 'true'],
  ])('reports %s for a script that was written for Claude Code', (id, ...hook) => {
    expect(onPosix(scripted(...hook)).map((finding) => finding.id)).toEqual([id]);
  });

  test.each([
    [
      'preToolUse',
      'bash',
      `jq -r .toolArgs.command | grep -q sudo && echo '{"permissionDecision":"deny","permissionDecisionReason":"No."}'; exit 0`,
    ],
    ['PreToolUse', 'create', 'jq -r .tool_input.path | grep -q id_rsa || exit 0; exit 1'],
    ['postToolUse', undefined, 'jq -r .toolResult.resultType >> log'],
    ['sessionStart', undefined, `jq -r .initialPrompt >> log; echo '{"additionalContext":"Hello"}'`],
  ])("accepts a %s script in Copilot's own terms", (...hook) => {
    expect(onPosix(scripted(...hook))).toEqual([]);
  });

  test('says where context belongs', () => {
    const box = scripted('SessionStart', undefined, `echo '{"hookSpecificOutput":{"additionalContext":"Hello"}}'`);
    expect(onPosix(box)).toMatchObject([{ fix: 'Move it to the top level.' }]);
  });

  test("says that a package's hooks are never read, and that outside a repository a subfolder has none", () => {
    const box = setUp({}).write({ ...USED, 'src/a.txt': '' });
    const fromSubfolder = () => box.findings({ cwd: 'src' }).map(({ id }) => id);
    expect(fromSubfolder()).toContain('subfolder-launch');
    box.git('init', '-q', box.top);
    expect(fromSubfolder()).not.toContain('subfolder-launch');
    expect(found(box, 'registration-missing')).toMatchObject([
      { message: expect.stringContaining('top of the repository') },
    ]);
  });

  test("takes a script's place from its entry's cwd", () => {
    const hooks = { preToolUse: [{ bash: './guard.sh', cwd: 'scripts' }] };
    const box = sandbox({ ...USED, 'scripts/guard.sh': '#!/bin/sh\n', [POLICY]: { version: 1, hooks } });
    expect(onPosix(box)).toEqual([]);
    box.must('init');
    expect(onPosix(box).filter(({ severity }) => severity !== 'info')).toEqual([]);
  });
});
