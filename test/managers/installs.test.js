// The documented installs of the tarball, with the real package managers.
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { BASELINE, bash, sandbox } from '../support/sandbox.js';
import { source, withManagers } from './managers.js';

const TARBALL = 'hookctl.tgz';
const GATE = { hooks: { frozen: { use: 'gate', with: { block: { command: '^git push' } } } } };
const WORKSPACES = { 'package.json': { name: 'app', private: true, workspaces: ['web'] } };

const MANAGERS = {
  npm: { add: 'npm install --save-dev', call: 'npx --no -- hookctl', global: 'npm install --global' },
  pnpm: { add: 'pnpm add -D', call: 'pnpm hookctl', global: 'pnpm add -g' },
  yarn: { add: 'yarn add -D', call: 'yarn hookctl' },
  bun: { add: 'bun add -D', call: 'bun run hookctl', global: 'bun add -g' },
};

let tarball;
let removeSource;
beforeAll(() => {
  const box = source((remove) => (removeSource = remove));
  box.shell(`npm pack && mv hookctl-*.tgz ${TARBALL}`);
  tarball = readFileSync(box.path(TARBALL));
});
afterAll(() => removeSource());

const project = (files) =>
  withManagers(
    sandbox({ [TARBALL]: tarball, '.gitignore': 'node_modules\n.yarn\n.pnp.*\n', [BASELINE]: GATE, ...files }),
  );

const denial = (box, command, options) =>
  box.fire('PreToolUse', bash(command), options).reply.hookSpecificOutput?.permissionDecisionReason;

/** With no record of where hookctl is, so that the script has to find it. */
function expectFound(box, options) {
  box.exec('rm', ['-rf', box.path('~/.local/state/hookctl')]);
  expect(denial(box, 'git push', options)).toContain('Blocked by the gate');
  expect(denial(box, 'ls', options)).toBeUndefined();
}

function commit(box) {
  box.git('init', '-q');
  box.git('add', '.');
  box.git('commit', '-qm', 'Add hookctl');
}

describe.each(Object.entries(MANAGERS))('%s', (manager, { add, call, global }) => {
  function adopted() {
    const box = project({ 'package.json': { name: 'app' } });
    const { stdout, stderr } = box.shell(`${add} ./${TARBALL}`);
    expect(stdout + stderr).not.toMatch(/script/i);
    box.shell(`${call} apply`);
    return box;
  }

  test('a dev dependency is found in the project and in its worktree, and doctor agrees', () => {
    const box = adopted();
    expect(box.shell(`${call} doctor --json`).stdout).not.toMatch(/hookctl-unreachable|Whether hookctl starts/);
    expectFound(box);
    commit(box);
    box.git('worktree', 'add', '-q', '../side');
    expectFound(box.sibling('side'));
  });

  test('a clone is told the command that installs it', () => {
    const box = adopted();
    commit(box);
    const clone = withManagers(box.clone());
    const [, command] = /hookctl is not installed.* run (.*) in this project/.exec(denial(clone, 'ls'));
    expect(command).toBe(`${manager} install`);
    clone.shell(command);
    expectFound(clone);
    expect(clone.git('status', '--porcelain')).toBe('');
  });

  test('the advice for a damaged copy mends it', () => {
    const box = adopted();
    box.shell('find . -name dispatcher.cjs -exec rm {} + && rm -r ~/.local/state/hookctl');
    const [, folder, command] = /is damaged.* delete (.*), and run (.*) again/.exec(denial(box, 'ls'));
    box.remove(folder);
    box.shell(command);
    expectFound(box);
  });

  test("a workspace's package finds the copy that the advice installs at the root", () => {
    const box = project({
      ...WORKSPACES,
      ...(manager === 'pnpm' && { 'pnpm-workspace.yaml': 'packages: [web]\n' }),
      'web/package.json': { name: 'web' },
      [`web/${BASELINE}`]: GATE,
    });
    box.shell(`${manager} install`);
    for (const cwd of ['.', 'web']) box.must('apply', { cwd });
    box.remove('~/.local/state/hookctl');
    const [, command] = /can run (.*) \/path\/to/.exec(denial(box, 'ls'));
    box.shell(`${command} ./${TARBALL}`);
    expectFound(box.sibling('project/web'));
  });

  test.runIf(global)(
    'a global install is found, and is recorded for a client that lacks its folder on the PATH',
    () => {
      const box = project();
      box.shell(`${global} ./${TARBALL} && hookctl apply`);
      expect(denial(box, 'git push')).toContain('Blocked by the gate');
      expectFound(box, { env: box.terminal });
    },
  );
});
