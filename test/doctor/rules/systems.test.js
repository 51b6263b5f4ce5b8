import { expect, test } from 'vitest';
import { hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';

const SCRIPTS = { 'a.sh': '#!/bin/sh\n', 'a.cjs': '', 'guard.cjs': "console.error('No.');\nprocess.exit(2);\n" };
const claude = (hook) => ({ [SETTINGS]: hooksOf({ Stop: [hook] }) });
const codex = (hook) => ({ '.codex/hooks.json': hooksOf({ Stop: [hook] }) });
const gemini = (hook) => ({ '.gemini/settings.json': hooksOf({ AfterAgent: [hook] }) });
const copilot = (hook) => ({ '.github/hooks/a.json': { version: 1, hooks: { PreToolUse: [hook] } } });
const notesOf = (box) => box.findings('--ci').filter(({ id }) => id === 'system-mismatch');

test.each([
  [claude({ command: '${CLAUDE_PROJECT_DIR}/a.sh', args: [] }), /Not on Windows: "a" .*nothing reads the shebang/],
  [{ ...claude('"$CLAUDE_PROJECT_DIR"/a.sh'), ...copilot({ command: 'node a.cjs' }) }, /Copilot CLI uses PowerShell/],
  [claude('afplay done.aiff'), /Only on macOS: .*has afplay/],
  [claude('notify-send Done'), /Only on Linux: "notify-send"/],
  [claude('cmd /c echo'), /Only on Windows/],
  [codex('./a.sh'), /Codex uses PowerShell, which cannot start a\.sh/],
  [codex('node a.cjs 2>/dev/null'), /cannot read "\/dev\/null"/],
  [codex('grep -q a b'), /has no "grep"/],
  [gemini('node "${GEMINI_PROJECT_DIR}/a.cjs"'), /does not fill in \$GEMINI_PROJECT_DIR/],
  [gemini('node "$HOME"/a.cjs'), /ends a path at its closing quote/],
  [copilot({ bash: 'node a.cjs' }), /skips an entry that has only "bash"/],
  [copilot({ powershell: 'node a.cjs' }), /Only on Windows/],
  [copilot({ command: 'node guard.cjs' }), /exit code 2 into 1/],
])('%j is noted', (files, message) => {
  expect(notesOf(sandbox({ ...SCRIPTS, ...files }))).toMatchObject([
    { severity: 'info', message: expect.stringMatching(message) },
  ]);
});

test.each([
  claude('"$CLAUDE_PROJECT_DIR"/a.sh'),
  claude('afplay done.aiff || paplay done.oga'),
  codex('node "$(git rev-parse --show-toplevel)/a.cjs"'),
  codex({ command: './a.sh', commandWindows: 'node a.cjs' }),
  gemini('node a.cjs $GEMINI_PROJECT_DIR'),
  copilot({ bash: './a.sh', powershell: 'node a.cjs' }),
  copilot({ command: 'node guard.cjs; exit $LASTEXITCODE' }),
])('%j is not', (files) => {
  expect(notesOf(sandbox({ ...SCRIPTS, ...files }))).toEqual([]);
});

test('many hooks get one note, which fails no check and can be silenced for a hook', () => {
  const hook = (on, run) => ({ on, run, dialect: 'codex' });
  const hooks = { a: hook('Stop', './a.sh'), b: hook('PreToolUse', './a.sh'), c: hook('PostToolUse', 'node a.cjs') };
  const box = sandbox(SCRIPTS).apply({ clients: { codex: {} }, hooks });
  expect(notesOf(box)).toMatchObject([{ message: expect.stringMatching(/Not on Windows: "[ab]".* "[ab]" \(for the/) }]);
  box.must('doctor', '--ci', '--strict');

  box.apply({ clients: { codex: {} }, hooks, doctor: { ignore: [{ id: 'system-mismatch', hook: 'a' }] } });
  expect(notesOf(box)).toMatchObject([{ message: expect.stringContaining('Not on Windows: "b" (Codex') }]);
});
