import { expect, test } from 'vitest';
import { BASELINE, hooksOf, recording, SETTINGS, sandbox } from '../support/sandbox.js';
import { hookPath, oneHook, problemIds, problems, sh, start } from './support.js';

const SOUND = sh('true');
const idsAndSeverities = (box) => problems(box).map(({ id, severity }) => `${id} ${severity}`);

test.each([
  ['path-relative', BASELINE, { ...SOUND, command: '.claude/hooks/a.sh' }],
  ['path-relative', BASELINE, { ...SOUND, command: 'bash', args: ['.claude/hooks/a.sh'] }],
  ['timeout-ineffective', BASELINE, { command: 'sleep 9', timeout: 2 }],
  ['timeout-unit', BASELINE, { timeout: 30_000 }],
  // These two are not imported, so the entry is the place to mend them.
  ['matcher-ignored', SETTINGS, { event: 'Stop', matcher: 'Bash' }],
  ['field-ignored', SETTINGS, { once: true }],
])('%s is still found after init, once, in %s (%#)', (id, file, hook) => {
  const box = oneHook(hook);
  const before = idsAndSeverities(box);
  box.hookctl('init');
  expect(problems(box)).toMatchObject([{ id, file, line: expect.any(Number) }]);
  expect(idsAndSeverities(box)).toEqual(before);
});

test('--fix mends an imported hook in the baseline and in its entry', () => {
  const box = oneHook({ ...SOUND, matcher: 'bash', command: '.claude/hooks/a.sh' });
  box.must('init');
  expect(problemIds(box)).toEqual(['matcher-dead', 'path-relative']);
  box.must('doctor', '--fix');
  expect(problems(box)).toEqual([]);
  expect(box.json(SETTINGS).hooks.PreToolUse).toEqual(
    hooksOf({ PreToolUse: [hookPath('a.sh')] }, 'Bash').hooks.PreToolUse,
  );
  box.must('apply', '--check');
});

test("a hand-written hook's relative script is no fault, since its entry leads to it", () => {
  const box = sandbox({ 'hooks/a.sh': '#!/bin/sh\n' });
  box.apply({ hooks: { a: { on: 'Stop', run: 'hooks/a.sh' }, b: { on: 'PreToolUse', run: ['sh', 'hooks/a.sh'] } } });
  expect(problems(box)).toEqual([]);
});

test('an entry that was edited is reported as that, and is no second hook', () => {
  const box = sandbox().apply({ hooks: { a: { on: 'Stop', run: 'true' } } });
  box.edit(SETTINGS, ({ hooks }) => Object.assign(hooks.Stop.at(0).hooks[0], { timeout: 5 }));
  expect(problemIds(box)).toEqual(['registration-missing']);
  expect(JSON.parse(box.must('list', '--all', '--json').stdout).hooks).toMatchObject([{ id: 'a' }]);
});

test('what the ledger holds from before a hook became direct is no finding', () => {
  const hooks = { crash: { on: 'Stop', run: 'exit 3' }, odd: { on: 'PreToolUse', run: 'cat reply.json' } };
  const box = recording({ 'reply.json': { additionalContext: 'x' } }).apply({ hooks });
  box.fire('Stop');
  box.fire('PreToolUse', { tool_name: 'Bash' });
  expect(problemIds(box)).toEqual(['hook-failing', 'reply-malformed']);
  box.apply({ record: false, hooks });
  expect([problems(box), start(box)]).toEqual([[], '']);
});

test("a direct hook that reads the dispatcher's variable is told how to get it", () => {
  const hooks = { a: { on: 'Stop', run: 'echo "$HOOKCTL_CLIENT" >> clients.log' } };
  const box = sandbox().apply({ hooks });
  expect(problems(box)).toMatchObject([{ id: 'variable-unset', fix: expect.stringContaining('record: true') }]);
  expect(problems(box.apply({ record: true, hooks }))).toEqual([]);
});
