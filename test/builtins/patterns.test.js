import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { agentWith, bash, mcp, touching } from './agent.js';

/** Tries many patterns in one dispatch: each is a gate, and the denial names those that took the call. */
function gates(patterns, files) {
  const hooks = Object.entries(patterns).map(([id, block]) => [id, { use: 'gate', with: { block } }]);
  const agent = agentWith(Object.fromEntries(hooks), files);
  const taking = (call, fields) =>
    [...(agent.denial(call, fields) ?? '').matchAll(/the gate "(\w+)"/g)].map(([, id]) => id);
  return { box: agent.box, taking };
}

test('input compares values, and doubt blocks', () => {
  const wanted = {
    over: { gt: 500 },
    band: { gte: 500, lte: 600 },
    under: { lt: 0 },
    exact: 500,
    flag: true,
    word: 'all',
    like: { matches: '^a' },
    given: { exists: true },
  };
  const { taking } = gates(
    Object.fromEntries(Object.entries(wanted).map(([id, value]) => [id, { input: { 'order.x': value } }])),
  );
  const table = [
    [500, 'band exact flag given'],
    ['500.0', 'band exact flag given'],
    ['1e3', 'over flag given'],
    [-1, 'under flag given'],
    ['all', 'over band under exact flag word like given'],
    ['$600', 'over band under exact flag given'],
    [false, 'over band under exact given'],
    [[600], 'over band under exact flag word like given'],
    [null, 'over band under'],
    [undefined, 'over band under'],
  ];
  expect(table.map(([x]) => [x, taking(mcp('any', { order: { x } })).join(' ')])).toEqual(table);
});

test('every part of a pattern must hold, and any pattern of a list', () => {
  const { taking } = gates({
    both: { command: '^git push', input: { timeout: 5 } },
    either: [{ command: ['^git push', '^git tag'] }, { tool: 'WebFetch' }],
  });
  expect(taking(bash('git push'))).toEqual(['either']);
  expect(taking({ tool_name: 'Bash', tool_input: { command: 'git push', timeout: 5 } })).toEqual(['both', 'either']);
  expect(
    [bash('git tag'), { tool_name: 'WebFetch' }, mcp('run', { command: 'git push' })].map((call) => taking(call)),
  ).toEqual([['either'], ['either'], []]);
});

test('a path is matched however it is reached', () => {
  const patterns = {
    docs: { path: 'docs/**' },
    env: { path: '**/.env' },
    keys: { path: '~/.ssh/' },
    own: { path: 'tmp/{session}/*' },
    named: { path: '**/project/**' },
  };
  const { box, taking } = gates(patterns, { 'docs/a.md': '' });
  symlinkSync('docs', box.path('manual'));
  const table = [
    [box.path('docs/a.md'), 'docs'],
    ['src/../docs/.hidden/new.md', 'docs'],
    ['manual/new/b.md', 'docs'],
    ['docs2/a.md', ''],
    ['../docs/a.md', ''],
    ['.env', 'env'],
    ['../elsewhere/.env', 'env'],
    [box.path('~/.ssh/config'), 'keys'],
    ['tmp/session-1/a', 'own'],
    ['tmp/session-2/a', ''],
  ];
  expect(table.map(([path]) => [path, taking(touching('Write', path)).join(' ')])).toEqual(table);
  expect(taking(touching('Read', 'a.md'), { cwd: box.path('docs') })).toEqual(['docs']);
  expect(taking({ tool_name: 'NotebookEdit', tool_input: { notebook_path: 'docs/a.ipynb' } })).toEqual(['docs']);
});

test.each([
  ["find . -name '*.sql' -delete", 'frozen'],
  ["find . -name '*.sql' -exec sed -i s/a/b/ {} +", 'frozen'],
  ["git ls-files '*.sql' | xargs rm", 'frozen'],
  ["gofmt -w $(find . -name '*.sql')", 'frozen'],
  ["find . -name 'prod.*' | xargs rm", 'one'],
  ['tar -xzf old.tgz -C db/migrations', 'frozen'],
  ["find . -name '*.pyc' -delete", ''],
  ["find . -name '*.sql' -not -path './db/*' -delete", ''],
  ["find . -maxdepth 1 -name '*.sql' -delete", ''],
  ["find docs -name '*.sql' -delete", ''],
  ['tar -xzf old.tgz', ''],
])('from a folder above, %j changes the files of %j', (command, expected) => {
  const { taking } = gates(
    { frozen: { tool: 'Bash', path: 'db/migrations/**' }, one: { tool: 'Bash', path: 'config/prod.env' } },
    { 'db/migrations/2024/001.sql': '' },
  );
  expect(taking(bash(command)).join()).toBe(expected);
});
