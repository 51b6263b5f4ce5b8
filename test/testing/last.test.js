import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bash, hooksOf, SETTINGS, sandbox } from '../support/sandbox.js';
import { Transcript } from '../support/transcript.js';

const KEEP = '#!/bin/sh\ncat > "$HOME/got.json"\npwd > "$HOME/folder"\n';
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;
const read = { tool_name: 'Read', tool_input: { file_path: '/a' } };

const keeping = (event, matcher, file = SETTINGS) =>
  sandbox({ [file]: hooksOf({ [event]: ['~/keep.sh'] }, matcher), '~/keep.sh': KEEP, 'sub/x': '' });

function given(box, ...args) {
  box.must('test', 'keep', '--last', ...args);
  return box.json('~/got.json');
}

test('a guard that exits 0 shows what it printed about the real call, masked', () => {
  const guard = '#!/bin/sh\ngrep -o "git push[^\\"]*" >&2\necho \'{"suppressOutput":true}\'\n';
  const box = sandbox({ [SETTINGS]: hooksOf({ PreToolUse: ['./guard.sh'] }, 'Bash'), 'guard.sh': guard });
  new Transcript(box).call(bash(`git push -f ${TOKEN}`));
  const { stdout } = box.must('test', 'guard', '--last');
  expect(stdout).toMatch(/in session session-1.*guard +ok.*stdout +\{"suppress.*stderr +git push -f <secret>/s);
  const json = box.must('test', 'guard', '--last', '--json').stdout;
  expect(JSON.parse(json).trials).toMatchObject([{ last: { session: 'session-1', client: 'claude' } }]);
  expect(stdout + json).not.toContain(TOKEN);
});

test("it takes the latest call that matches, also a subagent's, in that call's folder", () => {
  const box = keeping('PreToolUse', 'Bash');
  const [first, second] = [new Transcript(box, 'first'), new Transcript(box, 'second')];
  first.call(bash('one'));
  second.call(bash('two'));
  new Transcript(box, 'first', { agent: 'a1', cwd: box.root }).line(
    'assistant',
    [{ type: 'tool_use', id: 'toolu_sub', name: 'Bash', input: { command: 'three' } }],
    { cwd: box.path('sub') },
  );
  second.call(read).call(bash('hookctl test keep --last')).raw('{"type":"assist');

  expect(given(box)).toMatchObject({
    ...bash('three'),
    agent_id: 'a1',
    tool_use_id: 'toolu_sub',
    cwd: box.path('sub'),
    transcript_path: first.path,
    session_id: 'hookctl-test',
  });
  expect(box.lines('~/folder')).toEqual([box.path('sub')]);
  expect(given(box, '--session', 'sec')).toMatchObject({ ...bash('two'), session_id: 'second' });
  expect(given(box, '--set', 'tool_input.command=four')).toMatchObject({ ...bash('four'), agent_id: 'a1' });
});

test('it reads no session that was last written before the call that it has found', () => {
  const box = keeping('PreToolUse');
  new Transcript(box, 'new').call(bash('found'));
  utimesSync(new Transcript(box, 'old').call(bash('unread')).path, 0, 0);
  expect(given(box)).toMatchObject(bash('found'));
});

test.each([
  ['PreToolUse', bash('blocked')],
  ['PostToolUse', { ...bash('good'), tool_response: { stdout: 'fine' } }],
  ['PostToolUseFailure', { ...bash('bad'), error: 'Exit code 3' }],
  ['UserPromptSubmit', { prompt: 'Go on.' }],
  ['Stop', { stop_hook_active: false }],
  ['SubagentStop', { agent_id: 'a1', agent_transcript_path: expect.stringContaining('subagents/agent-a1') }],
])('on %s it gives what really happened', (event, fields) => {
  const box = keeping(event);
  new Transcript(box, 'earlier').prompt('Begin.').call(bash('old'));
  new Transcript(box, 'session-1', { agent: 'a1' }).call(read);
  const { path } = new Transcript(box)
    .prompt('Go on.')
    .call(bash('good'), { output: 'fine' })
    .call(bash('bad'), { error: 'Exit code 3' })
    .call(bash('blocked'), { error: 'PreToolUse:Bash hook error: no' });
  expect(given(box)).toMatchObject({ ...fields, hook_event_name: event, transcript_path: path });
});

test("a baseline's hook gets each event's own call, and an event without one is named", () => {
  const box = sandbox().apply('hooks:\n  a: { on: [PreToolUse, PostToolUseFailure, Stop], run: "true", record: true }');
  new Transcript(box).call(bash('ls')).call(read);
  const { stdout, stderr } = box.must('test', 'a', '--last', '--match', 'Bash', '--json');
  expect(JSON.parse(stdout).trials).toMatchObject([{ payload: bash('ls') }, { event: 'Stop' }]);
  expect(stderr).toContain('Left out PostToolUseFailure');
});

test("only a hook of the user's is given another project's call, and only when this one has none", () => {
  const box = keeping('PreToolUse', 'Bash', '~/.claude/settings.json');
  box.write({ [SETTINGS]: hooksOf({ PreToolUse: ['true'] }), '~/other/x': '' });
  const elsewhere = new Transcript(box, 'far', { cwd: box.path('~/other') }).call(bash('far'));
  expect(given(box)).toMatchObject({ ...bash('far'), cwd: box.path('~/other') });
  expect(box.hookctl('test', 'true', '--last').code).toBe(2);
  new Transcript(box).call(bash('near'));
  elsewhere.call(bash('later'));
  expect(given(box)).toMatchObject(bash('near'));
});

test('it says what it did not find, and runs nothing', () => {
  const box = keeping('PostToolUse', 'Edit');
  const refusal = (...args) => box.hookctl('test', 'keep', '--last', ...args);
  expect(refusal()).toMatchObject({ code: 2, stderr: expect.stringContaining('No transcript of Claude Code') });
  new Transcript(box).call(bash('ls'));
  expect(refusal().stderr).toContain('have no successful call that matches Edit. Leave out --last');
  expect(refusal('--session', 'nope').stderr).toContain('No transcript of a session "nope"');
  expect(box.exists('~/got.json')).toBe(false);
});
