import { describe, expect, test } from 'vitest';
import { hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';
import { oneHook, problemIds, problems, sh } from '../support.js';

const COPILOT = '.github/hooks/team.json';
const copilot = (hooks) => ({ [COPILOT]: { version: 1, hooks } });
const REFUSES_WITH_1 = '#!/bin/sh\ngrep -q rm && { echo Blocked >&2; exit 1; }\nexit 0\n';

describe('a guard without its program', () => {
  const guard = (start, event) =>
    oneHook({ event, ...sh(`${start}\ngrep -q sudo && { echo No >&2; exit 2; }\nexit 0`) });

  test.each([
    'command -v no-jq >/dev/null 2>&1 || exit 0',
    'if ! command -v no-jq >/dev/null; then\n  exit 0\nfi',
    'which no-jq >/dev/null || { true; exit; }',
    'if command -v no-jq >/dev/null; then true; else exit 0; fi',
  ])('lets everything through after %j', (start) => {
    expect(problems(guard(start))).toMatchObject([
      { id: 'program-missing', severity: 'warning', line: 2, message: expect.stringContaining('without no-jq') },
    ]);
  });

  test.each([
    ['command -v sh >/dev/null || exit 0'],
    ['command -v no-jq >/dev/null || { echo Install it >&2; exit 2; }'],
    ['command -v no-jq >/dev/null || command -v sh >/dev/null || exit 0'],
    ['if command -v no-jq >/dev/null; then exit 0; fi'],
    ['command -v no-jq >/dev/null || exit 0', 'PostToolUse'],
  ])('is no finding after %j', (start, event) => {
    expect(problems(guard(start, event))).toEqual([]);
  });

  test.each([
    ['a wrapper in a script', sh('gtimeout 3 cat'), 'gtimeout'],
    ['a wrapper in the command', { command: 'gtimeout 3 cat' }, 'gtimeout'],
    ['a program behind two wrappers', sh('env nice python2.1 -V'), 'python2.1'],
  ])('%s is missing', (_name, hook, program) => {
    const box = oneHook(hook);
    box.exec('sh', ['-c', 'mkdir bin && ln -s $(which bash env nice cat) bin']);
    expect(problems(box, { env: { PATH: box.path('bin') } })).toMatchObject([
      {
        id: 'program-missing',
        message: expect.stringContaining(`runs ${program},`),
        fix: expect.not.stringContaining('command -v'),
      },
    ]);
  });
});

describe('a committed script', () => {
  const notes = (code, files) => oneHook({ event: 'SessionEnd', ...sh(code), files }).findings('--ci');

  test.each([
    ['mapfile -t lines < /dev/null', 'mapfile, which fails on macOS'],
    ['if echo a | grep -qP "\\d"; then true; fi', 'grep -P, which fails on macOS'],
    ['size=$(stat -c %s a 2>/dev/null || echo 0)', 'stat -c, which fails on macOS'],
    ['day=$(date -u -d yesterday)', 'date -d, which fails on macOS'],
    ['sed -i s/a/b/ a', 'sed -i without a suffix, which fails on macOS'],
    ['timeout 3 cat', 'timeout, which fails on macOS'],
    ['a=B; b=${a,,}', '${a,,}, which fails on macOS'],
    ['size=$(stat -f %z a)', 'stat -f, which fails on Linux'],
    ['day=$(date -v-1d)', 'date -v or -j, which fails on Linux'],
    ["sed -i '' s/a/b/ a", "sed -i '', which fails on Linux"],
    [
      'wc "$CLAUDE_PROJECT_DIR/Docs/rules.md" >/dev/null',
      'spells docs/rules.md as Docs/rules.md, which fails on Linux',
    ],
    ['[ -f docs/RULES.md ] || exit 0', 'as docs/RULES.md, which fails on Linux'],
  ])('with %s gets a note', (code, words) => {
    expect(notes(code, { 'docs/rules.md': '' })).toMatchObject([
      { id: 'system-mismatch', severity: 'info', line: 2, message: expect.stringContaining(words) },
    ]);
  });

  test.each([
    'size=$(stat -c %s a 2>/dev/null || stat -f %z a)',
    'if [ "$(uname)" = Linux ]; then day=$(date -d yesterday); fi',
    'day=$(date -d yesterday 2>/dev/null || perl -e 1)',
    'command -v timeout >/dev/null && timeout 3 cat',
    'sed -i.bak s/a/b/ a; grep -E P a; day=$(date +%d)',
    'cd "$CLAUDE_PROJECT_DIR"; [ -f Docs/rules.md ] || [ -f docs/rules.md ]',
  ])('with %s gets none', (code) => {
    expect(notes(code, { 'docs/rules.md': '' })).toEqual([]);
  });
});

describe('paths', () => {
  test.each([
    [
      { command: 'node .claude\\hooks\\guard.js' },
      /^The PreToolUse hook guard\.js runs \.claude\\hooks\\guard\.js,/,
      /forward/,
    ],
    [
      { command: 'node', args: ['.claude\\hooks\\guard.js'] },
      /hook guard\.js runs \.claude\\hooks\\guard\.js,/,
      /forward/,
    ],
    [
      { command: '.claude\\hooks\\guard.js', args: [] },
      /hook guard\.js runs \.claude\\hooks\\guard\.js,/,
      /^(?!.*shell).*forward/,
    ],
    [
      { command: 'node %CLAUDE_PROJECT_DIR%\\.claude\\hooks\\guard.js' },
      /so guard\.js is never/,
      /"\$CLAUDE_PROJECT_DIR"/,
    ],
  ])('written for Windows are told as they are written: %j', (hook, message, fix) => {
    expect(problems(oneHook({ ...hook, files: { '.claude/hooks/guard.js': '' } }))).toMatchObject([
      { message: expect.stringMatching(message), fix: expect.stringMatching(fix) },
    ]);
  });

  test.each(['bash ${workspaceFolder}/a.sh', 'cd "${workspaceRoot}" && true', 'wc ${file} >/dev/null'])(
    "with an editor's variable are empty: %s",
    (command) => {
      for (const files of [
        copilot({ Stop: [{ type: 'command', command }] }),
        { [SETTINGS]: hooksOf({ Stop: [command] }) },
      ])
        expect(problems(sandbox(files), '--ci')).toMatchObject([
          { severity: 'error', message: expect.stringContaining('editor') },
        ]);
    },
  );

  test('with a variable that the command sets are sound', () => {
    expect(problems(oneHook({ command: 'for file in a b; do test -f "${file}"; done' }))).toEqual([]);
  });

  test.each([
    ['$HOME/.claude/hooks/a.sh', []],
    ['~/code/app/.claude/hooks/a.sh', ['script-missing']],
    ['/workspaces/app/.claude/hooks/a.sh', ['script-missing']],
    ['./hooks/a.sh', ['script-missing']],
    ['sh C:/Users/me/app/.claude/hooks/a.sh', ['script-missing']],
  ])("to another copy of the project's script have that script checked: %s", (command, others) => {
    const box = oneHook({ scripts: { 'a.sh': REFUSES_WITH_1 }, command });
    expect(problemIds(box, '--ci')).toEqual([...others, 'guard-cannot-block']);
    expect(problemIds(box)).toEqual(['script-missing', 'guard-cannot-block']);
  });

  test('that lead nowhere get the place where the script is', () => {
    const box = oneHook({ scripts: { 'a.sh': 'true' }, command: 'sh hooks/a.sh' });
    expect(problems(box)).toMatchObject([{ id: 'script-missing', fix: 'Did you mean .claude/hooks/a.sh?' }]);
  });
});

test.each(['SessionStart', 'SessionEnd', 'PreCompress'])('to Gemini CLI, ".*" on %s is only a text', (event) => {
  const withMatcher = (matcher) => sandbox({ '.gemini/settings.json': hooksOf({ [event]: ['true'] }, matcher) });
  expect([problemIds(withMatcher('.*'), '--ci'), problemIds(withMatcher('*'), '--ci')]).toEqual([['matcher-dead'], []]);
});

test.each(['./a.sh', 'date >> log'])('Copilot CLI runs %s twice under two names of one event', (command) => {
  const hooks = { agentStop: [{ type: 'command', bash: command }], Stop: [{ type: 'command', command }] };
  expect(problemIds(sandbox({ ...copilot(hooks), 'a.sh': '#!/bin/sh\n' }), '--ci')).toEqual(['registered-twice']);
});

test('hooks in the folder above the checkout are named, except with --ci', () => {
  const box = sandbox({ [SETTINGS]: hooksOf({ Stop: ['true'] }), 'app/README.md': '' });
  box.git('init', '-q', 'app');
  expect(box.findings({ cwd: 'app' })).toMatchObject([
    { id: 'hooks-misplaced', severity: 'warning', file: box.path(SETTINGS) },
  ]);
  expect(box.findings('--ci', { cwd: 'app' })).toEqual([]);
});

test.each([
  ['Stop', 'rm -f notes.md', [{ id: 'event-mistaken', severity: 'warning' }]],
  ['Stop', 'date >> log', [{ id: 'event-mistaken', severity: 'info' }]],
  ['SessionEnd', 'rm -f notes.md', []],
])('a script for the end of a session, on %s, with %s', (event, code, findings) => {
  expect(oneHook({ event, scripts: { 'session-end.sh': `#!/bin/sh\n${code}\n` } }).findings()).toMatchObject(findings);
});

describe('an unregistered script is only a note', () => {
  const HOOK = '#!/bin/sh\n# A PreToolUse hook.\njq .tool_input >/dev/null\n';

  test.each([
    ['if it only starts a registered one', { 'wrap.sh': `${HOOK}"$CLAUDE_PROJECT_DIR"/.claude/hooks/a.sh\n` }],
    ['if it is another edition of one', { 'a-strict.sh': HOOK }],
    ['if it shows no event', { 'b.sh': '#!/bin/sh\n' }],
    ['if it is one of a collection', { 'b.sh': HOOK, 'c.sh': HOOK, 'd.sh': HOOK }],
  ])('%s', (_name, scripts) => {
    const box = oneHook({ scripts: { 'a.sh': '#!/bin/sh\n', ...scripts } });
    expect(box.findings()).toMatchObject([{ id: 'unregistered-script', severity: 'info' }]);
  });
});
