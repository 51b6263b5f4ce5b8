// A hook that the simulation gives up is named, and does not hold up the others.
import { expect, test } from 'vitest';
import { readContext } from '../../../src/doctor/context.ts';
import { guardGap } from '../../../src/doctor/rules/guard-gap.ts';
import { projectScope } from '../../../src/store/scope.ts';
import { withEnvironment } from '../../../src/support/environment.ts';
import { hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';

const GUARD = 'import sys\nif "git push --force" in sys.stdin.read(): sys.exit(2)\n';

test.each([
  ['too many steps', 'import os\nfor name in "abcd": os.path.exists(name)\nfor i in range(9000): i = i + 1'],
  ['one of its regexes', 'import re\nre.search(r"(a+)+b", "a" * 60)'],
])(
  '%s',
  (reason, work) => {
    const box = sandbox({
      [SETTINGS]: hooksOf({ PreToolUse: ['python3 slow.py', 'python3 quick.py'] }, 'Bash'),
      'slow.py': `${work}\n${GUARD}`,
      'quick.py': GUARD,
    });
    return withEnvironment({ env: box.env, cwd: box.root }, async () => {
      const context = { ...(await readContext(projectScope(box.root))), skipped: [] };
      expect(guardGap.check(context).map(({ message }) => message)).toContainEqual(expect.stringContaining('quick.py'));
      expect(context.skipped).toMatchObject([
        { subject: expect.stringContaining('slow.py'), reason: expect.stringContaining(reason) },
      ]);
    });
  },
  60_000,
);
