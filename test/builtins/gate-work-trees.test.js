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

test('a command is of the tree that it reaches, also through loops, functions, eval, wildcards and links', () => {
  const { agent, box, isOpen } = inRepository();
  box.exec('ln', ['-s', '../side/src', 'link']);
  agent.ran(bash('sh check.sh'));
  const elsewhere = [
    'for d in . ../side; do git -C $d commit; done',
    'for d in ../side .; do (cd "$d" && git commit); done',
    'for d in ../*/; do git -C "$d" commit; done',
    'for i in 1 2; do git commit; cd ../side; done',
    'while true; do git commit; cd ../side; done',
    'cat list | while read d; do git -C "$d" commit; done',
    'cat list | xargs -I{} git -C {} commit',
    'cat list | xargs -I % git -C % commit',
    'cat list | xargs -I % sh -c "cd % && git commit"',
    'cd ../si* && git commit',
    'cd ../sid? && git commit',
    'eval "cd ../side"; git commit',
    'go() { cd "$1"; }; go ../side; git commit',
    'save() { git commit; }; cd ../side; save',
    'git --git-dir ../side/.git commit',
    'git --git-dir=.git/worktrees/side commit',
    'git --work-tree=../side commit',
    'cd link && git commit',
    'git -C link/.. commit',
    'ln -s ../side new && cd new && git commit',
    'find ../side -name a.js -execdir git commit \\;',
    'find ../side -name a.js -execdir git commit {} \\;',
    'find .. -name a.js -execdir git commit \\;',
    'if true; then cd ../side; else cd .; fi; git commit',
    'D=.; test -d x || D=../side; git -C $D commit',
    'D=../side; test -d x && D=.; git -C $D commit',
  ];
  const here = [
    'for d in . src; do git -C $d commit; done',
    'cd sr* && git commit',
    'go() { cd ../side; }; git commit',
    'go() (cd ../side); go; git commit',
    'mkdir -p out && cd out && git commit',
    'git --git-dir=.git commit',
    'find src -name a.js -execdir git commit \\;',
  ];
  expect([...elsewhere, ...here].filter((line) => isOpen(line)[0])).toEqual(here);
});

test('an edit closes the gate in each tree that it may be in', () => {
  const { agent, box, isOpen } = inRepository();
  box.git('clone', '-q', '.', '../copy');
  const closedBy = (call) => {
    agent.ran(bash('sh check.sh && (cd ../side && sh check.sh) && cd ../copy && sh check.sh'));
    agent.ran(call);
    return ['.', '../side', '../copy'].filter((tree) => !isOpen(`git -C ${tree} commit`)[0]).join(' ');
  };
  const lines = {
    'cd "$DIR" && echo x >> src/a.js': '. ../side ../copy',
    'cd "$DIR" && sed -i s/a/b/ a.js': '. ../side ../copy',
    'echo x >> "$DIR/src/a.js"': '. ../side ../copy',
    'for d in . ../side; do echo x >> $d/src/a.js; done': '. ../side',
    'for d in ../si*; do (cd $d; touch src/b.js); done': '../side',
    'echo x >> ../copy/src/a.js': '../copy',
    'git -C ../copy pull': '../copy',
    'git worktree remove ../side && git worktree add ../side other': '../side',
    'echo x >> ../copy/notes.txt; echo x > "$LOG"': '',
  };
  expect(Object.fromEntries(Object.keys(lines).map((line) => [line, closedBy(bash(line))]))).toEqual(lines);
  expect(closedBy(touching('Edit', box.path('../copy/src/a.js')))).toBe('../copy');
});

test('a work tree that is made again has not been tested', () => {
  const { agent, box, isOpen } = inRepository();
  agent.ran(bash('cd ../side && sh check.sh'));
  box.git('worktree', 'remove', '../side');
  expect(isOpen('git worktree add ../side && git -C ../side commit')).toEqual([false]);
  box.git('worktree', 'add', '-q', '--detach', '../side');
  expect(isOpen('git -C ../side commit')).toEqual([false]);
});
