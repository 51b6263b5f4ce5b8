// Known faults in other spellings and behind other ways to start a script, each beside a twin that is free of the fault.
import { expect, test } from 'vitest';
import { hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';
import { problems } from '../support.js';

const script = (runner, name) => `${runner} "$CLAUDE_PROJECT_DIR"/${name}`;
const python = (text) => `import json, re, sys\ndata = json.load(sys.stdin)\n${text}\n`;
const shell = (event, matcher, text) => ({
  [SETTINGS]: hooksOf({ [event]: [script('bash', 'a.sh')] }, matcher),
  'a.sh': `cd "$CLAUDE_PROJECT_DIR"\n${text}\n`,
});
const guard = (condition) => ({
  [SETTINGS]: hooksOf({ PreToolUse: [script('python3', 'a.py')] }, 'Bash'),
  'a.py': python(
    `c = data["tool_input"]["command"]\nif ${condition}:\n    print("No.", file=sys.stderr)\n    sys.exit(2)`,
  ),
});
const cursor = (hooks, text) => ({ '.cursor/hooks.json': JSON.stringify({ version: 1, hooks }), 'a.py': python(text) });

// Each row is `[words, files, from, to]`. The twin has `to` in place of `from`.
test.each([
  [
    '"tool_response.exit_code"',
    {
      [SETTINGS]: hooksOf(
        { PreToolUse: [script('python3', 'a.py pre')], PostToolUse: [script('python3', 'a.py post')] },
        'Bash',
      ),
      'a.py': python('if sys.argv[1] == "post" and data["tool_response"].get("exit_code"):\n    open("/tmp/a", "a")'),
    },
    'exit_code',
    'interrupted',
  ],
  [
    'reads "exit_code"',
    cursor(
      { afterShellExecution: [{ command: 'cmd /c python a.py' }] },
      'if data.get("exit_code"):\n    open("a.log", "a")',
    ),
    'exit_code',
    'output',
  ],
  [
    'lets `git push -f` pass',
    cursor(
      { beforeShellExecution: [{ command: 'cmd /c python a.py' }] },
      'if re.search(r"git push[^&]* (--force)( |$)", data["command"]):\n    print(json.dumps({"permission": "deny"}))',
    ),
    '(--force)',
    '(--force|-f)',
  ],
  [
    'blocks here only on "permission"',
    cursor(
      [{ event: 'before_shell', script: 'python3 a.py' }],
      'if "helm uninstall" in data["command"]:\n    print(json.dumps({"decision": "deny"}))',
    ),
    '"decision"',
    '"permission"',
  ],
  [
    'cleans up after every turn',
    {
      [SETTINGS]: JSON.stringify({ hooks: { stop: [{ command: script('bash', 'session-end.sh') }] } }),
      'session-end.sh': 'rm -f "$CLAUDE_PROJECT_DIR"/counter\n',
    },
    '"stop"',
    '"session_end"',
  ],
  [
    'cuts its context only at 30,000',
    {
      [SETTINGS]: hooksOf({ SessionStart: [script('python3', 'a.py')] }),
      'a.py': python(
        'MAX_CONTEXT = 30000\nmost = 2000 if data["source"] == "resume" else MAX_CONTEXT\nprint(open(data["cwd"] + "/notes").read()[:most])',
      ),
    },
    '30000',
    '9000',
  ],
  [
    'lets `Remove-Item src -Force -Recurse`',
    guard('re.search("Remove-Item.*-Recurse.*-Force", c)'),
    '.*-Recurse.*-Force',
    '(?=.*-Recurse)(?=.*-Force)',
  ],
  ['lets `psql -c "DELETE FROM users"`', guard('re.search(r"DELETE FROM \\w+ *(;|$)", c)'), ';|$', ';|\\x22|$'],
  ['not told what failed', shell('PostToolUse', 'Edit', 'npm run typecheck || exit 2'), ' ||', ' >&2 ||'],
  [
    'when the tool has already run',
    shell(
      'PostToolUse',
      'Bash',
      'said=$(jq -r .tool_input.command)\nif [[ $said == *WIP* ]]; then echo "Blocked: amend it" >&2; exit 2; fi',
    ),
    'if [[',
    'said=$(git log -1 --format=%s)\nif [[',
  ],
  ['lets `head -n 5 .env`', guard('re.search(r"head (-\\w+ )*\\.env( |$)", c)'), '(-\\w+ )*', '([^&]* )?'],
  [
    'lets `ps aux && pkill node`',
    guard('not re.search("ps aux", c) and re.search(r"\\bpkill node", c)'),
    'not re.search("ps aux", c) and ',
    '',
  ],
  ['harmless `rm -rf dist && npx eslint .`', guard('re.search(r"\\brm -(rf|fr).* \\.( |$)", c)'), '.* ', '[^;&|]* '],
  [
    'harmless `cat .env.example`',
    guard('c.strip() != ".env.example" and re.search(r"\\.env(\\.\\w+)?\\b", c)'),
    'c.strip() != ".env.example" and re.search(r"\\.env(\\.\\w+)?\\b", c)',
    're.search(r"(?<!\\w)\\.env(?!\\.example)\\b", c)',
  ],
])('%s', (words, files, from, to) => {
  // An entry that the client discards, or a system without cmd, is a fault of its own in both.
  const messagesOf = (each) =>
    problems(sandbox(each)).flatMap(({ id, message }) => (/discarded|program-missing/.test(id) ? [] : message));
  const twin = Object.entries(files).map(([name, text]) => [name, text.replace?.(from, () => to) ?? text]);
  expect(messagesOf(files)).toContainEqual(expect.stringContaining(words));
  expect(messagesOf(Object.fromEntries(twin))).toEqual([]);
});
