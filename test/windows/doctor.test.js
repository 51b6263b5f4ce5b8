// Doctor and `add`, run on Windows.
import { expect, test } from 'vitest';
import { approve } from '../clients/codex-approvals.js';
import { BASELINE, HOOKCTL, hooksOf, SETTINGS } from '../support/sandbox.js';
import { programOf, trustOnWindows } from './clients.js';
import { GIT_BASH, onWindows, windowsBox, windowsPath } from './support.js';

const WITH_BASH = { env: { CLAUDE_CODE_GIT_BASH_PATH: GIT_BASH } };
/** The tests' home has approved nothing. */
const problems = (box, ...args) =>
  box.findings(...args).filter(({ id, severity }) => severity !== 'info' && id !== 'hook-untrusted');
const copilot = (...hooks) => ({ version: 1, hooks: { Stop: hooks } });
const CRLF = '#!/bin/bash\r\nif [[ -n $1 ]]; then\r\n  exit 0\r\nfi\r\n';

onWindows('doctor', () => {
  test('finds nothing in hooks that Git Bash runs', () => {
    const commands = ['"$CLAUDE_PROJECT_DIR"/hooks/a.sh', '/bin/bash "$CLAUDE_PROJECT_DIR/hooks/a.sh" b'];
    const box = windowsBox({
      [SETTINGS]: hooksOf({
        Stop: [commands[0]],
        SessionEnd: [commands[1]],
        Notification: ['"$CLAUDE_PROJECT_DIR"/b'],
      }),
      'hooks/a.sh': CRLF,
      'b.cmd': '',
    });
    expect(problems(box, WITH_BASH)).toEqual([]);
    expect(box.exec(GIT_BASH, ['hooks/a.sh', 'b'])).toMatchObject({ code: 0, stderr: '' });
  });

  test('finds nothing in hooks that are written for PowerShell', () => {
    const box = windowsBox({
      '.codex/hooks.json': hooksOf({ Stop: [{ command: './gone.sh', commandWindows: 'Get-Date | Out-Null' }] }),
      '.gemini/settings.json': hooksOf({ AfterAgent: ['& node "$env:GEMINI_PROJECT_DIR\\hooks\\a.cjs"'] }),
      '.github/hooks/a.json': copilot({ bash: 'python3 gone.py', powershell: 'node .\\hooks\\a.cjs' }),
      'hooks/a.cjs': '',
    });
    expect(problems(box)).toEqual([]);
  });

  test('gives an error for each hook that cannot work here, and with --ci one note', () => {
    const box = windowsBox({
      '.gemini/settings.json': hooksOf({ AfterAgent: ['hooks/a.sh'] }),
      '.github/hooks/a.json': copilot({ bash: 'node hooks/b.cjs' }),
      'hooks/a.sh': '#!/bin/sh\n',
      'hooks/b.cjs': '',
    });
    expect(problems(box)).toMatchObject([
      { id: 'system-mismatch', severity: 'error', message: expect.stringContaining('cannot start a.sh') },
      { id: 'system-mismatch', severity: 'error', message: expect.stringContaining('only "bash"') },
    ]);
    expect(box.findings('--ci')).toMatchObject([{ id: 'system-mismatch', severity: 'info' }]);
  });

  // A machine with Git for Windows cannot be made to lack it.
  test.skipIf(process.platform === 'win32')('knows what Claude Code runs without Git Bash', () => {
    const box = windowsBox({
      [SETTINGS]: hooksOf({ Stop: ['node "${CLAUDE_PROJECT_DIR}/a.cjs"', 'node "$CLAUDE_PROJECT_DIR/b.cjs"'] }),
      'a.cjs': '',
      'b.cjs': '',
    });
    expect(problems(box)).toMatchObject([{ id: 'system-mismatch', hook: 'b', severity: 'error' }]);
  });

  test("a fix's command can be pasted into PowerShell", () => {
    const box = windowsBox({ [BASELINE]: {}, ".claude/hooks/it's $a.cjs": '// On Stop\nprocess.stdin.resume();\n' });
    box.must('apply');
    const elsewhere = { cwd: '../home' };
    const { fix } = box.findings(box.windows(), elsewhere).find(({ id }) => id === 'unregistered-script');
    const script = `function hookctl { node '${windowsPath(HOOKCTL)}' @args }; ${fix.split('`')[1]}; exit $LASTEXITCODE`;
    expect(box.exec('pwsh', ['-NoProfile', '-Command', script], elsewhere).code).toBe(0);
    expect(box.read(BASELINE)).toContain('$a.cjs');
  });
});

/** Asks Codex for its hooks. It runs on Windows, since a launcher may not keep stdin open. */
const LIST_HOOKS = `const off = ['features.plugins', 'features.apps', 'analytics.enabled'].flatMap((key) => ['-c', key + '=false']);
const server = require('child_process').spawn(process.argv[2], ['app-server', ...off]);
const send = (message) => server.stdin.write(JSON.stringify(message) + '\\n');
send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } });
require('readline').createInterface({ input: server.stdout }).on('line', (line) => {
  const { id, result } = JSON.parse(line);
  if (id === 1) [{ method: 'initialized' }, { id: 2, method: 'hooks/list', params: { cwds: [process.cwd()] } }].forEach(send);
  if (id === 2) console.log(JSON.stringify(result.data[0].hooks)), server.kill();
});`;

onWindows('the real Codex', () => {
  test('has approved what doctor says it has', () => {
    const hooks = hooksOf({ Stop: [{ command: './a.sh', commandWindows: 'node --version' }] });
    const box = trustOnWindows(windowsBox({ '.codex/hooks.json': hooks, 'list.cjs': LIST_HOOKS }));
    const untrusted = () => box.findings().filter(({ id }) => id === 'hook-untrusted');
    expect(untrusted()).toMatchObject([{ message: expect.stringContaining('not approved') }]);
    const env = { CODEX_HOME: box.windows('~/.codex') };
    approve(box, JSON.parse(box.exec('node', ['list.cjs', ...programOf('codex')], { env }).stdout));
    expect(untrusted()).toEqual([]);
  });
});

onWindows('new hooks', () => {
  test('add makes a guard that needs only Node, and whose cases pass', () => {
    const box = windowsBox({ [BASELINE]: {} });
    box.must('add', 'guard', '--on', 'PreToolUse');
    expect(box.read(BASELINE)).toContain('node .hookctl/hooks/guard.mjs');
    box.must('test', '--cases');
  });

  test('doctor finds nothing in the lifecycle template', () => {
    const box = windowsBox({});
    box.must('init', '--template', 'lifecycle');
    expect(problems(box)).toEqual([]);
  });
});
