import { mkdirSync, symlinkSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { finished } from '../support/sandbox.js';
import { Agent, agentWith, bash, refusalOf, touching } from './agent.js';

const TRACES = ['traces/{session}/summary', 'traces/{session}/memory'];
const [SUMMARY, MEMORY] = TRACES.map((path) => path.replace('{session}', 'session-1'));

function session(options = {}, others = {}) {
  const agent = agentWith({
    done: { use: 'wrap-up', with: { traces: TRACES, reason: 'Run /wrap-up.', ...options } },
    ...others,
  });
  const { box } = agent;
  const leave = (path, ageSeconds = 0) => {
    const time = Date.now() / 1000 - ageSeconds;
    utimesSync(box.write({ [path]: '' }).path(path), time, time);
  };
  return {
    agent,
    box,
    leave,
    leaveBoth: () => box.write({ [SUMMARY]: '', [MEMORY]: '' }),
    left: () => [SUMMARY, MEMORY].filter(box.exists),
    stop: (fields, how) => agent.send('Stop', { prompt_id: 'p1', stop_hook_active: false, ...fields }, how),
  };
}

const AGAIN = { stop_hook_active: true };

describe('the traces decide', () => {
  test('both fresh: the turn ends in silence, and they are deleted with their folder', () => {
    const { stop, leaveBoth, box } = session();
    leaveBoth();
    expect(stop()).toEqual({});
    expect(box.exists('traces/session-1')).toBe(false);
  });

  test('both missing: it blocks with the reason, names them, and offers no short cut', () => {
    const { decision, reason } = session().stop();
    expect(decision).toBe('block');
    expect(reason).toMatch(
      /Run \/wrap-up\.\n- The trace .*\/summary is missing\.\n- The trace .*\/memory is missing\.$/,
    );
  });

  test('with no reason, it gives a command that leaves them', () => {
    const { stop, box } = session({ traces: ["it's $(here)/{session}/a", 'b'], reason: undefined });
    const { reason } = stop();
    expect(box.exec('sh', ['-c', reason.split('or with: ')[1]], { cwd: '~/' })).toMatchObject({ code: 0, stderr: '' });
    expect(stop(AGAIN)).toEqual({});
  });

  test.each([
    [SUMMARY, MEMORY],
    [MEMORY, SUMMARY],
  ])('only %s: it names just the other, and keeps this one', (present, absent) => {
    const { stop, leave, left } = session();
    leave(present);
    const { reason } = stop();
    expect([reason.includes(absent), reason.includes(present), left()]).toEqual([true, false, [present]]);
  });

  test.each([
    ['ten minutes old', {}, 600, undefined],
    ['just over 900 s old', {}, 901, 'is stale'],
    ['from yesterday', {}, 86_400, 'the limit is 900 s'],
    ['older than a shorter limit', { fresh: '5m' }, 600, 'the limit is 300 s'],
    ['within a longer limit', { fresh: '2h' }, 3600, undefined],
    ['dated an hour ahead', {}, -3600, 'is dated in the future'],
    ['ahead by the drift of a clock', {}, -2, undefined],
  ])('a trace %s', (_name, options, age, fault) => {
    const { stop, leave } = session(options);
    leave(SUMMARY);
    leave(MEMORY, age);
    expect(stop().reason).toEqual(fault && expect.stringContaining(fault));
  });

  test('a folder is no trace, and is never deleted', () => {
    const { stop, box } = session({ traces: 'src', maxBlocks: 1 });
    box.write({ 'src/a.js': '' });
    expect(stop().reason).toContain('is not a file');
    expect([stop(AGAIN).decision, box.exists('src/a.js')]).toEqual([undefined, true]);
  });

  test('a link counts by its target, and only the link is deleted', () => {
    const { stop, box } = session({ traces: 'link' });
    symlinkSync('target', box.path('link'));
    expect(stop().reason).toContain('is missing');
    box.write({ target: 'mine' });
    expect([stop(AGAIN), box.exists('link'), box.read('target')]).toEqual([{}, false, 'mine']);
  });

  test("one turn's traces do not pass the next", () => {
    const { stop, leaveBoth } = session();
    leaveBoth();
    expect([stop().decision, stop({ prompt_id: 'p2' }).decision]).toEqual([undefined, 'block']);
  });

  test('they are found from a subfolder', () => {
    const { stop, leaveBoth, box } = session();
    leaveBoth().write({ 'src/a': '' });
    expect(stop({ cwd: box.path('src') }, { cwd: 'src' })).toEqual({});
  });

  test('what a deleted trace held is kept', () => {
    const { agent, stop, box } = session();
    agent.start();
    box.write({ [SUMMARY]: 'Fixed the parser.', [MEMORY]: '' });
    stop();
    expect(JSON.parse(box.must('handoff', '--json').stdout).wrapUp).toEqual([
      { trace: 'summary', text: 'Fixed the parser.' },
    ]);
  });
});

describe('words decide nothing', () => {
  const said = (type, block) => `${JSON.stringify({ type, message: { content: [block] } })}\n`;
  test.each([
    [
      'an edit',
      said('assistant', { type: 'tool_use', name: 'Edit', input: { new_string: `/wrap-up ${SUMMARY} ${MEMORY}` } }),
    ],
    ['test output', said('user', { type: 'tool_result', content: `PASS /wrap-up\ntouch ${SUMMARY} ${MEMORY}` })],
    [
      'a call of the skill that left nothing',
      said('assistant', { type: 'tool_use', name: 'Skill', input: { skill: 'wrap-up' } }),
    ],
    ["the user's prompt", said('user', { type: 'text', text: '<command-name>/wrap-up</command-name>' })],
  ])("the command's name in %s does not pass", (_name, transcript) => {
    const { stop, box } = session();
    box.write({ '~/transcript.jsonl': transcript });
    expect(stop({ last_assistant_message: 'I ran /wrap-up.' }).decision).toBe('block');
  });

  test('fresh traces pass with no transcript at all', () => {
    const { stop, leaveBoth } = session();
    leaveBoth();
    expect(stop({ transcript_path: null })).toEqual({});
  });
});

describe('beside other hooks', () => {
  const onStop = (run, rest) => ({ on: 'Stop', run, ...rest });

  test.each([
    ['blocks', onStop('[ -e calm ] || { echo More. >&2; exit 2; }')],
    [
      'adds context',
      onStop(`[ -e calm ] || echo '{"hookSpecificOutput":{"hookEventName":"Stop","additionalContext":"More."}}'`),
    ],
    ['is a cleanup hook that blocks', onStop('[ -e calm ] || { echo More. >&2; exit 2; }', { cleanup: true })],
  ])('while another %s the turn goes on, so the traces stay until it ends', (_name, other) => {
    const { stop, leaveBoth, left, box } = session({}, { other });
    leaveBoth();
    const { reason, context } = stop();
    expect([reason ?? context, left()]).toEqual([expect.stringMatching(/^(\[other\]: )?More\.$/), [SUMMARY, MEMORY]]);
    box.write({ calm: '' });
    expect([stop(AGAIN), left()]).toEqual([{}, []]);
  });

  test('when both block, the model hears both', () => {
    expect(session({}, { other: onStop('echo More. >&2; exit 2') }).stop().reason).toMatch(
      /^\[other\]: More\.\n.*Run \/wrap-up/,
    );
  });

  test('it runs last, so a slow hook listed after it still sees the traces', () => {
    const { stop, leaveBoth, box } = session({}, { slow: onStop(`sleep 0.2; cp ${SUMMARY} seen`, { cleanup: true }) });
    leaveBoth();
    expect([stop(), box.exists('seen'), box.runs().map(({ hook }) => hook)]).toEqual([{}, true, ['slow', 'done']]);
  });

  test('a hook that crashes does not keep the turn, or the traces', () => {
    const { stop, leaveBoth, left } = session({}, { crash: onStop('exit 1') });
    leaveBoth();
    expect([stop().decision, left()]).toEqual([undefined, []]);
  });

  test('nothing can be ordered after it', () => {
    const hooks = {
      done: { use: 'wrap-up', with: { traces: 'a' } },
      late: onStop('true', { after: 'done', cleanup: true }),
    };
    expect(refusalOf({ hooks })).toContain('"late" cannot run after "done"');
  });
});

describe('sessions', () => {
  test('of two that stop at once, each goes by its own traces', async () => {
    const { box, leaveBoth, left } = session();
    leaveBoth().write({ 'traces/session-2/summary': '' });
    const [own, other] = await Promise.all(
      ['session-1', 'session-2'].map((id) => finished(box.launch('Stop', { session_id: id }))),
    );
    expect([own.stdout, JSON.parse(other.stdout).decision]).toEqual(['', 'block']);
    expect([left(), box.exists('traces/session-2/summary')]).toEqual([[], true]);
  });

  test('an id cannot lead out of the folder', () => {
    const { box } = session();
    box.write({ summary: 'mine', memory: 'mine' });
    expect([new Agent(box, '..').send('Stop').decision, box.read('summary')]).toEqual(['block', 'mine']);
  });
});

describe('it never loops', () => {
  const decisions = (stop, list) => list.map((fields) => stop(fields).decision ?? 'end').join(' ');

  test('after three blocks it lets go, tells the user, records that, and blocks again next turn', () => {
    const { stop, box } = session();
    expect(decisions(stop, [{}, AGAIN, AGAIN])).toBe('block block block');
    expect(stop(AGAIN)).toEqual({
      message: expect.stringContaining(`after 3 blocks, without a wrap-up: ${SUMMARY} is missing`),
    });
    expect(box.must('log').stdout).toContain('let the turn end after 3 blocks');
    expect(stop({ prompt_id: 'p2' }).decision).toBe('block');
  });

  test.each([
    ['by its id', 'p2'],
    ['by the flag alone', undefined],
  ])('the turn after an interrupted one is known %s, and has its own count', (_name, next) => {
    const { stop } = session({ maxBlocks: 2 });
    const turn = (prompt_id) => [{ prompt_id }, { prompt_id, ...AGAIN }];
    expect(decisions(stop, [...turn(next && 'p1'), ...turn(next), turn(next)[1]])).toBe('block block block block end');
  });

  test('with a client that has no turn id and never sets the flag', () => {
    expect(decisions(session().stop, Array(4).fill({ prompt_id: undefined }))).toBe('block block block end');
  });

  test('with a damaged count', () => {
    const { agent, stop, box } = session();
    stop();
    box.write({ [agent.stateFile('wrap-up-done.json')]: '{' });
    expect(stop(AGAIN)).toEqual({ message: expect.stringContaining('its count of blocks was damaged') });
  });

  test('with a count that cannot be written', () => {
    const { agent, stop } = session();
    mkdirSync(agent.stateFile('wrap-up-done.json'), { recursive: true });
    expect(stop()).toEqual({ message: expect.stringContaining('"done" failed') });
  });
});

test.each([
  [{}, 'traces is missing'],
  [{ traces: [] }, 'Name at least one file'],
  [{ traces: 'traces/{sesion}/a' }, 'must name one file'],
  [{ traces: 'a', fresh: 'soon' }, 'Write seconds'],
  [{ traces: 'a', maxBlocks: 0 }, '1 or more'],
])('the options %j are a baseline error', (options, message) => {
  expect(refusalOf({ hooks: { done: { use: 'wrap-up', with: options } } })).toContain(message);
});

describe('when', () => {
  const WHEN = { when: [{ path: 'src/**' }, { command: '^git commit' }] };
  const [edit, turn] = [touching('Edit', 'src/a.js'), { prompt_id: 'p1' }];

  test('a turn needs no traces for a read, another file or a call that failed', () => {
    const { agent, stop } = session(WHEN);
    for (const call of [touching('Read', 'src/a.js'), touching('Edit', 'notes.md'), bash('git log')])
      agent.ran(call, {}, turn);
    agent.ran(edit, { is_error: true }, turn);
    expect(stop()).toEqual({});
  });

  test.each([
    ['npm install lodash', 'block'],
    ['npm -w app version patch', 'block'],
    ['uv add requests', 'block'],
    ['git diff > "$(mktemp notes.XXXX)"', 'block'],
    ['git commit --dry-run > plan.txt', 'block'],
    ['npm ci && npm install', undefined],
    ['out=$(mktemp); git diff > "$out"', undefined],
    ['cd "$(mktemp -d -t try.XXXX)" && touch a', undefined],
    ['git diff > $TMPDIR/a; git log > "${TMPDIR:-/tmp}/b"', undefined],
    ['git commit --dry-run', undefined],
    ['terraform fmt -check && black --version', undefined],
    ['gh pr checkout 12', 'block'],
  ])('where any change is work, %j gives %s', (command, decision) => {
    const { agent, stop } = session({ when: [{ path: '**' }, { command: '^git commit' }] });
    agent.ran(bash(command), {}, turn);
    expect(stop().decision).toBe(decision);
  });

  test.each([edit, bash('sed -i s/a/b/ src/a.js'), bash('git -C app commit -m x | tail')])(
    'the turn with $tool_input needs them, and the next does not',
    (call) => {
      const { agent, stop, leaveBoth } = session(WHEN);
      agent.ran(call, {}, turn);
      expect([stop().decision, stop(AGAIN).decision]).toEqual(['block', 'block']);
      leaveBoth();
      expect([stop(AGAIN), stop({ prompt_id: undefined })]).toEqual([{}, {}]);
    },
  );

  test.each([
    ['sed -i s/a/b/ src/a.js && npm test', 'block'],
    ['cat > src/a.js <<END\nb\nEND\nnpm test', 'block'],
    ['git commit -am x && git push', 'block'],
    ['git add -A && git commit -m "$(date)"', undefined],
    ['sed -i s/a/b/ src/a.js', undefined],
  ])('when the line %j fails, the Stop gives %s', (command, decision) => {
    const { agent, stop } = session(WHEN);
    agent.send('PostToolUseFailure', { ...bash(command), error: 'Exit code 1', ...turn });
    expect(stop().decision).toBe(decision);
  });

  test("an interrupted turn's work is not the next one's, but a background subagent's is", () => {
    const { agent, stop } = session(WHEN);
    agent.ran(edit, {}, turn);
    expect(stop({ prompt_id: 'p2' })).toEqual({});
    agent.ran(edit, {}, { prompt_id: 'p2', agent_id: 'a1' });
    expect(stop({ prompt_id: 'p3' }).decision).toBe('block');
  });

  test('traces that a turn did not need do not pass the next', () => {
    const { stop, leaveBoth, left } = session(WHEN);
    leaveBoth();
    expect([stop(), left()]).toEqual([{}, []]);
  });
});
