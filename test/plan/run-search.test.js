// Which copy of hookctl the `run` script starts.
import { chmodSync, symlinkSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { installCopy, LOCATION } from '../support/installation.js';
import { BASELINE, sandbox } from '../support/sandbox.js';
import { copyIn, pathOf, RUN, runtimeIn, SHELLS, startUnder } from './stand-in-copies.js';

const PACKAGE = 'node_modules/hookctl';
const USER = '~/.config/hookctl';

const shimOf = (box, copy, before = '') =>
  `#!/bin/sh\n${before}\nexec '${process.execPath}' '${box.path(copy)}/bin/hookctl.js' "$@"\n`;

/** A repository with the script in `project`, and its linked worktree. */
function withWorktree(project, worktree) {
  const box = sandbox({ [`${project}/.hookctl/run`]: RUN }, { name: 'main checkout' });
  box.git('init', '-q');
  box.git('add', '.');
  box.git('commit', '-qm', 'Add hooks');
  box.git('worktree', 'add', '-q', worktree);
  return box;
}

describe.each(SHELLS)('under %s', (shell) => {
  const started = (box, options) => startUnder(shell, box, options);
  const project = (files) => sandbox({ '.hookctl/run': RUN, ...files }, { name: "a team's [repo]" });

  test('the copies are tried in order, from the vendored one to the command on the PATH', () => {
    const copies = ['.hookctl/vendor/hookctl', PACKAGE, `../${PACKAGE}`, '~/recorded', '~/earlier', '~/global'];
    const box = project(Object.assign(runtimeIn(copies[0]), ...copies.slice(1).map(copyIn)));
    box.write({ [LOCATION]: [process.execPath, box.path('~/recorded'), box.path('~/earlier'), ''].join('\n') });
    box.link('~/bin/hookctl', '~/global/bin/hookctl.js');
    for (const copy of copies) {
      expect(started(box, { env: pathOf(box, '~/bin') })).toBe(box.path(copy));
      box.remove(copy);
    }
  });

  test("the user's script takes its vendored copy first, and never a project's", () => {
    const vendored = `${USER}/vendor/hookctl`;
    const box = project({ [`${USER}/run`]: RUN, ...runtimeIn(vendored), ...copyIn('~/recorded') });
    box.write({ ...copyIn(PACKAGE), ...copyIn(`~/${PACKAGE}`), [LOCATION]: `\n${box.path('~/recorded')}\n` });
    expect(started(box, { folder: USER, cwd: '.' })).toBe(box.path(vendored));
    box.remove(vendored);
    expect(started(box, { folder: USER, cwd: '.' })).toBe(box.path('~/recorded'));
  });

  test('a copy that is too old or damaged is passed over', () => {
    const box = project({ ...runtimeIn('.hookctl/vendor/hookctl'), ...copyIn(PACKAGE), ...copyIn(`../${PACKAGE}`) });
    box.write({ '.hookctl/vendor/hookctl/dist/dispatch.cjs': '(', [`${PACKAGE}/dist/marks`]: '2\n' });
    expect(started(box)).toBe(box.path(`../${PACKAGE}`));
  });

  test('a vendored copy that git has checked out with CRLF is started', () => {
    const box = project(runtimeIn('.hookctl/vendor/hookctl'));
    const marks = '.hookctl/vendor/hookctl/dist/marks';
    expect(started(box.write({ [marks]: box.read(marks).replace('\n', '\r\n') }))).toBe(
      box.path('.hookctl/vendor/hookctl'),
    );
  });

  test.each([PACKAGE, `.yarn/unplugged/hookctl-file-0a1b2c/${PACKAGE}`])(
    "a workspace's package finds the root's %s, also through a link to its folder",
    (copy) => {
      const box = project({ 'packages/web/.hookctl/run': RUN, ...copyIn(copy) }).link('~/web', 'packages/web');
      expect(started(box, { folder: 'packages/web/.hookctl' })).toBe(box.path(copy));
      expect(started(box, { folder: '~/web/.hookctl' })).toBe(box.path(copy));
    },
  );

  test('a copy in a folder that everybody can write to, such as /tmp, is not started', () => {
    const box = project(copyIn(`../${PACKAGE}`));
    chmodSync(box.top, 0o1777);
    expect(started(box)).toBe('');
  });

  test.each([
    ['inside the main checkout', '.', '.claude/worktrees/side', '.'],
    ['beside it', '.', '../side', '.'],
    ["beside it, with a package's own copy", 'packages/web', '../side', 'packages/web'],
    ['beside it, with a hoisted copy', 'packages/web', '../side', '.'],
  ])("a worktree %s runs the main checkout's copy until it has its own", (_, inner, worktree, owner) => {
    const box = withWorktree(inner, worktree).write(copyIn(`${owner}/${PACKAGE}`));
    const options = { folder: `${worktree}/${inner}/.hookctl` };
    expect(started(box, options)).toBe(box.path(`${owner}/${PACKAGE}`));
    expect(started(box.write(copyIn(`${worktree}/${PACKAGE}`)), options)).toBe(box.path(`${worktree}/${PACKAGE}`));
  });

  test('a worktree may name its repository by a relative path', () => {
    const box = withWorktree('.', '../side').write(copyIn(PACKAGE));
    box.write({ '../side/.git': 'gitdir: ../main checkout/.git/worktrees/side\n' });
    expect(started(box, { folder: '../side/.hookctl' })).toBe(box.path(PACKAGE));
  });

  test("npm's relative link is followed from a linked folder of the PATH", () => {
    const box = project({ ...copyIn(`~/usr/lib/${PACKAGE}`), '~/usr/bin/.keep': '' }).link('~/bin', '~/usr/bin');
    symlinkSync(`../lib/${PACKAGE}/bin/hookctl.js`, box.path('~/usr/bin/hookctl'));
    expect(started(box.link('~/bin/node', process.execPath), { env: pathOf(box, '~/bin') })).toBe(
      box.path(`~/usr/lib/${PACKAGE}`),
    );
  });

  test.each(['~/bin', '~/.local/share/pnpm/bin', '~/.local/share/mise/shims', '~/.asdf/shims', '~/.volta/bin'])(
    'a shim in %s leads to its copy and its Node',
    (folder) => {
      const box = project(copyIn('~/store/1'));
      box.write({ [`${folder}/hookctl`]: shimOf(box, '~/store/1', 'echo "A new version is available"') });
      expect(started(box, { env: pathOf(box, '~/bin') })).toBe(box.path('~/store/1'));
    },
  );

  test.each([
    '../system/usr/local/bin',
    '../system/usr/local/opt/node@22/bin',
    '../system/opt/homebrew/bin',
    '../system/opt/homebrew/opt/node@22/bin',
    '../system/opt/local/bin',
    '~/.nvm/versions/node/v22.12.0/bin',
    '~/.config/nvm/versions/node/v22.12.0/bin',
    '~/Library/Application Support/fnm/node-versions/v22.12.0/installation/bin',
    '~/.local/share/fnm/node-versions/v22.12.0/installation/bin',
    '~/.fnm/node-versions/v22.12.0/installation/bin',
    '~/.volta/bin',
    '~/.nodenv/versions/22.12.0/bin',
    '~/n/bin',
    '~/.n/bin',
    '~/.asdf/installs/nodejs/22.12.0/bin',
    '~/.local/share/mise/installs/node/22.12.0/bin',
    '~/Library/pnpm',
    '~/Library/pnpm/bin',
    '~/.npm-global/bin',
    '~/.local/bin',
  ])('Node and the command are found in %s, which is not on the PATH', (folder) => {
    const box = project(copyIn('~/global')).link(`${folder}/node`, process.execPath);
    box.link(`${folder}/hookctl`, '~/global/bin/hookctl.js');
    expect(started(box, { env: pathOf(box, '~/bin') })).toBe(box.path('~/global'));
  });

  test('the search goes on upwards after a damaged copy has tried the Nodes in those folders', () => {
    const box = project({ ...copyIn(PACKAGE), ...copyIn(`../${PACKAGE}`), [`${PACKAGE}/dist/dispatch.cjs`]: '(' });
    box.link('~/n/bin/node', process.execPath);
    expect(started(box, { env: pathOf(box, '~/bin') })).toBe(box.path(`../${PACKAGE}`));
  });

  test('a folder that everybody can write to is also known through a link, as /tmp is one on macOS', () => {
    const box = project({ '../private/tmp/app/.hookctl/run': RUN, ...copyIn(`../private/tmp/${PACKAGE}`) });
    const options = { folder: '../tmp/app/.hookctl' };
    expect(started(box.link('../tmp', '../private/tmp'), options)).toBe(box.path(`../private/tmp/${PACKAGE}`));
    chmodSync(box.path('../private/tmp'), 0o1777);
    expect(started(box, options)).toBe('');
  });

  test('a shim is found behind one that fails, and in a project that pins a Node without hookctl', () => {
    const box = project({ ...copyIn('~/store/1'), '.tool-versions': '', '~/first/hookctl': '#!/bin/sh\nexit 126\n' });
    box.write({ '~/bin/hookctl': shimOf(box, '~/store/1', '[ ! -f .tool-versions ] || exit 126') });
    expect(started(box, { env: pathOf(box, '~/first', '~/bin') })).toBe(box.path('~/store/1'));
  });
});

describe('with the real hookctl', () => {
  const HOOKS = { hooks: { note: { on: 'Stop', run: 'echo ran >> ran', record: true } } };

  test("a shim is asked once, and once more after an upgrade, and Node's shim is never started", async () => {
    const box = sandbox().apply(HOOKS);
    box.remove('~/.local');
    box.write({ '~/shims/node': '#!/bin/sh\necho node >> ~/asked\n' });
    const options = { env: { PATH: `${box.path('~/shims')}:${box.env.PATH}` } };
    const upgradeTo = (copy) => {
      installCopy(box, copy);
      box.write({ '~/.volta/bin/hookctl': shimOf(box, copy, `echo ${copy.at(-1)} >> ~/asked`) });
    };
    upgradeTo('~/store/1');
    for (const _ of [1, 2, 3]) box.fire('Stop', {}, options);
    // bash 3.2 compares the times of files in whole seconds.
    await setTimeout(1000);
    upgradeTo('~/store/2');
    for (const _ of [1, 2, 3]) box.fire('Stop', {}, options);
    expect([box.lines('~/asked'), box.lines('ran').length]).toEqual([['1', '2'], 6]);
  });

  test("a vendored copy serves its project, and is never recorded as the machine's", () => {
    const box = sandbox().apply(HOOKS);
    box.remove('~/.local');
    const copy = '.hookctl/vendor/hookctl';
    installCopy(box, copy);
    for (const name of ['bin', 'package.json']) box.remove(`${copy}/${name}`);
    box.edit('.claude/settings.json', ({ hooks }) => delete hooks.SessionEnd);
    expect(box.fire('SessionStart').reply.systemMessage).toMatch(/hooks in .claude\/settings.json/);
    expect(box.exec(process.execPath, [`${copy}/dist/hookctl.cjs`, 'apply']).code).toBe(0);
    expect(box.exists(LOCATION)).toBe(false);
  });

  test.each([
    ['~/.bun/install/global', PACKAGE, true],
    ['~/.local/share/pnpm/global/v11/1', `node_modules/.pnpm/hookctl@0.3.0/${PACKAGE}`, true],
    ['../other', PACKAGE, false],
    ['../other', `.yarn/unplugged/hookctl-file-0a1b2c/${PACKAGE}`, false],
  ])('a copy in %s/%s is recorded ahead of a global one: %s', (owner, copy, isFirst) => {
    const box = sandbox({ [BASELINE]: HOOKS, [`${owner}/package.json`]: {} });
    installCopy(box, '~/global')('apply');
    installCopy(box, `${owner}/${copy}`)('apply');
    expect(box.lines(LOCATION).indexOf(box.path(`${owner}/${copy}`))).toBe(isFirst ? 1 : 2);
  });
});
