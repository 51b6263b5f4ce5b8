// list, log and why, on Claude Code's transcripts.
import { once } from 'node:events';
import { describe, expect, test, vi } from 'vitest';
import { fails, prints } from '../support/hook-transcript.js';
import { applyUser } from '../support/plugins.js';
import { bash, HOOKCTL, hooksOf, SETTINGS } from '../support/sandbox.js';
import { age, COMMAND, project, SCRIPT, session, settled } from './support.js';

const listed = (box, ...args) => JSON.parse(box.must('list', '--json', ...args).stdout).hooks;

describe('list', () => {
  test('infers silent runs from the events and the matcher, with no baseline and after init', () => {
    const box = project('PostToolUse', { matcher: 'Edit' });
    age(box, 2, session(box, 2).uses(9, 'Edit').uses(4, 'Bash').path);
    session(box, 1).use('Edit').prompt('More.').uses(2, 'Edit');
    const counts = { id: 'a', runs: 12, runsInferred: true, runsThisTurn: 2, lastOutcome: 'ok', runsFrom: 'client' };
    expect(listed(box)).toMatchObject([counts]);
    expect(box.must('list').stdout).toMatch(/ a +project +Edit +~2 +~12 +1 d ago/);
    box.must('init');
    expect(listed(box)).toMatchObject([counts]);
  });

  test('counts a Stop hook exactly, with its time', () => {
    const box = project('Stop');
    session(box, 1, { id: 'first' }).stop({ [COMMAND]: 40 }, [prints(COMMAND, 'x', { durationMs: 40 })]);
    session(box, 0.5)
      .stop({ [COMMAND]: 40 })
      .stop({ [COMMAND]: 40 });
    expect(listed(box, '--session', 'fir')).toMatchObject([
      { runs: 3, runsInferred: false, medianMs: 40, runsThisTurn: 1 },
    ]);
  });

  test('gives a hook that was just added none of the earlier calls', () => {
    const box = project();
    session(box, 1).uses(5, 'Bash');
    listed(box);
    box.write({ [SETTINGS]: hooksOf({ PostToolUse: [COMMAND, `${COMMAND} again`] }) });
    expect(listed(box).map(({ runs }) => runs)).toEqual([5, 0]);
  });

  test('says where a client records nothing', () => {
    const box = settled({ '.gemini/settings.json': hooksOf({ AfterTool: ['date'] }) });
    expect(listed(box)).toMatchObject([{ runsFrom: null, runsInferred: false }]);
    expect(box.must('list').stdout).toMatch(/not counted[\s\S]*Gemini CLI.*record: true/);
    expect(box.must('log').stderr).toMatch(/Gemini CLI records no run.*"date"[\s\S]*record: true/);
  });
});

describe('log', () => {
  test("shows the client's records under the ids of list, and their output only when asked", () => {
    const box = project('PreToolUse');
    const token = `ghp_${'a1B2'.repeat(9)}`;
    session(box, 1, { id: 'abc' })
      .use('Bash', { before: [prints(COMMAND, `got ${token}`, { stderr: 'no \x1b[2Jmatch' })] })
      .use('Bash', { before: [fails(COMMAND)] })
      .use('Bash', { denied: `[${COMMAND}]: no` });
    const common = { session: 'abc', client: 'claude', event: 'PreToolUse', hook: listed(box)[0].id, from: 'client' };
    expect(box.runs().map(({ time, ...row }) => row)).toEqual([
      { ...common, outcome: 'ok', ms: 12 },
      { ...common, outcome: 'failed', ms: 12, error: 'it exited with code 1', stderr: 'boom' },
      { ...common, outcome: 'blocked', ms: null },
    ]);
    expect(box.runs('--output')[0]).toMatchObject({ stdout: 'got <secret>', stderr: 'no \x1b[2Jmatch' });
    const { stdout } = box.must('log', '--output', '--hook', 'a', '--session', 'ab');
    expect(stdout).toMatch(/stdout +got <secret>\n +stderr +no .*match/);
    expect(stdout).not.toContain('\x1b');
    expect([box.runs('--hook', 'b'), box.runs('--session', 'x')]).toEqual([[], []]);
  });

  test('has a run once that the ledger has too, with what it printed', () => {
    const box = settled({ [SCRIPT]: '#!/bin/sh\ngrep -q rm && { echo no >&2; exit 2; }\necho looked >&2\n' });
    box.apply({ record: true, hooks: { guard: { on: 'PreToolUse', run: SCRIPT } } });
    const transcript = session(box, 0, { id: 'session-1' });
    const { stderr } = box.fire('PreToolUse', bash('ls'));
    transcript.hook('PreToolUse', prints(box.entry('PreToolUse'), '', { stderr }), { subject: 'Bash' });
    const { reply } = box.fire('PreToolUse', bash('rm a'));
    transcript.use('Bash', { denied: reply.hookSpecificOutput.permissionDecisionReason });
    expect(box.runs('--output')).toMatchObject([
      { hook: 'guard', from: 'ledger', outcome: 'ok', stderr: 'looked\n' },
      { hook: 'guard', from: 'ledger', outcome: 'blocked' },
    ]);
    expect(JSON.stringify(box.snapshot(box.state))).not.toContain('looked');
  });

  test("in a project has the runs that the user's hooks had there, and --user has them all", () => {
    const box = applyUser(settled({}), { record: true, hooks: { mine: { on: 'Stop', run: 'true' } } });
    const other = box.sibling('other');
    const file = '~/.claude/settings.json';
    box.occur('Stop', { session_id: 'here' }, { file });
    other.occur('Stop', { session_id: 'there' }, { file });
    expect(box.runs().map((run) => run.session)).toEqual(['here']);
    expect(box.runs('--user').map((run) => run.session)).toEqual(['here', 'there']);
  });

  test('follows a transcript', async () => {
    const box = project();
    const transcript = session(box).use('Bash', { after: [fails(COMMAND, 'first')] });
    const child = box.spawn(process.execPath, [HOOKCTL, 'log', '--follow']);
    let printed = String(await once(child.stdout, 'data'));
    child.stdout.on('data', (text) => (printed += text));
    transcript.use('Bash', { after: [fails(COMMAND, 'second')] });
    session(box).use('Bash', { after: [fails(COMMAND, 'third')] });
    await vi.waitFor(() => expect(printed.match(/first|second|third/g)).toEqual(['first', 'second', 'third']), 30_000);
  });
});

describe('why', () => {
  test('explains a block with no baseline, and saves it as a case', () => {
    const box = project('PreToolUse', { script: 'grep -q force && { echo "no force" >&2; exit 2; }; exit 0' });
    session(box, 1).use('Bash', { input: { command: 'git push --force' }, denied: `[${COMMAND}]: no force\n` });
    expect(JSON.parse(box.must('why', '--json').stdout).blocks).toMatchObject([
      {
        hook: 'a',
        from: 'client',
        outcome: 'blocked',
        reason: 'no force',
        file: SETTINGS,
        input: { command: 'git push --force' },
      },
    ]);
    box.must('why', '--save', 'no force');
    expect(box.must('test', '--cases').stdout).toContain('all passed');
  });

  test('blames none of several hooks for a denial that names no command', () => {
    const box = settled({ [SETTINGS]: hooksOf({ PreToolUse: ['date', 'pwd'] }) });
    session(box, 1, { id: 'abc' }).use('Bash', { denied: '[policy]: not today' });
    expect(box.must('why').stdout).toMatch(
      /^date or pwd +blocked[\s\S]*\[policy\]: not today[\s\S]*does not say which/,
    );
    expect(box.must('why', '--session', 'abc').stdout).toMatch(/PreToolUse Bash\n +date or pwd +blocked/);
    expect(box.hookctl('why', '--save', 'x')).toMatchObject({ code: 2, stderr: expect.stringContaining('which hook') });
  });
});
