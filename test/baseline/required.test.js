import { describe, expect, test } from 'vitest';
import { commitAll } from '../support/drift.js';
import { BASELINE, bash, hooksOf, SETTINGS, sandbox } from '../support/sandbox.js';

const TEAM = `hooks:
  scan: { on: PreToolUse, match: Bash, run: ./scan.sh, timeout: 5, required: true }
  chime: { on: Stop, run: "true" }
`;
const layer = (folder) => ({
  [`${folder}/baseline.yaml`]: TEAM,
  [`${folder}/scan.sh`]: '#!/bin/sh\necho scan >> ran.log\n',
});
const extending = (rest, files) =>
  sandbox({ ...layer('team'), ...files, [BASELINE]: `version: 3\nextends: ./team\n${rest}` });

describe('a required hook', () => {
  test.each([
    ['hooks: { scan: false }', 'dropped'],
    ['hooks: { scan: { enabled: false } }', 'disabled'],
    ['hooks: { scan: { required: false } }', 'changed'],
    ['hooks: { scan: { match: Read } }', 'changed'],
    ['hooks: { scan: { clients: [codex] } }', 'changed'],
    ['hooks: { scan: { run: ./scan.sh } }', 'changed'],
    ['clients: { claude: false }', 'dropped with the client "claude"'],
    ['clients: { codex: {} }', 'dropped by naming only other clients than "claude"'],
    ['clients: { codex: false }', 'dropped by naming only other clients than "claude"'],
    ['clients: { claude: { settings: { disableAllHooks: true } } }', 'turned off with "disableAllHooks"'],
    ['clients: { claude: { pins: { disableAllHooks: true } } }', 'turned off with "disableAllHooks"'],
    [
      'files: { .claude/settings.local.json: { settings: { disableAllHooks: true } } }',
      'turned off with "disableAllHooks"',
    ],
    ['clients: { claude: {}, codex: { pins: { features.hooks: false } } }', 'turned off with "features.hooks"'],
    [
      'clients: { claude: {}, gemini: { pins: { hooksConfig.enabled: false } } }',
      'turned off with "hooksConfig.enabled"',
    ],
  ])('refuses %s, and names the layer', (line, verb) => {
    const { code, stderr } = extending(line).hookctl('apply');
    expect(code).toBe(2);
    expect(stderr).toContain(
      `baseline.yaml:3: hook "scan" is required by the layer team/baseline.yaml, so it cannot be ${verb}.`,
    );
  });

  test.each(['[./other.yaml, ./team]', '[./team, ./other.yaml]'])('holds against another layer in %s', (layers) => {
    const box = sandbox({
      ...layer('team'),
      'other.yaml': 'hooks:\n  scan: { enabled: false }',
      [BASELINE]: `extends: ${layers}`,
    });
    expect(box.hookctl('apply').stderr).toContain('other.yaml:2: hook "scan" is required');
  });

  test('may be given more clients', () => {
    extending('clients: { claude: { pins: { disableAllHooks: null } }, codex: {} }').must('apply');
  });

  test('may be restated, ordered against, and declared in a layer below the one that requires it', () => {
    extending(
      'hooks: { scan: { timeout: 5 }, chime: false, first: { on: PreToolUse, run: "true", before: scan } }',
    ).must('apply');
    const box = sandbox({ ...layer('team'), 'org.yaml': 'extends: ./team\nhooks: { chime: { required: true } }' });
    expect(box.apply('extends: ./org.yaml').hookctl('remove', 'chime').stderr).toContain(
      'required by the layer org.yaml',
    );
  });

  test('cannot be muted or removed, and a mute from before it was required does not count', () => {
    const box = extending('record: true', { 'team/baseline.yaml': TEAM.replace(', required: true', '') });
    box.must('apply');
    box.fire('SessionStart');
    box.must('mute', 'scan');
    box.write(layer('team')).must('apply');
    box.fire('PreToolUse', bash('ls'));
    expect(box.lines('ran.log')).toEqual(['scan']);
    for (const command of ['mute', 'remove']) {
      const { code, stderr } = box.hookctl(command, 'scan');
      expect([code, stderr]).toEqual([2, expect.stringContaining('required by the layer team/baseline.yaml')]);
    }
  });
});

describe('init --extends', () => {
  const idsOf = (box) => JSON.parse(box.must('list', '--json').stdout).hooks.map(({ id }) => id);

  test("takes a package and a preset, and an imported hook does not take a layer's id", () => {
    const box = sandbox({
      ...layer('node_modules/@acme/policy'),
      'scan.sh': '#!/bin/sh\n',
      [SETTINGS]: hooksOf({ Stop: ['./scan.sh'] }),
    });
    box.must('init', '--extends', '@acme/policy', 'hookctl:protect');
    expect(box.read(BASELINE)).toMatch(/^version: 3\nextends: \[ '@acme\/policy', hookctl:protect \]$/m);
    expect(idsOf(box)).toEqual(expect.arrayContaining(['scan', 'chime', expect.stringMatching(/^scan-|-scan$/)]));
  });

  test('keeps the default client for a required hook, in a project that uses another', () => {
    const box = sandbox({ ...layer('team'), '.codex/hooks.json': hooksOf({ Stop: ['true'] }) });
    box.must('init', '--extends', './team');
    box.occur('PreToolUse', bash('ls'));
    expect(box.lines('ran.log')).toEqual(['scan']);
  });

  test("reads a path from the working folder, and keeps a template's own layers", () => {
    const box = commitAll(sandbox(layer('tools/team')));
    box.must('init', '--extends', './team/baseline.yaml', '--template', 'release', { cwd: 'tools' });
    expect(box.read(BASELINE)).toContain('./tools/team/baseline.yaml');
    expect(idsOf(box)).toContain('scan');
  });

  test.each([
    ['@acme/policy', 'Run `npm install --save-dev @acme/policy`'],
    ['@acme/policy@1.0.0', 'Write "@acme/policy".'],
    ['policy@^1', 'Write "policy".'],
    ['./nowhere.yaml', 'cannot find "./nowhere.yaml"'],
    ['hookctl:gaurd', '"hookctl:guard"'],
  ])('writes nothing when %s is missing', (name, message) => {
    const box = sandbox();
    const { code, stderr } = box.hookctl('init', '--extends', name);
    expect([code, stderr, box.snapshot()]).toEqual([2, expect.stringContaining(message), {}]);
  });
});

test("in a clone without a layer's package, its gate's tools and the command are named, and its scripts run", () => {
  const box = sandbox({
    'node_modules/@acme/policy/baseline.yaml': `hooks:
  scan: { use: gate, with: { block: { tool: Bash|Write } } }
  note: { on: PreToolUse, match: Read, run: touch noted }`,
    'package.json': { devDependencies: { '@acme/policy': '1.0.0' } },
    'pnpm-lock.yaml': '',
  }).apply({ extends: '@acme/policy' });
  box.remove('node_modules');
  box.remove(box.state);
  const texts = [
    box.fire('SessionStart').reply.systemMessage,
    box.occur('PreToolUse', bash('ls')).said.replaceAll('\\"', '"'),
    box.findings().find(({ id }) => id === 'baseline-broken').message,
  ];
  for (const text of texts)
    expect(text).toMatch(/"@acme\/policy" is not installed.*`pnpm install`.*denied: Bash, Write\./);
  const isDenied = (tool_name) => box.occur('PreToolUse', { tool_name }).isDenied;
  expect([isDenied('Write'), isDenied('Read'), box.exists('noted')]).toEqual([true, false, true]);
});

test("when a layer's package goes after apply, the denied tools and the command are named", () => {
  const box = sandbox({
    'node_modules/policy/baseline.yaml': `hooks:
  scan: { on: PreToolUse, match: Bash, run: scan.sh, onFailure: block }
  inline: { on: PreToolUse, match: Read, run: "true", onFailure: block }`,
    'node_modules/policy/scan.sh': '#!/bin/sh\n',
    'package.json': { devDependencies: { policy: '1.0.0' } },
  }).apply({ version: 3, extends: 'policy' });
  box.remove('node_modules');
  const listed = box.hookctl('list', '--all');
  const texts = [
    box.fire('SessionStart').reply.systemMessage,
    box.findings().find(({ id }) => id === 'baseline-broken').message,
    listed.stderr,
  ];
  for (const text of texts) expect(text).toMatch(/`npm install`.*are gone: "scan"\..*denied: Bash\./);
  expect(listed.stderr).not.toContain('No hook fires');
  const isDenied = (tool_name) => box.occur('PreToolUse', { tool_name }).isDenied;
  expect([isDenied('Bash'), isDenied('Read')]).toEqual([true, false]);
});
