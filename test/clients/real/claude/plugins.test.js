import { expect, test } from 'vitest';
import { applyUser, pluginFiles, withHook } from '../../../support/plugins.js';
import { hooksOf, sandbox } from '../../../support/sandbox.js';
import { clientEnv } from '../../claude-rig.mjs';
import { claude, programOf, trust } from '../../clients.js';

const log = (word) => `echo ${word} >> "$CLAUDE_PROJECT_DIR/fired.log"`;

/** A marketplace in a folder, with one plugin that the real client installs. */
function installNoisy(box) {
  box.write({
    '~/shop/.claude-plugin/marketplace.json': {
      name: 'shop',
      owner: { name: 'test' },
      plugins: [{ name: 'noisy', source: './noisy' }],
    },
    ...pluginFiles('noisy', { SessionStart: [log('start')], Stop: [log('stop')] }, '~/shop/noisy'),
    '~/shop/noisy/skills/greet/SKILL.md': '---\nname: greet\ndescription: Greets\n---\nSay ahoy.\n',
  });
  return install(box, ['noisy']);
}

function install(box, names, env) {
  for (const args of [
    ['marketplace', 'add', box.path('~/shop')],
    ...names.map((name) => ['install', `${name}@shop`]),
  ]) {
    const { code, stderr } = box.exec(programOf('claude'), ['plugin', ...args], {
      env: { ...clientEnv(box.home, 'http://127.0.0.1:9'), ...env },
    });
    expect(code, stderr).toBe(0);
  }
  return box;
}

test('a plugin and its data are found in the folder that CLAUDE_CODE_PLUGIN_CACHE_DIR names', async () => {
  const env = { CLAUDE_CODE_PLUGIN_CACHE_DIR: '~/cache' };
  const box = sandbox({
    '~/shop/.claude-plugin/marketplace.json': {
      name: 'shop',
      owner: { name: 'test' },
      plugins: [{ name: 'memo', source: './memo' }],
    },
    ...pluginFiles('memo', { Stop: ['echo "$CLAUDE_PLUGIN_DATA" > "$CLAUDE_PROJECT_DIR/data.log"'] }, '~/shop/memo'),
  });
  await claude(install(box, ['memo'], env), [], { env });
  expect(box.lines('data.log')).toEqual([box.path('~/cache/data/memo-shop')]);

  // Without the marketplace's folder in the settings, only the client's own records lead to the plugin.
  box.edit('~/.claude/settings.json', (settings) => delete settings.extraKnownMarketplaces);
  const sources = (options) =>
    JSON.parse(box.must('list', '--all', '--json', options).stdout).hooks.map(({ source }) => source);
  expect([sources({}), sources({ env })]).toEqual([[], [expect.stringContaining('memo')]]);
});

test('a plugin whose hook writes nothing is named at a later start, and one that writes late is not', async () => {
  const box = trust(
    sandbox({
      ...pluginFiles('memo', { Stop: ['true'] }),
      ...pluginFiles('diary', { Stop: ['sleep 0.5; date >> "$HOME/diary.txt"'] }),
    }),
  ).apply(`
plugins:
  memo: { expect: { on: Stop, file: ~/notes.db, within: 2 } }
  diary: { expect: { on: Stop, file: ~/diary.txt, within: 1 } }
`);
  const starts = [];
  for (let session = 0; session < 3; session++) starts.push((await claude(box)).shown);
  expect(starts.slice(0, 2)).toEqual(['', '']);
  expect(starts[2]).toContain('The plugin "memo" got Stop 2 times without writing ~/notes.db.');
  expect(starts[2]).not.toContain('diary');
});

test.each([
  ['[SessionStart]', ['stop'], (box, text) => box.apply(text)],
  ['true', [], applyUser],
])("off: %s stops those hooks of an installed plugin, and keeps the plugin's skills", async (off, fired, apply) => {
  const box = apply(installNoisy(trust(sandbox())), `plugins:\n  noisy@shop: { off: ${off} }`);
  const { told, shown } = await claude(box, [{ tool: 'Skill', input: { skill: 'noisy:greet' } }], { allow: 'Skill' });
  expect([box.lines('fired.log'), shown]).toEqual([fired, '']);
  expect(told).toContain('Say ahoy.');
  const { hooks } = JSON.parse(box.must('list', '--all', '--json').stdout);
  expect(hooks.map(({ event }) => event.toLowerCase())).toEqual(fired);
});

test('where off cannot take effect, the start says so', async () => {
  const box = installNoisy(sandbox()).apply('plugins:\n  noisy: { off: true }');
  expect((await claude(box)).shown).toContain('"noisy" are not off, because the folder is not trusted');

  trust(box).write({
    '~/shop/noisy/hooks/own.js': "export const register = (on) => { on('classic.Stop', ($, e, next) => next(e)); };",
  });
  box.edit('~/shop/noisy/hooks/hooks.json', (file) => Object.assign(file, { modules: ['./own.js'] }));
  box.write({ 'fired.log': '' });
  expect((await claude(box)).shown).toContain('"noisy" are not off, because the client loads it before');
  expect(box.lines('fired.log')).toEqual(['start', 'stop']);
});

test('the hooks that `list --all` finds in front matter are those that the client runs', async () => {
  const box = trust(
    sandbox({
      '.claude/skills/deploy/SKILL.md': withHook('deploy', 'Stop', log('skill:deploy')),
      '.claude/commands/ship.md': withHook('ship', 'Stop', log('skill:ship')),
      '.claude/commands/git/push.md': withHook('push', 'Stop', log('skill:git:push')),
      '.claude/skills/tabs/SKILL.md': withHook('tabs', 'Stop', log('skill:tabs')).replaceAll('  ', '\t'),
      '~/.claude/agents/team/file.md': withHook('reviewer', 'Stop', log('agent:reviewer')),
      ...pluginFiles('kit', {}),
      '~/.claude/skills/kit/skills/lint/SKILL.md': withHook('lint', 'Stop', log('skill:kit:lint')),
      '~/.claude/skills/kit/agents/helper.md': withHook('helper', 'Stop', log('agent:kit:helper')),
    }),
  );
  const agent = (type) => ({
    tool: 'Agent',
    input: { subagent_type: type, prompt: `Be ${type}.`, description: type, run_in_background: false },
    script: ['Done.'],
  });
  const skills = ['deploy', 'ship', 'git:push', 'tabs', 'kit:lint'].map((skill) => ({
    tool: 'Skill',
    input: { skill },
  }));
  await claude(box, [...skills, agent('reviewer'), agent('kit:helper')], { allow: 'Skill,Agent' });
  const { hooks } = JSON.parse(box.must('list', '--all', '--json').stdout);
  expect(hooks).toHaveLength(6);
  expect(hooks.map(({ source }) => source).sort()).toEqual(box.lines('fired.log').sort());
});

test("the hooks that `list --all` finds in manifests and a marketplace's entries are those that the client runs", async () => {
  const stop = (word) => hooksOf({ Stop: [log(word)] });
  const entries = {
    bare: { strict: false, hooks: stop('bare-entry').hooks },
    both: { hooks: stop('both-entry').hooks },
    clash: { strict: false, hooks: stop('clash-entry').hooks },
    path: { hooks: './more.json' },
  };
  const plugins = Object.entries(entries).map(([name, entry]) => ({ name, source: `./${name}`, ...entry }));
  const box = trust(
    sandbox({ '~/shop/.claude-plugin/marketplace.json': { name: 'shop', owner: { name: 'test' }, plugins } }),
  );
  for (const name of Object.keys(entries))
    box.write(
      pluginFiles(name, { SessionStart: [log(`${name}-start`)], Stop: [log(`${name}-stop`)] }, `~/shop/${name}`),
    );
  box.remove('~/shop/bare/.claude-plugin');
  box.write({
    '~/shop/path/more.json': stop('path-more'),
    '~/.claude/skills/list/.claude-plugin/plugin.json': {
      name: 'list',
      hooks: ['./a.json', stop('list-inline').hooks],
    },
    '~/.claude/skills/list/a.json': stop('list-file'),
    ...pluginFiles('marked', {}),
    '~/.claude/skills/marked/hooks/hooks.json': `\uFEFF${JSON.stringify(stop('marked'))}`,
  });
  await claude(install(box, Object.keys(entries)));
  const fired = ['bare-entry', 'both-entry', 'both-start', 'list-file', 'list-inline', 'path-start', 'path-stop'];
  expect(box.lines('fired.log').sort()).toEqual(fired);
  const { hooks } = JSON.parse(box.hookctl('list', '--all', '--json').stdout);
  expect(hooks.map(({ run }) => run).sort()).toEqual(fired.map(log));
  expect(box.findings().filter(({ id }) => id === 'file-unreadable')).toMatchObject([
    { file: '~/.claude/skills/marked/hooks/hooks.json', fix: expect.stringContaining('byte order mark') },
  ]);
});

test("the folder that doctor advises for a plugin's data variable is the one that the plugin gets", async () => {
  const box = trust(sandbox(pluginFiles('my.memo', { Stop: ['date > "$CLAUDE_PLUGIN_DATA/log"'] })));
  box.apply('plugins:\n  my.memo: { expect: { on: Stop, file: $CLAUDE_PLUGIN_DATA/log } }');
  expect((await claude(box)).shown).toContain('does not expand $CLAUDE_PLUGIN_DATA');
  const { fix } = box.findings().find(({ id }) => id === 'output-missing');
  expect(box.exists(/^Write (~.*)\.$/.exec(fix)[1])).toBe(true);
});
