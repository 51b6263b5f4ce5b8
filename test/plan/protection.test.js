import { expect, test } from 'vitest';
import { commitAll } from '../support/drift.js';
import { BASELINE, bash, SETTINGS, sandbox } from '../support/sandbox.js';

const project = (files) => sandbox(files, { protect: true });
const OWN = ['baseline.yaml', 'lock.json', 'run', 'run.cjs', 'run.conf'].map((name) => `.hookctl/${name}`);
const UNUSED = ['.hookctl/baseline.json', '.hookctl/baseline.yml', '.hookctl/vendor'];
const ASK = [...[...OWN, ...UNUSED].sort().map((path) => `Edit(/${path})`), 'Edit(/**/node_modules/hookctl/**)'];
const SANDBOX = { filesystem: { denyWrite: OWN.map((path) => `./${path}`) } };
const start = (box, session_id) => box.fire('SessionStart', { session_id }).reply.systemMessage ?? '';

test('a plain init adds the rules to the settings alone, and eject gives the bytes back', () => {
  const original = '{ "permissions": {"ask": ["Bash(git push *)"]},\n\t"model": "opus" }';
  const box = project({ [SETTINGS]: original });
  box.must('init');
  const { permissions, sandbox: confined } = box.json(SETTINGS);
  expect([permissions.ask, confined]).toEqual([['Bash(git push *)', ...ASK], SANDBOX]);
  expect(box.read(BASELINE)).not.toMatch(/Edit\(|denyWrite/);
  box.must('eject');
  expect(box.read(SETTINGS)).toBe(original);
});

test('they cover what the baseline is made from, in the same words on every machine', () => {
  const box = project({
    '.gitignore': 'node_modules\n',
    '../node_modules/@acme/policy/baseline.yaml': 'version: 3\n',
    'policy/base.yaml': 'version: 3\n',
    'policy/agents.md': 'Be brief.\n',
    'TODO.md': 'Kept by the agent.\n',
    '.hookctl/hooks/a.sh': '#!/bin/sh\n',
  }).apply(`
extends: [hookctl:guard, "@acme/policy", policy/base.yaml]
files: { NOTES.md: { template: policy/agents.md } }
hooks:
  a: { on: Stop, run: sh .hookctl/hooks/a.sh .hookctl/notes.md }
  todo: { use: inject, with: { file: TODO.md } }
`);
  expect(box.json(SETTINGS).permissions.ask.filter((rule) => !ASK.includes(rule))).toEqual([
    'Edit(/.hookctl/hooks)',
    'Edit(/policy/agents.md)',
    'Edit(/policy/base.yaml)',
    'Edit(/**/node_modules/@acme/policy/**)',
  ]);
  const clone = commitAll(box).clone();
  clone.write({ 'node_modules/@acme/policy/baseline.yaml': 'version: 3\n' }).must('apply', '--check');
  clone.must('eject');
  expect(Object.keys(clone.json(SETTINGS))).toEqual(['hooks']);
});

test('they survive pins, and promote takes a pin without them', () => {
  const box = project().apply('clients: { claude: { pins: { permissions.ask: [WebFetch], sandbox: null } } }');
  expect(box.json(SETTINGS)).toMatchObject({ permissions: { ask: ['WebFetch', ...ASK] }, sandbox: SANDBOX });
  box.edit(SETTINGS, ({ permissions }) => permissions.ask.push('WebSearch')).must('promote', 'permissions.ask');
  expect(box.read(BASELINE)).toMatch(/\[ ?WebFetch, WebSearch ?\]/);
  box.must('apply', '--check');
});

test('the loss of one cannot be promoted, and a start mends it', () => {
  const box = project().apply('version: 3\n');
  box.edit(SETTINGS, ({ permissions }) => permissions.ask.shift());
  expect(box.hookctl('promote', 'permissions.ask').stderr).toContain('"protect: false"');
  expect(start(box, 'one')).toContain('hookctl reset permissions.ask');
  expect(box.json(SETTINGS).permissions.ask).toContain(ASK[0]);
});

test('init does not import those of a baseline that is gone', () => {
  const clone = commitAll(project().apply('version: 3\n')).clone();
  clone.remove('.hookctl');
  clone.must('init');
  expect(clone.read(BASELINE)).not.toMatch(/Edit\(|denyWrite/);
  clone.must('eject');
  expect(clone.read(SETTINGS)).not.toContain('hookctl');
});

test('"protect: false" takes them out, and a baseline that gets them is told once', () => {
  const box = project().apply('version: 3\n').apply('protect: false\n');
  expect(Object.keys(box.json(SETTINGS))).toEqual(['hooks']);
  box.write({ [BASELINE]: 'version: 3\n' });
  expect(['one', 'two'].map((id) => start(box, id).includes('must now ask'))).toEqual([true, false]);
});

const PLUGIN = '.claude/skills/hookctl-project/hooks/hooks.json';

test('the repair plugin asks before a shell command changes one of the files, and is no hook to doctor', () => {
  const box = project({ 'policy/base.yaml': 'version: 3\n', '.hookctl/hooks/a.sh': '#!/bin/sh\n' });
  box.apply('extends: [policy/base.yaml]\nhooks: { a: { on: Stop, run: .hookctl/hooks/a.sh } }');
  const asks = (command) => {
    const call = bash(command);
    call.tool_input.description = 'Then rm .hookctl/run';
    const { results } = box.occur('PreToolUse', call, { file: PLUGIN });
    expect(results).toMatchObject([{ code: 0, stderr: '' }]);
    return results[0].reply.hookSpecificOutput?.permissionDecision === 'ask';
  };
  const writing = [
    'echo x >> .hookctl/baseline.yaml',
    'echo x >>.hookctl/run',
    `cat > "${box.root}/.hookctl/baseline.json" <<'EOF'\n{}\nEOF`,
    'ls\necho x | tee -a ./.hookctl/run.conf',
    'ls\nrm -f .hookctl/lock.json',
    "sed -i 's/a/b/' policy/base.yaml",
    "sed -E -i.bak 's/a|b;/c/' policy/base.yaml",
    'perl -pi -e s/a/b/ .hookctl/hooks/a.sh',
    'cp new.yaml ".hookctl/baseline.yaml" && ls',
    'mv new.sh .hookctl/hooks/',
    'cd .hookctl && echo x >> baseline.yaml',
  ];
  const others = [
    'cat .hookctl/baseline.yaml 2>/dev/null > copy.yaml',
    'sed -n 1,5p .hookctl/baseline.yaml',
    'cp ".hookctl/baseline.yaml" copy.yaml',
    'git add .hookctl/run && git commit -m "Confirm .hookctl/run"',
    'echo x >> .hookctl/notes.md',
    'echo x > .hookctl/running.log',
    'echo x > baseline.json',
    'rm old.txt; cat .hookctl/run',
    'cd .hookctl && cat baseline.yaml > /dev/null',
    'rm old.txt',
  ];
  expect([...writing, ...others].filter(asks)).toEqual(writing);
  expect(box.findings().filter(({ file }) => file === PLUGIN)).toEqual([]);
  expect(JSON.parse(box.must('list', '--json').stdout).hooks.map(({ id }) => id)).toEqual(['a']);
  expect(box.apply('protect: false\n').json(PLUGIN).hooks.PreToolUse).toBeUndefined();
});
