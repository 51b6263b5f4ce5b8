// Doctor, list and test in the repository of a layer.
import { describe, expect, test } from 'vitest';
import { BASELINE, hooksOf, SETTINGS, sandbox } from '../support/sandbox.js';

const SCRIPT = '#!/bin/sh\ntrue\n';
const FAULTY = `version: 3
hooks:
  dead: { on: PreToolUse, match: bash, run: hooks/a.sh }
  gone: { on: Stop, run: hooks/gone.sh }
`;
const GATE = `version: 3
hooks:
  no-publish: { use: gate, required: true, with: { block: { command: ^npm publish }, reason: CI does that. } }
`;
const denies = (command, by) => `cases:\n  - { name: a, steps: [{ command: ${command}, expect: deny, by: ${by} }] }\n`;

const faulty = (files) => sandbox({ 'baseline.yaml': FAULTY, 'hooks/a.sh': SCRIPT, ...files });
const found = (box, ...args) => box.findings(...args).map(({ id, file, line }) => `${id} ${file}:${line}`);
const faultsIn = (file) => [`matcher-dead ${file}:3`, `script-missing ${file}:4`];
const listed = (box, ...args) =>
  JSON.parse(box.must('list', '--json', ...args).stdout).hooks.map(({ id, source }) => `${id} ${source}`);

describe('doctor', () => {
  test('reports the faults of a layer at their lines, in every format, and writes nothing', () => {
    const box = faulty();
    const before = box.snapshot();
    for (const args of [[], ['--ci']]) expect(found(box, ...args)).toEqual(faultsIn('baseline.yaml'));
    const { code, stdout } = box.hookctl('doctor', '--ci', '--strict');
    expect([code, stdout]).toEqual([1, expect.stringContaining('2 errors, 0 warnings. Checked 2 hooks in 1 file.')]);
    const [{ physicalLocation }] = JSON.parse(box.hookctl('doctor', '--sarif').stdout).runs[0].results[1].locations;
    expect(physicalLocation).toMatchObject({ artifactLocation: { uri: 'baseline.yaml' }, region: { startLine: 4 } });
    expect(box.hookctl('doctor', '--fix').stderr).toContain('nothing that --fix can safely repair');
    expect(box.snapshot()).toEqual(before);
  });

  test('finds what it finds in a project that has installed the layer', () => {
    const project = sandbox({ 'node_modules/policy/baseline.yaml': FAULTY, 'node_modules/policy/hooks/a.sh': SCRIPT });
    const located = found(project.apply({ extends: ['policy'] })).filter((each) => each.includes('policy/'));
    expect(located).toEqual(faultsIn('node_modules/policy/baseline.yaml'));
  });

  test('says nothing of what only an applied baseline has', () => {
    const box = sandbox({
      'baseline.yaml': `version: 3
extends: [hookctl:guard]
resident: true
clients: { claude: { subfolders: true, pins: { model: opus } }, codex: {}, gemini: {}, copilot: {} }
plugins: { theirs: { off: [Stop] } }
files: { notes.md: { template: notes.md.in } }
hooks:
  theirs: { on: Stop, run: '"$CLAUDE_PROJECT_DIR"/scripts/lint.sh', standalone: true, clients: [claude] }
  sweep: { on: Stop, run: .claude/hooks/sweep.sh, cleanup: true, expect: { file: logs/a } }
`,
      'notes.md.in': 'Notes\n',
      '.claude/hooks/sweep.sh': SCRIPT,
    });
    box.git('init', '-q');
    expect([box.findings(), box.findings('--ci')]).toEqual([[], []]);
    expect(box.must('doctor').stdout).toContain('No problems found. Checked');
  });

  test("reports a script that only the layer's own repository would find, and one that nothing runs", () => {
    const box = sandbox({
      'baseline.yaml': `hooks:
  a: { on: Stop, run: '"$CLAUDE_PROJECT_DIR"/.claude/hooks/a.sh' }
  b: { on: SessionEnd, run: cd hooks && ./b.sh }
`,
      '.claude/hooks/a.sh': SCRIPT,
      'hooks/b.sh': SCRIPT,
      'hooks/idle.sh': SCRIPT,
    });
    expect(box.findings()).toMatchObject([
      {
        id: 'path-relative',
        places: [
          { line: 2, fix: expect.stringContaining('as .claude/hooks/a.sh,') },
          { line: 3, fix: expect.stringContaining('as hooks/b.sh,') },
        ],
      },
      { id: 'unregistered-script', file: 'hooks/idle.sh', fix: expect.stringContaining('"hooks" in baseline.yaml') },
    ]);
  });

  test('checks what the layer asks of the clients, and heeds its doctor.ignore', () => {
    const box = sandbox({
      'baseline.yaml': `clients: { codex: {} }
hooks: { idle: { on: TeammateIdle, run: "true" }, gone: { on: Stop, run: gone.sh } }
doctor: { ignore: [{ id: script-missing }, { id: nonsense }] }
`,
    });
    expect(found(box)).toEqual(['client-gap baseline.yaml:2', 'ignore-unknown baseline.yaml:3']);
  });

  test('takes the file that package.json names, with its scripts beside it', () => {
    const box = sandbox({
      'package.json': { hookctl: 'policy/main.yaml' },
      'policy/main.yaml': FAULTY,
      'policy/hooks/a.sh': SCRIPT,
      'hooks/gone.sh': SCRIPT,
    });
    expect(found(box)).toEqual(faultsIn('policy/main.yaml'));
  });

  test('finds a package of a monorepo from inside it, and by its name', () => {
    const box = sandbox({ 'policy/baseline.yaml': FAULTY, 'policy/hooks/a.sh': SCRIPT });
    box.git('init', '-q');
    expect(found(box, { cwd: 'policy/hooks' })).toEqual(faultsIn('policy/baseline.yaml'));
    expect(found(box, 'policy')).toEqual(faultsIn('baseline.yaml'));
    expect(found(box)).toEqual([]);
  });

  test.each([
    [{ 'baseline.json': { version: '1.5.0', results: {} } }],
    [{ 'baseline.yaml': 'clients: 10\nlatency: [\n' }],
    [{ 'package.json': { main: 'tsconfig.json' }, 'tsconfig.json': { extends: './base.json' } }],
  ])("does not take another tool's file for a layer: %j", (files) => {
    expect(sandbox(files).must('doctor', '--strict').stdout).toBe('No hooks found.\n');
  });
});

test.each([
  [{ 'baseline.yaml': 'hooks:\n  a: { on: Stpo, run: x }\n' }, 'baseline.yaml', '"Stpo" is not an event'],
  [{ 'baseline.yaml': 'hooks:\n  a: [\n' }, 'baseline.yaml', ''],
  [{ 'baseline.yaml': 'version: 3\nextends: [./gone.yaml]\n' }, 'baseline.yaml', 'cannot find "./gone.yaml"'],
  [{ 'package.json': { hookctl: 'gone.yaml' } }, 'package.json', 'names gone.yaml, which does not exist'],
])('a layer that does not load is an error of each command: %j', (files, file, reason) => {
  const box = sandbox(files);
  const message = expect.stringMatching(`^The layer is broken: .*${reason}`);
  expect(box.findings()).toMatchObject([{ id: 'baseline-broken', severity: 'error', file, message }]);
  for (const args of [['list'], ['test', '--cases']])
    expect(box.hookctl(...args)).toMatchObject({ code: 2, stderr: expect.stringMatching(`${file}.*${reason}`) });
});

describe('list and test', () => {
  test("list shows the layer's hooks beside those in the repository's settings", () => {
    const box = faulty({ [SETTINGS]: hooksOf({ Stop: ['own.sh'] }) });
    expect(listed(box).sort()).toEqual(['dead layer', 'gone layer', 'own project']);
    expect(faulty().must('list').stdout).toMatch(
      /^.*\nPreToolUse\n.* dead +layer +bash .*\nStop\n.* gone +layer .*\n$/,
    );
  });

  test.each(['tests', '.hookctl/tests'])(
    'the cases in %s run on the gates and scripts, and nothing is written',
    (folder) => {
      const box = sandbox({
        'baseline.yaml': `${GATE}  no-rm: { on: PreToolUse, run: hooks/no-rm.sh }\n`,
        'hooks/no-rm.sh': '#!/bin/sh\nif grep -q "rm -r"; then echo No >&2; exit 2; fi\n',
        [`${folder}/gate.yaml`]: denies('npm publish', 'no-publish'),
        [`${folder}/script.yaml`]: denies('rm -r a', 'no-rm'),
        'tests/data.yaml': 'rows: []\n',
        'tests/test_a.py': '',
      });
      const before = box.snapshot();
      expect(box.must('test', '--cases')).toMatchObject({ stdout: '2 cases in 2 files: all passed.\n', stderr: '' });
      expect(box.snapshot()).toEqual(before);
      box.write({ 'baseline.yaml': GATE.replace('^npm', '^yarn') });
      expect(box.hookctl('test', '--cases', `${folder}/gate.yaml`)).toMatchObject({
        code: 1,
        stdout: expect.stringContaining(`FAIL ${folder}/gate.yaml:2`),
      });
    },
  );

  test("a layer without cases does not pass on the user's", () => {
    const box = sandbox({
      'baseline.yaml': GATE,
      '~/.config/hookctl/baseline.yaml': GATE,
      '~/.config/hookctl/tests/a.yaml': denies('npm publish', 'no-publish'),
    });
    expect(box.hookctl('test', '--cases')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('no case file (*.yaml) in tests, .hookctl/tests'),
    });
  });

  test('a hook can be tried by its id or its event, and replayed while it is disabled', () => {
    const box = sandbox({ 'baseline.yaml': GATE });
    for (const args of [['no-publish'], ['PreToolUse'], ['PreToolUse', '--all']]) {
      const { trials } = JSON.parse(
        box.must('test', ...args, '--set', 'tool_input.command=npm publish', '--json').stdout,
      );
      expect(trials).toMatchObject([{ hooks: [{ id: 'no-publish', source: 'layer', outcome: 'blocked' }] }]);
    }
    box.write({ 'baseline.yaml': GATE.replace('required: true', 'enabled: false') });
    expect(box.must('test', 'no-publish', '--replay').stdout).toContain('Replayed 0 tool calls');
  });
});

describe('a repository that has a baseline too', () => {
  const OWN_GATE = { own: { use: 'gate', with: { block: { command: '^make' }, reason: 'No.' } } };

  test('has each fault and each hook once, whether or not it extends the layer', () => {
    for (const [baseline, hooks] of [
      [{}, ['dead layer', 'gone layer']],
      [{ extends: ['./baseline.yaml'] }, ['dead project', 'gone project']],
      [{ extends: ['./baseline.yaml'], hooks: { gone: false } }, ['dead project', 'gone layer']],
    ]) {
      const box = faulty().apply(baseline);
      expect(found(box, '--ci')).toEqual(faultsIn('baseline.yaml'));
      expect(listed(box)).toEqual(hooks);
    }
  });

  test("can silence the layer's findings for itself", () => {
    const box = faulty().apply({ doctor: { ignore: [{ id: 'script-missing' }] } });
    expect(found(box, '--ci')).toEqual(['matcher-dead baseline.yaml:3']);
  });

  test('plays the cases of each on its own hooks', () => {
    const box = sandbox({
      'baseline.yaml': GATE,
      'tests/a.yaml': `${denies('npm publish', 'no-publish')}  - { name: b, steps: [{ command: make }] }\n`,
      [BASELINE]: { hooks: OWN_GATE },
      '.hookctl/tests/a.yaml': `${denies('make', 'own')}  - { name: b, steps: [{ command: npm publish }] }\n`,
    });
    expect(box.must('test', '--cases').stdout).toBe('4 cases in 2 files: all passed.\n');
  });

  test('has no layer if its baseline is a link to that file', () => {
    const box = sandbox({ 'baseline.yaml': GATE }).link(BASELINE, 'baseline.yaml');
    for (const cwd of ['.', '.hookctl']) expect(listed(box, { cwd })).toEqual(['no-publish project']);
  });
});

test('apply and init say that the layer does not hold in its own repository, and leave it as it is', () => {
  const box = sandbox({ 'baseline.yaml': GATE });
  const before = box.snapshot();
  const stderr = expect.stringContaining(
    'holds here only if .hookctl/baseline.yaml has "version: 3" and "extends: [./baseline.yaml]"',
  );
  expect(box.hookctl('apply')).toMatchObject({ code: 2, stderr });
  expect(box.snapshot()).toEqual(before);
  expect(box.hookctl('init')).toMatchObject({ code: 0, stderr });
  expect([box.read('baseline.yaml'), listed(box)]).toEqual([GATE, ['no-publish layer']]);

  const using = sandbox({ 'baseline.yaml': GATE });
  using.must('init', '--extends', './baseline.yaml');
  expect([using.read('baseline.yaml'), listed(using)]).toEqual([GATE, ['no-publish project']]);
});
