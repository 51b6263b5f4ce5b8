// For every rule, set-ups that it reports. Each gets a `Site`, so that one fault can be put in a project or at home.
import { chmodSync } from 'node:fs';
import { onTestFinished } from 'vitest';
import { fails, HookTranscript, prints } from '../support/hook-transcript.js';
import { pluginFiles } from '../support/plugins.js';
import { bash, hooksOf, sandbox } from '../support/sandbox.js';
import { Transcript } from '../support/transcript.js';
import { repeat } from './support.js';

/** Names that a shell, a mask or a report could each spoil. */
const AWKWARD = ['it\'s "a" $HOME `id`.sh', 'two  spaces\tand %s.sh', 'sk-looks-like-a-secret-key.sh'];
const SCRIPT = '#!/bin/sh\n';

/** One scope of a sandbox. */
class Site {
  constructor(scope) {
    this.box = sandbox({ 'sub/file': '' }, { name: "Ann's $project", resident: false });
    this.isUser = scope === 'user';
    this.top = this.isUser ? '~/' : '';
    this.settingsFile = `${this.top}.claude/settings.json`;
    this.folder = this.isUser ? '~/.config/hookctl' : '.hookctl';
  }

  /** Paths count from the project, or from home. */
  write(files) {
    for (const [name, content] of Object.entries(files)) this.box.write({ [this.top + name]: content });
    return this;
  }

  must(...args) {
    this.box.must(...args, ...(this.isUser ? ['--user'] : []));
    return this;
  }

  /** Variables of the user's shell. */
  export(variables) {
    Object.assign(this.box.env, variables);
    return this;
  }

  baseline(value) {
    this.box.write({ [`${this.folder}/baseline.yaml`]: value });
    return this;
  }

  apply = (value) => this.baseline(value).must('apply');
  settings = (value) => this.write({ '.claude/settings.json': value });
  hook = (event, hook, matcher) => this.settings(hooksOf({ [event]: [hook].flat() }, matcher));
  addHooks = (event, commands) =>
    this.box.edit(this.settingsFile, ({ hooks }) => {
      hooks[event] = [...(hooks[event] ?? []), ...hooksOf({ [event]: commands }).hooks[event]];
    });

  /** How a command names a file in .claude/hooks. */
  path = (name) => `"$${this.isUser ? 'HOME' : 'CLAUDE_PROJECT_DIR'}"/.claude/hooks/'${name.replaceAll("'", "'\\''")}'`;
  script = (event, text, name = 'a.sh') => this.write({ [`.claude/hooks/${name}`]: text }).hook(event, this.path(name));
  calls = (times) => repeat(times, () => this.box.occur('PreToolUse', bash('ls'), { file: this.settingsFile }));
  /** Registers a script, and has the client record these of three calls. */
  recorded(text, record) {
    const name = "it's a.sh";
    this.script('PostToolUse', text, name);
    new HookTranscript(this.box)
      .prompt('Go.')
      .uses(3, 'Bash', { input: { command: 'ls' }, after: record ? [record(this.path(name))] : [] });
    return this;
  }

  /** Applies one hook that hookctl runs, and has it called. */
  ran = (hook, times = 3) => this.apply({ hooks: { 'a:é': { on: 'PreToolUse', record: true, ...hook } } }).calls(times);
}

/** `cured` means that the commands of the fix make the finding go. `only` names the one scope that can have it. */
const fault = (name, make, { cured = false, only } = {}) => ({ name, make, cured, only });
const cured = (name, make, only) => fault(name, make, { cured: true, only });
const inProject = (name, make) => fault(name, make, { only: 'project' });

const RACE = ['echo a > /tmp/shared.txt', 'cat /tmp/shared.txt'];
const PROFILES = { claude: { profiles: { home: { dir: '~/.claude' }, work: { dir: '~/my work' } } } };
const rewrite = (command) =>
  `echo '${JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', updatedInput: { command } } })}'`;

const FAULTS = {
  'anchor-unloaded': (at) =>
    at.apply({}).box.edit(at.settingsFile, (settings) => {
      settings.enabledPlugins = { [`hookctl-${at.isUser ? 'user' : 'project'}@skills-dir`]: false };
    }),
  'approves-all': (at) => at.hook('PreToolUse', `echo '{"decision": "approve"}'`),
  'baseline-broken': (at) => at.baseline({ hooks: { a: { on: 'Stpo', run: 'true' } } }),
  'baseline-unapplied': [cured('never applied', (at) => at.baseline({ hooks: { a: { on: 'Stop', run: 'true' } } }))],
  'client-gap': (at) => at.apply({ clients: { gemini: {} }, hooks: { a: { on: 'CwdChanged', run: 'true' } } }),
  'compaction-gap': (at) => at.hook('SessionStart', 'echo Rules', 'startup'),
  'condition-dead': (at) => at.hook('Stop', { command: 'true', if: 'Bash(ls)' }),
  'context-too-long': (at) => at.hook('SessionStart', `echo ${'word '.repeat(2100)}`),
  'duplicate-key': (at) => at.settings('{"model":"a","model":"b"}'),
  'eject-unfinished': [
    cured('with a repair plugin', (at) => {
      const plugin = `.claude/skills/hookctl-${at.isUser ? 'user' : 'project'}/hooks/hooks.json`;
      const text = at.apply({}).box.read(at.top + plugin);
      at.must('eject').write({ [plugin]: text });
    }),
  ],
  'entry-discarded': (at) => at.settings(hooksOf({ Stpo: ['true'] })),
  'event-mistaken': (at) => at.script('Stop', `${SCRIPT}rm -f notes.md\n`, 'session-end.sh'),
  'field-ignored': [
    fault('an order beside a baseline', (at) => at.apply({}).addHooks('Stop', [{ command: 'true', order: 1 }])),
  ],
  'file-discarded': (at) => at.settings({ model: 3, ...hooksOf({ Stop: ['true'] }) }),
  'file-unreadable': (at) => at.settings('{"hooks": {},}'),
  'files-untracked': [
    inProject('an ignored script', (at) =>
      at.script('Stop', SCRIPT).write({ '.gitignore': '.claude/hooks/\n' }).box.git('init', '-q'),
    ),
  ],
  'guard-cannot-block': (at) => at.script('PreToolUse', `${SCRIPT}echo Blocked >&2\nexit 1\n`),
  'guard-gap': (at) => at.hook('PreToolUse', `grep -q 'git push --force' && exit 2`),
  'guard-overreach': (at) => at.script('PreToolUse', `${SCRIPT}if grep -qE 'rm .*-.*f'; then exit 2; fi\n`),
  'changes-discarded': (at) => at.hook('Stop', 'make -s || git reset --hard'),
  'changes-missed': (at) => at.hook('Stop', 'git diff --name-only | xargs ruff format -q'),
  'state-unscoped': (at) => at.hook('Stop', 'seen=/tmp/seen-$$\n[ -f "$seen" ] || touch "$seen"'),
  'shell-pitfall': (at) => at.hook('SessionEnd', 'n=$(grep -c a b || echo 0); [ "$n" -eq 0 ]'),
  'hook-appeared': (at) => {
    at.apply({}).box.occur('SessionStart', {}, { file: at.settingsFile });
    at.addHooks('Stop', ['date']);
  },
  'hook-failing': [
    fault('in the baseline', (at) => at.ran({ run: 'exit 1' })),
    fault("in the client's records", (at) => at.recorded('#!/bin/sh\nexit 1\n', fails)),
    fault(
      'in another profile',
      (at) => {
        at.apply({ clients: PROFILES, hooks: { a: { on: 'Stop', run: 'exit 1', record: true, profiles: ['work'] } } });
        const env = { CLAUDE_CONFIG_DIR: at.box.path('~/my work') };
        at.box.occur('Stop', {}, { file: '~/my work/settings.json', env });
      },
      { only: 'user' },
    ),
  ],
  'hook-recursion': (at) => at.hook('Stop', 'claude -p "Sum it up"'),
  'hook-untrusted': [
    fault('Codex', (at) => at.write({ '.codex/hooks.json': hooksOf({ Stop: ['true'] }) })),
    inProject('Gemini CLI', (at) => at.write({ '.gemini/settings.json': hooksOf({ AfterAgent: ['true'] }) })),
    inProject('Copilot CLI', (at) => at.apply({ clients: { copilot: {} }, hooks: { a: { on: 'Stop', run: 'true' } } })),
  ],
  'hookctl-unreachable': [
    cured('moved away', (at) =>
      at.apply({}).box.write({
        '~/.local/state/hookctl/location': `${process.execPath}\n${at.box.path('~/copy')}\n`,
        '~/copy/dist/marks': '',
        '~/copy/dist/dispatch.cjs': '(',
      }),
    ),
    fault('without its baseline', (at) => at.apply({}).box.remove(at.folder)),
  ],
  'hooks-disabled': (at) =>
    at.apply({}).box.edit(at.settingsFile, (settings) => Object.assign(settings, { disableAllHooks: true })),
  'hooks-misplaced': (at) => at.settings({ hook: hooksOf({ Stop: ['true'] }).hooks }),
  'hooks-race': [
    cured('without a baseline', (at) => at.hook('Stop', RACE)),
    fault('on a tool event', (at) => at.hook('PostToolUse', RACE)),
    fault('beside a baseline', (at) => at.apply({}).addHooks('Stop', RACE)),
    fault('after an eject', (at) => at.hook('Stop', RACE).must('init').must('eject')),
    fault('two rewrites', (at) => at.apply({}).addHooks('PreToolUse', [rewrite('a'), rewrite('b')])),
  ],
  'ignore-unknown': (at) => at.apply({ doctor: { ignore: [{ id: 'stop-lop' }] } }),
  'import-missing': (at) => at.script('Stop', "#!/usr/bin/env node\nimport './gone.mjs';\n", 'a.mjs'),
  'input-misread': (at) => at.hook('PreToolUse', 'jq .tool_response >> /tmp/log'),
  'layer-changed': [
    cured(
      'a file outside the project',
      (at) =>
        at
          .write({ '../team.yaml': 'record: true' })
          .apply({ extends: '../team.yaml' })
          .write({ '../team.yaml': 'record: false' }),
      'project',
    ),
  ],
  'matcher-dead': (at) => at.hook('PreToolUse', 'true', 'bash'),
  'matcher-ignored': (at) => at.hook('Stop', 'true', 'Bash'),
  'never-ran': [
    fault('in a transcript', (at) => {
      const transcript = new Transcript(
        at.apply({ record: true, hooks: { a: { on: 'PreToolUse', run: 'true' } } }).box,
      );
      transcript.call(bash('ls'));
      const later = new Date(Date.now() + 60_000).toISOString();
      at.box.write({ [transcript.path]: at.box.read(transcript.path).replace(/2025-[^"]+/g, later) });
    }),
    fault('in the ledger', (at) => {
      const hooks = { late: { on: 'PreToolUse', run: 'true', standalone: true }, a: { on: 'PreToolUse', run: 'true' } };
      const command = `sh "${at.isUser ? '$HOME/.config/hookctl' : '.hookctl'}/run" claude PreToolUse`;
      at.apply({ record: true, hooks });
      repeat(3, () => at.box.fire('PreToolUse', bash('ls'), { command }));
    }),
  ],
  'not-checked': [
    cured('an ejected baseline', (at) => at.apply({}).must('eject')),
    fault('a plugin', (at) => at.settings({ enabledPlugins: { 'gone@shop': true } })),
  ],
  'order-unenforced': [
    fault('beside a hook in the settings', (at) => {
      at.apply({ hooks: { tidy: { on: 'Stop', run: 'true', cleanup: true } } }).addHooks('Stop', ['echo other']);
      at.box.remove(`${at.top}.claude/skills/hookctl-${at.isUser ? 'user' : 'project'}/hooks/register.js`);
    }),
  ],
  'output-missing': [
    fault('of a hook', (at) => at.ran({ run: 'true', expect: { file: 'never.log' } })),
    fault('with no expect', (at) => at.recorded('#!/bin/sh\ndate >> "$HOME/none/a.log" || true\n')),
  ],
  'path-personal': [inProject('', (at) => at.hook('Stop', 'cd /Users/dev1/shop && true'))],
  'path-relative': (at) => at.write({ '.claude/hooks/a.sh': SCRIPT }).hook('Stop', '.claude/hooks/a.sh'),
  'path-unexpanded': (at) => at.hook('Stop', '"~/a.sh"'),
  'path-unquoted': (at) => at.hook('Stop', 'cd $CLAUDE_PROJECT_DIR && true'),
  'pin-overridden': [
    cured('by the shell', (at) =>
      at.apply({ clients: { claude: { pins: { model: 'opus' } } } }).export({ ANTHROPIC_MODEL: 'haiku' }),
    ),
  ],
  'plugin-missing': (at) => at.apply({ plugins: { gone: { off: ['Stop'] } } }),
  'plugin-not-off': (at) => {
    at.box.write(pluginFiles('noisy', { Stop: ['true'] }));
    at.apply({ plugins: { noisy: { off: ['Stop'] } } });
    at.box.remove(`${at.top}.claude/skills/hookctl-${at.isUser ? 'user' : 'project'}/hooks/register.js`);
  },
  'program-missing': (at) => at.hook('Stop', 'no-such-program'),
  'registered-twice': (at) =>
    at.script('Stop', SCRIPT).hook('Stop', [at.path('a.sh'), `${at.path('a.sh').replaceAll("'", '')}`]),
  'registration-missing': [
    cured('stripped settings', (at) => at.apply({ hooks: { a: { on: 'Stop', run: 'true' } } }).settings({})),
    cured(
      'a folder that is no profile',
      (at) =>
        at
          .apply({})
          .write({ 'other/settings.json': {} })
          .export({ CLAUDE_CONFIG_DIR: at.box.path('~/other') }),
      'user',
    ),
  ],
  'reply-ignored': [
    fault('in code', (at) => at.hook('PostToolUse', `echo '{"additionalContext":"x"}'`)),
    fault("in the client's records", (at) => at.recorded(SCRIPT, (command) => prints(command, 'Remember to test'))),
  ],
  'reply-malformed': (at) => at.ran({ run: `echo '{"additionalContext":"x"}'` }, 1),
  'resident-use': (at) => at.apply({ resident: true }),
  'restore-withheld': [
    cured('a switched provider', (at) => {
      const env = (name) => ({ ANTHROPIC_BASE_URL: `https://${name}.example`, ANTHROPIC_AUTH_TOKEN: name });
      at.settings({ env: env('a') });
      at.apply({ clients: { claude: { settings: { env: { ANTHROPIC_BASE_URL: 'https://a.example' } } } } });
      at.box.edit(at.settingsFile, (settings) => Object.assign(settings, { env: env('b') }));
    }),
  ],
  'script-line-ends': (at) => at.script('Stop', '#!/bin/sh\r\ntrue\r\n'),
  'script-missing': (at) => at.hook('Stop', at.path('gone.sh')),
  'script-not-executable': [
    ...AWKWARD.map((name) => cured(name, (at) => at.script('Stop', 'true\n', name))),
    cured(
      'in git',
      (at) => {
        at.script('Stop', SCRIPT, AWKWARD[0]).box.git('init', '-q');
        at.box.git('add', '--chmod=-x', '.');
      },
      'project',
    ),
  ],
  'script-shebang': (at) => at.write({ '.claude/hooks/a.py': 'print(1)\n' }).hook('Stop', `sh ${at.path('a.py')}`),
  'setting-ignored': [
    fault('in a settings file', (at) => at.settings({ mcpServers: { docs: { command: 'docs' } } })),
    fault('in a baseline', (at) => at.apply({ clients: { claude: { pins: { allowManagedHooksOnly: true } } } })),
  ],
  'shell-mismatch': (at) => at.hook('Stop', '[[ -n a ]]'),
  'slow-chain': (at) => at.hook('PreToolUse', 'npx -y some-linter'),
  'state-unwritable': (at) => {
    const state = at.isUser ? at.apply({}).box.path('~/.local/state/hookctl/user') : at.apply({}).box.state;
    chmodSync(state, 0o500);
    onTestFinished(() => chmodSync(state, 0o700));
  },
  'stop-loop': (at) => at.hook('Stop', 'echo Again >&2; exit 2'),
  'subfolder-launch': [
    cured(
      '"subfolders" in a clone',
      (at) => at.baseline({ clients: { claude: { subfolders: true } } }).box.git('init', '-q'),
      'project',
    ),
    inProject('"subfolders" outside a repository', (at) => at.apply({ clients: { claude: { subfolders: true } } })),
  ],
  'syntax-error': (at) => at.script('Stop', `${SCRIPT}if true; then\n`),
  'system-mismatch': [inProject("a program of one system's", (at) => at.hook('Stop', 'afplay done.aiff'))],
  'timeout-ineffective': (at) => at.hook('Stop', { command: 'sleep 9', timeout: 2 }),
  'timeout-unit': (at) => at.hook('Stop', { command: 'true', timeout: 30000 }),
  'unregistered-script': [
    ...AWKWARD.map((name) =>
      cured(name, (at) => at.apply({}).write({ [`.claude/hooks/${name}`]: `${SCRIPT}# Stop\n` })),
    ),
    cured('with no event and no baseline', (at) => at.write({ '.claude/hooks/b.sh': SCRIPT })),
    cured('after an eject', (at) => at.apply({}).must('eject').write({ '.claude/hooks/b.sh': SCRIPT })),
    cured('with the name of another hook, and no shebang', (at) =>
      at.apply({ hooks: { b: { on: 'Stop', run: 'true' } } }).write({ '.claude/hooks/b.zsh': '# On Stop\n' }),
    ),
  ],
  'variable-unset': (at) => at.hook('PreToolUse', 'echo "$CLAUDE_TOOL_INPUT" >> /tmp/log'),
  'vendor-edited': [
    cured('a new file', (at) =>
      at
        .baseline({})
        .must('vendor')
        .box.write({ [`${at.folder}/vendor/hookctl/a`]: '' }),
    ),
  ],
  'vendor-outdated': [
    cured('a changed layer', (at) => {
      at.box.write({ '~/team.yaml': 'record: true' });
      at.baseline({ extends: '~/team.yaml' }).must('vendor').box.write({ '~/team.yaml': 'record: false' });
    }),
  ],
};

/** Each fault in each scope that can have it. `build` makes a new sandbox with it. */
export const CASES = Object.entries(FAULTS).flatMap(([id, given]) =>
  (Array.isArray(given) ? given : [fault('', given)]).flatMap(({ name, make, cured, only }) =>
    (only ? [only] : ['project', 'user']).map((scope) => ({
      id,
      scope,
      cured,
      title: `${id}, ${scope}${name && `: ${name}`}`,
      build() {
        const site = new Site(scope);
        make(site);
        return site.box;
      },
    })),
  ),
);
