import { readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, recording, sandbox } from '../support/sandbox.js';

const lastEvidence = (box) =>
  Object.values(JSON.parse(box.lines(join(box.state, 'ledger/00000001.jsonl')).at(-1)).evidence ?? {});

test.each([
  ['a line appended', 'echo new >> out.log', { file: 'out.log' }, [true]],
  ['a file that was there before', 'true', { file: 'out.log' }, [false]],
  ['matching text appended', 'echo advice: new >> out.log', { file: 'out.log', contains: '^advice:' }, [true]],
  [
    'matching text that an earlier run wrote',
    'echo other >> out.log',
    { file: 'out.log', contains: '^advice:' },
    [false],
  ],
  [
    'a file written anew',
    'echo a longer text with advice: new > out.log',
    { file: 'out.log', contains: '^a longer' },
    [true],
  ],
  ["the session's own file", 'mkdir logs; touch logs/session-1', { file: '{project}/logs/{session}' }, [true]],
  ['printed text', 'echo hi', [{ output: true }, { output: 'bye' }], [true, false]],
  ['a blank line', 'echo', { output: true }, [false]],
  ["another event's expectation", 'true', { output: true, on: 'SessionEnd' }, []],
])('evidence: %s', (_, run, expectation, evidence) => {
  const box = sandbox({ 'out.log': 'advice: old\n' }).apply({
    hooks: { it: { on: ['Stop', 'SessionEnd'], run, expect: expectation } },
  });
  box.fire('Stop');
  expect(lastEvidence(box)).toEqual(evidence);
});

test('the ledger is private, and holds no prompt, input or result', () => {
  const box = recording().apply({ hooks: { it: { on: ['UserPromptSubmit', 'PostToolUse'], run: 'cat >&2; exit 2' } } });
  box.fire('UserPromptSubmit', { prompt: 'PRIVATE' });
  box.fire('PostToolUse', { ...bash('PRIVATE'), tool_response: { stdout: 'PRIVATE' } });

  expect(box.runs()).toEqual(
    ['UserPromptSubmit', 'PostToolUse'].map((event) => ({
      time: expect.any(String),
      from: 'ledger',
      session: 'session-1',
      client: 'claude',
      event,
      hook: 'it',
      outcome: 'blocked',
      ms: expect.any(Number),
    })),
  );
  expect(JSON.stringify(box.snapshot(box.state))).not.toContain('PRIVATE');
  expect([box.state, join(box.state, 'ledger/00000001.jsonl')].map((path) => statSync(path).mode & 0o077)).toEqual([
    0, 0,
  ]);
});

test('the ledger is bounded in size and age', () => {
  const box = recording().apply({ hooks: { it: { on: 'Stop', run: 'true' } } });
  const segment = (number) => join(box.state, 'ledger', `${String(number).padStart(8, '0')}.jsonl`);
  for (let number = 1; number <= 40; number++)
    box.write({ [segment(number)]: number < 40 ? '\n' : '\n'.repeat(2 ** 20) });
  utimesSync(segment(20), 0, 0);

  box.fire('Stop');

  const kept = readdirSync(join(box.state, 'ledger')).map((name) => Number.parseInt(name, 10));
  expect(kept).toEqual(Array.from({ length: 32 }, (_, index) => index + 10).filter((number) => number !== 20));
  expect(box.runs()).toHaveLength(1);
});
