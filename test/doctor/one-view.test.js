import { statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { applyUser, installPlugin, USER_BASELINE } from '../support/plugins.js';
import { HOOKCTL, hooksOf, SETTINGS, sandbox } from '../support/sandbox.js';
import { CASES } from './faults.js';
import { problemIds, problems } from './support.js';

const USERS = '~/.claude/settings.json';
const IDLE = { '~/.claude/hooks/b.sh': '#!/bin/sh\n# A Stop hook.\n' };
const RECASED = hooksOf({ PreToolUse: ['true'] }, 'bash');
const isExecutable = (box, name) => (statSync(box.path(name)).mode & 0o111) !== 0;

test.each(CASES.filter(({ scope }) => scope === 'user').map((each) => [each.title, each]))(
  'a project has each finding of --user once: %s',
  (_title, { id, build }) => {
    const box = build();
    // A file is named from the root of the scope.
    const places = (root, findings) =>
      findings.map(({ id, severity, file, line }) => {
        const path = file && box.path(/^[~/]/.test(file) ? file : `${root}/${file}`);
        return [id, severity, path, line].join();
      });
    const users = places('~/.config/hookctl', box.findings('--user'));
    const shown = places('.', box.findings());

    expect(users.join()).toContain(id);
    expect(shown.filter((place) => users.includes(place)).sort()).toEqual(users.sort());
  },
);

test("a project with a baseline shows the user's findings, and cannot silence them", () => {
  const box = sandbox(IDLE).apply({ doctor: { ignore: [{ id: 'unregistered-script' }] } });
  expect(problems(box)).toMatchObject([{ id: 'unregistered-script', file: '~/.claude/hooks/b.sh' }]);
  expect(problems(box, '--ci')).toEqual([]);
  applyUser(box, { doctor: { ignore: [{ id: 'unregistered-script' }] } });
  expect(problems(box)).toEqual([]);
});

test('a fault that the two scopes word differently comes once, as the graver', () => {
  const box = sandbox(
    {
      [USERS]: hooksOf({ Stop: ['$CLAUDE_PROJECT_DIR/a.sh', '~/b.sh'] }),
      'a.sh': '#!/bin/sh\n',
      'b.sh': '#!/bin/sh\n',
    },
    { name: 'my project' },
  );
  const severities = (...args) => problems(box, ...args).map(({ id, severity }) => `${severity} ${id}`);
  expect(severities('--user')).toEqual(['error script-missing', 'warning path-unquoted']);
  expect(severities()).toEqual(['error script-missing', 'error path-unquoted']);
});

test('a fault that shows only in the project stays, beside one of the user on the same line', () => {
  const box = sandbox({ [USERS]: JSON.stringify(hooksOf({ Stop: ['"$CLAUDE_PROJECT_DIR"/a.sh', '~/b.sh'] })) });
  expect(problemIds(box, '--user')).toEqual(['script-missing']);
  expect(problems(box).map(({ hook }) => hook)).toEqual(['a', 'b']);
});

test("--user leaves out the project's findings", () => {
  expect(problemIds(sandbox({ ...IDLE, [SETTINGS]: RECASED }), '--user')).toEqual(['unregistered-script']);
});

test("several folders have the user's findings once, in a row of their own", () => {
  const box = sandbox({ ...IDLE, [USERS]: RECASED, [SETTINGS]: hooksOf({ Stop: ['true'] }, 'Bash') });
  box.sibling('other');
  const { code, stdout } = box.hookctl('doctor', '.', '../other');
  expect(code).toBe(1);
  expect(stdout).toMatch(/\nYour own hooks +1 error, 1 warning/);
  expect(box.findings('.', '../other').map(({ id, folder }) => [id, folder])).toEqual([
    ['matcher-ignored', '.'],
    ['matcher-dead', '~/.config/hookctl'],
    ['unregistered-script', '~/.config/hookctl'],
  ]);
});

describe('--fix in a project', () => {
  test.each([
    ['here', (_box) => [{ cwd: '.' }]],
    ['elsewhere', (box) => [box.root, box.sibling('other').root, { cwd: '../other' }]],
  ])("mends the user's files too, and each scope's undo works from %s", (_name, argsOf) => {
    const box = sandbox({ [USERS]: RECASED, [SETTINGS]: RECASED });
    const args = argsOf(box);
    const { cwd } = args.at(-1);
    const { stderr } = box.must('doctor', '--fix', ...args);
    expect(problems(box)).toEqual([]);

    const undos = [...stderr.matchAll(/`(.*undo.*)`/g)].map(([, command]) => command);
    expect(undos).toHaveLength(2);
    const paste = (command) =>
      box.exec('/bin/sh', ['-c', `hookctl() { node '${HOOKCTL}' "$@"; }; ${command}`], { cwd });
    paste(undos.find((command) => command.endsWith('--user')));
    expect(problems(box).map(({ file }) => file)).toEqual([USERS]);
    paste(undos.find((command) => !command.endsWith('--user')));
    expect([box.json(USERS), box.json(SETTINGS)]).toEqual([RECASED, RECASED]);
  });

  test("mends the user's baseline, and applies it", () => {
    const box = applyUser(sandbox(), { hooks: { a: { on: 'PreToolUse', match: 'bash', run: 'true' } } });
    box.must('doctor', '--fix');
    expect(box.read(USER_BASELINE)).toContain('Bash');
    expect(box.findings()).toEqual([]);
  });

  test("does not follow a repository's link, even when the user's own hook runs it", () => {
    const box = sandbox({ '~/notes.txt': 'private\n' });
    box.write({ [USERS]: hooksOf({ Stop: [box.path('link.sh')] }) }).link('link.sh', '~/notes.txt');
    box.hookctl('doctor', '--fix');
    box.hookctl('doctor', '--fix', '.', box.sibling('other').root);
    expect(problemIds(box)).toEqual(['script-not-executable']);
    expect(isExecutable(box, '~/notes.txt')).toBe(false);
  });

  test("takes no path of the user's hook from the project's variables", () => {
    const box = sandbox({ '~/notes/a.sh': 'private\n', [USERS]: hooksOf({ Stop: ['"$TOOLS"/a.sh'] }) });
    box.write({ [SETTINGS]: { env: { TOOLS: box.path('~/notes') } } }).hookctl('doctor', '--fix');
    expect(problemIds(box)).toEqual(['script-not-executable']);
  });

  test("leaves an installed plugin alone, and with --ci all of the user's files", () => {
    const box = installPlugin(
      sandbox(),
      'kit',
      '1.0.0',
      { Stop: ['"${CLAUDE_PLUGIN_ROOT}"/a.sh'] },
      { 'a.sh': 'true\n' },
    );
    box.hookctl('doctor', '--fix');
    expect(problemIds(box)).toEqual(['script-not-executable']);
    box.write({ [USERS]: RECASED }).must('doctor', '--fix', '--ci');
    expect(box.json(USERS)).toEqual(RECASED);
  });
});
