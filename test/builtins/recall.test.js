import { appendFileSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Agent, agentWith, bash, mcp, touching } from './agent.js';

const recall = (files, others) =>
  agentWith({ ...others, recall: { use: 'recall', with: { notes: 'notes.md' } } }, files);
const FILES = { a: '1', b: '1', c: '1', d: '1' };

function reader(others) {
  const agent = recall(FILES, others);
  for (const name of Object.keys(FILES)) agent.ran(touching('Read', agent.box.path(name)));
  return agent;
}

test('after compaction the note has gates, workflows and notes, and a fresh start has none', () => {
  const step = (id, next) => ({ id, description: `Step ${id}`, when: { command: `^step${id}` }, next });
  const agent = recall(
    { 'notes.md': 'Use the blue one.\n' },
    {
      verify: { use: 'gate', with: { block: { tool: 'Write' }, until: { tool: 'mcp__support__get' }, same: 'id' } },
      flow: { use: 'workflow', with: { states: [step(1, 2), step(2)] } },
    },
  );
  agent.ran(mcp('get'), { id: 'C-1' });
  agent.ran(bash('step1'));
  expect(agent.start('compact')).toEqual({
    context: `# Where this session stands, as recorded by hookctl

## Gates passed
- verify: verified id = C-1

## Workflows
- The workflow "flow" is in state 1 (Step 1). What may follow: 2 (Step 2), by a command matching /^step2/.

## Notes, from notes.md
Use the blue one.`,
  });
  expect(new Agent(agent.box, 'session-2').start().context).toBeUndefined();
});

test('a file is stale by its content, until the session reads or writes it again', () => {
  const agent = reader();
  agent.box.write({ a: '2', c: '2' }).remove('b');
  agent.ran(touching('Edit', 'c'));
  utimesSync(agent.box.path('d'), 1, 1);
  expect(agent.start('resume')).toEqual({
    context: expect.stringMatching(/\n\n## Changed.*\n- a\n\n## Vanished.*\n- b$/),
  });
  agent.ran(touching('Read', 'a'));
  expect(agent.start('compact').context).not.toContain('## Changed');
});

test("a subagent's edit leaves the main conversation's copy stale", () => {
  const agent = reader();
  agent.box.write({ a: '2' });
  for (const tool of ['Read', 'Edit']) agent.ran(touching(tool, 'a'), {}, { agent_id: 'a1' });
  expect(agent.start('compact').context).toMatch(/## Changed.*\n- a$/);
});

test('when most are stale the user is advised to start afresh', () => {
  const agent = reader();
  agent.box.write({ a: '2', b: '2', c: '2' });
  expect(agent.start('resume').message).toBe(
    'hookctl: 3 of the 4 files that this session knows have changed or vanished since. A fresh start is safer: hookctl run --from session-1 -- claude',
  );
});

test('a note is not repeated on resume, but is after compaction', () => {
  const agent = recall({ 'notes.md': 'Blue.' });
  expect(['resume', 'resume', 'compact'].map((source) => Boolean(agent.start(source).context))).toEqual([
    true,
    false,
    true,
  ]);
});

test('deleted traces are not stale files', () => {
  const agent = recall({ trace: 'x' }, { done: { use: 'wrap-up', with: { traces: 'trace' } } });
  agent.ran(touching('Write', 'trace'));
  agent.send('Stop');
  expect([agent.box.exists('trace'), agent.start('compact')]).toEqual([false, {}]);
});

test('long notes are cut, and the note says so', () => {
  const { context } = recall({ 'notes.md': 'x'.repeat(50_000) }).start('compact');
  expect(context).toMatch(/\nx{4000}\n\[46000 more characters are in the file\.\]$/);
});

test('a damaged record is reported, and the rest is still used', () => {
  const agent = reader();
  appendFileSync(agent.stateFile('files.jsonl'), '\n{"format":1,"pa');
  agent.ran(touching('Read', 'a'));
  agent.box.write({ a: '2' });
  expect(agent.start('compact')).toEqual({
    context: expect.stringContaining('\n- a\n'),
    message: expect.stringContaining('is damaged'),
  });
});
