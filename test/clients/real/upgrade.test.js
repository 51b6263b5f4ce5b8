// Projects that each earlier release has set up and used, opened with this one.
import { describe, expect, test } from 'vitest';
import { commitAll } from '../../support/drift.js';
import { installCopy } from '../../support/installation.js';
import { hasHistory, RELEASES, release } from '../../support/releases.js';
import { BASELINE, bash, sandbox } from '../../support/sandbox.js';
import { DRIVERS } from '../clients.js';
import { approve, listCodexHooks } from '../codex-approvals.js';
import { expectGuardedSession, teamProject } from './team-project.js';

const COPY = 'node_modules/hookctl';
const GATE = { use: 'gate', with: { block: { command: '^git push' } } };
const APPROVED_ONLY = { bypassApproval: false };

const backupsOf = (hookctl) =>
  hookctl('undo', '--list')
    .stdout.match(/^ *\d+ +\S+ \S+ +\w+/gm)
    .map((line) => line.trim().split(/ +/).join(' '));

describe.runIf(hasHistory).each(Object.keys(RELEASES))('a project of the %s release', (name) => {
  const clients = Object.keys(DRIVERS).filter((client) => name === 'last' || client !== 'copilot');

  test.each(clients)(
    'keeps guarding on %s before and after its first apply, with its ledger and backups',
    async (client) => {
      const box = DRIVERS[client].prepare(teamProject(client));
      const old = installCopy(box, COPY, release(name));
      old('init');
      commitAll(box);
      if (client === 'codex') approve(box, (await listCodexHooks(box)).hooks);
      await expectGuardedSession(box, client, client === 'codex' ? APPROVED_ONLY : {});
      const [runs, backups] = [old('log', '--json').stdout.trim().split('\n').map(JSON.parse), backupsOf(old)];
      const approved = client === 'codex' ? (await listCodexHooks(box)).hooks : [];

      const hookctl = installCopy(box, COPY);
      await expectGuardedSession(box, client, client === 'codex' ? APPROVED_ONLY : {});
      hookctl('apply');
      await expectGuardedSession(box, client, client === 'codex' ? APPROVED_ONLY : {});

      expect(box.runs().slice(0, runs.length)).toMatchObject(runs);
      expect(box.runs()).toHaveLength(3 * runs.length);
      expect(backupsOf(hookctl)).toEqual(expect.arrayContaining(backups));
      const trusted = (hooks) => hooks.filter(({ trustStatus }) => trustStatus === 'trusted').map(({ key }) => key);
      if (client === 'codex')
        expect(trusted((await listCodexHooks(box)).hooks)).toEqual(approved.map(({ key }) => key));
    },
  );

  test('keeps its gate on the entries that a running session has loaded, and says once to commit the new files', () => {
    const box = sandbox(
      { [BASELINE]: { version: name === 'first' ? 1 : 2, hooks: { gate: GATE } } },
      { protect: true },
    );
    installCopy(box, COPY, release(name))('apply');
    const command = box.entry('PreToolUse');
    const decisions = () =>
      ['git push', 'ls']
        .map((line) => box.fire('PreToolUse', bash(line), { command }))
        .map(({ code, stdout }) => [code, stdout.includes('"deny"')]);
    installCopy(box, COPY);

    expect(decisions()).toEqual([
      [0, true],
      [0, false],
    ]);
    const starts = ['a', 'b'].map((id) =>
      box.fire('SessionStart', { session_id: id }).stdout.includes('commit these files'),
    );
    expect(starts).toEqual([true, false]);
    expect(decisions()).toEqual([
      [0, true],
      [0, false],
    ]);
  });

  test("keeps the approvals of the user's entries in Codex", async () => {
    const box = sandbox(
      {
        '~/.config/hookctl/baseline.yaml': { version: 1, clients: { codex: {} }, hooks: { gate: GATE } },
      },
      { protect: true },
    );
    installCopy(box, '~/copy', release(name))('apply', '--user');
    approve(box, (await listCodexHooks(box)).hooks);
    installCopy(box, '~/copy')('apply', '--user');
    const { hooks } = await listCodexHooks(box);
    expect(hooks.map(({ trustStatus }) => trustStatus)).toEqual(Array(12).fill('trusted'));
  });
});
