import { copyFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BASELINE, bash, sandbox } from '../support/sandbox.js';
import { Transcript } from '../support/transcript.js';

const HOOKS = `version: 3
hooks:
  tested:
    use: gate
    with: { block: { command: ^git push }, until: { command: ^npm test }, reason: Test first. }
  later: { use: gate, with: { block: { command: ^ls } }, enabled: false }
  script: { on: PreToolUse, match: Bash, run: 'echo "$HOOKCTL_TEST" >> ran.log; grep -q curl && exit 2; exit 0' }
`;
const project = () => sandbox({ [BASELINE]: HOOKS });
const replay = (box, ...args) => JSON.parse(box.must('test', '--replay', '--json', ...args).stdout);
const commands = ({ blocked }) => blocked.map(({ input }) => input.command);

test('judges each session afresh, by what really succeeded in it, and writes nothing', () => {
  const box = project();
  new Transcript(box, 'first')
    .prompt('Go.')
    .call(bash('git push 1'))
    .call(bash('npm test'), { error: 'Exit code 1' })
    .call(bash('npm test'), { error: "The user doesn't want to proceed with this tool use." })
    .call(bash('git push 2'))
    .call(bash('npm test'))
    .call(bash('git push 3'));
  new Transcript(box, 'second').call(bash('git push 4 --password=hunter2hunter2'));
  const before = [box.snapshot(), box.snapshot('~/')];

  const reason = expect.stringContaining('Test first.');
  expect(replay(box)).toMatchObject({
    replayed: 7,
    blocked: [
      { session: 'first', hook: 'tested', reason, tool: 'Bash', input: { command: 'git push 1' } },
      { session: 'first', input: { command: 'git push 2' } },
      { session: 'second', input: { command: 'git push 4 --password=<secret>' } },
    ],
  });
  expect(box.must('test', '--replay').stdout).toMatch(
    /git push 1\n.*7 tool calls of 2 sessions: "tested" would block 3/s,
  );
  expect(replay(box, '--session', 'sec').replayed).toBe(1);
  expect([box.snapshot(), box.snapshot('~/')]).toEqual(before);
});

test("a subagent's calls take their place in time among its session's", () => {
  const box = project();
  const [main, agent] = [new Transcript(box), new Transcript(box, 'session-1', { agent: 'a1' })];
  main.call(bash('git push 1'));
  agent.call(bash('git push 2')).call(bash('npm test'));
  main.call(bash('git push 3'));
  expect(commands(replay(box))).toEqual(['git push 1', 'git push 2']);
});

test("takes a subfolder's sessions and counts a fork's copy once, but leaves other projects' alone", () => {
  const box = project().write({ 'src/a': '', 'vendor/.git/HEAD': '' });
  const parent = new Transcript(box, 'parent').call(bash('git push parent'));
  const fork = new Transcript(box, 'fork');
  copyFileSync(parent.path, fork.path);
  fork.call(bash('git push fork'));
  for (const cwd of [box.path('src'), box.path('vendor'), `${box.root}-two`])
    new Transcript(box, cwd.slice(-3), { cwd }).call(bash(`git push ${cwd.slice(-3)}`));
  expect(commands(replay(box)).sort()).toEqual(['git push fork', 'git push parent', 'git push src']);
});

test('counts and skips damaged lines, and passes over what it does not know', () => {
  const box = project();
  new Transcript(box)
    .raw('{"type":"assis\n')
    .call(bash('git push 1'))
    .raw(Buffer.from([0, 255, 254, 10]))
    .raw('null\n\n{"type":"newer"}\n{"type":"assistant","message":{"content":[null,{"type":"tool_use"}]}}\r\n')
    .call({ tool_name: 'Bash', tool_input: { command: 7 } })
    .call(bash('git push é'), { output: 'é'.repeat(100_000) })
    .raw('{"type":"user"');
  const result = replay(box);
  expect(result).toMatchObject({ replayed: 3, damaged: 4 });
  expect(commands(result)).toEqual(expect.arrayContaining(['git push 1', 'git push é']));
  expect(box.must('test', '--replay').stderr).toContain('Skipped 4 damaged lines.');
});

test('a script, or a hook that is not enabled, runs only when it is named', () => {
  const box = project();
  new Transcript(box).call(bash('curl x')).call(bash('ls')).call(bash('git push'));
  expect(box.must('test', '--replay').stderr).toContain('only when it is named: script');
  expect(commands(replay(box, 'later'))).toEqual(['ls']);
  expect(box.exists('ran.log')).toBe(false);
  expect(commands(replay(box, 'script'))).toEqual(['curl x']);
  expect(box.lines('ran.log')).toEqual(['1', '1', '1']);
  expect(box.read(BASELINE)).toBe(HOOKS);
});

test('a workflow follows the session', () => {
  const states = [
    { id: 1, description: 'Tag', when: { command: '^git tag' }, next: [2] },
    { id: 2, description: 'Publish', when: { command: '^npm publish' } },
  ];
  const box = sandbox({ [BASELINE]: { hooks: { release: { use: 'workflow', with: { states } } } } });
  new Transcript(box).call(bash('npm publish 1')).call(bash('git tag v1')).call(bash('npm publish 2'));
  expect(commands(replay(box))).toEqual(['npm publish 1']);
});

test('a hook that fails is reported, and not taken for a block', () => {
  const box = sandbox({ [BASELINE]: 'hooks: { bad: { on: PreToolUse, run: exit 7, onFailure: block } }' });
  new Transcript(box).call(bash('ls'));
  const { code, stdout, stderr } = box.hookctl('test', 'bad', '--replay', '--json');
  expect([code, JSON.parse(stdout).blocked, stderr]).toEqual([1, [], expect.stringMatching(/"bad" failed 1 time.*7/)]);
});

test('says when there is no history, and refuses a wrong id or session', () => {
  const box = project();
  expect(replay(box)).toMatchObject({ replayed: 0, blocked: [] });
  expect(box.must('test', '--replay').stderr).toContain('No transcript of Claude Code');
  for (const [args, message] of [
    [['testd'], 'Did you mean "tested"?'],
    [['PreToolUse'], 'is an event'],
    [['--session', 'x'], 'session "x"'],
  ])
    expect(box.hookctl('test', '--replay', ...args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
});
