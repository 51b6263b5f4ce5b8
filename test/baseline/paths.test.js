import { expect, test } from 'vitest';
import { BASELINE, sandbox } from '../support/sandbox.js';

const start = 'version: 3\nclients: { claude: {} }\n';

test('a path with backslashes means the same file on every system', () => {
  const box = sandbox({
    'docs/rules.md': 'Be brief.\n',
    'note.cjs': "require('fs').appendFileSync('docs/notes.log', 'x');\n",
    [BASELINE]: String.raw`${start}
files: { sub\RULES.md: { template: docs\rules.md } }
hooks:
  rules: { use: inject, with: { file: .\docs\rules.md } }
  note: { on: Stop, run: node note.cjs, expect: { file: docs\notes.log } }
`,
  });
  box.must('apply');
  expect(box.read('sub/RULES.md')).toContain('Be brief.');
  expect(box.must('test', 'rules').stdout).toContain('Be brief.');
  expect(box.must('test', 'note').stdout).toContain('docs/notes.log');
});

test.each([
  [String.raw`clear: ["logs\tmp"]`, 'A backslash in double quotes is an escape'],
  [String.raw`files: { "conf\base.json": { settings: { a: 1 } } }`, 'A backslash in double quotes is an escape'],
  [String.raw`hooks: { a: { on: Stop, run: x, expect: { file: "logs\new.log" } } }`, 'Write / between folders'],
  ...['.git.', '.GIT ', 'GIT~1/hooks', '.git::$INDEX_ALLOCATION', String.raw`.git\hooks`].map((name) => [
    `clear: ['${name}']`,
    'is inside .git',
  ]),
])('%s is refused', (line, message) => {
  const { code, stderr } = sandbox({ [BASELINE]: `${start}${line}\n` }).hookctl('apply');
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(stderr).toContain('baseline.yaml:3');
});
