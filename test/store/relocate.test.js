import { cpSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { commitAll, setLive, TEAM, team } from '../support/drift.js';
import { BASELINE, bash, SETTINGS, sandbox } from '../support/sandbox.js';

const WORKFLOW = `${TEAM}  release:
    use: workflow
    with:
      states:
        - { id: 1, description: Test, when: { command: ^npm test }, next: [2] }
        - { id: 2, description: Tag, when: { command: ^git tag }, next: [3] }
        - { id: 3, description: Publish, when: { command: ^npm publish } }
`;

function used() {
  const box = setLive(sandbox().apply(WORKFLOW), { model: 'haiku' });
  box.fire('SessionStart');
  box.fire('PostToolUse', { ...bash('npm test'), tool_response: {} });
  box.fire('Stop');
  return box;
}

const decide = (box, command) => box.fire('PreToolUse', bash(command)).reply.hookSpecificOutput?.permissionDecision;

describe('a moved project', () => {
  test.each([
    ['renamed', (box) => box.move('renamed')],
    [
      'moved to another disk',
      (box) => {
        const moved = box.sibling('elsewhere');
        cpSync(box.root, moved.root, { recursive: true, preserveTimestamps: true });
        rmSync(box.root, { recursive: true });
        return moved;
      },
    ],
  ])('%s keeps its backups and its ledger, and writes nothing at the old path', (_, move) => {
    const old = used();
    const box = move(old);
    expect(box.runs('--hook', 'first')).toHaveLength(1);
    box.must('undo');
    expect([box.json(SETTINGS).model, old.exists('.')]).toEqual(['haiku', false]);
  });

  test('resumes its workflow', () => {
    const box = used().move('renamed');
    box.fire('SessionStart', { source: 'resume' });
    expect(['npm publish', 'git tag v1'].map((command) => decide(box, command))).toEqual(['deny', undefined]);
  });

  test('loses a rule that leaves its baseline, even without a lock', () => {
    const box = team().move('renamed');
    box.remove('.hookctl/lock.json');
    box.apply(TEAM.replace('Read(./.env)', 'WebFetch'));
    expect(box.json(SETTINGS).permissions.deny).toEqual(['WebFetch']);
  });

  test('gets its state back although a new project has taken its path meanwhile', () => {
    const box = used().move('renamed');
    box.sibling('project').must('init');
    box.must('undo');
    expect(box.json(SETTINGS).model).toBe('haiku');
  });
});

test('a copy starts with no state, and takes none from the original', () => {
  const box = used();
  const copy = box.sibling('copy');
  cpSync(box.root, copy.root, { recursive: true, preserveTimestamps: true });
  copy.must('apply');
  expect([copy, box].map((each) => each.runs('--hook', 'first').length)).toEqual([0, 1]);
});

describe("a new project at a deleted one's path", () => {
  function replaced() {
    const old = setLive(used(), { env: { TOKEN: 'old-token' }, permissions: { allow: ['Bash(*)'] } });
    old.must('apply');
    old.remove('.');
    return old.sibling('project');
  }

  test.each([
    ['init', (box) => box.must('init')],
    ['apply', (box) => box.apply('version: 3\n')],
    ['a clone', (box) => box.git('clone', '-q', commitAll(team()).root, '.')],
  ])('inherits nothing through %s', (_, begin) => {
    const box = replaced();
    begin(box);
    box.remove(SETTINGS);
    box.must('apply');
    expect(box.read(SETTINGS) + box.read(BASELINE)).not.toMatch(/old-token|Bash\(\*\)/);
    expect(box.runs()).toEqual([]);
    expect(box.must('undo', '--list').stdout).not.toContain('start');
  });
});

test('a copy that is used first leaves a moved original its state', () => {
  const old = used();
  const copy = old.sibling('copy');
  cpSync(old.root, copy.root, { recursive: true, preserveTimestamps: true });
  const box = old.move('renamed');
  copy.must('apply');
  box.must('undo');
  expect([box, copy].map((each) => each.json(SETTINGS).model)).toEqual(['haiku', 'opus']);
});

test('a project that has moved, and left a link at its old path, keeps its ledger', () => {
  const box = used().move('renamed').link('../project', '.');
  expect(box.runs('--hook', 'first')).toHaveLength(1);
});
