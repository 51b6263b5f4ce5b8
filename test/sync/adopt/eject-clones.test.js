import { readdirSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { commitAll } from '../../support/drift.js';
import { BASELINE, bash, HOOKCTL, hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';

const LOCAL = '.claude/settings.local.json';
const PLUGIN = '.claude/skills/hookctl-project';
const TEAM = {
  clients: { claude: { subfolders: true } },
  hooks: { gate: { use: 'gate', with: { block: { command: '^git push' } } }, done: { on: 'Stop', run: 'echo done' } },
};
const status = (box) => box.git('status', '--porcelain');

/** `mate` had applied the baseline, and has pulled the eject. */
function pulled({ ignored = '', alter = () => {} } = {}) {
  const origin = commitAll(commitAll(sandbox({ '.gitignore': ignored })).apply(TEAM));
  const mate = origin.clone();
  mate.must('apply');
  origin.must('eject');
  alter(origin);
  origin.git('commit', '-qam', 'Eject');
  mate.git('pull', '-q');
  return { origin, mate };
}

test('a fresh clone passes the checks with no advice to apply, and apply takes the baseline up again', () => {
  const clone = pulled().origin.clone();
  for (const check of ['doctor --ci --strict', 'apply --check']) {
    const { stdout, stderr } = clone.must(...check.split(' '));
    expect(stdout + stderr).not.toContain('apply');
  }
  clone.must('apply');
  expect(clone.occur('PreToolUse', bash('git push')).isDenied).toBe(true);
  clone.remove('.hookctl/run.cjs');
  expect(clone.hookctl('apply', '--check').code).toBe(1);
});

test("another machine's records put nothing back", async () => {
  const { mate } = pulled();
  mate.must('run', '--', 'true');
  const watch = mate.spawn(process.execPath, [HOOKCTL, 'watch']);
  let said = '';
  watch.stderr.on('data', (text) => (said += text));
  await vi.waitFor(() => expect(said).toContain('Watching'), { timeout: 60_000 });
  expect(status(mate)).toBe('');
  mate.must('remove', 'done');
  expect(status(mate)).toBe(` M ${BASELINE}\n`);
});

test.each([
  ['kept', undefined],
  ['deleted', (origin) => origin.remove('.hookctl')],
])('with the baseline %s, eject removes what no pull does', (how, alter) => {
  const { mate } = pulled({ ignored: '.claude/skills\n', alter });
  const left = () => [LOCAL, PLUGIN, `${mate.state}/plan.json`].map(mate.exists);
  expect(left()).toEqual([true, true, true]);
  if (how === 'kept') expect(mate.findings().map(({ id }) => id)).toEqual(['eject-unfinished', 'not-checked']);
  mate.must('eject');
  expect([left(), status(mate)]).toEqual([[false, false, false], '']);
});

test("a second eject marks an earlier release's, which left no run.conf", () => {
  const { mate } = pulled({ alter: (origin) => origin.remove('.hookctl/run.conf') });
  expect(mate.must('run', '--', 'true').stderr).toContain('has been ejected');
  mate.must('eject');
  expect([status(mate), mate.hookctl('apply', '--check').code]).toEqual(['?? .hookctl/run.conf\n', 0]);
});

test('it names all that stays, and does not offer to delete a script', () => {
  const box = sandbox({ [SETTINGS]: hooksOf({ Stop: ['echo done'] }) });
  box.must('init');
  const { stderr } = box.must('eject');
  expect(stderr).toContain(`delete .hookctl, which holds only ${readdirSync(box.path('.hookctl')).join(', ')}.`);
  expect(stderr).toContain(box.state.replace(box.home, '~'));
  box.write({ '.hookctl/a.sh': '#!/bin/sh\n' }).apply({ hooks: { a: { on: 'Stop', run: '.hookctl/a.sh' } } });
  expect(box.must('eject').stderr).toMatch(/delete these from \.hookctl: (?!.*a\.sh).*\n.*may still use.*: a\.sh/);
});

test.each(['direct', 'recorded'])("from another clone, a %s hook keeps its entry's fields", (how) => {
  const settings = hooksOf({
    Stop: [
      { command: 'echo a', shell: 'bash', timeout: 600 },
      { command: 'echo b', once: true, async: false },
    ],
  });
  const origin = sandbox({ [SETTINGS]: settings });
  origin.must('init');
  if (how === 'recorded') origin.apply(origin.read(BASELINE).replace('version: 3', 'version: 3\nrecord: true'));
  const clone = commitAll(origin).clone();
  clone.must('eject');
  expect(clone.json(SETTINGS)).toEqual(settings);
});
