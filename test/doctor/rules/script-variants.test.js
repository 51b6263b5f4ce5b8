// Other spellings of the faults that doctor finds inside scripts, each beside a healthy hook that resembles it.
import { describe, expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.js';
import { oneHook, problems, py, sh } from '../support.js';

const FILES = { 'web/tsconfig.json': '{}', 'compose.yml': '' };
const hook = (event, script, fields) => () => oneHook({ event, ...script, files: FILES, ...fields });
const cursor = (event, text, fields) => () =>
  sandbox({
    '.cursor/hooks.json': { version: 1, hooks: { [event]: [{ command: 'bash checks/a.sh', ...fields }] } },
    'checks/a.sh': `#!/bin/bash\n${text}\n`,
  });

/** A test for each `[name, project, words]`. Without words, the rule has nothing to say. */
function rule(id, cases) {
  describe(id, () => {
    test.each(cases.map(([name, project, words]) => ({ name, project, words })))('$name', ({ project, words }) => {
      const found = problems(project(), '--ci').filter((finding) => finding.id === id);
      expect(found.map(({ message, fix }) => `${message} ${fix}`)).toEqual(
        words ? [expect.stringContaining(words)] : [],
      );
    });
  });
}

const ROOT = 'cd "$CLAUDE_PROJECT_DIR" || exit\n';
const CWD = 'json.load(sys.stdin)["cwd"]';
rule('path-relative', [
  ['a log', hook('Stop', sh('date >> .logs/stops.txt')), '.logs/stops.txt'],
  ['a test', hook('Stop', sh('[[ -f web/tsconfig.json ]] || exit 0')), 'web/tsconfig.json'],
  ["an option's file", hook('Stop', sh('docker compose -f compose.yml ps')), 'compose.yml'],
  ['a file that Python opens', hook('Stop', py('open("web/tsconfig.json").read()')), 'web/tsconfig.json'],
  ['cwd as the root', hook('Stop', py(`root = ${CWD}`)), '"cwd"'],
  ["cwd before a project's folder", hook('Stop', sh('d=$(jq -r .cwd)\nls "$d/web"')), '"cwd"'],
  ['cwd as a fallback', hook('Stop', py(`root = os.environ.get("CLAUDE_PROJECT_DIR") or ${CWD}`))],
  ['a joined path', hook('Stop', py('open(os.path.join(os.environ["CLAUDE_PROJECT_DIR"], "compose.yml"))'))],
  ['after a cd', hook('Stop', sh(`${ROOT}date >> .logs/stops.txt`))],
  ['after chdir', hook('Stop', py('os.chdir(os.environ["CLAUDE_PROJECT_DIR"])\nopen("web/tsconfig.json")'))],
  ['at launch', hook('SessionStart', sh('cat compose.yml'), { matcher: 'startup' })],
  ['a file that the project lacks', hook('Stop', sh('[ -f Cargo.toml ] || exit 0'))],
  ['a client that stays in the root', cursor('stop', 'date >> .logs/stops.txt')],
]);

const SECRET = `if echo "$TOOL_INPUT" | grep -q secret; then\n  echo "Use a variable." >&2\n  exit 1\nfi`;
rule('guard-cannot-block', [
  ['exit 1 in a guard that misreads its input', hook('PreToolUse', sh(SECRET)), 'exit code 1'],
  ['exit 2 there', hook('PreToolUse', sh(SECRET.replace('exit 1', 'exit 2')))],
]);

const saved = (read) =>
  sh(`PYTHON=$(command -v python3)\nf=$(mktemp)\ncat > "$f"\n"$PYTHON" - "$f" <<'END'
import json, sys
with open(sys.argv[1]) as f:
    data = json.load(f)
if "drop" in data${read}:
    sys.exit(2)
END`);
const BLOCKS = 'if jq -r .tool_input.command | grep -q drop; then echo No >&2; exit 2; fi';
rule('input-misread', [
  ['input that is saved in a file', hook('PreToolUse', saved('["command"]')), '"command"'],
  ['the right field of it', hook('PreToolUse', saved('["tool_input"]["command"]'))],
  ['stdin as a path', cursor('afterFileEdit', 'f=$(cat)\ncase "$f" in\n  *.ts) touch "$f";;\nesac'), 'whole JSON'],
  ['a path out of stdin', cursor('afterFileEdit', 'f=$(jq -r .file_path)\nbasename "$f"')],
  ['a guard is sent to an event that blocks', hook('UserPromptSubmit', sh(BLOCKS)), 'Register it on PreToolUse'],
]);

const checked = (redirect) => sh(`if ! npm test ${redirect}; then\n  echo "Fix the tests." >&2\n  exit 2\nfi`);
const pasted = (filter) =>
  sh(`all=$(uv run pytest 2>&1)\nbad=$(echo "$all" | ${filter})\necho "{\\"systemMessage\\": \\"$bad\\"}"`);
const says = (text) => hook('PostToolUse', sh(`echo '{"systemMessage": "${text}"}'`));
const VALIDATES = `import subprocess
try:
    subprocess.run(["make", "validate"], check=True, capture_output=True)
except subprocess.CalledProcessError as error:
    print(error.stdout, file=sys.stderr)`;
rule('reply-ignored', [
  ['a report on stdout before exit 2', hook('Stop', checked('2>&1')), 'not told what failed'],
  ['a report on stderr', hook('Stop', checked('>&2'))],
  ['filtered lines in a reply', hook('Stop', pasted('grep FAILED | head -5')), '$bad'],
  ['a count in a reply', hook('Stop', pasted('grep -c FAILED'))],
  ['an order to edit', says('The schema changed. Update the docs.'), 'only the user sees'],
  ['news for the user', says('Updated the docs.')],
  ["a check's failure with exit 0", hook('PostToolUse', py(VALIDATES)), 'exits 0'],
  ["a check's failure with exit 2", hook('PostToolUse', py(`${VALIDATES}\n    sys.exit(2)`))],
  ["tests on Cursor's stop", cursor('stop', 'npm test'), 'neither the agent nor the user'],
  ['tests with a follow-up', cursor('stop', `npm test >/dev/null || echo '{"followup_message":"Fix them."}'`)],
]);

rule('field-ignored', [
  ['"blocking": false on a hook that blocks', hook('PreToolUse', sh(BLOCKS), { blocking: false }), '"blocking"'],
  ['on one that never does', hook('PreToolUse', sh('true'), { blocking: false })],
]);

test.each([
  ['unregistered-script', { '.claude/hooks/session-start.sh': '#!/bin/sh\ndate\n' }],
  ['hooks-misplaced', { '.claude-plugin/marketplace.json': { plugins: [{ name: 'kit', source: './gone' }] } }],
])('%s is a note for what is only left over', (id, files) => {
  expect(sandbox(files).findings('--ci')).toMatchObject([{ id, severity: 'info' }]);
});
