import { expect, test } from 'vitest';
import { team } from '../support/drift.js';
import { withFault } from '../support/faults.js';

/** Runs a command as in a client's sandbox, where the home is read-only and a missing settings file is /dev/null. */
function confined(box, ...args) {
  const placeholder = box.path('.claude/settings.local.json');
  return withFault(box, { kind: 'confined', folder: box.home, placeholder }, ...args);
}

test('commands that only read work, and doctor blames nothing on the sandbox', () => {
  const box = team();
  box.fire('SessionStart');
  box.fire('Stop');
  for (const args of [['list'], ['log'], ['why'], ['diff'], ['handoff'], ['apply', '--check']])
    expect(confined(box, ...args), args[0]).toMatchObject({ code: 0 });
  const { findings } = JSON.parse(confined(box, 'doctor', '--json').stdout);
  expect(findings.filter(({ severity }) => severity !== 'info')).toEqual([]);
  expect(findings).toContainEqual(expect.objectContaining({ message: expect.stringContaining('is read-only here') }));
});

test('they work in a project that has moved, whose state cannot follow yet', () => {
  expect(confined(team().move('moved'), 'list')).toMatchObject({ code: 0 });
});

test('a command that must write names the folder and the cause', () => {
  const box = team();
  for (const args of [['apply'], ['mute', 'first']])
    expect(confined(box, ...args)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/state folder, but ~\/\.local\/state\/hookctl\/\S+ is read-only here.*sandbox/),
    });
});
