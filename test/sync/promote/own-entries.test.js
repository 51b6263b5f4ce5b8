import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { changedKeys } from '../../support/drift.js';
import { BASELINE, hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';

test.each([
  ['claude', SETTINGS],
  ['codex', '.codex/hooks.json'],
])("on %s, an edit of the command in a fallback entry becomes the hook's", (client, file) => {
  const guard = { on: 'PreToolUse', run: 'check', dialect: client, record: true };
  const box = sandbox().apply({ clients: { [client]: {} }, hooks: { guard } });
  box.edit(file, ({ hooks }) => {
    hooks.PreToolUse[0].hooks[0].command += ' --strict';
  });
  expect(changedKeys(box)).toEqual(['hooks.PreToolUse.guard']);
  box.must('promote', '--all');
  expect(parse(box.read(BASELINE)).hooks).toEqual({ guard: { ...guard, run: 'check --strict' } });
  expect(changedKeys(box)).toEqual([]);
});

test("one entry's new matcher is not given to the hook's other entries", () => {
  const box = sandbox().apply({ hooks: { guard: { on: ['PreToolUse', 'PostToolUse'], match: 'Bash', run: 'check' } } });
  box.edit(SETTINGS, ({ hooks }) => Object.assign(hooks.PostToolUse[0], { matcher: 'Edit' }));
  expect(box.hookctl('promote', 'guard')).toMatchObject({ code: 2, stderr: expect.stringContaining('other entries') });
  expect(box.json(SETTINGS).hooks.PreToolUse[0].matcher).toBe('Bash');
});

test("add leaves an imported guard's entry in Codex as it is, and says what needs approval", () => {
  const file = '.codex/hooks.json';
  const { hooks } = hooksOf({ PreToolUse: ['check'] }, 'Bash');
  const box = sandbox({ [file]: { hooks }, 'new.sh': '#!/bin/sh\n' });
  box.must('init');
  expect(box.must('add', 'new.sh', '--on', 'PreToolUse', '--match', 'Edit').stderr).toContain('approve it with /hooks');
  expect(box.json(file).hooks.PreToolUse[0]).toEqual(hooks.PreToolUse[0]);
});
