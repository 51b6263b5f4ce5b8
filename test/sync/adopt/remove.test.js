import { expect, test } from 'vitest';
import { stopOrder } from '../../support/drift.js';
import { BASELINE, SETTINGS, sandbox } from '../../support/sandbox.js';

const SCRIPT = '.claude/hooks/chime.sh';
const HOOKS = `version: 3
hooks:
  # Comes second.
  last: { on: Stop, run: echo last >> order.log, after: chime }
  chime: { on: [Stop, Notification], run: ${SCRIPT} }
`;
const chiming = () => sandbox({ [SCRIPT]: '#!/bin/sh\necho chime >> order.log\n' }).apply(HOOKS);

test('remove takes a hook and each mention of it out, leaves its script, and can be undone', () => {
  const box = chiming();
  box.must('remove', 'chime');
  expect(box.read(BASELINE)).toBe(HOOKS.replace(', after: chime', '').replace(/.*chime.*\n/, ''));
  expect([stopOrder(box), box.json(SETTINGS).hooks.Notification, box.exists(SCRIPT)]).toEqual([
    ['last'],
    undefined,
    true,
  ]);
  box.must('undo');
  box.must('apply', '--check');
  expect(stopOrder(box)).toEqual(['chime', 'last']);
});

test('remove drops an inherited hook with false, and refuses an unknown id', () => {
  const box = sandbox({ 'team.yaml': 'hooks: { lint: { on: Stop, run: lint } }' }).apply('extends: [./team.yaml]\n');
  expect(box.hookctl('remove', 'lnit')).toMatchObject({ code: 2, stderr: expect.stringContaining('"lint"') });
  box.must('remove', 'lint');
  expect(box.read(BASELINE)).toContain('lint: false');
  expect(box.json(SETTINGS).hooks.Stop).toBeUndefined();
});

test('a hook with enabled: false is kept, does not run, and is not called unregistered', () => {
  const box = chiming().apply(HOOKS.replace(SCRIPT, `${SCRIPT}, enabled: false`));
  expect([stopOrder(box), box.json(SETTINGS).hooks.Notification]).toEqual([['last'], undefined]);
  expect(box.findings().filter(({ severity }) => severity !== 'info')).toEqual([]);
  expect(JSON.parse(box.must('list', '--json').stdout).disabled).toEqual(['chime']);
  box.must('eject');
  expect(box.read(SETTINGS)).not.toContain('chime');
});
