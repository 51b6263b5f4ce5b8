import { expect, test } from 'vitest';
import { hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';
import { adoptWholeJob } from '../../support/whole-job.js';
import { claude, runs, trust } from '../clients.js';

const STOP_HOOKS = ['sweep', 'lint', 'usage', 'notes', 'index', 'notify'];

test('from init, a start restores a wiped direct hook and a pin, Stop hooks keep their order, and silence is flagged', async () => {
  // The earlier a hook is, the longer it takes, so hooks that started together would end in reverse.
  const script = (name, index) => [`hooks/${name}.sh`, `#!/bin/sh\nsleep 0.${6 - index}\necho ${name} >> order.log\n`];
  const command = (name) => `"$CLAUDE_PROJECT_DIR"/hooks/${name}.sh`;
  const guard = hooksOf({ PreToolUse: ['echo Not here. >&2; exit 2'] }, 'Bash').hooks;
  const hooks = { ...guard, ...hooksOf({ SessionStart: ['echo Welcome.'], Stop: STOP_HOOKS.map(command) }).hooks };
  const box = trust(sandbox({ ...Object.fromEntries(STOP_HOOKS.map(script)), [SETTINGS]: { hooks } }));
  adoptWholeJob(box);

  box.write({ [SETTINGS]: { model: 'haiku' } });
  const repaired = await claude(box, [runs('touch made')]);
  expect(box.exists('made')).toBe(false);
  expect(repaired.told).toMatch(/Welcome\..*Not here\./s);
  expect(box.json(SETTINGS)).toMatchObject({ model: 'opus', hooks: guard });
  expect(box.lines('order.log')).toEqual([...STOP_HOOKS.slice(1), 'sweep']);

  const next = await claude(box);
  expect(next.shown).toMatch(/"usage" ran .* without writing logs\/usage\.jsonl/);
});
