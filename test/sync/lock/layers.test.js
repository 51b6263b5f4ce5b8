import { describe, expect, test } from 'vitest';
import { commitAll } from '../../support/drift.js';
import { installCopy } from '../../support/installation.js';
import { afterUpdate, install, NEW, OLD, POLICY, RULE } from '../../support/layers.js';
import { hasHistory, release } from '../../support/releases.js';
import { BASELINE, bash, SETTINGS, sandbox } from '../../support/sandbox.js';

const LOCK = '.hookctl/lock.json';
const status = (box) => box.git('status', '--porcelain');
const start = (box) => box.fire('SessionStart').reply.systemMessage ?? '';
const denies = (box, call) => box.occur('PreToolUse', call).isDenied;
const SECOND_GATE = { ...OLD.hooks, fetch: { use: 'gate', with: { block: { tool: 'WebSearch' } } } };
const search = { tool_name: 'WebSearch', tool_input: {} };

describe('with an older layer than the lock has', () => {
  test('a session writes nothing, keeps its gate, and says what to install', () => {
    const { mate } = afterUpdate();
    expect(start(mate)).toMatch(/"@acme\/policy" 1\.10\.0, but 1\.9\.0 is installed.*`npm install`/);
    expect(['touch forbidden', 'ls'].map((command) => denies(mate, bash(command)))).toEqual([true, false]);
    mate.fire('ConfigChange');
    mate.fire('SessionEnd');
    expect(status(mate)).toBe('');
    expect([start(install(mate, NEW)), status(mate)]).toEqual(['', '']);
  });

  test('no command writes, and the checks report it', () => {
    const { mate } = afterUpdate();
    const commands = [
      'apply',
      'add tidy --on Stop',
      'remove gate',
      'promote --all',
      'eject',
      'run -- true',
      'doctor --fix',
    ];
    for (const command of commands) {
      const { stdout, stderr } = mate.hookctl(...command.split(' '));
      expect([stdout + stderr, status(mate)], command).toEqual([expect.stringContaining('npm install'), '']);
    }
    expect(mate.hookctl('apply', '--check')).toMatchObject({ code: 1, stderr: expect.stringContaining('1.10.0') });
    expect(mate.findings('--ci')).toMatchObject([{ id: 'layer-changed', severity: 'error' }]);
  });

  test('apply --force goes back, and undo returns to the locked version', () => {
    const { mate } = afterUpdate();
    expect(mate.hookctl('apply')).toMatchObject({ code: 2, stderr: expect.stringContaining('--force') });
    mate.must('apply', '--force');
    expect([mate.read(SETTINGS).includes(RULE), mate.json(LOCK).layers[0].version]).toEqual([false, '1.9.0']);
    mate.must('undo');
    expect(status(mate)).toBe('');
  });

  test("a gate that only the locked version has denies its tools, as a fresh clone's gates do", () => {
    const { origin, mate } = afterUpdate({ ...NEW, hooks: SECOND_GATE });
    const fresh = install(origin.clone(), OLD);
    installCopy(fresh, 'node_modules/hookctl');
    for (const box of [mate, fresh]) {
      expect(box.occur('SessionStart').said).toContain('1.10.0');
      expect([denies(box, search), denies(box, bash('touch forbidden')), status(box)]).toEqual([true, true, '']);
      install(box, { ...NEW, hooks: SECOND_GATE });
      expect([denies(box, search), denies(box, bash('ls'))]).toEqual([true, false]);
    }
  });

  test('a baseline that needs the newer one is not called broken', () => {
    const { mate } = afterUpdate({ ...NEW, hooks: { ...OLD.hooks, tidy: { on: 'Stop', run: 'true' } } });
    mate.write({ [BASELINE]: { extends: '@acme/policy', hooks: { tidy: { timeout: 5 } } } });
    expect(start(mate)).toContain('`npm install`');
  });
});

test('a newer layer waits for apply, and a new version that says the same changes nothing', () => {
  const box = commitAll(install(sandbox({ '.gitignore': 'node_modules\n' }), OLD).apply({ extends: '@acme/policy' }));
  expect([start(install(box, { ...OLD, version: '1.9.1' })), status(box)]).toEqual(['', '']);
  box.must('apply', '--check');
  expect([start(install(box, NEW)), status(box)]).toEqual([expect.stringContaining('`hookctl apply`'), '']);
  box.must('apply');
  expect(box.read(SETTINGS)).toContain(RULE);
  expect(install(box, { ...OLD, version: '1.10.0-rc.1' }).hookctl('apply').stderr).toContain('--force');
});

describe('the digest', () => {
  const LAYER = {
    '../team/baseline.yaml': 'extends: [./more.yaml, base]\nfiles:\n  NOTES.md: { template: notes.md }\n',
    '../team/more.yaml':
      'hooks:\n  a:\n    on: Stop\n    run: |\n      echo a\n      echo b\n  b: { use: inject, with: { file: rules.md } }\n',
    '../team/notes.md': 'Be brief.\n',
    '../team/rules.md': 'Be kind.\n',
    '../node_modules/base/package.json': '{ "version": "1.0.0" }',
    '../node_modules/base/baseline.yaml': 'record: false\n',
  };
  const applied = (files = LAYER) => sandbox(files).apply({ extends: '../team' });

  test('is the same in another folder, with CRLF', () => {
    const files = Object.entries(LAYER).map(([name, text]) => [name, text.replaceAll('\n', '\r\n')]);
    const { layers } = applied().json(LOCK);
    expect(layers.map(({ layer }) => layer)).toEqual(['../team', 'base']);
    expect(applied(Object.fromEntries(files)).json(LOCK).layers).toEqual(layers);
  });

  test('covers what a layer extends and reads', () => {
    const box = applied();
    for (const [name, from, to] of [
      ['../team/more.yaml', 'echo a', 'echo c'],
      ['../team/notes.md', 'brief', 'bold'],
      ['../team/rules.md', 'kind', 'curt'],
      ['../node_modules/base/baseline.yaml', 'false', 'true'],
    ]) {
      expect(start(box.write({ ...LAYER, [name]: LAYER[name].replace(from, to) })), name).toContain('differs');
    }
  });

  test('is kept of a submodule, and not of a workspace package, which git brings', () => {
    const files = { 'packages/policy/baseline.yaml': 'record: false', 'sub/baseline.yaml': 'record: false' };
    const box = commitAll(sandbox(files)).link(POLICY, 'packages/policy');
    box.git('init', '-q', 'sub');
    expect(box.apply({ extends: ['@acme/policy', './sub'] }).json(LOCK).layers).toMatchObject([{ layer: './sub' }]);
  });

  test('of a preset stops an older hookctl, and not a newer one', () => {
    const box = sandbox().apply({ extends: 'hookctl:guard' });
    const lockedBy = (version) =>
      box.edit(LOCK, ({ layers }) => Object.assign(layers[0], { version, digest: 'other' }));
    expect(start(lockedBy('99.0.0'))).toContain('Upgrade hookctl');
    start(lockedBy('0.0.1'));
    box.must('apply', '--check');
  });
});

describe('a lock without digests', () => {
  function withOldLock(next) {
    const { mate } = afterUpdate(next);
    return commitAll(mate.edit(LOCK, (lock) => delete lock.layers));
  }

  test.each([
    ['rule', NEW],
    ['gate', { ...OLD, version: '2.0.0', hooks: SECOND_GATE }],
  ])('keeps a %s that the installed layer lacks, and gains them once that is installed', (_what, next) => {
    const box = withOldLock(next);
    expect([start(box), status(box)]).toEqual([expect.stringContaining('`npm install`'), '']);
    start(install(box, next));
    expect([status(box), box.json(LOCK).layers[0].version]).toEqual([` M ${LOCK}\n`, next.version]);
  });
});

describe.runIf(hasHistory)('the last release', () => {
  const project = () => {
    const box = install(sandbox({ [BASELINE]: { version: 2, extends: '@acme/policy' } }, { protect: true }), NEW);
    const old = installCopy(box, 'node_modules/hookctl', release('last'));
    old('apply');
    return { box, old };
  };

  test('finds no fault in a lock that has digests', () => {
    const { box, old } = project();
    box.edit(LOCK, (lock) => Object.assign(lock, { layers: afterUpdate().origin.json(LOCK).layers }));
    expect(old('apply', '--check').stderr).toContain('agree');
  });

  test('wrote a lock whose rule this one keeps', () => {
    const { box } = project();
    installCopy(install(box, OLD), 'node_modules/hookctl');
    expect(start(box)).toContain('`npm install`');
    expect(box.read(SETTINGS)).toContain(RULE);
    expect(start(install(box, NEW))).not.toContain('nothing is written');
  });
});
