import { expect, test, vi } from 'vitest';
import { LOCATION } from '../support/installation.js';
import { bash } from '../support/sandbox.js';
import { fire, occur, SHELLS } from './calls.js';
import { onWindows, windowsBox } from './support.js';

const logs = (word) => `require('fs').appendFileSync('ran.log', '${word}\\n');\n`;
const GATE = { use: 'gate', with: { block: { command: 'forbidden' } } };
const WINDOWS_LOCATION = LOCATION.replace('.local/state', 'AppData/Local');

onWindows('a chain', () => {
  test('starts each kind of script in PowerShell, keeps an exit 2, and does not take a shell script for done', () => {
    const files = {
      'my hooks/a.cjs': logs('node'),
      'b.cmd': '@echo cmd>> ran.log\r\n',
      'c.ps1': "Add-Content ran.log 'ps1'\n",
      'd.sh': '#!/bin/sh\necho sh >> ran.log\n',
      'no.cjs': "console.error('Non, merci: é');\nprocess.exit(2);\n",
    };
    const runs = [
      'node "my hooks/a.cjs" && node "${CLAUDE_PROJECT_DIR}/my hooks/a.cjs"',
      './b.cmd',
      ['./b.cmd'],
      './c.ps1',
      './d.sh',
      'node no.cjs',
    ];
    const hooks = Object.fromEntries(runs.map((run, index) => [`h${index}`, { on: 'Stop', run }]));
    const box = windowsBox(files, { record: true }).apply({ hooks });
    const { reply } = fire(box, 'PowerShell', 'Stop', {}, { env: { ProgramFiles: box.windows('none') } });
    expect(reply).toMatchObject({ decision: 'block', reason: expect.stringContaining('Non, merci: é') });
    const ran = box.lines('ran.log').map((line) => line.trim());
    expect(ran.filter((word) => word !== 'sh')).toEqual(['node', 'node', 'cmd', 'cmd', 'ps1']);
    // A machine with Git for Windows on its PATH has a bash for it.
    expect(ran.includes('sh') || reply.systemMessage.includes('d.sh needs Git Bash')).toBe(true);
  });

  test('runs shell scripts in Git Bash, where Claude Code has that', () => {
    const hooks = {
      a: { on: 'Stop', run: './a.sh && echo "${BASH_VERSION:+bash}" >> ran.log' },
      b: { on: 'Stop', run: ['./a.sh'] },
    };
    const box = windowsBox({ 'a.sh': '#!/bin/sh\necho script >> ran.log\n' }, { record: true }).apply({ hooks });
    expect(fire(box, 'Git Bash', 'Stop').reply).toEqual({});
    expect(box.lines('ran.log')).toEqual(['script', 'bash', 'script']);
  });

  test("ends a hook's whole tree at its timeout", async () => {
    const waits = "require('fs').writeFileSync('pid', `${process.pid}`);\nsetTimeout(() => {}, 170_000);\n";
    const hooks = {
      slow: { on: 'Stop', run: 'node slow.cjs', timeout: 20 },
      next: { on: 'Stop', run: ['node', 'next.cjs'] },
    };
    const box = windowsBox({ 'slow.cjs': waits, 'next.cjs': logs('next') }, { record: true }).apply({ hooks });
    expect(fire(box, 'PowerShell', 'Stop').reply.systemMessage).toContain('timed out');
    expect(box.lines('ran.log')).toEqual(['next']);
    await vi.waitFor(() =>
      expect(box.exec('node', ['-e', `process.kill(${box.read('pid')}, 0)`]).stderr).toContain('ESRCH'),
    );
  });
});

onWindows('in PowerShell', () => {
  test("a script's own entry runs it, or stands aside for its chain, whatever the script's kind", () => {
    const files = {
      'hooks/a.ps1': "Add-Content ran.log 'ps1'\n",
      'hooks/b.cmd': '@echo cmd>> ran.log\r\n',
      'hooks/c.sh': '#!/bin/sh\n',
    };
    const hooks = {
      a: { on: 'Stop', run: 'hooks/a.ps1' },
      b: { on: 'Stop', run: ['hooks/b.cmd'] },
      c: { on: 'Stop', run: 'hooks/c.sh', record: true },
    };
    const box = windowsBox(files).apply({ hooks });
    expect(occur(box, 'PowerShell', 'Stop')).not.toMatch(/ParserError|needs sh/);
    expect(box.lines('ran.log').map((line) => line.trim())).toEqual(['ps1', 'cmd']);
    box.remove('.hookctl/run.cjs');
    expect(fire(box, 'PowerShell', 'Stop').reply.systemMessage).toContain('missing or damaged');
  });
});

onWindows.each(SHELLS)('the entries, in %s', (shell) => {
  const hooks = { gate: GATE, log: { on: 'Stop', run: `node -e "${logs('log').trim()}"`, record: true } };
  const isDenied = (box, command) => occur(box, shell, 'PreToolUse', bash(command)).includes('"deny"');

  test('run a script once with hookctl, and once without, when a gate denies its tools', () => {
    const box = windowsBox().apply({ hooks });
    expect([isDenied(box, 'forbidden'), isDenied(box, 'ls')]).toEqual([true, false]);
    occur(box, shell, 'Stop');
    expect([box.lines('ran.log'), box.runs('--hook', 'log').length]).toEqual([['log'], 1]);

    for (const name of [WINDOWS_LOCATION, '~/AppData/Local/hookctl/ready']) box.remove(name);
    expect(occur(box, shell, 'Stop')).toContain('hookctl is not installed');
    expect([box.lines('ran.log'), isDenied(box, 'ls')]).toEqual([['log', 'log'], true]);
  });
});
