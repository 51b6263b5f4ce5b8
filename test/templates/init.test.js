import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { trust } from '../clients/clients.js';
import { hooksOf, REPOSITORY, SETTINGS, sandbox } from '../support/sandbox.js';

const NAMES = readdirSync(join(REPOSITORY, 'templates/init'));

test.each(NAMES)('%s applies cleanly, and keeps the settings and hooks that were there', (name) => {
  const box = sandbox({
    [SETTINGS]: { model: 'sonnet', permissions: { allow: ['Read'] }, ...hooksOf({ Stop: ['echo ran >> mine'] }) },
  });
  trust(box).must('init', '--template', name);
  box.must('apply', '--check');
  expect(box.findings()).toEqual([]);
  expect(box.json(SETTINGS)).toMatchObject({
    model: 'sonnet',
    permissions: { allow: expect.arrayContaining(['Read']) },
  });
  expect(box.lines('.hookctl/.gitignore')).toEqual(expect.arrayContaining(['schema.json', 'traces/']));
  box.occur('Stop');
  expect(box.lines('mine')).toEqual(['ran']);
});

test.each(NAMES)('%s applies to all four clients', (name) => {
  const box = sandbox();
  box.must('init', '--template', name, '--client', 'claude', 'codex', 'gemini', 'copilot');
  expect(box.hookctl('apply', '--check').code).toBe(0);
  expect(box.findings().filter(({ id, severity }) => id === 'client-gap' && severity !== 'info')).toEqual([]);
});

test("a file of the user's is kept in place of the template's", () => {
  const box = sandbox({ '.hookctl/rules.md': 'Mine.' });
  expect(box.must('init', '--template', 'support').stderr).toContain('kept as it is');
  expect(box.fire('SessionStart').reply.hookSpecificOutput.additionalContext).toBe('Mine.');
});
