import { expect, test } from 'vitest';
import { SETTINGS, sandbox } from '../support/sandbox.js';
import { Agent, agentWith, refusalOf } from './agent.js';

const inject = (options, files) => agentWith({ rules: { use: 'inject', with: options } }, files);

test('the rules come at every start and after compaction, but not again on resume', () => {
  const agent = inject({ text: 'Be brief.' });
  expect(['startup', 'resume', 'compact', 'resume'].map((source) => agent.start(source).context)).toEqual([
    'Be brief.',
    undefined,
    'Be brief.',
    undefined,
  ]);
  for (const source of ['fork', 'clear', 'resume'])
    expect(new Agent(agent.box, source).start(source).context).toBe('Be brief.');
  expect(agent.box.json(SETTINGS).hooks.UserPromptSubmit).toBeUndefined();
});

test('a file is read afresh, and a resumed session hears that it changed', () => {
  const agent = inject({ file: 'rules.md' }, { 'rules.md': '\ufeffOne.\n' });
  expect(agent.start().context).toBe('One.');
  agent.box.write({ 'rules.md': 'Two.\n' });
  expect(agent.start('resume').context).toMatch(/have changed.*\n\nTwo\.$/);
  agent.box.write({ 'rules.md': 'Three.\n' });
  expect(agent.start('compact').context).toBe('Three.');
});

test('everyPrompt gives them with each prompt', () => {
  const agent = inject({ text: 'Be brief.', everyPrompt: true });
  expect([agent.prompt('a').context, agent.prompt('b').context]).toEqual(['Be brief.', 'Be brief.']);
});

test('a file that has gone is reported to the user', () => {
  const agent = inject({ file: 'rules.md' }, { 'rules.md': 'One.' });
  agent.box.remove('rules.md');
  expect(agent.start('compact').message).toContain('"rules" failed, because rules.md does not exist');
});

test("an inherited hook's file is beside the layer that declares it", () => {
  const team = { hooks: { rules: { use: 'inject', with: { file: 'rules.md' } } } };
  const box = sandbox({ 'team/baseline.yaml': team, 'team/rules.md': 'Ours.', 'rules.md': 'Not these.' });
  expect(new Agent(box.apply({ extends: './team' })).start().context).toBe('Ours.');
});

test.each([
  [{}, 'exactly one of'],
  [{ text: 'a', file: 'b' }, 'exactly one of'],
  [{ file: 'gone.md' }, 'needs gone.md, which does not exist'],
])('the options %j are a baseline error', (options, message) => {
  expect(refusalOf({ hooks: { rules: { use: 'inject', with: options } } })).toContain(message);
});

test.each([
  [30_000, []],
  [45_000, ['Claude Code']],
  [60_000, ['Claude Code', 'Gemini CLI']],
])('apply says on which clients %i characters cannot arrive whole', (length, clients) => {
  const hooks = { rules: { use: 'inject', with: { file: 'rules.md' } } };
  const baseline = { clients: { claude: {}, codex: {}, gemini: {} }, hooks };
  const box = sandbox({ 'rules.md': 'Be brief.\n'.repeat(length / 10), '.hookctl/baseline.yaml': baseline });
  expect(box.must('apply').stderr.match(/(?<=^On ).*(?=, hook "rules".*read the rest from a file)/gm) ?? []).toEqual(
    clients,
  );
});

test.each([
  [4, false],
  [5, true],
])('of %i files that cannot share a part, apply says that they do not fit: %s', (count, warns) => {
  const names = Array.from({ length: count }, (_, index) => `rules-${index}`);
  const hooks = Object.fromEntries(names.map((name) => [name, { use: 'inject', with: { file: name } }]));
  const files = Object.fromEntries(names.map((name) => [name, 'Be brief.\n'.repeat(510)]));
  const { stderr } = sandbox({ ...files, '.hookctl/baseline.yaml': { hooks } }).must('apply');
  expect(stderr.includes('read the rest from a file')).toBe(warns);
});
