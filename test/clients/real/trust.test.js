import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { BASELINE, hooksOf, recording, sandbox } from '../../support/sandbox.js';
import { codex, copilot, DRIVERS, gemini, trustInCodex } from '../clients.js';
import { approve, listCodexHooks } from '../codex-approvals.js';

const guard = (reason) => ({ guard: { on: 'PreToolUse', match: 'Bash', run: `echo ${reason} >&2; exit 2` } });
const untrusted = (box) => box.findings().filter(({ id }) => id === 'hook-untrusted');

test('Codex skips unapproved hooks, doctor says how to approve, and an approved chain takes later changes', async () => {
  const box = recording().apply({ clients: { codex: {} }, hooks: guard('MARK1') });
  const attempt = () => codex(box, [DRIVERS.codex.shell('touch made')], { bypassApproval: false });
  expect(box.exists('~/.codex')).toBe(false);
  expect(untrusted(box)).toMatchObject([{ severity: 'info', message: expect.stringContaining('has not been used') }]);
  box.write({ '~/.codex/config.toml': '' });
  expect(untrusted(box).map(({ fix }) => fix)).toEqual([
    expect.stringContaining('trust dialog'),
    expect.stringMatching(/\/hooks.*press t/),
  ]);

  trustInCodex(box);
  await attempt();
  expect([box.exists('made'), untrusted(box).length]).toEqual([true, 1]);
  box.remove('made');

  const { hooks, warnings, errors } = await listCodexHooks(box);
  expect({ count: hooks.length, warnings, errors }).toEqual({ count: 4, warnings: [], errors: [] });
  approve(box, hooks);
  expect(untrusted(box)).toEqual([]);

  const later = { on: 'PreToolUse', run: 'echo later >> ran.log' };
  box.apply({ clients: { codex: {} }, hooks: { later, ...guard('MARK2') } });
  expect((await attempt()).told).toContain('MARK2');
  expect([box.exists('made'), box.lines('ran.log')]).toEqual([false, ['later']]);

  trustInCodex(box.write({ '~/.codex/config.toml': '' }));
  approve(box, (await listCodexHooks(box)).hooks);
  box.edit('.codex/hooks.json', ({ hooks: events }) => Object.assign(events.SessionEnd[0].hooks[0], { timeout: 2 }));
  expect(untrusted(box)).toMatchObject([{ message: expect.stringMatching(/SessionEnd.*changed since/) }]);
});

test("in a monorepo, Codex's call of a package's approved entry runs that package's gate, and no unapproved hook", async () => {
  const clients = { codex: {} };
  const box = trustInCodex(recording()).apply({
    clients,
    hooks: { root: { on: 'PreToolUse', run: 'touch "$HOME/root"' } },
  });
  box.git('init', '-q');
  box.write({ [`pkg/${BASELINE}`]: { clients, hooks: guard('MARK1') } }).must('apply', { cwd: 'pkg' });
  const { hooks } = await listCodexHooks(box, 'pkg');
  const ofPackage = hooks.filter(({ key }) => key.startsWith(box.path('pkg')));
  expect(ofPackage.length).toBeLessThan(hooks.length);
  approve(box, ofPackage);
  const calls = [1, 2, 3].map(() => DRIVERS.codex.shell('touch made'));
  expect((await codex(box, calls, { cwd: 'pkg', bypassApproval: false })).told).toContain('MARK1');
  expect([box.exists('pkg/made'), box.exists('~/root')]).toEqual([false, false]);
});

test.each([
  ['a timeout that Codex shortens', (box) => box],
  [
    'a linked CODEX_HOME',
    (box) => {
      box.write({ '~/.codex/hooks.json': hooksOf({ Stop: ['true'] }) }).link('~/linked', '~/.codex');
      box.env.CODEX_HOME = box.path('~/linked');
      return box;
    },
  ],
  [
    "a worktree, which has the main checkout's hooks and trust",
    (box) => {
      const worktree = box.sibling('worktree');
      box.git('init', '-q');
      box.git('add', '.');
      box.git('commit', '-qm', 'Hooks');
      box.git('worktree', 'add', '-q', worktree.root);
      return worktree;
    },
  ],
])('doctor knows the approval that Codex stores, with %s', async (_name, prepare) => {
  const hooks = hooksOf({ SessionEnd: [{ command: 'true', timeout: 10 }] });
  const box = prepare(trustInCodex(sandbox({ '.codex/hooks.json': hooks })));
  expect(untrusted(box)).not.toEqual([]);
  approve(box, (await listCodexHooks(box)).hooks);
  expect(untrusted(box)).toEqual([]);
});

test('the approvals that Codex had before a plain init hold after it, and after the next start and an eject', async () => {
  const logs = (word) => `echo ${word} >> ran.log`;
  const unimportable = `${logs('parent')} # $PPID`;
  const guarding = { command: `${logs('guard')}; echo MARK1 >&2; exit 2`, onFailure: 'block', timeout: 20 };
  const box = trustInCodex(
    sandbox({
      '.codex/hooks.json': hooksOf({
        SessionStart: [logs('start')],
        PreToolUse: [logs('first'), unimportable, guarding, logs('last')],
        Stop: ['hooks/stop.sh', logs('stop')],
      }),
      '.codex/config.toml': `[[hooks.SessionStart]]\nhooks = [{ type = "command", command = "${logs('toml')}" }]\n`,
      '~/.codex/hooks.json': hooksOf({ SessionStart: [logs('user')] }),
      'hooks/stop.sh': `#!/bin/sh\n${logs('script')}\n`,
    }),
  );
  const { hooks: approved } = await listCodexHooks(box);
  approve(box, approved);

  async function expectAllToRun() {
    box.write({ 'ran.log': '' });
    const { told } = await codex(box, [DRIVERS.codex.shell('touch made')], { bypassApproval: false });
    expect([told.includes('MARK1'), box.exists('made')]).toEqual([true, false]);
    expect(box.lines('ran.log').sort()).toEqual('first guard last parent script start stop toml user'.split(' '));
  }

  expect(box.must('init').stderr).toContain('stays out of the baseline');
  box.must('init', '--user');
  await expectAllToRun();

  const isNew = ({ key }) => !approved.some((hook) => hook.key === key);
  approve(box, (await listCodexHooks(box)).hooks.filter(isNew));
  expect(untrusted(box)).toEqual([]);
  await expectAllToRun();

  box.must('eject');
  await expectAllToRun();
});

test("on Codex, a hook's removal keeps the approval of those after it, and a lost approval is said", async () => {
  const groups = ['first', 'second', 'third'].flatMap(
    (word) => hooksOf({ Stop: [`echo ${word} >> ran.log`] }).hooks.Stop,
  );
  const box = trustInCodex(sandbox({ '.codex/hooks.json': { hooks: { Stop: groups } } }));
  box.must('init');
  approve(box, (await listCodexHooks(box)).hooks);

  box.must('remove', Object.keys(parse(box.read(BASELINE)).hooks)[0]);
  await codex(box, [], { bypassApproval: false });
  expect(box.lines('ran.log').sort()).toEqual(['second', 'third']);
  expect(await listCodexHooks(box)).toMatchObject({ warnings: [], errors: [] });

  box.write({ [BASELINE]: `${box.read(BASELINE)}record: true\n` });
  expect(box.must('apply').stderr).toMatch(/approv/);
});

test('Gemini CLI runs no hook in an untrusted folder, and doctor agrees with it', async () => {
  const box = sandbox().apply({ clients: { gemini: {} }, hooks: guard('MARK1') });
  const attempt = () =>
    gemini(box, [DRIVERS.gemini.shell('touch made')], { env: { GEMINI_CLI_TRUST_WORKSPACE: undefined } });

  expect((await attempt()).told).not.toContain('MARK1');
  expect(box.runs()).toEqual([]);
  expect(untrusted(box)).toMatchObject([{ fix: expect.stringContaining('/permissions') }]);

  box.write({ '~/.gemini/trustedFolders.json': { [box.top]: 'TRUST_FOLDER' } });
  expect((await attempt()).told).toContain('MARK1');
  expect(untrusted(box)).toEqual([]);
});

test("Copilot CLI runs none of a project's hooks in an untrusted folder, and doctor agrees with it", async () => {
  const box = sandbox().apply({ clients: { copilot: {} }, hooks: guard('MARK1') });
  const attempt = () => copilot(box, [DRIVERS.copilot.shell('touch made')], { env: { COPILOT_ALLOW_ALL: '1' } });

  await attempt();
  expect([box.exists('made'), box.runs()]).toEqual([true, []]);
  expect(untrusted(box)).toMatchObject([{ severity: 'error', fix: expect.stringContaining('--trust-folder') }]);

  box.write({ '~/.copilot/config.json': `// Managed.\n${JSON.stringify({ trustedFolders: [box.top] })}` });
  expect((await attempt()).told).toContain('MARK1');
  expect(untrusted(box)).toEqual([]);
});

test.each([
  ['copilot', '~/.copilot/settings.json', { disableAllHooks: true }],
  ['codex', '.codex/config.toml', '[features]\nhooks = false\n'],
  ['codex', '.codex/config.toml', '[features]\ncodex_hooks = false\n'],
  ['gemini', '~/.gemini/settings.json', { hooksConfig: { enabled: false } }],
  ['gemini', '~/.gemini/settings.json', { hooksConfig: { disabled: ['hookctl-project'] } }],
])('a switch that turns the hooks of %s off in %s is found', (client, file, content) => {
  const box = sandbox({ [file]: content }).apply({ clients: { [client]: {} } });
  expect(box.findings()).toContainEqual(expect.objectContaining({ id: 'hooks-disabled', severity: 'error' }));
});
