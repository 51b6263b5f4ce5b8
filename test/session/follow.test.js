// A running session, and a baseline or a pin that changes under it.
import { describe, expect, test } from 'vitest';
import { Agent, bash } from '../builtins/agent.js';
import { commitAll, setLive } from '../support/drift.js';
import { BASELINE, SETTINGS, sandbox } from '../support/sandbox.js';

const gating = (command) => ({ hooks: { gate: { use: 'gate', with: { block: { command } } } } });
const denies = (agent, command) => agent.send('PreToolUse', bash(command)).decision === 'deny';

describe('with a gate', () => {
  function inSession() {
    const box = commitAll(sandbox().apply(gating('^git push')));
    box.git('checkout', '-qb', 'other');
    commitAll(box.apply(gating('^npm publish'))).git('checkout', '-q', 'main');
    const agent = new Agent(box);
    agent.start();
    return agent;
  }

  test.each([
    ['checkout', '-q', 'other'],
    ['merge', '-q', 'other'],
    ['reset', '-q', '--hard', 'other'],
  ])("git %s, which changes only a gate's regex, is followed by the next call and told once", (...args) => {
    const agent = inSession();
    agent.box.git(...args);
    expect(agent.send('PreToolUse', bash('npm publish'))).toMatchObject({
      decision: 'deny',
      message: 'hookctl: this session now follows the changed baseline, which changes "gate".',
    });
    expect(agent.denial(bash('git push'))).toBeUndefined();
    expect(agent.box.git('status', '--porcelain')).toBe('');
  });

  test('an edit by hand is mentioned once, and is in force only after apply', () => {
    const agent = inSession();
    agent.box.write({ [BASELINE]: gating('^make') });
    expect(agent.send('PreToolUse', bash('make'))).toMatchObject({
      decision: undefined,
      message: expect.stringMatching(/not applied yet, which changes "gate". Run `hookctl apply`/),
    });
    expect(agent.denial(bash('make'))).toBeUndefined();
    expect(denies(agent, 'git push')).toBe(true);
    agent.box.must('apply');
    expect([denies(agent, 'make'), denies(agent, 'git push')]).toEqual([true, false]);
  });

  test.each(['ConfigChange', 'SessionEnd'])('an edit by hand is not taken up when %s restores the entries', (event) => {
    const agent = inSession();
    const { box } = agent;
    const [before, command] = [box.read(SETTINGS), box.entry(event)];
    box.write({ [BASELINE]: { hooks: {} } }).edit(SETTINGS, (settings) => delete settings.hooks.PreToolUse);
    box.fire(event, {}, { command });
    expect(box.json(SETTINGS)).toEqual(JSON.parse(before));
    expect(denies(agent, 'git push')).toBe(true);
    agent.start();
    expect(box.json(SETTINGS).hooks.PreToolUse).toBeUndefined();
  });

  test('a merge that waits for its commit is followed once it has one', () => {
    const agent = inSession();
    agent.box.git('merge', '-q', '--no-ff', '--no-commit', 'other');
    expect(denies(agent, 'npm publish')).toBe(false);
    agent.box.git('commit', '-qm', 'Merge');
    expect(denies(agent, 'npm publish')).toBe(true);
  });

  test('a broken edit is mentioned once, and the gate holds', () => {
    const agent = inSession();
    agent.box.write({ [BASELINE]: Buffer.from('hooks: [') });
    const messages = [1, 2].map(() => agent.send('PreToolUse', bash('ls')).message);
    expect(messages).toEqual([expect.stringContaining('baseline.yaml:1'), undefined]);
    expect(denies(agent, 'git push')).toBe(true);
  });
});

test('a pin that the client rewrites without a word is restored by the next prompt', () => {
  const agent = new Agent(sandbox().apply({ version: 3, clients: { claude: { pins: { model: 'opus' } } } }));
  agent.start();
  setLive(agent.box, { model: 'haiku' });
  expect(agent.prompt('Go.').message).toContain('hookctl reset model');
  expect(agent.box.json(SETTINGS).model).toBe('opus');
  expect(agent.prompt('Go on.').message).toBeUndefined();
});
