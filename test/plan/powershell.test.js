// The committed entries, as a client on Windows gives them to PowerShell. This runs PowerShell 7 on the present system.
import { beforeAll, expect, test } from 'vitest';
import { programFromConda } from '../support/programs.js';
import { sandbox } from '../support/sandbox.js';
import { GUARDED_BASELINE, GUARDED_FILES, IN_POWERSHELL, outcomeOf, PLUGIN } from '../support/shell-commands.js';

const CLIENTS = {
  claude: { file: '.claude/settings.json', event: 'PreToolUse', shell: 'Bash', write: 'Write' },
  codex: { file: '.codex/hooks.json', event: 'PreToolUse', shell: 'Bash', write: 'apply_patch' },
  gemini: { file: '.gemini/settings.json', event: 'BeforeTool', shell: 'run_shell_command', write: 'write_file' },
  copilot: { file: '.github/hooks/hookctl.json', event: 'PreToolUse', shell: 'Bash', write: 'Write' },
};
const GUARD = "const fs = require('fs'); fs.appendFileSync('seen', JSON.parse(fs.readFileSync(0)).tool_name + '\\n');";
const QUIET = {
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
  POWERSHELL_TELEMETRY_OPTOUT: '1',
  POWERSHELL_UPDATECHECK: 'Off',
};

let pwsh;
beforeAll(async () => {
  pwsh = await programFromConda('pwsh', 'powershell');
}, 600_000);

test.each(Object.entries(CLIENTS))(
  'without hookctl, on %s a script runs once, and only a gate denies',
  (client, names) => {
    const hooks = {
      guard: { on: 'PreToolUse', run: 'node guard.js', dialect: client },
      gate: { use: 'gate', with: { block: { command: '^git push' } } },
    };
    const box = sandbox({ 'guard.js': GUARD }).apply({ clients: { [client]: {} }, hooks });
    // No hookctl is to be found.
    box.remove('~/.local');
    const env = { [`${client.toUpperCase()}_PROJECT_DIR`]: box.root, ...QUIET };
    function isDenied(tool) {
      const groups = box
        .json(names.file)
        .hooks[names.event].filter(({ matcher }) => new RegExp(matcher ?? '').test(tool));
      const commands = groups
        .flatMap((group) => group.hooks ?? group)
        .map((hook) => hook.commandWindows ?? hook.command);
      const input = JSON.stringify(box.payload(names.event, { tool_name: tool, tool_input: {} }));
      const results = [...new Set(commands)].map((command) =>
        box.exec(pwsh, ['-NoProfile', '-NonInteractive', '-Command', command], { env, input }),
      );
      expect(
        results.map(({ code }) => code),
        JSON.stringify(results),
      ).toEqual(results.map(() => 0));
      return results.some(({ stdout }) => stdout.includes('"deny"'));
    }

    expect([names.shell, names.write].map(isDenied)).toEqual([true, false]);
    box.remove('.hookctl');
    expect([names.shell, names.write].map(isDenied)).toEqual([client !== 'codex', false]);
    expect(box.lines('seen')).toEqual([names.shell, names.write, names.shell, names.write]);
  },
);

test("a chain's entry tells the user of an empty run.cjs, and of no other", () => {
  const box = sandbox().apply({ hooks: { log: { on: 'Stop', run: 'node -v', record: true } } });
  const commands = box.json(CLIENTS.claude.file).hooks.Stop.flatMap(({ hooks }) => hooks.map(({ command }) => command));
  const chain = commands.find((command) => !command.includes('--ready'));
  const options = { env: { CLAUDE_PROJECT_DIR: box.root, ...QUIET }, input: JSON.stringify(box.payload('Stop', {})) };
  const reply = () => box.exec(pwsh, ['-NoProfile', '-NonInteractive', '-Command', chain], options).stdout;
  expect(reply()).not.toContain('missing or damaged');
  box.write({ '.hookctl/run.cjs': '' });
  expect(reply()).toContain('missing or damaged');
});

const ONLY_FOR_SH = [
  './a.sh',
  'if [ -f a ]; then ./a.sh; fi',
  '"$(git rev-parse --show-toplevel)"/a.sh',
  '"${X:-.}/a.sh"',
];

test.each(Object.entries(CLIENTS))('on %s a fallback entry leaves a command for sh to hookctl', (client, names) => {
  const hooks = Object.fromEntries(ONLY_FOR_SH.map((run, index) => [`h${index}`, { on: 'PreToolUse', run }]));
  const box = sandbox({ 'a.sh': '#!/bin/sh\n' }).apply({ record: true, clients: { [client]: {} }, hooks });
  const env = { [`${client.toUpperCase()}_PROJECT_DIR`]: box.root, ...QUIET };
  const endings = box
    .json(names.file)
    .hooks[names.event].flatMap((group) => group.hooks ?? group)
    .map((hook) => hook.commandWindows ?? hook.command)
    .filter((command) => command.includes('--ready'))
    .map((command) => box.exec(pwsh, ['-NoProfile', '-NonInteractive', '-Command', command], { env, input: '{}' }))
    .map(({ code, stderr }) => [code, stderr]);
  expect(endings).toEqual(ONLY_FOR_SH.map(() => [0, '']));
  box.must('apply', '--check');
});

test("the shell guard sorts the PowerShell tool's commands as it does under sh", () => {
  const box = sandbox(GUARDED_FILES, { protect: true }).apply(GUARDED_BASELINE);
  const [{ hooks }] = box.json(PLUGIN).hooks.PreToolUse;
  for (const [outcome, commands] of Object.entries(IN_POWERSHELL))
    for (const command of commands) {
      const input = JSON.stringify(box.payload('PreToolUse', { tool_name: 'PowerShell', tool_input: { command } }));
      const result = box.exec(pwsh, ['-NoProfile', '-NonInteractive', '-Command', hooks[0].command], {
        env: QUIET,
        input,
      });
      expect(result).toMatchObject({ code: 0, stderr: '' });
      expect.soft(outcomeOf(JSON.parse(result.stdout || '{}')), command).toBe(outcome);
    }
});
