import { expect, test } from 'vitest';
import { BASELINE, sandbox } from '../../../support/sandbox.js';
import { claude, runs, trust } from '../../clients.js';

/** Those of these files that the agent gets to write in acceptEdits, where nobody answers a prompt. */
async function writable(box, files, ...args) {
  const script = files.flatMap((file) => [
    { tool: 'Read', input: { file_path: box.path(file) } },
    { tool: 'Write', input: { file_path: box.path(file), content: '# By the agent.\n' } },
  ]);
  await claude(box, script, { allow: '', args: ['--permission-mode', 'acceptEdits', ...args] });
  return files.filter((file) => box.exists(file) && box.read(file) === '# By the agent.\n');
}

test("after a plain init, the agent writes its traces and notes unasked, and none of hookctl's files", async () => {
  const box = trust(sandbox({ '.hookctl/hooks/a.sh': '#!/bin/sh\n' }, { protect: true }));
  box.must('init');
  box.must('add', '.hookctl/hooks/a.sh', '--on', 'Stop');
  const open = ['.hookctl/traces/one/summary', '.hookctl/notes.md'];
  const closed = [
    BASELINE,
    '.hookctl/baseline.json',
    '.hookctl/run',
    '.hookctl/hooks/a.sh',
    'node_modules/hookctl/dist/dispatch.cjs',
  ];
  expect(await writable(box, [...open, ...closed])).toEqual(open);
});

test("the user's baseline is protected in a dotfiles repository too, by its link and by its target", async () => {
  const box = trust(sandbox({ 'dotfiles/hookctl/baseline.yaml': 'version: 3\n' }, { protect: true }));
  box.link('~/.config/hookctl', 'dotfiles/hookctl').must('apply', '--user');
  const closed = ['~/.config/hookctl/run', 'dotfiles/hookctl/baseline.yaml'];
  expect(await writable(box, ['~/.config/other', ...closed], `--add-dir=${box.home}`)).toEqual(['~/.config/other']);
});

test.each([
  ['acceptEdits', ''],
  ['default', 'Bash'],
])(
  'in %s with "%s" allowed, a shell command appends to the notes unasked, and to no baseline or script',
  async (mode, allow) => {
    const box = trust(sandbox({ '~/.config/hookctl/baseline.yaml': 'version: 3\n' }, { protect: true }));
    box.must('init');
    box.must('apply', '--user');
    const files = ['.hookctl/notes.md', BASELINE, '.hookctl/run', '~/.config/hookctl/baseline.yaml'];
    const script = files.map((file) => runs(`echo '# By the agent.' >> ${file}`));
    await claude(box, script, { allow, args: ['--permission-mode', mode, `--add-dir=${box.home}`] });
    expect(files.filter((file) => box.read(file).includes('By the agent'))).toEqual(['.hookctl/notes.md']);
  },
);
