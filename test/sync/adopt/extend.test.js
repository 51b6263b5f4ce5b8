// init adds a template or a client to a baseline that exists.

import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { BASELINE, hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';

const CODEX = '.codex/hooks.json';
const OWN = `# Our hooks
version: 3

hooks:
  # Tells us
  notify: { on: Stop, run: ./notify.sh }   # loud
  guard:
    on: PreToolUse
    match: Bash # only the shell
    run: ./guard.sh
`;
const baselineOf = (box) => parse(box.read(BASELINE));
const texts = (box) => Object.entries(box.snapshot()).map(([path, [, text]]) => [path, text]);
const hasLinesOf = (text, earlier) => expect(text.split('\n')).toEqual(expect.arrayContaining(earlier.split('\n')));
const project = (files) => sandbox({ 'notify.sh': '#!/bin/sh\n', 'guard.sh': '#!/bin/sh\n', ...files }).apply(OWN);

describe.each([
  ['--template', 'lifecycle'],
  ['--template', 'release'],
  ['--template', 'support'],
  ['--extends', 'hookctl:guard'],
  ['--extends', 'hookctl:guard', 'hookctl:protect', '--template', 'lifecycle'],
  ['--client', 'codex'],
  ['--client', 'gemini', 'copilot', 'cursor'],
  ['--client', 'codex', '--template', 'lifecycle'],
])('init %s %s', (...args) => {
  const start = () => project({ [CODEX]: hooksOf({ Stop: ['./own.sh'] }) });

  test('shows a dry run, keeps the comments, and does nothing the second time', () => {
    const box = start();
    const before = box.snapshot();
    expect(box.must('init', ...args, '--dry-run').stdout).toMatch(/^ +\+ /m);
    expect(box.snapshot()).toEqual(before);
    box.must('init', ...args);
    expect(box.read(BASELINE)).toMatch(/^# Our hooks.*# Tells us.*# loud.*# only the shell/s);
    box.must('apply', '--check');
    const after = box.snapshot();
    expect(box.must('init', ...args).stderr).toContain('has all of that already');
    expect(box.snapshot()).toEqual(after);
  });

  test('is taken back by one undo, also after the next apply', () => {
    const box = start();
    const before = texts(box);
    box.must('init', ...args);
    box.must('undo');
    box.must('apply');
    expect(texts(box).filter(([path]) => !path.endsWith('schema.json'))).toEqual(before);
  });
});

test("a template's hook and file give way to the user's, and its logs are ignored", () => {
  const box = project({ '.hookctl/rules.md': 'Standing rules of ours\n', '.hookctl/.gitignore': 'mine' });
  const { stderr } = box.must('init', '--template', 'lifecycle');
  hasLinesOf(box.read(BASELINE), OWN);
  const { hooks } = baselineOf(box);
  expect(hooks['notify-lifecycle'].run).toContain('notify.mjs');
  expect(Object.values(hooks).flatMap(({ after }) => after ?? [])).not.toContain('notify');
  expect(stderr).toMatch(/the template's is "notify-lifecycle"[\s\S]*rules.md: kept as it is/);
  expect(box.read('.hookctl/rules.md')).toBe('Standing rules of ours\n');
  expect(box.lines('.hookctl/.gitignore')).toEqual(expect.arrayContaining(['mine', 'logs/']));
  expect(box.read(BASELINE)).toContain('  # With each prompt.\n  wrap-up-reminder:');
  expect(box.json(SETTINGS).permissions.allow).toContain('Skill(wrap-up)');
  box.must('test', '--cases');
});

test("a hook that has the id of one in the template's layer stops it before any write", () => {
  const box = sandbox().apply({ hooks: { 'guard-git': { on: 'Stop', run: 'true' } } });
  const before = box.snapshot();
  expect(box.hookctl('init', '--template', 'lifecycle').stderr).toMatch(/has a hook "guard-git" too.*Rename yours/);
  expect(box.snapshot()).toEqual(before);
});

test('a live edit outlasts the addition', () => {
  const box = sandbox().apply({ clients: { claude: { settings: { model: 'opus' } } } });
  box.edit(SETTINGS, (settings) => (settings.model = 'haiku'));
  box.must('init', '--template', 'support');
  expect(box.json(SETTINGS).model).toBe('haiku');
});

test("a new client keeps its entries, runs a script that it had once, and gains the baseline's others", () => {
  const own = {
    hooks: { ...hooksOf({ Stop: ['./own.sh'] }).hooks, ...hooksOf({ PreToolUse: ['./guard.sh'] }, 'Bash').hooks },
  };
  const box = project({ [CODEX]: own });
  const [claude, codex] = [box.raw(SETTINGS), box.raw(CODEX)];
  const { stderr } = box.must('init', '--client', 'codex');
  expect(stderr).toMatch(/Now also run on Codex: "notify"\..*\nRun on Codex as before.*"guard"/);
  expect(Object.keys(baselineOf(box).hooks)).toEqual(['notify', 'guard', 'own']);
  expect(box.json(SETTINGS)).toEqual(JSON.parse(claude));
  const { Stop, PreToolUse } = box.json(CODEX).hooks;
  expect([Stop[0], PreToolUse]).toEqual([own.hooks.Stop[0], own.hooks.PreToolUse]);
  expect(JSON.stringify(Stop)).toContain('notify.sh');
  box.must('eject');
  expect(box.json(CODEX).hooks.PreToolUse).toEqual(JSON.parse(codex).hooks.PreToolUse);
});

test('a hook that asks for more than an entry shows stays with its clients, beside the imported one', () => {
  const box = sandbox({ [CODEX]: hooksOf({ Stop: ['./usage.sh'] }) });
  box.apply({ hooks: { usage: { on: 'Stop', run: './usage.sh', record: true } } }).must('init', '--client', 'codex');
  expect(baselineOf(box).hooks).toMatchObject({ usage: { clients: ['claude'] }, 'usage-codex': { dialect: 'codex' } });
  expect(box.json(CODEX).hooks.Stop).toEqual(hooksOf({ Stop: ['./usage.sh'] }).hooks.Stop);
});

test("a guest goes on running its host's entries, which stay as they are", () => {
  const box = project();
  const { Stop, PreToolUse } = box.json(SETTINGS).hooks;
  expect(box.must('init', '--client', 'copilot').stderr).toContain('Run on Copilot CLI as before');
  expect(box.json(SETTINGS).hooks).toMatchObject({ Stop, PreToolUse });
});

test("a template's cases name its hooks by the ids that they got", () => {
  const hooks = { rules: { on: 'Stop', run: 'true' }, release: { on: 'Stop', run: 'echo' } };
  for (const template of ['lifecycle', 'release']) {
    const box = sandbox().apply({ hooks });
    box.must('init', '--template', template);
    expect(box.must('test', '--cases').stdout).toContain('all passed');
    expect(box.must('init', '--template', template).stderr).not.toContain('kept as it is');
  }
});

describe('init --extends', () => {
  const PACKAGE = 'node_modules/policy';

  test("puts the layers after the baseline's own, and shares a layer that both extend", () => {
    const box = sandbox({
      [`${PACKAGE}/package.json`]: { name: 'policy', version: '1.0.0' },
      [`${PACKAGE}/baseline.yaml`]: 'version: 3\nextends: [hookctl:guard]\nhooks:\n  audit: { on: Stop, run: echo }\n',
    }).apply('version: 3\nextends: hookctl:guard\n');
    box.must('init', '--extends', 'policy');
    expect(baselineOf(box).extends).toEqual(['hookctl:guard', 'policy']);
    expect(box.must('list').stdout).toContain('audit');
    box.must('apply', '--check');
  });

  test("refuses a layer that has one of the baseline's ids, and writes nothing", () => {
    const box = project({ 'team.yaml': 'hooks:\n  notify: { on: Stop, run: echo }\n' });
    const before = box.snapshot();
    expect(box.hookctl('init', '--extends', './team.yaml').stderr).toContain('has a hook "notify" too');
    expect(box.snapshot()).toEqual(before);
  });

  test("adds a client that the layer names, beside the baseline's", () => {
    const box = project({ 'team.yaml': 'clients: { codex: {} }\n' });
    box.must('init', '--extends', './team.yaml');
    for (const file of [SETTINGS, CODEX]) expect(box.read(file)).toContain('notify.sh');
  });

  test('says that it turns an ejected baseline on again', () => {
    const box = project();
    box.must('eject');
    expect(box.must('init', '--extends', 'hookctl:guard').stderr).toContain('turns it on again');
  });
});
