import { expect, test } from 'vitest';
import { bash, sandbox } from '../support/sandbox.js';
import { GUARDED_BASELINE, GUARDED_FILES, IN_POWERSHELL, outcomeOf, PLUGIN } from '../support/shell-commands.js';

const IN_BASH = {
  ask: [
    'hookctl add .hookctl/hooks/a.sh --on Stop',
    'hookctl add --lang node a --on Stop',
    'hookctl --user init',
    'ls && npx --no hookctl@0.3.0 promote model',
    'ls\nNO_COLOR=1 node_modules/.bin/hookctl eject 2>&1 | tail',
    'pnpm exec hookctl undo',
    'node /opt/hookctl/bin/hookctl.js vendor',
    'sh -c "hookctl mute a"',
    'hookctl doctor --user --fix',
    'hookctl workflow reset',
  ],
  tell: [
    'jq \'.model = "haiku"\' .claude/settings.json > t && mv t .claude/settings.json',
    "cat > .claude/settings.json <<'EOF'\n{}\nEOF",
    "python3 - <<'EOF'\nimport json\njson.dump({}, open('.claude/settings.json', 'w'))\nEOF",
    `node -e "fs.writeFileSync('.claude/settings.json', '{}')"`,
  ],
  pass: [
    'hookctl add --help',
    'hookctl undo --list',
    'hookctl apply && hookctl test a --last && hookctl doctor',
    'git commit -m "Run hookctl init"',
    'grep -r hookctl add.txt',
    'echo {} > .vscode/settings.json',
    'echo {} > .claude/settings.local.json',
    'python3 -m json.tool .claude/settings.json',
  ],
};

test.each([
  ['Bash', IN_BASH],
  ['PowerShell', IN_POWERSHELL],
])('the guard sorts the commands of the %s tool', (tool_name, table) => {
  const box = sandbox(GUARDED_FILES, { protect: true }).apply(GUARDED_BASELINE);
  for (const [outcome, commands] of Object.entries(table))
    for (const command of commands) {
      const { results } = box.occur('PreToolUse', { ...bash(command), tool_name }, { file: PLUGIN });
      expect(results).toMatchObject([{ code: 0, stderr: '' }]);
      expect.soft(outcomeOf(results[0].reply), command).toBe(outcome);
    }
});

test('its command stays below 8,191 characters, the lowest limit on Windows', () => {
  const clients = { claude: { pins: { model: 'opus' } }, codex: {}, gemini: {}, copilot: {} };
  const box = sandbox(GUARDED_FILES, { protect: true }).apply({ extends: ['policy/base.yaml'], clients });
  const [{ hooks }] = box.json(PLUGIN).hooks.PreToolUse;
  expect(JSON.stringify(hooks[0].command).length).toBeLessThan(8191);
});
