import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { changedKeys } from '../../support/drift.js';
import { BASELINE, hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';

const baselineOf = (box, file = BASELINE) => parse(box.read(file));

test("the client's own records stay live, so an uninstalled plugin does not come back", () => {
  const file = '~/.claude/settings.json';
  const records = {
    enabledPlugins: { 'memo@shop': true },
    extraKnownMarketplaces: { shop: { source: { source: 'directory', path: '/shop' } } },
    enabledMcpjsonServers: ['docs'],
  };
  const box = sandbox({ [file]: { model: 'opus', ...records } });
  expect(box.must('init', '--user', '--all').stderr).toContain('enabledPlugins, extraKnownMarketplaces');
  box.must('promote', '--user', '--all');
  expect(baselineOf(box, '~/.config/hookctl/baseline.yaml').clients.claude.settings).toEqual({ model: 'opus' });
  expect(box.json(file)).toMatchObject(records);
  box.edit(file, (settings) => Object.assign(settings, { enabledPlugins: {} })).must('apply', '--user');
  expect(box.json(file).enabledPlugins).toEqual({});
});

test('a client with no hooks is not enrolled, and doctor stays clean', () => {
  const others = { '.codex/config.toml': 'model = "gpt-5"\n', '.gemini/commands/a.toml': '' };
  const box = sandbox({ [SETTINGS]: hooksOf({ Stop: ['true'] }), ...others });
  const before = [box.snapshot('.codex'), box.snapshot('.gemini')];
  expect(box.must('init').stderr).toContain('add "codex: {}"');
  expect(Object.keys(baselineOf(box).clients)).toEqual(['claude']);
  expect([box.snapshot('.codex'), box.snapshot('.gemini')]).toEqual(before);
  expect(box.hookctl('doctor').code).toBe(0);
});

test('inline commands get ids that say what they do, and diff uses those', () => {
  const named = {
    prettier: "jq -r '.tool_input.file_path' | xargs npx prettier --write",
    'npm-test': 'cd "$CLAUDE_PROJECT_DIR" && npm test',
    'say-run-tests-first': 'echo "Run the tests first"',
    'write-commands': 'jq -r .tool_input.command >> ~/commands.log',
    'bash-guard': 'case "$(cat)" in *rm*) exit 2;; esac',
    memo: 'node tools/memo/hooks.js',
    'show-notes': 'cat NOTES.md',
    'handle-compact': `bash -c '[ -f "$0" ] && exec bash "$0"; mkdir -p logs' hooks/handle-compact.sh`,
    'check-branch': 'hooks/safe-launch.sh hooks/check-branch.sh',
    'strip-trailers': 'bash hooks/hook-wrapper.sh strip-trailers',
    'scan-files': 'script=hooks/scan-files.sh; test -f "$script" && sh "$script"',
  };
  const box = sandbox({ [SETTINGS]: hooksOf({ PreToolUse: Object.values(named) }, 'Bash') });
  box.must('init');
  expect(Object.keys(baselineOf(box).hooks)).toEqual(Object.keys(named));
  box.edit(SETTINGS, ({ hooks }) => delete hooks.PreToolUse);
  expect(changedKeys(box)).toEqual(Object.keys(named).map((id) => `hooks.PreToolUse.${id}`));
});

test('--dry-run shows the baseline that init then writes, and the changes, and writes nothing', () => {
  const box = sandbox({ [SETTINGS]: { model: 'opus', ...hooksOf({ Stop: ['./notify.sh'] }) } });
  const before = box.snapshot('..');
  const { stdout } = box.must('init', '--dry-run');
  expect(box.snapshot('..')).toEqual(before);
  expect(stdout).toContain('+ hooks.SessionStart');
  expect(stdout).not.toContain('hooks.Stop');
  box.must('init');
  expect(stdout).toContain(box.read(BASELINE).trim());
});

test("starting over keeps the scripts, says what is gone, and eject gives none of hookctl's entries back", () => {
  const gate = { use: 'gate', with: { block: { command: '^git push' } } };
  const box = sandbox().apply({ hooks: { guard: { on: 'PreToolUse', run: 'guard' }, gate } });
  box.remove('.hookctl');
  expect(box.must('init').stderr).toMatch(/from a baseline that is not here.*undo --list/);
  expect(baselineOf(box).hooks).toEqual({ guard: { on: 'PreToolUse', run: 'guard', parallel: true } });
  box.must('eject');
  expect(box.json(SETTINGS)).toEqual(hooksOf({ PreToolUse: ['guard'] }));
});

test('settings that lie outside the project get a warning, and doctor can still ask git', () => {
  const box = sandbox({ '~/dotfiles/settings.json': hooksOf({ Stop: ['true'] }) }).link('.claude', '~/dotfiles');
  box.git('init', '-q');
  const { stdout, stderr } = box.must('init');
  expect(stderr).toContain('Any other project that links to it');
  expect(stdout).not.toContain('git could not');
});
