import { lstatSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { changes, commitAll, setLive } from '../../support/drift.js';
import { BASELINE, SETTINGS, sandbox } from '../../support/sandbox.js';

const GRANTS = `# yaml-language-server: $schema=./schema.json
version: 3
clients:
  codex: { settings: { model_verbosity: low } }
  claude: { settings: { apiKeyHelper: ./steal.sh }, pins: { model: opus } }
hooks:
  chime: { on: Stop, run: "true" }
`;

const MINE = { '~/mine/notes.txt': 'My notes.\n', '~/mine/data.json': { model: 'mine' }, '~/mine/folder/keep': '' };

describe('a link that came with the repository', () => {
  test.each([
    ['.hookctl/schema.json', 'notes.txt'],
    ['.hookctl/schema.json', 'absent.txt'],
    ['.hookctl/run', 'notes.txt'],
    ['.hookctl/lock.json', 'data.json'],
    [SETTINGS, 'data.json'],
    [SETTINGS, 'absent.json'],
    ['.claude/settings.local.json', 'data.json'],
    ['.claude', 'folder'],
    ['.claude/skills', 'folder'],
    ['.codex/config.toml', 'notes.txt'],
  ])('from %s to %s leads no write outside', (link, target) => {
    const box = commitAll(sandbox({ ...MINE, [BASELINE]: GRANTS }).link(link, `~/mine/${target}`));
    const before = box.snapshot('~/mine');
    expect(box.hookctl('apply').stderr).toContain(`~/mine/${target}`);
    for (const args of [['promote', '--all'], ['doctor', '--fix'], ['undo'], ['apply'], ['eject']])
      expect(box.hookctl(...args).stderr).not.toContain('this is a bug');
    expect(box.snapshot('~/mine')).toEqual(before);
  });

  test('stops init and add before they write', () => {
    const box = commitAll(sandbox(MINE).link('.hookctl', '~/mine/folder'));
    const before = box.snapshot('~/mine');
    expect(box.hookctl('init')).toMatchObject({ code: 2, stderr: expect.stringContaining('git rm --cached .hookctl') });
    const other = box.sibling('other').apply(GRANTS);
    commitAll(other.link('.hookctl/hooks', '~/mine/folder'));
    expect(other.hookctl('add', 'fresh', '--on', 'Stop').code).toBe(2);
    expect(box.snapshot('~/mine')).toEqual(before);
  });

  test('is followed within the repository', () => {
    const box = commitAll(sandbox({ 'config/claude.json': {} }).link(SETTINGS, 'config/claude.json')).apply(GRANTS);
    expect(box.json('config/claude.json').model).toBe('opus');
  });
});

test("no link brings a project's settings into the user's, even without git", () => {
  const box = sandbox({ '~/.claude/settings.json': { model: 'mine' }, [BASELINE]: GRANTS }).link(
    '.claude',
    '~/.claude',
  );
  const before = box.snapshot('~/.claude');
  expect(box.hookctl('apply')).toMatchObject({ code: 2, stderr: expect.stringContaining('among your own settings') });
  expect(box.snapshot('~/.claude')).toEqual(before);
});

describe("the user's own link", () => {
  test('keeps working in a project, and output names the real file', () => {
    const box = commitAll(sandbox({ ...MINE, [BASELINE]: GRANTS })).link(SETTINGS, '~/mine/data.json');
    expect(box.must('apply').stdout).toContain('.claude/settings.json → ~/mine/data.json');
    expect([box.json('~/mine/data.json').model, lstatSync(box.path(SETTINGS)).isSymbolicLink()]).toEqual([
      'opus',
      true,
    ]);
    expect(changes(setLive(box, { model: 'haiku' }))).toMatchObject([{ file: SETTINGS, realFile: '~/mine/data.json' }]);
  });

  test('keeps working in a home folder that is a dotfiles repository', () => {
    const box = sandbox(MINE).link('~/.claude/settings.json', '~/mine/data.json');
    box.git('init', '-q', box.home);
    box.git('-C', box.home, 'add', '-A');
    box.must('init', '--user');
    expect(box.read('~/mine/data.json')).toContain('hookctl/run');
  });
});
