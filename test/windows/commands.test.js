import { relative } from 'node:path';
import { expect, test } from 'vitest';
import { commitAll } from '../support/drift.js';
import { BASELINE, bash, HOOKCTL, hooksOf, SETTINGS, sandbox } from '../support/sandbox.js';
import { fire } from './calls.js';
import { onWindows, windowsBox, windowsPath } from './support.js';

const FILES = {
  'hooks/lint.cjs': '',
  'hooks/sweep.sh': '#!/bin/sh\n',
  'docs/rules.md': 'Be brief.\n',
  'policy/baseline.yaml': { hooks: { scan: { on: 'PreToolUse', match: 'Bash', run: 'node scan.cjs' } } },
  'policy/scan.cjs': '',
  'node_modules/@acme/policy/package.json': { version: '1.0.0' },
  'node_modules/@acme/policy/baseline.yaml': { hooks: { note: { on: 'Stop', run: ['node', 'lib/note.cjs'] } } },
  'node_modules/@acme/policy/lib/note.cjs': '',
  '.gitignore': 'node_modules\n',
  [BASELINE]: {
    extends: ['hookctl:guard', './policy', '@acme/policy'],
    clients: { claude: { pins: { model: 'opus' } }, codex: {}, gemini: {}, copilot: {} },
    files: { 'sub/AGENTS.md': { template: 'docs/rules.md' } },
    hooks: {
      lint: { on: 'Stop', run: 'node hooks/lint.cjs' },
      sweep: { on: 'Stop', run: 'hooks/sweep.sh', cleanup: true },
    },
  },
};

const contents = (box) =>
  Object.fromEntries(Object.entries(box.snapshot()).map(([path, [, text]]) => [relative(box.root, path), text]));

onWindows('the generated files', () => {
  test.skipIf(process.platform === 'win32')("are byte for byte this system's, before and after vendor", () => {
    const boxes = [windowsBox, sandbox].map((make) => make(FILES, { protect: true }));
    for (const command of ['apply', 'vendor']) {
      for (const box of boxes) box.must(command);
      expect(contents(boxes[0])).toEqual(contents(boxes[1]));
    }
  });

  test('serve a checkout with CRLF line ends and no hookctl, and stay as they are', () => {
    const origin = sandbox(FILES, { protect: true });
    origin.must('vendor');
    const box = windowsBox();
    box.git('clone', '-q', '-c', 'core.autocrlf=true', commitAll(origin).root, '.');
    expect(box.read(SETTINGS)).toContain('\r\n');
    const before = contents(box);
    expect(fire(box, 'PowerShell', 'SessionStart').reply.systemMessage ?? '').not.toMatch(/restored|applied|cannot/);
    expect(fire(box, 'PowerShell', 'PreToolUse', bash('git reset --hard')).stdout).toMatch(/Blocked by the gate/);
    box.must('apply', '--check');
    expect(contents(box)).toEqual(before);
  });
});

onWindows('the commands', () => {
  test('take a project from init to eject, and give its settings back', { timeout: 600_000 }, () => {
    const original = JSON.stringify({ model: 'opus', ...hooksOf({ Stop: ['node -e 0'] }) }, null, 2).replaceAll(
      '\n',
      '\r\n',
    );
    const box = windowsBox({ [SETTINGS]: original, 'sub/file': '', 'tool.cmd': '@echo started %1\r\n' });
    const says = (line, text, options = {}) => {
      const { code, stdout, stderr } = box.hookctl(...line.split(' '), options);
      expect([line, code, stdout + stderr]).toEqual([line, 0, expect.stringMatching(text)]);
      expect(stdout + stderr).not.toMatch(/\.hookctl\\|\.claude\\|bug in hookctl/);
    };
    says('doctor', /Checked|No problems/);
    says('init', /Created \.hookctl\/baseline\.yaml/);
    box.apply(`${box.read(BASELINE)}  gate: { use: gate, with: { block: { command: forbidden } } }\n`);
    fire(box, 'PowerShell', 'SessionStart');
    fire(box, 'PowerShell', 'PreToolUse', bash('forbidden'));
    says('apply --check', /agree/, { cwd: 'sub' });
    says('doctor', /Checked|No problems|warning|note/);
    says('list --all', /gate/);
    says('log', /blocked/);
    says('why', /gate/);
    says('handoff', /forbidden/);
    says('test gate', /gate/);
    says('run -- .\\tool.cmd yes', /started "?yes/);
    box.write({ [SETTINGS]: box.raw(SETTINGS).replace('opus', 'sonnet') });
    says('diff', /sonnet/);
    says('promote model', /Promoted 1 change/);
    says('undo', /Undid/);
    says('add audit --on Stop', /audit/);
    says('test audit', /audit/);
    says('remove audit', /Removed/);
    says('apply', /./);
    says('eject', /is kept and does nothing/);
    expect(JSON.parse(box.raw(SETTINGS))).toEqual(JSON.parse(original));
    expect(box.raw(SETTINGS)).not.toMatch(/[^\r]\n/);
    expect([box.exists('~/AppData/Local/hookctl/projects'), box.exists('~/.local')]).toEqual([true, false]);
  });

  test('refuse to generate one file under two names, or a device', () => {
    const box = windowsBox({ 'rules.md': 'Be brief.\n' });
    const refusal = (...names) => {
      const files = Object.fromEntries(names.map((name) => [name, { template: 'rules.md', mode: 'replace' }]));
      box.write({ [BASELINE]: { clients: { claude: {} }, files } });
      return box.hookctl('apply').stderr;
    };
    expect(refusal('a.md', 'A.md')).toContain('the same file as "a.md"');
    expect(refusal('.Claude/Settings.json')).toContain('written by hookctl already');
    expect(refusal('docs/nul')).toContain('device');
  });

  test('test a direct hook in the shell that its client has', () => {
    const hooks = { sweep: { on: 'Stop', run: './sweep.sh', dialect: 'codex' } };
    const box = windowsBox({ 'sweep.sh': '#!/bin/sh\n' }).apply({
      version: 3,
      record: false,
      clients: { codex: {} },
      hooks,
    });
    const { code, stdout } = box.hookctl('test', 'sweep');
    expect([code, stdout]).toEqual([1, expect.stringContaining('needs bash')]);
  });

  test("govern the user's own files", () => {
    const box = windowsBox({ '~/.claude/settings.json': hooksOf({ Stop: ['node -e 0'] }) });
    box.must('init', '--user');
    box.write({ '~/.claude/settings.json': {} });
    const { hooks } = box.json('~/.claude/skills/hookctl-user/hooks/hooks.json');
    fire(box, 'PowerShell', 'SessionStart', {}, { command: hooks.SessionStart[0].hooks[0].command });
    expect(box.read('~/.claude/settings.json')).toContain('node -e 0');
  });

  test('wait for a program that has a file open, and for one another', () => {
    const box = windowsBox().apply({});
    box.write({ [BASELINE]: { clients: { claude: { pins: { model: 'opus' } } } } });
    const script = `
      const fs = require('fs'), { spawn } = require('child_process');
      const open = fs.openSync('${SETTINGS}', 'r');
      const timer = setInterval(() => {
        if (!fs.existsSync('.claude/.settings.json.hookctl-tmp')) return;
        clearInterval(timer);
        setTimeout(() => fs.closeSync(open), 300);
      }, 10).unref();
      for (const _ of [1, 2, 3]) spawn(process.execPath, [process.argv[1], 'apply']).on('exit', (code) => console.log(code));`;
    expect(box.exec('node', ['-e', script, windowsPath(HOOKCTL)]).stdout).toBe('0\n0\n0\n');
    expect([box.json(SETTINGS).model, box.must('undo', '--list').stdout.match(/^\d/gm).length]).toEqual(['opus', 2]);
  });
});
