// Healthy hooks that look faulty, each beside the faulty hook that it resembles.
import { describe, expect, test } from 'vitest';
import { js, oneHook, problems, py, sh } from '../support.js';

const READ = "import fs from 'node:fs';\nconst input = JSON.parse(fs.readFileSync(0));";
const node = (text) => js(`${READ}\n${text}`);
const python = (text) => py(`data = json.load(sys.stdin)\n${text}`);
const withModule = (hook, text) => ({ ...hook, scripts: { ...hook.scripts, 'lib.mjs': text } });
const ids = (hook) => problems(oneHook(hook), '--ci').map(({ id }) => id);

/** A test for each `[name, id, hook, healthy, faulty]`. `hook` makes a hook from either of the last two. */
const eachPair = (cases) =>
  test.each(cases)('%s', (_name, id, hook, healthy, faulty) => {
    expect([ids(hook(healthy)), ids(hook(faulty))]).toEqual([[], [id]]);
  });

describe('code that the hook never reaches', () => {
  const FLAT = "console.log(JSON.stringify({ additionalContext: 'Rules' }));";
  const onStart = (text) => ({ event: 'UserPromptSubmit', ...node(text) });
  eachPair([
    [
      'a branch for another agent',
      'reply-ignored',
      (asks) => onStart(`if (${asks}) { ${FLAT} }`),
      'process.env.COPILOT_CLI',
      '!process.env.COPILOT_CLI',
    ],
    [
      'a function that returns early for all but another agent',
      'reply-ignored',
      (asks) => onStart(`function tell() {\n  if (${asks}) return;\n  ${FLAT}\n}\ntell();`),
      '!process.env.CURSOR_VERSION',
      'process.env.CURSOR_VERSION',
    ],
    [
      'a branch behind a flag',
      'input-misread',
      (flag) => ({
        event: 'SubagentStop',
        ...python(
          'import argparse\nparser = argparse.ArgumentParser()\nparser.add_argument("--keep-log", action="store_true")\n' +
            'args = parser.parse_args()\nif args.keep_log and data:\n    open(data["transcript_path"]).read()',
        ),
        command: `"$CLAUDE_PROJECT_DIR"/.claude/hooks/a.py ${flag}`,
      }),
      '',
      '--keep-log',
    ],
    [
      "an imported module's command line",
      'guard-cannot-block',
      (asks) =>
        withModule(
          node("import './lib.mjs';\nif (input.tool_input.command === 'x') process.exit(2);"),
          `const isMain = process.argv[1] === import.meta.filename;\nif (${asks}) {\n  console.error('Refused');\n  process.exit(1);\n}\n`,
        ),
      'isMain',
      'process.env.STRICT',
    ],
  ]);
});

describe('a read that loses nothing', () => {
  eachPair([
    [
      'a field that the script adds itself',
      'input-misread',
      (first) => python(`${first}\nif data["risk"]:\n    sys.exit(2)`),
      'data["risk"] = len(data["tool_name"])',
      '',
    ],
    [
      'a field that a module copies, whose name the script uses for something else',
      'input-misread',
      (owner) =>
        withModule(
          js(
            `import { read } from './lib.mjs';\nconst call = read();\nif (call.tool && ${owner}.message) process.exit(2);`,
          ),
          `${READ}\nexport function read() {\n  return {\n    tool: input.tool_name,\n    message: input.message ?? '',\n  };\n}\n`,
        ),
      'new Error()',
      'call',
    ],
    ['a test for a terminal', 'input-misread', sh, '[ -c /dev/tty ] && touch /tmp/seen', 'read -r answer < /dev/tty'],
  ]);
});

describe('output and errors that the script handles', () => {
  eachPair([
    [
      'an error that a handler of the process turns into a block',
      'guard-cannot-block',
      (event) =>
        node(
          `process.on('${event}', () => process.exit(2));\nif (input.tool_input.command) throw new Error('Blocked');`,
        ),
      'uncaughtException',
      'SIGTERM',
    ],
    [
      'a warning that is printed into a buffer',
      'reply-ignored',
      (manager) => ({
        event: 'PostToolUse',
        ...python(
          `import contextlib, io\nsaid = io.StringIO()\nwith contextlib.${manager}(said):\n    if data:\n        print("Warning: you should test")\n` +
            'open("/tmp/said", "w").write(said.getvalue())',
        ),
      }),
      'redirect_stdout',
      'closing',
    ],
  ]);
});

describe('a message that is not lost', () => {
  const afterEdit = (text) => ({ event: 'PostToolUse', ...sh(`cat >> /tmp/edits\n${text}`) });
  eachPair([
    [
      'the fallback for a missing jq',
      'reply-ignored',
      (name) => afterEdit(`if [ "$${name}" = 0 ]; then\n  echo "Warning: run the tests" >&2\nfi`),
      'HAS_JQ',
      'TESTED',
    ],
    [
      'a log line',
      'reply-ignored',
      (words) => afterEdit(`echo "${words}" >&2`),
      'Alert sent',
      'Alert: a key has leaked',
    ],
    [
      'a reason after stdout is kept aside',
      'reply-ignored',
      (first) => sh(`${first}\nif grep -q sudo; then\n  echo "Do not use sudo"\n  exit 2\nfi`),
      'exec 3>&1 1>&2',
      'exec 3>&1',
    ],
  ]);
});

describe('a Stop hook that blocks through a function', () => {
  const PYTHON = 'def refuse():\n    sys.exit(2)\ndef main():\n    CALL\nif __name__ == "__main__":\n    main()';
  eachPair([
    [
      'in Python',
      'stop-loop',
      (call) => ({ event: 'Stop', ...py(PYTHON.replace('CALL', call)) }),
      'if os.path.exists("todo"): refuse()',
      'refuse()',
    ],
    [
      'in shell',
      'stop-loop',
      (call) => ({ event: 'Stop', ...sh(`refuse() {\n  echo "Go on" >&2\n  exit 2\n}\n${call}`) }),
      'if [ -f todo ]; then refuse; fi',
      'refuse',
    ],
  ]);
});

test('a script that is too deep to analyse leaves the others checked', () => {
  const scripts = {
    ...sh('echo Blocked >&2\nexit 1').scripts,
    'deep.js': `x = ${'['.repeat(9000)}${']'.repeat(9000)}\n`,
  };
  const command = 'cd "$CLAUDE_PROJECT_DIR" && node .claude/hooks/deep.js && .claude/hooks/a.sh';
  const found = problems(oneHook({ scripts, command }), '--ci');
  expect(found.map(({ id }) => id)).toContain('guard-cannot-block');
  expect(found.filter(({ id }) => id === 'not-checked')).toMatchObject([
    { message: expect.stringContaining('deep.js') },
  ]);
});

test('a helper that is given its own results does not multiply the fields without end', () => {
  const keys = Array.from({ length: 60 }, (_, index) => `value.k${index}`).join(' ?? ');
  const dig = `const dig = (value) => (value ? dig(${keys}) : value);\ndig(input.tool_input);`;
  expect(ids({ event: 'PreToolUse', ...node(`${dig}\nconsole.error('Blocked'); process.exit(1);`) })).toContain(
    'guard-cannot-block',
  );
});
