import { statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { problemIds, problems, repeat, start } from '../doctor/support.js';
import { bash, hooksOf, recording, SETTINGS, sandbox } from '../support/sandbox.js';
import { ADVISES, ADVISES_NOTHING, auditTable, SQLITE, sql } from './sqlite.js';

const SCRIPT = '.claude/hooks/advice.cjs';
const advice = (expected = 'sqlite: audit.db, table: dispatches, column: advice') =>
  `hooks:\n  advice:\n    on: PreToolUse\n    run: ${SCRIPT}\n    expect: { ${expected} }\n`;
const calls = (box, times) => repeat(times, () => box.fire('PreToolUse', bash('ls')));

describe('expect: sqlite', () => {
  test('rows that were there before are no evidence, and the finding has the counts', () => {
    const box = auditTable(sandbox({ [SCRIPT]: ADVISES_NOTHING })).apply(advice());
    expect(start(box)).toBe('');
    calls(box, 2);
    expect(problems(box)).toEqual([]);
    calls(box, 1);

    const written = () => [box.snapshot(), box.snapshot(`${box.state}/ledger`)];
    const before = written();
    expect(problems(box)).toMatchObject([
      { id: 'output-missing', hook: 'advice', file: '.hookctl/baseline.yaml', line: 5 },
    ]);
    expect(written()).toEqual(before);
    expect(start(box)).toMatch(/"advice" ran 3 times .*1 of 564 rows filled.*never appeared/);
  });

  test('rows from the first session are evidence', () => {
    const box = auditTable(sandbox({ [SCRIPT]: ADVISES })).apply(advice());
    start(box);
    calls(box, 3);
    expect(problems(box)).toEqual([]);
    expect(start(box)).toBe('');
  });

  test.each([
    [ADVISES, []],
    [ADVISES_NOTHING, ['output-missing']],
  ])('a hook that is applied during a session is judged without an earlier count (%#)', (script, ids) => {
    const box = auditTable(sandbox({ [SCRIPT]: script })).apply(advice());
    calls(box, 3);
    expect(problemIds(box)).toEqual(ids);
  });

  test('a row added by hand between sessions is not credited to the next one', () => {
    const box = auditTable(sandbox({ [SCRIPT]: ADVISES_NOTHING })).apply(advice());
    start(box);
    start(box);
    sql(box, 'audit.db', "UPDATE dispatches SET advice = 'by hand' WHERE id = 8");
    start(box);
    calls(box, 3);
    expect(problems(box)[0].message).toContain('2 of 564 rows filled');
  });

  test('rows that are still in the write-ahead log count', () => {
    const box = auditTable(sandbox({ [SCRIPT]: ADVISES_NOTHING })).apply(advice());
    start(box);
    calls(box, 3);
    // The files are copied while the writer has them open, as it never closes before a checkpoint.
    const writer = `
      const { copyFileSync } = require('node:fs');
      const database = new (require(${JSON.stringify(SQLITE)}).Database)('live.db');
      database.exec("PRAGMA locking_mode=EXCLUSIVE; PRAGMA journal_mode=WAL; INSERT INTO dispatches (advice) VALUES ('x')");
      for (const part of ['', '-wal']) copyFileSync('live.db' + part, 'audit.db' + part);`;
    box.exec('cp', ['audit.db', 'live.db']);
    expect(box.exec(process.execPath, ['-e', writer])).toMatchObject({ code: 0 });
    expect(problems(box)).toEqual([]);
    box.remove('audit.db-wal');
    expect(problemIds(box)).toEqual(['output-missing']);
  });

  test.each([
    ['sqlite: none.db, table: dispatches', 'no such file'],
    ["sqlite: audit.db, table: 'x\"; DROP TABLE dispatches; --'", 'no such table'],
    ['sqlite: audit.db, table: dispatches, column: advise', 'no such column'],
  ])('%s is said to be missing', (expected, cause) => {
    const box = auditTable(sandbox({ [SCRIPT]: ADVISES })).apply(advice(expected));
    start(box);
    calls(box, 3);
    expect(problems(box)).toMatchObject([{ id: 'output-missing', message: expect.stringContaining(cause) }]);
  });

  test('a database that cannot be read is reported, not passed', () => {
    const box = sandbox({
      [SCRIPT]: ADVISES_NOTHING,
      'audit.db': 'plain text, and long enough to have a header',
    }).apply(advice());
    expect(problems(box)).toMatchObject([{ id: 'not-checked', message: expect.stringContaining('not a database') }]);
  });
});

describe('session start', () => {
  test('names a silent hook, a failing one and an unregistered script, and does not repeat itself that day', () => {
    const box = sandbox().apply(`
hooks:
  usage: { on: Stop, run: 'true', expect: { file: usage.log } }
  crash: { on: Stop, run: echo boom >&2; exit 3 }
`);
    expect(start(box)).toBe('');
    repeat(3, () => box.fire('Stop'));
    box.write({ '.claude/hooks/forgotten.sh': '#!/bin/sh\necho hi\n' });

    const shown = start(box);
    expect(shown).toMatch(/"crash" failed on Stop in its last 3 runs.*code 3: boom/);
    expect(shown).toContain('"usage" ran 3 times without writing usage.log');
    expect(shown).toContain('.claude/hooks/forgotten.sh');
    box.fire('Stop');
    expect(start(box)).toBe('');

    const mark = `${box.state}/checked.json`;
    box.edit(mark, ({ shown: times }) => {
      for (const key of Object.keys(times)) times[key] -= 86_400_000;
    });
    expect(start(box)).toContain('"usage" ran 4 times');
  });

  test('skips the checks while nothing that they depend on changes', () => {
    const box = sandbox({ '.claude/hooks/log.sh': '#!/bin/sh\ndate >> log\n' }).apply(
      'hooks:\n  log: { on: Stop, run: .claude/hooks/log.sh, expect: { file: log } }',
    );
    start(box);
    const mark = () => statSync(`${box.state}/checked.json`).mtimeMs;
    const first = mark();
    box.fire('Stop');
    box.write({ '~/.claude.json': { numStartups: 2 }, 'src/new.js': '', '~/.claude/projects/p/s.jsonl': '' });
    expect(start(box)).toBe('');
    expect(mark()).toEqual(first);
  });

  test('notices when a hook stops calling its helper', () => {
    const box = sandbox({
      '.claude/hooks/main.sh': '#!/bin/sh\n"$(dirname "$0")/step.sh"\n',
      '.claude/hooks/step.sh': '#!/bin/sh\necho step\n',
    }).apply('hooks:\n  main: { on: Stop, run: .claude/hooks/main.sh }');
    expect(start(box)).toBe('');
    box.write({ '.claude/hooks/main.sh': '#!/bin/sh\ntrue\n' });
    expect(start(box)).toContain('step.sh');
  });
});

test('a failure is cleared by an edit of the script, and by a good run', () => {
  const box = recording({ 'a.sh': '#!/bin/sh\nexit 1\n' }).apply('hooks:\n  a: { on: Stop, run: ./a.sh }');
  box.fire('Stop');
  expect(problems(box)).toMatchObject([{ id: 'hook-failing', severity: 'warning' }]);
  box.write({ 'a.sh': '#!/bin/sh\ntest -f mended\n' });
  expect(box.findings().map(({ id }) => id)).not.toContain('hook-failing');
  box.fire('Stop');
  expect(problemIds(box)).toEqual(['hook-failing']);
  box.write({ mended: '' }).fire('Stop');
  expect(box.findings().map(({ id }) => id)).not.toContain('hook-failing');
});

test('a reply that was malformed at run time is reported', () => {
  const box = recording({ 'reply.json': { additionalContext: 'x' } }).apply(
    'hooks:\n  a: { on: PreToolUse, run: cat reply.json }',
  );
  calls(box, 1);
  expect(problems(box)).toMatchObject([
    { id: 'reply-malformed', message: expect.stringContaining('outside hookSpecificOutput') },
  ]);
});

test('a slow chain is named with its slowest hook', () => {
  const box = sandbox().apply(
    'hooks:\n  lint: { on: PreToolUse, run: sleep 1 }\n  quick: { on: PreToolUse, run: "true" }',
  );
  calls(box, 3);
  expect(box.findings().filter(({ id }) => id === 'slow-chain')).toMatchObject([{ hook: 'lint' }]);
});

test.each([false, true])(
  'a stripped entry is a missing registration, with the hooks that it costs (record: %s)',
  (record) => {
    const box = sandbox({}, { record }).apply('hooks:\n  guard: { on: PreToolUse, run: "true" }');
    box.edit(SETTINGS, (settings) => delete settings.hooks.PreToolUse);
    expect(problems(box)).toMatchObject([{ id: 'registration-missing', hook: 'guard', file: SETTINGS }]);
    box.remove(SETTINGS);
    expect(problems(box)).toMatchObject([{ id: 'registration-missing', message: expect.stringContaining('"guard"') }]);
  },
);

describe('order-unenforced', () => {
  const SWEEP = 'hooks:\n  sweep: { on: Stop, run: "true", cleanup: true }\n';
  const rival = hooksOf({ Stop: ['echo rival'] });

  test.each([
    ['a foreign hook', { '.claude/settings.local.json': rival }, ''],
    ["the user's hook", { '~/.claude/settings.json': rival }, ''],
    ["the user's baseline", { '~/.config/hookctl/baseline.yaml': 'hooks:\n  rival: { on: Stop, run: "true" }' }, ''],
    [
      'a plugin',
      { '~/.claude/skills/p/.claude-plugin/plugin.json': { name: 'p' }, '~/.claude/skills/p/hooks/hooks.json': rival },
      '',
    ],
    ['a standalone hook', {}, '  rival: { on: Stop, run: "true", standalone: true }'],
  ])('%s beside a cleanup hook', (_name, files, more) => {
    const box = sandbox(files).apply(SWEEP + more);
    if (box.exists('~/.config/hookctl')) box.must('apply', '--user');
    expect(problems(box)).toMatchObject([{ id: 'order-unenforced', message: expect.stringMatching(/"sweep".*rival/) }]);
    expect(start(box)).toContain('"sweep"');
  });

  test('a start has one line for one cause', () => {
    const box = sandbox({ '.claude/settings.local.json': hooksOf({ Stop: ['a', 'b'], SessionEnd: ['c'] }) });
    box.apply(`${SWEEP}  tidy: { on: SessionEnd, run: "true", cleanup: true }`);
    expect(start(box).split('\n').slice(0, -1)).toEqual([
      'hookctl: The cleanup hooks "sweep", "tidy" are not last on Stop, SessionEnd, because the folder is not trusted, so hookctl\'s hooks module does not load.',
    ]);
  });

  test('a hook on another event or tool is no rival', () => {
    const box = sandbox({ '.claude/settings.local.json': hooksOf({ PostToolUse: ['true'], Stop: ['true'] }, 'Edit') });
    box.apply('hooks:\n  sweep: { on: PostToolUse, match: Bash, run: "true", cleanup: true }');
    expect(problemIds(box)).not.toContain('order-unenforced');
  });
});
