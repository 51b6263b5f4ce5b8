import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { RULES } from '../../../src/doctor/rules/index.ts';
import { REPOSITORY } from '../../support/sandbox.js';

const FOLDER = join(REPOSITORY, 'src/doctor/rules');

test('each file in rules/ exports one rule, which is in the list under the name of the file', async () => {
  const ids = readdirSync(FOLDER)
    .map((name) => basename(name, '.ts'))
    .filter((name) => name !== 'index');

  expect(RULES.map(({ id }) => id).sort()).toEqual(ids.sort());
  for (const rule of RULES) expect(Object.values(await import(join(FOLDER, `${rule.id}.ts`)))).toEqual([rule]);
});
