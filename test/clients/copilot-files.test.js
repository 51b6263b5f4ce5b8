// Copilot CLI's files as people keep them.
import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { BASELINE, sandbox } from '../support/sandbox.js';

const USED = { '~/.copilot/config.json': { trustedFolders: ['/'] } };

const runs = (bash) => ({ version: 1, hooks: { PreToolUse: [{ bash }] } });
const imported = (box) => Object.values(parse(box.read(BASELINE)).hooks ?? {}).map(({ run }) => run);

describe('the hooks folder', () => {
  test.each([
    ['rules.json', { deny: ['rm'] }],
    ['package.json', { name: 'guards', version: '1.0.0' }],
    ['data/limits.json', { version: 1, limit: 3 }],
  ])("a script's %s is not hookctl's to change or judge", (name, content) => {
    const file = `.github/hooks/${name}`;
    const box = sandbox({ ...USED, [file]: content }).apply({ clients: { copilot: { mode: 'replace' } } });
    expect(box.json(file)).toEqual(content);
    expect(JSON.parse(box.must('diff', '--json').stdout).changes).toEqual([]);
    expect(box.findings()).toEqual([]);
  });

  test('a file that is linked from outside the project keeps its hooks', () => {
    const box = sandbox({ '~/shared/guard.json': runs('echo shared'), '.github/hooks/mine.json': runs('true') });
    symlinkSync(box.path('~/shared'), box.path('.github/hooks/team'));
    box.must('init');
    expect([imported(box), box.json('~/shared/guard.json')]).toEqual([['true'], runs('echo shared')]);
  });

  test('a link back to the folder imports no hook twice', () => {
    const box = sandbox({ '.github/hooks/mine.json': runs('true') });
    symlinkSync('.', box.path('.github/hooks/again'));
    box.must('init');
    expect(imported(box)).toEqual(['true']);
  });
});

describe('a hook that depends on where it is registered', () => {
  const FILE = '.github/hooks/guard/hooks.json';
  const BY_FOLDER = { 'scripts/guard.sh': '#!/bin/sh\ncat "$COPILOT_HOOK_DIR/rules"\n' };
  const BY_PARENT = { 'scripts/guard.sh': '#!/bin/sh\ntouch "seen-$PPID"\n' };

  test.each([
    ['COPILOT_HOOK_DIR', { bash: 'scripts/guard.sh' }, BY_FOLDER],
    ['COPILOT_HOOK_DIR', { bash: './guard.sh', cwd: 'scripts' }, BY_FOLDER],
    ['parent process', { bash: 'scripts/guard.sh' }, BY_PARENT],
    ['parent process', { bash: '"$COPILOT_PROJECT_DIR/scripts/guard.sh"', cwd: 'scripts' }, BY_PARENT],
  ])('stays out of the baseline for its %s: %j', (cause, entry, files) => {
    const box = sandbox({ ...files, [FILE]: { version: 1, hooks: { PreToolUse: [entry] } } });
    expect(box.must('init').stderr).toMatch(new RegExp(`stays out of the baseline: .*${cause}`));
    expect([imported(box), box.json(FILE).hooks.PreToolUse]).toEqual([[], [entry]]);
  });

  test("is not taken for the baseline's hook that has the same command", () => {
    const hook = runs('"$COPILOT_HOOK_DIR/hook.sh"');
    const box = sandbox({ [FILE]: hook, '.github/hooks/top.json': hook });
    box.must('init');
    box.must('apply');
    expect([imported(box).length, box.json(FILE)]).toEqual([1, hook]);
  });

  test('is not promoted', () => {
    const box = sandbox(BY_FOLDER).apply({ clients: { copilot: {} } });
    box.write({ [FILE]: runs('scripts/guard.sh') });
    expect(box.hookctl('promote', '--all').stderr).toContain('COPILOT_HOOK_DIR');
    expect([imported(box), box.json(FILE)]).toEqual([[], runs('scripts/guard.sh')]);
  });
});

test('an entry keeps its spelling when it is restored, and on its way into the dispatcher and back', () => {
  const file = '.github/hooks/mine.json';
  const mine = { version: 1, hooks: { PreToolUse: [{ matcher: 'Bash', bash: 'true', timeoutSec: 15 }] } };
  const box = sandbox({ [file]: mine });
  box.must('init');
  box.edit(file, ({ hooks }) => Object.assign(hooks.PreToolUse[0], { timeoutSec: 20 })).must('apply');
  expect(box.json(file)).toEqual(mine);

  const baseline = box.read(BASELINE);
  expect(box.apply(`${baseline}record: true\n`).json(file).hooks.PreToolUse).toEqual([
    { ...mine.hooks.PreToolUse[0], bash: expect.stringContaining('--ready') },
  ]);
  expect(box.apply(baseline).json(file)).toEqual(mine);
});

test("the user's settings keep their comments and trailing commas", () => {
  const file = '~/.copilot/settings.json';
  const text = '{\n  "theme": "a,}", // Mine\n  "hooks": { "Stop": [{ "bash": "true" },] },\n}\n';
  const box = sandbox({ [file]: text });
  box.must('init', '--user', '--all');
  expect(box.read(file)).toBe(text);
  box.write({ [file]: text.replace('a,}', 'b') }).must('apply', '--user');
  expect(box.read(file)).toBe(text);
  box.must('eject', '--user');
  expect(box.read(file)).toBe(text);
});

test.each([
  ['hooks.preToolUse', { hooks: { preToolUse: { bash: 'true' } } }],
  ['hooks', { hooks: [{ bash: 'true' }] }],
  ['preToolUse', { preToolUse: [{ bash: 'true' }] }],
  ['hooks.Stop[0]', { hooks: { Stop: ['true'] } }],
  ['hooks.Stop[0].hooks', { hooks: { Stop: [{ hooks: { bash: 'true' } }] } }],
  ['hooks.Stop[0].hooks[0]', { hooks: { Stop: [{ hooks: ['true'] }] } }],
  ['hooks.PreToolUse[0].matcher', { hooks: { PreToolUse: [{ bash: 'true', matcher: ['Bash'] }] } }],
])('a hook that is lost at %s is reported, and init leaves it', (place, content) => {
  const file = '.github/hooks/mine.json';
  const box = sandbox({ ...USED, [file]: content });
  expect(box.findings()).toMatchObject([
    {
      id: place === 'hooks' ? 'file-discarded' : 'entry-discarded',
      file,
      message: expect.stringContaining(`At ${place},`),
    },
  ]);
  box.must('init', '--client', 'copilot');
  expect(box.json(file)).toEqual(content);
});

describe('disableAllHooks', () => {
  test.each([null, false])("pinned to %s, is taken out of hookctl's own file", (disableAllHooks) => {
    const file = '.github/hooks/hookctl.json';
    const box = sandbox().apply({ clients: { copilot: { pins: { disableAllHooks } } } });
    const healthy = box.json(file);
    box.write({ [file]: { ...healthy, disableAllHooks: true } });
    expect(box.hookctl('apply', '--check').code).toBe(1);
    box.must('apply');
    expect(box.json(file)).toEqual(healthy);
  });

  test("cannot turn off a layer's required hook", () => {
    const box = sandbox({
      'team.json': { hooks: { guard: { on: 'PreToolUse', run: 'true', required: true } } },
      [BASELINE]: 'extends: [./team.json]\nclients: { copilot: { settings: { disableAllHooks: true } } }\n',
    });
    expect(box.hookctl('apply')).toMatchObject({ code: 2, stderr: expect.stringContaining('"guard" is required') });
  });
});
