// Follows docs/recipes.md as a reader would: it saves each file that a recipe shows, and types each command.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Agent, touching } from './builtins/agent.js';
import { BASELINE, bash, HOOKCTL, hooksOf, REPOSITORY, SETTINGS, sandbox } from './support/sandbox.js';

const RECIPES = readFileSync(join(REPOSITORY, 'docs/recipes.md'), 'utf8').split(/^## /m).slice(1);
/** A block, with the file name that ends the sentence before it or stands in its first line. */
const BLOCK = /(?:`(?<before>[^`\s]+)`:\n\n)?^```(?<language>\w+)\n(?<text>(?:# In (?<inside>\S+))?.*?)^```/gms;
const followed = [];

function type(box, commands) {
  box.link('~/bin/hookctl', HOOKCTL);
  const env = { PATH: `${box.path('~/bin')}:${box.env.PATH}`, npm_config_offline: 'true' };
  return box.exec('sh', ['-ec', commands], { env });
}

/** Returns what the recipe's last commands printed. */
function follow(box, title) {
  const recipe = RECIPES.find((text) => text.startsWith(`${title}\n`));
  let result;
  for (const { groups } of recipe.matchAll(BLOCK)) {
    const { before, language, text, inside } = groups;
    if (language === 'sh') {
      result = type(box, text);
      expect(result.code, result.stdout + result.stderr).toBe(0);
    } else {
      box.write({ [inside ?? before ?? BASELINE]: text });
    }
  }
  return result.stdout;
}

function recipe(title, check) {
  followed.push(title);
  test(title, () => check((box) => follow(box, title)));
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
