// Gates on the real client: in other shells and work trees, after a checkout, and with calls at the same time.
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { commitAll } from '../../../support/drift.js';
import { programFromConda } from '../../../support/programs.js';
import { hooksOf, sandbox } from '../../../support/sandbox.js';
import { supportServerArgs } from '../../claude-rig.mjs';
import { claude, runs, trust } from '../../clients.js';

const gate = (options) => ({ hooks: { rule: { use: 'gate', with: options } } });

test('the PowerShell tool is guarded', async () => {
  const pwsh = await programFromConda('pwsh', 'powershell');
  const box = commitAll(sandbox({ 'a.txt': 'old' }).apply({ extends: 'hookctl:guard' })).write({ 'a.txt': 'new' });
  const env = {
    CLAUDE_CODE_USE_POWERSHELL_TOOL: '1',
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
    POWERSHELL_TELEMETRY_OPTOUT: '1',
    POWERSHELL_UPDATECHECK: 'Off',
    PATH: `${dirname(pwsh)}:${box.env.PATH}`,
  };
  const script = ['git reset --hard', 'git tag ran'].map((command) => ({ tool: 'PowerShell', input: { command } }));
  const { told } = await claude(box, script, { allow: 'PowerShell', env });
  expect([box.read('a.txt'), box.git('tag').trim()]).toEqual(['new', 'ran']);
  expect(told).toContain('guard-git');
}, 600_000);

test('a check in the main tree lets nothing into a worktree', async () => {
  const box = sandbox({ 'check.sh': 'true' }).apply(
    gate({ block: { command: '^git tag' }, until: { command: '^sh check' } }),
  );
  commitAll(box).git('worktree', 'add', '-q', '--detach', 'side');
  const lines = ['sh check.sh', 'git -C side tag untested', 'git tag main', 'cd side && sh check.sh', 'git tag tested'];
  await claude(box, lines.map(runs));
  expect(box.git('tag').split('\n')).toEqual(['main', 'tested', '']);
});

test('after the checkout of a commit without the settings, and back, the gate still holds', async () => {
  const box = commitAll(trust(sandbox({ 'a.txt': '' })));
  box.git('tag', 'old');
  box.apply(gate({ block: { command: '^touch ship' } })).git('add', '-A');
  box.git('commit', '-qm', 'Add the gate');
  const afterCheckouts = async () => {
    box.git('checkout', '-q', 'old');
    expect(box.exists('.claude')).toBe(false);
    // The client takes about two seconds to notice a deletion.
    await sleep(7000);
    box.git('checkout', '-q', '-');
    return runs('touch ship');
  };
  const { shown, told } = await claude(box, [afterCheckouts, runs('touch ship'), runs('touch other')]);
  expect(['ship', 'other'].filter(box.exists)).toEqual(['other']);
  expect(shown).toContain('was removed and made again');
  expect(told).toContain('Blocked by the gate');
});

test('a total holds for the calls of one message, and a refused call does not count', async () => {
  const refund = (amount) => ({
    tool: 'mcp__support__process_refund',
    input: { customer_id: 'C-1', order_id: 'O-1', amount },
  });
  const box = sandbox({ '~/.claude/settings.json': hooksOf({ PreToolUse: [`! grep -q '"amount":444' || exit 2`] }) });
  box.apply(
    gate({ block: { tool: 'mcp__support__process_refund' }, limit: { sum: 'amount', max: 500, per: 'order_id' } }),
  );
  await claude(box, [refund(444), [400, 400, 400].map(refund), refund(100)], {
    allow: 'mcp__support',
    args: [...supportServerArgs(box.path('~/calls.jsonl')), '--name', 'Order one'],
  });
  expect(box.lines('~/calls.jsonl').map((line) => JSON.parse(line).input.amount)).toEqual([400, 100]);
  const { name, done } = JSON.parse(box.must('handoff', 'Order one', '--json').stdout);
  expect([name, done.length]).toEqual(['Order one', 2]);
});

test('a session that was renamed is found by its new name', async () => {
  const box = sandbox().apply({});
  const { sessionId } = await claude(box);
  await claude(box, [], { prompt: '/rename Second look', args: ['--resume', sessionId] });
  expect(box.must('handoff', 'Second look').stdout).toContain(sessionId);
});

test.each([
  ['trusted', 360, trust],
  ['not trusted', 700, (box) => box],
])('in a folder that is %s, all of %i standing rules reach the model', async (_name, count, prepare) => {
  const rules = Array.from({ length: count }, (_, index) => `Rule ${index}: keep to it.`.padEnd(51, '.'));
  const box = prepare(sandbox({ 'rules.md': rules.join('\n') }));
  box.apply({ hooks: { rules: { use: 'inject', with: { file: 'rules.md' } } } });
  const { told, shown } = await claude(box);
  expect(rules.filter((rule) => told.split(rule).length !== 2)).toEqual([]);
  expect([shown, box.findings().filter(({ severity }) => severity !== 'info')]).toEqual(['', []]);
});
