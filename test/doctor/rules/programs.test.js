// Faults that take more than one line of a script to see, and healthy hooks that resemble them.
import { describe, expect, test } from 'vitest';
import { hooksOf, recording, SETTINGS, sandbox } from '../../support/sandbox.js';
import { eachFault, hookPath, js, oneHook, problems, py, sh } from '../support.js';

const cjs = (text) => js(`const fs = require('fs');\nconst input = JSON.parse(fs.readFileSync(0));\n${text}`, 'a.cjs');
const on = (event, hook) => ({ event, ...hook });
const beside = (name, text) => ({ scripts: { ...sh('true').scripts, [name]: text } });

describe('input', () => {
  eachFault([
    [
      'a field that a class in a module reads',
      on('PostToolUse', {
        scripts: {
          'a.py': '#!/usr/bin/env python3\nfrom lib.log import Log\nLog().run()\n',
          'lib/log.py':
            'import json, sys\nclass Log:\n    def run(self):\n        self.data = json.load(sys.stdin)\n        self.data.get("tool_result")\n',
        },
      }),
      'input-misread',
      5,
    ],
    [
      'a field in TypeScript',
      {
        scripts: {
          'a.ts': 'type In = { toolName: string };\nconst input: In = await Bun.stdin.json();\ninput.toolName;\n',
        },
        command: `command -v bun && bun ${hookPath('a.ts')}`,
      },
      'input-misread',
      3,
    ],
    ["a command's exit code", on('PostToolUse', cjs('input.tool_response?.exitCode;')), 'input-misread', 4],
    [
      'a here-document in the place of stdin',
      sh("cat | python3 - <<'END'\nimport json, sys\njson.load(sys.stdin)\nEND"),
      'input-misread',
      2,
    ],
    [
      'a constant default for an invented variable',
      sh('echo "${CLAUDE_SESSION_ID:-none}" >> log'),
      'variable-unset',
      2,
    ],
  ]);

  test('a variable that another hook put in CLAUDE_ENV_FILE', () => {
    const events = { SessionStart: [`echo 'export STAGE=dev' >> "$CLAUDE_ENV_FILE"`], Stop: ['echo "$STAGE" >> log'] };
    expect(problems(sandbox({ [SETTINGS]: hooksOf(events) }))).toMatchObject([
      { id: 'variable-unset', message: expect.stringContaining('$STAGE') },
    ]);
  });
});

describe('output', () => {
  eachFault([
    [
      'a warning on stderr, with exit 0',
      sh('grep -q vendor && echo "Do not edit that." >&2\nexit 0'),
      'reply-ignored',
      2,
    ],
    ['an invented verdict', cjs("console.log(JSON.stringify({ result: 'block' }));"), 'reply-ignored', 4],
    [
      'a reason under another name',
      py('print(json.dumps({"decision": "block", "message": "No"}))'),
      'reply-ignored',
      3,
    ],
    [
      'orders that only the user sees',
      on('UserPromptSubmit', sh(`echo '{"systemMessage":"You must write a test first."}'`)),
      'reply-ignored',
      2,
    ],
    ['a bell on the terminal', on('Stop', sh("printf '\\a' > /dev/tty")), 'reply-ignored', 2],
    ['a worktree without a path', on('WorktreeCreate', sh('date >> log')), 'reply-ignored'],
  ]);
});

describe('commands', () => {
  eachFault([
    ['a session in a session', on('Stop', sh('claude -p "Sum up" >> log')), 'hook-recursion', 2],
    [
      'one from Python',
      on('Stop', py('import subprocess\nsubprocess.run(["claude", "-p", "Hi"])')),
      'hook-recursion',
      4,
    ],
    ['npx in the background', { command: 'npx -y tracker', async: true }, 'slow-chain'],
    [
      'an unquoted substitution',
      { ...sh('true'), command: 'bash $(git rev-parse --show-toplevel)/.claude/hooks/a.sh' },
      'path-unquoted',
    ],
  ]);

  test("PowerShell's script by a relative path", () => {
    const box = oneHook({
      scripts: { 'a.ps1': '' },
      command: 'pwsh -ExecutionPolicy Bypass -File .claude/hooks/a.ps1',
    });
    expect(problems(box, '--ci')).toMatchObject([{ id: 'path-relative' }]);
  });
});

test.each([
  ['a field of another JSON file', cjs("JSON.parse(fs.readFileSync('seen.json')).sessionId;")],
  ['a function that nothing calls', cjs('function old() { return input.toolInput; }')],
  ['a variable whose absence is handled', cjs("process.env.CLAUDE_PLUGIN_ROOT ? 'plugin' : 'project';")],
  [
    'an exception that becomes a block',
    py('def check():\n    raise ValueError("Blocked")\ntry:\n    check()\nexcept ValueError:\n    sys.exit(2)'),
  ],
  ['a second script that is not needed', { ...sh('true'), command: `${hookPath('a.sh')} || ~/a.sh` }],
  [
    'a relative path at launch',
    on('SessionStart', { ...sh('true'), matcher: 'startup', command: '.claude/hooks/a.sh' }),
  ],
  ['a long timeout that nobody waits for', { async: true, timeout: 4000 }],
  ["milliseconds within the client's limit", { event: 'SessionEnd', timeout: 5000 }],
  ['a worktree with a path', on('WorktreeCreate', sh('git worktree add ../w >&2\nrealpath ../w'))],
  ['a session that is kept from nesting', on('Stop', sh('[ -n "$IN_HOOK" ] && exit 0\nIN_HOOK=1 claude -p Hi'))],
  [
    'a session in a temporary folder',
    on('Stop', cjs("require('child_process').spawnSync('claude', ['-p'], { cwd: '/tmp' });")),
  ],
  ['a file that is sourced in silence', sh('source "$CLAUDE_PROJECT_DIR/.env" 2>/dev/null')],
  ['a comment among the events', { files: { '.claude/settings.local.json': { hooks: { _comment: 'Mine' } } } }],
  ['a git hook among the hooks', beside('licence.sh', '#!/bin/sh\n# A git hook.\nexit 1\n')],
  ['a tool among the hooks', beside('count.sh', '#!/bin/sh\n# Usage: count.sh N\nseq "$1"\n')],
  [
    'the source of a compiled hook',
    { ...beside('b.go', '// os.Stdin tool_input\n'), files: { '.claude/hooks/go.mod': '' } },
  ],
  [
    'a script that the agent is told to run',
    { ...beside('b.sh', '#!/bin/sh\nmake\n'), files: { 'AGENTS.md': 'Run b.sh.' } },
  ],
])('no alarm for %s', (_name, hook) => {
  expect(problems(oneHook(hook))).toEqual([]);
});

test('no race on a file that is written only in a plugin', () => {
  const box = sandbox({
    'a.cjs': "if (process.env.CLAUDE_PLUGIN_ROOT) require('fs').writeFileSync('tools.json', '');\n",
    [SETTINGS]: hooksOf({ Stop: ['node "$CLAUDE_PROJECT_DIR"/a.cjs', 'cat ./tools.json'] }),
  });
  expect(problems(box)).toEqual([]);
});

test('a crash is reported by its error, and not by its last line', () => {
  const box = recording({ 'a.cjs': 'null.size;\n' }).apply({ hooks: { a: { on: 'Stop', run: 'node ./a.cjs' } } });
  box.fire('Stop');
  expect(problems(box)).toMatchObject([{ id: 'hook-failing', message: expect.stringContaining('TypeError') }]);
});

test('the dispatcher ends a nesting of sessions, and says so', () => {
  const box = recording().apply({
    hooks: { again: { on: 'Stop', run: 'echo x >> runs.log; [ $(wc -l < runs.log) -gt 4 ] || sh session.sh >&2' } },
  });
  const payload = JSON.stringify(box.payload('Stop', { session_id: 'inner-$$' }));
  box.write({ 'session.sh': `cat <<END | sh entry.sh\n${payload}\nEND\n`, 'entry.sh': box.entry('Stop') });
  box.fire('Stop');
  expect(box.lines('runs.log')).toHaveLength(2);
  expect(JSON.stringify(box.runs())).toContain('starts a session that runs it again');
});

describe('how a program really ends and prints', () => {
  const ASK = '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask"}}';
  const reply = `print(json.dumps(${ASK}))`;
  const tried = (handlers) =>
    py(`def main():\n    print("No", file=sys.stderr)\n    sys.exit(2)\ntry:\n    main()\n${handlers}`);
  const withLib = (text) => ({ scripts: { ...py(text).scripts, 'lib.py': 'x = 1\n' } });

  eachFault([
    ['an exit that a bare except catches', tried('except:\n    pass'), 'guard-cannot-block', 5],
    ['an exit that becomes 0', tried('except BaseException as e:\n    sys.exit(0)'), 'guard-cannot-block', 5],
    ['a relative import in the script itself', withLib('from .lib import x'), 'import-missing', 3],
    ['an import whose failure nothing handles', js("import('./gone.mjs').then((m) => m.run());"), 'import-missing', 2],
    [
      'text beside a reply on a rewrapped stdout',
      py(`import io\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)\nprint("Checking")\n${reply}`),
      'reply-ignored',
    ],
    [
      'a refusal outside the self-test',
      py('if "--test" not in sys.argv:\n    print("Blocked", file=sys.stderr)\n    sys.exit(1)'),
      'guard-cannot-block',
    ],
  ]);

  test.each([
    ['an exit that passes except Exception', tried('except Exception:\n    pass')],
    ['an exit that is raised again', tried('except SystemExit:\n    raise\nexcept:\n    pass')],
    ['an exit whose code is passed on', tried('except SystemExit as e:\n    os._exit(e.code)')],
    ['a handler that blocks too', tried('except:\n    sys.exit(2)')],
    [
      'a relative import with a fallback',
      withLib('try:\n    from .lib import x\nexcept ImportError:\n    from lib import x'),
    ],
    [
      "a package's file that is only given to a tool",
      { ...withLib('from .lib import x'), command: `python3 -m tabnanny ${hookPath('a.py')}` },
    ],
    [
      'context that is printed after a redirection',
      on(
        'UserPromptSubmit',
        py('import contextlib\nwith contextlib.redirect_stdout(None):\n    pass\nprint("Always run the tests first")'),
      ),
    ],
    ['an import with a catch', js("await import('./local.mjs').then((m) => m.run()).catch(() => {});")],
    ['an import with a second callback', js("import('./local.mjs').then((m) => m.run(), () => {});")],
    ['imports that may each fail', js("await Promise.allSettled([import('./local.mjs')]);")],
    [
      'text under redirect_stdout',
      py(`from contextlib import redirect_stdout\nwith redirect_stdout(sys.stderr):\n    print("Checking")\n${reply}`),
    ],
    [
      'text while stdout is swapped',
      py(`out = sys.stdout\nsys.stdout = sys.stderr\nprint("Checking")\nout.write(json.dumps(${ASK}))`),
    ],
    [
      'a console.log that goes to stderr',
      js(`console.log = console.error;\nconsole.log('Checking');\nprocess.stdout.write(JSON.stringify(${ASK}));`),
    ],
    [
      'a self-test that fails',
      py(
        'def check():\n    print("rm should be blocked")\n    sys.exit(1)\nif "--self-test" in sys.argv:\n    check()',
      ),
    ],
    [
      'a warning that says it does not block',
      cjs(
        "if (/grep/.test(input.tool_input.command)) {\n  console.error('Non-blocking: use rg');\n  process.exit(1);\n}",
      ),
    ],
  ])('no alarm for %s', (_name, hook) => {
    expect(problems(oneHook(hook))).toEqual([]);
  });
});
