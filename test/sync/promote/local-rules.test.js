import { expect, test } from 'vitest';
import { setLive, team } from '../../support/drift.js';
import { BASELINE, SETTINGS } from '../../support/sandbox.js';

const LOCAL = '.claude/settings.local.json';
const RULES = ['Bash(npm test)', 'Bash(make *)', 'Bash(curl -u me:hunter2hunter2 *)'];
const allowed = () => team().write({ [LOCAL]: { permissions: { allow: RULES } } });
const shared = (box) => box.json(SETTINGS).permissions.allow;

test('they are no drift, and --all never takes them', () => {
  const box = setLive(allowed(), { language: 'fr' });
  box.must('promote', '--all');
  box.must('apply', '--check');
  expect(box.read(BASELINE)).not.toContain('Bash');
  expect(JSON.parse(box.must('diff', '--json').stdout)).toMatchObject({ changes: [], localRules: { length: 3 } });
});

test('one is promoted by its text, and all but a secret by their key', () => {
  const box = allowed();
  box.must('promote', 'Bash(make *)');
  expect(shared(box)).toEqual(['Bash(make *)']);
  expect(box.hookctl('promote', 'permissions.allow').stderr).toContain('secret');
  expect(shared(box)).toEqual(['Bash(make *)', 'Bash(npm test)']);
  expect(box.read(BASELINE)).not.toContain('hunter2');
  expect(box.json(LOCAL).permissions.allow).toEqual(RULES);
});

test('a file that cannot be read is named as the reason that no rule is found', () => {
  const box = team().write({ [LOCAL]: '{\n  "permissions": { "allow": ["Bash(make *)"] }\n' });
  const cause = /No "always allow" rule could be read from \.claude\/settings\.local\.json:\d/;
  expect(box.hookctl('promote', 'Bash(make *)')).toMatchObject({ code: 2, stderr: expect.stringMatching(cause) });
  expect(box.must('diff').stderr).toMatch(cause);
});
