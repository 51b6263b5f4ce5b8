// What the `run` script says when no copy of hookctl starts.
import { describe, expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.js';
import { copyIn, pathOf, RUN, runtimeIn, SHELLS, startUnder } from './stand-in-copies.js';

const PACKAGE = 'node_modules/hookctl';
const USER = '~/.config/hookctl';
const FILE = "/path/to/hookctl.tgz, with the tarball that npm pack makes in hookctl's repository";
const ABSENT = 'is not installed';
const LISTED = { devDependencies: { a: '1', hookctl: 'file:hookctl.tgz' } };

const scriptIn = (folder) => ({
  [`${folder}/run`]: RUN,
  [`${folder}/run.conf`]: 'reply claude * show {"systemMessage":"%s"}\nend\n',
});
const nodeOf = (version) => `#!/bin/sh\n[ "$1" = -p ] && echo ${version}\n`;

describe.each(SHELLS)('under %s', (shell) => {
  /** The cause and the fix, with paths relative to the project or the home. */
  function advice(files, { folder = '.hookctl', path, name } = {}) {
    const box = sandbox({ ...scriptIn(folder), ...files }, { name });
    const { systemMessage } = JSON.parse(startUnder(shell, box, { folder, env: path && pathOf(box, ...path) }));
    const text = systemMessage.replaceAll(`${box.root}/`, '').replaceAll(box.home, '~');
    return /^hookctl (?:cannot start: )?(.*?)\. The scripts .* the user can (.*?)\.(?: If it .*)?$/.exec(text).slice(1);
  }

  test.each([
    ['.hookctl', 'hookctl apply once in the project'],
    [USER, 'hookctl apply --user once'],
  ])('the script in %s says how to record a copy that it cannot find', (folder, command) => {
    const box = sandbox(scriptIn(folder));
    expect(startUnder(shell, box, { folder })).toContain(
      `repository. If it is installed somewhere else, running ${command} records where."`,
    );
    box.write({ '~/.volta/bin/hookctl': '#!/bin/sh\nexit 126\n' });
    expect(startUnder(shell, box, { folder })).toMatch(/cannot start.*repository\."/);
  });

  test.each([
    ['pnpm@10.4.1+sha512.0a1b', {}, 'pnpm'],
    ['yarn@4.9.0', {}, 'yarn'],
    ['bun@1.2.0', {}, 'bun'],
    ['other@1.0.0', {}, 'npm'],
    ['pnpm@10.4.1', { 'yarn.lock': '' }, 'yarn'],
  ])('"packageManager": "%s" with the lock files %j means %s', (packageManager, locks, manager) => {
    const files = { ...locks, 'package.json': { ...LISTED, packageManager }, 'web/package.json': {} };
    expect(advice(files, { folder: 'web/.hookctl' })[1]).toMatch(`run ${manager} install in`);
  });

  test.each([
    ['package-lock.json', 'npm', 'npm install --save-dev'],
    ['pnpm-lock.yaml', 'pnpm', 'pnpm add -D'],
    ['pnpm-workspace.yaml', 'pnpm', 'pnpm add -D -w'],
    ['yarn.lock', 'yarn', 'yarn add -D'],
    ['bun.lock', 'bun', 'bun add -D'],
  ])('a project with %s gets the commands of %s', (lock, manager, add) => {
    const unlisted = { scripts: { hookctl: 'hookctl doctor' }, dependencies: { 'not-hookctl': '1' } };
    expect(advice({ [lock]: '', 'package.json': unlisted })).toEqual([ABSENT, `run ${add} ${FILE}`]);
    expect(advice({ [lock]: '', 'package.json': LISTED })).toEqual([
      ABSENT,
      `run ${manager} install in this project, which lists hookctl as a dependency`,
    ]);
  });

  test("a workspace's package goes by the files of the root", () => {
    const files = { 'pnpm-lock.yaml': '', 'package.json': LISTED, 'web/package.json': {} };
    expect(advice(files, { folder: 'web/.hookctl' })[1]).toMatch(/^run pnpm install /);
  });

  test.each([
    ['a repository without Node packages', '.hookctl', { '.git/HEAD': '', '../package.json': LISTED }],
    ["the user's baseline", USER, { '~/package.json': LISTED }],
  ])('%s gets the global install', (_, folder, files) => {
    expect(advice(files, { folder })).toEqual([ABSENT, `run npm install --global ${FILE}`]);
  });

  test.each([
    [
      "is too old for the project baseline's files",
      { ...copyIn(PACKAGE), [`${PACKAGE}/dist/marks`]: '2\n' },
      'run yarn install, and upgrade the dependency if that is not enough',
    ],
    ['was never built', { [`${PACKAGE}/package.json`]: {} }, `run yarn add -D ${FILE}`],
    [
      'is damaged',
      { ...copyIn(PACKAGE), [`${PACKAGE}/dist/dispatch.cjs`]: '(' },
      'delete node_modules, and run yarn install again',
    ],
  ])("the project's copy %s", (fault, files, fix) => {
    expect(advice({ 'package.json': LISTED, 'yarn.lock': '', ...files })).toEqual([`${PACKAGE} ${fault}`, fix]);
  });

  test.each([
    ['.hookctl', 'hookctl vendor'],
    [USER, 'hookctl vendor --user'],
  ])('the vendored copy in %s is damaged', (folder, command) => {
    const copy = `${folder}/vendor/hookctl`;
    expect(advice({ ...runtimeIn(copy), [`${copy}/dist/dispatch.cjs`]: '' }, { folder })).toEqual([
      `${copy} is damaged`,
      `restore that folder with git, or run ${command}`,
    ]);
  });

  test('a command that fails is named, unless the project has its own copy to install', () => {
    const files = { '~/.volta/bin/hookctl': '#!/bin/sh\nexit 126\n' };
    expect(advice(files)).toEqual([
      '~/.volta/bin/hookctl fails, or leads to an older hookctl',
      `install it again, as with npm install --global ${FILE}`,
    ]);
    expect(advice({ ...files, 'package.json': LISTED })).toEqual([
      ABSENT,
      expect.stringMatching(/^run npm install in/),
    ]);
  });

  test.each([
    ['it needs Node 20.19 or later, and none was found', {}],
    ['it needs Node 20.19 or later, and ~/bin/node is v18.20.0', { '~/bin/node': nodeOf('v18.20.0') }],
    ['it needs Node 22.3 or later, and ~/bin/node is v22.1.0', { '~/bin/node': nodeOf('v22.1.0') }],
    ['the Node at ~/bin/node does not run', { '~/bin/node': '#!/bin/sh\nexit 127\n' }],
  ])('a good copy is not blamed when %s', (cause, files) => {
    expect(advice({ ...copyIn(PACKAGE), ...files }, { path: ['~/bin'] })).toEqual([cause, 'install a current Node']);
  });

  test('no path can break the reply', () => {
    const [cause] = advice({ [`${PACKAGE}/package.json`]: {} }, { name: 'a"b\\c\t%s' });
    expect(cause).toMatch(/\/a\?b\?c\?%s\/node_modules\/hookctl was never built$/);
  });
});
