import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { BASELINE, hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';

const TOOLS = [
  '~/.acme/v1/hook.sh',
  '"$HOME/.acme/bin/acme" notify',
  '/bin/sh "$HOME/Library/Application Support/Acme/bin/acme-tap" stop',
  'python3 ~/.local/share/acme/on-stop.py',
  'node /usr/lib/node_modules/acme/dist/stop.js',
  '"$CLAUDE_PROJECT_DIR"/.acme/stop.sh',
  'npx -y acme@latest',
  'command -v acme >/dev/null && acme hooks stop',
  '~/.cargo/bin/acme hook claude',
  'acme checkpoint claude --hook-input stdin',
  'acme-hooks run lint',
  'go run ./cmd/acme/main.go hooks claude-code stop',
  'acme ping # managed by acme',
  '~/.claude/hooks/acme/play.sh',
  '~/.claude/hooks/rewrite.sh',
];
const OWN = [
  '~/.claude/hooks/guard.sh',
  '~/.claude/hooks/lib/notify.sh hook',
  '"$CLAUDE_PROJECT_DIR"/.claude/hooks/my-hook start',
  './scripts/hooks/check.sh',
  'my-hook.sh',
  '~/.dotfiles/claude/stop.sh',
  '~/.config/claude/stop.sh',
  '~/.local/bin/my-hook',
  '~/.cargo/bin/rustfmt src/main.rs',
  '.venv/bin/python scripts/check.py',
  'node_modules/.bin/eslint --fix .',
  'npx prettier --write .',
  'npm run stop-hook',
  'echo hook ran >> ~/.acme/log',
  'terminal-notifier -title Claude -message done',
  'claude -p review',
];

test("init takes the user's own commands, and none that a tool has installed", () => {
  const files = {
    [SETTINGS]: hooksOf({ Stop: [...TOOLS, ...OWN] }),
    '~/.claude/hooks/acme/uninstall.sh': '',
    '~/.claude/hooks/uninstall.sh': '',
    '~/.claude/hooks/rewrite.sh': '#!/bin/sh\n# acme-hook-version: 3\n',
    '~/.claude/hooks/guard.sh': '#!/bin/sh\n# Keeps the agent out of .env\n',
  };
  const box = sandbox(files, { name: '.hidden/project' });
  box.must('init');
  expect(Object.values(parse(box.read(BASELINE)).hooks).map(({ run }) => run)).toEqual(OWN);
});

test.each([
  ['claude', SETTINGS, { statusLine: { type: 'command', command: '~/.claude/statusline.sh' } }, true],
  ['claude', SETTINGS, { statusLine: { type: 'command', command: 'bunx acme statusline' } }, false],
  ['codex', '.codex/config.toml', 'notify = ["notify-send", "Codex"]\n', true],
  ['codex', '.codex/config.toml', 'notify = ["bash", "/opt/me/.acme/notify.sh"]\n', false],
])('on %s, %s with %j is taken: %s', (client, file, content, isTaken) => {
  const box = sandbox({ [file]: content });
  box.must('init');
  expect('settings' in parse(box.read(BASELINE)).clients[client]).toBe(isTaken);
});
