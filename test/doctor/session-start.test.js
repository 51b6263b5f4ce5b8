import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RULES } from '../../src/doctor/rules/index.ts';
import { hooksOf, REPOSITORY, sandbox } from '../support/sandbox.js';
import { hookPath, problemIds, start } from './support.js';

test("reports the baseline's scripts that cannot start, and leaves other faults of paths to doctor", () => {
  const box = sandbox({
    '.claude/hooks/gone.sh': '#!/bin/sh\n',
    '.claude/hooks/sound.sh': '#!/bin/sh\n',
    '~/.claude/settings.json': hooksOf({ Stop: [hookPath('foreign.sh')] }),
  }).apply(`hooks:
  gone: { on: Stop, run: '${hookPath('gone.sh')}' }
  unquoted: { on: Stop, run: $CLAUDE_PROJECT_DIR/.claude/hooks/sound.sh }
`);
  box.remove('.claude/hooks/gone.sh');

  const shown = start(box);
  expect(shown).toContain('gone.sh, which does not exist');
  expect(shown).not.toMatch(/foreign\.sh|without quotes/);
  expect(problemIds(box)).toEqual(['script-missing', 'script-missing', 'path-unquoted']);
});

test("a session's bundle holds only the rules that it runs", () => {
  const bundle = readFileSync(join(REPOSITORY, 'dist/session.cjs'), 'utf8');
  const bundled = RULES.map(({ id }) => id).filter((id) => bundle.includes(`id:"${id}"`));

  expect(bundled).toContain('hook-failing');
  expect(bundled).not.toContain('syntax-error');
});
