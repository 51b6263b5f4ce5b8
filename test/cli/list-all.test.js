import { expect, test } from 'vitest';
import { trust } from '../clients/clients.js';
import { applyUser, installPlugin, withHook } from '../support/plugins.js';
import { hooksOf, sandbox } from '../support/sandbox.js';

const listed = (box, ...args) => JSON.parse(box.must('list', '--all', '--json', ...args).stdout);
const rowsOf = (box, hooks) =>
  hooks.map(({ event, source, run, layer }) => [
    event,
    source,
    run,
    layer.replace(box.home, '~').replace(`${box.root}/`, ''),
  ]);

function everySource() {
  const box = installPlugin(trust(sandbox()), 'memo', '1.0.0', { Stop: ['memo.sh'] }).write({
    'team.yaml': 'hooks:\n  lint: { on: Stop, run: echo lint }',
    '.claude/settings.local.json': hooksOf({ Stop: [{ type: 'http', url: 'https://example.com/stop' }] }),
    '.claude/skills/deploy/SKILL.md': withHook('deploy', 'PreToolUse', 'echo deploy'),
    '~/.claude/agents/review.md': withHook('reviewer', 'Stop', 'echo review'),
  });
  applyUser(box, 'hooks:\n  tidy: { on: Stop, run: echo tidy, cleanup: true }');
  return box.apply(`
extends: ./team.yaml
hooks:
  lint: { timeout: 5 }
  sweep: { on: Stop, run: echo sweep, cleanup: true }
`);
}

test('--all shows each hook that fires with its source and layer, and cleanup last', () => {
  const box = everySource();
  expect(rowsOf(box, listed(box).hooks)).toEqual([
    ['PreToolUse', 'skill:deploy', 'echo deploy', '.claude/skills/deploy/SKILL.md'],
    ['SubagentStop', 'agent:reviewer', 'echo review', '~/.claude/agents/review.md'],
    ['Stop', 'project', 'echo lint', 'team.yaml'],
    ['Stop', 'plugin:memo', 'memo.sh', '~/.claude/plugins/cache/shop/memo/1.0.0/hooks/hooks.json'],
    ['Stop', 'local', 'https://example.com/stop', '.claude/settings.local.json'],
    ['Stop', 'project', 'echo sweep', '.hookctl/baseline.yaml'],
    ['Stop', 'user', 'echo tidy', '~/.config/hookctl/baseline.yaml'],
  ]);
  expect(box.must('list', '--all').stdout).toMatch(/sweep +project .*cleanup, last of all/);
  expect(JSON.parse(box.must('list', '--json').stdout).hooks.map(({ id }) => id)).toEqual(['lint', 'sweep']);
});

test('where the module does not load, a cleanup hook is shown as last in its chain only', () => {
  const box = everySource().write({ '~/.claude.json': {} });
  const lasts = listed(box).hooks.filter(({ cleanup }) => cleanup);
  expect(lasts.map(({ id, last }) => [id, last])).toEqual([
    ['sweep', false],
    ['tidy', true],
  ]);
});

test('--all needs no baseline, masks secrets, and writes nothing', () => {
  const command = 'curl -H "Authorization: Bearer abcdef0123456789abcdef" example.com';
  const box = sandbox({ '.claude/settings.json': hooksOf({ Stop: [command] }) });
  const before = box.snapshot('..');
  const [hook] = listed(box).hooks;
  expect([hook.source, hook.recorded, hook.run.includes('abcdef0123')]).toEqual(['project', false, false]);
  expect(box.snapshot('..')).toEqual(before);
});

test.each([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['a byte order mark', (text) => `\uFEFF${text}`],
  ['a comment and a key after the hooks', (text) => text.replace('\n---', '\n# why\nmodel: opus\n---')],
  ['tabs', (text) => text.replaceAll('  ', '\t')],
  ['a rule in the body', (text) => `${text}\n---\nhooks: none\n---\n`],
])('front matter with %s gives the same hook', (_kind, vary) => {
  const box = sandbox({ '.claude/skills/deploy/SKILL.md': vary(withHook('deploy', 'Stop', 'echo deploy')) });
  expect(listed(box).hooks).toMatchObject([{ source: 'skill:deploy', run: 'echo deploy', line: 7 }]);
});

test('a file that cannot be read is named, and the other hooks are still listed', () => {
  const box = everySource().write({ '.claude/skills/deploy/SKILL.md': '---\nhooks:\n  Stop: [\n---\n' });
  for (const command of [['list'], ['test', 'Stop']]) {
    const { code, stdout, stderr } = box.hookctl(...command, '--all');
    expect(code).toBe(2);
    expect(stderr).toMatch(/not listed: .*SKILL\.md:\d+.* not valid YAML/);
    expect(stdout).toContain('plugin:memo');
  }
});

test("a plugin's hooks that are turned off are listed apart, also after its update", () => {
  const box = trust(sandbox()).apply('plugins:\n  memo: { off: [SessionStart] }');
  for (const version of ['1.0.0', '2.0.0']) {
    installPlugin(box, 'memo', version, { SessionStart: ['echo hello'], Stop: ['echo bye'] });
    const { hooks, turnedOff } = listed(box);
    expect([hooks, turnedOff].map((list) => list.map(({ run }) => run))).toEqual([['echo bye'], ['echo hello']]);
  }
  expect(box.must('list', '--all').stdout).toContain('Turned off: plugin:memo on SessionStart');
});

test("the hooks of two entries in the client's copy of a marketplace are listed, each at its line", () => {
  const box = sandbox();
  const names = ['one', 'two'];
  const byId = (value) => Object.fromEntries(names.map((name) => [`${name}@shop`, value(name)]));
  const catalogue = '~/.claude/plugins/marketplaces/shop/.claude-plugin/marketplace.json';
  box.write({
    [catalogue]: { plugins: names.map((name) => ({ name, ...hooksOf({ Stop: [`echo ${name}`] }) })) },
    '~/.claude/plugins/known_marketplaces.json': {
      shop: { installLocation: box.path('~/.claude/plugins/marketplaces/shop') },
    },
    '~/.claude/plugins/installed_plugins.json': { plugins: byId((name) => [{ installPath: box.path(`~/${name}`) }]) },
    '~/.claude/settings.json': { enabledPlugins: byId(() => true) },
  });
  const lines = box.read(catalogue).split('\n');
  expect(listed(box).hooks.map(({ source, line }) => [source, lines.slice(line - 1, line + 2).join()])).toEqual(
    names.map((name) => [`plugin:${name}`, expect.stringContaining(`echo ${name}`)]),
  );
});

test('a cleanup hook of a layer that both baselines extend is reported as running twice', () => {
  const box = trust(sandbox({ '~/team.yaml': 'hooks:\n  sweep: { on: Stop, run: "date >> ~/log", cleanup: true }' }));
  applyUser(box, 'extends: ~/team.yaml').apply('extends: ~/team.yaml');
  expect(box.findings().find(({ id }) => id === 'registered-twice').message).toContain('"sweep" is in both');
});

test("an ejected user's baseline leaves only its plain entries", () => {
  const box = applyUser(sandbox(), { hooks: { tidy: { on: 'Stop', run: 'echo tidy', cleanup: true } } });
  box.must('eject', '--user');
  const { hooks } = JSON.parse(box.must('list', '--all', '--json').stdout);
  expect(hooks).toMatchObject([{ source: 'user', layer: box.path('~/.claude/settings.json'), cleanup: false }]);
});
