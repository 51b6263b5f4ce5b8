// What promote may write, and that the command in a notice works as it stands.
import { expect, test } from 'vitest';
import { commitAll, setLive } from '../../support/drift.js';
import { start } from '../../support/neighbours.js';
import { BASELINE, HOOKCTL, SETTINGS, sandbox } from '../../support/sandbox.js';

const LOCAL = '.claude/settings.local.json';
const CODEX = '.codex/config.toml';
const SECRET = 'correct-horse-battery';
const ignoring = (baseline) => commitAll(sandbox({ '.gitignore': '.claude/\n' }).apply(baseline));

function paste(box) {
  const [, command] = /`([^`]+)` keeps your edit/.exec(start(box, 'project'));
  const pasted = box.exec('sh', ['-c', `hookctl() { node ${HOOKCTL} "$@"; }; ${command}`]);
  expect(pasted.code, pasted.stderr).toBe(0);
  expect(start(box, 'project')).toBe('');
}

test.each([
  ['a setting', { settings: { env: { T: '1' } } }, SETTINGS],
  ['a pin', { pins: { env: { T: '1' } } }, SETTINGS],
  ['a pin that the local file overrides', { pins: { env: { T: '1' } } }, LOCAL],
])('promote env leaves a secret in an ignored file, where env is %s', (_name, claude, file) => {
  const box = ignoring({ clients: { claude } }).write({ [LOCAL]: {} });
  box.edit(file, (settings) => Object.assign(settings, { env: { T: '2', API_TOKEN: SECRET } }));
  expect(box.hookctl('promote', 'env').stderr).toMatch(/env\.API_TOKEN.*seems to hold a secret/);
  expect(box.read(BASELINE)).not.toContain(SECRET);
  expect(box.read(file)).toContain(SECRET);
  box.must('promote', 'env.API_TOKEN');
  expect(box.read(BASELINE)).toContain(SECRET);
});

test.each([
  ['that only one names', {}, 'model = "own"\n', 'own'],
  ['that both name', { model: 'a' }, 'model = "b"\n', 'b'],
])("with two clients, a notice's command keeps the edit of a key %s", (_name, settings, toml, model) => {
  const box = sandbox().apply({ clients: { claude: { settings: { model: 'opus' } }, codex: { settings } } });
  paste(setLive(box, { model: 'haiku' }).write({ [CODEX]: toml }));
  expect([box.json(SETTINGS).model, box.read(CODEX)]).toEqual(['haiku', expect.stringContaining(`"${model}"`)]);
});

test("a notice's command keeps many edits of a file that git ignores", () => {
  const values = (text) => ({ env: Object.fromEntries([...'ABCDEF'].map((name) => [name, text])), model: text });
  const box = ignoring({ clients: { claude: { settings: values('old') } } });
  paste(setLive(box, values('new')));
  expect(box.json(SETTINGS)).toMatchObject(values('new'));
});

test("a notice's command keeps the local file's value of a pin that both files changed", () => {
  const box = sandbox().apply({ clients: { claude: { pins: { model: 'opus' } } } });
  paste(setLive(box, { model: 'haiku' }).write({ [LOCAL]: { model: 'sonnet' } }));
  expect(box.json(SETTINGS).model).toBe('sonnet');
});

test.each([['model'], ['--all']])('after an eject, promote %s changes the baseline alone', (what) => {
  const box = sandbox().apply({ clients: { claude: { settings: { model: 'opus' } } } });
  box.must('eject');
  const others = () => ({ ...box.snapshot('.hookctl'), [box.path(BASELINE)]: undefined });
  const before = others();
  expect(setLive(box, { model: 'haiku' }).must('promote', what).stderr).toContain('has been ejected');
  expect([box.json(BASELINE).clients.claude.settings.model, others()]).toEqual(['haiku', before]);
  expect(box.exists(`${box.state}/files.json`)).toBe(false);
});
