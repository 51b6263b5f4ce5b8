import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changedKeys, setLive } from '../support/drift.js';
import { SETTINGS } from '../support/sandbox.js';
import { until } from '../support/tmux.js';
import { drifted, expectRestored, open, start } from './support.js';

test('keys that are typed ahead, and keys sent with the first frame, are all answered in order', async () => {
  const terminal = start(drifted(), { typedAhead: ['r', 'p', '/', 'l', 'a'] });
  await until(() => terminal.screen().includes('╭'), terminal.screen);
  const filtered = await terminal.press('n', 'x', 'BSpace', 'g', 'Enter').shows(/Drift +\/lang [\s\S]*q quit/);
  expect(filtered).toMatch(/2 marked[\s\S]*› +\+ language[\s\S]*1 of 1 /);
  expect(await terminal.press('Escape').shows('3 of 3')).toMatch(
    /R ~ model.*\n.*P ~ outputStyle.*\n.*\n.*› +\+ language/,
  );
});

test('a whole visit can be typed ahead, and keys after its quit do nothing', async () => {
  const box = drifted();
  const terminal = start(box, { typedAhead: ['r', 'Enter', 'y', 'q', 'R', 'Enter', 'y'] });
  expect(await expectRestored(terminal, 0)).toContain('Restored 1 change.');
  expect(changedKeys(box).sort()).toEqual(['language', 'outputStyle']);
});

test('keys that are typed ahead wait for the lists of History and Hooks', async () => {
  const box = drifted();
  box.fire('SessionStart');
  const terminal = start(box, { typedAhead: ['4', 'p', '2', 'j'] });
  expect(await terminal.shows(/› +│ 2 last/)).toContain('1 marked');
});

test('Esc is not lost when another key is close behind it', async () => {
  const terminal = await open(drifted());
  await terminal.press('/', 'x', 'Escape', '/', 'f', 'r', 'Enter').shows(/Drift +\/fr [\s\S]*q quit/);
  await terminal.press('r', '?', 'Escape', 'Enter').shows('y write');
  await terminal.press('Escape', 'Escape', 'Up').shows('2 of 3');
});

test('function keys do nothing, with any modifier', async () => {
  const terminal = await open(drifted());
  const screen = await terminal.press('F1', 'C-F1', 'S-F1', 'S-F3', 'C-F5', 'j').shows('2 of 3');
  expect(screen).not.toContain('marked');
});

test('while a write waits for the lock, a resize is drawn and a quit waits for the write', async () => {
  const box = drifted();
  const terminal = await open(box);
  const lock = join(box.state, 'lock');
  symlinkSync(`${process.pid}:test`, lock);
  await terminal.press('r', 'Enter').shows('y write');
  terminal.press('y', 'C-c').resize(60, 20);
  await terminal.shows(/^╭.{58}╮$[\s\S]*^╰.{58}╯$/m);
  expect(box.json(SETTINGS).model).toBe('haiku');
  rmSync(lock);
  expect(await expectRestored(terminal, 0)).toContain('Restored 1 change.');
  expect(box.json(SETTINGS).model).toBe('opus');
});

test('after fg it fills a window that was resized while it was stopped, and shows what changed', async () => {
  const box = drifted();
  const terminal = await open(box);
  await terminal.press('j', 'C-z').shows('Stopped');
  terminal.resize(140, 30);
  setLive(box, { model: 'sonnet' });
  await terminal.type('stty size').press('Enter').shows('30 140');
  await terminal
    .type('fg')
    .press('Enter')
    .shows(/╮╭[\s\S]*opus → sonnet[\s\S]*2 of 3/);
  await expectRestored(terminal.press('q'), 0);
});

test.each([
  ['SIGINT', 130],
  ['SIGHUP', 129],
  ['SIGQUIT', 131],
])('%s restores the terminal', async (signal, code) => {
  const box = drifted();
  const terminal = await open(box);
  process.kill(Number(box.read('~/pid')), signal);
  await expectRestored(terminal, code);
});
