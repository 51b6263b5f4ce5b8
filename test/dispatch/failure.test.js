import { lstatSync, readdirSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { isRunning } from '../support/processes.js';
import { RESIDENT_MODE } from '../support/resident.js';
import { BASELINE, bash, finished, recording } from '../support/sandbox.js';

const one = (spec) => recording().apply({ hooks: { it: { on: 'PreToolUse', ...spec } } });
const decision = ({ reply }) => reply.hookSpecificOutput?.permissionDecision;
const soon = (check) => vi.waitFor(check, { timeout: 30_000, interval: 50 });

describe('a hook that fails', () => {
  const FAILURES = [
    ['crashes', { run: 'echo it broke >&2; exit 7' }, 'failed', 'code 7: it broke'],
    ['is missing', { run: 'hooks/gone.sh' }, 'failed', 'code 127'],
    ['cannot start', { run: ['hooks/gone.sh'] }, 'failed', 'could not start'],
    ['is killed', { run: 'kill -9 $$' }, 'failed', 'SIGKILL'],
    ['hangs', { run: 'sleep 600', timeout: '200ms' }, 'timeout', 'timed out after 200 ms'],
  ];

  test.each(FAILURES)('and %s is reported by id, and denies only if it fails closed', (_, spec, outcome, why) => {
    const open = one(spec);
    const result = open.fire('PreToolUse', bash('ls'));
    expect(result.reply).toEqual({ systemMessage: expect.stringMatching(new RegExp(`"it" failed.*${why}`)) });
    expect(open.runs()).toMatchObject([{ outcome }]);
    expect(decision(one({ ...spec, onFailure: 'block' }).fire('PreToolUse', bash('ls')))).toBe('deny');
  });

  test('and floods stdout is cut short by hookctl, so it denies the call that it guards and nothing else', () => {
    const { reply } = one({ run: 'yes' }).fire('PreToolUse', bash('ls'));
    expect(reply.hookSpecificOutput.permissionDecisionReason).toMatch(/"it" failed.*over 8 MB/);
    const afterwards = one({ on: 'PostToolUse', run: 'yes' }).fire('PostToolUse', bash('ls'));
    expect(afterwards.reply).toEqual({ systemMessage: expect.stringContaining('over 8 MB') });
  });

  test('never blocks a Stop', () => {
    const { code, reply } = one({ on: 'Stop', run: 'exit 1', onFailure: 'block' }).fire('Stop');
    expect({ code, fields: Object.keys(reply) }).toEqual({ code: 0, fields: ['systemMessage'] });
  });

  test('cannot steer the terminal through its stderr', () => {
    const box = one({ run: 'printf "\\033[2Jgone" >&2; exit 1' });
    expect(box.fire('PreToolUse', bash('ls')).reply.systemMessage).toContain('\\x1b[2Jgone');
    expect(box.must('log').stdout).toContain('\\x1b[2Jgone');
  });
});

describe('an unruly hook', () => {
  test('loses its whole process group on timeout, even children that ignore SIGTERM', async () => {
    const box = one({ run: 'trap "" TERM; sleep 600 & echo $! > child; wait', timeout: 2 });
    box.fire('PreToolUse', bash('ls'));
    await soon(() => expect(isRunning(box.read('child').trim())).toBe(false));
  });

  test('may leave a background child, which lives on and holds nothing up', () => {
    const box = one({ run: 'sleep 600 & echo $! > child; echo no >&2; exit 2' });
    const result = box.fire('PreToolUse', bash('ls'));
    const child = Number(box.read('child'));
    expect([decision(result), isRunning(child)]).toEqual(['deny', true]);
    process.kill(child);
  });

  test('may print binary, or flood stderr', () => {
    const box = recording().apply({
      hooks: {
        binary: { on: 'UserPromptSubmit', run: 'printf "\\377\\376\\0ok"' },
        noisy: { on: 'UserPromptSubmit', run: 'yes | head -c 30000000 >&2' },
      },
    });
    expect(box.fire('UserPromptSubmit').reply.hookSpecificOutput.additionalContext).toBe('\ufffd\ufffd\0ok');
    expect(box.runs().map(({ outcome }) => outcome)).toEqual(['ok', 'ok']);
  });

  test('may ignore a 20 MB input, which the next hook still gets whole', () => {
    const box = recording().apply({
      hooks: { deaf: { on: 'Stop', run: 'true' }, reader: { on: 'Stop', run: 'wc -c > size' } },
    });
    const input = `${JSON.stringify({ session_id: 's', text: 'x'.repeat(20_000_000) })}\n`;
    expect(box.fire('Stop', {}, { input })).toMatchObject({ code: 0, stdout: '' });
    expect(Number(box.read('size'))).toBe(input.length);
  });

  test.each([
    ['matcher', { match: '^(a+)+$', run: 'true' }, /took over 2 s/],
    ['matcher without a group', { match: '^a*a*a*a*a*a*a*a*a*a*a*a*a*a*$', run: 'true' }, /took over 2 s/],
    ['expectation', { run: `echo ${'a'.repeat(60)}!`, expect: { output: '^(a+)+$' } }, /^$/],
  ])('with a slow regex as its %s cannot hang the call', (_, spec, message) => {
    const { code, reply } = one(spec).fire('PreToolUse', { tool_name: `${'a'.repeat(60)}!` });
    expect(code).toBe(0);
    expect(reply.systemMessage ?? '').toMatch(message);
  });
});

test('on SIGTERM the running hook ends, the rest are dropped, and cleanup hooks run in order', async () => {
  const box = recording().apply(`
hooks:
  slow: { on: Stop, run: echo $PPID > dispatcher; echo $$ > slow; sleep 600 }
  dropped: { on: Stop, run: echo dropped >> order.log }
  first: { on: Stop, run: sleep 0.3; grep -q session-1 && echo first >> order.log, cleanup: true }
  second: { on: Stop, run: echo second >> order.log, cleanup: true }
`);
  // The client signals the entry's process group, which holds the dispatcher unless that is a resident.
  const entry = box.launch('Stop', {}, 'exec sh .hookctl/run claude Stop');
  const ended = finished(entry);
  await soon(() => expect(box.lines('slow')).toHaveLength(1));
  process.kill(RESIDENT_MODE ? entry.pid : Number(box.read('dispatcher')), 'SIGTERM');
  await ended;

  await soon(() =>
    expect(box.runs().map(({ hook, outcome }) => `${hook} ${outcome}`)).toEqual([
      'slow timeout',
      'first ok',
      'second ok',
    ]),
  );
  expect(box.lines('order.log')).toEqual(['first', 'second']);
  expect(isRunning(box.read('slow').trim())).toBe(false);
});

test.each(['SIGTERM', 'SIGINT'])(
  'on %s during a cleanup hook, it is not started again, and a denial stands',
  async (signal) => {
    const box = recording({}, { resident: false }).apply(`
hooks:
  guard: { on: PreToolUse, run: 'echo No. >&2; exit 2' }
  first: { on: PreToolUse, run: echo $PPID > dispatcher; echo first >> order.log; sleep 600, cleanup: true }
  second: { on: PreToolUse, run: echo second >> order.log, cleanup: true }
`);
    const entry = box.launch('PreToolUse', bash('ls'), 'exec sh .hookctl/run claude PreToolUse');
    const ended = finished(entry);
    await soon(() => expect(box.lines('order.log')).toEqual(['first']));
    process.kill(Number(box.read('dispatcher')), signal);
    expect((await ended).stdout).toContain('"permissionDecision":"deny"');
    await soon(() => expect(box.lines('order.log')).toEqual(['first', 'second']));
  },
);

describe("hookctl's own trouble", () => {
  const MIXED = `
hooks:
  guard: { on: PreToolUse, match: Bash, run: '! grep -q push || exit 2', onFailure: block }
  audit: { on: [PreToolUse, Stop], run: echo ran >> audit.log, expect: { file: audit.log } }
`;

  test.each(['not json', '', '[1]', '{"tool_name":'])(
    'the payload %j is reported, and only a fail-closed hook denies',
    (input) => {
      const box = recording().apply(MIXED);
      const call = box.fire('PreToolUse', {}, { input });
      const stop = box.fire('Stop', {}, { input });
      expect(decision(call)).toBe('deny');
      expect(stop).toMatchObject({ code: 0, stderr: '' });
      expect(stop.reply).toEqual({ systemMessage: 'hookctl: the Stop payload is not a JSON object.' });
      expect(box.lines('audit.log')).toHaveLength(2);
    },
  );

  test('a state folder that cannot be written skips no hook, and is reported', () => {
    const box = recording().apply(MIXED);
    const { state } = box;
    box.remove(state);
    box.write({ [state]: 'a file in the way' });
    expect(box.fire('SessionStart').reply.systemMessage).toMatch(/could not/);
    expect(decision(box.fire('PreToolUse', bash('git push')))).toBe('deny');
    expect(box.fire('PreToolUse', bash('ls')).reply).toEqual({
      systemMessage: expect.stringContaining('could not be recorded'),
    });
    expect(box.lines('audit.log')).toHaveLength(2);
  });

  test.each([
    ['truncated', (_, path) => truncateSync(path, statSync(path).size >> 1)],
    ['emptied', (_, path) => truncateSync(path, 0)],
    ['deleted', (box, path) => box.remove(path)],
  ])('with each state file %s in turn, hooks run and commands work', (_, damage) => {
    const box = recording().apply(MIXED);
    box.fire('SessionStart');
    box.fire('Stop');
    const project = box.snapshot('.claude');
    const files = readdirSync(box.state, { recursive: true }).map((name) => join(box.state, name));
    const stateFiles = files.filter((path) => lstatSync(path).isFile());
    expect(stateFiles.length).toBeGreaterThan(6);
    for (const path of stateFiles) {
      damage(box, path);
      expect(decision(box.fire('PreToolUse', bash('git push'))), path).toBe('deny');
      expect(box.fire('SessionStart'), path).toMatchObject({ code: 0, stdout: '' });
    }
    expect(box.runs().at(-1)).toMatchObject({ hook: 'audit', outcome: 'ok' });
    for (const command of ['apply', 'doctor', 'log']) box.must(command);
    expect(box.snapshot('.claude')).toEqual(project);
  });

  test('a broken baseline keeps the last good plan, writes nothing, and names its line', () => {
    const box = recording()
      .apply(MIXED)
      .write({ [BASELINE]: `${MIXED}  typo: { on: Stop, rnu: x }\n`, '.claude/settings.json.keep': '' });
    const before = box.snapshot();
    for (const session_id of ['a', 'b']) {
      expect(box.fire('SessionStart', { session_id }).reply.systemMessage).toMatch(
        /baseline\.yaml:5: unknown key "rnu".*last good/,
      );
    }
    expect(box.snapshot()).toEqual(before);
    expect(decision(box.fire('PreToolUse', bash('git push')))).toBe('deny');
  });

  test('a broken baseline with no good plan acts as if hookctl were missing', () => {
    const box = recording()
      .apply(MIXED)
      .write({ [BASELINE]: 'hooks: [' });
    box.remove(box.state);
    expect(box.fire('SessionStart').reply.systemMessage).toMatch(/baseline\.yaml:\d.*scripts run in no order/);
    expect(['git push', 'ls'].map((line) => box.occur('PreToolUse', bash(line)).isDenied)).toEqual([true, false]);
    expect(box.fire('PreToolUse', { tool_name: 'Read' })).toMatchObject({ code: 0, stdout: '' });
    expect(box.fire('Stop')).toMatchObject({ code: 0, stdout: '' });
  });

  test('20 sessions dispatching at once lose no run', async () => {
    const box = recording().apply(MIXED);
    const ids = Array.from({ length: 20 }, (_, index) => `session-${index}`);
    const answers = await Promise.all(
      ids.map(async (session_id) => [
        await finished(box.launch('SessionStart', { session_id })),
        await finished(box.launch('PreToolUse', { session_id, ...bash('ls') })),
      ]),
    );
    expect(answers.flat().filter(({ code, stdout, stderr }) => code || stdout || stderr)).toEqual([]);
    expect(
      box
        .runs()
        .map(({ session, hook }) => `${session} ${hook}`)
        .sort(),
    ).toEqual(ids.flatMap((id) => [`${id} audit`, `${id} guard`]).sort());
  });

  test('a session id stays a name: it reaches no other folder', () => {
    const hook = (letter) => ({
      on: 'SessionStart',
      run: ['echo', letter.repeat(6000)],
      expect: { file: 'logs/{session}.log' },
    });
    const box = recording().apply({ hooks: { first: hook('x'), second: hook('y') } });
    const outside = () => Object.keys(box.snapshot('..')).filter((path) => !path.includes('/state/hookctl/'));
    const before = outside();
    for (const session_id of ['../../../../escape', '..', '/tmp/x', 'a\0b', 'x'.repeat(5000)]) {
      expect(box.fire('SessionStart', { session_id }).reply.hookSpecificOutput.additionalContext).toContain(
        join(box.state, 'sessions'),
      );
    }
    expect(readdirSync(join(box.state, 'sessions'))).toHaveLength(5);
    expect(outside()).toEqual(before);
  });
});
