import { expect, test } from 'vitest';
import { scriptTool, USER_SETTINGS } from '../../../support/neighbours.js';
import { sandbox } from '../../../support/sandbox.js';
import { claude, runs } from '../../clients.js';

test('after init --user, a start restores a deny rule, and no allow rule or model', async () => {
  const permissions = { allow: ['Bash(touch made)'], deny: ['Read(.env)'] };
  const box = sandbox({ [USER_SETTINGS]: { model: 'opus', permissions } });
  box.must('init', '--user');
  box.edit(USER_SETTINGS, (settings) => Object.assign(settings, { model: 'haiku', permissions: { allow: [] } }));

  await claude(box, [runs('touch made')], { allow: 'Read', args: ['--permission-mode', 'dontAsk'] });

  expect(box.json(USER_SETTINGS)).toMatchObject({ model: 'haiku', permissions: { allow: [], deny: ['Read(.env)'] } });
  expect(box.exists('made')).toBe(false);
});

test('after init --user --all, a tool can update and remove its hook and its status line', async () => {
  const box = sandbox();
  const acme = scriptTool(box, { hasStatusLine: true });
  acme.install('v1');
  box.must('init', '--user', '--all');

  expect(acme.update('v2')).toBe(1);
  await claude(box, [runs('true')]);
  expect(acme.runs()).toEqual(['v2']);
  expect(box.read(USER_SETTINGS)).not.toContain('.acme/v1');

  expect(acme.uninstall()).toBe(1);
  await claude(box, [runs('true')]);
  expect(box.read(USER_SETTINGS)).not.toContain('.acme');
});
