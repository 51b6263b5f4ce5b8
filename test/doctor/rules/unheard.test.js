// What a hook says and how it ends: each fault in several spellings, beside healthy hooks that resemble it.
import { describe, expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.js';
import { js, oneHook, problems, py, sh } from '../support.js';

const IDS = ['reply-ignored', 'guard-cannot-block', 'stop-loop', 'approves-all', 'hook-recursion'];
const on = (event) => (script) => () =>
  oneHook({ event, ...(typeof script === 'string' ? { command: script } : script) });
const [before, after, stop, start] = ['PreToolUse', 'PostToolUse', 'Stop', 'SessionStart'].map(on);
const ps = (text) => ({ scripts: { 'a.ps1': text }, command: 'pwsh -File "$CLAUDE_PROJECT_DIR/.claude/hooks/a.ps1"' });
const cursor = (event, text) => () =>
  sandbox({
    '.cursor/hooks.json': { version: 1, hooks: { [event]: [{ command: 'bash checks/a.sh' }] } },
    'checks/a.sh': `#!/bin/bash\n${text}\n`,
  });

/** A test for each `[name, project, words]`. Without words, the hook is healthy. */
function kind(title, cases) {
  describe(title, () => {
    test.each(cases.map(([name, project, words]) => ({ name, project, words })))('$name', ({ project, words }) => {
      const found = problems(project(), '--ci').filter(({ id }) => IDS.includes(id));
      expect(found.map(({ message }) => message)).toEqual(words ? [expect.stringContaining(words)] : []);
    });
  });
}

const NEVER = 'never reaches the agent';
const RUFF = 'import subprocess\nr = subprocess.run(["ruff", "check", "."], capture_output=True, text=True)\n';
const EXEC = 'import { execSync, spawnSync } from "node:child_process";\n';
const HELPER = 'try_it() {\n  out=$("$@" 2>&1) || { echo "$out" >&2; exit CODE; }\n}\ntry_it mypy .';
kind('a failed check', [
  ['a bare command', after('npx eslint src'), NEVER],
  ['after a cd', stop('cd "$CLAUDE_PROJECT_DIR" && pytest -q'), NEVER],
  ["in the project's own folder", after('"$CLAUDE_PROJECT_DIR"/node_modules/.bin/tsc --noEmit'), NEVER],
  ['for each file', after('jq -r .tool_input.file_path | xargs -r shellcheck'), NEVER],
  ['in bash -c', stop(`bash -c 'cargo clippy 2>&1'`), NEVER],
  ['with its status passed on', after(sh('out=$(golangci-lint run 2>&1)\nrc=$?\necho "$out"\nexit $rc')), NEVER],
  ['through a helper', after(sh(HELPER.replace('CODE', '1'))), NEVER],
  ['through a helper that exits 2', after(sh(HELPER.replace('CODE', '2')))],
  ['under set -e', stop(sh('set -e\nnpm run lint\nnpm test')), NEVER],
  ['with exit 1', stop(sh('if ! make test >/dev/null; then\n  echo "Tests failed" >&2\n  exit 1\nfi')), 'exit code 1'],
  ['before a commit', before(sh('if ! npm test; then\n  echo "Tests failed" >&2\n  exit 1\nfi')), 'exit code 1'],
  ["with Python's returncode", after(py(`${RUFF}print(r.stdout, file=sys.stderr)\nsys.exit(r.returncode)`)), NEVER],
  ['with exit 2 in Python', after(py(`${RUFF}print(r.stdout, file=sys.stderr)\nsys.exit(2 if r.returncode else 0)`))],
  ['inherited in Node', after(js(`${EXEC}execSync("npx eslint .", { stdio: "inherit" });`)), NEVER],
  ['spawned in Node', stop(js(`${EXEC}const r = spawnSync("npm", ["test"]);\nconsole.log(String(r.stdout));`)), NEVER],
  ['in PowerShell', after(ps('$out = & dotnet build 2>&1\nWrite-Host $out\nexit $LASTEXITCODE')), NEVER],
  [
    "a script's own test",
    after(py('if "\\t" in sys.stdin.read():\n    print("Style violations", file=sys.stderr)\n    sys.exit(1)')),
    'exit code 1',
  ],
  ['turned into a block', after('npx eslint src >&2 || exit 2')],
  ['a compiler that fails with 2', after('npx tsc --noEmit >&2')],
  ['a fixer', after('npx eslint --fix src')],
  ['kept in a file', stop('pytest -q > /tmp/last-tests.txt 2>&1 || true')],
  [
    'given as context',
    after(
      sh(`jq -n --arg t "$(mypy .)" '{hookSpecificOutput: {hookEventName: "PostToolUse", additionalContext: $t}}'`),
    ),
  ],
  ['deciding a commit', stop('npm test >/dev/null && git commit -qam checkpoint')],
  ['at the start, where stdout is context', start('npm test')],
  ['a missing program', after(sh('if ! command -v jq >/dev/null; then\n  echo "Failed: no jq" >&2\n  exit 1\nfi'))],
]);

kind('text that is dropped', [
  ['a file', before('cat "$CLAUDE_PROJECT_DIR/docs/rules.md"'), 'plain text'],
  ['a listing', stop('git status --short | head -20'), 'plain text'],
  ['a listing at the start', start('git status --short')],
  ['a listing into a log', stop('git status --short >> /tmp/turns.log')],
  ['rules after a compaction', on('PostCompact')('cat "$CLAUDE_PROJECT_DIR/docs/rules.md"'), 'automatic compaction'],
  ['work before a compaction', on('PreCompact')('echo "Save your progress to NOTES.md now"'), 'gets no turn'],
  ['advice for the summary', on('PreCompact')('echo "Keep the list of changed files in the summary"')],
  [
    'a summary',
    stop(
      py(
        'import subprocess\nn = subprocess.getoutput("git status -s")\nif len(n) > 0:\n    print(f"Done.\\nChanged: {n}")',
      ),
    ),
    'plain text',
  ],
  [
    'a logged warning in a guard that also replies',
    before(
      sh(
        `c=$(cat)\nif [[ $c = *sudo* ]]; then\n  echo "Warning: sudo" >&2\n  date >> /tmp/seen\n  exit 0\nfi\necho '{"decision": "block", "reason": "No"}'`,
      ),
    ),
    'on stderr',
  ],
  [
    'a script that python -c runs',
    before({
      ...py('print("No deploys today")\nsys.exit(2)'),
      command: `python3 -c "import os,runpy; runpy.run_path(os.path.join(os.environ['CLAUDE_PROJECT_DIR'], '.claude', 'hooks', 'a.py'))"`,
    }),
    'reason on stdout',
  ],
  ['JSON on stderr', after(sh(`echo '{"systemMessage": "Large file"}' >&2`)), 'on stderr'],
]);

const SAY = (name) => `jq -n --arg t "$${name}" '{systemMessage: $t}'`;
kind("the agent's text in the user's field", [
  ['context in shell', start(sh(`CONTEXT=$(cat /tmp/state)\n${SAY('CONTEXT')}`)), 'its context'],
  [
    'context in Python',
    start(py('context = open("/tmp/state").read()\nprint(json.dumps({"systemMessage": context}))')),
    'its context',
  ],
  [
    'orders in a variable',
    after(sh(`msg="A schema changed.\nAsk the user about a migration."\n${SAY('msg')}`)),
    'orders',
  ],
  ['a greeting', start(sh(`msg="Three tasks are open"\n${SAY('msg')}`))],
  ['in Cursor', cursor('preCompact', `echo '{"user_message": "Then re-read PLAN.md"}'`), 'user_message'],
]);

const reply = (fields) => sh(`if grep -q deploy; then\n  echo '${JSON.stringify(fields)}'\nfi`);
const specific = (fields) => ({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...fields } });
const EDITS = 'data = json.load(sys.stdin)\ndata["tool_input"]["command"] += " -q"\n';
kind('a valid reply that does something else', [
  ['continue to refuse', before(reply({ continue: false, stopReason: 'No deploys today' })), 'after the tool has run'],
  [
    'continue beside a deny',
    before(reply({ continue: false, stopReason: 'No', ...specific({ permissionDecision: 'deny' }) })),
  ],
  ['continue to keep working', stop(reply({ continue: true, reason: 'Two steps are left' })), 'without a "decision"'],
  ['continue alone', stop(reply({ continue: true }))],
  [
    'a warning that allows',
    before(reply(specific({ permissionDecision: 'allow', permissionDecisionReason: 'Warning: this deploys' }))),
    'warns about',
  ],
  [
    'a warning that asks',
    before(reply(specific({ permissionDecision: 'ask', permissionDecisionReason: 'Warning: this deploys' }))),
  ],
  ['the input echoed by Python', before(py(`${EDITS}print(json.dumps(data))`)), 'whole input'],
  ['the input echoed by jq', before(`jq '.tool_input.command = "ls"'`), 'whole input'],
  ['the input echoed unchanged', before(py('data = json.load(sys.stdin)\nprint(json.dumps(data))'))],
]);

const ONCE = `jq -e .stop_hook_active >/dev/null && exit 0\necho '{"hookSpecificOutput": {"hookEventName": "Stop", "additionalContext": "Update the notes"}}'`;
kind('a further turn', [
  ['not meant', stop(sh(`# A non-blocking nudge.\n${ONCE}`)), 'means to let the agent stop'],
  ['meant', stop(sh(ONCE))],
  ['a prompt without --print', stop('claude "Review the last change"'), 'runs the same hook again'],
  ['a subcommand', stop('claude mcp list >/dev/null')],
]);

const COMMAND = 'cmd=$(jq -r .tool_input.command)\n';
kind('pasted text', [
  [
    'between single quotes',
    before(sh(`${COMMAND}echo '{"decision": "block", "reason": "No: '"$cmd"'"}'`)),
    'pastes $cmd',
  ],
  ['inside single quotes', before(sh(`${COMMAND}echo '{"decision": "block", "reason": "No: $cmd"}'`))],
  [
    'two lines',
    before(sh('why="One\nTwo"\necho "{\\"decision\\": \\"block\\", \\"reason\\": \\"$why\\"}"')),
    'pastes $why',
  ],
]);
