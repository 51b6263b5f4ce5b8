// Slips in a script's own logic, and what Cursor's own events change, each beside healthy hooks that resemble it.
import { describe, expect, test } from 'vitest';
import { hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';
import { hookPath, oneHook, problems, py, sh } from '../support.js';

const bash = (text) => `#!/bin/bash\n${text}\n`;
const on = (event, text, files) => () => oneHook({ event, ...sh(text), files });
const cursor = (event, text, fields) => () =>
  sandbox({
    '.cursor/hooks.json': { version: 1, hooks: { [event]: [{ command: 'bash checks/a.sh', ...fields }] } },
    'checks/a.sh': bash(text),
  });
const gemini = (event, text, matcher) => () =>
  sandbox({ '.gemini/settings.json': hooksOf({ [event]: ['bash checks/a.sh'] }, matcher), 'checks/a.sh': bash(text) });

/** A test for each `[name, project, id, words]`. Without an id, the project is healthy. */
function each(cases) {
  test.each(cases.map(([name, project, id, words]) => ({ name, project, id, words })))(
    '$name',
    ({ project, id, words }) => {
      expect(problems(project(), '--ci')).toMatchObject(id ? [{ id, message: expect.stringContaining(words) }] : []);
    },
  );
}

describe("Cursor's own events", () => {
  const shell = (refusal, fields) =>
    cursor(
      'beforeShellExecution',
      `c=$(jq -r .command)\nif [[ $c == *drop* ]]; then\n${refusal}\nfi\necho '{"permission":"allow"}'`,
      fields,
    );
  const DENY = `echo '{"permission":"deny","user_message":"No."}'`;
  const AGAIN = `echo '{"followup_message":"Now run the tests."}'`;
  each([
    ['a refusal by exit 1', shell('echo "Blocked" >&2\nexit 1'), 'guard-cannot-block', 'exit code 1'],
    ['a denial that exits 1', shell(`${DENY}\nexit 1`), 'guard-cannot-block', 'exit code 1'],
    ['exit 1 that fails closed', shell(`${DENY}\nexit 1`, { failClosed: true })],
    ['a denial', shell(`${DENY}\nexit 0`)],
    ['camel case', shell(`echo '{"permission":"deny","userMessage":"No"}'\nexit 0`), 'reply-ignored', '"user_message"'],
    ['both spellings', shell(`echo '{"permission":"deny","userMessage":"No","user_message":"No"}'\nexit 0`)],
    ['continue before a command', shell(`echo '{"continue":false}'\nexit 0`), 'reply-ignored', 'nothing is blocked'],
    ['continue beside a denial', shell(`echo '{"continue":false,"permission":"deny"}'\nexit 0`)],
    ['a question before a tool', cursor('preToolUse', `echo '{"permission":"ask"}'`), 'reply-ignored', '"ask"'],
    [
      'a question about a prompt',
      cursor('beforeSubmitPrompt', `echo '{"permission":"ask"}'`),
      'reply-ignored',
      'nothing is blocked',
    ],
    ['a follow-up on every stop', cursor('stop', AGAIN), 'stop-loop', 'loop_count'],
    ['a follow-up under a test', cursor('stop', `if ! make -s >/dev/null; then ${AGAIN}; fi`)],
    ['one follow-up', cursor('stop', AGAIN, { loop_limit: 1 })],
    ['a spare name in a matcher', cursor('afterFileEdit', 'true', { matcher: 'Write|Edit' })],
    ['only that name', cursor('afterFileEdit', 'true', { matcher: 'Edit' }), 'matcher-dead', 'never runs'],
  ]);
});

describe("a guard's pattern", () => {
  const guard = (pattern, reason = 'No.', before = '') =>
    on(
      'PreToolUse',
      `c=$(jq -r .tool_input.command)\n${before}\nif echo "$c" | grep -qE '${pattern}'; then\n  echo "${reason}" >&2\n  exit 2\nfi`,
    );
  const FORCE = 'git push.*(--force| -f)';
  const LEASE = 'Use --force-with-lease.';
  each([
    ['that takes any dash for an option', guard('rm .*-.*f'), 'guard-overreach', '`rm my-file.txt`'],
    ['that takes any path for the root', guard('rm -(rf|fr) /'), 'guard-overreach', '`rm -rf /tmp/build`'],
    ['that ends the path', guard('rm -(rf|fr) /[*]?( |$)')],
    ['for every recursive removal', guard('rm -(rf|fr)')],
    ['that stops what it recommends', guard(FORCE, LEASE), 'guard-overreach', 'recommends'],
    ['that lets that through first', guard(FORCE, LEASE, '[[ $c == *--force-with-lease* ]] && exit 0')],
    ['for every forced push', guard(FORCE)],
    ['with a boundary after dashes', guard('git checkout --\\b'), 'guard-gap', '`git checkout -- a.txt`'],
    ['that wants a space after mkfs', guard('mkfs '), 'guard-gap', 'mkfs.ext4'],
    ['that is anchored at a push', guard('^git push'), 'guard-gap', '&& git push'],
  ]);
});

describe('the changes that git lists', () => {
  const check = (list) => on('Stop', `files=$(${list} | grep '\\.py$')\n[ -z "$files" ] || ruff format -q $files`);
  const commit = (diff) =>
    on(
      'PreToolUse',
      `jq -r .tool_input.command | grep -q 'git commit' || exit 0\nif ${diff} | grep -q KEY; then echo No >&2; exit 2; fi`,
    );
  const inPython = `import subprocess\nout = subprocess.check_output(["git", "status", "--porcelain"], text=True)\nif any(line.endswith(".py") for line in out.splitlines()):\n    subprocess.run(["ruff", "format"])`;
  each([
    ['from diff', check('git diff --name-only HEAD'), 'changes-missed', 'new files'],
    ['with the new files', check('{ git diff --name-only; git ls-files -o --exclude-standard; }')],
    ['from status', () => oneHook({ event: 'Stop', ...py(inPython) }), 'changes-missed', 'new folder'],
    ['from status, with every file', check('git status --porcelain -uall | cut -c4-')],
    ['from the index, before a commit', commit('git diff --cached'), 'changes-missed', 'git commit -a'],
    ['from the working tree, before a commit', commit('git diff HEAD')],
  ]);
});

describe('a shell idiom', () => {
  const count = (fallback, comparison) =>
    on('SessionEnd', `n=$(grep -c TODO notes || ${fallback})\nif [ "$n" ${comparison} 0 ]; then touch a; fi`);
  const task = (line) => on('SessionEnd', `${line} >/dev/null`, { 'package.json': { scripts: { tidy: 'true' } } });
  each([
    ['a doubled count', count('echo 0', '-eq'), 'shell-pitfall', 'two lines'],
    ['a doubled count that works by luck', count('echo 0', '-gt')],
    ['a count', count('true', '-eq')],
    [
      'the status of tail',
      on('SessionEnd', 'out=$(make | tail -3)\nif [ $? -eq 0 ]; then touch a; fi'),
      'shell-pitfall',
      'always 0',
    ],
    ['a missing task', task('npm run clean'), 'shell-pitfall', 'no such script'],
    ['a task', task('npm run tidy')],
    ['an optional task', task('npm run clean --if-present')],
    ["another package's task", task('cd web && npm run clean')],
  ]);
});

describe('a message or a variable', () => {
  const inline = `bash -c 'f=$(jq -r .cwd 2>/dev/null); echo "Warning: check $f" >&2'`;
  each([
    [
      'in bash -c, beside a redirection',
      () => oneHook({ event: 'PostToolUse', command: inline }),
      'reply-ignored',
      'stderr',
    ],
    [
      'in another language',
      on('Stop', 'n=$(ls | wc -l)\ndate >> log\nif [ "$n" -gt 0 ]; then\n  echo "Es gibt noch offene Dateien"\nfi'),
      'reply-ignored',
      'plain text',
    ],
    ['from tests before exit 0', on('PostToolUse', 'npm run test:unit\nexit 0'), 'reply-ignored', 'plain text'],
    [
      'a reason for the user alone',
      on('PreToolUse', `echo '{"systemMessage":"No"}'\nexit 2`),
      'reply-ignored',
      'not told why',
    ],
    [
      'passed on under its own name',
      on('PostToolUse', 'TOOL_NAME="${TOOL_NAME:-none}"\ntouch "$TOOL_NAME"'),
      'variable-unset',
      '$TOOL_NAME',
    ],
    [
      "renamed from Claude Code's",
      gemini('SessionStart', 'echo A=1 >> "$GEMINI_ENV_FILE"'),
      'variable-unset',
      'GEMINI_ENV_FILE',
    ],
  ]);
});

describe('an entry', () => {
  const twice = (event) => () =>
    oneHook({
      event: 'SessionEnd',
      ...sh('true'),
      files: {
        '.github/hooks/a.json': { version: 1, hooks: { [event]: [{ type: 'command', bash: '.claude/hooks/a.sh' }] } },
      },
    });
  const script = bash('# PreToolUse hook\njq -r .tool_input.command >/dev/null');
  each([
    ['for a subagent of Gemini CLI', gemini('BeforeTool', 'true', 'generalist'), 'matcher-dead', 'invoke_agent'],
    ["in Copilot's file and Claude Code's", twice('sessionEnd'), 'registered-twice', 'Copilot CLI reads too'],
    ['in both, on different events', twice('sessionStart')],
    [
      'with an old copy of its script',
      () =>
        sandbox({
          [SETTINGS]: hooksOf({ PreToolUse: [hookPath('a.sh')] }),
          '.claude/hooks/a.sh': script,
          '.claude/hooks/old/a.sh': script,
        }),
    ],
  ]);
});
