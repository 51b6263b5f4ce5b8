// Ordinary accidents that must not turn a gate or a workflow off, or not in silence.
import { lutimesSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { commitAll } from '../support/drift.js';
import { recorded, sandbox } from '../support/sandbox.js';
import { Agent, agentWith, bash, touching } from './agent.js';

const gate = (options, files) => agentWith({ gate: { use: 'gate', with: options } }, files);
const NO_PUSH = { block: { command: '^git push' } };

describe('a payload', () => {
  const { session_id, cwd, transcript_path, ...real } = recorded('claude', 'PreToolUse.Bash');

  test.each(['timestamp', 'conversation_id', 'sessionId', 'workspace_roots', 'toolName', 'future'])(
    'that gains the field %s is still judged',
    (field) => {
      const agent = gate(NO_PUSH);
      for (const others of [{}, real])
        expect(agent.denial({ ...others, ...bash('git push'), [field]: 'x' })).toBeDefined();
    },
  );

  test('of another program is not judged, and the user is told once', () => {
    const agent = gate(NO_PUSH);
    const messages = [1, 2].map(
      () => agent.send('PreToolUse', { ...bash('git push'), toolName: 'sh', stop_reason: '' }).message,
    );
    expect(messages).toEqual([expect.stringContaining('gates and workflows are skipped: "gate"'), undefined]);
  });
});

describe.each([
  ['inside the project', '.claude/worktrees/work'],
  ['beside the project', '../work'],
])('in a worktree %s', (_, worktree) => {
  function entered(options) {
    const agent = gate(options);
    commitAll(agent.box).git('worktree', 'add', '-q', worktree);
    const cwd = agent.box.path(worktree);
    return { agent, cwd, write: (path) => touching('Write', join(cwd, path)) };
  }

  test('a path pattern blocks', () => {
    const { agent, cwd, write } = entered({ block: { path: 'migrations/**' } });
    expect(agent.denial(write('migrations/1.sql'), { cwd })).toBeDefined();
    expect(agent.denial(touching('Edit', 'migrations/1.sql'), { cwd })).toBeDefined();
    expect(agent.denial(write('src/migrations.js'), { cwd })).toBeUndefined();
  });

  test('a path pattern holds for a link, and inside a nested repository', () => {
    const { agent, cwd, write } = entered({ block: { path: ['migrations/**', '.env'] } });
    symlinkSync(agent.box.path('~/shared.env'), join(cwd, '.env'));
    agent.box.git('init', '-q', join(cwd, 'migrations/sub'));
    for (const path of ['.env', 'migrations/sub/1.sql']) expect(agent.denial(write(path), { cwd })).toBeDefined();
  });

  test('a path pattern closes a gate again', () => {
    const { agent, cwd, write } = entered({ ...NO_PUSH, until: { command: '^npm test' }, resetBy: { path: 'src/**' } });
    agent.ran(bash('npm test'), {}, { cwd });
    expect(agent.denial(bash('git push'), { cwd })).toBeUndefined();
    agent.ran(write('src/a.js'), {}, { cwd });
    expect(agent.denial(bash('git push'), { cwd })).toContain('closed it again');
  });
});

test("another repository's files are not the project's", () => {
  const agent = gate({ block: { path: 'migrations/**' } });
  commitAll(agent.box).git('init', '-q', '../other');
  expect(agent.denial(touching('Write', agent.box.path('../other/migrations/1.sql')))).toBeUndefined();
});

test.each([
  ['a link to a file that does not exist yet', { notes: '.env' }, 'notes'],
  ['two such links', { notes: 'more', more: '.env' }, 'notes'],
  ['a link to a folder that does not exist yet', { later: 'secrets' }, 'later/key'],
])('a write through %s is judged by where it would land', (_, links, path) => {
  const agent = gate({ block: { path: ['.env', 'secrets/**'] } });
  for (const [name, target] of Object.entries(links)) symlinkSync(target, agent.box.path(name));
  expect(agent.denial(touching('Write', path))).toBeDefined();
});

test.each([
  ['^git\u00a0push', 'git push'],
  ['^git\u200b push', 'git push'],
  ['^git push \u2013\u2013force', 'git push --force'],
  ['^git push \u2014force', 'git push --force'],
])('the pasted pattern %j fires', (command, line) => {
  const agent = gate({ block: { command } });
  expect(agent.denial(bash(line))).toBeDefined();
  expect(agent.denial(bash('git pull'))).toBeUndefined();
});

test.each([
  'timeout -s KILL 5 ./guard.sh',
  'timeout --signal=KILL -k 1 5 ./guard.sh',
  'env -u NAME nice -n 5 ./guard.sh',
])('the script in `%s` is found after a cd, and doctor reads it so too', (run) => {
  const box = sandbox({ 'guard.sh': '#!/bin/sh\necho no >&2\nexit 2\n' });
  mkdirSync(box.path('sub'));
  for (const record of [false, true]) {
    box.apply({ hooks: { guard: { on: 'PreToolUse', run, record } } });
    const { isDenied, said } = box.occur('PreToolUse', bash('ls'), { cwd: 'sub' });
    expect([isDenied, said]).toEqual([true, expect.stringMatching(record ? /guard\.sh\]: no"/ : /^no\n$/)]);
    expect(box.findings().filter(({ hook, severity }) => hook === 'guard' && severity !== 'info')).toEqual([]);
  }
});

describe('a workflow that has begun', () => {
  const release = {
    use: 'workflow',
    with: {
      start: { prompt: '^release' },
      states: [
        { id: 1, description: 'Test', when: { command: '^npm test' }, next: 2 },
        { id: 2, description: 'Tag', when: { command: '^git tag' }, next: 3 },
        { id: 3, description: 'Publish', when: { command: '^npm publish' } },
      ],
    },
  };

  function begun() {
    const agent = new Agent(sandbox().apply({ hooks: { release } }));
    agent.start();
    agent.prompt('release');
    agent.ran(bash('npm test'));
    return agent;
  }

  function startFortyDaysLater({ box }) {
    const then = new Date(Date.now() - 40 * 86_400_000);
    for (const name of readdirSync(box.state, { recursive: true })) lutimesSync(join(box.state, name), then, then);
    box.remove(join(box.state, 'checked.json'));
    new Agent(box, 'another').start();
    expect(box.exists(join(box.state, 'sessions/session-1'))).toBe(false);
  }

  test.each([
    ["all of hookctl's state is lost", ({ box }) => box.remove('~/.local/state/hookctl/projects')],
    ["its session's folder is lost", (agent) => agent.box.remove(agent.stateFile(''))],
    ['its file is lost', (agent) => agent.box.remove(agent.stateFile('workflow-release.json'))],
    ['the clock jumps 40 days', startFortyDaysLater],
  ])('tells the user when %s', (_, lose) => {
    const agent = begun();
    lose(agent);
    expect(agent.send('PreToolUse', bash('npm publish')).message).toContain('"release"');
  });

  test('tells the user that /clear starts it afresh', () => {
    expect(new Agent(begun().box, 'cleared').start('clear').message).toContain('start afresh: "release"');
  });
});

test('a path pattern ignores case where the file system does, and only there', () => {
  const agent = gate({ block: { tool: 'Write|Edit|Bash', path: ['.env', 'migrations/**'] } });
  const calls = [touching('Write', '.ENV'), touching('Edit', 'Migrations/1.sql'), bash('echo x > .Env')];
  const denials = () => calls.map((call) => agent.denial(call) !== undefined);
  expect(denials()).toEqual([false, false, false]);
  // The link stands in for such a file system, on which both spellings are one folder.
  agent.box.link('../PROJECT', '.');
  expect(denials()).toEqual([true, true, true]);
});
