// How long these take is for the benchmark to say.
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { setLive } from '../support/drift.js';
import { BASELINE, hooksOf, SETTINGS, sandbox } from '../support/sandbox.js';

const many = (length, make) => Array.from({ length }, (_, index) => make(index));
const SMALL_HEAP = { env: { NODE_OPTIONS: '--max-old-space-size=256' } };

test('init takes 1,000 hooks, and promote 8,000 rules, in a small heap', () => {
  const box = sandbox({ [SETTINGS]: hooksOf({ Stop: many(1000, (n) => `echo ${n} >> log`) }) });
  box.must('init', SMALL_HEAP);
  const allow = many(8000, (n) => `Bash(tool${n} *)`);
  setLive(box, { permissions: { allow } }).must('promote', '--all', SMALL_HEAP);
  const { hooks, clients } = parse(box.read(BASELINE));
  expect(Object.keys(hooks)).toHaveLength(1000);
  expect(clients.claude.settings.permissions.allow).toEqual(allow);
});

test.each([
  ['hooks', `hooks:\n${many(100_000, (n) => `  h${n}: { on: Stop, run: a }\n`).join('')}`],
  ['flow items', `clear: [${'a,'.repeat(1_900_000)}]\n`],
  ['empty items', `clear:\n${'-\n'.repeat(1_900_000)}`],
  ['empty keys', `hooks:\n${' :\n'.repeat(1_200_000)}`],
  ['commas', `clear: [${','.repeat(3_800_000)}]\n`],
  ['comments', `version: 3\n${'#\n'.repeat(1_900_000)}`],
])('a baseline of over 3 MB of %s is refused, in a small heap', (_, text) => {
  const { code, stderr } = sandbox({ [BASELINE]: text }).hookctl('apply', SMALL_HEAP);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^hookctl: .hookctl\/baseline.yaml: .*the limit/)]);
});
