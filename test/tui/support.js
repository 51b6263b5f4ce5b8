// What the tests of the terminal UI share.
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { setLive, team } from '../support/drift.js';
import { HOOKCTL } from '../support/sandbox.js';
import { Tmux } from '../support/tmux.js';

/**
 * Starts the UI from a shell, which then reports the exit code and whether the terminal's modes are as they were.
 * `typedAhead` are keys that follow the command at once, and `args` are hookctl's.
 */
export function start(box, { env, args = 'diff', typedAhead = [], ...size } = {}) {
  const terminal = new Tmux({
    socket: join(box.top, 'tmux'),
    cwd: box.root,
    env: { ...box.env, HOOKCTL, ...env },
    ...size,
  });
  onTestFinished(terminal.close);
  box.write({
    '~/open.sh': `trap : INT; echo earlier output; modes=$(stty -g)
sh -c 'echo $$ > ~/pid; exec node "$HOOKCTL" ${args}'
echo "exit $?, modes $([ "$modes" = "$(stty -g)" ] && echo restored)"`,
  });
  return terminal.type('sh ~/open.sh').press('Enter', ...typedAhead);
}

export async function open(box, options) {
  const terminal = start(box, options);
  await terminal.shows('q quit');
  return terminal;
}

/** Filters the list down to the rows with these words, and goes to the last of them. */
export const goTo = (terminal, words) => terminal.press('Escape', '/').type(words).press('Enter', 'G');

/** Opens the review, and writes it. Returns the review's first page. */
export async function write(terminal) {
  const review = await terminal.press('Enter').shows('y write');
  await terminal.press('y').shows(/takes\s+that\s+back/);
  return review;
}

export async function expectRestored(terminal, code) {
  const screen = await terminal.shows(`exit ${code}, modes restored`);
  expect(screen).toContain('earlier output');
  expect(screen).not.toContain('╭');
  expect(['alternate_on', 'cursor_flag', 'wrap_flag'].map(terminal.flag)).toEqual(['0', '1', '1']);
  return screen;
}

export const drifted = () => setLive(team(), { model: 'haiku', outputStyle: 'very concise', language: 'fr' });
export const inverse = (word) => new RegExp(`\x1b\\[7m(\x1b\\[\\d+m)*${word}`);
