import { describe, expect, test } from 'vitest';
import { withHook } from '../../support/plugins.js';
import { hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';
import { eachFault, hookPath, js, oneHook, problemIds, problems, py, sh } from '../support.js';

const READS = "const input = JSON.parse((await import('node:fs')).readFileSync(0));";
const DENY = '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny"}}';

describe('a command that cannot start', () => {
  eachFault([
    ['a deleted script', { command: hookPath('gone.sh') }, 'script-missing'],
    ['a script of an interpreter', { command: `timeout 5 python3 -u ${hookPath('gone.py')}` }, 'script-missing'],
    ['a script in a variable', { command: 'dir="$CLAUDE_PROJECT_DIR/x"; bash "$dir/gone.sh"' }, 'script-missing'],
    ['a script inside bash -c', { command: `bash -c '${hookPath('gone.sh')}'` }, 'script-missing'],
    ['no execute bit', { ...sh('true'), modes: { 'a.sh': 0o644 } }, 'script-not-executable'],
    ['a relative path', { ...sh('true'), command: 'bash .claude/hooks/a.sh' }, 'path-relative'],
    [
      'an unquoted project folder',
      { ...sh('true'), command: '$CLAUDE_PROJECT_DIR/.claude/hooks/a.sh' },
      'path-unquoted',
    ],
    [
      'an unquoted space',
      { files: { 'my hook.sh': '#!/bin/sh\n' }, command: '"$CLAUDE_PROJECT_DIR"/my hook.sh' },
      'path-unquoted',
    ],
    ['an empty command', { command: ' ' }, 'program-missing'],
    ['a file sourced by a relative path', { ...sh('source lib/a.sh'), files: { 'lib/a.sh': '' } }, 'path-relative', 2],
    ['backslashes', { command: 'C:\\tools\\hook.exe' }, 'program-missing'],
    ['a quoted tilde', { command: '"~/hook.sh"' }, 'path-unexpanded'],
    ['a variable in an argument list', { command: 'node', args: ['$HOME/hook.js'] }, 'path-unexpanded'],
    ['a program that a teammate lacks', { command: 'team-only-tool check' }, 'program-missing'],
    ["a shebang's interpreter", { scripts: { a: '#!/usr/bin/env no-such-shell\n' } }, 'program-missing', 1],
    ['no shebang', { scripts: { 'a.py': 'print(1)\n' }, modes: { 'a.py': 0o755 } }, 'script-shebang', 1],
    [
      'a byte order mark',
      { scripts: { 'a.py': '\ufeff#!/usr/bin/env python3\n' }, modes: { 'a.py': 0o755 } },
      'script-shebang',
      1,
    ],
    ['the wrong interpreter', { ...py(''), command: `bash ${hookPath('a.py')}` }, 'script-shebang', 1],
    [
      'CRLF',
      { scripts: { 'a.sh': 'if true; then\r\n  true\r\nfi\r\n' }, command: `bash ${hookPath('a.sh')}` },
      'script-line-ends',
    ],
    ['an open quote', { command: 'echo "hi' }, 'syntax-error'],
    ['shell syntax', sh('true\nif true; then\n  true'), 'syntax-error', 4],
    ['Python syntax', py('if True\n    pass'), 'syntax-error', 3],
    ['JavaScript syntax', js('const a = 1;\nconst a = 2;'), 'syntax-error', 3],
    ['a sourced file', sh('source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"'), 'import-missing', 2],
    ['a Python module', py('from helpers import check'), 'import-missing', 3],
    ['a JavaScript module', js("import { check } from './lib.mjs';"), 'import-missing', 2],
    ['a package', js("const { z } = require('not-installed');", 'a.cjs'), 'import-missing', 2],
    ['require in a module', js("const fs = require('fs');"), 'import-missing', 2],
  ]);

  test.each([
    ['a command', { command: '[[ -n "$CI" ]] && true' }],
    ['a script', { scripts: { 'a.sh': '#!/bin/sh\nset -euo pipefail\n' } }],
    ['a bash script given to sh', { ...sh('cat <<< hi'), command: `sh ${hookPath('a.sh')}` }],
  ])('bash syntax in %s', (_name, hook) => {
    expect(oneHook(hook).findings()).toMatchObject([{ id: 'shell-mismatch' }]);
  });

  test('says whether a missing guard blocks everything or nothing', () => {
    expect(problems(oneHook({ command: `sh ${hookPath('gone.sh')}` }))[0].message).toContain('is blocked');
    expect(problems(oneHook({ command: hookPath('gone.sh') }))[0].message).toContain('stops nothing');
  });

  test('an unquoted project folder is an error where it has a space', () => {
    const box = sandbox(
      { 'a.sh': '#!/bin/sh\n', [SETTINGS]: hooksOf({ Stop: ['$CLAUDE_PROJECT_DIR/a.sh'] }) },
      { name: 'my project' },
    );
    expect(problems(box)).toMatchObject([{ id: 'path-unquoted', severity: 'error' }]);
  });
});

describe('a hook that misreads its input', () => {
  eachFault([
    ['an invented variable', { command: 'echo "$TOOL_INPUT_file_path"' }, 'variable-unset'],
    ['one in Python', py('path = os.environ.get("CLAUDE_FILE_PATHS", "")'), 'variable-unset', 3],
    ['one in JavaScript', js('const input = process.env.CLAUDE_TOOL_INPUT;'), 'variable-unset', 2],
    ["another event's variable", sh('echo A=1 >> "$CLAUDE_ENV_FILE"'), 'variable-unset', 2],
    ['a field of another name', js(`${READS}\nconsole.error(input.toolInput.command);`), 'input-misread', 3],
    ['a field at the wrong level', sh("jq -r '.command' >&2"), 'input-misread', 2],
    [
      'stdin, twice',
      sh('tool=$(jq -r .tool_name)\nline=$(jq -r .tool_input.command)\nlogger "$tool $line"'),
      'input-misread',
      3,
    ],
    [
      'one in Python, at the wrong level',
      py('data = json.load(sys.stdin)\nline = data.get("command", "")\nkeep(line)'),
      'input-misread',
      4,
    ],
    ['a destructured variable', js('const { CLAUDE_TOOL_INPUT } = process.env;'), 'variable-unset', 2],
    ['the terminal', sh('read -r answer </dev/tty'), 'input-misread', 2],
    ['an argument', sh('file=$1'), 'input-misread', 2],
  ]);
});

describe('a guard that cannot block', () => {
  const REFUSES = sh('if grep -q push; then\n  echo "Blocked" >&2\n  exit 2\nfi');
  eachFault([
    [
      'exit 1 in Python',
      py('if "rm" in sys.stdin.read():\n    print("Denied", file=sys.stderr)\n    sys.exit(1)'),
      'guard-cannot-block',
      5,
    ],
    [
      'a message given to sys.exit',
      py('if "rm" in sys.stdin.read():\n    sys.exit("rm is not allowed")'),
      'guard-cannot-block',
      4,
    ],
    [
      'exit 1, said in German',
      js(`${READS}\nif (input.tool_input.command) {\n  console.error('Verboten');\n  process.exit(1);\n}`),
      'guard-cannot-block',
      5,
    ],
    ['exit 0', sh('if grep -q push; then\n  echo "Blocked" >&2\n  exit 0\nfi'), 'guard-cannot-block', 4],
    ['an exception', py('if "rm" in sys.stdin.read():\n    raise ValueError("Blocked: rm")'), 'guard-cannot-block', 4],
    ['words alone', sh('if grep -q push; then\n  echo "BLOCKED: push" >&2\nfi'), 'guard-cannot-block', 3],
    [
      'inline Python',
      {
        command: `python3 -c "import json,sys; sys.exit(1 if 'rm' in json.load(sys.stdin)['tool_input']['command'] else 0)"`,
      },
      'guard-cannot-block',
    ],
    [
      'context on every Stop',
      { ...sh(`echo '{"hookSpecificOutput":{"hookEventName":"Stop","additionalContext":"More"}}'`), event: 'Stop' },
      'stop-loop',
      2,
    ],
    ['async', { ...REFUSES, async: true }, 'guard-cannot-block'],
    ['|| true', { ...REFUSES, command: `${hookPath('a.sh')} || true` }, 'guard-cannot-block'],
    ['a pipe', { ...REFUSES, command: `${hookPath('a.sh')} 2>&1 | tee log` }, 'guard-cannot-block'],
    ['an event that cannot block', { ...REFUSES, event: 'SessionStart' }, 'guard-cannot-block', 4],
    [
      'too late',
      {
        ...sh('if jq .tool_input.command | grep -q push; then\n  echo Blocked >&2\n  exit 2\nfi'),
        event: 'PostToolUse',
      },
      'guard-cannot-block',
      4,
    ],
    ['a Stop hook that always blocks', { command: 'echo More >&2; exit 2', event: 'Stop' }, 'stop-loop'],
    [
      'one that blocks in JSON',
      { ...py('print(json.dumps({"decision": "block", "reason": "More"}))'), event: 'Stop' },
      'stop-loop',
      3,
    ],
  ]);
});

describe('a reply that the client ignores', () => {
  eachFault([
    [
      'a decision at the top level',
      py('reply = {"permissionDecision": "deny"}\nprint(json.dumps(reply))'),
      'reply-ignored',
      3,
    ],
    [
      'context at the top level',
      { ...js("console.log(JSON.stringify({ additionalContext: 'x' }));"), event: 'PostToolUse' },
      'reply-ignored',
      2,
    ],
    ['"decision": "deny"', sh(`jq -n '{decision: "deny", reason: "no"}'`), 'reply-ignored', 2],
    ['"permissionDecision": "block"', sh(`echo '${DENY.replace('deny', 'block')}'`), 'reply-ignored', 2],
    [
      'no hookEventName',
      sh('cat <<EOF\n{"hookSpecificOutput": {"permissionDecision": "deny"}}\nEOF'),
      'reply-ignored',
      3,
    ],
    [
      "another event's name",
      { ...sh(`echo "${DENY.replaceAll('"', '\\"')}"`), event: 'PostToolUse' },
      'reply-ignored',
      2,
    ],
    ['text before the JSON', sh(`echo hi\nif grep -q push; then\n  echo '${DENY}'\nfi`), 'reply-ignored', 2],
    [
      'a debug line in Python',
      py(`print("checking")\nif sys.stdin.read():\n    print(json.dumps(${DENY}))`),
      'reply-ignored',
      3,
    ],
    ['an invented field', py('print(json.dumps({"block": True}))'), 'reply-ignored', 3],
    ['a dict printed as it is', py('print({"decision": "block"})'), 'reply-ignored', 3],
    ['keys without quotes', sh(`echo '{decision: "block"}'`), 'reply-ignored', 2],
    ['a boolean in quotes', sh(`echo '{"continue": "false"}'`), 'reply-ignored', 2],
    ['advice as plain text', { ...sh('echo "Remember to run the tests."'), event: 'PostToolUse' }, 'reply-ignored', 2],
    ['JSON on stderr', js(`console.error(JSON.stringify(${DENY}));`), 'reply-ignored', 2],
    ['the reason on stdout', sh('if grep -q push; then\n  echo "No pushing"\n  exit 2\nfi'), 'reply-ignored', 3],
  ]);
});

test.each([
  ['a test for the script', { command: `[ -x ${hookPath('gone.sh')} ] && ${hookPath('gone.sh')} || true` }],
  ['a test for the program', { command: 'command -v no-such-tool >/dev/null && no-such-tool' }],
  ['a second choice of program', { command: 'no-such-tool hi || cat' }],
  ['a cd to the project', { ...sh('true'), command: 'cd "$CLAUDE_PROJECT_DIR" && .claude/hooks/a.sh' }],
  [
    'a fallback for the project',
    {
      ...sh('true'),
      command: 'root="${CLAUDE_PROJECT_DIR:-$(git rev-parse --show-toplevel)}"; "$root/.claude/hooks/a.sh"',
    },
  ],
  ['exit 1 on a strange payload', py('data = json.load(sys.stdin)\nif "tool_input" not in data:\n    sys.exit(1)')],
  [
    'a conditional exit code',
    py('ok = "sudo " not in sys.stdin.read()\nprint("Blocked" * (not ok), file=sys.stderr)\nsys.exit(0 if ok else 2)'),
  ],
  ['a guard inside bash -c', { command: `bash -c 'if grep -q push; then echo "Blocked" >&2; exit 2; fi'` }],
  ['bash -c', { command: "bash -c '[[ -n $CI ]] || true'" }],
  ['a variable with a fallback', sh('dir=${CLAUDE_PLUGIN_ROOT:-$CLAUDE_PROJECT_DIR}')],
  ['a variable of its own', sh('TOOL_NAME=$(jq -r .tool_name)\necho "$TOOL_NAME" >&2')],
  [
    'exit 1 on bad input',
    py('try:\n    data = json.load(sys.stdin)["tool_input"]\nexcept ValueError:\n    sys.exit(1)'),
  ],
  ['exit 1 that fails closed', { ...sh('echo Blocked >&2; exit 1'), onFailure: 'block' }],
  [
    'a code returned from main',
    py(
      'def main():\n    if sys.stdin.read():\n        print("Blocked", file=sys.stderr)\n        return 2\n    return 0\nsys.exit(main())',
    ),
  ],
  ['text and JSON on different paths', sh(`if grep -q push; then\n  echo '${DENY}'\nelse\n  echo fine\nfi`)],
  [
    'text before an early exit',
    py(`if not sys.stdin.read():\n    print("nothing")\n    sys.exit(0)\nprint(json.dumps(${DENY}))`),
  ],
  [
    'a decision in a log',
    js(`${READS}\n(await import('node:fs')).appendFileSync('log', JSON.stringify({ decision: 'allow' }));`),
  ],
  [
    'faults in comments and strings',
    py('"""Never sys.exit(1): Blocked. {"permissionDecision": "deny"}"""\n# os.environ["CLAUDE_TOOL_INPUT"]'),
  ],
  ['an optional import', py('try:\n    import no_such_module\nexcept ImportError:\n    pass')],
  [
    'modules beside the script',
    {
      scripts: {
        'a.py': '#!/usr/bin/env python3\nfrom rules.git import check\nimport util\n',
        'rules/git.py': '',
        'util.py': '',
      },
    },
  ],
  ['a Stop hook that looks', { ...js(`${READS}\nif (!input.stop_hook_active) process.exit(2);`), event: 'Stop' }],
  [
    'a Stop hook that wakes the agent later',
    { ...sh('grep -q \'"stop_hook_active":true\' || exit 2'), event: 'Stop', asyncRewake: true },
  ],
  ['feedback after a tool', { ...sh('if ! true; then echo "Lint failed" >&2; exit 2; fi'), event: 'PostToolUse' }],
])('no alarm for %s', (_name, hook) => {
  expect(problems(oneHook(hook))).toEqual([]);
});

describe('unregistered scripts', () => {
  const HOOK = '#!/bin/sh\njq .tool_input\n';
  const withMain = (main, scripts, files) =>
    oneHook({ event: 'Stop', scripts: { 'main.sh': `#!/bin/sh\n${main}\n`, ...scripts }, files });

  test('are told apart from helpers, tests, other builds of a hook, git hooks and scripts that something else runs', () => {
    const box = withMain(
      '# see forgotten.py\nhere=$(dirname "$0")\n"$here/called.sh"\nfor step in "$here"/steps.d/*; do "$step"; done',
      {
        'forgotten.py': '#!/usr/bin/env python3\n"""SubagentStop hook."""\nimport its_helper\n',
        'its_helper.py': '#!/usr/bin/env python3\n',
        ...Object.fromEntries(
          [
            'called.sh',
            'steps.d/10-a.sh',
            'main.ts',
            'main.ps1',
            'test-main.sh',
            'main_test.sh',
            'tests/a.sh',
            'lib/a.sh',
            'status.sh',
            'skill.sh',
            'offered.sh',
          ].map((name) => [name, HOOK]),
        ),
        'pre-commit': '#!/bin/sh\nnpm test\n',
        'lib-checks.sh': '#!/bin/sh\n',
        'README.md': '# Hooks\nforgotten.py logs agents.\n## Optional\noffered.sh is opt-in.\n',
      },
      {
        '.claude/settings.local.json': { statusLine: { type: 'command', command: '.claude/hooks/status.sh' } },
        '.claude/skills/a/SKILL.md': withHook('a', 'PreToolUse', hookPath('skill.sh')),
      },
    );
    expect(box.findings()).toMatchObject([
      {
        id: 'unregistered-script',
        severity: 'warning',
        file: '.claude/hooks/forgotten.py',
        fix: expect.stringContaining('--on SubagentStop'),
      },
      { id: 'unregistered-script', severity: 'info', file: '.claude/hooks/offered.sh' },
    ]);
  });

  test('a hook that runs the tests is not taken for a test', () => {
    const box = withMain('echo "run-tests" >> log', { 'run-tests.sh': '#!/bin/sh\n# Stop hook.\nnpm test\n' });
    expect(problemIds(box)).toEqual(['unregistered-script']);
  });

  test('a wrapper may take a name without its extension', () => {
    const box = oneHook({
      event: 'Stop',
      scripts: { 'run.sh': '#!/bin/sh\n', 'check.sh': HOOK },
      command: `${hookPath('run.sh')} check`,
    });
    expect(problems(box)).toEqual([]);
  });

  test('a script of the same name elsewhere, or a permission rule, does not register it', () => {
    const files = {
      'other/a.sh': '#!/bin/sh\n',
      '.claude/settings.local.json': { permissions: { allow: ['Bash(.claude/hooks/a.sh)'] } },
    };
    expect(
      problemIds(oneHook({ scripts: { 'a.sh': HOOK }, files, command: '"$CLAUDE_PROJECT_DIR/other/a.sh"' })),
    ).toEqual(['unregistered-script']);
  });
});
