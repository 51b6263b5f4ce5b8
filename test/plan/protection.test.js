import { expect, test } from 'vitest';
import { commitAll } from '../support/drift.js';
import { BASELINE, SETTINGS, sandbox } from '../support/sandbox.js';

const project = (files) => sandbox(files, { protect: true });
const OWN = ['baseline.yaml', 'lock.json', 'run', 'run.cjs', 'run.conf'].map((name) => `.hookctl/${name}`);
const ASK = [...OWN.map((path) => `Edit(/${path})`), 'Edit(/**/node_modules/hookctl/**)'];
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
