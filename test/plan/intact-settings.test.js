// A version 2 `run` script ends the repair plugin's call by itself when the settings' own entry will do the work.
import { expect, test } from 'vitest';
import { recordNode } from '../support/installation.js';
import { SETTINGS, sandbox } from '../support/sandbox.js';

const HELLO = 'version: 2\nhooks:\n  hello: { on: SessionStart, run: echo hello }';
const COUNTING = `#!/bin/sh\necho >>"$HOME/starts"\nexec '${process.execPath}' "$@"\n`;

/** Calls the repair plugin's entry, and says whether that started Node. */
function startsNode(box, plugin = '.claude/skills/hookctl-project') {
  recordNode(box.write({ '~/starts': '' }), COUNTING);
  const { command } = box.json(`${plugin}/hooks/hooks.json`).hooks.SessionStart[0].hooks[0];
  expect(box.fire('SessionStart', { session_id: String(Math.random()) }, { command }).code).toBe(0);
  return box.read('~/starts') !== '';
}

test('no Node starts while the settings are as written, and the entry does the work', () => {
  const box = sandbox().apply(HELLO);
  expect(startsNode(box)).toBe(false);
  expect(box.fire('SessionStart').reply.hookSpecificOutput.additionalContext).toBe('hello');
});

test("the same holds for the user's baseline", () => {
  const box = sandbox({ '~/.config/hookctl/baseline.yaml': HELLO });
  box.must('apply', '--user');
  expect(startsNode(box, '~/.claude/skills/hookctl-user')).toBe(false);
  box.write({ '~/.claude/settings.json': {} });
  expect(startsNode(box, '~/.claude/skills/hookctl-user')).toBe(true);
});

test.each([
  ['lost their hooks', (box) => box.write({ [SETTINGS]: {} })],
  ['are gone', (box) => box.remove(SETTINGS)],
  [
    'changed with the same size and time',
    (box) => {
      box.exec('cp', ['-p', SETTINGS, 'old']);
      box.write({ [SETTINGS]: box.read(SETTINGS).replace('"hooks"', '"hooky"') });
      box.exec('touch', ['-r', 'old', SETTINGS]);
    },
  ],
])('settings that %s are repaired, and a client that read them before that is still served', (_, damage) => {
  const box = sandbox().apply(HELLO);
  damage(box);
  expect(startsNode(box)).toBe(true);
  expect(box.entry('SessionStart')).toContain('hookctl/run');
  expect(startsNode(box)).toBe(true);
  expect(box.runs().map(({ hook }) => hook)).toEqual(['hello', 'hello']);
});

test('a lost copy is made again', () => {
  const box = sandbox().apply(HELLO);
  box.remove('~/.local/state/hookctl/intact');
  expect([startsNode(box), startsNode(box)]).toEqual([true, false]);
});

test('the call is kept when it may have to carry context', () => {
  const box = sandbox().apply(`${HELLO}\n  more: { on: SessionStart, run: echo more }`);
  expect(startsNode(box)).toBe(true);
});
