import { describe, expect, test } from 'vitest';
import { changes, commitAll } from '../support/drift.js';
import { applyUser, pluginFiles } from '../support/plugins.js';
import { bash, hooksOf, sandbox } from '../support/sandbox.js';

const LOCAL = '.claude/settings.local.json';
const baseline = (subfolders = true) => `version: 3
clients: { claude: { subfolders: ${subfolders} } }
hooks:
  gate: { use: gate, with: { block: { command: ^git push } } }
`;
const monorepo = (files) => commitAll(sandbox({ 'apps/web/index.js': '', ...files })).apply(baseline());

function fireFrom(box, folder, event, fields) {
  const handlers = box.json(LOCAL).hooks[event].flatMap(({ hooks }) => hooks);
  const { command } = handlers.findLast((handler) => handler.command.includes(` claude ${event} &&`));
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

test('in a subfolder, a prompt takes up a gate that a checkout has brought', () => {
  const box = monorepo();
  const commit = (message) => [box.git('add', '.'), box.git('commit', '-qm', message)];
  commit('Adopt');
  box.git('checkout', '-qb', 'stricter');
  box.apply(`${baseline()}  frozen: { use: gate, with: { block: { tool: Write } } }\n`);
  commit('Freeze');
  box.git('checkout', '-q', '-');
  box.must('apply');
  const matchers = () => box.json(LOCAL).hooks.PreToolUse.map(({ matcher }) => matcher);
  box.git('checkout', '-q', 'stricter');
  expect(matchers()).not.toContain('Write');
  expect(fireFrom(box, 'apps', 'UserPromptSubmit').reply.systemMessage).toContain('follows the changed baseline');
  expect(matchers()).toContain('Write');
});

test("below a package with a baseline, the root's start says that its hooks are off, and offers no key", () => {
  const box = monorepo();
  box.sibling('project/apps').apply(baseline(false));
  const { systemMessage } = fireFrom(box, 'apps/web', 'SessionStart').reply;
  expect(systemMessage).toMatch(
    /subfolder of .*apps, so that project's hooks.* are off\. Start it there or with `hookctl run`\.$/,
  );
  expect(JSON.stringify(box.findings({ cwd: 'apps/web' }))).not.toContain('subfolders: true');
  expect(fireFrom(box, 'apps', 'SessionStart').reply.systemMessage).toBeUndefined();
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
  const box = applyUser(monorepo(), 'version: 3');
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

const messagesOf = (box, options = {}) =>
  box
    .findings(options)
    .map(({ message, fix }) => `${message} ${fix}`)
    .join('\n');

function withWorktree(box) {
  box.git('add', '.');
  box.git('commit', '-qm', 'Adopt');
  box.git('worktree', 'add', '-qb', 'other', '../linked');
  return box.sibling('linked');
}

describe('an eject that comes by git', () => {
  function merged(change = () => {}) {
    const box = monorepo({ [LOCAL]: { model: 'opus' }, '.gitignore': LOCAL });
    const linked = withWorktree(box);
    linked.must('eject');
    change(linked);
    linked.git('commit', '-qam', 'Eject');
    box.git('merge', '-q', 'other');
    return box;
  }

  test.each([
    ['kept', undefined],
    ['deleted', (linked) => linked.remove('.hookctl')],
  ])('leaves local entries that do nothing, and eject removes them, with the baseline %s', (_how, change) => {
    const box = merged(change);
    for (const event of Object.keys(box.json(LOCAL).hooks))
      expect(fireFrom(box, 'apps', event, bash('git push'))).toMatchObject({ code: 0, stdout: '', stderr: '' });
    expect(box.must('eject').stderr).toContain('ejected elsewhere');
    expect([box.json(LOCAL), box.git('status', '--porcelain')]).toEqual([{ model: 'opus' }, '']);
  });

  test('is not undone by run', () => {
    const box = merged();
    expect(box.must('run', '--', 'true').stderr).toContain('has been ejected');
    expect(box.git('status', '--porcelain')).toBe('');
  });

  test('is not the same as a lost run script, without which a gate stays closed', () => {
    const box = monorepo();
    box.remove('.hookctl/run');
    const options = { file: LOCAL, cwd: 'apps', env: { CLAUDE_PROJECT_DIR: box.path('apps') } };
    expect(box.occur('PreToolUse', bash('ls'), options).isDenied).toBe(true);
  });
});

describe('a linked worktree', () => {
  const PWD = { 'bin/claude': '#!/bin/sh\npwd\n' };
  const runsIn = (box) => box.must('run', '--', box.path('bin/claude'), { cwd: 'apps' }).stdout.trim();

  test("with the main checkout's baseline needs no entries of its own, and holds", () => {
    const linked = withWorktree(monorepo(PWD));
    expect(linked.must('apply').stderr).not.toContain('worktree');
    expect([linked.exists(LOCAL), runsIn(linked)]).toEqual([false, linked.path('apps')]);
  });

  test.each([
    ['another event', '  lint: { on: Stop, run: "true" }', 'Stop'],
    ['another tool', '  scan: { on: PreToolUse, match: WebFetch, run: "true", onFailure: block }', 'PreToolUse'],
  ])('with a hook on %s is told by apply, doctor and run', (_what, hook, event) => {
    const linked = withWorktree(monorepo(PWD)).write({ '.hookctl/baseline.yaml': baseline() + hook });
    const warning = `gates on ${event} may not run`;
    expect(linked.must('apply').stderr).toContain(warning);
    const found = messagesOf(linked, { cwd: 'apps' });
    expect([found.includes(warning), found.includes("runs the baseline's chains")]).toEqual([true, false]);
    expect(runsIn(linked)).toBe(linked.root);
  });

  test('says that its subfolders are off after an eject in the main checkout', () => {
    const box = monorepo(PWD);
    const linked = withWorktree(box);
    linked.must('apply');
    expect(linked.fire('SessionStart').reply).toEqual({});
    expect(box.must('eject').stderr).toMatch(/subfolder of the worktree .*linked/);
    for (const text of [
      linked.fire('SessionStart').reply.systemMessage,
      messagesOf(linked),
      linked.must('apply').stderr,
    ])
      expect(text).toContain('"subfolders" is off in this worktree');
    expect(runsIn(linked)).toBe(linked.root);
  });
});

test('doctor does not advise the key where it is set', () => {
  const box = monorepo();
  box.remove(LOCAL);
  expect(messagesOf(box, { cwd: 'apps' })).toMatch(/^(?!.*Or set).*hookctl apply/s);
});

test('a start in a subfolder gives that as the cause when a plugin is not off', () => {
  const box = monorepo(pluginFiles('noisy', { Stop: ['true'] })).apply(
    `${baseline()}plugins: { noisy: { off: true } }`,
  );
  expect(fireFrom(box, 'apps', 'SessionStart').reply.systemMessage).toContain(
    "not off, because a project's hooks module does not load in a launch from a subfolder.",
  );
});

test.each([
  [false, '"gate", "ask"'],
  [true, '"ask"'],
])('with subfolders %s, --all says that %s will not fire from a subfolder', (subfolders, ids) => {
  const box = monorepo().apply(
    `${baseline(subfolders)}  ask: { on: Stop, standalone: { type: prompt, prompt: Done? } }`,
  );
  for (const command of [['list'], ['test', 'PreToolUse']]) {
    expect(box.must(...command, '--all', { cwd: 'apps' }).stderr).toContain(`does not run the project's ${ids}.`);
    expect(box.must(...command, '--all').stderr).not.toContain('subfolder');
  }
});

test("in a package with a baseline, test --all runs the root's hooks too", () => {
  const box = monorepo().apply(`${baseline()}  root: { on: Stop, run: "true" }`);
  const app = box.sibling('project/apps').apply('hooks: { own: { on: Stop, run: "true" } }');
  const ids = () =>
    JSON.parse(app.must('test', 'Stop', '--all', '--json').stdout).trials.flatMap(({ hooks }) =>
      hooks.map(({ id }) => id),
    );
  expect(ids()).toEqual(['own', 'root']);
  box.apply(`${baseline(false)}  root: { on: Stop, run: "true" }`);
  expect(ids()).toEqual(['own']);
});
