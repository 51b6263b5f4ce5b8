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
