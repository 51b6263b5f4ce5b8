import { describe, expect, test } from 'vitest';
import { Agent, agentWith, bash, mcp, refusalOf, touching } from './agent.js';

const STATES = [
  { id: 1, description: 'Run the tests', when: { command: '^npm test' }, next: [2] },
  { id: 2, description: 'Update the docs', when: { path: 'docs/**' }, next: [3], skippable: true },
  { id: 3, description: 'Publish', when: { command: '^npm publish' } },
];
const REVIEWED = [
  { id: 1, description: 'Run the tests', when: { command: '^npm test' }, next: 2 },
  { id: 2, description: 'Review', next: 3, allow: [{ tool: 'Read' }, { command: '^git diff' }] },
  { id: 3, description: 'Publish', when: { command: '^npm publish' } },
];
const workflow = (options, files) => agentWith({ release: { use: 'workflow', with: options } }, files);
const [tests, publish] = [bash('npm test'), bash('npm publish')];

describe('order', () => {
  test('a step out of order is denied with the current state and what may follow', () => {
    const agent = workflow({ states: STATES });
    expect(agent.denial(publish)).toBe(
      'Blocked by the workflow "release": State 3 (Publish) cannot be entered now. The workflow "release" is at its start. What may follow: 1 (Run the tests), by a command matching /^npm test/.',
    );
    expect(agent.denial(touching('Edit', 'docs/a.md'))).toContain('State 2');
    expect([bash('ls'), touching('Read', 'docs/a.md'), tests].filter((call) => agent.denial(call))).toEqual([]);
    expect(agent.ran(tests).context).toMatch(/is in state 1 .*What may follow: 2 .*a change to docs\/\*\*; or 3 /);
    expect([tests, publish].filter((call) => agent.denial(call))).toEqual([]);
    agent.ran(touching('Edit', 'docs/a.md'));
    expect(agent.denial(tests)).toContain('is in state 2');
  });

  test('a step whose outcome is hidden may have taken effect, and one that failed gets no such warning', () => {
    const agent = workflow({ states: STATES });
    expect(agent.ran(bash('npm test 2>&1 | tail -5')).context).toContain('It may have taken effect all the same');
    expect(agent.denial(publish)).toContain('If it must not run twice');
    agent.failed(tests);
    expect(agent.denial(publish)).not.toContain('taken effect');
  });

  test('only success advances it', () => {
    const agent = workflow({ states: STATES });
    expect(agent.denial(bash('npm test && npm publish'))).toContain('give each a call of its own');
    agent.failed(tests);
    expect(agent.denial(publish)).toContain('did not count, because it failed');
    expect(agent.ran(bash('npm test | tail')).context).toContain('its output was piped');
    agent.ran(tests, {}, { hookctl: { outcome: 'unknown' } });
    expect(agent.denial(publish)).toContain('the client did not report its exit code');
  });

  test('one line cannot take both of two branches', () => {
    const branch = (id) => ({ id, description: id, when: { command: `^${id}` } });
    const agent = workflow({ states: [{ ...STATES[0], next: ['ship', 'drop'] }, branch('ship'), branch('drop')] });
    agent.ran(tests);
    expect([bash('ship'), bash('drop')].filter((call) => agent.denial(call))).toEqual([]);
    expect(agent.denial(bash('ship; drop'))).toContain('State drop');
  });

  test('a call that two states take enters the one that is next', () => {
    const again = { ...STATES[0], id: 4, description: 'Test again', next: 3 };
    const agent = workflow({ states: [STATES[0], { ...STATES[1], next: 4, skippable: false }, again, STATES[2]] });
    for (const call of [tests, tests, touching('Write', 'docs/a.md')]) agent.ran(call);
    expect(agent.denial(publish)).toBeDefined();
    expect(agent.ran(tests).context).toContain('is in state 4');
  });

  test('a state can ask for a result', () => {
    const when = { tool: 'mcp__support__get_customer', result: { verified: true } };
    const agent = workflow({ states: [{ id: 1, description: 'Verify', when, next: 3 }, STATES[2]] });
    agent.ran(mcp('get_customer'), { verified: false });
    expect(agent.denial(publish)).toContain('did not have verified = true');
    agent.ran(mcp('get_customer'), { verified: true });
    expect(agent.denial(publish)).toBeUndefined();
  });
});

describe('a run', () => {
  const skill = { tool_name: 'Skill', tool_input: { skill: 'release' } };

  test.each([
    ['a typed skill', { skill: 'release' }, (agent) => agent.prompt('/release 1.2')],
    ['a skill that the model starts', { skill: 'release' }, (agent) => agent.ran(skill)],
    ['a prompt', { prompt: 'cut a release' }, (agent) => agent.prompt('Please cut a release.')],
    ['a call', { command: '^git switch release' }, (agent) => agent.ran(bash('git switch release'))],
  ])('is made by %s, and destroyed at the last state', (_name, start, begin) => {
    const agent = workflow({ start, states: STATES });
    const file = agent.stateFile('workflow-release.json');
    agent.ran(tests);
    expect([agent.denial(publish), agent.box.exists(file)]).toEqual([undefined, false]);
    expect(begin(agent).context).toContain('is at its start');
    expect(agent.denial(publish)).toBeDefined();
    expect(new Agent(agent.box, 'session-2').denial(publish)).toBeUndefined();
    agent.ran(tests);
    expect(agent.box.exists(file)).toBe(true);
    expect(agent.ran(publish).context).toContain('is complete');
    expect(agent.box.exists(file)).toBe(false);
  });

  test('is not started by a mention, by another skill, or by the report of a background task', () => {
    const agent = workflow({ start: { skill: 'release', prompt: 'ship it' }, states: STATES });
    for (const text of ['What does /release do?', '/release-notes', '<task-notification>ship it']) agent.prompt(text);
    expect(agent.denial(publish)).toBeUndefined();
  });

  test('starts over when the user types the skill again, but not when the model calls it', () => {
    const agent = workflow({ start: { skill: 'release' }, states: STATES });
    agent.prompt('/release');
    agent.ran(tests);
    expect(agent.ran(skill).context).toContain('is in state 1');
    expect(agent.prompt('/release').context).toContain('is at its start');
  });
});

describe('a state with no when', () => {
  const enter = bash('hookctl workflow enter 2');

  test('is entered only in order, also where the shell has no hookctl', () => {
    const agent = workflow({ states: REVIEWED });
    expect(agent.denial(enter)).toContain('State 2 (Review) cannot be entered now');
    expect(agent.denial(bash('hookctl workflow enter 1'))).toContain('is entered only when this has succeeded');
    expect(agent.ran(tests).context).toContain('by running `hookctl workflow enter 2`');
    expect(agent.denial(enter)).toBeUndefined();
    agent.failed(bash('npm run lint && hookctl workflow enter 2'));
    expect(agent.denial(publish)).toBeDefined();
    expect(agent.failed(enter).context).toMatch(/carried that command out itself.*is in state 2/);
    expect(agent.denial(publish)).toBeUndefined();
  });

  test('allow limits every command of a line, and leaves the way out open', () => {
    const agent = workflow({ states: REVIEWED });
    agent.ran(tests);
    agent.ran(enter);
    const passing = [touching('Read', 'a'), bash('cd app && git diff'), bash('hookctl workflow status'), publish];
    expect(passing.filter((call) => agent.denial(call))).toEqual([]);
    for (const call of [touching('Edit', 'a'), bash('git diff; rm a'), bash('npm publish && ls'), bash('> a')])
      expect(agent.denial(call)).toContain('only this is allowed: a call of Read, or a command matching');
  });
});

describe('failing closed', () => {
  test.each([['{"format":1,"sta'], ['{"format":1,"state":"9","visited":[]}']])(
    'the state %s denies steps, and a reset that the user hears of is the way out',
    (damaged) => {
      const agent = workflow({ states: STATES });
      agent.box.write({ [agent.stateFile('workflow-release.json')]: damaged });
      expect(agent.denial(tests)).toMatch(/damaged record.*Run `hookctl workflow reset`/);
      const reset = bash('node_modules/.bin/hookctl workflow reset');
      expect([bash('ls'), reset].filter((call) => agent.denial(call))).toEqual([]);
      expect(agent.failed(reset).message).toBe('hookctl: the agent reset the workflow "release".');
      expect(agent.denial(tests)).toBeUndefined();
    },
  );

  test('a command that cannot be parsed is denied during a run, and only then', () => {
    const agent = workflow({ start: { skill: 'release' }, states: STATES });
    expect(agent.denial(bash('echo "a'))).toBeUndefined();
    agent.prompt('/release');
    expect(agent.denial(bash('echo "a'))).toContain('could not parse this command');
  });
});

describe('rules', () => {
  test('come from a file that is never written', () => {
    const agent = workflow({ rules: 'flow/fsm-rules.json' }, { 'flow/fsm-rules.json': { states: STATES } });
    const before = agent.box.snapshot('flow');
    expect(agent.denial(publish)).toBeDefined();
    agent.ran(tests);
    expect(agent.ran(publish).context).toContain('is complete');
    expect(agent.box.snapshot('flow')).toEqual(before);
  });

  const state = (id, next) => JSON.stringify({ id, description: 'A step', next });
  test.each([
    ['an unknown state', [state(1, [2]), state(2, [7])], /"next" of state 2 names 7, which is not a state/],
    ['a duplicate', [state(1), state('1')], /two states have the id 1/],
    ['an unreachable state', [state(1), state(2)], /state 2 cannot be reached from state 1/],
    ['a misspelt key', [state(1), '{"id": 2, "description": "x", "nxt": 1}'], /Did you mean "next"/],
  ])('with %s are an error at its line, inline or in the file', (_name, states, message) => {
    const head = 'hooks:\n  flow:\n    use: workflow\n    with:\n';
    const inline = refusalOf(`${head}      states:\n${states.map((each) => `        - ${each}\n`).join('')}`);
    const inFile = refusalOf(`${head}      rules: fsm-rules.json\n`, {
      'fsm-rules.json': `{"states": [\n${states.join(',\n')}\n]}`,
    });
    expect([inline, inFile]).toEqual([
      expect.stringContaining('baseline.yaml:7: '),
      expect.stringContaining('fsm-rules.json:3: '),
    ]);
    for (const text of [inline, inFile]) expect(text).toMatch(message);
  });

  test('that are missing or not JSON are an error', () => {
    const baseline = { hooks: { flow: { use: 'workflow', with: { rules: 'fsm-rules.json' } } } };
    expect(refusalOf(baseline)).toContain('needs fsm-rules.json, which does not exist');
    expect(refusalOf(baseline, { 'fsm-rules.json': '{\n"states": [,' })).toMatch(
      /fsm-rules.json:2:\d+: not valid JSON/,
    );
  });
});
