// Copilot CLI and VS Code both run the hooks in .github/hooks.
import { describe, expect, test } from 'vitest';
import { hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';
import { hookPath, js, oneHook, problems, py, sh } from '../support.js';

const entry = (event, command) => ({ version: 1, hooks: { [event]: [{ type: 'command', command }] } });
const copilot = (event, text) => sandbox({ '.github/hooks/a.json': entry(event, 'bash a.sh'), 'a.sh': `${text}\n` });
const inScript = (box) => box.findings('--ci').filter(({ file }) => file === 'a.sh');
const reads = (...paths) => `in=$(cat)\n${paths.map((path) => `fmt "$(jq -r .${path} <<<"$in")"`).join('\n')}`;
const prints = (reply) => `echo '${JSON.stringify(reply)}'`;
const refuses = (how, code) => `if grep -q dropdb; then\n  ${how}\n  exit ${code}\nfi`;
const CONTEXT = prints({ hookSpecificOutput: { additionalContext: 'Use pnpm here.' } });
const BLOCK = prints({ hookSpecificOutput: { decision: 'block', reason: 'Run the tests.' } });
const ONCE = 'jq -e .stop_hook_active >/dev/null && exit 0';

describe('what only one of Copilot CLI and VS Code takes is one note', () => {
  test.each([
    ["a file's path", 'PostToolUse', reads('tool_input.filePath')],
    ["snake case under the CLI's event", 'postToolUse', reads('tool_name', 'tool_response')],
    ['nested context', 'SessionStart', CONTEXT],
    ['a read and a reply', 'PostToolUse', `${reads('tool_input.filePath')} >&2\n${CONTEXT}`],
    ['a nested block', 'Stop', `${ONCE}\n${BLOCK}`],
    ['a reason on stderr', 'PreToolUse', refuses('echo "Ask first" >&2', 2)],
    ['a reply before exit 2', 'PreToolUse', refuses(prints({ permissionDecision: 'deny' }), 2)],
  ])('%s', (_name, event, text) => {
    expect(inScript(copilot(event, text))).toMatchObject([
      {
        severity: 'info',
        message: expect.stringMatching(/holds in Copilot CLI, and not in VS Code|VS Code reads only/),
      },
    ]);
  });
});

describe('what neither Copilot CLI nor VS Code takes is a warning', () => {
  test.each([
    ["Claude Code's field", 'PostToolUse', reads('tool_input.file_path'), 'file_path'],
    [
      "a wrong field after VS Code's",
      'PostToolUse',
      reads('tool_input.filePath', 'tool_output'),
      'reads "tool_output"',
    ],
    ['an event that VS Code lacks', 'SessionEnd', reads('transcript_path'), 'transcript_path'],
    ['a reason on stdout', 'PreToolUse', refuses('echo "Ask first"', 2), 'not told why'],
    ['a reason before exit 1', 'PreToolUse', refuses('echo "Ask first" >&2', 1), 'not told why'],
  ])('%s', (_name, event, text, words) => {
    expect(inScript(copilot(event, text)).filter(({ severity }) => severity !== 'info')).toMatchObject([
      { message: expect.stringContaining(words) },
    ]);
  });
});

test('a Copilot guard that misnames the tool has its patterns judged', () => {
  const text = `in=$(cat)
tool=$(jq -r .tool_name <<<"$in")
if [ "$tool" = "runTerminalCommand" ] && jq -r .tool_input.command <<<"$in" | grep -q 'git push.*--force'; then
  ${prints({ permissionDecision: 'deny' })}
fi`;
  expect(problems(copilot('PreToolUse', text), '--ci')).toContainEqual(
    expect.objectContaining({ id: 'guard-gap', message: expect.stringContaining('`git push -f`') }),
  );
});

test.each([
  ['a.json', '<Event>', 'info'],
  ['hook.example.json', 'YourEvent', 'info'],
  ['a.json', 'YourEvent', 'error'],
])("Copilot's %s with the event %s is reported as %s", (name, event, severity) => {
  const found = sandbox({ [`.github/hooks/${name}`]: entry(event, 'true') }).findings('--ci');
  expect(found.filter(({ id }) => id === 'entry-discarded')).toMatchObject([{ severity }]);
});

describe('findings that are about the right thing', () => {
  const misread = (box) => problems(box, '--ci').flatMap(({ id, message }) => (id === 'input-misread' ? message : []));

  test.each(['sys.argv[1] == "after"', 'call["hook_event_name"] == "PostToolUse"'])('a read behind %s', (asks) => {
    const run = (argument) => [`python3 ${hookPath('a.py')} ${argument}`];
    const box = sandbox({
      [SETTINGS]: hooksOf({ PreToolUse: run('before'), PostToolUse: run('after') }, 'Bash'),
      '.claude/hooks/a.py': py(
        `call = json.load(sys.stdin)\nif ${asks}:\n    record(call["tool_response"]["exit_code"])`,
      ).scripts['a.py'],
    });
    expect(misread(box)).toEqual([expect.stringContaining('"tool_response.exit_code"')]);
  });

  test.each([
    [
      'Python',
      (end) =>
        py(
          `def judge():\n    tool = json.load(sys.stdin)["tool_name"]\n    if tool == "Task":\n        return ${end}, "an agent"\n    return 0, "any other"\nsys.exit(judge()[0])`,
        ),
    ],
    ['shell', (end) => sh(`tool=$(jq -r .tool_name)\nif [ "$tool" = "Task" ]; then\n  exit ${end}\nfi\nexit 0`)],
    [
      'JavaScript',
      (end) =>
        js(
          `const tool = JSON.parse(require('fs').readFileSync(0)).tool_name;\nif (tool === 'Task') process.exit(${end});\nprocess.exit(0);`,
          'a.cjs',
        ),
    ],
  ])('a dead test in %s counts only if it decides something', (_name, script) => {
    expect(misread(oneHook(script(0)))).toEqual([]);
    expect(misread(oneHook(script(2)))).toEqual([expect.stringContaining('"Task"')]);
  });

  test("a check is named by its program, and not by an option's value", () => {
    const box = oneHook({ event: 'PostToolUse', command: 'bin/rubocop --format quiet app; true' });
    expect(problems(box, '--ci').find(({ id }) => id === 'reply-ignored').message).toContain('runs rubocop, but');
  });
});
