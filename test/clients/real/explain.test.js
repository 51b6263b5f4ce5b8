import { describe, expect, test } from 'vitest';
import { BASELINE, sandbox } from '../../support/sandbox.js';
import { claude, DRIVERS, runs, trust } from '../clients.js';

const json = (box, ...args) => JSON.parse(box.must(...args, '--json').stdout);

describe.each(Object.entries(DRIVERS))('%s', (client, { prepare, run, shell, write }) => {
  const baseline = (hooks) => ({ clients: { [client]: {} }, hooks });
  function project() {
    const box = sandbox();
    box.git('init', '-q');
    prepare(box);
    return box;
  }

  test('a blocked call is explained and saved as a case, which fails once the guard is removed', async () => {
    const guard = { on: 'PreToolUse', match: 'Bash', run: 'grep -q prod || exit 0; echo Ask first. >&2; exit 2' };
    const box = project().apply({ ...baseline({ guard }), record: true });
    const { told } = await run(box, [shell('touch prod'), shell('touch test')]);
    expect([box.exists('prod'), box.exists('test')]).toEqual([false, true]);
    expect(told).toContain('[guard]: Ask first');

    expect(json(box, 'why').blocks).toMatchObject([
      { hook: 'guard', file: BASELINE, reason: '[guard]: Ask first.', tool: 'Bash', input: { command: 'touch prod' } },
    ]);
    expect(JSON.stringify(box.snapshot('~/.local/state/hookctl'))).not.toContain('touch prod');
    box.must('why', '--save', 'no prod');
    box.must('test', '--cases');
    box.must('remove', 'guard');
    expect(box.hookctl('test', '--cases')).toMatchObject({ code: 1, stdout: expect.stringMatching(/got +allow/) });
  });

  test('a session from before init is replayed through new gates', async () => {
    const box = project();
    const check = shell('test -e ready.txt');
    await run(box, [check, shell('touch early'), write(box.path('ready.txt'), 'yes'), check, shell('touch late')]);
    box.must('init', '--client', client);
    box.remove('early');
    const checked = { use: 'gate', with: { block: { command: '^touch' }, until: { command: '^test -e' } } };
    const frozen = { use: 'gate', with: { block: { tool: 'Write', path: '*.md' } } };
    box.write({ [BASELINE]: baseline({ checked, frozen }) });
    expect(json(box, 'test', '--replay')).toMatchObject({
      replayed: 5,
      damaged: 0,
      blocked: [{ hook: 'checked', tool: 'Bash', input: { command: 'touch early' } }],
    });
    frozen.with.block.path = '*.txt';
    expect(json(box.write({ [BASELINE]: baseline({ frozen }) }), 'test', '--replay').blocked).toMatchObject([
      { tool: 'Write', input: { file_path: box.path('ready.txt') } },
    ]);
    expect(box.exists('early')).toBe(false);
  });
});

test("Claude Code: a subagent's call is explained and replayed", async () => {
  const box = trust(sandbox()).apply({ hooks: { gate: { use: 'gate', with: { block: { command: '^touch' } } } } });
  const input = { description: 'Work', prompt: 'Work.', subagent_type: 'general-purpose', run_in_background: false };
  const { sessionId } = await claude(box, [{ tool: 'Agent', input, script: [runs('touch inner')] }], {
    allow: 'Bash,Agent',
  });
  const blocks = [{ session: sessionId, hook: 'gate', input: { command: 'touch inner' } }];
  expect(json(box, 'why').blocks).toMatchObject(blocks);
  expect(json(box, 'test', '--replay')).toMatchObject({ replayed: 2, blocked: blocks });
});

test('Claude Code: the user is told which hook blocked a prompt by exit 2', async () => {
  const box = trust(sandbox()).apply({
    hooks: { screen: { on: 'UserPromptSubmit', run: 'echo No. >&2; exit 2', record: true } },
  });
  const { events } = await claude(box);
  expect(events.find(({ type }) => type === 'result').result).toContain('[screen]: No.');
  expect(json(box, 'why').blocks).toMatchObject([{ event: 'UserPromptSubmit', hook: 'screen' }]);
});

test("Gemini CLI: a hook's context hides no exit code from a replay, and a saved case keeps the call's folder", async () => {
  const gate = (rules) => ({ use: 'gate', with: rules });
  const hooks = {
    trial: gate({ block: { command: '^true' }, warn: true }),
    tested: gate({ block: { command: '^touch' }, until: { command: '^true' } }),
    env: gate({ block: { tool: 'Bash', path: '.env' } }),
  };
  const box = sandbox({ 'src/a.js': '' }).apply({ clients: { gemini: {} }, hooks });
  const { run, shell } = DRIVERS.gemini;
  const inSource = { name: 'run_shell_command', input: { command: 'echo A=1 > ../.env', dir_path: 'src' } };
  await run(box, [shell('true'), shell('touch done'), inSource]);
  expect([box.exists('done'), box.exists('.env')]).toEqual([true, false]);
  expect(json(box, 'test', 'tested', '--replay')).toMatchObject({ replayed: 3, blocked: [] });
  box.must('why', '--save', 'env');
  box.must('test', '--cases');
});

test('Claude Code: a replay judges the calls of one message in turn, as the session did', async () => {
  const rules = { block: { command: '^touch' }, until: { command: '^mkdir' }, resetBy: { path: 'src/**' } };
  const box = trust(sandbox()).apply({ hooks: { gate: { use: 'gate', with: rules } } });
  const { run, write } = DRIVERS.claude;
  await run(box, [
    [runs('mkdir src'), runs('touch tested')],
    [write(box.path('src/a.js'), 'a'), runs('touch untested')],
  ]);
  expect(['tested', 'untested'].filter(box.exists)).toEqual(['tested']);
  expect(json(box, 'test', '--replay')).toMatchObject({
    replayed: 4,
    blocked: [{ input: { command: 'touch untested' } }],
  });
});
