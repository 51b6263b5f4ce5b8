import { readdirSync, readlinkSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { commitAll } from '../../support/drift.js';
import { BASELINE, sandbox } from '../../support/sandbox.js';

const CLEAR = 'clear: [cache]\n';
const start = (box, source = 'startup') => box.fire('SessionStart', { source }).reply.systemMessage;
const names = (box, folder = 'cache') => readdirSync(box.path(folder), { recursive: true }).sort();

test('every fresh start empties the folder into a backup, and no other start or apply does', () => {
  const box = sandbox({ 'cache/a': 'a', 'cache/deep/big': Buffer.alloc(5_000_000) }).apply(CLEAR);
  for (const source of ['resume', 'fork', 'clear', 'compact']) start(box, source);
  expect(names(box)).toEqual(['a', 'deep', 'deep/big']);
  expect(start(box)).toBe('hookctl cleared cache. `hookctl undo 2` puts it back.');
  expect(names(box)).toEqual([]);
  expect(start(box)).toBeUndefined();
  start(box.write({ 'cache/b': 'b' }));
  expect(names(box)).toEqual([]);

  box.write({ 'cache/a': 'newer' }).must('undo', '2');
  expect([names(box), box.read('cache/a')]).toEqual([['a', 'deep', 'deep/big'], 'a']);
  box.must('undo');
  expect([names(box), box.read('cache/a')]).toEqual([['a'], 'newer']);
});

test('tracked files and other repositories stay, and a link goes without its target', () => {
  const box = commitAll(sandbox({ 'cache/.keep': '', 'cache/mixed/日本語 *': '', '~/target/kept': '' }).apply(CLEAR));
  box.write({ 'cache/loose': '', 'cache/mixed/loose': '', 'cache/outer/clone/.git/HEAD': '' });
  symlinkSync(box.path('~/target'), box.path('cache/link'));
  start(box);
  expect(names(box)).toEqual([
    '.keep',
    'mixed',
    'mixed/日本語 *',
    'outer',
    'outer/clone',
    'outer/clone/.git',
    'outer/clone/.git/HEAD',
  ]);
  expect(box.exists('~/target/kept')).toBe(true);
  box.must('undo');
  expect(readlinkSync(box.path('cache/link'))).toBe(box.path('~/target'));
});

test("a running program's pipe stays", () => {
  const box = sandbox({ 'cache/run/log': '' }).apply(CLEAR);
  box.exec('mkfifo', ['cache/run/pipe']);
  start(box);
  expect(names(box)).toEqual(['run', 'run/pipe']);
});

test('when git cannot say what is tracked, nothing is cleared and the user is told', () => {
  const box = commitAll(sandbox({ 'cache/tracked': '' }).apply(CLEAR)).write({ '.git/index': 'damaged' });
  expect(start(box)).toContain('cache was not cleared: git could not list its files');
  expect(names(box)).toEqual(['tracked']);
});

test('a folder that has become a link out of the project is not cleared', () => {
  const box = sandbox({ '~/documents/letter': '' }).apply(CLEAR);
  symlinkSync(box.path('~/documents'), box.path('cache'));
  expect(start(box)).toContain('"cache" leads outside the project');
  expect(names(box, '~/documents')).toEqual(['letter']);
});

test.each([
  ['.', 'is the whole project'],
  ['..', 'is outside the project'],
  ['~/x', 'is outside the project'],
  ['.git/objects', 'is inside .git'],
  ['.hookctl', 'holds .hookctl/baseline.yaml'],
  ['.claude', 'holds .claude/'],
  ['tmp/{session}', 'holds {session}'],
])('a project cannot clear "%s"', (folder, message) => {
  const result = sandbox({ [BASELINE]: `clear: ["${folder}"]` }).hookctl('apply');
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(`baseline.yaml:1: "${folder}" ${message}`) });
});

test.each(['~', '/', '~/.local', '~/.local/state/hookctl/user'])('the user cannot clear "%s"', (folder) => {
  const result = sandbox({ '~/.config/hookctl/baseline.yaml': `clear: ["${folder}"]` }).hookctl('apply', '--user');
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('so it cannot be cleared') });
});

test("the user's baseline can clear a folder of each project, and the memory folder that the user chose", () => {
  const box = sandbox({
    '~/.config/hookctl/baseline.yaml': 'clear: [memory, "{project}/cache"]',
    '~/.claude/settings.json': { autoMemoryDirectory: '~/notes' },
    '~/notes/MEMORY.md': '',
    'cache/a': '',
  });
  box.must('apply', '--user');
  box.fire('SessionStart', {}, { command: box.json('~/.claude/settings.json').hooks.SessionStart[0].hooks[0].command });
  expect([names(box), names(box, '~/notes')]).toEqual([[], []]);
});

test('a start leaves the folders of a running session, and clears those of another project or of a dead client', () => {
  const box = sandbox({ '~/.config/hookctl/baseline.yaml': 'clear: [memory, "{project}/cache"]' });
  box.write({ '~/.claude/settings.json': { autoMemoryDirectory: '~/notes' } }).must('apply', '--user');
  const { command } = box.json('~/.claude/settings.json').hooks.SessionStart[0].hooks[0];
  const open = (project, session_id, pid = process.pid) =>
    project.fire('SessionStart', { session_id }, { command, env: { CLAUDE_PID: String(pid) } }).reply.systemMessage;
  const other = box.sibling('other').write({ 'cache/b': '' });
  open(box, 'first');
  box.write({ '~/notes/MEMORY.md': '', 'cache/a': '' });

  const dead = Number(box.exec('sh', ['-c', 'echo $$']).stdout);
  expect(open(box, 'second', dead)).toContain('~/notes was not cleared: session first uses it');
  open(other, 'third', dead);
  expect([names(box, '~/notes'), names(box), names(other)]).toEqual([['MEMORY.md'], ['a'], []]);
  open(box, 'first');
  expect([names(box, '~/notes'), names(box)]).toEqual([[], []]);
});
