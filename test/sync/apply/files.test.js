import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { changes } from '../../support/drift.js';
import { BASELINE, sandbox } from '../../support/sandbox.js';

const NOTES = 'NOTES.md';
const TEMPLATE = '.hookctl/rules.md';
const BLOCK = `version: 3\nfiles:\n  ${NOTES}: { template: ${TEMPLATE} }\n`;
const marked = (body) =>
  `<!-- hookctl:begin (generated; to keep an edit, run hookctl promote) -->\n${body}<!-- hookctl:end -->\n`;
const withBlock = (notes) => sandbox({ [TEMPLATE]: 'Be brief.\n', ...(notes && { [NOTES]: notes }) }).apply(BLOCK);
const replaceIn = (box, file, from, to) => box.write({ [file]: box.read(file).replace(from, to) });

describe('a text file', () => {
  test.each([
    [undefined, marked('Be brief.\n')],
    ['Mine.\n', `Mine.\n\n${marked('Be brief.\n')}`],
    ['Mine.\r\n', `Mine.\n\n${marked('Be brief.\n')}`.replaceAll('\n', '\r\n')],
    ['Be brief.\n', marked('Be brief.\n')],
  ])('that held %j gets a marked block', (before, after) => {
    const box = withBlock(before);
    expect(box.read(NOTES)).toBe(after);
    expect(changes(box)).toEqual([]);
  });

  test('follows its template at the next start, wherever the block is, and keeps the rest', () => {
    const box = withBlock().write({ [NOTES]: `Above.\n${marked('Be brief.\n')}Below.` });
    box.fire('SessionStart');
    expect(
      box.write({ [TEMPLATE]: 'Be kind.' }).fire('SessionStart', { session_id: 'two' }).reply.systemMessage,
    ).toContain(`applied the baseline to ${NOTES};`);
    expect(box.read(NOTES)).toBe(`Above.\n${marked('Be kind.\n')}Below.`);
  });

  test('keeps an edit of the block for the session, after which promote still finds it', () => {
    const box = replaceIn(withBlock(), NOTES, 'brief', 'bold');
    box.fire('SessionEnd');
    expect(box.must('diff').stdout).toContain('- Be brief.\n      + Be bold.');
    box.fire('SessionStart');
    expect(box.read(NOTES)).toBe(marked('Be brief.\n'));
    box.must('promote', NOTES);
    expect([box.read(TEMPLATE), box.read(NOTES), box.read(BASELINE)]).toEqual([
      'Be bold.\n',
      marked('Be bold.\n'),
      BLOCK,
    ]);
  });

  test('loses its block with its line in the baseline, unless the block was edited', () => {
    expect(withBlock('Mine.\n').apply('version: 3').read(NOTES)).toBe('Mine.\n');
    expect(withBlock().apply('version: 3').exists(NOTES)).toBe(false);
    expect(replaceIn(withBlock(), NOTES, 'brief', 'bold').apply('version: 3').read(NOTES)).toBe(marked('Be bold.\n'));
  });

  test('in replace mode is the template alone, and the old text is in a backup', () => {
    const box = sandbox({ [TEMPLATE]: 'Be brief.\n', [NOTES]: 'Mine.\n' }).apply(
      BLOCK.replace(' }', ', mode: replace }'),
    );
    expect(box.read(NOTES)).toBe('Be brief.\n');
    box.must('undo');
    expect(box.read(NOTES)).toBe('Mine.\n');
  });

  test('that lost one marker is left alone, with the line', () => {
    const box = replaceIn(withBlock('Mine.\n'), NOTES, '<!-- hookctl:end -->\n', 'More of mine.\n');
    const before = box.read(NOTES);
    expect(box.hookctl('apply')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`${NOTES}:3: the file needs one`),
    });
    expect(box.read(NOTES)).toBe(before);
  });

  test("with a layer's template gets a template of its own when it is promoted", () => {
    const layer = {
      '../team/baseline.yaml': `files: { ${NOTES}: { template: rules.md } }`,
      '../team/rules.md': 'Be brief.\n',
    };
    const box = replaceIn(sandbox(layer).apply('extends: ../team\n'), NOTES, 'brief', 'bold');
    box.must('promote', '--all');
    expect([box.read('../team/rules.md'), box.read(`.hookctl/templates/${NOTES}`)]).toEqual([
      'Be brief.\n',
      'Be bold.\n',
    ]);
    expect(changes(box)).toEqual([]);
  });
});

describe('JSON and TOML files', () => {
  const DATA = `version: 3
files:
  .mcp.json: { settings: { mcpServers: { docs: { command: docs } } }, pins: { strict: true } }
  tool.toml: { settings: { run: { jobs: 2 } }, pins: { debug: null } }
`;

  test('take settings and pins, and keep their comments and other keys', () => {
    const box = sandbox({
      '.mcp.json': '{\n  // Mine.\n  "mine": 1\n}\n',
      'tool.toml': 'debug = true\n\n[run]\njobs = 8 # Mine.\n',
    }).apply(DATA);
    expect(box.read('.mcp.json')).toMatch(
      /^\{\n {2}\/\/ Mine\.\n {2}"mine": 1,\n {2}"strict": true,\n {2}"mcpServers"/,
    );
    expect(box.read('tool.toml').trim()).toBe('[run]\njobs = 2 # Mine.');
  });

  test('have their pins held at the end of a session, and can be promoted from', () => {
    const box = sandbox().apply(DATA).write({ 'tool.toml': 'debug = true\n[run]\njobs = 8\n' });
    box.fire('SessionEnd');
    expect(box.read('tool.toml').trim()).toBe('[run]\njobs = 8');
    box.must('promote', 'run.jobs');
    expect(box.read(BASELINE)).toBe(DATA.replace('jobs: 2', 'jobs: 8'));
  });

  test('that were never readable are reported, not overwritten', () => {
    const box = sandbox({ '.mcp.json': '{ "mine": 1, }', [BASELINE]: DATA });
    expect(box.hookctl('apply')).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/\.mcp\.json:1:\d+: .*trailing comma/),
    });
    expect(box.read('.mcp.json')).toBe('{ "mine": 1, }');
  });
});

test.each([
  ['../outside.md: { template: t.md }', 'is outside the project'],
  ['~/notes.md: { template: t.md }', 'is outside the project'],
  ['away/notes.md: { template: t.md }', 'leads outside the project'],
  ['dangling.md: { template: t.md }', 'leads outside the project'],
  ['.git/hooks/pre-commit: { template: t.md }', 'is inside .git'],
  ['a.md: { template: away/private.md }', 'the template "away/private.md" leads outside'],
  ['a.md: { template: gone.md }', 'gone.md does not exist'],
  ['t.md: { template: t.md }', 'is part of the baseline'],
  ['.claude/settings.json: { pins: { a: 1 } }', 'is written by hookctl already'],
  ['a.md: { settings: { a: 1 } }', 'needs a "template"'],
  ['a.json: { template: t.md }', 'JSON has no comments'],
  ['"{session}.md": { template: t.md }', 'serves every session'],
])('"%s" is refused with its line, and nothing is written', (entry, message) => {
  const box = sandbox({ 't.md': 'Text.\n', '~/private.md': 'Private.\n', [BASELINE]: `files:\n  ${entry}\n` });
  symlinkSync(box.home, box.path('away'));
  symlinkSync(box.path('~/new.md'), box.path('dangling.md'));
  const { code, stderr } = box.hookctl('apply');
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(stderr).toContain('baseline.yaml:2: ');
  expect([box.exists('.hookctl/run'), Object.keys(box.snapshot('~/'))]).toEqual([false, [box.path('~/private.md')]]);
});
