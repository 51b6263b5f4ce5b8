import { expect, test } from 'vitest';
import { sandbox } from '../../../support/sandbox.js';
import { claude, runs, trust } from '../../clients.js';

const USAGE = 'hooks: { usage: { on: Stop, run: .claude/hooks/usage.sh, expect: { file: logs/usage.jsonl } } }';

test('a hook that ran three times and wrote nothing, and a script that nothing registers, are named at the next start', async () => {
  const box = trust(sandbox({ '.claude/hooks/usage.sh': '#!/bin/sh\ncat > /dev/null\n' })).apply(USAGE);
  for (let run = 0; run < 3; run++) expect((await claude(box)).shown).toBe('');
  box.write({ '.claude/hooks/advice.sh': '#!/bin/sh\n# A PreToolUse hook.\ncat >> advice.log\n' });

  const { shown } = await claude(box);

  expect(shown).toMatch(/usage.*logs\/usage\.jsonl/);
  expect(shown).toContain('advice.sh');
  expect(shown).toContain('hookctl doctor');
});

test('a healthy start prints nothing and writes nothing to the project', async () => {
  const box = trust(sandbox()).apply(`
clients: { claude: { pins: { env.MODE: strict } } }
hooks: { audit: { on: PreToolUse, run: cat >> ~/audit.log, expect: { file: ~/audit.log } } }
`);
  const before = box.snapshot();

  for (let run = 0; run < 4; run++) {
    const { events } = await claude(box, [runs('echo hi')]);
    const starts = events.filter(
      ({ subtype, hook_event }) => subtype === 'hook_response' && hook_event === 'SessionStart',
    );
    expect(starts.map(({ stdout, stderr, exit_code }) => [stdout, stderr, exit_code])).toEqual([
      ['', '', 0],
      ['', '', 0],
    ]);
  }
  expect(box.runs()).toHaveLength(4);
  expect(box.snapshot()).toEqual(before);
});
