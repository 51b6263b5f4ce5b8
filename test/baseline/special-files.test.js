import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bash, sandbox } from '../support/sandbox.js';

const BASELINE = {
  files: { 'NOTES.md': { template: '.hookctl/notes.md' } },
  hooks: { keep: { use: 'gate', with: { block: { command: '^git push' } } } },
};

test.each(['baseline.yaml', 'notes.md'])('a FIFO in place of %s is named, and the gates hold', (name) => {
  const box = sandbox({ '.hookctl/notes.md': 'Hello\n' }).apply(BASELINE);
  rmSync(box.path(`.hookctl/${name}`));
  execFileSync('mkfifo', [box.path(`.hookctl/${name}`)]);
  const { code, stderr } = box.hookctl('apply');
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(/not a plain file/) });
  expect(stderr).toContain(name);
  expect(box.fire('SessionStart', { source: 'startup' }).reply.systemMessage).toMatch(/not a plain file/);
  expect(box.fire('PreToolUse', bash('git push')).reply.hookSpecificOutput.permissionDecision).toBe('deny');
});

test('a FIFO in place of run.conf holds up no call', () => {
  const box = sandbox({ '.hookctl/notes.md': 'Hello\n' }).apply(BASELINE);
  box.remove('.hookctl/run.conf');
  execFileSync('mkfifo', [box.path('.hookctl/run.conf')]);
  expect(box.occur('PreToolUse', bash('git push')).isDenied).toBe(true);
});
