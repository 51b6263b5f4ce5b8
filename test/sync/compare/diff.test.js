import { expect, test } from 'vitest';
import { addHook, changes, setLive, TEAM, team } from '../../support/drift.js';
import { BASELINE, SETTINGS } from '../../support/sandbox.js';

function drifted() {
  const box = setLive(team(), {
    model: 'haiku',
    env: { API_TOKEN: 'hunter2hunter2' },
    permissions: { deny: ['Bash(rm *)'] },
  });
  return addHook(box, 'Stop', './notify.sh').write({ [BASELINE]: TEAM.replace('"concise"', 'verbose') });
}

test('--json lists each change by key, member and hook, says which side moved, and writes nothing', () => {
  const box = drifted().write({ 'src/a.js': '' });
  const before = box.snapshot();
  const about = { file: SETTINGS, pinned: false, origin: 'live', kept: false };
  expect(changes(box, { cwd: 'src' })).toEqual([
    { ...about, key: 'model', kind: 'changed', pinned: true, baseline: 'opus', live: 'haiku' },
    { ...about, key: 'outputStyle', kind: 'changed', baseline: 'verbose', live: 'concise', origin: 'baseline' },
    { ...about, key: 'permissions.deny', kind: 'missing', baseline: 'Read(./.env)' },
    { ...about, key: 'permissions.deny', kind: 'extra', live: 'Bash(rm *)', kept: true },
    { ...about, key: 'env.API_TOKEN', kind: 'extra', live: '<secret>', kept: true },
    {
      ...about,
      key: 'hooks.Stop.notify',
      kind: 'extra',
      live: { type: 'command', command: './notify.sh' },
      kept: true,
    },
    expect.objectContaining({ file: '.hookctl/lock.json', kind: 'changed', origin: 'baseline' }),
  ]);
  expect(box.snapshot()).toEqual(before);
});

test('piped, it is plain text', () => {
  const [settings, lock] = drifted().must('diff').stdout.split('.hookctl/lock.json\n');
  expect(lock).toMatch(/^ +\+ .*"outputStyle"/m);
  expect(settings).toBe(`.claude/settings.json
  ~ model  (edited live, pinned)
      baseline  "opus"
      live      "haiku"
  + env.API_TOKEN  (added live, kept)
      live      "<secret>"
  ~ outputStyle  (baseline changed)
      baseline  "verbose"
      live      "concise"
  - permissions.deny  (removed live)
      baseline  "Read(./.env)"
  + permissions.deny  (added live, kept)
      live      "Bash(rm *)"
  + hooks.Stop.notify  (foreign hook, kept)
      live      {"type":"command","command":"./notify.sh"}
`);
});

test('after a start, it shows what that start replaced, until the baseline takes it up', () => {
  const box = setLive(team(), { model: 'haiku' });
  expect(box.fire('SessionStart').reply.systemMessage).toContain('`hookctl diff` shows what was replaced');
  expect(box.must('diff').stdout).toMatch(
    /^Replaced on .* \(session start\), now in backup 2:\n.*\n.*model[\s\S]*"haiku"/,
  );
  box.must('promote', 'model');
  expect(box.must('diff')).toMatchObject({ stdout: '', stderr: 'The live files agree with the baseline.\n' });
});

test('control characters in a key or a value are shown, not sent', () => {
  const { stdout } = setLive(team(), { '\x1b]0;title\x07\nname': '\x1b[2J\u009b' }).must('diff');
  expect(stdout).toContain('+ \\x1b]0;title\\x07\\nname');
  expect(stdout).toContain('"\\u001b[2J\\x9b"');
});

test('text in the place of a whole section is one change, which shows that text', () => {
  const box = team().write({ [BASELINE]: TEAM.replace('    pins:', '      custom: { a: 1, b: 2 }\n    pins:') });
  box.must('apply');
  expect(changes(setLive(box, { custom: 'mine' }))).toMatchObject([
    { key: 'custom', baseline: { a: 1, b: 2 }, live: 'mine' },
  ]);
});

test.each([
  [SETTINGS, '{\n<<<<<<< a\n"a": 1\n=======\n>>>>>>> b\n}', 'settings.json:2: this is an unresolved merge conflict'],
  [BASELINE, 'hooks:\n  a: { on: Stpo, run: x }', 'baseline.yaml:2: "Stpo" is not an event'],
])('when %s cannot be read, it says where and exits 2', (file, text, message) => {
  const result = team()
    .write({ [file]: text })
    .hookctl('diff');
  expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
  expect(result.stderr).not.toContain('agree');
});
