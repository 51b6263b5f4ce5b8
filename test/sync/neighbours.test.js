// Files that other programs write too: installers of hooks, and switchers of providers.
import { describe, expect, test } from 'vitest';
import { addHook, changes, setLive } from '../support/drift.js';
import {
  commandTool,
  pairOf,
  scriptTool,
  start,
  switchByMerging,
  switchByOverwriting,
  switchCodex,
  USER_SETTINGS,
} from '../support/neighbours.js';
import { applyUser, USER_BASELINE } from '../support/plugins.js';
import { BASELINE, hooksOf, SETTINGS, sandbox } from '../support/sandbox.js';

const A = { url: 'https://a.example', token: 'token-of-a' };
const B = { url: 'https://b.example', token: 'token-of-b' };
const URL_KEY = 'env.ANTHROPIC_BASE_URL';
const LOCAL = '.claude/settings.local.json';

/** A user with provider A, whose baseline has its address, as an earlier `init --user` left it. */
function withProvider(claude = { settings: { env: { ANTHROPIC_BASE_URL: A.url } } }) {
  const box = sandbox();
  switchByMerging(box, A);
  return applyUser(box, { clients: { claude } });
}

describe('an endpoint and its credential', () => {
  const BASELINES = {
    'a setting': undefined,
    'a pin': { pins: { [URL_KEY]: A.url } },
    'a pin of all variables': { pins: { env: { ANTHROPIC_BASE_URL: A.url, ANTHROPIC_AUTH_TOKEN: A.token } } },
    'the credential alone': { settings: { env: { ANTHROPIC_AUTH_TOKEN: A.token } } },
  };
  const SWITCHES = [
    ['merges', switchByMerging, B],
    ['overwrites', switchByOverwriting, B],
    ['goes back to the login', switchByMerging, { url: undefined, token: undefined }],
  ];

  test.each(Object.keys(BASELINES).flatMap((name) => SWITCHES.map((each) => [name, ...each])))(
    'stay as they are with %s, when a switcher %s',
    (name, _how, switchTo, provider) => {
      const box = withProvider(BASELINES[name]);
      switchTo(box, provider);
      expect(start(box)).toMatch(/left env.* as it is, because the endpoint or the credential/);
      box.edit(USER_SETTINGS, (settings) => Object.assign(settings, { theme: 'dark' }));
      expect(start(box)).toBe('');
      expect(box.must('apply', '--user').stderr).toContain('as it is');
      expect(pairOf(box)).toEqual(provider);
    },
  );

  test('diff and doctor say why, and the command that a start names settles it', () => {
    const box = withProvider();
    switchByMerging(box, B);
    const [, command] = /`hookctl (promote [^`]+)`/.exec(start(box));
    expect(changes(box, '--user')).toContainEqual(
      expect.objectContaining({ key: URL_KEY, withheld: expect.any(String) }),
    );
    expect(box.findings('--user')).toMatchObject([{ id: 'restore-withheld' }]);
    box.must(...command.split(' '));
    expect(box.findings('--user')).toEqual([]);
    // Taking that back must not bring the old address.
    box.must('undo', '--user');
    start(box);
    expect(pairOf(box)).toEqual(B);
  });

  test('an endpoint alone is restored, and promote brings it back for the same credential', () => {
    const box = withProvider();
    const proxied = { ...A, url: 'https://proxy-of-a.example' };
    switchByMerging(box, proxied);
    expect(start(box)).toContain(`reset ${URL_KEY}`);
    expect(pairOf(box)).toEqual(A);
    box.must('promote', URL_KEY, '--user');
    expect(pairOf(box)).toEqual(proxied);
  });

  test('after a credential was renewed, the baseline can move its endpoint if the user agrees', () => {
    const box = withProvider();
    switchByMerging(box, { ...A, token: 'renewed' });
    start(box);
    box.write({ [USER_BASELINE]: box.read(USER_BASELINE).replace('a.example', 'new-a.example') });
    expect(start(box)).toContain('`hookctl apply --force --user`');
    box.must('apply', '--user', '--force');
    expect(pairOf(box)).toEqual({ url: 'https://new-a.example', token: 'renewed' });
    switchByMerging(box, { url: 'https://typo.example', token: 'renewed' });
    expect(start(box)).toContain(`reset ${URL_KEY}`);
    expect(pairOf(box)).toEqual({ url: 'https://new-a.example', token: 'renewed' });
  });

  test.each([
    ['undo', (box) => box.must('undo', '--user')],
    ['promote', (box) => box.must('promote', URL_KEY, '--user', '--from', '2') && start(box)],
  ])('%s does not put an endpoint that was reset beside a later credential', (_name, takeBack) => {
    const box = withProvider();
    switchByMerging(box, { ...A, url: 'https://proxy-of-a.example' });
    start(box);
    switchByMerging(box, B);
    takeBack(box);
    expect(pairOf(box)).toEqual(B);
  });

  test('state from before hookctl kept the pairs is enough', () => {
    const box = withProvider();
    const forget = () =>
      box.edit('~/.local/state/hookctl/user/files.json', ({ files }) => {
        for (const state of Object.values(files)) state.bindings = undefined;
      });
    forget();
    switchByMerging(box, { ...A, url: 'https://typo.example' });
    start(box);
    expect(pairOf(box)).toEqual(A);
    forget();
    switchByMerging(box, B);
    start(box);
    expect(pairOf(box)).toEqual(B);
  });

  test("a project's pin does not take the endpoint out of the local file, and leave its credential", () => {
    const box = sandbox().apply({ clients: { claude: { pins: { [URL_KEY]: A.url } } } });
    switchByMerging(box, B, LOCAL);
    expect(start(box, 'project')).toContain('as it is');
    expect(pairOf(box, LOCAL)).toEqual(B);
  });

  test.each([
    ['writes both files', (box) => switchCodex(box, B), true],
    [
      'deletes the config',
      (box) => box.write({ '~/.codex/auth.json': { OPENAI_API_KEY: B.token } }).remove('~/.codex/config.toml'),
      false,
    ],
  ])("Codex's key is in a file of its own, and a switcher %s", (_name, switchTo, hasB) => {
    const box = sandbox();
    switchCodex(box, A);
    const provider = { name: 'custom', base_url: A.url, wire_api: 'responses', requires_openai_auth: true };
    applyUser(box, {
      clients: { codex: { settings: { model_provider: 'custom', model_providers: { custom: provider } } } },
    });
    switchTo(box);
    box.must('apply', '--user');
    const config = () => (box.exists('~/.codex/config.toml') ? box.read('~/.codex/config.toml') : '');
    expect([config().includes(A.url), config().includes(B.url)]).toEqual([false, hasB]);
  });

  test.each([
    [
      { url: A.url },
      { headers: { Authorization: 'Bearer a' } },
      { url: B.url, headers: { Authorization: 'Bearer b' } },
    ],
    [
      { command: 'db', env: { DB_HOST: 'a' } },
      { env: { DB_HOST: 'a', DB_PASSWORD: 'a' } },
      { command: 'db', env: { DB_HOST: 'b', DB_PASSWORD: 'b' } },
    ],
    [{ command: 'a-server' }, { env: { API_KEY: 'a' } }, { command: 'b-server', env: { API_KEY: 'b' } }],
  ])('an MCP server %j is one too', (declared, secret, switched) => {
    const file = (docs, args) => ({ '.mcp.json': { mcpServers: { docs, other: { command: 'x', args } } } });
    const box = sandbox(file({ ...declared, ...secret }, ['1']));
    box.apply({ files: { '.mcp.json': { settings: file(declared, ['1'])['.mcp.json'] } } });
    box.write(file(switched, ['2'])).must('apply');
    expect(box.json('.mcp.json')).toEqual(file(switched, ['1'])['.mcp.json']);
  });
});

describe('after another program overwrites the file', () => {
  function furnished() {
    const box = applyUser(sandbox(), { clients: { claude: { settings: { permissions: { deny: ['Read(a)'] } } } } });
    const tools = { acme: scriptTool(box, { hasStatusLine: true }), tracer: commandTool(box) };
    for (const tool of Object.values(tools)) tool.install();
    box.edit(USER_SETTINGS, (settings) => {
      Object.assign(settings, { enabledPlugins: { 'memo@shop': true, 'loud@shop': false }, theme: 'dark' });
      Object.assign(settings.permissions, { ask: ['Bash(git push *)'], allow: ['Bash(ls)'] });
    });
    start(box);
    return { box, ...tools };
  }
  const held = ({ hooks, enabledPlugins, permissions: { deny, ask } }) => ({ hooks, enabledPlugins, deny, ask });

  test("other tools' hooks, plugins and bans come back, and the new file's values stay", () => {
    const { box, acme } = furnished();
    const before = box.json(USER_SETTINGS);
    switchByOverwriting(box, { ...B, settings: { theme: 'light' } });
    expect(start(box)).toMatch(/also brought back .*enabledPlugins/);
    const after = box.json(USER_SETTINGS);
    expect(held(after)).toEqual(held(before));
    expect([after.theme, after.permissions.allow, pairOf(box)]).toEqual(['light', undefined, B]);
    expect(start(box)).toBe('');
    expect(acme.uninstall()).toBe(1);
  });

  /** Starts a session with these hooks in the file, lets `meanwhile` happen, and overwrites the file. */
  function commandsAfter(box, commands, meanwhile, newer = []) {
    for (const command of commands) addHook(box, 'Notification', command, undefined, USER_SETTINGS);
    start(box);
    meanwhile?.();
    switchByOverwriting(box, { ...B, settings: newer.length > 0 ? hooksOf({ Notification: newer }) : {} });
    start(box);
    return (box.json(USER_SETTINGS).hooks.Notification ?? []).flatMap(({ hooks }) =>
      hooks.map(({ command }) => command),
    );
  }
  const scripts = (...names) => Object.fromEntries(names.map((name) => [name, '#!/bin/sh\n']));

  test("a script comes back beside another tool's of the same name, and not beside its own update", () => {
    const box = applyUser(sandbox(scripts('~/a/hook.sh', '~/b/v1/hook.sh', '~/b/v2/hook.sh')), {});
    const commands = commandsAfter(box, ['~/a/hook.sh', '~/b/v1/hook.sh'], undefined, ['~/b/v2/hook.sh']);
    expect(commands.sort()).toEqual(['~/a/hook.sh', '~/b/v2/hook.sh']);
  });

  test.each([
    ['folder', 'cd ~/tool && ./hook.sh'],
    ['folder of a runner', 'cd "$HOME/tool" && node hook.js'],
    ['program', 'tool notify'],
  ])('a hook whose %s is gone stays away', (_name, command) => {
    const box = applyUser(sandbox(scripts('~/tool/hook.sh', '~/tool/hook.js', '~/tool/tool')), {});
    box.env.PATH += `:${box.path('~/tool')}`;
    expect(commandsAfter(box, [command, 'date'], () => box.remove('~/tool'))).toEqual(['date']);
  });

  test.each([
    [
      'an older layer',
      (box) =>
        box.write({
          'node_modules/policy/package.json': { name: 'policy', version: '1.0.0' },
          'node_modules/policy/baseline.yaml': 'version: 3\n',
        }),
    ],
    ['an error', (box) => box.write({ [BASELINE]: 'broken: [' })],
  ])('what was last applied comes back while the baseline has %s', (_name, damage) => {
    const box = sandbox({
      'node_modules/policy/package.json': { name: 'policy', version: '1.1.0' },
      'node_modules/policy/baseline.yaml': {
        version: 3,
        clients: { claude: { settings: { permissions: { deny: ['Read(a)'] } } } },
      },
    }).apply({ extends: ['policy'] });
    const before = box.json(SETTINGS);
    damage(box).write({ [SETTINGS]: {} });
    expect(start(box, 'project')).toContain('put back what it last applied');
    expect(box.json(SETTINGS)).toEqual(before);
  });

  test('so they do from an old copy that has the entries of hookctl', () => {
    const box = applyUser(sandbox(), {});
    const old = box.json(USER_SETTINGS);
    commandTool(box).install();
    start(box);
    const before = box.json(USER_SETTINGS);
    switchByOverwriting(box, { ...B, settings: old });
    start(box);
    expect(box.json(USER_SETTINGS)).toMatchObject(before);
  });

  test('what its owner removed stays away, before an overwrite and without one', () => {
    const { box, acme, tracer } = furnished();
    tracer.uninstall();
    start(box);
    expect(box.read(USER_SETTINGS)).not.toContain('tracer');
    acme.uninstall();
    switchByOverwriting(box, B);
    start(box);
    expect(box.read(USER_SETTINGS)).not.toMatch(/tracer|acme/);
    expect(box.read(USER_SETTINGS)).toContain('memo@shop');
  });

  test.each([true, false])('promote finds the edit from before it, and never a loss (repaired: %s)', (isRepaired) => {
    const settings = { env: { T: '300' }, permissions: { deny: ['Read(a)'] } };
    const box = sandbox().apply({ clients: { claude: { settings } } });
    setLive(box, { env: { T: '900' } });
    start(box, 'project');
    box.write({ [SETTINGS]: { theme: 'light' } });
    if (isRepaired) start(box, 'project');
    expect(box.hookctl('promote', 'permissions.deny').code).toBe(2);
    box.must('promote', 'env.T');
    start(box, 'project');
    expect(box.json(BASELINE).clients.claude.settings).toEqual({ ...settings, env: { T: '900' } });
    expect(box.json(SETTINGS)).toMatchObject({ ...settings, env: { T: '900' } });
  });
});

test.each([
  ['uninstalls', (tool) => tool.uninstall()],
  ['updates', (tool) => tool.update('v2')],
])(
  'a tool that the baseline has taken over %s itself, and its dead entry and status line stay away',
  (_name, change) => {
    const box = sandbox();
    const tool = scriptTool(box, { hasStatusLine: true });
    tool.install();
    const { statusLine } = box.json(USER_SETTINGS);
    const hook = { on: 'PreToolUse', run: box.path('~/.acme/v1/hook.sh'), timeout: '10s' };
    applyUser(box, { clients: { claude: { settings: { statusLine } } }, hooks: { acme: hook } });
    expect(change(tool)).toBe(1);
    const left = box.json(USER_SETTINGS);
    expect(start(box)).toMatch(/left statusLine.*because its script ~\/.acme\/v1\/status.sh is gone/);
    expect(box.json(USER_SETTINGS)).toEqual(left);
    expect(box.findings('--user').map(({ id }) => id)).not.toContain('registration-missing');
    box.write({ '~/.acme/v1/status.sh': '#!/bin/sh\n' });
    start(box);
    expect(box.json(USER_SETTINGS).statusLine).toEqual(statusLine);
  },
);

test('a start says once that a hook has appeared or changed, and doctor has a note', () => {
  const box = applyUser(sandbox({ [USER_SETTINGS]: hooksOf({ Stop: ['date'] }) }), {});
  const tool = scriptTool(box, { events: ['PreToolUse', 'Stop'] });
  tool.install();
  expect(start(box).match(/hook "\w+" appeared.*\.acme\/v1/g)).toHaveLength(2);
  box.edit(USER_SETTINGS, (settings) => Object.assign(settings, { theme: 'dark' }));
  expect(start(box)).toBe('');
  expect(box.findings('--user')).toMatchObject(Array(2).fill({ id: 'hook-appeared', severity: 'info' }));
  tool.update('v2');
  expect(start(box).match(/hook "\w+" changed.*\.acme\/v2/g)).toHaveLength(2);
});

test('the notice of a reset names the promote command that keeps the edit', () => {
  const settings = { outputStyle: 'plain', permissions: { allow: ['Bash(ls)'] } };
  const box = sandbox().apply({ clients: { claude: { settings } }, hooks: { now: { on: 'Stop', run: 'date' } } });
  box.edit(SETTINGS, (live) => {
    Object.assign(live, { outputStyle: 'rich', permissions: { allow: [] } });
    live.hooks.Stop[0].hooks[0].timeout = 5;
  });
  const edited = box.json(SETTINGS);
  const [, command] = /`hookctl (promote [^`]+)` keeps your edit/.exec(start(box, 'project'));
  box.must(...command.split(' '));
  expect(start(box, 'project')).toBe('');
  expect(box.json(SETTINGS)).toMatchObject({ outputStyle: 'rich', hooks: edited.hooks });
  expect(box.json(SETTINGS).permissions?.allow ?? []).toEqual([]);
});

describe('a start says plainly', () => {
  const after = (first, second, edit = () => {}) => {
    const box = sandbox().apply(first);
    edit(box);
    return start(box.write({ [BASELINE]: second }), 'project');
  };
  const claude = (settings, more) => ({ clients: { claude: { settings, ...more } } });

  test.each([
    [{}, { permissions: { allow: ['Bash(*)'] } }],
    [{ permissions: { deny: ['Read(a)', 'Read(b)'] } }, { permissions: { deny: ['Read(a)'] } }],
    [{}, { permissions: { defaultMode: 'bypassPermissions' } }],
    [{ sandbox: { enabled: true } }, {}],
  ])('that %j to %j is looser, and not the reverse', (strict, loose) => {
    expect(after(claude(strict), claude(loose))).toContain('This makes permissions looser');
    expect(after(claude(loose), claude(strict))).toMatch(/^hookctl applied(?!.*looser)/s);
  });

  const gate = { use: 'gate', with: { block: { command: '^rm' } } };
  const script = { on: 'PreToolUse', match: 'Bash|Write', run: './guard.sh' };
  test.each([
    ['pattern', gate, { with: { block: { command: '^never' } } }],
    ['matcher', script, { match: 'Write' }],
    ['command', script, { run: 'true' }],
    ['clients', script, { clients: ['codex'] }],
  ])("that a guard's %s has changed, even if the dispatcher's copy of the plan is lost", (_name, guard, edit) => {
    const baseline = (own) => ({ clients: { claude: {}, codex: {} }, hooks: { own } });
    const losePlan = (box) => box.remove(`${box.state}/plan.json`);
    expect(after(baseline(guard), baseline({ ...guard, ...edit }), losePlan)).toContain(
      'This changes the guard "own".',
    );
  });

  test('nothing of a guard that stays as it is, or of another hook that changes', () => {
    const baseline = (run) => ({ hooks: { gate, script, lint: { on: 'Stop', run } } });
    expect(after(baseline('date'), baseline('true'))).toMatch(/^hookctl applied(?!.*the guard)/s);
  });

  test("that Gemini CLI's trust in a server is looser", () => {
    const baseline = (trust) => ({
      clients: { claude: {}, gemini: { settings: { mcpServers: { db: { command: 'db', trust } } } } },
    });
    expect(after(baseline(false), baseline(true))).toContain('looser: mcpServers.db.trust');
    expect(after(baseline(true), baseline(false))).not.toContain('looser');
  });

  test("that a guard is gone, the baseline's or another's", () => {
    const hooks = { tested: gate, lint: { on: 'Stop', run: 'date' } };
    expect(after({ hooks }, {})).toContain('This removes the guard "tested".');
    const addGuard = (box) => addHook(box, 'PreToolUse', './guard.sh');
    expect(after({}, claude({}, { mode: 'replace' }), addGuard)).toContain(
      'This removes the guard hooks.PreToolUse.guard.',
    );
  });
});

test("a baseline from another machine does not put its endpoint beside this one's credential", () => {
  const box = sandbox();
  switchByMerging(box, B);
  applyUser(box, { clients: { claude: { settings: { env: { ANTHROPIC_BASE_URL: A.url } } } } });
  start(box);
  box.must('apply', '--user');
  expect(pairOf(box)).toEqual(B);
});

test('promote --all leaves a hook with its tool', () => {
  const box = applyUser(sandbox(), {});
  scriptTool(box).install();
  expect(box.hookctl('promote', '--all', '--user').stderr).toContain('another tool installed it');
  expect(box.read(USER_BASELINE)).not.toContain('acme');
});
