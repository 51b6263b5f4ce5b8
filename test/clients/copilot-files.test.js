// Copilot CLI's files as people keep them.
import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { BASELINE, sandbox } from '../support/sandbox.js';

const USED = { '~/.copilot/config.json': { trustedFolders: ['/'] } };

const runs = (bash) => ({ version: 1, hooks: { PreToolUse: [{ bash }] } });
const imported = (box) => Object.values(parse(box.read(BASELINE)).hooks ?? {}).map(({ run }) => run);

describe('the hooks folder', () => {
  test.each([
    ['rules.json', { deny: ['rm'] }],
    ['package.json', { name: 'guards', version: '1.0.0' }],
    ['data/limits.json', { version: 1, limit: 3 }],
  ])("a script's %s is not hookctl's to change or judge", (name, content) => {
    const file = `.github/hooks/${name}`;
    const box = sandbox({ ...USED, [file]: content }).apply({ version: 2, clients: { copilot: { mode: 'replace' } } });
    expect(box.json(file)).toEqual(content);
    expect(JSON.parse(box.must('diff', '--json').stdout).changes).toEqual([]);
    expect(box.findings()).toEqual([]);
  });

  test('a link back to the folder imports no hook twice', () => {
    const box = sandbox({ '.github/hooks/mine.json': runs('true') });
    symlinkSync('.', box.path('.github/hooks/again'));
    box.must('init');
    expect(imported(box)).toEqual(['true']);
  });
});
