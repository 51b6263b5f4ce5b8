import { chmodSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BASELINE, bash, finished, SETTINGS, sandbox } from '../../support/sandbox.js';
import { until } from '../../support/tmux.js';
import { problemIds, problems, repeat, start } from '../support.js';

const HEALTHY = 'version: 3\nhooks:\n  guard: { on: PreToolUse, match: Bash, run: .claude/hooks/guard.sh }\n';
const healthy = (more = '', options = {}) =>
  sandbox({ '.claude/hooks/guard.sh': '#!/bin/sh\n', 'sub/file': '' }, options).apply(HEALTHY + more);
const trusted = (box, folder = box.root) =>
  box.write({ '~/.claude.json': { projects: { [folder]: { hasTrustDialogAccepted: true } } } });

test("a baseline's hooks get the same checks, at the baseline's lines", () => {
  const box = sandbox({ 'weak.sh': '#!/bin/sh\necho Blocked >&2\nexit 1\n' }).apply(`hooks:
  gone:
    on: Stop
    run: scripts/gone.sh
  weak:
    on: [PreToolUse, UserPromptSubmit]
    run: ./weak.sh
    timeout: 30000
  case:
    on: PostToolUse
    match: edit
    run: "true"
`);
  expect(problems(box)).toMatchObject([
    { id: 'matcher-dead', hook: 'case', file: BASELINE, line: 11 },
    { id: 'script-missing', hook: 'gone', file: BASELINE, line: 4 },
    { id: 'guard-cannot-block', hook: 'weak', file: 'weak.sh', line: 3 },
    { id: 'timeout-unit', hook: 'weak', file: BASELINE, line: 8 },
  ]);
  expect(start(box)).toMatch(/^hookctl: Hook "gone" runs .*gone.sh, which does not exist.*\nRun `hookctl doctor`/);
});

test('a broken baseline is a finding, and its scripts are not called unregistered', () => {
  const box = healthy().write({ [BASELINE]: `${HEALTHY}  b: { on: Stpo, run: x }\n` });
  expect(problems(box)).toMatchObject([
    { id: 'baseline-broken', file: BASELINE, line: 4, message: expect.stringContaining('last good one') },
  ]);
  expect(box.hookctl('doctor').code).toBe(1);
});

test('what a client cannot do is reported', () => {
  const box = sandbox({ '~/.gemini/trustedFolders.json': { '/': 'TRUST_FOLDER' } }).apply(
    'clients: { gemini: {} }\nhooks:\n  a: { on: CwdChanged, run: "true" }',
  );
  expect(problems(box)).toMatchObject([{ id: 'client-gap', hook: 'a', line: 3 }]);
});

describe('the repair plugin', () => {
  test('does not load in an untrusted folder, which session start keeps quiet about', () => {
    const box = healthy();
    expect(box.findings()).toMatchObject([
      { id: 'anchor-unloaded', severity: 'info', message: expect.stringContaining('untrusted') },
    ]);
    expect(start(box)).toBe('');
    expect(trusted(box).findings()).toEqual([]);
  });

  test('does not load from a subfolder, under disableAllHooks, or when it is turned off', () => {
    const box = trusted(healthy());
    expect(box.findings({ cwd: 'sub' })).toMatchObject([
      { id: 'subfolder-launch', message: expect.stringContaining('repair plugin') },
    ]);
    box.write({ '.claude/settings.local.json': { disableAllHooks: true } });
    expect(box.findings()).toMatchObject([{ id: 'hooks-disabled', message: expect.stringContaining('repair plugin') }]);
    box.write({ '.claude/settings.local.json': { enabledPlugins: { 'hookctl-project@skills-dir': false } } });
    expect(problemIds(box)).toEqual(['anchor-unloaded']);
  });

  test('is trusted in a worktree through the main checkout', () => {
    const box = trusted(healthy());
    box.git('init', '-q');
    box.git('add', '.');
    box.git('commit', '-qm', 'Start');
    box.git('worktree', 'add', '-q', '../tree');
    expect(box.findings({ cwd: '../tree' }).map(({ id }) => id)).toEqual(['baseline-unapplied']);
  });
});

test('a pin that a variable beats is reported', () => {
  const box = healthy('clients: { claude: { pins: { model: opus, env.DEBUG: null } } }');
  expect(problems(box, { env: { ANTHROPIC_MODEL: 'opus' } })).toEqual([]);
  expect(problemIds(box, { env: { ANTHROPIC_MODEL: 'haiku', DEBUG: '1' } })).toEqual([
    'pin-overridden',
    'pin-overridden',
  ]);
  box.write({ '~/.claude/settings.json': { env: { ANTHROPIC_MODEL: 'haiku' } } });
  expect(problems(box)).toMatchObject([{ id: 'pin-overridden', file: '~/.claude/settings.json', line: 3 }]);
});

test("a user's pin that the project's settings beat is reported", () => {
  const box = sandbox({
    '~/.config/hookctl/baseline.yaml': 'clients: { claude: { pins: { model: opus } } }',
    [SETTINGS]: { model: 'haiku' },
  });
  box.must('apply', '--user');
  expect(problems(box)).toMatchObject([{ id: 'pin-overridden', file: SETTINGS, line: 2 }]);
  expect(problems(box, '--user')).toEqual([]);
});

describe('hookctl itself', () => {
  test('is reported when the run script would not find it', () => {
    const box = healthy().write({ '~/.local/state/hookctl/location': `${process.execPath}\n/moved/away\n` });
    const env = { PATH: box.path('sub') };
    expect(problemIds(box, { env })).toEqual(['hookctl-unreachable']);
  });

  test('is reported when its entries outlive the baseline', () => {
    const box = sandbox().apply({});
    box.remove('.hookctl');
    expect(problemIds(box)).toEqual(['hookctl-unreachable']);
  });

  test('is reported when it cannot write its state', () => {
    const box = healthy();
    chmodSync(box.state, 0o500);
    const ids = problemIds(box);
    chmodSync(box.state, 0o700);
    expect(ids).toEqual(['state-unwritable']);
  });
});

test('files that a clone would lack, or could not run, are reported', () => {
  const box = healthy().write({ '.gitignore': '.claude/hooks/\n' });
  box.git('init', '-q');
  expect(problems(box)).toMatchObject([{ id: 'files-untracked', file: '.claude/hooks/guard.sh' }]);
  box.git('add', '--force', '--chmod=-x', '.claude/hooks/guard.sh');
  expect(problems(box)).toMatchObject([
    { id: 'script-not-executable', message: expect.stringContaining('not in git') },
  ]);
  box.write({ '.gitignore': '.claude/\n' });
  expect(box.findings()).toContainEqual(
    expect.objectContaining({ id: 'files-untracked', message: expect.stringContaining('worktree') }),
  );
});

test('doctor.ignore silences one finding, at session start too, and a misspelt id is reported', () => {
  const box = healthy(`doctor:
  ignore:
    - { id: unregistered-script, file: .claude/hooks/example-a.sh }
    - { id: unregistered-scirpt }
`).write({ '.claude/hooks/example-a.sh': '#!/bin/sh\n', '.claude/hooks/b.sh': '#!/bin/sh\n# Stop\n' });
  expect(problems(box)).toMatchObject([{ file: '.claude/hooks/b.sh' }, { id: 'ignore-unknown', line: 7 }]);
  expect(start(box)).not.toContain('example-a');
});

describe('never-ran', () => {
  const LATE = '  late: { on: PreToolUse, match: Bash, run: "true", standalone: true }\n';
  const recorded = (more) => healthy(more, { record: true });

  test('is a hook whose event reached hookctl, and which was not called', () => {
    const box = recorded(LATE);
    expect(problems(box)).toEqual([]);
    repeat(3, () => box.fire('PreToolUse', bash('ls')));
    expect(problems(box)).toMatchObject([
      { id: 'never-ran', hook: 'late', message: expect.stringContaining('3 Bash calls') },
    ]);
  });

  test('is not a direct hook, of whose runs hookctl hears nothing', () => {
    const box = healthy(`${LATE}  seen: { on: PreToolUse, run: "true", standalone: true, record: true }
  gate: { use: gate, with: { block: { command: ^deploy } } }\n`);
    repeat(3, () => box.fire('PreToolUse', bash('ls'), { command: `sh .hookctl/run claude PreToolUse` }));
    expect(problems(box)).toMatchObject([{ id: 'never-ran', hook: 'seen' }]);
  });

  test('is not a hook to which several chains are still on their way', async () => {
    const box = recorded(`  slow: { on: Notification, run: 'echo >> began; until [ -e go ]; do sleep 0.1; done' }
  next: { on: Notification, run: "true" }\n`);
    const calls = [1, 2, 3].map(() => finished(box.launch('Notification', { notification_type: 'idle_prompt' })));
    await until(() => box.exists('began') && box.read('began').length === 3);
    const found = problems(box);
    box.write({ go: '' });
    await Promise.all(calls);
    expect(found).toEqual([]);
  });

  test('is not a hook that is newer than the events, or that they did not match', () => {
    const box = recorded();
    repeat(2, () => box.fire('PreToolUse', bash('ls')));
    box.apply(HEALTHY + LATE);
    repeat(2, () => box.fire('PreToolUse', { tool_name: 'Edit' }));
    expect(problems(box)).toEqual([]);
  });
});
