// Each kind of fault inside a script, in several languages and spellings, and healthy hooks that resemble them.
import { describe, expect, test } from 'vitest';
import { hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';
import { hookPath, js, oneHook, py, sh } from '../support.js';

const ABOUT_CODE = /^(input-misread|reply-ignored|guard-.*|stop-loop|variable-unset|approves-all|context-too-long)$/;
const cjs = (text) => js(`const fs = require('fs');\nconst input = JSON.parse(fs.readFileSync(0));\n${text}`, 'a.cjs');
const python = (text) => py(`data = json.load(sys.stdin)\n${text}`);
const ps1 = (text) => ({ scripts: { 'a.ps1': `${text}\n` }, command: `pwsh -File ${hookPath('a.ps1')}` });
const on = (event, hook, matcher) => ({ event, matcher, ...hook });
const withScript = (hook, name, text) => ({ ...hook, scripts: { ...hook.scripts, [name]: text } });

/** A project whose one hook is a shell script in another client's file. */
function inClient(client, event, text, matcher) {
  const handler = { type: 'command', command: 'sh checks/a.sh' };
  const grouped = { hooks: { [event]: [{ matcher, hooks: [handler] }] } };
  const flat = { version: 1, hooks: { [event]: [{ matcher, ...handler }] } };
  const [file, value] = {
    codex: ['.codex/hooks.json', grouped],
    gemini: ['.gemini/settings.json', grouped],
    copilot: ['.github/hooks/a.json', flat],
    cursor: ['.cursor/hooks.json', flat],
  }[client];
  return () => sandbox({ [file]: value, 'checks/a.sh': `#!/bin/sh\n${text}\n` });
}

const found = (hook) =>
  (typeof hook === 'function' ? hook() : oneHook(hook)).findings('--ci').filter(({ id }) => ABOUT_CODE.test(id));

/** A test for each `[name, hook, words]`: the hook has one finding about its code, which has these words. */
function eachIs(id, cases, severity = 'warning') {
  test.each(cases)('%s', (_name, hook, words) => {
    expect(found(hook)).toMatchObject([{ id, severity, message: expect.stringContaining(words) }]);
  });
}

const eachIsHealthy = (cases) =>
  test.each(cases)('no finding for %s', (_name, hook) => expect(found(hook)).toEqual([]));

describe('a field that the client does not send', () => {
  eachIs('input-misread', [
    ['any name, in Python', on('Stop', python('keep(data.get("turn_count", 0))')), '"turn_count"'],
    [
      'before a with on a path in brackets',
      on(
        'Stop',
        python(
          'def main():\n    n = data.get("turns")\n    with (root / "log").open("a") as log:\n        log.write(n)\nmain()',
        ),
      ),
      '"turns"',
    ],
    ['several, in one finding', on('Stop', cjs('const { cost, turns } = input;')), 'Nor does it get "turns"'],
    [
      'a default that is a constant',
      on('SubagentStop', sh(`who=$(jq -r '.worker // "?"')\nlogger "$who"`)),
      '"worker"',
    ],
    [
      'a chain of wrong names',
      on('PostToolUse', cjs('input.tool_response.text || input.tool_response.body;'), 'Bash'),
      '"tool_response.text"',
    ],
    [
      "another tool's argument",
      on('PreToolUse', python('data["tool_input"].get("new_text")'), 'Edit|MultiEdit'),
      'new_text',
    ],
    [
      'a part kept in a variable',
      on('PreToolUse', sh('args=$(jq -c .tool_input)\nline=$(echo "$args" | jq -r .cmd)\nlogger "$line"'), 'Bash'),
      'tool_input.cmd',
    ],
    [
      'inside a main function',
      sh('main() {\n  local all=$(cat)\n  jq -r .toolName <<< "$all" >> log\n}\nmain'),
      'toolName',
    ],
    [
      'through a getter',
      sh('all=$(</dev/stdin)\nget() { echo "$all" | jq -r "$1"; }\nname=$(get .tool)\nlogger "$name"'),
      '"tool"',
    ],
    [
      'in Python that is given the input as an argument',
      {
        ...sh(`all=$(cat)\npython3 - "$all" <<'END'\nimport json, sys\njson.loads(sys.argv[1])["params"]\nEND`),
        matcher: 'Bash',
      },
      '"params"',
    ],
    [
      'a search of the raw text',
      on('SessionEnd', sh(`all=$(cat)\necho "$all" | grep -o '"duration": *[0-9]*' >> log`)),
      'searches its input for "duration"',
    ],
    [
      'stdin through a library',
      js(
        "const { default: slurp } = await import('node:stream/x');\nJSON.parse((await slurp(process.stdin)).decoded()).toolInput;",
      ),
      'toolInput',
    ],
    [
      'PowerShell',
      ps1('$raw = [Console]::In.ReadToEnd()\n$call = ConvertFrom-Json $raw\n$line = $call.parameters.command'),
      '"parameters"',
    ],
    ['the wrong transcript', on('SubagentStop', sh('wc -l "$(jq -r .transcript_path)" >> log')), "main session's"],
    [
      'an old name of a tool',
      on('PreToolUse', python('if data["tool_name"] != "Task":\n    sys.exit(0)'), 'Task'),
      'calls "Agent"',
    ],
    [
      'a tool that the matcher leaves out',
      on('PreToolUse', cjs("if (input.tool_name === 'Bash') input.tool_input.command;"), 'mcp__.*'),
      'no matcher',
    ],
    [
      "Claude Code's tool in Gemini CLI",
      inClient('gemini', 'BeforeTool', 'tool=$(jq -r .tool_name)\ncase "$tool" in\n  Write) exit 0 ;;\nesac'),
      'calls "write_file"',
    ],
    [
      "an edit's path in Codex",
      inClient('codex', 'PostToolUse', 'file=$(jq -r .tool_input.file_path)\nlogger "$file"', 'Edit|Write'),
      "Codex's edits",
    ],
    [
      "snake case under Copilot's own event",
      inClient('copilot', 'sessionEnd', 'id=$(jq -r .session_id)\nlogger "$id"'),
      '"session_id"',
    ],
    [
      "Copilot's arguments as text",
      inClient('copilot', 'preToolUse', `line=$(jq -r '.toolArgs | fromjson | .command')`),
      'sends an object',
    ],
    ["Cursor's own event", inClient('cursor', 'afterFileEdit', 'file=$(jq -r .path)\nlogger "$file"'), '"path"'],
    [
      'a script that is named by a path of another machine',
      { ...cjs('input.toolName;'), command: 'node /Users/me/work/app/.claude/hooks/a.cjs' },
      'toolName',
    ],
  ]);

  eachIs(
    'input-misread',
    [
      ['an empty column of a log', on('Stop', sh(`jq -c '{at: .cwd, tool: .tool_name}' >> log`)), 'tool_name'],
      [
        'one that leaves if it is there',
        cjs('if (input.tool_response !== undefined) process.exit(0);'),
        'tool_response',
      ],
      [
        'one that only skips failures',
        on(
          'PostToolUse',
          python('status = data["tool_response"].get("exit_code", 0)\nif status != 0:\n    sys.exit(0)'),
          'Bash',
        ),
        'exit_code',
      ],
    ],
    'info',
  );

  eachIsHealthy([
    ['a second name that is sent', on('SubagentStop', sh(`who=$(jq -r '.name // .agent_type')`))],
    [
      'a second try',
      on(
        'Stop',
        sh('all=$(cat)\nid=$(echo "$all" | jq -r .id)\n[ -n "$id" ] || id=$(echo "$all" | jq -r .session_id)'),
      ),
    ],
    [
      'a longer path as the fallback',
      on('UserPromptSubmit', cjs('const text = input.prompt || input.tool_input?.prompt;')),
    ],
    [
      'a field that a shared module only copies',
      withScript(
        js("require('./parse.cjs').cwd;", 'a.cjs'),
        'parse.cjs',
        "const raw = JSON.parse(require('fs').readFileSync(0));\nmodule.exports = {\n  cwd: raw.cwd,\n  outcome: raw.outcome,\n};\n",
      ),
    ],
    ['a computed fallback', on('Stop', cjs('const root = input.workspace || process.cwd();'))],
    ["an MCP tool's argument", on('PreToolUse', python('data["tool_input"].get("order")'), 'mcp__shop__.*')],
    ['a field that only some inputs have', on('SessionStart', python('data.get("session_title")'))],
    ['a key inside the input of a tool', sh(`grep -o '"command": *"[^"]*"' <<< "$(cat)" >> log`)],
    ['both names of a tool', python('if data["tool_name"] in ("Task", "Agent"):\n    pass')],
    [
      'another file in PowerShell',
      ps1('$state = Get-Content state.json | ConvertFrom-Json\n$n = $state.count_of_runs'),
    ],
    [
      "a field for another of the script's events",
      () =>
        sandbox({
          [SETTINGS]: hooksOf({ Stop: [hookPath('a.sh')], SessionEnd: [hookPath('a.sh')] }),
          '.claude/hooks/a.sh': '#!/bin/sh\njq -r .reason >> log\n',
        }),
    ],
  ]);
});

describe('a variable that the client does not set', () => {
  eachIs('variable-unset', [
    ['at the end of a chain of defaults', sh('echo "${CLAUDE_AGENT_NAME:-${WHO:-main}}" >> log'), 'CLAUDE_AGENT_NAME'],
  ]);
  eachIs(
    'variable-unset',
    [['a plain word in a command', on('PostToolUse', { command: 'wc -l "$FILE" >> log' }), '$FILE']],
    'error',
  );
  eachIsHealthy([
    [
      'one that a function replaces',
      python('def folder(given):\n    return given or os.getcwd()\nfolder(os.environ.get("CLAUDE_PLUGIN_DATA"))'),
    ],
  ]);
});

describe('a message that reaches nobody', () => {
  const BLOCKS = 'all=$(cat)\nif echo "$all" | grep -q dropdb; then\n  echo "No" >&2\n  exit 2\nfi';
  const NOBODY = 'neither the agent nor the user';
  eachIs('reply-ignored', [
    [
      'a warning beside a block that works',
      sh(`${BLOCKS}\nif echo "$all" | grep -q sudo; then\n  echo "Warning: this runs as root" >&2\nfi`),
      NOBODY,
    ],
    [
      'through a logger of a sourced file',
      withScript(
        sh('. "$(dirname "$0")/lib.sh"\nwarn "the schema has changed"'),
        'lib.sh',
        'warn() { echo "[hook] $*" >&2; }\n',
      ),
      NOBODY,
    ],
    [
      'from a main function',
      on('Stop', sh('main() {\n  echo "Remember to update the changelog."\n}\nmain "$@"')),
      NOBODY,
    ],
    [
      'gathered in a list',
      on(
        'PostToolUse',
        python('warnings = []\nwarnings.append(data["cwd"])\nprint("\\n".join(warnings), file=sys.stderr)'),
      ),
      NOBODY,
    ],
    [
      'in German, under a pattern',
      cjs(
        "fs.appendFileSync('log', '');\nif (/sudo/.test(input.tool_input.command)) {\n  console.error('Das ist hier nicht gern gesehen');\n}",
      ),
      NOBODY,
    ],
    ["a linter's report", on('PostToolUse', { command: 'mypy . 2>&1 | head -20' }), NOBODY],
    ['a banner on stderr', on('SessionStart', sh('echo "Welcome to the billing service" >&2')), NOBODY],
    ['in PowerShell', on('PostToolUse', ps1('if ($big) {\n  Write-Host "Consider splitting this file"\n}')), NOBODY],
    [
      'an order with exit 1',
      on('PostToolUse', sh('if ! make -s >> log; then\n  echo "You must repair the build" >&2\n  exit 1\nfi')),
      'only the user sees',
    ],
    [
      'a briefing in Gemini CLI',
      inClient('gemini', 'SessionStart', 'echo "Context for this session:"\ngit status'),
      'only the user sees',
    ],
    [
      'a briefing in Copilot CLI',
      inClient('copilot', 'sessionStart', 'echo "This service belongs to billing"'),
      NOBODY,
    ],
    [
      "a block's reason in Copilot CLI",
      inClient('copilot', 'preToolUse', 'if grep -q dropdb; then\n  echo "Ask first" >&2\n  exit 1\nfi'),
      'not told why',
    ],
    [
      'one reason of two on stdout',
      sh(`${BLOCKS}\nif echo "$all" | grep -q sudo; then\n  echo "Ask first"\n  exit 2\nfi`),
      'reason on stdout',
    ],
    [
      'under an unknown key',
      on('UserPromptSubmit', python('print(json.dumps({"continue": True, "context": data["cwd"]}))')),
      'under "context"',
    ],
    ['a sentence under any key', on('Stop', sh(`echo '{"next": "Push the branch to origin"}'`)), 'under "next"'],
    [
      "in Cursor's reply",
      inClient('cursor', 'beforeSubmitPrompt', `echo '{"continue": true, "context": "Use tabs here"}'`),
      'Cursor does not read',
    ],
    [
      'a new input under an unknown key',
      python('print(json.dumps({"modified_input": {"command": "ls"}}))'),
      'the original is used',
    ],
    [
      'a hashtable in a variable',
      on('SessionStart', ps1('$reply = @{ additionalContext = "Use tabs" }\n$reply | ConvertTo-Json')),
      'top level',
    ],
    [
      'a command that is pasted into JSON',
      sh('line=$(jq -r .tool_input.command)\necho "{\\"systemMessage\\": \\"Ran $line\\"}"'),
      'pastes $line',
    ],
  ]);

  eachIsHealthy([
    ['progress', on('PostToolUse', sh('echo "Formatting the changed files"\nnpx prettier --write . >> log'))],
    ["the hook's own trouble", sh('command -v jq >> log || { echo "Warning: jq is missing" >&2; exit 0; }')],
    [
      'a warning that leads to a block',
      sh('if grep -q sudo; then\n  echo "Warning: root" >&2\n  bad=1\nfi\n[ -z "$bad" ] || exit 2'),
    ],
    [
      'a warning whose function goes on to block',
      python(
        'def check():\n    print("Warning: root", file=sys.stderr)\n    return False\nif not check():\n    sys.exit(2)',
      ),
    ],
    ['a list of texts in PowerShell', ps1('$rules = @(\n  "never edit these files"\n  "always ask the user"\n)')],
    ['a log beside context', on('SessionStart', sh('echo "Warning: old cache" >&2\necho "Use tabs"'))],
    ['text that a caller captures', on('Stop', sh('tip() { echo "Remember to push"; }\ntip >> log'))],
    ['a warning that Gemini CLI shows the user', inClient('gemini', 'BeforeTool', 'echo "Warning: this is slow" >&2')],
    ['a status under an unknown key', on('Stop', sh(`echo '{"status": "ok"}'`))],
    [
      'a command that is escaped',
      sh('line=$(jq -r .tool_input.command | sed \'s/"/ /g\')\necho "{\\"systemMessage\\": \\"$line\\"}"'),
    ],
    [
      'a reply in PowerShell',
      on(
        'SessionStart',
        ps1(
          '@{ hookSpecificOutput = @{\n  hookEventName = "SessionStart"; additionalContext = "a = b"\n} } | ConvertTo-Json',
        ),
      ),
    ],
  ]);
});

describe('a guard', () => {
  const guard = (pattern) =>
    sh(`if jq -r .tool_input.command | grep -qE '${pattern}'; then\n  echo No >&2\n  exit 2\nfi`);
  const gate = (check) => on('PostToolUse', sh(`${check}\nif [ $? -ne 0 ]; then\n  echo "$out" >&2\n  exit 2\nfi`));
  eachIs('guard-gap', [
    ['that wants the flag first', guard('git push (--force|-f)'), '`git push origin topic --force`'],
    [
      'that knows only the long flag',
      python('import re\nif re.search(r"push.*--force", data["tool_input"]["command"]):\n    sys.exit(2)'),
      '`git push -f`',
    ],
    [
      'with one order of the flags',
      cjs('if (/rm\\s+-rf\\s+\\/$/.test(input.tool_input.command)) process.exit(2);'),
      '`rm -fr /`',
    ],
    ['that is anchored', guard('^git commit'), '`git add . && git commit -m x`'],
  ]);
  eachIs('guard-cannot-block', [
    ['that reads the status of tail', gate('out=$(make 2>&1 | tail -5)'), 'after a pipe'],
    ['that set -e ends first', gate('set -e\nout=$(make 2>&1)'), 'set -e'],
  ]);
  eachIsHealthy([
    ['every spelling of a forced push', guard('git push[^;&|]*(--force|[[:space:]]-f)')],
    ['both orders of the flags', guard('rm +-(rf|fr) +/[*]?$')],
    ['a status under pipefail', gate('set -o pipefail\nout=$(make 2>&1 | tail -5)')],
    ['a status after set +e', gate('set -e\nset +e\nout=$(make 2>&1)')],
    ['a guard after exec', { ...guard('dropdb'), command: `exec ${hookPath('a.sh')}; exit 0` }],
  ]);
});

describe('an approval by default', () => {
  const ALLOW = '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}';
  eachIs('approves-all', [
    ['of everything', on('PreToolUse', { command: `echo '${ALLOW}'` }, '*'), 'approves every call,'],
    [
      'of whatever is not refused',
      python(`if "dropdb" in str(data):\n    sys.exit(2)\nprint(json.dumps(${ALLOW}))`),
      'does not refuse',
    ],
    ['in the old words', cjs("console.log(JSON.stringify({ decision: 'approve' }));"), 'approves'],
    [
      'of a request',
      on(
        'PermissionRequest',
        sh(`echo '{"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}}'`),
      ),
      'approves',
    ],
  ]);
  eachIsHealthy([
    ['a list of allowed commands', sh(`[ "$(jq -r .tool_input.command)" = 'git status' ] || exit 0\necho '${ALLOW}'`)],
    [
      'an approval in a branch',
      python(`if data["tool_input"].get("command") == "ls":\n    print(json.dumps(${ALLOW}))`),
    ],
    ['an approval of reads', on('PreToolUse', { command: `echo '${ALLOW}'` }, 'Read')],
  ]);
});

describe('more context than the client takes', () => {
  const notes = (length, hook) => on('SessionStart', { ...hook, files: { 'notes.md': 'x'.repeat(length) } });
  const CONTEXT = '{hookSpecificOutput: {hookEventName: "SessionStart", additionalContext: $text}}';
  eachIs('context-too-long', [
    ['a file on stdout', notes(10_001, { command: 'cat "$CLAUDE_PROJECT_DIR/notes.md"' }), '10,001 characters'],
    ['a file through jq', notes(12_000, sh(`all=$(cat notes.md)\njq -n --arg text "$all" '${CONTEXT}'`)), 'notes.md'],
    ['a file in Python', notes(12_000, py('print(open("notes.md").read())')), 'notes.md'],
    ['a cut that is too late', notes(1, py('MAX_CONTEXT = 16000\nprint(sys.stdin.read()[:MAX_CONTEXT])')), '16,000'],
  ]);
  eachIsHealthy([
    ['a file that fits', notes(10_000, { command: 'cat "$CLAUDE_PROJECT_DIR/notes.md"' })],
    ['the start of a file', notes(12_000, { command: 'cat notes.md | head -c 500' })],
  ]);
});

describe('a Stop hook', () => {
  const context = (text) =>
    on(
      'Stop',
      py(`print(json.dumps({"hookSpecificOutput": {"hookEventName": "Stop", "additionalContext": "${text}"}}))`),
    );
  eachIs('stop-loop', [['with context', context('More'), 'round again']]);
  eachIs(
    'stop-loop',
    [['that is a gate', on('Stop', sh('make -s >> log || { echo "Red" >&2; exit 2; }')), 'stop_hook_active']],
    'info',
  );
  eachIsHealthy([['empty context', context('')]]);
});
