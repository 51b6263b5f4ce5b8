import { expect, test } from 'vitest';
import { BASELINE, SETTINGS, sandbox } from '../../support/sandbox.js';

const ignored = (box, ...args) => box.findings(...args).filter(({ id }) => id === 'setting-ignored');
const keys = (box) =>
  ignored(box)
    .flatMap((finding) => finding.places ?? finding)
    .map(({ file, message }) => `${file} ${/"(.*?)"/.exec(message)[1]}`);

test("a project's pin or setting that the client ignores is applied, told by apply, and found once at its line", () => {
  const box = sandbox({
    [BASELINE]: `clients:
  claude:
    pins: { sandbox.network.strictAllowlist: true, autoMode: null }
    settings:
      mcpServers: { docs: { command: docs } }
`,
  });
  const { stderr } = box.must('apply');
  expect(stderr).toContain(`Claude Code ignores "sandbox.network.strictAllowlist" in ${SETTINGS}.`);
  expect(stderr).toContain('ignores "mcpServers"');
  expect(box.json(SETTINGS).sandbox.network.strictAllowlist).toBe(true);
  expect(ignored(box)).toMatchObject([
    { severity: 'warning', file: BASELINE, line: 5 },
    { severity: 'warning', file: BASELINE, line: 3 },
  ]);
});

test('without a baseline, each file is judged by what the client takes from it', () => {
  const claude = { autoMode: {}, useAutoModeDuringPlan: false, permissions: { defaultMode: 'auto' } };
  const codex = 'model = "a"\nnotify = ["true"]\n';
  const gemini = { advanced: { autoConfigureMemory: false } };
  const copilot = { $schema: 'schema.json', model: 'a', allowedUrls: [] };
  const box = sandbox({
    [SETTINGS]: claude,
    '.claude/settings.local.json': { ...claude, permissions: { defaultMode: 'plan' } },
    '~/.claude/settings.json': claude,
    '.codex/config.toml': codex,
    '~/.codex/config.toml': codex,
    '.gemini/settings.json': gemini,
    '~/.gemini/settings.json': { ...gemini, admin: { secureModeEnabled: true } },
    '.github/copilot/settings.json': copilot,
    '~/.copilot/settings.json': copilot,
  });
  expect(keys(box).sort()).toEqual([
    '.claude/settings.json autoMode',
    '.claude/settings.json permissions.defaultMode',
    '.claude/settings.json useAutoModeDuringPlan',
    '.claude/settings.local.json autoMode',
    '.codex/config.toml notify',
    '.gemini/settings.json advanced.autoConfigureMemory',
    '.github/copilot/settings.json allowedUrls',
    '~/.gemini/settings.json admin',
  ]);
});

test("the user's file is not taken for a project's in the home folder", () => {
  const box = sandbox({ '~/.claude/settings.json': { autoMode: {}, mcpServers: {} } });
  expect(ignored(box, { cwd: '~/' })).toMatchObject([{ message: expect.stringContaining('"mcpServers"') }]);
});

test("the user's effortLevel, which newer models ignore, is a note, and a warning once it is pinned", () => {
  const box = sandbox({ '~/.claude/settings.json': { effortLevel: 'high' } });
  expect(ignored(box, '--user')).toMatchObject([{ severity: 'info' }]);
  box.write({ '~/.config/hookctl/baseline.yaml': 'clients: { claude: { pins: { effortLevel: high } } }' });
  expect(box.must('apply', '--user').stderr).toContain('for Opus 5.5 and later models');
  expect(ignored(box, '--user')).toMatchObject([{ severity: 'warning' }]);
});
