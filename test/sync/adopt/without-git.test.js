// Without git on the PATH, init reads git's rules itself.

import { expect, test } from 'vitest';
import { BASELINE, hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';

test.each([
  ['no rule', {}, true],
  ['a rule for another file', { '.gitignore': '.claude/settings.local.json\n' }, true],
  ['a rule that is taken back', { '.gitignore': '.claude/*\n!.claude/settings.json\n' }, true],
  ['a rule that covers the baseline too', { '.gitignore': '.claude/\n.hookctl/\n' }, true],
  ['a rule for its folder', { '.gitignore': '\ufeff.claude/\r\n' }, false],
  ['a rule that git does not take back', { '.gitignore': '.claude/\n!.claude/settings.json\n' }, false],
  ['a rule beside it', { '.claude/.gitignore': '*.json\n' }, false],
  ["the repository's own rule", { '.git/info/exclude': '/.claude\n' }, false],
  ["the user's rule", { '~/.config/git/ignore': '.claude\n' }, false],
  [
    'a rule in a file that an included configuration names',
    {
      '~/.gitconfig': '[include]\n\tpath = more\n',
      '~/more': '[core]\n\texcludesfile = "~/my rules"\n',
      '~/my rules': '.claude\n',
    },
    false,
  ],
])('with %s, it takes what it takes with git', (_name, files, isTaken) => {
  const box = sandbox({ [SETTINGS]: hooksOf({ Stop: ['./private.sh'] }) });
  box.git('init', '-q');
  box.write(files);
  expect(box.must('init', '--dry-run').stdout.includes('run: ./private.sh')).toBe(isTaken);
  const { stderr } = box.must('init', { env: { PATH: box.path('~/nothing') } });
  expect(box.read(BASELINE).includes('private.sh')).toBe(isTaken);
  expect(stderr.includes('git ignores this file')).toBe(!isTaken);
});
