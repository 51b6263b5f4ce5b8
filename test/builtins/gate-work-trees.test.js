// A gate is about the code that was tested.
import { expect, test } from 'vitest';
import { commitAll } from '../support/drift.js';
import { agentWith, bash, touching } from './agent.js';

const RULE = { block: { command: '^git commit' }, until: { command: '^sh check.sh' }, resetBy: { path: 'src/**' } };
const INNER = '.claude/worktrees/inner';

function inRepository() {
  const agent = agentWith({ tested: { use: 'gate', with: RULE } }, { 'src/a.js': '' });
  commitAll(agent.box);
  for (const tree of ['../side', INNER]) agent.box.git('worktree', 'add', '-q', '--detach', tree);
  const isOpen = (...lines) => lines.map((line) => !agent.denial(bash(line)));
  return {
    agent,
    box: agent.box,
    isOpen,
    where: () => isOpen(...['.', '../side', INNER].map((tree) => `git -C ${tree} commit`)),
  };
}

test('a check opens the gate for its own work tree alone, however a command names another', () => {
  const { agent, box, isOpen, where } = inRepository();
  box.git('clone', '-q', '.', '../copy');
  agent.ran(bash('sh check.sh'));
  const elsewhere = [
    'cd ../side/src && git commit',
    'git -C .. -C side commit',
    'git --git-dir=../side/.git --work-tree=../side commit',
    'GIT_DIR=../side/.git git commit',
    'export GIT_DIR=../side/.git; git commit',
    'env -C ../side git commit',
    'git -C "$TREE" commit',
    'git commit && git -C ../side commit',
    'git worktree add ../new && git -C ../new commit',
    'git -C ../copy commit',
  ];
  expect(elsewhere.filter((line) => isOpen(line)[0])).toEqual([]);
  expect(agent.denial(bash('git commit'), { cwd: box.path('../side') })).toMatch(/only for another work tree.*side/);
  expect(where()).toEqual([true, false, false]);
  agent.ran(bash(`cd ${INNER} && sh check.sh`));
  agent.ran(bash('cd ../copy && sh check.sh'));
  expect([...where(), ...isOpen('git -C ../copy commit')]).toEqual([true, false, true, true]);
});

test('an edit closes it for its own work tree alone', () => {
  const { agent, box, where } = inRepository();
  agent.ran(bash(`sh check.sh && (cd ../side && sh check.sh) && cd ${INNER} && sh check.sh`));
  expect(where()).toEqual([true, true, true]);
  agent.ran(touching('Edit', box.path('../side/src/a.js')));
  expect(where()).toEqual([true, false, true]);
  agent.ran(bash(`echo x >> ${INNER}/src/a.js`));
  expect(where()).toEqual([true, false, false]);
});

test.each([
  ['../side/src/a.js', true],
  ['src/a.js', false],
])('an edit of %s while the check runs', (file, counts) => {
  const { agent, box, isOpen } = inRepository();
  const check = { ...bash('sh check.sh'), tool_use_id: 'check' };
  agent.denial(check);
  agent.ran(touching('Edit', box.path(file)));
  agent.ran(check);
  expect(isOpen('git commit')).toEqual([counts]);
});

test('a repository inside the project is a part of it', () => {
  const { agent, box, isOpen } = inRepository();
  box.git('init', '-q', 'vendor/lib');
  agent.ran(bash('sh check.sh'));
  expect(isOpen('git -C vendor/lib commit', 'cd src && git commit')).toEqual([true, true]);
});
