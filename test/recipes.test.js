// Follows docs/recipes.md as a reader would: it saves each file that a recipe shows, and types each command.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Agent, touching } from './builtins/agent.js';
import { commitAll, stopOrder } from './support/drift.js';
import { BASELINE, bash, HOOKCTL, hooksOf, REPOSITORY, SETTINGS, sandbox } from './support/sandbox.js';
import { bareClone, expectGate, ORDER, status, teamWithPolicy, vendoredTeam } from './support/vendor.js';

const RECIPES = readFileSync(join(REPOSITORY, 'docs/recipes.md'), 'utf8').split(/^## /m).slice(1);
/** A block, with the file name that ends the sentence before it or stands in its first line. */
const BLOCK = /(?:`(?<before>[^`\s]+)`:\n\n)?^```(?<language>\w+)\n(?<text>(?:# In (?<inside>\S+))?.*?)^```/gms;
const followed = [];

function type(box, commands) {
  if (!box.lacksHookctl) box.link('~/bin/hookctl', HOOKCTL);
  const env = { PATH: `${box.path('~/bin')}:${box.env.PATH}`, npm_config_offline: 'true' };
  return box.exec('sh', ['-ec', commands], { env });
}

/** Returns what the recipe's last commands printed. `from` and `to` choose some of its blocks. */
function follow(box, title, from, to) {
  const recipe = RECIPES.find((text) => text.startsWith(`${title}\n`));
  let result;
  for (const { groups } of [...recipe.matchAll(BLOCK)].slice(from, to)) {
    const { before, language, text, inside } = groups;
    if (language === 'sh') {
      result = type(box, text);
      expect(result.code, result.stdout + result.stderr).toBe(0);
    } else {
      box.write({ [inside ?? before ?? BASELINE]: text });
    }
  }
  return result?.stdout;
}

function recipe(title, check) {
  followed.push(title);
  test(title, () => check((box, ...blocks) => follow(box, title, ...blocks)));
}

function adopted(files) {
  const box = sandbox(files);
  box.must('init');
  return box;
}

recipe('Keep your hooks when another tool rewrites the settings', (followIn) => {
  const box = adopted({ '.claude/hooks/notify.sh': '#!/bin/sh\necho done >> notified\n' });
  followIn(box);
  box.write({ [SETTINGS]: { model: 'haiku', env: { PROVIDER: 'other' } } });
  const { command } = box.json('.claude/skills/hookctl-project/hooks/hooks.json').hooks.SessionStart[0].hooks[0];
  expect(box.fire('SessionStart', {}, { command }).reply.systemMessage).toContain('model was "haiku"');
  expect(box.json(SETTINGS)).toMatchObject({ model: 'opus', env: { PROVIDER: 'other' } });
  box.occur('Stop');
  expect(box.lines('notified')).toEqual(['done']);
});

recipe('Work and home profiles', (followIn) => {
  const [home, work] = ['~/.claude/settings.json', '~/.claude-work/settings.json'];
  const box = sandbox({
    [home]: { model: 'opus' },
    [work]: { model: 'haiku' },
    '~/bin/claude': '#!/bin/sh\necho "started in $CLAUDE_CONFIG_DIR"\n',
  });
  expect(followIn(box)).toContain(`started in ${box.path('~/.claude-work')}`);
  expect([home, work].map((file) => [box.json(file).model, 'Stop' in box.json(file).hooks])).toEqual([
    ['opus', false],
    ['sonnet', true],
  ]);
});

recipe('No push before the tests pass', (followIn) => {
  const box = adopted();
  expect(followIn(box)).toContain('all passed');
  expect(new Agent(box).denial(bash('git push origin main'))).toContain('Run the tests before you push.');
});

recipe('Turn a skill into a workflow', (followIn) => {
  const box = adopted();
  followIn(box);
  expect(box.read('.claude/skills/migrate/SKILL.md')).toMatch(/^---/);
  const agent = new Agent(box);
  const migrate = bash('npm run db:migrate');
  expect(agent.denial(migrate)).toBeUndefined();
  agent.prompt('/migrate add a column');
  expect(agent.denial(migrate)).toContain('Back up');
  agent.ran(bash('npm run db:backup'));
  agent.ran(touching('Write', box.path('migrations/1.sql')));
  expect(box.fire('Stop').reply.decision).toBe('block');
  expect(agent.denial(migrate)).toBeUndefined();
  agent.ran(migrate);
  expect(box.fire('Stop').reply.decision).toBeUndefined();
});

recipe('One policy across repositories', (followIn) => {
  const box = sandbox({ 'package.json': { name: 'app' } });
  followIn(box);
  expect(new Agent(box).denial(bash('npm publish'))).toContain('Releases are published by CI.');
  expect(box.json(SETTINGS).permissions.deny).toContain('Read(./.env)');
  expect(box.hookctl('remove', 'no-publish')).toMatchObject({ code: 2, stderr: expect.stringContaining('required') });
});

const AUTHOR = '[user]\nname = test\nemail = test@example.com\n';

/** Types commands on a machine that has no hookctl. */
function withoutHookctl(box) {
  box.lacksHookctl = true;
  box.spawns = true;
  return box;
}

recipe('A repository without Node packages', (followIn) => {
  const { box, policy } = teamWithPolicy();
  const redirect = `[url "file://${policy.root}"]\ninsteadOf = https://example.com/acme/policy.git\n`;
  followIn(box.write({ '~/.gitconfig': AUTHOR + redirect }));
  const clone = bareClone(box);
  expectGate(clone);
  expect(stopOrder(clone)).toEqual(ORDER);
});

recipe('A cloud sandbox', (followIn) => {
  const { box } = teamWithPolicy();
  followIn(box.write({ '~/.gitconfig': AUTHOR }), 0, 1);
  const clone = withoutHookctl(box.clone());
  expect(followIn(clone, 1)).toMatch(/^hookctl \d/);
  expectGate(clone);
  clone.remove('.hookctl/vendor/hookctl/dist/dispatch.cjs');
  expect(() => followIn(clone, 1)).toThrow(/vendor\/hookctl is damaged\nTo fix that, restore.*\n: expected 1/);
});

recipe('A dev container', (followIn) => {
  const { box } = vendoredTeam();
  followIn(box);
  const container = withoutHookctl(commitAll(box).clone());
  const { postCreateCommand, containerEnv } = container.json('.devcontainer/devcontainer.json');
  for (const [name, folder] of Object.entries(containerEnv)) container.env[name] = container.top + folder;
  expect(type(container, postCreateCommand).code).toBe(0);
  container.occur('SessionStart');
  expectGate(container);
  expect([container.exists('../state/hookctl/projects'), status(container)]).toEqual([true, '']);
});

recipe('An agent in CI', (followIn) => {
  const job = withoutHookctl(vendoredTeam().box.clone());
  job.git('switch', '-qc', 'pull-request');
  job.remove('.hookctl/vendor/layers');
  commitAll(job.write({ [SETTINGS]: {}, '.claude/settings.local.json': { disableAllHooks: true } }));
  expect(followIn(job.write({ '~/bin/claude': '#!/bin/sh\necho "claude $1"\n' }))).toContain('claude -p');
  expect(job.exists('.claude/settings.local.json')).toBe(false);
  job.occur('SessionStart');
  expectGate(job);
});

recipe('Dotfiles', (followIn) => {
  const file = '~/.claude/settings.json';
  const box = sandbox({
    [file]: { permissions: { deny: ['WebFetch'] }, ...hooksOf({ Stop: ['echo done >> ~/ran'] }) },
  });
  box.git('init', '-q', box.path('~/dotfiles'));
  followIn(box);
  box.must('apply', '--user', '--check');
  box.git('-C', box.path('~/dotfiles'), 'add', '.');
  box.git('-C', box.path('~/dotfiles'), 'commit', '-qm', 'Add hookctl');

  const laptop = withoutHookctl(sandbox());
  laptop.git('clone', '-q', box.path('~/dotfiles'), laptop.path('~/dotfiles'));
  followIn(laptop, 1);
  expect(laptop.occur('SessionStart', {}, { file }).said).not.toContain('cannot');
  expect(laptop.exists('~/.claude/skills/hookctl-user')).toBe(true);
  laptop.occur('Stop', {}, { file });
  expect(laptop.lines('~/ran')).toEqual(['done']);
  expect(laptop.git('-C', laptop.path('~/dotfiles'), 'status', '--porcelain')).toBe('');
});

recipe('CI for a plugin author', (followIn) => {
  const guard = (code) => `#!/bin/sh\ngrep -q 'rm -rf' || exit 0\necho 'Blocked: no rm -rf.' >&2\nexit ${code}\n`;
  const box = sandbox({
    '.claude-plugin/plugin.json': { name: 'careful' },
    'hooks/hooks.json': hooksOf({ PreToolUse: ['"${CLAUDE_PLUGIN_ROOT}"/hooks/guard.sh'] }, 'Bash'),
    'hooks/guard.sh': guard(2),
  });
  expect(followIn(box)).toContain('all passed');
  expect(box.hookctl('doctor', '--ci', '--strict').code).toBe(0);
  expect(() => followIn(box.write({ 'hooks/guard.sh': guard(1) }))).toThrow('guard-cannot-block');
  expect(() => followIn(box.write({ 'hooks/guard.sh': guard(2).replace('rm -rf', 'rm -fr') }))).toThrow('FAIL');
});

test('every recipe is followed above', () => {
  expect(RECIPES.map((text) => text.split('\n')[0])).toEqual(followed);
});
