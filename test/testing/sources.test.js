// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the clients' placeholders
import { expect, test } from 'vitest';
import { installPlugin, pluginFiles, withHook } from '../support/plugins.js';
import { BASELINE, bash, hooksOf, SETTINGS, sandbox } from '../support/sandbox.js';
import { Transcript } from '../support/transcript.js';

const trials = (box, ...args) => JSON.parse(box.hookctl('test', ...args, '--json').stdout).trials;
const ran = (box, ...args) => trials(box, ...args).flatMap(({ hooks }) => hooks);
const says = (text) => ({ Stop: [`echo ${text}`] });
const GUARD = "#!/bin/sh\ngrep -q 'rm -rf' || exit 0\necho No. >&2\nexit 2\n";
const cases = (...steps) => ({ '.hookctl/tests/a.yaml': JSON.stringify({ cases: [{ name: 'a', steps }] }) });

function everySource() {
  const box = installPlugin(sandbox(), 'kit', '1.0', says('plugin'));
  box.edit('~/.claude/settings.json', (settings) => Object.assign(settings, hooksOf(says('user'))));
  return box.write({
    [SETTINGS]: hooksOf(says('project')),
    '.claude/settings.local.json': hooksOf(says('local')),
    '.claude/skills/tidy/SKILL.md': withHook('tidy', 'Stop', 'echo skill'),
    '.claude/agents/critic.md': withHook('critic', 'Stop', 'echo agent'),
  });
}

test('each id of list --all runs that hook, with no baseline, and nothing is written', () => {
  const box = everySource();
  const before = [box.snapshot(), box.snapshot('~/')];
  const { hooks } = JSON.parse(box.must('list', '--all', '--json').stdout);
  expect(hooks).toHaveLength(6);
  for (const { id, source, run } of hooks)
    expect(ran(box, id)).toMatchObject([{ id, source, stdout: `${run.replace('echo ', '')}\n` }]);
  expect([box.snapshot(), box.snapshot('~/')]).toEqual(before);
});

test("an event runs the hooks of the project's own files, and --user those of the user's", () => {
  const box = everySource();
  const sources = (...args) => ran(box, 'Stop', ...args).map(({ source }) => source);
  expect(sources().sort()).toEqual(['local', 'project', 'skill:tidy']);
  expect(sources('--user')).toEqual(['user']);
  expect(box.write({ [BASELINE]: 'hooks: {}' }).hookctl('test', 'Stop').stderr).toMatch(
    /baseline runs on Stop.*name it: say-/,
  );
});

test("a plugin's hook gets its folders, options and arguments", () => {
  const args = ['${CLAUDE_PLUGIN_ROOT}/show.sh', '${user_config.level} $HOME', '${CLAUDE_PLUGIN_DATA}'];
  const box = installPlugin(
    sandbox(),
    'kit',
    '1.0',
    { Stop: [{ command: 'sh', args }] },
    {
      'show.sh': 'echo "$1|$2|$CLAUDE_PLUGIN_DATA|$CLAUDE_PLUGIN_OPTION_TONE|$CLAUDE_PLUGIN_ROOT"',
      '.claude-plugin/plugin.json': { name: 'kit', userConfig: { level: { default: 1 }, tone: { default: 'dry' } } },
    },
  );
  const pluginConfigs = { 'kit@shop': { options: { level: 3 } } };
  box.edit('~/.claude/settings.json', (settings) => Object.assign(settings, { pluginConfigs }));
  box.write({ '~/.claude/plugins/data/kit-shop/kept': '' });
  const [data, root] = ['data/kit-shop', 'cache/shop/kit/1.0'].map((path) => box.path(`~/.claude/plugins/${path}`));
  expect(ran(box, 'show')[0].stdout).toBe(`3 $HOME|${data}|${data}|dry|${root}\n`);
});

test("in a plugin's repository, cases run its hooks with fresh data, and leave nothing", () => {
  const once = 'test ! -e "$CLAUDE_PLUGIN_DATA/seen" && touch "$CLAUDE_PLUGIN_DATA/seen" || exit 2';
  const steps = [{ on: 'Stop' }, { on: 'Stop', expect: 'block' }, { command: 'rm -rf x', expect: 'deny', by: 'guard' }];
  const box = sandbox({
    ...pluginFiles('kit', { PreToolUse: ['"${CLAUDE_PLUGIN_ROOT}"/guard.sh'], Stop: [once] }, 'plugins/kit'),
    'plugins/kit/guard.sh': GUARD,
    '.hookctl/tests/a.yaml': JSON.stringify({ cases: ['a', 'b'].map((name) => ({ name, steps })) }),
  });
  const before = [box.snapshot(), box.snapshot('~/')];
  expect(box.must('test', '--cases').stdout).toContain('2 cases in 1 file: all passed');
  expect(ran(box, 'guard', '--set', 'tool_input.command=rm -rf x')).toMatchObject([{ outcome: 'blocked' }]);
  expect([box.snapshot(), box.snapshot('~/')]).toEqual(before);
  expect(box.write({ 'plugins/kit/guard.sh': '#!/bin/sh\n' }).hookctl('test', '--cases').code).toBe(1);
});

test("cases leave out the user's hooks, and beside a baseline the hooks that they do not name", () => {
  const box = sandbox({
    '~/.claude/settings.json': hooksOf({ PreToolUse: ['exit 2'] }),
    '.claude/settings.local.json': hooksOf({ PreToolUse: ['./guard.sh'] }),
    'guard.sh': GUARD,
  });
  const passes = (...steps) => box.write(cases(...steps)).hookctl('test', '--cases').code === 0;
  const denied = { command: 'rm -rf x', expect: 'deny' };
  expect(passes({ command: 'ls' }, denied)).toBe(true);
  box.write({ [BASELINE]: 'hooks: {}' });
  expect([passes(denied), passes({ ...denied, by: 'guard' })]).toEqual([false, true]);
});

test("a case names a plugin's hook in the same way where the plugin is also installed", () => {
  const events = { PreToolUse: ['"${CLAUDE_PLUGIN_ROOT}"/guard.sh'] };
  const box = installPlugin(sandbox(), 'kit', '1.0', events, { 'guard.sh': '#!/bin/sh\n' });
  box.edit('~/.claude/settings.json', (settings) => Object.assign(settings, hooksOf({ Stop: ['~/guard.sh'] })));
  box.write({
    ...pluginFiles('kit', events, '.'),
    'guard.sh': GUARD,
    ...cases({ command: 'rm -rf x', expect: 'deny', by: 'guard' }),
  });
  expect(box.must('test', '--cases').stdout).toContain('all passed');
});

test("each client's hook gets that client's payload", () => {
  const copilot = { type: 'command', bash: 'sh ../p.sh; echo "$PWD $MODE" >&2', cwd: 'sub', env: { MODE: 'x' } };
  const box = sandbox({
    '.codex/hooks.json': hooksOf({ PreToolUse: ['sh c.sh'] }, 'apply_patch'),
    'gemini-extension.json': { name: 'ext' },
    'hooks/hooks.json': hooksOf({ BeforeTool: ["sh '${extensionPath}${/}g.sh'"] }, 'run_shell_command'),
    '.github/hooks/a.json': { version: 1, hooks: { preToolUse: [copilot] } },
    ...Object.fromEntries(['c', 'g', 'p'].map((name) => [`${name}.sh`, `cat > "${name}.json"`])),
    'sub/x': '',
  });
  box.must('test', 'c');
  expect(box.json('c.json')).toMatchObject({ tool_name: 'apply_patch', turn_id: expect.any(String) });
  box.must('test', 'g');
  expect(box.json('g.json')).toMatchObject({ hook_event_name: 'BeforeTool', tool_name: 'run_shell_command' });
  expect(ran(box, 'p')[0].stderr).toBe(`${box.path('sub')} x\n`);
  expect(box.json('sub/p.json')).toMatchObject({ toolName: 'bash', toolArgs: { command: 'echo hi' } });
});

test("an entry's timeout holds", () => {
  const box = sandbox({ [SETTINGS]: hooksOf({ Stop: [{ command: 'sleep 600', timeout: 0.1 }] }) });
  expect(box.hookctl('test', 'sleep')).toMatchObject({ code: 1, stdout: expect.stringContaining('timed out') });
});

test('a hook of no baseline is replayed', () => {
  const box = sandbox({ [SETTINGS]: hooksOf({ PreToolUse: ['./guard.sh'] }), 'guard.sh': GUARD });
  new Transcript(box).call(bash('ls')).call(bash('rm -rf x'));
  expect(box.must('test', 'guard', '--replay').stdout).toContain('2 tool calls of 1 session: "guard" would block 1');
});

test.each([
  [['nope'], {}, 'No hook fires here'],
  [['ecko'], { [SETTINGS]: hooksOf(says('a')) }, 'Did you mean "echo"?'],
  [['Setup'], { [SETTINGS]: hooksOf(says('a')) }, "No hook of the project's own files runs on Setup"],
  [['echo'], { [SETTINGS]: '{ "hooks": ' }, 'could not be read: .claude/settings.json'],
  [['done'], { [SETTINGS]: hooksOf({ Stop: [{ type: 'prompt', prompt: 'Done?' }] }) }, 'only a command'],
  [['--cases'], cases({ command: 'ls' }), 'no baseline, and no hook in its own files'],
])('test %j is refused', (args, files, message) => {
  expect(sandbox(files).hookctl('test', ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test('without a baseline, a case fails when a hook crashes and so lets the call through', () => {
  const box = sandbox({
    [SETTINGS]: hooksOf({ PreToolUse: ['exit 1'] }),
    '.hookctl/tests/a.yaml': 'cases:\n  - name: ls\n    steps:\n      - { command: ls, expect: allow }\n',
  });
  expect(box.hookctl('test', '--cases')).toMatchObject({ code: 1, stdout: expect.stringContaining('no hook to fail') });
});
