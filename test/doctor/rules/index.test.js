import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { CATALOG, RULES } from '../../../src/doctor/rules/index.ts';
import { REPOSITORY } from '../../support/sandbox.js';

const FOLDER = join(REPOSITORY, 'src/doctor/rules');

test('each file in rules/ exports one rule, which is in the list under the name of the file', async () => {
  const ids = readdirSync(FOLDER)
    .map((name) => basename(name, '.ts'))
    .filter((name) => name !== 'index');

  expect(RULES.map(({ id }) => id).sort()).toEqual(ids.sort());
  for (const rule of RULES) expect(Object.values(await import(join(FOLDER, `${rule.id}.ts`)))).toEqual([rule]);
});

test('the manual lists every finding, and no other', () => {
  const manual = readFileSync(join(REPOSITORY, 'docs/findings.md'), 'utf8');
  const listed = [...manual.matchAll(/^\| `([a-z]+(?:-[a-z]+)+)` +\|/gm)].map(([, id]) => id);
  expect(listed.sort()).toEqual(Object.keys(CATALOG).sort());
});
