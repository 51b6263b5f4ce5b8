import { expect, test } from 'vitest';
import { installCopy } from '../../../support/installation.js';
import { afterUpdate, install, OLD } from '../../../support/layers.js';
import { claude, runs, trust } from '../../clients.js';

function freshClone({ origin }) {
  const box = install(origin.clone(), OLD);
  installCopy(box, 'node_modules/hookctl');
  return box;
}

test.each([
  ['a clone that has pulled', ({ mate }) => mate, true],
  ['a fresh clone', freshClone, false],
])('in %s, an older layer costs no rule and opens no gate', async (_where, choose, isOtherAllowed) => {
  const box = trust(choose(afterUpdate()));
  const read = { tool: 'Read', input: { file_path: box.path('secret.txt') } };
  const session = await claude(box, [read, runs('touch forbidden'), runs('touch node_modules/allowed')]);
  expect(session.shown).toMatch(/1\.10\.0, but 1\.9\.0 is installed.*npm install/);
  expect(session.told).toMatch(/^(?!.*swordfish).*denied by your permission settings/s);
  expect([box.git('status', '--porcelain'), box.exists('node_modules/allowed')]).toEqual(['', isOtherAllowed]);
});
