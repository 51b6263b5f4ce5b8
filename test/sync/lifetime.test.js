// Random lives of a project, to show that no step harms a file.
import { relative } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../support/arbitrary.js';
import { addHook, commitAll, setLive } from '../support/drift.js';
import { BASELINE, hooksOf, SETTINGS, sandbox } from '../support/sandbox.js';

const STATE = '.local/state/hookctl';

/** What people and git do. Each gives the project to go on with. */
const OUTSIDE_STEPS = {
  editLive: (box, n) => setLive(box, { model: `model-${n}`, permissions: { allow: [`Bash(live${n})`] } }),
  addHook: (box, n) =>
    addHook(
      box.edit(SETTINGS, (live) => (live.hooks ??= {})),
      'Stop',
      `./added${n}.sh`,
    ),
  editBaseline: (box, n) =>
    box.exists(BASELINE) ? box.write({ [BASELINE]: box.read(BASELINE).replace(/Bash\(\w+\)/, `Bash(base${n})`) }) : box,
  move: (box, n) => box.move(`moved-${n}`),
  clone(box, n) {
    const clone = box.sibling(`clone-${n}`);
    clone.git('clone', '-q', commitAll(box.write({ 'step.txt': `${n}` })).root, '.');
    return clone;
  },
};
const COMMANDS = { init: [], apply: [], promote: ['--all'], undo: [], eject: [] };

const contents = (box) => new Map(Object.entries(box.snapshot('..')).map(([path, [, text]]) => [path, text]));

function expectHarmless(box, command) {
  const before = contents(box);
  const { stderr } = box.hookctl(command, ...COMMANDS[command]);
  expect(stderr).not.toContain('this is a bug');
  const after = contents(box);
  const backedUp = [...after].filter(([path]) => path.includes('/backups/')).map(([, text]) => text);
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
    (path) => before.get(path) !== after.get(path) && !path.includes(STATE),
  );
  for (const path of changed) {
    expect(relative(box.root, path), command).toMatch(/^\.(hookctl|claude)\//);
    if (before.has(path)) expect(backedUp, `${command}: ${path}`).toContain(before.get(path));
  }
  const earlierBackups = [...before].filter(([path]) => /\/backups\/.*(?<!backup\.json)$/.test(path));
  expect(backedUp).toEqual(expect.arrayContaining(earlierBackups.map(([, text]) => text)));
  return changed.length > 0;
}

test('nothing outside the scope changes, and every replaced byte is in a backup', () => {
  const step = fc.constantFrom(...Object.keys(OUTSIDE_STEPS), ...Object.keys(COMMANDS), 'apply', 'undo');
  const wrote = new Set();
  fc.assert(
    fc.property(fc.array(step, { minLength: 8, maxLength: 14 }), (steps) => {
      const settings = { model: 'opus', permissions: { allow: ['Bash(ls)'] }, ...hooksOf({ Stop: ['./a.sh'] }) };
      let box = commitAll(sandbox({ [SETTINGS]: settings, '~/.claude/settings.json': settings, 'src/a.js': '' }));
      for (const [n, name] of ['init', ...steps].entries()) {
        if (name in OUTSIDE_STEPS) box = OUTSIDE_STEPS[name](box, n);
        else if (expectHarmless(box, name)) wrote.add(name);
      }
    }),
    { ...SEEDED, numRuns: SEEDED.numRuns / 25, endOnFailure: true },
  );
  expect([...wrote].sort()).toEqual(Object.keys(COMMANDS).sort());
});
