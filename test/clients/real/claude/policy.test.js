// The client takes --managed-settings as an organisation's policy. hookctl cannot read that, nor the one under /etc.
import { expect, test } from 'vitest';
import { problems } from '../../../doctor/support.js';
import { pluginFiles } from '../../../support/plugins.js';
import { hooksOf, SETTINGS, sandbox } from '../../../support/sandbox.js';
import { claude, trust } from '../../clients.js';

const log = (word) => `echo ${word} >> "$CLAUDE_PROJECT_DIR/fired.log"`;
const managed = (settings) => ({ args: ['--managed-settings', JSON.stringify(settings)] });
const HARMLESS = managed({ permissions: { deny: ['WebFetch'] } });
const NO_MODULES = { pluginConfigs: { 'cc-plugin-sec-default@builtin': { options: { allowManagedModsOnly: true } } } };

const CLEANUP = `hooks:\n  sweep: { on: Stop, run: '${log('sweep')}', cleanup: true }\n`;
const OFF = 'plugins:\n  noisy: { off: true }\n';
const withPlugins = (baseline) =>
  trust(
    sandbox({ ...pluginFiles('memo', { Stop: [log('memo')] }), ...pluginFiles('noisy', { Stop: [log('noisy')] }) }),
  ).apply(baseline);

async function twice(box, options) {
  await claude(box, [], options);
  await claude(box, [], options);
}

test('under any managed setting, the first start names why cleanup is not last, and `off` works unblamed', async () => {
  const box = withPlugins(CLEANUP + OFF);
  const { shown } = await claude(box, [], HARMLESS);
  expect(box.lines('fired.log').sort()).toEqual(['memo', 'sweep']);
  expect(shown).toMatch(/"sweep" is not last on Stop, because .* under any managed setting, and on a Team/);
  expect(shown).not.toContain('noisy');
  expect(problems(box)).toMatchObject([
    { id: 'order-unenforced', message: expect.stringContaining('managed'), fix: expect.stringContaining('/status') },
  ]);
  expect(JSON.parse(box.must('list', '--all', '--json').stdout).turnedOff).toHaveLength(1);

  expect((await claude(box)).shown).toBe('');
  expect(problems(box)).toEqual([]);
});

test('the cause is named also where the module has no plugin to turn off', async () => {
  const box = trust(sandbox({ '.claude/settings.local.json': hooksOf({ Stop: ['true'] }) })).apply(CLEANUP);
  expect((await claude(box, [], HARMLESS)).shown).toContain('under any managed setting');
});

test('`off` is not said to fail for a plugin that was installed after the latest launch', async () => {
  const box = trust(sandbox()).apply(OFF);
  await claude(box, [], HARMLESS);
  expect(problems(box.write(pluginFiles('noisy', { Stop: ['true'] })))).toEqual([]);
});

test('where a policy allows no module of a user, `off` fails and the policy is named', async () => {
  const box = withPlugins(OFF);
  const { shown } = await claude(box, [], managed(NO_MODULES));
  expect(box.lines('fired.log')).toContain('noisy');
  expect(shown).toMatch(/"noisy" are not off, because .* managed settings/);
  expect(problems(box)).toMatchObject([{ id: 'plugin-not-off', fix: expect.stringContaining('allowManagedModsOnly') }]);
});

test.each([
  ['strictKnownMarketplaces', []],
  ['blockedMarketplaces', [{ source: 'skills-dir' }]],
  ['strictPluginOnlyCustomization', ['skills']],
])('%s unloads the repair plugin, and doctor names it', async (key, value) => {
  const box = trust(sandbox()).apply(CLEANUP);
  await claude(box, [], managed({ [key]: value }));
  expect(problems(box)).toEqual([]);
  await claude(box, [], managed({ [key]: value }));
  expect(box.lines('fired.log')).toEqual(['sweep', 'sweep']);
  expect(problems(box)).toMatchObject([{ id: 'anchor-unloaded', fix: expect.stringContaining(key) }]);

  await claude(box, [], managed({ strictKnownMarketplaces: [{ source: 'skills-dir' }] }));
  expect(problems(box)).toEqual([]);
});

test.each([
  ['allowManagedHooksOnly', true],
  ['disableAllHooks', true],
  ['strictPluginOnlyCustomization', ['hooks']],
])('%s stops every hook, and doctor names it without a baseline', async (key, value) => {
  const box = trust(sandbox({ [SETTINGS]: hooksOf({ Stop: [log('stop')] }) }));
  await claude(box, [], managed({ [key]: value }));
  expect(problems(box)).toEqual([]);
  await claude(box, [], managed({ [key]: value }));
  expect(box.lines('fired.log')).toEqual([]);
  expect(problems(box)).toMatchObject([{ id: 'hooks-disabled', fix: expect.stringContaining(key) }]);

  await claude(box, [], HARMLESS);
  expect(problems(box)).toEqual([]);
});

test('with a baseline, that is the one finding, and no Stop hook is needed to see it', async () => {
  const box = sandbox(pluginFiles('noisy', { PreToolUse: ['true'] })).apply(OFF);
  await twice(box, managed({ allowManagedHooksOnly: true }));
  expect(box.findings()).toMatchObject([
    { id: 'hooks-disabled', fix: expect.stringContaining('allowManagedHooksOnly') },
  ]);
});

test.each([
  ['a policy that stops nothing', trust, HARMLESS],
  ['--bare', trust, { args: ['--bare', ...HARMLESS.args] }],
  ['a subfolder', trust, { cwd: 'sub', ...HARMLESS }],
  ['an untrusted folder', (box) => box, HARMLESS],
])('no policy is blamed for sessions with %s', async (_name, prepare, options) => {
  const box = prepare(sandbox({ 'sub/file': '' })).apply(CLEANUP);
  await claude(box, [], HARMLESS);
  await twice(box, options);
  expect(problems(box)).toEqual([]);
});

test('nor is one where the client has never been under any', async () => {
  const box = trust(sandbox()).apply(CLEANUP);
  await twice(box, { args: ['--safe-mode'] });
  expect([box.lines('fired.log'), problems(box)]).toEqual([[], []]);
});

test("nor for a switch of the user's own that has been removed since", async () => {
  const local = '.claude/settings.local.json';
  const box = trust(sandbox({ [SETTINGS]: hooksOf({ Stop: ['true'] }), [local]: { disableAllHooks: true } }));
  await twice(box, HARMLESS);
  expect(problems(box)).toMatchObject([{ id: 'hooks-disabled', fix: 'Remove the key.' }]);
  expect(problems(box.write({ [local]: {} }))).toEqual([]);
});

test("with another provider, the client ignores its copy of the server's settings, and so does doctor", async () => {
  const box = sandbox({
    [SETTINGS]: hooksOf({ Stop: [log('stop')] }),
    '~/.claude/remote-settings.json': { allowManagedHooksOnly: true },
  });
  expect(problems(box)).toMatchObject([{ id: 'hooks-disabled' }]);
  expect(problems(box, { env: { ANTHROPIC_BASE_URL: 'http://127.0.0.1:9' } })).toEqual([]);
  await claude(box);
  expect(box.lines('fired.log')).toEqual(['stop']);
});
