import { statSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { BASELINE, hooksOf, SETTINGS, sandbox } from '../support/sandbox.js';
import { hookPath, oneHook, problemIds, problems } from './support.js';

describe('--fix', () => {
  const BROKEN = `{
    "model": "opus",
    "hooks": {
        "PreToolUse": [
            { "matcher": "bash", "command": ".claude/hooks/a.sh", "timeout": "10" }
        ],
        "Stop": [{ "hooks": [{ "type": "command", "command": "$CLAUDE_PROJECT_DIR/.claude/hooks/b.sh --all" }] }],
    }
}
`;

  test('makes the safe repairs, shows them, keeps the layout, and can be undone', () => {
    const box = oneHook({
      scripts: { 'a.sh': '#!/bin/sh\r\ntrue\r\n', 'b.sh': '#!/bin/sh\n' },
      modes: { 'b.sh': 0o640 },
      files: { [SETTINGS]: BROKEN },
    });
    const { stderr } = box.must('doctor', '--fix');

    expect(stderr).toMatch(/trailing comma.*wrapped a hook.*timeout as a number.*"bash" as "Bash"/s);
    expect(stderr).toContain('b.sh: made it executable (its mode was 640)');
    expect(problems(box)).toEqual([]);
    expect(box.json(SETTINGS).hooks).toEqual({
      ...hooksOf({ PreToolUse: [{ command: hookPath('a.sh'), timeout: 10 }] }, 'Bash').hooks,
      ...hooksOf({ Stop: [`${hookPath('b.sh')} --all`] }).hooks,
    });
    expect(box.read(SETTINGS)).toMatch(/^\{\n {4}"model": "opus",\n/);
    expect(box.read('.claude/hooks/a.sh')).toBe('#!/bin/sh\ntrue\n');
    expect(statSync(box.path('.claude/hooks/b.sh')).mode & 0o777).toBe(0o750);

    const undos = [...stderr.matchAll(/undo (\d+)/g)].map(([, id]) => id);
    expect(undos).toHaveLength(1);
    box.must('undo', undos[0]);
    expect(box.read(SETTINGS)).toBe(BROKEN);
    expect(box.read('.claude/hooks/a.sh')).toContain('\r\n');
  });

  test('quotes every path of a command, also in a baseline, and one undo takes that back', () => {
    const run = 'cd $CLAUDE_PROJECT_DIR && $CLAUDE_PROJECT_DIR/a.sh --log=${CLAUDE_PROJECT_DIR}/log $FLAGS';
    const quoted = 'cd "$CLAUDE_PROJECT_DIR" && "$CLAUDE_PROJECT_DIR"/a.sh --log="${CLAUDE_PROJECT_DIR}"/log $FLAGS';
    const box = sandbox({ 'a.sh': '#!/bin/sh\n', [SETTINGS]: hooksOf({ SessionEnd: [run] }) });
    box.apply({ hooks: { mine: { on: 'Stop', run } } });
    const before = [SETTINGS, BASELINE].map(box.read);

    box.must('doctor', '--fix');
    expect(box.read(SETTINGS)).toContain(JSON.stringify(quoted));
    expect(parse(box.read(BASELINE)).hooks.mine.run).toBe(quoted);
    box.must('undo');
    expect([SETTINGS, BASELINE].map(box.read)).toEqual(before);
  });

  test('leaves alone what is outside the project, a guess, and a file with a duplicate key', () => {
    const box = sandbox({
      '~/outside.sh': 'true\n',
      '.claude/settings.local.json': '{"model":"a","model":"b","hooks":{"Stop":[{"command":"true"}]}}',
      [SETTINGS]: hooksOf({ PreToolUse: ['"$CLAUDE_PROJECT_DIR/link.sh"'] }, 'Bsah'),
    });
    symlinkSync(box.path('~/outside.sh'), box.path('link.sh'));
    const before = box.snapshot('..');

    expect(box.hookctl('doctor', '--fix')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('nothing that --fix can'),
    });
    expect(box.snapshot('..')).toEqual(before);
    expect(problemIds(box)).toContain('script-not-executable');
  });
});
