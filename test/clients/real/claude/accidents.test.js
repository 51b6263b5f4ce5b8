// Accidents after which a guard must still hold on the real client.
import { renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { commitAll } from '../../../support/drift.js';
import { BASELINE, hooksOf, SETTINGS, sandbox } from '../../../support/sandbox.js';
import { claude, recordAll, runs, trust } from '../../clients.js';

const gate = (block) => ({ hooks: { gate: { use: 'gate', with: { block } } } });
const writes = (file_path) => ({ tool: 'Write', input: { file_path, content: 'x' } });

function adopted(files) {
  const guard = { command: 'if grep -q forbidden; then echo Not that >&2; exit 2; fi', onFailure: 'block' };
  const box = trust(sandbox({ ...files, [SETTINGS]: hooksOf({ PreToolUse: [guard], Stop: ['true'] }, 'Bash') }));
  box.must('init');
  return box;
}

test('NODE_OPTIONS that break Node after a cd leave a recorded guard working', async () => {
  const box = recordAll(adopted({ 'x.cjs': '', 'sub/file': '' }));
  const script = ['cd sub', 'touch forbidden', 'touch allowed'].map(runs);
  await claude(box, script, { env: { NODE_OPTIONS: '--require ./x.cjs' } });
  expect([box.exists('sub/forbidden'), box.exists('sub/allowed')]).toEqual([false, true]);
  expect(box.runs().map(({ outcome }) => outcome)).toEqual(['ok', 'blocked', 'ok', 'ok']);
});

test("with .hookctl moved away, a guard still runs, a gate's tool is denied with the way out, and the turn ends", async () => {
  const box = adopted();
  recordAll(
    box.apply(`${box.read(BASELINE)}  gate: { use: gate, with: { block: { tool: Write, path: '*.lock' } } }\n`),
  );
  renameSync(box.path('.hookctl'), box.path('moved'));
  const script = [runs('touch forbidden'), runs('touch allowed'), writes(box.path('gated'))];
  const { told, requests } = await claude(box, script, { allow: 'Bash,Write' });
  expect(['forbidden', 'allowed', 'gated'].filter(box.exists)).toEqual(['allowed']);
  expect(told).toMatch(/Not that.*a gate guards this tool.*Restore it with: hookctl apply/s);
  expect(requests.filter(({ kind }) => kind === 'main')).toHaveLength(4);
});

test("a checkout that changes only a gate's regex is followed at once", async () => {
  const box = commitAll(trust(sandbox()).apply(gate({ command: '^touch a' })));
  box.git('checkout', '-qb', 'other');
  commitAll(box.apply(gate({ command: '^touch b' }))).git('checkout', '-q', 'main');
  const { shown } = await claude(box, ['git checkout -q other', 'touch a', 'touch b'].map(runs));
  expect([box.exists('a'), box.exists('b')]).toEqual([true, false]);
  expect(shown).toContain('changes "gate"');
});

test('a path pattern holds after EnterWorktree', async () => {
  const box = commitAll(trust(sandbox()).apply(gate({ path: 'migrations/**' })));
  const inside = (path) => box.path(`.claude/worktrees/work/${path}`);
  const script = [
    { tool: 'EnterWorktree', input: { name: 'work' } },
    writes(inside('migrations/1.sql')),
    writes(inside('free')),
  ];
  await claude(box, script, { allow: 'Write,EnterWorktree' });
  expect([box.exists(inside('migrations/1.sql')), box.exists(inside('free'))]).toEqual([false, true]);
});
