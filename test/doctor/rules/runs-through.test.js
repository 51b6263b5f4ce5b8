// Statements that fail, replies that are lost on the way, and the code behind an entry that does not load.
import { describe, expect, test } from 'vitest';
import { SETTINGS, sandbox } from '../../support/sandbox.js';
import { js, oneHook, problems, py, sh } from '../support.js';

/** A test for each `[name, hook, words]`. Without words, the rule has no error or warning. Text is a shell script. */
function each(id, event, cases) {
  test.each(cases.map(([name, hook, words]) => ({ name, hook, words })))('$name', ({ hook, words }) => {
    const box = oneHook({ event, ...(typeof hook === 'string' ? sh(hook) : hook) });
    const found = problems(box, '--ci').filter((finding) => finding.id === id);
    expect(found).toMatchObject(words ? [{ message: expect.stringContaining(words) }] : []);
  });
}

describe('a statement that fails', () => {
  const OPTIONS = 'set -u\nextra=()\n[ -f /tmp/a ] && extra=(--config /tmp/a)\n';
  const count = (name) => `${name}=$(grep -c a /tmp/b || echo 0)\n[ "$${name}" -eq 0 ] && logger none\n`;
  each('shell-pitfall', 'Notification', [
    ['a call before the definition', 'note hi\nnote() { logger "$1"; }', 'before that function is defined'],
    ['a call from an earlier function', 'main() { note hi; }\nnote() { logger "$1"; }\nmain'],
    ['a function as a fallback', 'timeout 1 true || timeout() { shift; "$@"; }'],
    ['local at the top', 'local a=1\nlogger "$a"', 'outside a function'],
    ['an hour in arithmetic', 'h=$(date +%H)\nlogger $((h + 1))', 'octal'],
    ['an hour in [[', 'h=$(date +%H)\n[[ $h -lt 7 ]] && logger early', 'octal'],
    ['an hour in [', 'h=$(date +%H)\n[ "$h" -lt 7 ] && logger early'],
    ['an hour with its base', 'h=$(date +%H)\nlogger $((10#$h + 1))'],
    ['an empty array', `${OPTIONS}lint "\${extra[@]}"`, 'macOS'],
    ['a guarded array', `${OPTIONS}lint \${extra[@]+"\${extra[@]}"}`],
    ['backticks as quotes', 'echo "Run `make fix` first" >&2', 'is run as a command'],
    ['escaped backticks', 'echo "Run \\`make fix\\` first" >&2'],
    ['backticks for a value', 'echo "It is `date`" >&2'],
    ['a log without its folder', 'date >> "$CLAUDE_PROJECT_DIR/logs/a.log"', 'logs/'],
    ['a log in a folder that is made', 'mkdir -p logs\ndate >> logs/a.log'],
    ['a log in a folder that is there', { ...sh('date >> logs/a.log'), files: { 'logs/.keep': '' } }],
    ['a log of Python', py('open("logs/a.log", "a").write("x")'), 'logs/'],
    ['a list for execSync', js('import { execSync } from "child_process";\nexecSync(["git", "gc"]);'), 'a list'],
    ['a line for subprocess', py('import subprocess\nsubprocess.run("git gc", check=True)'), 'shell=True'],
    ['a line for its shell', py('import subprocess\nsubprocess.run("git gc", check=True, shell=True)')],
    ['two doubled counts', count('a') + count('b'), 'The same goes for line 4'],
  ]);
});

describe("a program's output before the reply", () => {
  const BLOCK = `echo '{"decision":"block","reason":"It fails."}'`;
  const python = (options) =>
    py(
      `import subprocess\nif subprocess.run(["mypy", "."]${options}).returncode:\n    print(json.dumps({"decision": "block", "reason": "It fails."}))`,
    );
  each('reply-ignored', 'Stop', [
    ['of tests', `if ! npm test; then ${BLOCK}; fi`, 'lets npm test print'],
    ['of a type check', `npx tsc --noEmit || ${BLOCK}`, 'lets npx tsc print'],
    ['sent to stderr', `npx tsc --noEmit >&2 || ${BLOCK}`],
    ['captured', `out=$(npm test 2>&1) || ${BLOCK}`],
    ['in Python', python(''), 'lets mypy'],
    ['captured in Python', python(', capture_output=True')],
  ]);
});

describe('advice that the agent does not get', () => {
  const allow = (reason) =>
    `echo '${JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'allow', permissionDecisionReason: reason } })}'`;
  each('reply-ignored', 'PreToolUse', [
    ['as the reason to allow', allow('Remember to run the tests.'), 'as the reason for "allow"'],
    ['a plain reason to allow', allow('It only reads.')],
  ]);
  each('reply-ignored', 'Stop', [
    ['in systemMessage', `echo '{"systemMessage":"Run the tests before declaring it done."}'`, 'only the user sees'],
    ['meant for the user', `echo '{"systemMessage":"You should commit these files."}'`],
  ]);
});

describe('a program in a here-document', () => {
  const node = (code) => `cat | node --input-type=module <<'EOF'\n${code}\nEOF`;
  each('input-misread', 'Stop', [
    ['that reads the pipe', node('process.stdin.on("data", console.error);'), 'takes the place of stdin'],
    ['that needs no input', node('console.error(Date.now());')],
  ]);
});

describe('a mistaken event', () => {
  const HANDLER = `# Advice after a failed command.\ngrep -q '"error"' && logger failed`;
  const report = (name) => `# Writes the session report.\ngit log > "/tmp/${name}.md"`;
  each('event-mistaken', 'PostToolUse', [
    ['a failure handler after success', HANDLER, 'only after a call has succeeded'],
  ]);
  each('event-mistaken', 'PostToolUseFailure', [['a failure handler after failure', HANDLER]]);
  each('event-mistaken', 'Stop', [
    ['a new report for each turn', `now=$(date +%H%M%S)\n${report('$now')}`, 'writes a new file'],
    ['one report that is renewed', report('last')],
  ]);
});

describe('the code of an entry that does not load', () => {
  const entry = { command: 'bash "$CLAUDE_PROJECT_DIR"/a.sh' };
  const idsWith = (settings, script) =>
    problems(sandbox({ [SETTINGS]: JSON.stringify(settings), 'a.sh': script }), '--ci').map(({ id }) => id);
  const WARNS = 'echo "Warning: please commit your changes"\n';

  test.each([
    ['without its group', { hooks: { Stop: [entry] } }],
    ['under a misspelt event', { hooks: { stop: [entry] } }],
  ])('is judged too, %s', (_name, settings) => {
    expect(idsWith(settings, WARNS)).toEqual(['entry-discarded', 'reply-ignored']);
    expect(idsWith(settings, 'true\n')).toEqual(['entry-discarded']);
  });

  test('is left alone when it was set aside', () => {
    expect(idsWith({ disabledHooks: { Stop: [entry] } }, WARNS)).toEqual([]);
  });
});
