// What a hook reads and where it looks, in several spellings, each beside a healthy hook that resembles it.
import { describe, expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.js';
import { hookPath, js, oneHook, problems, py, sh } from '../support.js';

const FILES = {
  'pom.xml': '',
  'package.json': '{"scripts": {"lint": "true", "build": "true"}}',
  'web/package.json': '{"scripts": {"build": "true"}}',
  'src/shop/__init__.py': '',
  'uv.lock': '',
};
const hook = (event, script, fields) => () => oneHook({ event, ...script, files: FILES, ...fields });
const stop = (script, fields) => hook('Stop', script, fields);
const guard = (matcher, script) => hook('PreToolUse', script, { matcher });
const copilot =
  (entry, script = 'true') =>
  () =>
    sandbox({
      '.github/hooks/a.json': {
        version: 1,
        hooks: { PreToolUse: [{ type: 'command', bash: 'bash ci/a.sh', ...entry }] },
      },
      'ci/a.sh': `#!/bin/bash\n${script}\n`,
      'ci/a.ps1': 'exit 0\n',
    });

/** A test for each `[name, project, words]`. Without words, the rule has nothing to say. */
function rule(id, cases) {
  describe(id, () => {
    test.each(cases.map(([name, project, words]) => ({ name, project, words })))('$name', ({ project, words }) => {
      const found = problems(project(), '--ci').filter((finding) => finding.id === id);
      expect(found.map(({ message }) => message)).toEqual(words ? [expect.stringContaining(words)] : []);
    });
  });
}

const braces = (text) => `$\{${text}}`;
const bypass = (advice, more = '') =>
  guard('Bash', sh(`[ -n "$SKIP_GUARD" ] && exit 0\n${more}echo "Refused. ${advice}" >&2\nexit 2`));
rule('variable-unset', [
  [
    'a fallback that is unset too',
    stop(js('const id = process.env.CLAUDE_SESSION_ID || process.env.PPID || "a";')),
    'SESSION_ID',
  ],
  ['the same in Python', stop(py('id = os.getenv("CLAUDE_SESSION_ID") or os.getenv("PPID", "a")')), 'SESSION_ID'],
  ["the process's id for the session's", stop(sh(`touch "/tmp/n-${braces('CLAUDE_SESSION_ID:-$$')}"`)), 'SESSION_ID'],
  ['a fallback on the input', stop(py('id = os.getenv("CLAUDE_SESSION_ID") or json.load(sys.stdin)["session_id"]'))],
  [
    'a fallback that is set',
    stop(js('const id = process.env.CLAUDE_SESSION_ID || process.env.CLAUDE_CODE_SESSION_ID;')),
  ],
  ['a fallback on no argument', guard('Edit', sh(`f="${braces('CLAUDE_EDIT_PATH:-$1')}"`)), 'EDIT_PATH'],
  ['a field as a variable', stop(sh(`touch "/tmp/${braces('session_id:-all')}"`)), '$session_id'],
  ['a variable that is read in', stop(sh('read -r session_id < <(jq -r .session_id)\ntouch "/tmp/$session_id"'))],
  ['a variable from eval', stop(sh('eval "$(jq -r \'@sh "session_id=\\(.session_id)"\')"\ntouch "/tmp/$session_id"'))],
  [
    'an end without it',
    stop(py('if not os.getenv("CLAUDE_PARENT_SESSION_ID"):\n    sys.exit(0)\nsys.stdin.read()')),
    'PARENT',
  ],
  ["a user's own switch", stop(sh('[ -n "$CLAUDE_HOOK_DEBUG" ] && set -x'))],
  ['a bypass before the command', bypass('Prefix the command with SKIP_GUARD=1.'), 'bypass never works'],
  ['a bypass in an example', bypass('To go on: SKIP_GUARD=1 git push'), 'bypass never works'],
  ['a bypass before the client', bypass('Start with SKIP_GUARD=1 claude')],
  ['a bypass that is looked for', bypass('Prefix it with SKIP_GUARD=1.', 'grep -q SKIP_GUARD=1 && exit 0\n')],
]);

const transcript = (body) => stop(py(`transcript = json.load(sys.stdin)["transcript_path"]\n${body}`));
const eachRecord = (check) =>
  transcript(`for line in open(transcript):\n    r = json.loads(line)\n    if ${check}: pass`);
const refuses = (filter) => sh(`if jq -r '${filter}' | grep -q secret; then echo No >&2; exit 2; fi`);
const forTool = (name) => `tool=$(jq -r .tool_name)\n[ "$tool" = "${name}" ] || exit 0`;
const powerShell = (check) =>
  hook(
    'PreToolUse',
    {
      scripts: {
        'a.ps1': `$in = [Console]::In.ReadToEnd() | ConvertFrom-Json\n$path = $in.tool_input.file_path\nif (${check}) { exit 2 }\n`,
      },
    },
    { command: `pwsh -File ${hookPath('a.ps1')}`, matcher: 'Write' },
  );
const handlers = (name) =>
  stop(py(`def ${name}(data):\n    print(data["prompt"])\n\n{"a": ${name}}[os.getenv("A")](json.load(sys.stdin))`));
rule('input-misread', [
  ['$1 beside a function', guard('Edit', sh('say() {\n  echo "$1"\n}\nfile="$1"\nsay "$file"')), 'argument'],
  ["only a function's $1", guard('Edit', sh('say() {\n  echo "$1"\n}\nsay hello'))],
  ['a prompt in argv', hook('UserPromptSubmit', js('const prompt = process.argv.slice(2).join(" ");')), 'argument'],
  ['a transcript in argv', stop(py('transcript_path = sys.argv[1]')), 'argument'],
  [
    'argv behind an interpreter',
    hook('PreToolUse', py('print(sys.argv[1])'), { command: `python3 ${hookPath('a.py')}` }),
    'argument',
  ],
  ['an option', guard('Edit', sh('[ "$1" = "--help" ] && exit 0'))],
  ['the input as an argument', guard('Write', sh('in=$(cat)\npython3 -c "pass" "$in"')), '128 KiB'],
  ['a short input as an argument', guard('Bash', sh('in=$(cat)\npython3 -c "pass" "$in"'))],
  ['a role at the top', eachRecord('r.get("role") == "assistant"'), 'inside "message"'],
  ['a role in the message', eachRecord('r["message"].get("role") == "assistant"')],
  ['a human', eachRecord('r["type"] == "human"'), '"human"'],
  ['one JSON value', transcript('with open(transcript) as f:\n    all = json.load(f)'), 'each line'],
  ['only what Edit sends', guard('Edit|Write', refuses('.tool_input.new_string')), 'never "content"'],
  ['only what Write sends', guard('Edit|Write', refuses('.tool_input.content')), 'never "new_string"'],
  ['what both send', guard('Edit|Write', refuses('.tool_input.content // .tool_input.new_string'))],
  ['a notebook', guard('Edit|NotebookEdit', refuses('.tool_input.file_path, "NotebookEdit"')), 'notebook_path'],
  ['a guard that is not about notebooks', guard('Edit|NotebookEdit', refuses('.tool_input.file_path'))],
  ["another client's tool", guard('', sh(forTool('run_shell_command'))), '"Bash"'],
  ['a tool that Copilot lacks', copilot({}, forTool('runTerminalCommand')), '"Bash"'],
  ["an editor's tool", copilot({}, forTool('run_in_terminal'))],
  [
    'a field of no client',
    stop(js('const cursor = JSON.parse(await new Response(process.stdin).text()).usage;\nrecord(cursor);')),
    '"usage"',
  ],
  ['the handler of another event', handlers('handle_user_prompt_submit')],
  ['the handler of this event', handlers('handle_stop'), '"prompt"'],
  ['an anchored pattern in PowerShell', powerShell('$path -match "^docs/"'), 'absolute'],
  ['a prefix in PowerShell', powerShell('$path -like "docs/*"'), 'absolute'],
  ['an ending in PowerShell', powerShell('$path -like "*/docs/*"')],
]);

const HERE = 'here=$(cd "$(dirname "$0")" && pwd)\n';
rule('path-relative', [
  ['Maven', stop(sh('mvn -q test')), 'mvn'],
  ['Maven from the root', stop(sh('cd "$CLAUDE_PROJECT_DIR" || exit\nmvn -q test'))],
  ['a script that only the root has', stop(sh('npm run lint')), 'npm run lint'],
  ['a script that each package has', stop(sh('npm run build'))],
  ["a linter's folder", stop(sh('uv run ruff check src')), 'src'],
  ['a cd that is relative itself', stop(sh('cd web && ls')), 'web'],
  ['a cd in a subshell only', stop(sh(`${HERE}date >> logs/a.txt`)), 'logs/a.txt'],
  ['a log in the command', stop({}, { command: 'date >> .claude/stops.log' }), 'stops.log'],
  ['pwd as the root', stop(sh('PROJECT_DIR=$(pwd)')), 'working folder'],
  ['pwd as a fallback', stop(sh(`PROJECT_DIR="${braces('CLAUDE_PROJECT_DIR:-$(pwd)')}"`))],
  ['logs under getcwd', stop(py('logs = os.path.join(os.getcwd(), "logs")')), 'working folder'],
  [
    'state under process.cwd',
    stop(js('const file = path.join(process.cwd(), ".claude", "n.json");')),
    'working folder',
  ],
  [
    'a search upwards',
    stop(py('d = os.getcwd()\nwhile not os.path.isdir(os.path.join(d, ".claude")):\n    d = os.path.dirname(d)')),
  ],
  ['a test in Python', stop(py('if os.path.exists("pom.xml"): pass')), 'pom.xml'],
  ['a folder that Python makes', stop(py('from pathlib import Path\nlogs = Path("logs")\nlogs.mkdir()')), 'logs'],
  [
    'a part that is joined later',
    stop(py('from pathlib import Path\npart = Path("web")\nprint(Path(__file__).parent / part)')),
  ],
]);

rule('path-personal', [
  ['a cd', stop({}, { command: 'cd /Users/dev1/shop && true' }), '/Users/dev1/shop'],
  ['a log', stop(py('open("/home/dev1/shop/a.log", "a")')), '/home/dev1'],
  ['a drive', stop(js('const root = "C:\\\\Users\\\\dev1\\\\shop";')), 'dev1'],
  ['a default', stop(sh(`cd "${braces('CLAUDE_PROJECT_DIR:-/Users/dev1/shop')}"`))],
  ['a folder that may be absent', stop(sh('notes=/Users/dev1/notes\n[ -d "$notes" ] || exit 0'))],
  ["a container's home", stop(sh('ls /home/node/.cache'))],
]);

rule('script-missing', [
  ['the script for Windows', copilot({ powershell: 'pwsh -File ci\\b.ps1' }), 'b.ps1'],
  ['one that is there', copilot({ powershell: 'pwsh -File ci\\a.ps1' })],
]);

rule('import-missing', [
  ['a package in src', stop(sh('python3 -m shop.report')), 'shop.report'],
  ['through uv', stop(sh('uv run python3 -m shop.report'))],
]);

rule('matcher-dead', [
  ["another client's name beside this one's", guard('Bash|Shell', sh('true'))],
  ['that name alone', guard('Edit|Shell', sh('true')), 'Shell'],
]);

const idle = (note) => () =>
  oneHook({ files: { '.claude/hooks/budget.sh': '#!/bin/sh\njq .stop_hook_active\n', 'docs/hooks.md': note } });
rule('unregistered-script', [
  ['a script that is retired', idle('budget.sh is no longer registered.')],
  ['one that is not', idle('budget.sh limits the cost.'), 'budget.sh'],
]);
