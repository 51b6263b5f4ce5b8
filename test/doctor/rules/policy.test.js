import { describe, expect, test, vi } from 'vitest';
import { managedFiles } from '../../../src/clients/claude/managed-settings.js';
import { policyBlock } from '../../../src/clients/claude/policy.js';
import { hooksOffBySystem } from '../../../src/clients/gemini/policy.js';
import { withEnvironment } from '../../../src/support/environment.js';
import { pluginFiles } from '../../support/plugins.js';
import { hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';
import { problems } from '../support.js';

// A test cannot put files where only root may write, so these have an owner and a mode by their name.
vi.mock('../../../src/support/files.js', async (original) => ({
  ...(await original()),
  statOf: (path) => ({ uid: path.endsWith('/theirs') ? 501 : 0, mode: path.endsWith('/open') ? 0o777 : 0o755 }),
}));

const REMOTE = '~/.claude/remote-settings.json';
const BASELINE =
  'hooks:\n  sweep: { on: Stop, run: "true", cleanup: true }\nplugins:\n  noisy: { off: [SessionStart] }';
const governed = (policy) =>
  sandbox({ [REMOTE]: policy, ...pluginFiles('noisy', { SessionStart: ['true'], Stop: ['true'] }) }).apply(BASELINE);

describe("the client's copy of the server's settings", () => {
  test.each([
    ['allowManagedHooksOnly', true],
    ['disableAllHooks', true],
    ['strictPluginOnlyCustomization', true],
    ['strictPluginOnlyCustomization', ['hooks']],
  ])('%s: %j is the one finding, with a baseline or without', (key, value) => {
    const finding = { id: 'hooks-disabled', severity: 'error', file: REMOTE, message: expect.stringContaining(key) };
    const plain = sandbox({ [REMOTE]: { [key]: value }, [SETTINGS]: hooksOf({ Stop: ['true'] }) });
    expect(plain.findings()).toMatchObject([finding]);
    expect(plain.findings('--ci')).toEqual([]);
    expect(governed({ [key]: value }).findings()).toMatchObject([finding]);
  });

  test('a user without hooks is told nothing', () => {
    expect(sandbox({ [REMOTE]: { allowManagedHooksOnly: true }, [SETTINGS]: {} }).findings()).toEqual([]);
  });

  test.each([
    ['strictKnownMarketplaces', []],
    ['blockedMarketplaces', [{ source: 'skills-dir' }]],
    ['strictPluginOnlyCustomization', ['skills']],
  ])('%s: %j is named for all that needs the repair plugin, in place of the trust dialog', (key, value) => {
    const findings = governed({ [key]: value }).findings();
    expect(findings.map(({ id }) => id).sort()).toEqual(['anchor-unloaded', 'order-unenforced', 'plugin-not-off']);
    for (const { message, fix } of findings)
      expect([message, fix]).toEqual([expect.stringContaining(key), expect.not.stringContaining('trust')]);
  });

  test.each([
    [{ allowManagedHooksOnly: false, strictPluginOnlyCustomization: ['mcp'] }],
    [{ strictKnownMarketplaces: [{ source: 'skills-dir' }], blockedMarketplaces: [{ source: 'github', repo: 'a/b' }] }],
    ['{ "allowManagedHooksOnly": tr'],
  ])('%j stops nothing', (policy) => {
    expect(problems(sandbox({ [REMOTE]: policy }).apply('hooks:\n  a: { on: Stop, run: "true" }'))).toEqual([]);
  });
});

/** Asks an adapter about a machine that has these files. */
function onMachine(files, ask, { env, sources = [] } = {}) {
  const inFolder = (folder) => Object.keys(files).filter((path) => path.startsWith(`${folder}/`));
  const reader = {
    peek: (path) => files[path],
    load: ({ path }) => ({ value: files[path] }),
    list: (folder) => inFolder(folder).map((path) => path.slice(folder.length + 1)),
  };
  const setup = { scope: { kind: 'user' }, reader, sources };
  return withEnvironment({ env: { HOME: '/nonexistent', ...env }, cwd: '/' }, () => ask(setup));
}

describe("Claude Code's files on macOS", () => {
  const MAIN = '/Library/Application Support/ClaudeCode/managed-settings.json';
  const PART = '/Library/Application Support/ClaudeCode/managed-settings.d/10-hooks.json';
  const blocking = (files, target) => onMachine(files, (setup) => policyBlock(setup, target)?.file);

  test('a later file decides a switch, and lists are joined', () => {
    const [on, off] = [{ allowManagedHooksOnly: true }, { allowManagedHooksOnly: false }];
    expect(blocking({ [MAIN]: off, [PART]: on }, 'hooks')).toBe(PART);
    expect(blocking({ [MAIN]: on, [PART]: off }, 'hooks')).toBeUndefined();
    const [none, skills] = [{ strictKnownMarketplaces: [] }, { strictKnownMarketplaces: [{ source: 'skills-dir' }] }];
    expect(blocking({ [MAIN]: none }, 'repair-plugin')).toBe(MAIN);
    expect(blocking({ [MAIN]: skills, [PART]: none }, 'repair-plugin')).toBeUndefined();
  });

  test.each([
    '/nonexistent/.claude/remote-settings.json',
    '/Library/Managed Preferences/com.anthropic.claudecode.plist',
  ])('%s outranks them', (path) => {
    const files = onMachine({ [MAIN]: { disableAllHooks: true }, [path]: { model: 'opus' } }, managedFiles);
    expect(files.map((file) => file.path)).not.toContain(MAIN);
  });
});

describe("Gemini CLI's system files", () => {
  const enabled = (on) => ({ hooksConfig: { enabled: on } });
  const blocking = (folder, name, sources) =>
    onMachine({ [`${folder}/${name}`]: enabled(false) }, hooksOffBySystem, {
      env: { GEMINI_CLI_SYSTEM_SETTINGS_PATH: `${folder}/settings.json` },
      sources,
    });

  test("the settings outrank the user's, and the defaults do not", () => {
    const own = [{ path: '/nonexistent/.gemini/settings.json', value: enabled(true) }];
    expect(blocking('/nonexistent/admin', 'settings.json', own).fix).toContain('administrator');
    expect(blocking('/nonexistent/admin', 'system-defaults.json').fix).toContain('your own settings');
    expect(blocking('/nonexistent/admin', 'system-defaults.json', own)).toBeUndefined();
  });

  test.each(['/nonexistent/theirs', '/nonexistent/open'])('the client skips a file in %s', (folder) => {
    expect(blocking(folder, 'settings.json')).toBeUndefined();
  });
});
