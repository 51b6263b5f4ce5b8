import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.js';
import { Agent, bash, touching } from './agent.js';

// These commands are only ever sent to the dispatcher as text. Nothing runs them.

const extending = (preset, rest) => new Agent(sandbox().apply({ extends: `hookctl:${preset}`, ...rest }));
const gateOf = (agent, call) => /gate "([\w-]+)"/.exec(agent.send('PreToolUse', call).reason ?? '')?.[1];

test('guard: one gate can be dropped', () => {
  const agent = extending('guard', { hooks: { 'guard-git': false } });
  expect(['git reset --hard', 'rm -rf ~'].map((command) => gateOf(agent, bash(command)))).toEqual([
    undefined,
    'guard-delete',
  ]);
});

test('protect: every generated file is sent to the baseline, and the baseline is put to the user', () => {
  const agent = extending('protect', { clients: { claude: {}, codex: {}, gemini: {}, copilot: {} } });
  const [own, generated] = [true, false].map((wanted) =>
    Object.keys(agent.box.snapshot()).filter((path) => path.endsWith('baseline.yaml') === wanted),
  );
  expect(generated.length).toBeGreaterThan(4);
  const decisionOn = (call) => agent.send('PreToolUse', call).decision;
  expect(generated.filter((path) => decisionOn(touching('Edit', path)) !== 'deny')).toEqual([]);
  expect(decisionOn(touching('Write', own[0]))).toBe('ask');
  expect(decisionOn(touching('Read', generated[0]))).toBeUndefined();
});

test.each([
  ['~/.claude/settings.json', 'dotfiles/claude/settings.json'],
  ['~/.claude', 'dotfiles/claude'],
])('protect: where %s is a link, its target is protected too', (link, target) => {
  const agent = extending('protect');
  agent.box.write({ 'dotfiles/claude/settings.json': {} }).link(link, target);
  const calls = [
    touching('Edit', 'dotfiles/claude/settings.json'),
    bash('sed -i s/a/b/ dotfiles/claude/*.json'),
    touching('Edit', 'dotfiles/claude/notes.md'),
  ];
  expect(calls.map((call) => gateOf(agent, call))).toEqual(['protect-generated', 'protect-generated', undefined]);
});
