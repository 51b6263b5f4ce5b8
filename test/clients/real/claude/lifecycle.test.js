import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { HOOKCTL, SETTINGS, sandbox } from '../../../support/sandbox.js';
import { claude, programOf, runs, trust } from '../../clients.js';

const times = (text, part) => text.split(part).length - 1;
const RULE = 'Always indent with tabs.';
const RECALL = '# Where this session stands';

function project(files) {
  return trust(sandbox(files)).apply(`
hooks:
  rules: { use: inject, with: { text: ${RULE} } }
  recall: { use: recall, with: { notes: notes.md } }
  checked: { use: gate, with: { block: { command: ^echo ship }, until: { command: ^echo check } } }
`);
}

const reads = (box, name) => ({ tool: 'Read', input: { file_path: box.path(name) } });

test('the model has the rules and the state through start, resume, compaction and fork', async () => {
  const box = project({ 'a.txt': 'a', 'b.txt': 'b', 'c.txt': 'c', 'notes.md': 'Use the blue one.' });
  const first = await claude(box, [['a.txt', 'b.txt', 'c.txt'].map((name) => reads(box, name)), runs('echo check')]);
  expect([times(first.told, RULE), times(first.told, RECALL)]).toEqual([1, 0]);
  const resume = (options = {}, ...args) =>
    claude(box, [], { ...options, args: ['--resume', first.sessionId, ...args] });

  box.write({ 'a.txt': 'changed' }).remove('b.txt');
  const resumed = await resume();
  expect(resumed.told).toMatch(
    /checked: opened by Bash echo check\n\n## Changed.*\n- a.txt\n\n## Vanished.*\n- b.txt\n\n## Notes.*\nUse the blue one/,
  );
  expect(resumed.shown).toContain(`A fresh start is safer: hookctl run --from ${first.sessionId} -- claude`);
  const again = await resume();
  expect([times(again.told, RULE), times(again.told, RECALL)]).toEqual([1, 1]);

  await resume({ prompt: '/compact' });
  const compacted = await resume();
  expect(compacted.told).toContain('Scripted summary');
  expect([times(compacted.told, RULE), times(compacted.told, RECALL)]).toEqual([1, 1]);

  box.write({ '.hookctl/baseline.yaml': box.read('.hookctl/baseline.yaml').replace('tabs', 'spaces') });
  const fork = await resume({}, '--fork-session');
  expect(fork.sessionId).not.toBe(first.sessionId);
  expect(fork.told).toContain('Always indent with spaces.');
});

test('the rules and the state are back after an automatic compaction in the middle of a turn', async () => {
  const script = [runs('echo check'), runs('echo a'), { ...runs('echo b'), inputTokens: 990_000 }];
  const { requests, told } = await claude(project(), script);
  expect(requests.map(({ kind }) => kind)).toContain('compact');
  expect(told).toContain('Scripted summary');
  expect([times(told, RULE), times(told, 'checked: opened by Bash echo check')]).toEqual([1, 1]);
});

test('run --from gives the handoff to a fresh session, once', async () => {
  const box = project({ 'notes.md': 'Use the blue one.' });
  const old = await claude(box, [runs('echo ship'), runs('echo check')]);
  const launcher = `#!/bin/sh\nexec '${process.execPath}' '${HOOKCTL}' run --from ${old.sessionId.slice(0, 8)} -- '${programOf('claude')}' "$@"\n`;
  box.write({ '~/launch': launcher });

  const fresh = await claude(box, [runs('echo ship')], { bin: box.path('~/launch') });
  expect(fresh.sessionId).not.toBe(old.sessionId);
  expect(fresh.stderr).not.toContain('not delivered');
  expect(fresh.requests[0].text).toMatch(
    /# Handoff from session .*Blocked calls.*Bash echo ship.*Gates passed.*blue one/s,
  );
  expect(fresh.requests.at(-1).text.split('# Handoff')[1]).toMatch(/blue one.*Blocked by the gate "checked"/s);

  const resumed = await claude(box, [], { args: ['--resume', fresh.sessionId] });
  expect(times(resumed.told, '# Handoff')).toBe(1);
  expect((await claude(box)).told).not.toContain('# Handoff');
});

test('a model that never wraps up is sent back three times, and then the user is told', async () => {
  const box = trust(sandbox()).apply({ hooks: { done: { use: 'wrap-up', with: { traces: 'trace' } } } });
  // A tool call between two blocks resets the client's own cap.
  const { shown, told } = await claude(
    box,
    Array(6)
      .fill([runs('echo touch trace'), 'I ran /wrap-up.'])
      .flat(),
  );
  expect(box.runs().map(({ outcome }) => outcome)).toEqual(['blocked', 'blocked', 'blocked', 'ok']);
  expect(told).toContain(`The trace ${box.path('trace')} is missing`);
  expect(shown).toContain('let the turn end after 3 blocks');
});

test('the lifecycle template: in a turn with a subagent every hook runs in order and leaves its evidence', async () => {
  const box = trust(sandbox({ [SETTINGS]: { model: 'opus' } }));
  box.git('init', '-q');
  box.must('init', '--template', 'lifecycle');
  const id = randomUUID();
  const agent = (prompt, script) => ({
    tool: 'Agent',
    input: { description: 'Count', prompt, subagent_type: 'general-purpose', run_in_background: false },
    script,
  });
  const write = (name, content) => ({ tool: 'Write', input: { file_path: box.path(`.hookctl/${name}`), content } });
  const script = [
    ['I will ask a subagent.', agent('Count the files', [runs('echo none > count'), 'None.'])],
    'There are none.',
    { tool: 'Skill', input: { skill: 'wrap-up' } },
    write(`traces/${id}/summary`, 'Counted the files.'),
    write('notes.md', 'The project is empty.'),
    write(`traces/${id}/memory`, 'Noted it.'),
    'Counted the files.',
  ];
  // Only the template's own permission rules let the wrap-up through.
  const { told, shown, requests } = await claude(box, script, {
    allow: 'Bash(echo *),Edit(/count)',
    args: ['--session-id', id, '--model', 'sonnet'],
  });

  const stop = ['notify', 'unreviewed-changes', 'model-check', 'turn-usage', 'wrap-up'].map((hook) => `Stop ${hook}`);
  const history = box.runs();
  expect(history.map(({ event, hook }) => `${event} ${hook}`)).toEqual([
    'SessionStart rules',
    'UserPromptSubmit wrap-up-reminder',
    'PreToolUse subagent-limits',
    'PreToolUse subagent-advice',
    'SubagentStart subagent-usage',
    ...['delete', 'disk', 'git'].map((name) => `PreToolUse guard-${name}`),
    'PostToolUse command-audit',
    'PostToolUse wrap-up',
    'SubagentStop subagent-usage',
    ...stop,
    ...Array(3).fill(['PostToolUse recall', 'PostToolUse wrap-up']).flat(),
    ...stop,
  ]);
  expect(history.filter(({ outcome }) => outcome !== 'ok')).toMatchObject([{ hook: 'wrap-up', outcome: 'blocked' }]);

  for (const part of [
    '# Standing rules',
    'run the /wrap-up skill',
    'This brief is short',
    `Write \`.hookctl/traces/${id}/summary\``,
  ])
    expect(told).toContain(part);
  expect(shown).toMatch(/Changed files not yet reviewed: \d+.*\nThis session runs on .*sonnet.*pinned model is opus/);

  const log = (name) => box.lines(`.hookctl/logs/${id}/${name}.jsonl`).map((line) => JSON.parse(line));
  expect(log('advice')).toMatchObject([{ advice: expect.stringContaining('This brief is short') }]);
  expect(log('commands')).toMatchObject([{ command: 'echo none > count', agent: expect.any(String) }]);
  expect(log('subagents')).toMatchObject([{ event: 'request' }, { event: 'start' }, { event: 'stop', output: 20 }]);
  // The stand-in model reports 10 tokens for each message, however many blocks it has.
  expect(log('usage').map(({ output }) => output)).toEqual([20, 50]);
  expect(requests.filter(({ kind }) => kind === 'main')).toHaveLength(7);
  expect(box.lines('.hookctl/logs/notifications.log')).toHaveLength(2);

  expect(box.exists(`.hookctl/traces/${id}`)).toBe(false);
  expect(box.must('handoff').stdout).toMatch(/The project is empty\..*Last wrap-up: summary\nCounted the files\./s);
  expect(box.git('status', '--porcelain', '-uall')).not.toMatch(/logs|traces|notes/);
  expect(box.findings()).toEqual([]);
});
