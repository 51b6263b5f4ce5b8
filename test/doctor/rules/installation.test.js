import { expect, test } from 'vitest';
import { BAD_NODES, installCopy, onlyNode, recordNode } from '../../support/installation.js';
import { BASELINE, hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';
import { problemIds, problems } from '../support.js';

const baseline = (version) => ({ version, hooks: { note: { on: ['SessionStart', 'Stop'], run: 'touch ran' } } });

test.each([
  ['is too old', 'it needs Node 20.19 or later'],
  ['lacks a library', 'error while loading shared libraries'],
  ['crashes', 'cannot start hookctl'],
  ['is a shim that reads the payload and prints advice', 'No version is set'],
])('a recorded Node that %s is an error, and apply mends it', (name, cause) => {
  const box = recordNode(sandbox().apply(baseline(1)), BAD_NODES[name]);
  expect(problems(box)).toMatchObject([
    { id: 'hookctl-unreachable', severity: 'error', message: expect.stringContaining(cause) },
  ]);
  box.must('apply');
  expect(problems(box)).toEqual([]);
  expect(box.exists('ran')).toBe(false);
});

test('under version 2 that is an error only when no other Node starts', () => {
  const box = recordNode(sandbox().apply(baseline(2)), BAD_NODES['lacks a library']);
  expect(problemIds(box)).toEqual([]);
  expect(problemIds(box, onlyNode(box, BAD_NODES.crashes))).toContain('hookctl-unreachable');
});

test.each([1, 2])('a damaged copy is an error under version %i', (version) => {
  const box = sandbox({ [BASELINE]: baseline(version) });
  installCopy(box, '~/copy')('apply');
  box.write({ '~/copy/dist/builtins.cjs': '(' });
  expect(problemIds(box)).toEqual(['hookctl-unreachable']);
});

test("in a clone that was never applied, nothing of the project's is started", () => {
  const box = sandbox().apply(baseline(2));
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

test('a note says what version 2 brings, until the baseline has it', () => {
  const notes = (version) =>
    sandbox()
      .apply(baseline(version))
      .findings()
      .filter(({ id }) => id === 'baseline-outdated');
  for (const version of [undefined, 1]) expect(notes(version)).toMatchObject([{ severity: 'info' }]);
  expect(notes(2)).toEqual([]);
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
