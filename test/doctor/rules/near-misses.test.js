// Faults whose healthy twin differs in one detail.

import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.js';
import { js, oneHook, problems, py, sh } from '../support.js';

const PATH = `file=$(jq -r .tool_input.file_path)\n`;
const afterEdit = (script) => oneHook({ event: 'PostToolUse', matcher: 'Edit|Write', ...script });
const guard = (pattern, hint = 'No.') =>
  oneHook({
    matcher: 'Bash',
    ...py(`import re
if re.search(r"${pattern}", json.load(sys.stdin)["tool_input"]["command"]):
    print("${hint}", file=sys.stderr)
    sys.exit(2)`),
  });
const copilot = (fields, script) =>
  sandbox({
    '.github/hooks/a.json': JSON.stringify({
      version: 1,
      hooks: { PreToolUse: [{ type: 'command', command: 'node a.cjs', ...fields }] },
    }),
    'a.cjs': script,
  });
const inVsCode = (pattern, code) =>
  copilot(
    {},
    `const call = JSON.parse(require('fs').readFileSync(0, 'utf8'));
if (call.tool_name === 'run_in_terminal' && ${pattern}.test(call.tool_input.command)) {
  console.log(JSON.stringify({ hookSpecificOutput: { permissionDecision: 'deny', permissionDecisionReason: 'No.' } }));
  process.exit(${code});
}`,
  );
const idle = (files, name = 'a.sh') =>
  oneHook({
    matcher: 'Bash',
    scripts: { [name]: '#!/bin/bash\ntrue\n', 'license-check.sh': '#!/bin/bash\n# PreToolUse\njq .tool_input\n' },
    files,
  });
const FAILS = `if ! grep -q MIT LICENSE; then\n  echo "Licence issues detected" >&2\n  exit 1\nfi`;

/** Each case has a part of the message, what makes the project, and that function's argument with and without the fault. */
test.each([
  [
    'as plain text',
    (end) =>
      afterEdit(
        sh(
          `${PATH}out=$(eslint --fix "$file" 2>&1) || true\nif [ -n "$out" ]; then\n  echo "$out" | tail -9${end}\nfi`,
        ),
      ),
    '',
    ' >&2\n  exit 2',
  ],
  [
    'only the user sees',
    (text) =>
      oneHook({
        matcher: 'Bash',
        scripts: {
          ...py('from tips import tip, send\nnote = tip(json.load(sys.stdin))\nsend({"systemMessage": note})').scripts,
          'tips.py': `import json\ndef send(reply):\n    print(json.dumps(reply))\n\ndef tip(call):\n    parts = ["[search] seen"]\n    parts.append("${text}")\n    return " ".join(parts)\n`,
        },
      }),
    'Prefer rg over grep here',
    'The search was logged',
  ],
  [
    'one session silences the next',
    (suffix) =>
      oneHook({
        event: 'UserPromptSubmit',
        ...sh(
          `BRIEFED="/tmp/b${suffix}"\n[ -f "$BRIEFED" ] && exit 0\ntouch "$BRIEFED"\necho "Session briefing: none"`,
        ),
      }),
    '',
    '$(jq -r .session_id)',
  ],
  [
    'before the edit is made',
    (event) => oneHook({ event, matcher: 'Edit|Write', ...sh(`${PATH}prettier --write "$file"`) }),
    'PreToolUse',
    'PostToolUse',
  ],
  ['does not read there', (key) => copilot({ [key]: 'edit' }, ''), 'toolName', 'matcher'],
  ['`git push -f` pass', (pattern) => inVsCode(pattern, 0), '/push.*--force/', '/push.* (--force|-f)/'],
  [
    'does not send for Read or Write',
    (field) =>
      sandbox({
        '.cursor/hooks.json': JSON.stringify({
          version: 1,
          hooks: { preToolUse: [{ command: 'bash a.sh', matcher: 'Write' }] },
        }),
        'a.sh': `file=$(jq -r '${field}')\ncase "$file" in *.lock) exit 2;; esac\n`,
      }),
    '.tool_input.path',
    '.tool_input.path // .tool_input.file_path',
  ],
  ['lets `git push --force origin main` pass', (end) => guard(`push.*(--force|-f).*main${end}`), '\\W', '\\b'],
  ['lets `rm -rf /` pass', (end) => guard(`rm -[rf]+ /${end}`), '\\b', '\\*?(\\s|$)'],
  ['&& git status` pass', (end) => guard(`git checkout (-- )?\\.${end}`), '$', '(\\s|$)'],
  ['asks for such a path', (end) => guard(`rm -[rf]+ ~${end}`, 'Name a specific folder.'), '', '/?(\\s|$)'],
  [
    'with its removed lines',
    (filter) =>
      oneHook({
        matcher: 'Bash',
        ...js(`import { execSync } from 'node:child_process';
if (/AKIA\\w{16}/.test(execSync('git diff --cached${filter}').toString())) {
  console.error('A key is staged.');
  process.exit(2);
}`),
      }),
    '',
    ' | grep ^+',
  ],
  ['nothing registers', idle, {}, { 'template/settings.json': '{ "command": "license-check.sh" }' }],
  ['nothing registers', (name) => idle({}, name), 'a.sh', 'license-add.sh'],
  [
    'with exit code 1',
    (comment) => oneHook({ event: 'Stop', ...sh(`# ${comment}\n${FAILS}`) }),
    'Looks at the licence.',
    'Warns (exit 1), and leaves the rest to whoever commits.',
  ],
])('%s', (words, make, faulty, sound) => {
  const said = (detail) => problems(make(detail), '--ci').map(({ message }) => message);
  expect(said(faulty)).toContainEqual(expect.stringContaining(words));
  expect(said(sound)).not.toContainEqual(expect.stringContaining(words));
});
