// Gates on the real Copilot CLI, through its own entries and through Claude Code's.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sandbox } from '../../../support/sandbox.js';
import { copilot, DRIVERS } from '../../clients.js';

const { shell } = DRIVERS.copilot;
const gate = (rules) => ({ use: 'gate', with: rules });
const delegate = {
  name: 'task',
  input: { description: 'Work', prompt: 'Work.', agent_type: 'general-purpose', name: 'helper', mode: 'sync' },
};
const patch = (body) => ({ name: 'apply_patch', input: `*** Begin Patch\n${body}\n*** End Patch\n` });
const WITH_PATCHES = { env: { COPILOT_MODEL: 'gpt-5.4' } };
const SERVER = { command: process.execPath, args: [join(import.meta.dirname, '../../mcp-support-server.mjs')] };

describe.each(['copilot', 'claude'])('under a baseline for %s', (named) => {
  const setUp = (hooks, files) => sandbox(files).apply({ clients: { [named]: {} }, hooks });

  test('a reset in the same message holds a call back, and a saved case has the steps of a Stop block', async () => {
    const rules = { block: { command: '^touch' }, until: { command: '^true' }, resetBy: { path: 'src/**' } };
    const box = setUp(
      {
        trial: gate({ block: { command: '^true' }, warn: true }),
        tested: gate(rules),
        done: { use: 'wrap-up', with: { traces: 'trace', when: { path: 'src/**' }, maxBlocks: 2 } },
      },
      { 'src/a.js': '' },
    );
    await copilot(box, [
      shell('true'),
      [DRIVERS.copilot.write(box.path('src/b.js'), 'b'), shell('touch after-edit')],
      shell('true'),
      [shell('echo a > src/a.js'), shell('touch after-command')],
      shell('true'),
      [shell('ls'), shell('touch fine')],
    ]);
    expect(['after-edit', 'after-command', 'fine'].filter(box.exists)).toEqual(['fine']);
    const { blocked } = JSON.parse(box.must('test', 'tested', '--replay', '--json').stdout);
    expect(blocked.map(({ input }) => input.command)).not.toContain('touch fine');
    box.must('why', '--save', 'unfinished');
    box.must('test', '--cases');
  });

  test("a subagent shares its parent's gates, and its call is explained and replayed", async () => {
    const box = setUp({
      first: gate({ block: { command: '^touch inner' }, until: { command: '^echo parent' } }),
      second: gate({ block: { command: '^touch outer' }, until: { command: '^echo child' } }),
    });

    const { sessionId } = await copilot(box, [
      shell('echo parent'),
      delegate,
      shell('touch inner'),
      shell('touch outer-early'),
      shell('echo child'),
      'The subagent is done.',
      shell('touch outer'),
    ]);

    expect(['inner', 'outer-early', 'outer'].filter(box.exists)).toEqual(['inner', 'outer']);
    const blocks = [{ session: sessionId, hook: 'second', input: { command: 'touch outer-early' } }];
    expect(JSON.parse(box.must('why', '--json').stdout).blocks).toMatchObject(blocks);
    expect(JSON.parse(box.must('test', '--replay', '--json').stdout)).toMatchObject({ replayed: 6, blocked: blocks });
  });

  test("a subagent's own subagent shares them too", async () => {
    const box = setUp({ first: gate({ block: { command: '^touch' }, until: { command: '^echo parent' } }) });

    const { sessionId } = await copilot(box, [shell('echo parent'), delegate, delegate, shell('touch inner')]);

    expect([box.exists('inner'), ...new Set(box.runs().map(({ session }) => session))]).toEqual([true, sessionId]);
  });

  test("a subagent's Stop is not the turn's", async () => {
    const recorded = (on) => ({ on, run: 'true', record: true });
    const wrap = { use: 'wrap-up', with: { traces: ['summary.md'], maxBlocks: 1 } };
    const box = setUp({ wrap, start: recorded('SubagentStart'), end: recorded('SubagentStop') });

    const { sessionId } = await copilot(box, [delegate, 'The subagent is done.', 'Done.', 'Really done.']);

    const runs = box.runs().filter(({ event }) => /Stop|Subagent/.test(event));
    expect(runs.map(({ hook, outcome, session }) => [hook, outcome, session])).toEqual([
      ['start', 'ok', sessionId],
      ['end', 'ok', sessionId],
      ['wrap', 'blocked', sessionId],
      ['wrap', 'ok', sessionId],
    ]);
  });

  test('a gate sees each file of a patch, also from a subfolder', async () => {
    const box = setUp({ frozen: gate({ block: { tool: 'Write', path: '**/.env' } }) }, { 'src/a.txt': 'one\n' });
    box.git('init', '-q');
    const script = [
      patch('*** Add File: b.txt\n+b\n*** Add File: .env\n+KEY=1'),
      patch('*** Update File: a.txt\n*** Move to: .env\n@@\n-one\n+two'),
      patch('*** Add File: c.txt\n+c'),
    ];

    await copilot(box, script, { cwd: 'src', ...WITH_PATCHES });

    expect(['b.txt', '.env', 'a.txt', 'c.txt'].filter((name) => box.exists(`src/${name}`))).toEqual(['a.txt', 'c.txt']);
  });

  test("a gate knows a server's tools by Claude Code's names, although the server's name has a dash", async () => {
    const rules = {
      block: { tool: 'mcp__help-desk__process_refund' },
      until: { tool: 'mcp__help-desk__get_customer' },
    };
    const servers = { mcpServers: { 'help-desk': { type: 'local', ...SERVER, tools: ['*'] } } };
    const box = setUp({ verified: gate(rules) }, { '~/.copilot/mcp-config.json': servers });
    const refund = { name: 'help-desk-process_refund', input: { order_id: 'O-1', amount: 5 } };

    await copilot(box, [refund, { name: 'help-desk-get_customer', input: { customer_id: 'C-1' } }, refund]);

    const before = box.runs().filter(({ event }) => event === 'PreToolUse');
    expect(before.map(({ outcome }) => outcome)).toEqual(['blocked', 'ok']);
  });

  test('a gate sees each path of a search', async () => {
    const rules = { block: { tool: 'Grep', path: 'secret/**' } };
    const box = setUp({ hidden: gate(rules) }, { 'secret/key': 'KEY=hidden\n', 'open/key': 'KEY=public\n' });
    const grep = (...paths) => ({ name: 'grep', input: { pattern: 'KEY', paths, output_mode: 'content' } });

    const { told } = await copilot(box, [grep('secret/key'), grep('open/key', 'secret/key'), grep('open/key')]);

    expect(told.match(/KEY=\w+/g)).toEqual(['KEY=public']);
  });

  test('a command that still runs in the background opens no gate', async () => {
    const box = setUp({ tested: gate({ block: { command: '^touch' }, until: { command: '^sh check.sh' } }) });
    const check = shell('sh check.sh');
    box.write({ 'check.sh': 'sleep 1; exit 1' });

    await copilot(box, [{ ...check, input: { ...check.input, mode: 'async' } }, shell('touch made')]);

    expect(box.exists('made')).toBe(false);
  });
});

test('a script that reads file_path is shown each file of a patch', async () => {
  const guard = { on: 'PreToolUse', match: 'Edit|Write', run: `! grep -q '"file_path":"[^"]*[.]env"' || exit 2` };
  const box = sandbox().apply({ clients: { copilot: {} }, hooks: { guard } });
  const script = [patch('*** Add File: b.txt\n+b\n*** Add File: .env\n+KEY=1'), patch('*** Add File: c.txt\n+c')];

  await copilot(box, script, WITH_PATCHES);

  expect(['b.txt', '.env', 'c.txt'].filter(box.exists)).toEqual(['c.txt']);
});
