// A Python repository with a vendored hookctl and a policy from git, on machines that have never had hookctl.
import { expect, test } from 'vitest';
import { commitAll } from '../../support/drift.js';
import { LAYER, ORDER, policyText, release, status, vendoredTeam } from '../../support/vendor.js';
import { DRIVERS } from '../clients.js';

const CLIENTS = Object.keys(DRIVERS);
const ALL_CLIENTS = { clients: Object.fromEntries(CLIENTS.map((client) => [client, {}])) };

/** Returns the files that a session managed to make, after checking that its Stop hooks ran in order. */
async function madeBySession(box, client) {
  const { run, shell } = DRIVERS[client];
  const names = ['forbidden.made', 'other.made'];
  const session = await run(
    box.write({ 'order.log': '' }),
    names.map((name) => shell(`touch ${name}`)),
  );
  expect(session.told).toContain('The policy forbids it');
  expect(box.lines('order.log')).toEqual(ORDER);
  const made = names.filter(box.exists);
  for (const name of made) box.remove(name);
  return made;
}

/** Claude Code loses all of its file. Another client needs its own entries to start hookctl, so it repairs Claude Code's. */
async function expectRepair(box, client) {
  box.write({ [DRIVERS.claude.file]: {} });
  expect(await madeBySession(box, client)).toEqual(['other.made']);
  expect(box.json(DRIVERS.claude.file)).toEqual(JSON.parse(box.git('show', `HEAD:${DRIVERS.claude.file}`)));
  box.git('checkout', '-q', '.');
}

test.each(CLIENTS)('on %s, a bare clone and its worktree have the policy, and a pull updates it', async (client) => {
  const { box, policy, extend } = vendoredTeam(ALL_CLIENTS, { protect: true });
  const clone = DRIVERS[client].prepare(box.clone());
  expect(await madeBySession(clone, client)).toEqual(['other.made']);
  expect(status(clone)).toBe('');
  await expectRepair(clone, client);

  clone.git('worktree', 'add', '-q', '../tree');
  await expectRepair(clone.sibling('tree'), client);

  release(policy, 'v2', { 'baseline.yaml': policyText('^touch other') });
  extend('v2').must('vendor');
  expect(box.git('diff', '--', LAYER)).toMatch(/^-.*\^touch forbidden.*\n\+.*\^touch other/m);
  commitAll(box);
  policy.remove('.');
  clone.git('pull', '-q');
  expect(await madeBySession(clone, client)).toEqual(['forbidden.made']);
  expect(status(clone)).toBe('');
});
