// Claude Code in a settings file that installers and provider switchers write too.
import { expect, onTestFinished, test } from 'vitest';
import { scriptTool, switchByMerging, switchByOverwriting, USER_SETTINGS } from '../../../support/neighbours.js';
import { applyUser } from '../../../support/plugins.js';
import { sandbox } from '../../../support/sandbox.js';
import { startModel } from '../../claude-rig.mjs';
import { claude, runs } from '../../clients.js';

async function provider(token) {
  const { url, requests, close } = await startModel();
  onTestFinished(close);
  return { url, token, received: () => [...new Set(requests.map(({ authorization }) => authorization))] };
}

test.each([
  ['merges', switchByMerging],
  ['overwrites', switchByOverwriting],
])('when a switcher %s, each provider receives only its own token', async (_name, switchTo) => {
  const [a, b] = [await provider('token-of-a'), await provider('token-of-b')];
  const box = sandbox();
  switchByMerging(box, a);
  applyUser(box, { clients: { claude: { settings: { env: { ANTHROPIC_BASE_URL: a.url } } } } });
  await claude(box);

  switchTo(box, b);
  expect((await claude(box)).shown).toContain("would send a credential to another's endpoint");
  await claude(box);

  expect([a.received(), b.received()]).toEqual([['Bearer token-of-a'], ['Bearer token-of-b']]);
});

test("a tool's hook is announced once, and runs in the session that follows an overwrite", async () => {
  const box = applyUser(sandbox(), {});
  const acme = scriptTool(box);
  acme.install();
  expect((await claude(box)).shown).toMatch(/PreToolUse hook "\w+" appeared/);

  box.write({ [USER_SETTINGS]: { theme: 'light' } });
  const { shown } = await claude(box, [runs('true')]);

  expect(shown).toContain('also brought back');
  expect(shown).not.toContain('appeared');
  expect(acme.runs()).toEqual(['v1']);
});

test('a tool that a baseline holds uninstalls itself, and no dead entry fails a call', async () => {
  const box = sandbox();
  const acme = scriptTool(box, { hasStatusLine: true });
  acme.install();
  const { statusLine } = box.json(USER_SETTINGS);
  const hook = { on: 'PreToolUse', run: box.path('~/.acme/v1/hook.sh'), timeout: '10s' };
  applyUser(box, { clients: { claude: { settings: { statusLine } } }, hooks: { acme: hook } });

  expect(acme.uninstall()).toBe(1);
  const { events } = await claude(box, [runs('true')]);

  expect(box.read(USER_SETTINGS)).not.toContain('.acme');
  expect(events.filter(({ hook_event }) => hook_event === 'PreToolUse')).toEqual([]);
});
