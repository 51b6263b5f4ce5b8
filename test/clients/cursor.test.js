import { describe, expect, test } from 'vitest';
import { BASELINE, SETTINGS, sandbox } from '../support/sandbox.js';
import { cursor } from './editors.js';

const FILE = '.cursor/hooks.json';
const clients = { cursor: {} };
const withHooks = (hooks) => ({ version: 1, hooks });
const script = (body) => `#!/bin/sh\n${body}\n`;
const idsOf = (box, ...args) => box.findings(...args).map(({ id }) => id);

const OWN = `{
  // The team's hooks.
  "version": 1,
  "hooks": {
    "beforeShellExecution": [{ "command": ".cursor/hooks/fence.sh", "matcher": "curl", "failClosed": true }],
    "afterFileEdit": [{ "command": "./.cursor/hooks/note.sh edited" }],
    "stop": [{ "command": ".cursor/hooks/note.sh stopped", "loop_limit": 2, "timeout": 10 }],
    "preToolUse": [{ "type": "prompt", "prompt": "Is this safe?", "matcher": "Delete" }]
  }
}
`;
const BASH_GROUP = { matcher: 'Bash|Edit', hooks: [{ type: 'command', command: 'true' }] };
const SCRIPTS = {
  '.cursor/hooks/fence.sh': script(`grep -q evil && echo '{"permission":"deny"}' || echo '{"permission":"allow"}'`),
  '.cursor/hooks/note.sh': script('echo "$1" >> seen'),
};

describe('doctor', () => {
  test('finds nothing wrong with a sound file, and list shows its hooks', () => {
    const box = sandbox({ ...SCRIPTS, [FILE]: OWN });
    expect(box.findings().filter(({ severity }) => severity !== 'info')).toEqual([]);
    expect(box.must('list', '--all').stdout).toMatch(/beforeShellExecution[\s\S]*fence/);
  });

  const hook = { command: 'true' };
  test.each([
    [
      'a missing script',
      withHooks({ stop: [{ command: 'node .cursor/hooks/gone.mjs' }] }),
      'script-missing',
      'gone.mjs',
    ],
    ['no version', { hooks: { stop: [hook] } }, 'file-discarded', '"version": 1'],
    ['a group', withHooks({ stop: [{ hooks: [hook] }] }), 'file-discarded', 'group'],
    ["Claude Code's event", withHooks({ UserPromptSubmit: [hook] }), 'entry-discarded', 'beforeSubmitPrompt'],
    ['an event in the wrong case', withHooks({ AfterFileEdit: [hook] }), 'entry-discarded', 'afterFileEdit'],
    ['a glob', withHooks({ afterFileEdit: [{ ...hook, matcher: '*.ts' }] }), 'file-discarded', 'regex'],
    ["Claude Code's tool", withHooks({ preToolUse: [{ ...hook, matcher: 'Bash' }] }), 'matcher-dead', 'Shell'],
    ['a matcher for paths', withHooks({ afterFileEdit: [{ ...hook, matcher: '\\.ts$' }] }), 'matcher-dead', 'Write'],
    ['milliseconds', withHooks({ stop: [{ ...hook, timeout: 30_000 }] }), 'timeout-unit', '30'],
    [
      'a field that the event lacks',
      withHooks({ beforeShellExecution: [{ command: 'jq -r .tool_input.command >> log' }] }),
      'input-misread',
      'tool_input',
    ],
  ])('reports %s', (_, file, id, words) => {
    const found = sandbox({ [FILE]: file }).findings();
    expect(JSON.stringify(found.filter((each) => each.id === id)).replaceAll('\\"', '"')).toContain(words);
  });

  test('--fix adds the version, and takes a hook out of its group', () => {
    const box = sandbox({ [FILE]: { hooks: { preToolUse: [{ matcher: 'Shell', hooks: [hook] }] } } });
    box.hookctl('doctor', '--fix');
    expect(box.json(FILE)).toEqual(withHooks({ preToolUse: [{ ...hook, matcher: 'Shell' }] }));
  });

  test("looks for a user's relative script in Cursor's folder", () => {
    const box = sandbox({ [`~/${FILE}`]: withHooks({ stop: [{ command: './hooks/a.sh' }] }) });
    expect(idsOf(box)).toContain('script-missing');
    expect(idsOf(box.write({ '~/.cursor/hooks/a.sh': script('true') }))).toEqual([]);
  });

  test('names the hook files of other agents', () => {
    const box = sandbox({
      '.windsurf/hooks.json': { hooks: { pre_run_command: [hook] } },
      '.clinerules/hooks/PreToolUse': script('true'),
      '.kiro/agents/plain.json': { tools: [], hooks: {} },
      '.qwen/settings.json': { theme: 'dark' },
    });
    expect(box.findings().map(({ id, file }) => [id, file])).toEqual([
      ['not-checked', '.clinerules/hooks/PreToolUse'],
      ['not-checked', '.windsurf/hooks.json'],
    ]);
    expect(box.must('doctor').stdout).not.toContain('No hooks found');
    const { stderr } = box.must('list');
    expect(stderr).toContain('The hooks for Windsurf are not listed');
    expect(stderr).not.toContain('No hook fires');
  });
});

describe('init', () => {
  test('only adds, each hook still runs once, and eject gives the file back', async () => {
    const box = sandbox({ ...SCRIPTS, [FILE]: OWN });
    box.must('init');
    for (const line of OWN.split('\n')) expect(box.read(FILE)).toContain(line.replace(/[\],]+$/, ''));
    expect(box.read(BASELINE)).toContain('dialect: cursor');
    box.must('apply', '--check');
    expect(idsOf(box).filter((id) => id !== 'system-mismatch')).toEqual([]);
    const agent = cursor(box);
    await agent.send('stop', { status: 'completed', loop_count: 0 });
    expect([await agent.shell('curl evil'), await agent.shell('curl fine')]).toEqual([false, true]);
    expect(box.lines('seen')).toEqual(['stopped']);
    box.must('eject');
    expect(box.read(FILE)).toBe(OWN);
  });

  test("finds no fault in a sound hook of Claude Code's, which Cursor runs too", () => {
    const box = sandbox({ ...SCRIPTS, [FILE]: OWN, [SETTINGS]: { hooks: { PreToolUse: [BASH_GROUP] } } });
    box.must('init');
    expect(idsOf(box)).not.toContain('matcher-dead');
    expect(box.must('eject').stdout).not.toContain('discards');
  });

  test('gives a file its missing version, and keeps its hooks', () => {
    const box = sandbox({ [FILE]: { hooks: { stop: [{ command: 'true' }] } } });
    expect(box.must('init').stderr).not.toContain('moved to the backup');
    expect(box.json(FILE)).toMatchObject(withHooks({ stop: [{ command: 'true' }] }));
  });

  test("--user keeps a relative script running from Cursor's folder, and starts a new hook in the project", async () => {
    const box = sandbox({
      [`~/${FILE}`]: withHooks({ stop: [{ command: './hooks/a.sh' }] }),
      '~/.cursor/hooks/a.sh': script('pwd >> "$HOME/seen"'),
    });
    box.must('init', '--user');
    const file = '~/.config/hookctl/baseline.yaml';
    box.write({ [file]: box.raw(file).replace(/^hooks:\n/m, 'hooks:\n  b: { on: Stop, run: pwd >> ~/seen }\n') });
    box.must('apply', '--user');
    await cursor(box).send('stop', { status: 'completed', loop_count: 0 });
    expect(box.lines('~/seen').sort()).toEqual([box.path('~/.cursor'), box.root]);
  });
});

test('a start restores a removed entry, and promote keeps an added one', async () => {
  const box = sandbox({ ...SCRIPTS, [FILE]: OWN });
  box.must('init');
  const { hooks } = JSON.parse(box.raw(FILE).replace(/\/\/ The.*/, ''));
  const { stop, ...others } = hooks;
  box.write({ [FILE]: withHooks({ ...others, afterAgentResponse: [{ command: 'echo said >> seen' }] }) });
  const { said } = await cursor(box).send('sessionStart');
  expect(said).toContain('additional_context');
  expect(box.json(FILE).hooks.stop).toEqual(stop);
  box.must('promote', '--all');
  expect(box.read(BASELINE)).toContain('afterAgentResponse');
  box.must('apply', '--check');
});

test('promote --all leaves a hook on an unknown event, and takes the others', () => {
  const box = sandbox().apply({ clients, hooks: {} });
  const added = { futureEvent: [{ command: 'echo later' }], afterFileEdit: [{ command: 'echo edited' }] };
  box.write({ [FILE]: withHooks({ ...box.json(FILE).hooks, ...added }) });
  box.hookctl('promote', '--all');
  expect(box.read(BASELINE)).toContain('echo edited');
  expect(box.json(FILE).hooks.futureEvent).toEqual(added.futureEvent);
});

describe("a hook in Claude Code's terms", () => {
  const replying = (on, reply) =>
    sandbox().apply({ clients, hooks: { it: { on, run: `echo '${JSON.stringify(reply)}'` } } });
  const before = (fields) => ({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...fields } });
  const LS = { tool_name: 'Shell', tool_input: { command: 'ls' }, tool_use_id: '1', cwd: '' };

  test('gets its names, and the project for an empty cwd', async () => {
    const box = sandbox().apply({ clients, hooks: { it: { on: 'PreToolUse', match: 'Bash', run: 'cat >> seen' } } });
    const agent = cursor(box);
    await agent.shell('ls');
    await agent.write('a.txt');
    expect(box.lines('seen').map((line) => JSON.parse(line))).toMatchObject([
      { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'ls' }, cwd: box.root },
    ]);
  });

  test.each([
    ['never approves a call', 'preToolUse', before({ permissionDecision: 'allow' }), []],
    ['denies in place of asking', 'preToolUse', before({ permissionDecision: 'ask' }), [{ permission: 'deny' }]],
    ['rewrites', 'preToolUse', before({ updatedInput: { command: 'pwd' } }), [{ updated_input: { command: 'pwd' } }]],
    ['continues a turn', 'stop', { decision: 'block', reason: 'More.' }, [{ followup_message: 'More.' }]],
    [
      'stops a prompt',
      'beforeSubmitPrompt',
      { decision: 'block', reason: 'No.' },
      [{ continue: false, user_message: 'No.' }],
    ],
  ])('%s', async (_, event, reply, wanted) => {
    const on = { preToolUse: 'PreToolUse', stop: 'Stop', beforeSubmitPrompt: 'UserPromptSubmit' }[event];
    const { replies, said } = await cursor(replying(on, reply)).send(event, event === 'preToolUse' ? LS : {});
    expect(replies).toMatchObject(wanted);
    expect(said).not.toContain('allow');
  });

  test('does not continue a turn that the user has interrupted', async () => {
    const agent = cursor(replying('Stop', { decision: 'block', reason: 'More.' }));
    expect((await agent.send('stop', { status: 'aborted', loop_count: 0 })).replies).toEqual([]);
  });

  test('can be tried with hookctl test', () => {
    const box = replying('PreToolUse', before({ permissionDecision: 'deny', permissionDecisionReason: 'Never.' }));
    expect(box.hookctl('test', 'it').stdout).toContain('Never.');
  });
});

test.each([true, false])(
  'a recorded hook with failClosed gives its own answer (hookctl is there: %s)',
  async (isThere) => {
    const fence = { on: 'beforeShellExecution', dialect: 'cursor', run: '.cursor/hooks/fence.sh', record: true };
    const box = sandbox(SCRIPTS).apply({ clients, hooks: { fence: { ...fence, standalone: { failClosed: true } } } });
    if (!isThere) box.remove('~/.local');
    const agent = cursor(box);
    expect([await agent.shell('curl evil'), await agent.shell('curl fine')]).toEqual([false, true]);
    expect(box.runs().length).toBe(isThere ? 2 : 0);
  },
);
