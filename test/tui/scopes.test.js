// What the UI shows of the user's scope, of profiles and of local files.

import { expect, test } from 'vitest';
import { TEAM, team } from '../support/drift.js';
import { USER_BASELINE } from '../support/plugins.js';
import { BASELINE, SETTINGS, sandbox } from '../support/sandbox.js';
import { open } from './support.js';

test("the Doctor view has the user's findings", async () => {
  const terminal = await open(sandbox({ '~/.claude/hooks/b.sh': '#!/bin/sh\n' }).apply({}));
  await terminal.press('3').shows('unregistered-script');
});

test('a change says which profile it is in', async () => {
  const profiles = { home: { dir: '~/.claude' }, work: { dir: '~/.claude-work' } };
  const box = sandbox({ [USER_BASELINE]: { clients: { claude: { pins: { model: 'opus' }, profiles } } } });
  box.must('apply', '--user');
  box.edit('~/.claude-work/settings.json', (settings) => Object.assign(settings, { model: 'haiku' }));
  box.root = box.home;
  await (await open(box)).shows(/profile work/);
});

test('a marked local rule is promoted, and P marks none', async () => {
  const box = team().write({
    '.claude/settings.local.json': { permissions: { allow: ['Bash(npm test)', 'Bash(make *)'] } },
  });
  const terminal = await open(box);
  await terminal.shows(/settings\.local\.json[\s\S]*Bash\(npm test\)/);
  await terminal.press('P', 'p').shows('1 marked');
  expect(box.read(BASELINE)).toBe(TEAM);
  await terminal.press('Enter').shows('y write');
  await terminal.press('y').shows('Promoted 1 change.');
  expect(box.json(SETTINGS).permissions.allow).toEqual(['Bash(npm test)']);
});
