import { expect, test } from 'vitest';
import { bash, sandbox } from '../support/sandbox.js';

test("a gate reads a shell's code that starts with an assignment", () => {
  const box = sandbox().apply({ extends: ['hookctl:guard'] });
  const denies = (code) => box.occur('PreToolUse', bash(`bash -c '${code}'`)).isDenied;
  expect(['A=1; git reset --hard', 'A=1 git reset --hard', 'A=1; git status'].map(denies)).toEqual([true, true, false]);
});
