// What doctor makes of Claude Code's transcripts. clients/real/claude/records.test.js has the same on real ones.
import { chmodSync, copyFileSync, rmSync, statSync, truncateSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { hookPath } from '../doctor/support.js';
import { fails, prints } from '../support/hook-transcript.js';
import { pluginFiles } from '../support/plugins.js';
import { BASELINE, bash, hooksOf, SETTINGS } from '../support/sandbox.js';
import { age, COMMAND, DAY_MS, found, project, SCRIPT, session, settled } from './support.js';

const FAILS = { after: [fails(COMMAND, 'cannot create logs/a.log: Directory nonexistent', { exitCode: 2 })] };
const failing = (box, ...args) => found(box, 'hook-failing', ...args);
const dayOf = (days) => new Date(Date.now() - days * DAY_MS).toISOString().slice(0, 10);

describe('hook-failing', () => {
  test('has the count, the first day and the error, over sessions and subagents', () => {
    const box = project();
    session(box, 9).uses(200, 'Bash', FAILS);
    session(box, 2, { id: 'main' }).uses(10, 'Edit', FAILS);
    session(box, 1, { id: 'main', agent: 'a1' }).uses(2, 'Read', FAILS);
    expect(box.findings()).toEqual([
      expect.objectContaining({
        id: 'hook-failing',
        severity: 'error',
        hook: 'a',
        file: SETTINGS,
        message: `The PostToolUse hook a.sh failed on PostToolUse in its last 212 runs, because it exited with code 2: cannot create logs/a.log: Directory nonexistent. It has failed since ${dayOf(9)}.`,
      }),
    ]);
    expect(box.findings('--ci')).toEqual([]);
  });

  test.each([
    ['a later silent run', (box) => session(box, 1).use('Bash')],
    ['an edit of its script', (box) => box.write({ [SCRIPT]: '#!/bin/sh\ntrue\n' })],
    ['another command', (box) => box.write({ [SETTINGS]: hooksOf({ PostToolUse: [`sh ${COMMAND}`] }) })],
    ['another field', (box) => box.write({ [SETTINGS]: hooksOf({ PostToolUse: [{ command: COMMAND, timeout: 9 }] }) })],
    ['its removal', (box) => box.write({ [SETTINGS]: {} })],
  ])('is cleared by %s', (_name, mend) => {
    const box = project();
    session(box, 2).uses(4, 'Bash', FAILS);
    expect(failing(box)).toHaveLength(1);
    mend(box);
    expect(failing(box)).toEqual([]);
  });

  test.each([
    ['an edit of another setting', (box) => box.edit(SETTINGS, (value) => Object.assign(value, { model: 'opus' }))],
    ['calls that it does not match', (box) => session(box, 1).uses(5, 'Read')],
    ['a call that was denied', (box) => session(box, 1).use('Bash', { denied: 'no' })],
    ['a session in a subfolder', (box) => session(box.write({ 'sub/a': '' }), 1, { cwd: box.path('sub') }).use('Bash')],
    ['init', (box) => box.hookctl('init')],
  ])('is not cleared by %s', (_name, change) => {
    const box = project('PostToolUse', { matcher: 'Bash' });
    session(box, 2).uses(4, 'Bash', FAILS);
    change(box);
    expect(failing(box)).toMatchObject([{ message: expect.stringContaining('last 4 runs') }]);
  });

  test('counts only what came after an edit in the same session', () => {
    const box = project();
    const transcript = session(box, 3).uses(7, 'Bash', FAILS);
    age(box, 2, SCRIPT);
    transcript.time += 2 * DAY_MS;
    transcript.uses(2, 'Bash', FAILS);
    expect(failing(box)).toMatchObject([{ severity: 'warning', message: expect.stringContaining('last 2 runs') }]);
  });

  test('is cleared by chmod, which leaves the time of the last edit', async () => {
    const box = project();
    chmodSync(box.path(SCRIPT), 0o644);
    session(box).uses(3, 'Bash', { after: [fails(COMMAND, `sh: 1: ${box.path(SCRIPT)}: Permission denied`)] });
    expect(failing(box)).toHaveLength(1);
    // The transcript's clock can be some milliseconds ahead of the disk's.
    await vi.waitFor(() => {
      chmodSync(box.path(SCRIPT), 0o755);
      expect(box.findings()).toEqual([]);
    });
  });

  test('reports a hook that fails now and then, until it has gone long without', () => {
    const box = project();
    const transcript = session(box, 2);
    for (let round = 0; round < 6; round++) transcript.use('Bash', FAILS).uses(3, 'Bash');
    expect(failing(box)).toMatchObject([
      { severity: 'warning', message: expect.stringContaining('6 of about 24 runs') },
    ]);
    transcript.uses(10, 'Bash');
    expect(failing(box)).toEqual([]);
  });

  test.each([
    [
      'the client',
      (box) =>
        (
          (transcript) => (isBad) =>
            transcript.use('Bash', isBad ? FAILS : {})
        )(session(box, 1)),
    ],
    [
      'hookctl',
      (box) => {
        box.apply({ record: true, hooks: { b: { on: 'Stop', run: '! grep -q BAD' } } });
        return (isBad) => box.fire('Stop', { last_assistant_message: isBad ? 'BAD' : '' });
      },
    ],
  ])('one good run does not hide a hook that %s runs, and that has failed again before', (_who, prepare) => {
    const box = project();
    const call = prepare(box);
    for (const isBad of [1, 1, 1, 0, 1, 1, 1, 0]) call(isBad);
    expect(failing(box)).toMatchObject([{ message: expect.stringContaining('6 of about 8 runs') }]);
    for (const isBad of [0, 0, 0]) call(isBad);
    expect(failing(box)).toEqual([]);
  });

  test('is cleared by an edit of a module that the script loads', () => {
    const command = `python3 ${hookPath('a.py')}`;
    const box = settled({
      [SETTINGS]: hooksOf({ PostToolUse: [command] }),
      '.claude/hooks/a.py': 'import helper\n',
      '.claude/hooks/helper.py': 'x\n',
    });
    session(box, 1).uses(3, 'Bash', { after: [fails(command, 'No stderr output', { stdout: 'NameError: x' })] });
    expect(failing(box)[0].message).toContain('NameError: x');
    expect(failing(box.write({ '.claude/hooks/helper.py': 'x = 1\n' }))).toEqual([]);
  });

  test('lasts when hookctl takes the hook on, until it has run it', () => {
    const box = project();
    session(box, 1).uses(3, 'Bash', FAILS);
    box.hookctl('init');
    box.write({ [BASELINE]: `${box.read(BASELINE)}record: true\n` }).must('apply');
    expect(failing(box)).toMatchObject([{ hook: 'a', severity: 'error' }]);
    box.fire('PostToolUse', bash('ls'));
    expect(failing(box)).toEqual([]);
  });

  test("counts the sessions of the client's own worktrees, also once they are gone", () => {
    const box = project();
    session(box, 1, { cwd: box.path('.claude/worktrees/topic') }).uses(3, 'Bash', FAILS);
    expect(failing(box)).toMatchObject([{ severity: 'error' }]);
    expect(box.runs()).toHaveLength(3);
  });

  test("in a plugin's repository, has the runs under --plugin-dir", () => {
    const command = '"${CLAUDE_PLUGIN_ROOT}"/crash.sh';
    const box = settled({ ...pluginFiles('kit', { PostToolUse: [command] }, '.'), 'crash.sh': '#!/bin/sh\n' });
    session(box, 1).uses(3, 'Bash', { after: [fails(command)] });
    expect(failing(box)).toMatchObject([{ hook: 'crash', file: 'hooks/hooks.json' }]);
    expect(JSON.parse(box.must('list', '--json').stdout).hooks).toMatchObject([{ id: 'crash', runs: 3 }]);
  });

  test('a program that cannot start is recorded once a session, and the later calls are no good runs', () => {
    const box = project();
    const after = [fails(COMMAND, 'Error occurred while executing hook command: ENOENT')];
    session(box, 2).use('Bash', { after }).uses(5, 'Bash');
    expect(failing(box)).toHaveLength(1);
    session(box, 1).use('Bash');
    expect(failing(box)).toEqual([]);
  });

  test('a timeout counts until the limit is raised, and a cancelled hook does not', () => {
    const cancelled = { type: 'hook_cancelled', command: COMMAND, durationMs: 1010 };
    const [box, raised, aborted] = [1, 5, 1].map((timeout) => project('PreToolUse', { timeout }));
    for (const each of [box, raised])
      session(each, 1).uses(3, 'Bash', { before: [{ ...cancelled, timedOut: true, timeoutMs: 1000 }] });
    session(aborted, 1).uses(3, 'Bash', { before: [cancelled] });
    expect(failing(box)).toMatchObject([{ message: expect.stringContaining('because it timed out') }]);
    expect([failing(raised), failing(aborted)]).toEqual([[], []]);
  });

  test('a block is no failure, unless the script is missing', () => {
    const box = project('PreToolUse');
    const transcript = session(box, 1).uses(3, 'Bash', { denied: `[${COMMAND}]: not on main\n` });
    expect(box.findings()).toEqual([]);
    transcript.uses(3, 'Bash', { denied: `[${COMMAND}]: python3: can't open file 'b.py': No such file\n` });
    expect(failing(box)).toMatchObject([{ severity: 'error', message: expect.stringContaining('script is missing') }]);
  });

  test("a fork's copy of a session counts once", () => {
    const box = project();
    const { path } = session(box, 1).uses(4, 'Bash', FAILS);
    copyFileSync(path, path.replace('.jsonl', '-fork.jsonl'));
    expect(failing(box)[0].message).toContain('last 4 runs');
    expect(box.runs()).toHaveLength(4);
  });

  test("one of the user's hooks is judged on every project, and on this one by itself", () => {
    const command = '~/.claude/hooks/u.sh';
    const box = settled({ '~/.claude/settings.json': hooksOf({ PostToolUse: [command] }), [command]: '#!/bin/sh\n' });
    const other = box.sibling('other');
    session(other, 3).uses(3, 'Bash', { after: [fails(command)] });
    expect([failing(box), failing(box, '--user')]).toMatchObject([[{ hook: 'u' }], [{ hook: 'u' }]]);
    session(box, 2).uses(9, 'Bash');
    expect([failing(box).length, failing(other).length]).toEqual([0, 1]);
  });

  test("another project's hook with the same command is not this one's", () => {
    const box = project();
    session(box.sibling('project-two'), 1).uses(3, 'Bash', FAILS);
    expect(box.findings()).toEqual([]);
  });
});

describe('a record that fits several hooks', () => {
  const RUN = '"${CLAUDE_PLUGIN_ROOT}/run.sh"';
  const twoPlugins = () =>
    settled({
      ...pluginFiles('one', { PostToolUse: [RUN] }),
      ...pluginFiles('two', { PostToolUse: [RUN] }),
      '~/.claude/skills/one/run.sh': '#!/bin/sh\n',
      '~/.claude/skills/two/run.sh': '#!/bin/sh\n',
    });

  test('names them all, and blames none', () => {
    const box = twoPlugins();
    session(box, 1).uses(3, 'Bash', { after: [fails(RUN)] });
    const [finding, ...others] = failing(box);
    expect(others).toEqual([]);
    expect(finding.message).toMatch(/^One of the hooks "run-sh" \(.*one.*\), "run-sh-two" \(.*two.*\) failed/);
    expect([finding.hook, finding.file, finding.severity]).toEqual([undefined, undefined, 'warning']);
    expect(box.runs()[0]).toMatchObject({ hook: null, candidates: ['run-sh', 'run-sh-two'] });
  });

  test.each([
    ['the ending', () => fails(RUN, 'No stderr output', { ending: 'Hook [run.sh, two plugin] exited with code 1' })],
    ['a path in the error', (box) => fails(RUN, `${box.path('~/.claude/skills/two/run.sh')}: 2: jq: not found`)],
  ])('is told by %s', (_name, record) => {
    const box = twoPlugins();
    session(box, 1).uses(3, 'Bash', { after: [record(box)] });
    expect(failing(box)).toMatchObject([{ hook: 'run-sh-two', severity: 'error' }]);
    box.remove('~/.claude/skills/two');
    expect(failing(box)).toEqual([]);
  });

  test('does not go to the hook that is left when the other has gone', () => {
    const local = '.claude/settings.local.json';
    const timed = (command) => hooksOf({ PostToolUse: [{ command, timeout: 1 }] });
    for (const [box, record, gone] of [
      [twoPlugins(), fails(RUN), '~/.claude/skills/two'],
      [settled({ [SETTINGS]: timed('date'), [local]: timed('pwd') }), { type: 'hook_cancelled' }, local],
    ]) {
      session(box, 1).uses(3, 'Bash', { after: [record], laterMs: 1100 });
      expect(failing(box)).toHaveLength(1);
      box.remove(gone);
      expect(failing(box)).toEqual([]);
    }
  });

  test.each([
    ['a timeout', { type: 'hook_cancelled' }, { timeout: 2 }],
    ['an async failure', { type: 'async_hook_response', exitCode: 1, stderr: 'late' }, { async: true }],
  ])('%s after a tool has no command, and goes to the only hook that can have it', (_name, record, fields) => {
    const settings = (...more) => hooksOf({ PostToolUse: ['true', { command: 'date', ...fields }, ...more] });
    const [one, two] = [settings(), settings({ command: 'pwd', ...fields })].map((value) =>
      settled({ [SETTINGS]: value }),
    );
    for (const box of [one, two]) session(box, 1).uses(3, 'Bash', { after: [record], laterMs: 2100 });
    expect(failing(one)).toMatchObject([{ hook: 'date' }]);
    expect(failing(two)).toMatchObject([{ message: expect.stringMatching(/^One of the hooks "date" .*"pwd"/) }]);
    // The one that is left need not be the one that failed.
    expect(failing(two.write({ [SETTINGS]: settings() }))).toEqual([]);
  });

  test('a status message stands for the command', () => {
    const box = project('PostToolUse', { statusMessage: 'Checking' });
    session(box, 1).use('Bash', { after: [fails('Checking')] });
    expect(failing(box)).toMatchObject([{ hook: 'a' }]);
    box.write({ [SETTINGS]: hooksOf({ PostToolUse: [{ command: 'date', statusMessage: 'Checking' }] }) });
    expect(failing(box)).toEqual([]);
  });
});

describe('reply-ignored', () => {
  const said = (event, stdout, stderr = '') => {
    const box = project(event);
    session(box, 1).hook(event, prints(COMMAND, stdout, { stderr }));
    return box;
  };

  test.each([
    ['PostToolUse', 'Remember to run the tests\n', '', 'Remember to run the tests'],
    ['PreToolUse', 'This file belongs to the billing team\n', '', 'billing team'],
    ['PreToolUse', '', 'WARNING: that touches production\n', 'on stderr and exited 0'],
    ['PostToolUse', 'Warning: you must run npm install\n', '', 'npm install'],
    ['Stop', 'You must update the changelog\n', '', 'reaches neither'],
    ['PostToolUse', '{"additionalContext":"x"}', '', 'ignored outside hookSpecificOutput'],
    ['PreToolUse', '{"message":"x"}', '', '"message" is no field'],
  ])('%s, %j, %j', (event, stdout, stderr, words) => {
    const box = said(event, stdout, stderr);
    expect(box.findings()).toMatchObject([{ id: 'reply-ignored', hook: 'a', message: expect.stringContaining(words) }]);
    expect(box.write({ [SCRIPT]: '#!/bin/sh\n' }).findings()).toEqual([]);
  });

  test.each([
    ['SessionStart', 'Remember to run the tests\n', ''],
    ['PostToolUse', '{"systemMessage":"Remember to run the tests"}', 'warning: slow disk'],
    ['PostToolUse', 'src/a.js 12ms\n', ''],
    ['PostToolUse', '', '(node:1) [DEP0005] DeprecationWarning: Please use Buffer.alloc() instead.\n'],
    ['PostToolUse', '', 'npm warn config production Use --omit=dev instead.\n'],
    ['PostToolUse', 'All of the checks have passed\n', ''],
    ['PreToolUse', '', 'guard: looking at the command now\n'],
  ])('not for %s, %j, %j', (event, stdout, stderr) => {
    expect(said(event, stdout, stderr).findings()).toEqual([]);
  });
});

describe('slow-chain', () => {
  test('names a Stop hook by its median, and not its quick neighbour or one slow run', () => {
    const box = settled({ [SETTINGS]: hooksOf({ Stop: ['date', 'pwd'] }) });
    const transcript = session(box, 1);
    for (const ms of [9000, 20, 30, 20]) transcript.stop({ date: 3200, pwd: ms });
    expect(box.findings()).toMatchObject([
      {
        id: 'slow-chain',
        severity: 'warning',
        hook: 'date',
        message: expect.stringContaining('adds 3.2 s to each turn'),
      },
    ]);
  });

  test('not for a hook that is slow only on the few calls on which it prints', () => {
    const box = project();
    const transcript = session(box, 1);
    const after = [prints(COMMAND, 'ok', { durationMs: 4000 })];
    for (let round = 0; round < 4; round++) transcript.use('Bash', { after }).uses(9, 'Bash');
    expect(box.findings()).toEqual([]);
    transcript.uses(15, 'Bash', { after });
    expect(box.findings()).toMatchObject([{ message: expect.stringContaining('adds 4 s to each Bash call') }]);
  });
});

describe('matcher-dead', () => {
  const CALLED = 'mcp__plugin_acme_github__create_issue';
  const after = (matcher, calls = 3) => {
    const box = project('PreToolUse', { matcher });
    session(box, 1).offers(CALLED, 'mcp__db__drop_table').use(CALLED).uses(calls, 'Bash');
    return box.findings();
  };

  test.each([
    'mcp__github__create_issue',
    'mcp__github__.*',
    'mcp__plugin_acme_githb__.*',
    'mcp__plugin_acme_github__createIssue',
  ])('%s is shown the name that was called', (matcher) => {
    const message = expect.stringMatching(`none of the 4 tool calls since ${dayOf(1)}.*"${CALLED}"`);
    expect(after(matcher)).toMatchObject([{ id: 'matcher-dead', severity: 'warning', message }]);
  });

  test('a tool that no session had is a note, and so is one that exists after many calls', () => {
    expect(after('mcp__jira__.*')).toMatchObject([{ id: 'matcher-dead', severity: 'info' }]);
    expect(after('WebFetch', 60)).toMatchObject([{ id: 'matcher-dead', severity: 'info' }]);
  });

  test.each(['mcp__db__drop_table', 'Edit|Write', 'mcp__.*github.*'])('not for %s', (matcher) => {
    expect(after(matcher)).toEqual([]);
  });

  test('not for a hook that was added since', () => {
    const box = project();
    session(box, 1).uses(60, 'Bash');
    expect(box.write({ [SETTINGS]: hooksOf({ PostToolUse: [COMMAND] }, 'WebFetch') }).findings()).toEqual([]);
  });
});

describe('output-missing, without an expect', () => {
  const script = 'cat >> "$CLAUDE_PROJECT_DIR/.claude/usage.jsonl" 2>/dev/null || true';

  test('holds once the event has occurred, until the file appears', () => {
    const box = project('PostToolUse', { matcher: 'Edit', script });
    const transcript = session(box, 1).use('Bash');
    expect(box.findings()).toEqual([]);
    transcript.uses(3, 'Edit');
    expect(box.findings()).toMatchObject([
      {
        id: 'output-missing',
        file: SCRIPT,
        line: 2,
        message: expect.stringContaining('write .claude/usage.jsonl on every run. It has run about 3 times'),
        fix: expect.stringContaining('expect: { file: ".claude/usage.jsonl" }'),
      },
    ]);
    expect(box.write({ '.claude/usage.jsonl': '{}\n' }).findings()).toEqual([]);
  });

  test.each([SCRIPT, SETTINGS])('not when %s is newer than the runs', (file) => {
    const box = project('PostToolUse', { script });
    session(box, 2).uses(3, 'Edit');
    expect(age(box, 1, file).findings()).toEqual([]);
  });

  test('not for a relative path that appeared where the agent had gone', () => {
    const box = project('PostToolUse', { script: 'date >> calls.log' });
    const transcript = session(box, 1);
    transcript.common.cwd = box.path('sub');
    transcript.use('Bash');
    expect(found(box, 'output-missing')).toHaveLength(1);
    expect(found(box.write({ 'sub/calls.log': 'x' }), 'output-missing')).toEqual([]);
  });

  test('for an empty file, unless it was emptied after the last run', () => {
    const box = project('PostToolUse', { script });
    session(box, 1).uses(3, 'Edit');
    expect(box.write({ '.claude/usage.jsonl': '' }).findings()).toEqual([]);
    expect(found(age(box, 2, '.claude/usage.jsonl'), 'output-missing')).toHaveLength(1);
  });

  test('not for a trace that wrap-up takes away', () => {
    const box = settled({ [SCRIPT]: '#!/bin/sh\ndate > "$CLAUDE_PROJECT_DIR/summary.txt"\n' });
    const wrap = { use: 'wrap-up', with: { traces: 'summary.txt' } };
    box.apply({ record: true, hooks: { sum: { on: 'Stop', run: SCRIPT }, wrap } }).fire('Stop');
    expect([box.exists('summary.txt'), found(box, 'output-missing')]).toEqual([false, []]);
  });

  test('not beside hook-failing, which has the cause', () => {
    const box = project('PostToolUse', { script });
    session(box, 1).uses(3, 'Edit', FAILS);
    expect(box.findings().map(({ id }) => id)).toEqual(['hook-failing']);
  });

  test('on SessionEnd, which leaves no record, once a later session has begun', () => {
    const box = project('SessionEnd', { script });
    session(box, 2);
    expect(box.findings()).toEqual([]);
    session(box, 1);
    expect(found(box, 'output-missing')).toHaveLength(1);
  });

  test('for a hook that hookctl runs, by the ledger', () => {
    const box = settled({ [SCRIPT]: `#!/bin/sh\n${script.replace('.claude', 'logs')}\n` });
    box.apply({ record: true, hooks: { usage: { on: 'Stop', run: SCRIPT } } });
    expect(found(box, 'output-missing')).toEqual([]);
    box.fire('Stop');
    expect(found(box, 'output-missing')).toMatchObject([{ hook: 'usage' }]);
  });
});

describe('the reading', () => {
  test('skips damaged, unknown and overlong lines, and takes a half-written one when it is whole', () => {
    const box = project();
    const transcript = session(box, 1).use('Bash', FAILS);
    const odd = [
      { type: 'attachment', attachment: { type: 'hook_new', hookEvent: 7 } },
      { message: 3 },
      { type: 'user' },
    ];
    for (const line of odd) transcript.add(line);
    transcript.raw(`{"broken\n\0\xff\n[]\n${'x'.repeat(20e6)}\n`).uses(2, 'Bash', FAILS);
    const whole = box.read(transcript.path);
    truncateSync(transcript.path, statSync(transcript.path).size - 40);
    expect(box.runs()).toHaveLength(2);
    box.findings();
    transcript.raw(whole.slice(-40));
    expect(failing(box)[0].message).toContain('last 3 runs');
  });

  test('goes on from where it was, and begins again after a transcript was replaced or deleted', () => {
    const box = project();
    const transcript = session(box, 2).uses(5, 'Bash', FAILS);
    box.findings();
    // Lines that were read are not read again.
    box.write({ [transcript.path]: box.read(transcript.path).replaceAll('a.sh', 'b.sh') });
    transcript.uses(2, 'Bash', FAILS);
    expect(failing(box)[0].message).toContain('last 7 runs');
    truncateSync(transcript.path);
    transcript.uses(3, 'Bash', FAILS);
    expect(failing(box)[0].message).toContain('last 3 runs');
    rmSync(transcript.path);
    expect(box.findings()).toEqual([]);
    expect(Object.keys(box.snapshot('~/.local')).filter((path) => path.includes('/records-'))).toEqual([]);
  });

  test('stores no prompt, input, output or command, and masks errors', () => {
    const token = `ghp_${'a1B2'.repeat(9)}`;
    const command = `${hookPath('a.sh')} private-argument`;
    const box = project('PostToolUse', { command });
    session(box, 1)
      .prompt('private-prompt')
      .use('Bash', {
        input: { command: 'private-input' },
        output: 'private-result',
        denied: `[${command}]: private-reason`,
      })
      .use('Bash', { after: [prints(command, 'Remember the private-output')] })
      .use('Bash', { after: [fails(command, `bad token ${token}`)] })
      .hook('Stop', prints(command, 'private-stop'));
    expect(failing(box)[0].message).toContain('bad token <secret>');
    const stored = JSON.stringify(box.snapshot('~/.local'));
    expect(stored).toContain('PostToolUse');
    expect(stored).not.toMatch(/private-|ghp_|bad token/);
  });

  test.each([
    [
      'is damaged',
      (box) =>
        box.write(Object.fromEntries(Object.keys(box.snapshot('~/.local')).map((path) => [path, '{"format":1']))),
    ],
    ['cannot be written', (box) => box.remove('~/.local') ?? box.write({ '~/.local': '' })],
  ])('gives the same when its cache %s', (_name, spoil) => {
    const box = project();
    session(box, 1).uses(3, 'Bash', FAILS);
    const before = failing(box);
    spoil(box);
    expect(before).toHaveLength(1);
    expect(failing(box)).toEqual(before);
  });
});
