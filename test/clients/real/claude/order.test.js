import { expect, test } from 'vitest';
import { hooksOf, SETTINGS, sandbox } from '../../../support/sandbox.js';
import { claude, trust } from '../../clients.js';

const SLEEPS = [0.25, 0.15, 0.4, 0.1, 0.3, 0.01];

test('after init --ordered, six Stop hooks with uneven sleeps run in array order in every run', async () => {
  const scripts = SLEEPS.map((seconds, index) => [
    `.claude/hooks/s${index}.sh`,
    `#!/bin/sh\nsleep ${seconds}\necho ${index} >> order.log\n`,
  ]);
  const box = trust(
    sandbox({ ...Object.fromEntries(scripts), [SETTINGS]: hooksOf({ Stop: scripts.map(([path]) => path) }) }),
  );
  const inOrder = ['0', '1', '2', '3', '4', '5'];

  await claude(box);
  expect(box.lines('order.log')).toHaveLength(6);
  expect(box.lines('order.log')).not.toEqual(inOrder);

  box.must('init', '--ordered');
  for (let round = 0; round < 5; round++) {
    box.remove('order.log');
    await claude(box);
    expect(box.lines('order.log')).toEqual(inOrder);
  }
});

test('a cleanup hook runs last, after one hook crashed and another timed out', async () => {
  const box = trust(sandbox()).apply(`
hooks:
  sweep: { on: Stop, run: echo sweep >> order.log, cleanup: true }
  crash: { on: Stop, run: echo crash >> order.log; echo boom >&2; exit 3 }
  hang: { on: Stop, run: echo hang >> order.log; sleep 60, timeout: 1s }
  plain: { on: Stop, run: echo plain >> order.log }
`);
  const { shown, requests } = await claude(box);

  expect(box.lines('order.log')).toEqual(['crash', 'hang', 'plain', 'sweep']);
  expect(box.runs().map(({ outcome }) => outcome)).toEqual(['failed', 'timeout', 'ok', 'ok']);
  expect(shown).toMatch(/"crash" failed.*code 3: boom\n.*"hang" failed.*timed out/);
  expect(requests).toHaveLength(1);
});
