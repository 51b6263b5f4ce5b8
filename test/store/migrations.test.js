// test/compat.test.js opens whole recorded projects. These are the shapes that those recordings lack.
import { expect, test } from 'vitest';
import * as migrations from '../../src/store/migrations.ts';
import { RecordFile } from '../../src/store/record.ts';
import { sandbox } from '../support/sandbox.js';

function opened(list, fields) {
  const box = sandbox({ 'record.json': { format: 1, ...fields } });
  const format = { version: list.length + 1, migrations: list, isSound: (value) => Object.keys(value).length > 0 };
  return new RecordFile(box.path('record.json'), format).load();
}

const OLD_CHAINS = { claude: { PreToolUse: [{ id: 'a', judge: true, native: true }] } };
const CHAINS = { claude: { PreToolUse: [{ id: 'a', seesFinalInput: true, usesDialect: true }] } };
const PLAN = {
  chains: CHAINS,
  copy: JSON.stringify(CHAINS),
  sources: {},
  profiles: [],
  plugins: [],
  subfolders: false,
};

test.each([
  ['a plan with only chains', migrations.PLAN_MIGRATIONS, { chains: OLD_CHAINS, baselineVersion: 1 }, PLAN],
  [
    'a full plan',
    migrations.PLAN_MIGRATIONS,
    { chains: OLD_CHAINS, copy: JSON.stringify(OLD_CHAINS), subfolders: true },
    { ...PLAN, subfolders: true },
  ],
  ['a plan that differs from its copy', migrations.PLAN_MIGRATIONS, { chains: OLD_CHAINS, copy: '{}' }, undefined],
  ['a plan without chains', migrations.PLAN_MIGRATIONS, { sources: {} }, undefined],
  [
    'a sync mark',
    migrations.SYNC_MARK_MIGRATIONS,
    { settled: true, untold: true, stamps: {} },
    { isComplete: true, hasPendingNotices: true, stamps: {} },
  ],
  [
    'a check mark with no time',
    migrations.CHECK_MARK_MIGRATIONS,
    { trouble: 'x' },
    { checkedAt: 0, failureDigest: 'x' },
  ],
  ['a check mark with a time', migrations.CHECK_MARK_MIGRATIONS, { checkedAt: 5 }, { checkedAt: 5 }],
  [
    'the originals',
    migrations.ORIGINALS_MIGRATIONS,
    { files: { a: { before: { model: 'x' }, bytes: 'e30=', digest: 'd', after: {}, plain: {} } } },
    { files: { a: { before: { model: 'x' }, bytes: 'e30=', digest: 'd' } } },
  ],
  ['a gate with no remark', migrations.GUARD_STATE_MIGRATIONS, { passes: [] }, { passes: [] }],
])('%s is migrated, or else counts as damaged', (_, list, old, now) => {
  expect(opened(list, old)).toEqual(now);
});

test.each([
  ['The last attempt (Bash a (b)\nc) did not count: it failed.', 'The last attempt did not count: it failed.'],
  ['The last attempt at state 2 (Bash a) did not count.', 'The last attempt at state 2 did not count.'],
  ['It was open until this closed it again: Edit a.js', 'It was open until a call closed it again.'],
])('the remark %j no longer quotes a call', (remark, now) => {
  expect(opened(migrations.GUARD_STATE_MIGRATIONS, { remark })).toEqual({ remark: now });
});

const NAMED = { client: 'claude', name: 'work', dir: '/work' };

test.each([
  [true, { kind: 'data', client: 'codex', path: '/h/.codex/hooks.json' }, { client: 'codex', dir: '/h/.codex' }],
  [true, { kind: 'own', client: 'claude', path: '/c/skills/hookctl-user/hooks/a' }, { client: 'claude', dir: '/c' }],
  [true, { kind: 'data', client: 'claude', path: '/work/settings.json', profile: NAMED }, NAMED],
  [true, { kind: 'own', path: '/h/.config/hookctl/run' }, undefined],
  [false, { kind: 'data', client: 'claude', path: '/p/.claude/settings.json' }, undefined],
])("a file's state (the user's: %s) for %j gets its profile", (isUsers, applied, profile) => {
  const files = { a: { applied, released: true, inDoubt: true, lastGood: '{}' } };
  expect(
    opened(
      migrations.appliedMigrations(isUsers, () => ({})),
      { files },
    ),
  ).toEqual({
    files: { a: { applied: { ...applied, profile }, suspended: true, lastGood: '{}' } },
  });
});

test('a project with no record of its own is known by the stamp of its run script', () => {
  const stamps = { '/p/.hookctl/baseline.yaml': '1:2:3:4', '/p/.hookctl/run': '7:1200:9:1700.6' };
  expect(migrations.identityFromStamps(stamps)).toEqual({ root: '/p', script: '1200:1701' });
  expect(migrations.identityFromStamps({})).toBeUndefined();
});
