import { expect, test } from 'vitest';
import { BAD_NODES, installCopy, LOCATION, onlyNode, recordNode } from '../../support/installation.js';
import { BASELINE, hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';
import { problemIds, problems } from '../support.js';

const HOOKS = { hooks: { note: { on: ['SessionStart', 'Stop'], run: 'touch ran' } } };

test.each([
  ['is too old', 'it needs Node 20.19 or later'],
  ['lacks a library', 'error while loading shared libraries'],
  ['crashes', 'cannot start hookctl'],
  ['is a shim that reads the payload and prints advice', 'No version is set'],
])('a recorded Node that %s is an error when no other starts, and apply mends it', (name, cause) => {
  const box = recordNode(sandbox().apply(HOOKS), BAD_NODES[name]);
  const alone = onlyNode(box, BAD_NODES[name]);
  expect(problems(box)).toEqual([]);
  expect(problems(box, alone).filter(({ severity }) => severity === 'error')).toMatchObject([
    { id: 'hookctl-unreachable', message: expect.stringContaining(cause) },
  ]);
  box.must('apply');
  expect(problemIds(box, alone)).not.toContain('hookctl-unreachable');
  expect(box.exists('ran')).toBe(false);
});

test('a damaged copy is an error', () => {
  const box = sandbox({ [BASELINE]: HOOKS });
  installCopy(box, '~/copy')('apply');
  box.write({ '~/copy/dist/builtins.cjs': '(' });
  expect(problemIds(box)).toEqual(['hookctl-unreachable']);
});

test("in a clone that was never applied, nothing of the project's is started", () => {
  const box = sandbox().apply(HOOKS);
  box.remove('~/.local');
  const trap = `#!/bin/sh\ntouch '${box.path('ran')}'\n`;
  box.write({ '.hookctl/run': trap, 'node_modules/.bin/node': trap, 'node_modules/.bin/grep': trap });
  const env = { PATH: `${box.path('node_modules/.bin')}:${box.env.PATH}` };
  box.findings({ env });
  box.write({
    'node_modules/hookctl/dist/marks': '',
    'node_modules/hookctl/dist/dispatch.cjs': `require('fs').writeFileSync(${JSON.stringify(box.path('ran'))}, '')`,
  });
  expect(box.findings({ env })).toContainEqual(
    expect.objectContaining({ id: 'not-checked', message: expect.stringContaining('Whether hookctl starts') }),
  );
  expect(box.exists('ran')).toBe(false);
});

test.each([
  '.hookctl/vendor/hookctl',
  '../node_modules/hookctl',
  '.yarn/unplugged/hookctl-file-1/node_modules/hookctl',
])('nor is its copy in %s, until the baseline is applied', (copy) => {
  const box = sandbox().apply(HOOKS);
  box.remove('~/.local');
  box.write({
    [`${copy}/dist/marks`]: '99\n',
    [`${copy}/dist/dispatch.cjs`]: `require('fs').writeFileSync(${JSON.stringify(box.path('ran'))}, '')`,
  });
  expect(box.findings().map(({ id }) => id)).toContain('not-checked');
  expect(box.exists('ran')).toBe(false);
  box.must('apply');
  box.findings();
  expect(box.exists('ran')).toBe(true);
});

test("the fix has the command of the project's package manager", () => {
  const box = sandbox({ 'package.json': { devDependencies: { hookctl: '1' } }, 'pnpm-lock.yaml': '' }).apply(HOOKS);
  box.remove(LOCATION);
  expect(problems(box)).toMatchObject([
    { message: expect.stringContaining('(it is not installed)'), fix: expect.stringContaining('Or run pnpm install') },
  ]);
});

test('what init writes for several contexts, a pin and a command that the user has too is no finding', () => {
  const script = '#!/bin/sh\ncat >/dev/null\n';
  const shared = hooksOf({ Stop: ['~/note.sh'] });
  const box = sandbox({
    '~/note.sh': script,
    '~/.claude/settings.json': shared,
    '~/.claude.json': {},
    [SETTINGS]: { hooks: { ...shared.hooks, ...hooksOf({ UserPromptSubmit: ['echo a', 'echo b'] }).hooks } },
  });
  box.write({ '~/.claude.json': { projects: { [box.root]: { hasTrustDialogAccepted: true } } } }).must('init');
  expect(problems(box)).toEqual([]);
  box.write({ '~/.claude/settings.json': hooksOf({ Stop: ['$HOME/note.sh'] }) });
  expect(problemIds(box)).toEqual(['registered-twice']);
});
