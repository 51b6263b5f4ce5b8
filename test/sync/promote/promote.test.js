import { chmodSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { addHook, changedKeys, changes, setLive, stopOrder, TEAM, team } from '../../support/drift.js';
import { BASELINE, SETTINGS, sandbox } from '../../support/sandbox.js';

const LOCAL = '.claude/settings.local.json';

describe('a setting', () => {
  test.each([
    ['outputStyle', { outputStyle: 'verbose' }, '"concise"', '"verbose"'],
    ['model', { model: 'haiku' }, 'opus', 'haiku'],
    ['model', { model: undefined }, 'opus', 'null'],
    ['outputStyle', { outputStyle: undefined }, /.*"concise".*\n/, ''],
    [
      'permissions.deny',
      { permissions: { deny: ['Bash(a: b)', 'Read(./.env)'] } },
      'env)\n',
      "env)\n          - 'Bash(a: b)'\n",
    ],
    ['permissions', { permissions: undefined }, / +permissions:\n.*\n.*\n/, ''],
    ['env', { env: { DEBUG: '1' } }, '    pins', "      env:\n        DEBUG: '1'\n    pins"],
  ])('%s goes into the baseline, where no other byte changes: %j', (key, live, from, to) => {
    const box = setLive(team(), live);
    const settings = box.read(SETTINGS);
    box.must('promote', key);
    expect(box.read(BASELINE)).toBe(TEAM.replace(from, to));
    expect(box.read(SETTINGS)).toBe(settings);
    expect(changes(box)).toEqual([]);
  });

  test('that is not named stays as it is, pinned or not', () => {
    const box = setLive(team(), { model: 'haiku', outputStyle: 'verbose', language: 'fr' });
    box.must('promote', 'language');
    expect(changedKeys(box)).toEqual(['model', 'outputStyle']);
  });

  test('that was promoted and then leaves the baseline leaves the live file', () => {
    const box = setLive(team(), { language: 'fr' });
    box.must('promote', 'language');
    expect(box.apply(TEAM).json(SETTINGS)).not.toHaveProperty('language');
  });

  test('that a start reset is found in its backup, and goes live again', () => {
    const box = team();
    for (const outputStyle of ['older', 'newer']) setLive(box, { outputStyle }).must('apply');
    expect(box.must('promote', 'outputStyle').stderr).toContain('Found outputStyle in backup 3');
    expect(box.json(SETTINGS).outputStyle).toBe('newer');
    box.must('promote', '--all', '--from', '2');
    expect(box.read(BASELINE)).toBe(TEAM.replace('concise', 'older'));
    expect(box.json(SETTINGS).outputStyle).toBe('older');
  });

  test("in the local file changes the pin, once the user has said which file's value is meant", () => {
    const box = setLive(team({ [LOCAL]: {} }), { model: 'haiku' }).write({ [LOCAL]: { model: 'sonnet' } });
    expect(box.hookctl('promote', 'model')).toMatchObject({ code: 2, stderr: expect.stringContaining('--file') });
    box.must('promote', 'model', '--file', LOCAL);
    expect(box.read(BASELINE)).toBe(TEAM.replace('opus', 'sonnet'));
    expect(changes(box)).toEqual([]);
  });

  test("goes into the user's baseline with --user", () => {
    const [baseline, settings] = ['~/.config/hookctl/baseline.yaml', '~/.claude/settings.json'];
    const box = sandbox({ [baseline]: TEAM });
    box.must('apply', '--user');
    box.edit(settings, (live) => Object.assign(live, { model: 'haiku' })).must('promote', '--user', 'model');
    expect(box.read(baseline)).toBe(TEAM.replace('opus', 'haiku'));
  });
});

test.each([
  ['CRLF and a BOM', BASELINE, (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`)],
  ['UTF-16', BASELINE, (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['JSON', '.hookctl/baseline.json', (text) => Buffer.from(JSON.stringify(parse(text), null, '\t'))],
])('a baseline in %s stays so', (_name, file, save) => {
  const box = sandbox({ [file]: save(TEAM) });
  box.must('apply');
  setLive(box, { model: 'haiku' }).must('promote', 'model');
  expect(box.read(file)).toBe(save(TEAM.replace('opus', 'haiku')).toString());
});

describe('with an inherited layer', () => {
  const OWN = 'extends: ../team.yaml\n';
  const layered = () => sandbox({ 'team.yaml': TEAM }).apply(OWN.replace('../', './'));

  test("a value is overridden in the user's own file, and a removed key is pinned absent", () => {
    const box = setLive(layered(), { model: 'haiku', outputStyle: undefined });
    box.must('promote', '--all');
    expect(box.read('team.yaml')).toBe(TEAM);
    expect(parse(box.read(BASELINE)).clients).toEqual({ claude: { pins: { model: 'haiku', outputStyle: null } } });
    expect(changes(box)).toEqual([]);
  });

  test("a member of the layer's set cannot be dropped, and the user is told where it is", () => {
    const box = setLive(layered(), { permissions: { deny: [] } });
    expect(box.hookctl('promote', 'permissions.deny')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('comes from team.yaml'),
    });
  });

  test("a hook can be placed before the layer's, which keep their order", () => {
    const box = addHook(layered(), 'Stop', 'echo new >> order.log');
    box.must('promote', 'hooks.Stop', '--before', 'first');
    expect(stopOrder(box)).toEqual(['new', 'first', 'last']);
  });
});

describe('a foreign hook', () => {
  test('joins the chain in the place that was asked for, and its entry becomes a fallback', () => {
    const box = addHook(team({ 'new.sh': '#!/bin/sh\necho new >> order.log\n' }), 'Stop', './new.sh');
    box.must('promote', 'new', '--before', 'last');
    expect(box.read(BASELINE)).toBe(TEAM.replace('  # Must', '  new: { on: Stop, run: ./new.sh }\n  # Must'));
    expect(box.read(SETTINGS).match(/.*new\.sh.*/g)).toEqual([expect.stringContaining('--ready claude Stop new')]);
    expect(stopOrder(box)).toEqual(['first', 'new', 'last']);
    expect(changes(box)).toEqual([]);
  });

  test('that two groups hold is one hook, and keeps both entries', () => {
    const box = team();
    for (const matcher of ['Bash', 'Bash|Edit']) addHook(box, 'PreToolUse', 'echo seen >> seen.log', matcher);
    const settings = box.read(SETTINGS);
    box.must('promote', '--all');
    expect(Object.values(parse(box.read(BASELINE)).hooks).slice(2)).toMatchObject([{ match: 'Bash|Edit' }]);
    expect(box.read(SETTINGS)).toBe(settings);
    expect(changes(box)).toEqual([]);
  });

  test('still runs when the baseline had never been applied here', () => {
    const box = sandbox({ [BASELINE]: TEAM, [SETTINGS]: { hooks: {} } });
    addHook(box, 'Stop', 'echo new >> order.log').must('promote', 'hooks.Stop.write-order');
    expect(stopOrder(box)).toEqual(['first', 'last', 'new']);
  });

  test('stays live when the baseline cannot be written', () => {
    const box = addHook(team(), 'Stop', './new.sh');
    chmodSync(box.path(BASELINE), 0o444);
    const before = box.snapshot();
    expect(box.hookctl('promote', 'new')).toMatchObject({ code: 2, stderr: expect.stringContaining('read-only') });
    expect(box.snapshot()).toEqual(before);
  });
});

describe('with several clients', () => {
  const ALL = 'clients:\n  claude:\n  codex:\n    settings: { model: a }\n  gemini:\n';

  test('values come from TOML and from JSON with comments', () => {
    const box = sandbox().apply(ALL);
    box.write({
      '.codex/config.toml': '# Mine.\nmodel = "b"\n',
      '.gemini/settings.json': box
        .read('.gemini/settings.json')
        .replace('{', '{ // Mine.\n "ui": { "theme": "dark" },'),
    });
    box.must('promote', '--all');
    expect(parse(box.read(BASELINE)).clients).toEqual({
      claude: null,
      codex: { settings: { model: 'b' } },
      gemini: { settings: { ui: { theme: 'dark' } } },
    });
    expect(changes(box)).toEqual([]);
  });

  test.each([
    ['claude', SETTINGS, 'Stop'],
    ['codex', '.codex/hooks.json', 'Stop'],
    ['gemini', '.gemini/settings.json', 'AfterAgent'],
  ])('a hook from %s runs on that client alone', (client, file, event) => {
    const box = sandbox().apply(ALL);
    box.edit(file, ({ hooks }) => {
      hooks[event] = [...(hooks[event] ?? []), { hooks: [{ type: 'command', command: './new.sh' }] }];
    });
    const before = box.read(file);
    box.must('promote', 'new');
    const { clients, dialect } = parse(box.read(BASELINE)).hooks.new;
    expect(clients ?? [dialect]).toEqual([client]);
    expect(box.read(file)).toBe(before);
    expect(changes(box)).toEqual([]);
  });
});

describe('--all', () => {
  test('leaves secrets out and says so, while naming one promotes it, masked in the output', () => {
    const box = setLive(team(), { env: { API_TOKEN: 'hunter2hunter2', DEBUG: '1' } });
    expect(box.must('promote', '--all').stderr).toContain('env.API_TOKEN was not promoted: it seems to hold a secret');
    expect(box.hookctl('promote', 'env').code).toBe(2);
    expect(changedKeys(box)).toEqual(['env.API_TOKEN']);
    const { stdout, stderr } = box.must('promote', 'env.API_TOKEN');
    expect(stdout).toContain('API_TOKEN: <secret>');
    expect(stderr).toContain('seems to hold a secret');
    expect(box.read(BASELINE)).toContain('hunter2hunter2');
  });

  test('does not overwrite an edit of the baseline that is not applied yet', () => {
    const edited = TEAM.replace('concise', 'verbose').replace('opus', 'sonnet');
    const box = setLive(team(), { model: 'haiku' }).write({ [BASELINE]: edited });
    expect(box.must('promote', '--all').stderr).toContain('model was not promoted: the baseline has changed too');
    expect(box.read(BASELINE)).toBe(edited);
    expect(box.json(SETTINGS)).toMatchObject({ model: 'haiku', outputStyle: 'verbose' });
  });

  test('does not take a file that another program emptied for what the user wants', () => {
    const box = setLive(team(), { language: 'fr' })
      .apply(TEAM)
      .write({ [SETTINGS]: { model: 'haiku' } });
    const { stderr } = box.must('promote', '--all');
    expect(box.read(BASELINE)).toBe(TEAM.replace('opus', 'haiku'));
    box.must('undo', /undo (\d+)` brings them back/.exec(stderr)[1]);
    expect(box.json(SETTINGS)).toMatchObject({ language: 'fr', outputStyle: 'concise' });
  });

  test('takes a thousand changes', () => {
    const numbers = [...Array(500).keys()];
    const env = Object.fromEntries(numbers.map((number) => [`V${number}`, String(number)]));
    const box = setLive(team(), {
      env,
      permissions: { deny: ['Read(./.env)', ...numbers.map((number) => `Bash(c${number})`)] },
    });
    expect(box.must('promote', '--all').stderr).toContain('Promoted 1000 changes');
    expect(changes(box)).toEqual([]);
  });
});

test.each([
  [[], 'Name the keys to promote, or give --all'],
  [['modle'], 'Did you mean "model"?'],
  [['model', '--from', '99'], 'There is no backup 99'],
  [['model', '--before', 'first'], 'no hook is being promoted'],
  [['new', '--before', 'frist'], 'Did you mean "first"?'],
  [['hooks.SessionEnd'], "these entries are hookctl's own"],
])('promote %j is refused, and writes nothing', (args, message) => {
  const box = addHook(setLive(team(), { model: 'haiku' }), 'Stop', './new.sh');
  const before = box.edit(SETTINGS, ({ hooks }) => delete hooks.SessionEnd).snapshot();
  expect(box.hookctl('promote', ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(box.snapshot()).toEqual(before);
});

test('--dry-run shows the lines and writes nothing', () => {
  const box = setLive(team(), { model: 'haiku' });
  const before = box.snapshot();
  expect(box.must('promote', 'model', '--dry-run').stdout).toContain('  -       model: opus\n  +       model: haiku\n');
  expect(box.snapshot()).toEqual(before);
});

test('promote shows the lines of the baseline, and not the digests of the lock file', () => {
  const box = team();
  setLive(box, { outputStyle: 'verbose' });
  expect(box.must('promote', 'outputStyle').stdout).toMatch(/\+ .*verbose.*lock\.json\n {2}~ rebuilt\n$/s);
});
