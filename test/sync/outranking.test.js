// Pins against the other keys and the variables that outrank them.
import { expect, test } from 'vitest';
import { BASELINE, SETTINGS, sandbox } from '../support/sandbox.js';

const LOCAL = '.claude/settings.local.json';
const USER = '~/.claude/settings.json';
const USER_BASELINE = '~/.config/hookctl/baseline.yaml';
const KEY = 'modelSettings.opus.effortLevel';

const pinning = (pins, client = 'claude', more = {}) => ({ clients: { [client]: { pins, ...more } } });
const level = (effortLevel) => ({ modelSettings: { opus: { effortLevel } } });
const start = (box, env) => box.fire('SessionStart', {}, { env }).reply.systemMessage ?? '';
const overridden = (box, ...args) => box.findings(...args).filter(({ id }) => id === 'pin-overridden');

test.each([SETTINGS, LOCAL])('a key that outranks a pin leaves %s during a session, and promote keeps it', (file) => {
  const box = sandbox({ [LOCAL]: {} }).apply(pinning({ effortLevel: 'high' }));
  start(box);
  box.edit(file, (value) => Object.assign(value, level('low'), { theme: 'dark' }));
  expect(box.fire('UserPromptSubmit').reply.systemMessage).toContain(`${KEY} was "low", which overrode the pin`);
  expect(box.json(file).modelSettings).toBeUndefined();
  expect(box.json(file).theme).toBe('dark');

  box.must('promote', KEY);
  start(box);
  expect(box.json(SETTINGS)).toMatchObject({ effortLevel: 'high', ...level('low') });
  expect(overridden(box)).toEqual([]);
});

test("in the user's file a model's level follows the pin, in replace mode too", () => {
  const box = sandbox({ [USER]: level('low') });
  for (const effortLevel of ['high', 'high', 'medium']) {
    box.write({ [USER_BASELINE]: pinning({ effortLevel }, 'claude', { mode: 'replace' }) }).must('apply', '--user');
    expect(box.json(USER)).toMatchObject(level(effortLevel));
  }
});

test('a key that agrees with the pin, or that loses to it, stays and is no finding', () => {
  const local = { ...level('high'), maxEffortLevel: 'xhigh', env: { DISABLE_AUTO_COMPACT: '0' } };
  const box = sandbox({ [LOCAL]: local, [USER]: { modelSettings: { sonnet: { effortLevel: 'low' } } } });
  box.apply(pinning({ effortLevel: 'high', autoCompactEnabled: true }));
  expect(box.json(LOCAL)).toEqual(local);
  expect(overridden(box)).toEqual([]);
});

test.each([
  [{ apiKeyHelper: 'key.sh' }, { ANTHROPIC_AUTH_TOKEN: 'of-another-provider' }],
  [{ 'env.ANTHROPIC_BASE_URL': 'https://a.example' }, { CLAUDE_CODE_USE_BEDROCK: '1' }],
  [{ model: 'opus' }, { ANTHROPIC_MODEL: 'glm', ANTHROPIC_BASE_URL: 'https://b.example' }],
])("a provider's values stay against %j, and a start reports them", (pins, env) => {
  const box = sandbox({ [LOCAL]: { env } }).apply(pinning(pins));
  expect(start(box)).toContain(`"env.${Object.keys(env)[0]}" is set in ${LOCAL}, which overrides the pin`);
  expect(box.json(LOCAL)).toEqual({ env });
});

test("a start reports a cap in the user's file, and a variable of the session", () => {
  const box = sandbox({ [USER]: { maxEffortLevel: 'low' } }).apply(pinning({ effortLevel: 'high', model: 'opus' }));
  const said = start(box, { ANTHROPIC_MODEL: 'haiku' });
  expect(said).toContain(`"maxEffortLevel" is set in ${USER}`);
  expect(said).toContain("ANTHROPIC_MODEL is set in this session's environment");
  expect(box.json(USER)).toEqual({ maxEffortLevel: 'low' });
});

test('a key that the baseline asks for stays, and is reported', () => {
  const box = sandbox().apply(pinning({ effortLevel: 'high' }, 'claude', { settings: level('low') }));
  expect(box.must('apply').stderr).toContain('agree with the baseline');
  expect(overridden(box)).toMatchObject([{ fix: expect.stringContaining(`${BASELINE} asks for both`) }]);
});

test("the user's pin is beaten by a project's rival key, and not by a key that is ignored there", () => {
  const box = sandbox({
    [USER_BASELINE]: pinning({ [KEY]: 'high', 'sandbox.network.strictAllowlist': true }),
    [SETTINGS]: { effortLevel: 'low', sandbox: { network: { strictAllowlist: false } } },
  });
  box.must('apply', '--user');
  expect(overridden(box)).toMatchObject([{ file: SETTINGS, line: 2 }]);
});

test.each([
  [
    'codex',
    { sandbox_mode: 'read-only' },
    '.codex/config.toml',
    'default_permissions = ":workspace"\n',
    'default_permissions',
  ],
  [
    'gemini',
    { 'general.disableAutoUpdate': true },
    '.gemini/settings.json',
    { general: { enableAutoUpdate: true } },
    'enableAutoUpdate',
  ],
])('on %s, the key that outranks %j is removed', (client, pins, file, content, key) => {
  const box = sandbox({ [file]: content }).apply(pinning(pins, client));
  expect(box.read(file)).not.toContain(key);
});

test("on copilot, the newer name of a pinned key is removed from the user's file", () => {
  const file = '~/.copilot/settings.json';
  const box = sandbox({ [file]: { theme: 'dim' }, [USER_BASELINE]: pinning({ colorMode: 'github' }, 'copilot') });
  box.must('apply', '--user');
  expect(box.json(file)).toEqual({ colorMode: 'github' });
});

test.each([
  ['gemini', 'model.name', 'GEMINI_MODEL'],
  ['copilot', 'model', 'COPILOT_MODEL'],
])('on %s, a variable that outranks %s is reported', (client, key, name) => {
  const box = sandbox().apply(pinning({ [key]: 'a' }, client));
  expect(overridden(box, { env: { [name]: 'a' } })).toEqual([]);
  expect(overridden(box, { env: { [name]: 'b' } })).toMatchObject([{ fix: `Run: unset ${name}` }]);
});
