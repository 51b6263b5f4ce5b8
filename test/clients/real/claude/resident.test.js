import { expect, test } from 'vitest';
import { answerers, until } from '../../../resident/support.js';
import { processesOf } from '../../../support/processes.js';
import { sandbox } from '../../../support/sandbox.js';
import { claude, runs, trust } from '../../clients.js';

const BASELINE = `
resident: true
hooks:
  gate: { use: gate, with: { block: { command: ^touch ship }, until: { command: ^touch tested } } }
  count: { on: PreToolUse, run: echo call >> "$CLAUDE_PROJECT_DIR/calls.log" }
`;

test('the real client is answered by a resident, whose gate holds, and which leaves with it', async () => {
  const box = trust(sandbox()).apply(BASELINE);
  const isReady = () => Object.keys(box.snapshot('~/.local/state/hookctl/resident')).some((path) => /pid$/.test(path));
  const together = ['a', 'b', 'c', 'd', 'e'].map((name) => runs(`touch ship-${name}`));
  await claude(box, [() => until(isReady).then(() => together), runs('touch tested'), runs('touch ship')]);

  expect(['ship-a', 'ship-e', 'tested', 'ship'].filter(box.exists)).toEqual(['tested', 'ship']);
  expect(box.lines('calls.log')).toHaveLength(7);
  expect(answerers(box).slice(-9)).toEqual(Array(9).fill('resident'));
  await until(() => processesOf(box).length === 0);
});
