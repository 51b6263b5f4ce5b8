import { describe, expect, test } from 'vitest';
import { pluginFiles } from '../support/plugins.js';
import { BASELINE, hooksOf, SETTINGS, sandbox } from '../support/sandbox.js';
import { hookPath, oneHook, problemIds, problems } from './support.js';

const GONE = hooksOf({ Stop: [hookPath('gone.sh')] });
const runs = (command) => ({ [SETTINGS]: hooksOf({ Stop: [command] }) });

describe('--ci', () => {
  test.each([
    ['a program that is not installed', runs('team-only-tool')],
    ['a package that is not installed', { ...runs('node "$CLAUDE_PROJECT_DIR"/a.cjs'), 'a.cjs': "require('zod');" }],
    ['a build output', runs('node "$CLAUDE_PROJECT_DIR"/dist/hook.js')],
    ['a script in the home folder', runs('~/bin/hook.sh')],
    ['a submodule', { ...runs('"$CLAUDE_PROJECT_DIR"/kit/a.sh'), '.gitmodules': '[submodule "k"]\n\tpath = kit\n' }],
    ["the user's settings", { '~/.claude/settings.json': GONE }],
    ['local settings that git does not track', { '.claude/settings.local.json': GONE }],
    ['approval', { '.codex/hooks.json': hooksOf({ Stop: ['date'] }), '~/.codex/config.toml': '' }],
  ])('leaves out %s', (_name, files) => {
    const box = sandbox({ '.claude/keep': '', ...files });
    expect(problems(box)).not.toEqual([]);
    expect(box.findings('--ci')).toEqual([]);
  });

  test('leaves out an unregistered script where git ignores the settings', () => {
    const box = sandbox({ '.claude/hooks/a.sh': '#!/bin/sh\njq .tool_input\n' });
    box.git('init', '-q');
    expect(problemIds(box, '--ci')).toEqual(['unregistered-script']);
    expect(box.write({ '.gitignore': `${SETTINGS}\n` }).findings('--ci')).toEqual([]);
  });

  test('keeps a missing script, unless git ignores it', () => {
    const box = sandbox({ [SETTINGS]: GONE });
    box.git('init', '-q');
    expect(box.hookctl('doctor', '--ci').code).toBe(1);
    expect(box.write({ '.gitignore': 'gone.sh\n' }).findings('--ci')).toMatchObject([{ severity: 'info' }]);
  });

  test.each([
    ['node /Users/sam/hook.js', 'warning', 'script-missing'],
    ['node "C:\\\\Users\\\\sam\\\\hook.js"', 'warning', 'script-missing'],
    ['node "tools\\hook.js"', 'warning', 'path-unquoted'],
    ['node D:/work/hook.js', 'warning', 'path-unquoted'],
    ['node tools\\hook.js', 'error', 'path-unquoted'],
  ])('judges %s for every machine: %s %s', (command, severity, id) => {
    expect(sandbox(runs(command)).findings('--ci')).toMatchObject([{ severity, id }]);
  });

  test("takes PowerShell in Codex's hooks for a warning", () => {
    const box = sandbox({ '.codex/hooks.json': hooksOf({ Stop: ['if (Test-Path a) { Get-Date }'] }) });
    expect(box.findings('--ci')).toMatchObject([
      { severity: 'warning', message: expect.stringContaining('PowerShell') },
    ]);
  });

  test('passes on a fresh clone of a project with a baseline, and writes nothing', () => {
    const box = sandbox().apply({ clients: { claude: {}, codex: {}, gemini: {} } });
    box.git('init', '-q');
    box.git('add', '.');
    box.git('commit', '-qm', 'Hooks');
    const clone = box.clone();
    const before = clone.snapshot('..');
    expect(problems(clone, '--ci')).toEqual([]);
    expect(clone.snapshot('..')).toEqual(before);
  });
});

describe('the summary', () => {
  test('says what was checked, or that there was nothing', () => {
    expect(sandbox({ [SETTINGS]: {} }).must('doctor').stdout).toBe('No hooks found.\n');
    const box = sandbox({ ...runs('true'), ...pluginFiles('kit', { Stop: ['true', 'date'] }, '.') });
    expect(box.must('doctor').stdout).toBe('No problems found. Checked 3 hooks in 2 files, 1 plugin.\n');
  });

  test('shows three of many findings with one id, after the serious ones', () => {
    const odd = Array.from({ length: 9 }, (_, index) => ({ command: `true ${index}`, [`field${index}`]: 1 }));
    const box = sandbox({ [SETTINGS]: hooksOf({ Stop: [...odd, hookPath('gone.sh')] }) });
    const { stdout } = box.hookctl('doctor');
    expect(stdout.match(/^(error|warning)|\d+ more like this/gm)).toEqual([
      'error',
      ...Array(3).fill('warning'),
      '6 more like this',
    ]);
    expect(box.findings()).toHaveLength(10);
  });

  test('has a row for each of several folders', () => {
    const box = sandbox({ [`a/${SETTINGS}`]: GONE, [`b/${SETTINGS}`]: hooksOf({ Stop: ['true'] }), 'c/x': '' });
    const { code, stdout } = box.hookctl('doctor', 'a', 'b', 'c');
    expect(code).toBe(1);
    expect(stdout.trimEnd().split('\n').slice(-3)).toEqual([
      'a  1 error, 0 warnings. Checked 1 hook in 1 file.',
      'b  No problems found. Checked 1 hook in 1 file.',
      'c  No hooks found.',
    ]);
    expect(box.findings('a', 'b')).toMatchObject([{ folder: 'a', file: SETTINGS }]);
    expect(box.hookctl('doctor', 'nope')).toMatchObject({ code: 2, stderr: expect.stringContaining('not a folder') });
  });
});

describe('after init', () => {
  test("--fix mends a baseline's hook as it would an entry", () => {
    const box = oneHook({
      matcher: 'bash',
      scripts: { 'a.sh': '#!/bin/sh\n' },
      command: '$CLAUDE_PROJECT_DIR/.claude/hooks/a.sh',
    });
    box.must('init');
    expect(problemIds(box)).toEqual(['matcher-dead', 'path-unquoted']);
    const before = box.read(BASELINE);

    const { stderr } = box.must('doctor', '--fix');
    expect(problems(box)).toEqual([]);
    expect(box.read(BASELINE)).toContain(hookPath('a.sh'));
    box.must('apply', '--check');

    for (const [, id] of [...stderr.matchAll(/undo (\d+)/g)].reverse()) box.must('undo', id);
    expect(box.read(BASELINE)).toBe(before);
  });

  test("Gemini CLI's timeout of 10 is still too short", () => {
    const box = sandbox({ '.gemini/settings.json': hooksOf({ BeforeTool: [{ command: 'true', timeout: 10 }] }) });
    box.must('init');
    expect(problemIds(box)).toEqual(['timeout-unit']);
  });
});
