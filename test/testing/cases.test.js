import { symlinkSync } from 'node:fs';
import Ajv from 'ajv';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { BASELINE, sandbox } from '../support/sandbox.js';

const CASES = '.hookctl/tests/main.yaml';
const TESTED = `
hooks:
  tested:
    use: gate
    with:
      block: { command: ^git push }
      until: { command: ^npm test }
      resetBy: { tool: Edit, path: src/** }
      reason: Run npm test first.
  done: { use: wrap-up, with: { traces: ['.hookctl/traces/{session}/done'], maxBlocks: 2 } }
`;
const caseOf = (...steps) => `cases:\n  - name: one\n    steps:\n${steps.map((step) => `      - ${step}\n`).join('')}`;
const report = (box, ...args) => JSON.parse(box.hookctl('test', '--cases', ...args, '--json').stdout);

test('plays each case in a fresh session, runs no call, and leaves no trace', () => {
  const box = sandbox({
    [BASELINE]: TESTED,
    [CASES]: `
cases:
  - name: no push before the tests pass
    steps:
      - { command: git push, expect: deny, by: tested, says: npm test }
      - { command: npm test, fails: true }
      - { command: git push, expect: deny }
      - { command: npm test }
      - { command: git push && touch ran }
      - { tool: Edit, input: { file_path: src/a.ts } }
      - { command: git push, expect: deny }
      - { command: npm test }
  - name: the next session starts closed
    steps:
      - { command: git push, expect: deny }
      - { on: Stop, expect: block, by: done }
      - { on: Stop, expect: block }
      - { on: Stop, by: done, says: after 2 blocks }
      - { on: Stop, expect: block }
`,
  });
  const before = [box.snapshot(), box.snapshot('~/')];
  expect(box.must('test', '--cases').stdout).toBe('2 cases in 1 file: all passed.\n');
  expect([box.snapshot(), box.snapshot('~/')]).toEqual(before);
});

test('a failure exits 1 with file, line, expected and got, and the other cases still run', () => {
  const box = sandbox({
    [BASELINE]: TESTED,
    '.hookctl/tests/a.yaml': caseOf('{ command: ls }', '{ command: git push }'),
    '.hookctl/tests/b.yml': caseOf('{ command: git push, expect: deny, by: testd }'),
    '.hookctl/tests/c.yaml': caseOf('{ command: git push, expect: deny, says: lint }'),
    '.hookctl/tests/d.yaml': caseOf('{ command: git pull, expect: ask }'),
    '.hookctl/tests/e.yaml': caseOf('{ command: ls }'),
  });
  const { code, stdout } = box.hookctl('test', '--cases');
  expect(code).toBe(1);
  expect(stdout).toMatch(/FAIL \S+a.yaml:5 {2}one\n +step +git push\n +expected +allow\n +got +deny by tested\n/);
  expect(stdout).toContain('The baseline has no hook "testd". Did you mean "tested"?');
  expect(report(box)).toMatchObject({
    passed: 1,
    failed: 4,
    cases: [
      { file: '.hookctl/tests/a.yaml', line: 5, passed: false, expected: 'allow', got: 'deny by tested' },
      { expected: 'deny by testd', got: 'deny by tested' },
      { expected: 'deny, saying "lint"', got: 'deny by tested, without those words' },
      { expected: 'ask', got: 'allow' },
      { name: 'one', line: 2, passed: true },
    ],
  });
  expect(report(box, '.hookctl/tests/e.yaml', '.hookctl/tests/d.yaml')).toMatchObject({ passed: 1, failed: 1 });
});

test.each(['claude', 'codex', 'gemini', 'copilot'])(
  "a result reaches a gate in the tool's own shape, as %s",
  (client) => {
    const box = sandbox({
      [BASELINE]: `
clients: { ${client}: {} }
hooks:
  known:
    use: gate
    with:
      block: { tool: mcp__shop__refund }
      until: { tool: mcp__shop__customer, result: { verified: true } }
      same: id
  script: { on: PreToolUse, match: Write, run: "grep -q 'secret.*/a.txt\\\\|/a.txt.*secret' && exit 2; exit 0" }
`,
      [CASES]: caseOf(
        '{ tool: mcp__shop__customer, result: { id: 7, verified: false } }',
        '{ tool: mcp__shop__refund, input: { id: 7 }, expect: deny }',
        '{ tool: mcp__shop__customer, result: { id: 7, verified: true } }',
        '{ tool: mcp__shop__refund, input: { id: 7 } }',
        '{ tool: mcp__shop__refund, input: { id: 8 }, expect: deny }',
        '{ tool: Write, input: { file_path: a.txt, content: secret }, expect: deny, by: script }',
      ),
    });
    expect(report(box)).toMatchObject({ passed: 1, failed: 0, warnings: [] });
  },
);

test('a guard that denies only because it crashed does not pass', () => {
  const box = sandbox({
    [BASELINE]: 'hooks: { guard: { on: PreToolUse, run: exit 7, onFailure: block } }',
    [CASES]: caseOf('{ command: rm -rf /, expect: deny }'),
  });
  expect(report(box)).toMatchObject({
    cases: [{ got: 'deny by guard, but only because it failed' }],
    warnings: [expect.stringContaining('code 7')],
  });
});

test.each([
  [caseOf('{ command: ls, expects: deny }'), 4, 'Did you mean "expect"?'],
  [caseOf('{ command: ls }', '{ command: ls, expect: denied }'), 5, 'expect is "denied"'],
  [caseOf('{ command: cut -d, -f1 }'), 4, 'Put the whole value in quotes'],
  [caseOf('{ expect: deny }'), 4, 'Give it a "command", a "tool" or an "on"'],
  [caseOf('{ on: Stpo }'), 4, 'Did you mean "Stop"?'],
  [caseOf('{ on: Stop, command: ls }'), 4, 'two steps'],
  [caseOf('{ command: ls, expect: deny, result: x }'), 4, 'remove "result"'],
  [caseOf('{ tool: write, input: { file_path: a } }'), 4, 'Did you mean "Write"?'],
  [caseOf('{ tool: Write, input: { path: a } }'), 4, 'has "path" and no "file_path"'],
  [caseOf('{ tool: Write, input: { file_path: a, contents: b } }'), 4, 'has "contents" and no "content"'],
  [caseOf('command: echo a #1 && git push'), 4, 'YAML leaves "#1 && git push" out'],
  [caseOf('command: git commit -m "a # b"'), 4, 'Put the whole value in quotes'],
  [caseOf('{ command: ls, payload: { cwd: 3 } }'), 4, '"cwd" must be a folder'],
  [caseOf('command: ! git push'), 4, 'YAML leaves "!" out'],
  [`${caseOf('{ command: ls }')}---\n${caseOf('{ command: ls }')}`, 5, 'give each its own file'],
  [caseOf('{ command: ls }', '*missing'), 5, 'no anchor &missing'],
  ['# Nothing yet.\n', 1, 'Delete it, or write one like this'],
  ['cases:\n  - name: one\n', 2, 'steps is missing'],
  ['- name: one\n', 1, 'starts with "cases:"'],
  ['cases:\n\t- name: one\n', 2, 'Indent with spaces'],
])('a bad case file gets file, line and fix: %#', (text, line, fix) => {
  const { code, stderr } = sandbox({ [BASELINE]: TESTED, [CASES]: text }).hookctl('test', '--cases');
  expect([code, stderr]).toEqual([2, expect.stringContaining(`${CASES}:${line}:`)]);
  expect(stderr).toContain(fix);
});

test('cases in subfolders run, and what is skipped or unknown is named', () => {
  const box = sandbox({
    [BASELINE]: TESTED,
    [CASES]: caseOf("command: ls # It's only a look.", '{ tool: browser }'),
    '.hookctl/tests/git/push/a.yaml': caseOf('{ command: git push }'),
    '.hookctl/tests/b.json': {},
    '.hookctl/tests/.c.yaml': '',
    '.hookctl/tests/schema.json': {},
  });
  symlinkSync('..', box.path('.hookctl/tests/git/up'));
  expect(report(box)).toMatchObject({
    cases: [{ passed: true }, { file: '.hookctl/tests/git/push/a.yaml', passed: false }],
    warnings: [
      expect.stringContaining('Skipped .hookctl/tests/.c.yaml, .hookctl/tests/b.json. '),
      expect.stringMatching(/main.yaml:5: .* a tool "browser"/),
    ],
  });
});

test('no case file is an error, so that CI cannot pass on nothing', () => {
  const { code, stderr } = sandbox({ [BASELINE]: TESTED }).hookctl('test', '--cases');
  expect([code, stderr]).toEqual([2, expect.stringContaining('no case file (*.yaml) in .hookctl/tests')]);
});

describe('a new guard', () => {
  test.each([
    ['sh', 'Bash'],
    ['node', 'Edit|Write'],
    ['python', 'mcp__shop__.*'],
  ])('in %s, on %s, comes with cases that pass until it is removed', (lang, match) => {
    const box = sandbox().apply('version: 3\n');
    box.must('add', 'guard', '--on', 'PreToolUse', '--match', match, '--lang', lang);
    expect(report(box)).toMatchObject({ passed: 2, failed: 0 });
    box.must('remove', 'guard');
    expect(box.hookctl('test', '--cases').code).toBe(1);
  });

  test('links a schema that takes its cases, and refuses a wrong one', () => {
    const box = sandbox().apply('version: 3\n');
    box.must('add', 'guard', '--on', 'PreToolUse');
    const validate = new Ajv().compile(box.json('.hookctl/tests/schema.json'));
    expect(validate(parse(box.read('.hookctl/tests/guard.yaml')))).toBe(true);
    expect(validate(parse(caseOf('{ command: ls, expect: denied }')))).toBe(false);
  });
});
