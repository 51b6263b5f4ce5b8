// Rules that follow a hook through its functions, subshells, traps and earlier commands.
import { describe, expect, test } from 'vitest';
import { hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';
import { eachFault, hookPath, js, oneHook, problemIds, problems, py, sh } from '../support.js';

const DENY = '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny"}}';
const refuses = (code) => `if grep -q sudo; then echo "Blocked" >&2; exit ${code}; fi`;
const withLibrary = (library, text) => ({
  scripts: { ...sh(`. "$(dirname "$0")/lib.sh"\n${text}`).scripts, 'lib.sh': `${library}\n` },
});
const followed = (hook, rest) => ({ ...hook, command: `${hookPath(Object.keys(hook.scripts)[0])} ${rest}` });
const eachHealthy = (cases) =>
  test.each(cases)('healthy: %s', (_, hook) => expect(problems(oneHook(hook))).toEqual([]));

describe('an exit code on its way to the client', () => {
  const CHECK = `check() {\n${refuses(1)}\n}`;
  const LOOP = `jq -r .tool_input.command | while read -r line; do\n  [[ $line != *sudo* ]] || exit 2\ndone`;
  const DIES = 'grep -q sudo && die "Blocked: sudo"';
  const ID = 'guard-cannot-block';

  eachFault([
    ['a command that passes exit 1 on', followed(sh(refuses(1)), '|| exit $?'), ID, 2],
    ['a command that blocks only before it', { ...sh(refuses(1)), command: `true || exit 2; ${hookPath('a.sh')}` }, ID],
    ['a trap that only cleans up', sh(`trap 'rm -f x' EXIT\n${refuses(1)}`), ID, 3],
    ['a trap on another signal', sh(`trap 'exit 2' TERM\n${refuses(1)}`), ID, 3],
    ['a function that exits the script itself', sh(`${CHECK}\ncheck || exit 2`), ID, 3],
    ['a sourced function that exits 1', withLibrary('die() { echo "$*" >&2; exit 1; }', DIES), ID, 3],
    ['exit 2 in a piped loop', sh(`${LOOP}\nexit 0`), ID, 3],
  ]);

  eachHealthy([
    ['|| exit 2', followed(sh(refuses(1)), '|| exit 2')],
    ['a test of the status', followed(py('sys.exit("rm is not allowed")'), '; [ $? = 0 ] || exit 2')],
    ['|| exit 2 inside bash -c', { ...sh(refuses(1)), command: `bash -c '${hookPath('a.sh')} || exit 2'` }],
    ['a reply after the failure', followed(sh(refuses(1)), `|| echo '${DENY}'`)],
    [
      'a wrapper script',
      {
        scripts: { ...sh('"$(dirname "$0")/b.sh"\n(( $? )) && exit 2').scripts, 'b.sh': `#!/bin/sh\n${refuses(1)}\n` },
      },
    ],
    ['a trap', sh(`trap '[ $? -eq 0 ] || exit 2' EXIT\n${refuses(1)}`)],
    ["a trap's function", withLibrary('end() { [ $? -eq 0 ] || exit 2; }\ntrap end 0', refuses(1))],
    ['a subshell', sh(`(\n${refuses(1)}\n) || exit 2`)],
    ['a function that is a subshell', sh(`check() (\n${refuses(1)}\n)\ncheck || exit 2`)],
    ['a function in a substitution', sh(`${CHECK}\nsaid=$(check) || exit 2`)],
    ['a sourced function that exits 2', withLibrary('die() { echo "$*" >&2; exit 2; }', DIES)],
    ['one that replies first', withLibrary(`die() { echo '${DENY}'; exit 1; }`, DIES)],
    ['one for errors', withLibrary('die() { echo "$*" >&2; exit 1; }', `cd /tmp || die "no folder"\n${refuses(2)}`)],
    ['a piped loop at the end', sh(LOOP)],
    ['a piped loop before &&', sh(`${LOOP} && echo fine >&2`)],
    ['a piped loop under set -e', sh(`set -euo pipefail\n${LOOP}\nexit 0`)],
    ['a piped loop under lastpipe', sh(`shopt -s lastpipe\n${LOOP}\nexit 0`)],
    ['a piped loop whose status is passed on', sh(`${LOOP}\nstatus=$?\nrm -f x\nexit $status`)],
    ['a piped loop that is tested', sh(`${LOOP} || exit 2\nexit 0`)],
  ]);
});

describe('a sleep past the timeout', () => {
  const timed = (hook) => ({ ...hook, timeout: 10 });
  const MAIN = 'import time\nDELAY = 45\ndef main():\n    time.sleep(DELAY)';

  eachFault([
    ['before a job in the background', timed(sh('sleep 60\ntrue &')), 'timeout-ineffective', 2],
    ['in Python', timed(py('from time import sleep\nsleep(45)')), 'timeout-ineffective', 4],
    ['in its main function', timed(py(`${MAIN}\nif __name__ == "__main__":\n    main()`)), 'timeout-ineffective', 6],
  ]);

  eachHealthy([
    ['a watchdog', timed(sh('( sleep 60; kill $$ ) >/dev/null 2>&1 & dog=$!\nkill $dog'))],
    ['a script in the background', timed(followed(sh('sleep 60'), '>/dev/null 2>&1 &'))],
    ['a shell in the background', timed({ command: "nohup sh -c 'sleep 60; true' >/dev/null 2>&1 &" })],
    ['a short one in Python', timed(py('import time\ntime.sleep(2)'))],
    ['one in a branch', timed(py(`${MAIN}\nif os.path.exists("x"):\n    main()`))],
    ['one in a thread', timed(py(`${MAIN}\nimport threading\nthreading.Thread(target=main, daemon=True).start()`))],
    ['one in a child', timed(py(`${MAIN}\nif os.fork():\n    sys.exit(0)\nmain()`))],
  ]);
});

describe('a function that prints or reads', () => {
  const logs = (log) => sh(`${log}\nlog "checking it"\nif grep -q sudo; then echo '${DENY}'; fi`);
  const pythonLogs = (body) => py(`def log(text):\n    ${body}\nlog("checking")\nprint(json.dumps(${DENY}))`);
  const TWICE = 'tool=$(get .tool_name)\nline=$(get .tool_input.command)\necho "$tool $line" >> /tmp/calls';

  eachFault([
    ['a logger', logs(`log() { printf '[guard] %s\\n' "$*"; }`), 'reply-ignored', 3],
    ['a sourced logger', withLibrary('log() { echo "$1"; }', `log checking\necho '${DENY}'`), 'reply-ignored', 3],
    ['a logger in Python', pythonLogs('print("[guard]", text)'), 'reply-ignored', 5],
    [
      'a logger in JavaScript',
      js(`const log = (text) => console.log(text);\nlog('checking');\nconsole.log(JSON.stringify(${DENY}));`),
      'reply-ignored',
      3,
    ],
    ['stdin, twice', sh(`get() { jq -r "$1"; }\n${TWICE}`), 'input-misread', 4],
  ]);

  eachHealthy([
    ['a logger on stderr', logs('log() { echo "[guard] $*" >&2; }')],
    ['a logger that is redirected as a whole', logs('log() { echo "[guard] $*"; } >&2')],
    ['a logger for debugging', logs('log() { [ -n "$DEBUG" ] || return 0; echo "[guard] $*"; }')],
    ['a function whose words are captured', sh(`why() { echo "no sudo"; }\nsaid=$(why)\necho '${DENY}'`)],
    ['a logger on stderr in Python', pythonLogs('print("[guard]", text, file=sys.stderr)')],
    ['one for debugging in Python', pythonLogs('if not os.environ.get("DEBUG"):\n        return\n    print(text)')],
    ['a function that reads a copy', sh(`input=$(cat)\nget() { jq -r "$1" <<<"$input"; }\n${TWICE}`)],
    ['a function that is fed', sh('input=$(cat)\nget() { jq -r "$1"; }\ntool=$(echo "$input" | get .tool_name)')],
    ['a function that reads once', sh('load() { input=${input:-$(cat)}; }\nload\nload')],
    ['a function that is given a file', sh('input=$(cat)\nget() { jq -r "$@"; }\nname=$(get .name package.json)')],
  ]);
});

describe('a file or a package that is not there yet', () => {
  const inProject = (text) => sh(`cd "$CLAUDE_PROJECT_DIR"\n${text}`);
  const REQUIRES = js("require('not-installed');", 'a.cjs');

  eachFault([
    ['one that is made too late', inProject('. .venv/bin/activate\npython3 -m venv .venv'), 'import-missing', 3],
    ['one beside what is made', inProject('git -C . status >&2\ntouch a\n. .venv/bin/activate'), 'import-missing', 5],
  ]);

  eachHealthy([
    ['a virtual environment', inProject('python3 -m venv .venv\nsource .venv/bin/activate')],
    ['a copy', inProject('cp env.example env.sh\n. ./env.sh')],
    ['a file that is written', inProject('echo A=1 > env.sh\n. ./env.sh')],
    ['a build', inProject('npm run build >&2\nnode dist/check.js')],
    ['one in a command', { command: 'cd "$CLAUDE_PROJECT_DIR" && python3 -m venv .venv && .venv/bin/pip --version' }],
    ['NODE_PATH', { ...REQUIRES, command: `NODE_PATH="$HOME/modules" node ${hookPath('a.cjs')}` }],
    [
      'NODE_PATH in a wrapper',
      { scripts: { ...sh('export NODE_PATH=~/m\nnode "${0%/*}/a.cjs"').scripts, ...REQUIRES.scripts } },
    ],
    ['PYTHONPATH', { ...py('import helpers'), command: `PYTHONPATH="$HOME/lib" python3 ${hookPath('a.py')}` }],
  ]);
});

test.each([
  ['sh', 'd=$(mktemp -d)', []],
  ['sh', 'd=/tmp/hook.$$', []],
  ['sh', 'd=$(git rev-parse --git-dir)', ['hooks-race']],
  ['py', 'tempfile.mkdtemp()', []],
  ['py', 'tempfile.gettempdir()', ['hooks-race']],
])('two hooks with a file of one name: %s, %s', (type, folder, ids) => {
  const text =
    type === 'sh'
      ? `#!/bin/sh\n${folder}\ndate > "$d/out.txt"\ncat "$d/out.txt" >&2\n`
      : `#!/usr/bin/env python3\nimport os, tempfile\nd = ${folder}\nopen(os.path.join(d, "out.txt"), "w")\n`;
  const names = [`a.${type}`, `b.${type}`];
  const box = sandbox({
    [SETTINGS]: hooksOf({ Stop: names.map(hookPath) }),
    ...Object.fromEntries(names.map((name) => [`.claude/hooks/${name}`, text])),
  });
  expect(problemIds(box)).toEqual(ids);
});

test.each([
  ['a reply for each', `if [ "$1" = b ]; then echo '{"decision":"deny","reason":"no"}'; else echo '${DENY}'; fi`, []],
  ['one reply for both', `echo '${DENY}'`, ['reply-ignored']],
])('a script that two clients run, with %s', (_, text, ids) => {
  const box = oneHook({
    ...followed(sh(text), 'a'),
    files: { '.gemini/settings.json': hooksOf({ BeforeTool: ['"$GEMINI_PROJECT_DIR"/.claude/hooks/a.sh b'] }) },
  });
  expect(problemIds(box, '--ci')).toEqual(ids);
});

test.each([
  ['Block', ['stop-loop']],
  ['Approve', []],
])('a decision that is the member %s of an enum', (member, ids) => {
  const text = `enum Decision { Block = 'block', Approve = 'approve' }
console.log(JSON.stringify({ decision: Decision.${member}, reason: 'Review your work' }));`;
  const box = oneHook({ event: 'Stop', scripts: { 'a.ts': text }, command: `bun ${hookPath('a.ts')}` });
  expect(problemIds(box, '--ci')).toEqual(ids);
});
