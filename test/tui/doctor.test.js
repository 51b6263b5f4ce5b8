// The actions of the Doctor view, in a real terminal.

import { chmodSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { changes } from '../support/drift.js';
import { BASELINE, hooksOf, SETTINGS, sandbox } from '../support/sandbox.js';
import { goTo, open, write } from './support.js';

const modeOf = (box, name) => statSync(box.path(name)).mode & 0o777;

async function openDoctor(box, options) {
  const terminal = await open(box, { args: '', height: 50, ...options });
  await terminal.press('3').shows('fixable');
  return terminal;
}

test('without a baseline, one finding is repaired after the review, and undo takes that back', async () => {
  const box = sandbox({ [SETTINGS]: hooksOf({ PreToolUse: ['/bin/true', '$CLAUDE_PROJECT_DIR/gone.sh'] }, 'bash') });
  const text = box.raw(SETTINGS);
  const terminal = await openDoctor(box, { env: { EDITOR: 'echo >~/opened' } });
  await goTo(terminal, 'script-missing').press('f').shows('no safe repair');
  await goTo(terminal, 'matcher-dead').press('o', 'f').shows('1 marked');
  expect(box.lines('~/opened')).toEqual([box.path(SETTINGS)]);
  expect(box.raw(SETTINGS)).toBe(text);
  expect(await write(terminal)).toMatch(/- +"matcher": "bash".*\n.*\+ +"matcher": "Bash"/);
  await terminal.shows('Nothing matches');
  expect(box.raw(SETTINGS)).toBe(text.replace('"bash"', '"Bash"'));
  box.must('undo');
  expect(box.raw(SETTINGS)).toBe(text);
});

test("F repairs the baseline with its entries, a script, and the user's own file, each scope with one backup", async () => {
  const text = 'version: 3\nhooks:\n  guard: { on: PreToolUse, match: bash, run: ./guard.sh } # Ours.\n';
  const box = sandbox({ 'guard.sh': '#!/bin/sh\n', '~/.claude/settings.json': '{ "model": "opus", }\n' }).apply(text);
  chmodSync(box.path('guard.sh'), 0o644);
  const terminal = await openDoctor(box);
  await terminal.press('F').shows('3 marked');
  expect(await write(terminal)).toMatch(/match: Bash[\s\S]*"matcher": "Bash"[\s\S]*guard\.sh {2}mode 755/);
  await terminal.shows('`hookctl undo 1 --user`');
  expect([box.read(BASELINE), modeOf(box, 'guard.sh'), changes(box)]).toEqual([
    text.replace('bash', 'Bash'),
    0o755,
    [],
  ]);
  expect(box.json('~/.claude/settings.json')).toEqual({ model: 'opus' });
  box.must('undo', '2');
  expect([box.read(BASELINE), modeOf(box, 'guard.sh'), changes(box)]).toEqual([text, 0o644, []]);
});

test('a finding that covers several places is repaired in all of them', async () => {
  const groups = ['echo one', 'echo two'].flatMap((run) => hooksOf({ PreToolUse: [run] }, 'bash').hooks.PreToolUse);
  const box = sandbox({ [SETTINGS]: { hooks: { PreToolUse: groups } } });
  const terminal = await openDoctor(box);
  await terminal.press('f').shows(/F error +matcher-dead +2 places/);
  await write(terminal);
  expect(box.json(SETTINGS).hooks.PreToolUse.map(({ matcher }) => matcher)).toEqual(['Bash', 'Bash']);
});

test('a script that is edited during the review keeps that edit, and a mark goes with its finding', async () => {
  const box = sandbox({
    [SETTINGS]: hooksOf({ Stop: ['"$CLAUDE_PROJECT_DIR"/a.sh'] }),
    'a.sh': '#!/bin/sh\r\ntrue\r\n',
  });
  const terminal = await openDoctor(box);
  await terminal.press('f', 'Enter').shows('changed CRLF line ends to LF');
  box.write({ 'a.sh': '#!/bin/sh\r\necho new\r\n' });
  await terminal.press('y').shows(/Nothing\s+was\s+written/);
  expect(box.raw('a.sh')).toBe('#!/bin/sh\r\necho new\r\n');
  box.write({ 'a.sh': '#!/bin/sh\n' });
  await terminal.shows('Took off 1 mark');
});
