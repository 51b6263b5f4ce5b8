// What doctor says of hooks around a compaction, against the real client.
import { expect, test } from 'vitest';
import { hooksOf, SETTINGS, sandbox } from '../../../support/sandbox.js';
import { claude, runs } from '../../clients.js';

test('"continue": false does not stop an automatic compaction, and text on PostCompact does not reach the agent', async () => {
  const box = sandbox({
    'rules.md': 'Indent with tabs.',
    [SETTINGS]: hooksOf({
      PreCompact: [{ command: `touch before; echo '{"continue": false, "stopReason": "Not now"}'` }],
      PostCompact: [{ command: 'touch after; cat rules.md' }],
    }),
  });
  const { told } = await claude(box, [runs('echo check'), runs('echo a'), { ...runs('echo b'), inputTokens: 990_000 }]);
  expect([box.exists('before'), box.exists('after')]).toEqual([true, true]);
  expect(told).toContain('Scripted summary');
  expect(told).not.toContain('Indent with tabs.');
});
