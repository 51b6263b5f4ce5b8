import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { editedMaps, SEEDED, text } from '../support/arbitrary.js';
import { addHook, changes } from '../support/drift.js';
import { BASELINE, SETTINGS, sandbox } from '../support/sandbox.js';

// Each run starts the CLI several times, so there are few of them.
const FEW = { ...SEEDED, numRuns: SEEDED.numRuns / 20, endOnFailure: true };
const SECRET = 'hunter2hunter2';

const rules = fc.subarray(['Read(./.env)', 'Bash(rm *)', 'Bash(npm run test:*)', 'WebFetch']);
const pin = fc.constantFrom('opus', 'haiku', null);
const commands = fc.subarray(['./a.sh', 'echo "b: c" # d', 'node e.js']);

/** A baseline, and what people and programs then do to the live file. */
const stories = fc.record({
  mode: fc.constantFrom('merge', 'replace'),
  custom: editedMaps(),
  deny: fc.tuple(rules, fc.option(rules, { nil: undefined })),
  model: fc.tuple(pin, pin),
  language: fc.option(text, { nil: undefined }),
  own: commands,
  foreign: fc.array(
    fc.tuple(fc.constantFrom('Stop', 'PreToolUse', 'SessionStart'), fc.constantFrom('./a.sh', './x.sh', 'y --z')),
    { maxLength: 3 },
  ),
  hasSecret: fc.boolean(),
});

function drifted({ mode, custom, deny, model, language, own, foreign, hasSecret }) {
  const settings = { custom: custom.before, permissions: { deny: deny[0] } };
  const hooks = Object.fromEntries(own.map((run, index) => [`h${index}`, { on: 'Stop', run }]));
  const box = sandbox().apply(stringify({ clients: { claude: { mode, settings, pins: { model: model[0] } } }, hooks }));
  const env = hasSecret ? { API_TOKEN: SECRET } : undefined;
  box.edit(SETTINGS, (live) =>
    Object.assign(live, {
      custom: custom.after,
      permissions: { deny: deny[1] },
      model: model[1] ?? undefined,
      language,
      env,
    }),
  );
  for (const [event, command] of foreign) addHook(box, event, command);
  return box;
}

test('apply twice equals apply once, and undo gives back the bytes', () => {
  fc.assert(
    fc.property(stories, (story) => {
      const box = drifted(story);
      const edited = box.read(SETTINGS);
      const wrote = box.must('apply').stdout !== '';
      const once = box.snapshot();
      expect(box.must('apply').stdout).toBe('');
      expect(box.snapshot()).toEqual(once);
      if (wrote) box.must('undo');
      expect(box.read(SETTINGS)).toBe(edited);
    }),
    FEW,
  );
});

test('promote --all changes no live setting, and leaves no drift but masked secrets', () => {
  fc.assert(
    fc.property(stories, (story) => {
      const box = drifted(story);
      const settingsOf = ({ hooks, ...settings }) => settings;
      const edited = settingsOf(box.json(SETTINGS));
      box.must('promote', '--all');
      expect(settingsOf(box.json(SETTINGS))).toEqual(edited);
      expect(changes(box).map(({ key, live }) => [key, live])).toEqual(
        story.hasSecret ? [['env.API_TOKEN', '<secret>']] : [],
      );
      expect(box.read(BASELINE)).not.toContain(SECRET);
    }),
    FEW,
  );
});
