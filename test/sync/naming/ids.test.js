// Every command knows an entry by one id, which says what it does.

import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { BASELINE, hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';

const idsIn = (box) => Object.keys(parse(box.read(BASELINE)).hooks);
const listed = (box) => JSON.parse(box.must('list', '--all', '--json').stdout).hooks.map(({ id }) => id);

const NAMED = {
  audit: '"$(git rev-parse --show-toplevel)/tools/audit"',
  'lint-files': 'h="$HOME/hooks/lint-files"; [ -x "$h" ] && "$h"',
  'count-tokens': 'uv run --with rich "$CLAUDE_PROJECT_DIR"/.claude/hooks/count_tokens.py',
  'check-types': 'npx -y tsx scripts/check-types.ts',
  'npm-lint': 'cd "$(git rev-parse --show-toplevel)" && npm run --silent lint',
  'pnpm-typecheck': 'pnpm --filter web typecheck',
  'bun-format': 'bun run format',
  'biome-check': 'bunx @biomejs/biome@2 check --write',
  'ruff-format': 'command -v ruff >/dev/null && uvx ruff format',
  pytest: 'timeout 60 python3 -m pytest -q',
  eslint: './node_modules/.bin/eslint -c eslint.config.js',
  memo: 'cd tools/memo && node dist/index.js',
  tracer: 'sh vendor/tracer/v1/hook.sh',
  'save-notes': 'python3 .claude/hooks/main.py save-notes',
  'scan-diff': 'node .claude/hooks/run.js --scan-diff',
  'index-js': 'node .claude/hooks/index.js',
  'ci-build-docs': 'hooks/ci.sh build-docs',
  report: '. ~/.nvm/nvm.sh && node hooks/report.mjs',
  banner: 'powershell -NoProfile -File .claude\\hooks\\banner.ps1',
  'play-glass': 'afplay /System/Library/Sounds/Glass.aiff',
  'desktop-notification': `osascript -e 'display notification "Done"'`,
  'curl-example': 'curl -s -d @- https://hooks.example.com/private-topic',
  'guard-force-pushes': 'if grep -q force; then echo "No force pushes" >&2; exit 2; fi',
  'git-status': 'git status --short',
  'wt-remove': `bash -c 'P=$(jq -r .path); B=$(basename "$P"); wt remove "$B" -y >&2'`,
  'inline-python': 'python3 -c "import sys"',
  'ring-bell': "printf '\\a'",
  'review-changed-files': { type: 'prompt', prompt: 'Review the changed files for mistakes. $ARGUMENTS' },
  'usage-webhook': { type: 'http', url: 'http://localhost:8080/usage/stop' },
  'notes-append': { type: 'mcp_tool', server: 'notes', tool: 'append' },
  'sweep-files': 'a/sweep-files.sh',
  'sweep-files-b': 'b/sweep-files.sh',
  'sweep-files-deep': 'a/sweep-files.sh --deep',
};

test('list, diff, promote and init give an entry the same id', () => {
  const files = { [SETTINGS]: hooksOf({ Stop: Object.values(NAMED) }) };
  const ids = Object.keys(NAMED);
  const promoting = sandbox().apply({});
  promoting.edit(SETTINGS, ({ hooks }) => Object.assign(hooks, files[SETTINGS].hooks));
  promoting.must('promote', ...ids.map((id) => `hooks.Stop.${id}`));
  expect(idsIn(promoting)).toEqual(ids);

  const box = sandbox(files);
  expect(listed(box)).toEqual(ids);
  box.must('init');
  expect(ids).toEqual(expect.arrayContaining(idsIn(box)));
  expect(listed(box).sort()).toEqual(ids.toSorted());
});

test('add names a script with a generic name after its folder', () => {
  const box = sandbox({ 'tools/memo/index.js': '', 'hooks/log_usage.py': '' }).apply({});
  for (const script of ['tools/memo/index.js', 'hooks/log_usage.py']) box.must('add', script, '--on', 'Stop');
  expect(idsIn(box)).toEqual(['memo', 'log-usage']);
});

test('an id holds no word that could be a token', () => {
  const box = sandbox({
    [SETTINGS]: hooksOf({ Stop: ['./ping.sh k3y9Zq81xT', './ping.sh 8f3a9c1d7e', 'echo a8F3k2Lq9'] }),
  });
  expect(listed(box).join()).not.toMatch(/k3y|8f3|a8f/i);
});
