// The files that a call changes are not always those that it names.
import { rmSync, utimesSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { commitAll } from '../support/drift.js';
import { sandbox } from '../support/sandbox.js';
import { Agent, agentWith, bash } from './agent.js';

function tested(resetBy) {
  const rule = { block: { command: '^git push' }, until: { command: '^npm test' }, resetBy };
  const agent = agentWith({ tested: { use: 'gate', with: rule } }, { 'src/a.js': '', 'src/b.js': '', 'notes.md': '' });
  commitAll(agent.box);
  /** Why a push is denied when this is done after the tests. */
  const after = async (change, line = 'npm test', push = 'git push') => {
    agent.ran(bash(line));
    // A file's time comes from a clock that lags by a tick.
    await sleep(30);
    change();
    return agent.denial(bash(push));
  };
  return { box: agent.box, after };
}

test('a gate closes when a script, the user or another session changes a tracked file', async () => {
  const { box, after } = tested({ path: 'src/**' });
  expect(await after(() => box.write({ 'src/a.js': '1' }))).toMatch(/open until src\/a\.js changed/);
  expect(await after(() => box.write({ 'notes.md': '1', 'src/cache.tmp': '1' }))).toBeUndefined();
  expect(await after(() => rmSync(box.path('src/b.js')))).toMatch(/src\/b\.js changed/);
  expect(await after(() => utimesSync(box.path('src/a.js'), 4e9, 4e9))).toBeUndefined();
  box.git('worktree', 'add', '-q', '--detach', '../side');
  const inSide = (path) => after(() => box.write({ [path]: '2' }), 'cd ../side && npm test', 'git -C ../side push');
  expect(await inSide('src/a.js')).toBeUndefined();
  expect(await inSide('../side/src/a.js')).toMatch(/side\/src\/a\.js changed/);
});

test('a reset that names its tools is for their calls alone', async () => {
  const { box, after } = tested({ tool: 'Edit|Write', path: 'src/**' });
  expect(await after(() => box.write({ 'src/a.js': '1' }))).toBeUndefined();
});

test('a command after a cd that will fail is judged where the shell stays', () => {
  const agent = new Agent(sandbox({ 'build/a': '' }).apply({ extends: 'hookctl:guard' }));
  const powershell = (command) => ({ tool_name: 'PowerShell', tool_input: { command } });
  const ruinous = [
    bash('cd gone\nrm -rf ./*'),
    bash('[ -d gone ] && cd gone; rm -rf *'),
    bash('if [ -d gone ]; then cd gone; fi; rm -rf *'),
    bash('cd gone || true; ls && rm -rf *'),
    bash('(cd gone && make; rm -rf .git)'),
    powershell('Set-Location gone; Remove-Item -Recurse *'),
  ];
  const harmless = [
    bash('cd build; rm -rf *'),
    bash('cd gone && rm -rf *'),
    bash('cd gone; rm -rf dist'),
    bash('mkdir -p gone; cd gone; rm -rf *'),
    bash('cd gone || { echo no; exit 1; }; rm -rf *'),
    bash('if [ -d gone ]; then cd gone; rm -rf *; fi'),
    bash("bash -ec 'cd gone; rm -rf *'"),
    powershell('Set-Location gone -ErrorAction Stop; Remove-Item -Recurse *'),
  ];
  expect(agent.denial(bash('cd gone; rm -rf *'))).toMatch(/There is no folder .*gone.*&&/);
  expect(ruinous.filter((call) => !agent.denial(call))).toEqual([]);
  expect(harmless.filter((call) => agent.denial(call))).toEqual([]);
});

test("a command that a workflow's state allows may be redirected only to a file that the state lets the agent write", () => {
  const allow = [{ command: '^git diff' }, { path: 'notes/**' }];
  const states = [
    { id: 1, description: 'Review', when: { command: '^npm test' }, allow, next: [2] },
    { id: 2, description: 'Publish', when: { command: '^npm publish' } },
  ];
  const agent = agentWith({ review: { use: 'workflow', with: { states } } });
  agent.ran(bash('npm test'));
  const targets = ['src/a.js', '~/.profile', '"$OUT"', 'notes/diff', '/dev/null', '/tmp/review.diff'];
  const passed = targets.filter((target) => !agent.denial(bash(`git diff > ${target} 2>&1`)));
  expect(passed).toEqual(['notes/diff', '/dev/null', '/tmp/review.diff']);
});
