import { expect, test } from 'vitest';
import { changes, commitAll } from '../support/drift.js';
import { applyUser } from '../support/plugins.js';
import { bash, hooksOf, sandbox } from '../support/sandbox.js';

const LOCAL = '.claude/settings.local.json';
const baseline = (subfolders = true) => `version: 2
clients: { claude: { subfolders: ${subfolders} } }
hooks:
  gate: { use: gate, with: { block: { command: ^git push } } }
`;
const monorepo = (files) => commitAll(sandbox({ 'apps/web/index.js': '', ...files })).apply(baseline());

function fireFrom(box, folder, event, fields) {
  const { command } = box.json(LOCAL).hooks[event].at(-1).hooks[0];
  return box.fire(event, fields, { command, cwd: folder, env: { CLAUDE_PROJECT_DIR: box.path(folder) } });
}
const decisionFrom = (box, folder) =>
  fireFrom(box, folder, 'PreToolUse', bash('git push')).reply.hookSpecificOutput?.permissionDecision;

test('the local entries act from a subfolder only, also after the project has moved', () => {
  const box = monorepo();
  expect([decisionFrom(box, 'apps/web'), decisionFrom(box, '.')]).toEqual(['deny', undefined]);
  expect(decisionFrom(box.move('elsewhere'), 'apps')).toBe('deny');
});

test.each([
  ['taking the key out', (box) => box.apply(baseline(false))],
  ['eject', (box) => box.must('eject')],
])('%s leaves the local file as the user had it, or none', (_way, undo) => {
  const own = { permissions: { allow: ['Bash(ls)'] }, ...hooksOf({ PreToolUse: ['mine.sh'] }) };
  const [shared, fresh] = [monorepo({ [LOCAL]: own }), monorepo()];
  expect(changes(shared).filter(({ file }) => file.endsWith(LOCAL))).toEqual([]);
  undo(shared);
  undo(fresh);
  expect([shared.json(LOCAL), fresh.exists(LOCAL)]).toEqual([own, false]);
});

test('git does not see the entries, a clone passes the check without them, and its first start writes them', () => {
  const box = monorepo();
  box.git('add', '.');
  box.git('commit', '-qm', 'Adopt');
  const clone = box.clone();
  expect([clone.exists(LOCAL), clone.hookctl('apply', '--check').code]).toEqual([false, 0]);
  clone.must('apply');
  clone.remove(LOCAL);
  expect(clone.findings()).toContainEqual(expect.objectContaining({ id: 'subfolder-launch', severity: 'warning' }));
  clone.fire('SessionStart');
  expect([decisionFrom(clone, 'apps'), clone.git('status', '--porcelain')]).toEqual(['deny', '']);
});

test('entries that came with a repository run nothing until the baseline is applied, and say so', () => {
  const box = monorepo();
  box.remove(box.state);
  expect(fireFrom(box, 'apps', 'SessionStart').reply.systemMessage).toMatch(/are off.*`hookctl apply`/);
  expect(decisionFrom(box, 'apps')).toBeUndefined();
});

test('a damaged local file is left alone, and apply says what that costs', () => {
  const box = monorepo().write({ [LOCAL]: '{ "model": ' });
  expect(box.hookctl('apply').stderr).toMatch(/settings\.local\.json.*"subfolders" has no effect/);
  expect(box.read(LOCAL)).toBe('{ "model": ');
});

test('outside the top of a repository, apply and doctor say that the key has no effect', () => {
  const box = sandbox({ '.hookctl/baseline.yaml': baseline() });
  const message = 'only for a baseline at the top of a git repository';
  expect(box.must('apply').stderr).toContain(message);
  expect(box.findings().find(({ id }) => id === 'subfolder-launch').message).toContain(message);
  expect(box.exists(LOCAL)).toBe(false);
});

test.each([
  ['.hookctl/baseline.yaml', 'gemini', [], 'Gemini CLI has no "subfolders"'],
  ['~/.config/hookctl/baseline.yaml', 'claude', ['--user'], "in a project's baseline"],
])('in %s under %s the key is an error', (file, client, flags, message) => {
  const box = sandbox({ [file]: `clients: { ${client}: { subfolders: true } }` });
  expect(box.hookctl('apply', ...flags).stderr).toContain(message);
});

test("the user's entry warns in a subfolder only while the project's hooks are off there", () => {
  const box = applyUser(monorepo(), 'version: 2');
  const { command } = box.json('~/.claude/settings.json').hooks.SessionStart[0].hooks[0];
  const startIn = (folder) =>
    box.fire('SessionStart', {}, { command, cwd: folder, env: { CLAUDE_PROJECT_DIR: box.path(folder) } }).reply
      .systemMessage;
  expect(startIn('apps')).toBeUndefined();
  box.apply(baseline(false)).write({ 'vendor/lib/.git/HEAD': '' });
  for (let start = 0; start < 2; start++)
    expect(startIn('apps')).toContain("that project's hooks, gates and settings are off");
  expect([startIn('.'), startIn('vendor/lib')]).toEqual([undefined, undefined]);
});

test.each([
  ['claude', true, 'apps/web'],
  ['claude', false, '.'],
  ['gemini', true, '.'],
  ['codex', false, 'apps/web'],
  ['copilot', false, 'apps/web'],
])('run starts %s, with subfolders %s, in %s', (program, subfolders, folder) => {
  const box = monorepo({ [`bin/${program}`]: '#!/bin/sh\npwd\n' }).apply(baseline(subfolders));
  const { stdout } = box.must('run', '--', box.path(`bin/${program}`), { cwd: 'apps/web' });
  expect(stdout.trim()).toBe(box.path(folder));
});
