// Traps of a language or a tool, and of time and state, each beside healthy hooks that resemble it.
import { describe, expect, test } from 'vitest';
import { js, oneHook, problems, py, sh } from '../support.js';

/** A test for each `[name, hook, words]`. Without words, the rule has no error or warning. Text is a shell script. */
function each(id, cases) {
  test.each(cases.map(([name, hook, words]) => ({ name, hook, words })))('$name', ({ hook, words }) => {
    const box = oneHook({ event: 'Notification', ...(typeof hook === 'string' ? sh(hook) : hook) });
    const found = problems(box, '--ci').filter((finding) => finding.id === id);
    expect(found).toMatchObject(words ? [{ message: expect.stringContaining(words) }] : []);
  });
}

describe('an exit code that is lost', () => {
  const TEST = '\nrc=$?\n[ $rc -eq 0 ] || logger failed';
  each('shell-pitfall', [
    ['after || true', `out=$(make 2>&1) || true${TEST}`, '"|| true"'],
    ['after || true inside', `out=$(make 2>&1 || true)${TEST}`, '"|| true"'],
    ['after || echo', `out=$(make || echo "")${TEST}`, '"|| echo"'],
    ['after local', `f() {\nlocal out=$(make)${TEST}\n}\nf`, '"local"'],
    ['after export', `export OUT="$(make)"${TEST}`, '"export"'],
    ['after echo', `make\necho done >&2${TEST}`, '"echo"'],
    ['after sed', `npx tsc | sed 's/a/b/'${TEST}`, 'into sed'],
    ['in PIPESTATUS after an assignment', `out=$(make | head)\nrc=\${PIPESTATUS[0]}`, '$PIPESTATUS'],
    ['in an if', 'if ! make 2>&1 | tail -5 >&2; then logger failed; fi', 'into tail'],
    ['before ||', 'pytest | tail -5 || { logger failed; }', 'into tail'],
    ['kept after ||', 'out=$(make) || rc=$?'],
    ['kept after a bare local', `f() {\nlocal out\nout=$(make)${TEST}\n}\nf`],
    ['kept by PIPESTATUS', `make | head\nrc=\${PIPESTATUS[0]}`],
    ['kept by PIPESTATUS before || true', `make | head || true\nrc=\${PIPESTATUS[0]}`],
    ['kept by pipefail', 'set -o pipefail\nif make | tail; then logger good; fi'],
    ['not wanted', 'pytest | tail -5 || true'],
  ]);
});

describe('set -e', () => {
  const found = (command, options = '-euo pipefail') => `set ${options}\nv=$(${command})\n[ -z "$v" ] && v=none`;
  each('shell-pitfall', [
    ['at grep', found('grep a /tmp/b', '-e'), 'grep finds nothing'],
    ['at grep in a pipe', found('cat /tmp/b | grep a | head -1'), 'grep finds nothing'],
    ['at ls', found('ls -t /tmp/*.md 2>/dev/null | head -1'), 'ls finds nothing'],
    ['at git', found('git symbolic-ref refs/remotes/origin/HEAD | cut -d/ -f4'), 'git finds nothing'],
    ['at a look-up', found('command -v ruff'), 'command -v finds nothing'],
    ['at a first increment', 'set -e\nn=0\n((n++))', '((n++))'],
    ['without pipefail', found('grep a /tmp/b | head -1', '-e')],
    ['with || true', found('grep a /tmp/b | head -1 || true')],
    ['turned off', found('grep a /tmp/b', '-e\nset +e')],
    ['in a function that is tested', 'set -e\nf() {\nv=$(grep a /tmp/b)\n[ -z "$v" ]\n}\nf || true'],
    ['at an increment with || true', 'set -e\nn=0\n((n++)) || true'],
  ]);
});

describe('a value that is not what it seems', () => {
  const count = (name) => `${name}=$(grep -c ${name} /tmp/b || echo 0)\n`;
  const LISTS = 'a=$(git diff --name-only)\nb=$(git ls-files -o)\n';
  const reply = (mark) => `name=$(whoami)\ncat <<${mark}\n{"systemMessage":"Hello $name"}\nEND`;
  each('shell-pitfall', [
    ['the harmful count', `${count('n')}${count('m')}if [ "$n" -gt 0 ]; then logger $((m / n)); fi`, '$m is'],
    ['a count by wc', 'set -o pipefail\nn=$(grep a /tmp/b | wc -l || echo 0)\n[ "$n" -eq 0 ]', 'wc -l'],
    ['a count that is only shown', `${count('n')}echo "Found $n"`],
    ['fused lists', `${LISTS}all="$a$b"\nlogger $all`, 'two file names'],
    ['fused lists that are only tested', `${LISTS}all="$a$b"\n[ -z "$all" ]`],
    ['a count in a piped loop', 'n=0\nls | while read -r f; do\nn=$((n + 1))\ndone\n[ $n -gt 0 ]', 'subshell'],
    ['a count in a fed loop', 'n=0\nwhile read -r f; do\nn=$((n + 1))\ndone < <(ls)\n[ $n -gt 0 ]'],
    ['a default of true', `on=$(jq -r '.sound // true' /tmp/a.json)`, 'never false'],
    ['a default of false', `on=$(jq -r '.sound // false' /tmp/a.json)`],
    ['a quoted delimiter', reply("'END'"), '$name'],
    ['a bare delimiter', reply('END')],
    ['a pipe into $1', 'f() { echo "$1" | tr a b; }\nv=$(cat | f)', 'reads $1'],
    ['a pipe into a filter', 'f() { tr a b; }\nv=$(cat | f)'],
    ['a line end in brackets', String.raw`grep -qE 'a[^\n]*b' /tmp/b`, 'letter n'],
    ['a digit', String.raw`grep -qE 'v\d+' /tmp/b`, 'letter d'],
    ['a digit for Perl', String.raw`grep -qP 'v\d+' /tmp/b`],
    ['a class between brackets', String.raw`grep -qE '[a-z]\s+[0-9]' /tmp/b`],
    ['numbered lines', String.raw`grep -n a /tmp/b | grep -v '^\s*//'`, 'grep -n'],
  ]);
});

describe("the project's packages", () => {
  const using = (text, devDependencies) => ({
    ...sh(text),
    files: { 'package.json': { devDependencies }, 'package-lock.json': { packages: {} }, 'tsconfig.json': {} },
  });
  each('shell-pitfall', [
    ['a tool that is absent', using('npx --no-install prettier -w .', {}), 'prettier'],
    ['a tool that is there', using('npx --no-install prettier -w .', { prettier: '3' })],
    ['tsc on one file', using('file=$(jq -r .message)\nnpx tsc --noEmit "$file"', {}), 'tsconfig.json'],
    ['tsc on a project', using('path=$(jq -r .cwd)\nnpx tsc --noEmit -p "$path"', {})],
    ['a format that is gone', using('npx eslint -f unix .', { eslint: '^9.1.0' }), 'ESLint 9'],
    ['a format that is still there', using('npx eslint -f unix .', { eslint: '^8.1.0' })],
  ]);
});

describe('state', () => {
  const once = (name) => `# Once per session.\nMARKER=/tmp/${name}\n[ -f "$MARKER" ] && exit 0\ntouch "$MARKER"`;
  const PYTHON = 'flag = f"/tmp/a-{os.getpid()}"\nif not os.path.exists(flag):\n    open(flag, "w")';
  const NODE = `import fs from 'node:fs';\n// Once a session.\nconst seen = '/tmp/a';\nif (!fs.existsSync(seen)) fs.writeFileSync(seen, '');`;
  each('state-unscoped', [
    ['one name for all', once('a'), 'silences the next'],
    ['one name in JavaScript', js(NODE), 'silences the next'],
    ['the process id', once('a-$$'), 'new in each run'],
    ['the process id in Python', py(PYTHON), 'new in each run'],
    ['the session id', once('a-$(jq -r .session_id)')],
    ['a scratch file', 'out=/tmp/a-$$\nmake >"$out"\n[ -f "$out" ]'],
  ]);
});

describe("the user's changes", () => {
  const afterEdit = (text) => ({ event: 'PostToolUse', matcher: 'Edit|Write', ...sh(text) });
  each('changes-missed', [
    ['staged files', afterEdit('git diff --cached --name-only | xargs ruff format'), 'misses the edited file'],
    ['files that the hook has staged', afterEdit('git add -A\ngit diff --cached --quiet || git commit -m save')],
  ]);
  each('changes-discarded', [
    ['a reset', 'make || git reset --hard', 'uncommitted work'],
    ['all that differs', 'files=$(git diff --name-only)\ngit checkout -- $files', 'uncommitted work'],
    ['one file', 'git checkout -- package-lock.json'],
    ['a message', 'echo "Never run git reset --hard"'],
  ]);
});

describe('time', () => {
  const run = (seconds) => py(`import subprocess\nsubprocess.run(["pytest"], timeout=${seconds})`);
  const NODE = js(`import { execSync } from 'node:child_process';\nexecSync('npx tsc', { timeout: 60000 });`);
  const atEnd = (text, fields) => ({ event: 'SessionEnd', ...sh(text), ...fields });
  each('timeout-ineffective', [
    ['a longer limit in Python', { ...run(30), timeout: 5 }, 'no result'],
    ['a longer limit in JavaScript', { ...NODE, timeout: 10 }, 'no result'],
    ['a longer limit in shell', { ...sh('timeout 60 npm test'), timeout: 10 }, 'no result'],
    ['a shorter limit', { ...run(4), timeout: 5 }],
    ['a model at the end', atEnd('claude -p "Sum up"'), '1.5 s'],
    ['a push at the end', atEnd('git push'), '1.5 s'],
    ['a push with a timeout', atEnd('git push', { timeout: 30 })],
    ['a push in the background', atEnd('git push &')],
    ['a line in a log', atEnd('date >>/tmp/log')],
  ]);
});

describe('other systems', () => {
  const spawn = (options) =>
    js(`import { spawnSync } from 'node:child_process';\nspawnSync('npx.cmd', ['a']${options});`);
  const ps1 = (text) => ({ scripts: { 'a.ps1': text }, command: 'powershell -File .claude/hooks/a.ps1' });
  each('system-mismatch', [
    ['GNU grep beside a sign of macOS', { ...sh('grep -P a /tmp/b'), files: { Brewfile: '' } }, '"Brewfile"'],
    ['GNU grep with no such sign', 'grep -P a /tmp/b'],
    ['a path as a URL', js("if (import.meta.url === 'file://' + process.argv[1]) console.log();"), 'does nothing'],
    ['a batch file', spawn(''), 'EINVAL'],
    ['a batch file with a shell', spawn(', { shell: true }')],
    ['no byte order mark', ps1('Write-Output "Grüße"'), 'code page'],
    ['a byte order mark', ps1('\uFEFFWrite-Output "Grüße"')],
  ]);
});

describe('code inside a command', () => {
  each('syntax-error', [
    ['a backslash that the shell takes', { command: String.raw`node -e "'a'.replace(/\\/g, '')"` }, 'quoting'],
    ['the same in single quotes', { command: String.raw`node -e '"a".replace(/\\/g, "")'` }],
    ['an expansion', { command: 'node -e "console.log(${HOME:+1})"' }],
    ['Python', { command: 'python3 -c "import sys; print(sys.argv"' }, 'quoting'],
  ]);
});
