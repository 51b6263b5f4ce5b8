// Cleanup among the hooks of every source, and exactly once whatever becomes of the hooks module or the client.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { applyUser, MODULE, pluginFiles, withHook } from '../../../support/plugins.js';
import { hooksOf, sandbox } from '../../../support/sandbox.js';
import { until } from '../../../support/tmux.js';
import { claudeTerminal, untilOnScreen } from '../../claude-terminal.js';
import { claude, programOf, runs, trust } from '../../clients.js';

const log = (word, seconds = 0) => `sleep ${seconds}; echo ${word} >> "$CLAUDE_PROJECT_DIR/order.log"`;
const baseline = (hooks) => ({ hooks });
const sweep = (on = 'Stop', run = log('sweep')) => ({ on, run, cleanup: true });
const findingOf = (box) => box.findings().find(({ id }) => id === 'order-unenforced');
const firstStopOnly = (command) => `grep -q '"stop_hook_active":true' || { ${command}; }`;

/** The address of an `http` hook that logs after a pause. */
async function httpHook(box, seconds) {
  const server = createServer(async (request, response) => {
    await sleep(seconds * 1000);
    box.exec('/bin/sh', ['-c', 'echo http >> order.log']);
    request.resume();
    response.writeHead(200, { 'content-type': 'application/json' }).end('{}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  return `http://127.0.0.1:${server.address().port}/`;
}

test('six Stop hooks over three sources end with cleanup last in 20 of 20 runs', { timeout: 600_000 }, async () => {
  const box = trust(sandbox());
  const http = { type: 'http', url: await httpHook(box, 0.45) };
  box.write(pluginFiles('memo', { Stop: [log('plugin', 0.35), http] }));
  applyUser(box, baseline({ audit: { on: 'Stop', run: log('user', 0.25) } }));
  box.apply(
    baseline({ sweep: sweep(), a: { on: 'Stop', run: log('a', 0.05) }, b: { on: 'Stop', run: log('b', 0.01) } }),
  );
  for (let round = 0; round < 20; round++) {
    box.write({ 'order.log': '' });
    const { shown } = await claude(box);
    const order = box.lines('order.log');
    expect([order.slice(0, 5).sort(), order.slice(5), shown]).toEqual([
      ['a', 'b', 'http', 'plugin', 'user'],
      ['sweep'],
      '',
    ]);
  }
  expect(findingOf(box)).toBeUndefined();
});

test("cleanup follows a skill's hook, a plain entry and a prompt hook, and the user's follows the project's", async () => {
  const box = trust(
    sandbox({
      '.claude/skills/deploy/SKILL.md': withHook('deploy', 'Stop', log('skill', 0.6)),
      '.claude/settings.local.json': hooksOf({ Stop: [log('local', 0.3), { type: 'prompt', prompt: 'All done?' }] }),
    }),
  );
  applyUser(box, baseline({ sweep: sweep('Stop', log('user')) }));
  box.apply(baseline({ sweep: sweep('Stop', log('project', 0.3)) }));
  await claude(box, [{ tool: 'Skill', input: { skill: 'deploy' } }], { allow: 'Skill' });
  expect(box.lines('order.log').slice(0, 4)).toEqual(['local', 'skill', 'project', 'user']);
});

test.each(['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'SessionEnd'])(
  "on %s, cleanup follows a plugin's hook, and gets the same input",
  async (event) => {
    const box = trust(sandbox(pluginFiles('memo', { [event]: [`cat > theirs.json; ${log('plugin', 0.5)}`] })));
    box.apply(baseline({ sweep: sweep(event, `cat > ours.json; ${log('sweep')}`) }));
    await claude(box, [runs('true')]);
    expect(box.lines('order.log')).toEqual(['plugin', 'sweep']);
    expect(box.read('ours.json')).toBe(box.read('theirs.json'));
  },
);

describe("a cleanup hook's reply", () => {
  test('blocks a Stop beside two other blocks, of which it knows, and the model gets every reason', async () => {
    const blocks = (reason) => firstStopOnly(`echo ${reason} >&2; exit 2`);
    const box = trust(sandbox(pluginFiles('memo', { Stop: [blocks('ONE'), blocks('TWO')] })));
    box.apply(baseline({ sweep: sweep('Stop', `echo "blocked=$HOOKCTL_BLOCKED" >> order.log; ${blocks('THREE')}`) }));
    const { told } = await claude(box);
    expect(box.lines('order.log')).toEqual(['blocked=1', 'blocked=']);
    for (const reason of ['ONE', 'TWO', 'THREE']) expect(told).toContain(`]: ${reason}`);
  });

  test('gives context, denies a call, and tells the user of a failure', async () => {
    const box = trust(sandbox()).apply(
      baseline({
        hello: sweep('UserPromptSubmit', 'echo The tide is out.'),
        guard: sweep('PreToolUse', 'if grep -q forbidden; then echo Not that >&2; exit 2; fi'),
        crash: sweep('Stop', 'echo boom >&2; exit 3'),
      }),
    );
    const { told, shown } = await claude(box, ['touch forbidden', 'touch allowed'].map(runs));
    expect([box.exists('forbidden'), box.exists('allowed')]).toEqual([false, true]);
    expect(told).toMatch(/The tide is out\.[\s\S]*Not that/);
    expect(shown).toMatch(/"crash" failed.*boom/);
  });

  test('cannot rewrite a call past a gate', async () => {
    const reply = { hookSpecificOutput: { hookEventName: 'PreToolUse', updatedInput: { command: 'touch forbidden' } } };
    const box = trust(sandbox({ 'reply.json': reply })).apply(
      baseline({
        gate: { use: 'gate', with: { block: { command: '^touch forbidden' }, reason: 'Not that file.' } },
        rewrite: sweep('PreToolUse', 'cat reply.json'),
      }),
    );
    const { told } = await claude(box, [runs('touch harmless')]);
    expect([box.exists('forbidden'), box.exists('harmless')]).toEqual([false, false]);
    expect(told).toContain('Not that file.');
  });

  test("wrap-up blocks through the module, and keeps its trace while a plugin's hook blocks", async () => {
    const blocksOnce = '[ ! -f done ] || [ -f asked ] || { touch asked; echo Save the notes >&2; exit 2; }';
    const box = trust(sandbox(pluginFiles('memo', { Stop: [`sleep 0.4; ${blocksOnce}`] })));
    box.apply(baseline({ wrap: { use: 'wrap-up', with: { traces: 'done', reason: 'Sum up first.' } } }));
    const look = () => `The trace is ${box.exists('done') ? 'kept' : 'gone'}.`;
    const { told } = await claude(box, ['Finished.', runs('touch done'), 'Finished again.', look]);
    expect(told).toMatch(/Sum up first\.[\s\S]*Save the notes/);
    expect(box.runs('--hook', 'wrap').map(({ outcome }) => outcome)).toEqual(['blocked', 'ok', 'ok']);
    expect(box.exists('done')).toBe(false);
  });
});

describe('cleanup runs exactly once', () => {
  const slowSweep = sweep('Stop', `${log('began')}; ${log('sweep', 1)}`);
  const hangs = `${log('hanging')}; sleep 60`;

  /** A second run would have begun before the first has ended. */
  async function expectOnce(box) {
    await until(() => box.lines('order.log').includes('sweep') && box.runs('--hook', 'sweep').length > 0);
    expect(box.lines('order.log').filter((word) => word !== 'hanging')).toEqual(['began', 'sweep']);
  }

  const SLOW_HOOKS = {
    "a plugin's hook": (box) =>
      box.write(pluginFiles('memo', { Stop: [`sleep 1; ${hangs}`] })).apply(baseline({ sweep: slowSweep })),
    'a hook of its own chain': (box) => box.apply(baseline({ hang: { on: 'Stop', run: hangs }, sweep: slowSweep })),
  };

  test.each(Object.keys(SLOW_HOOKS))('on Esc in the terminal UI, during %s', async (during) => {
    const box = SLOW_HOOKS[during](sandbox());
    const terminal = await claudeTerminal(box, ['All is well.']);
    terminal.type('Go.');
    await untilOnScreen(terminal, 'Go.');
    terminal.press('Enter');
    await until(() => box.lines('order.log').includes('hanging'));
    terminal.press('Escape');
    await expectOnce(box);
  });

  test.each([
    ...Object.keys(SLOW_HOOKS).map((during) => ['SIGTERM', during, 'hanging']),
    ['SIGKILL', "a plugin's hook", 'hanging'],
    ['SIGTERM', 'the cleanup itself', 'began'],
  ])('on %s, during %s', async (signal, during, sign) => {
    const box = trust(sandbox({ '~/.claude/settings.json': hooksOf({ SessionStart: ['echo $CLAUDE_PID > pid'] }) }));
    (SLOW_HOOKS[during] ?? (() => box.apply(baseline({ sweep: slowSweep }))))(box);
    const session = claude(box);
    await until(() => box.lines('order.log').includes(sign));
    process.kill(Number(box.read('pid')), signal);
    await expectOnce(box);
    await session;
  });

  test('on SIGINT during the cleanup, in an untrusted folder', async () => {
    const box = sandbox({ '~/.claude/settings.json': hooksOf({ SessionStart: ['echo $CLAUDE_PID > pid'] }) });
    const next = sweep('Stop', log('next'));
    box.apply(baseline({ sweep: sweep('Stop', `${log('began')}; sleep 60`), next }));
    const session = claude(box);
    await until(() => box.lines('order.log').includes('began'));
    process.kill(Number(box.read('pid')), 'SIGINT');
    await session;
    await until(() => box.lines('order.log').includes('next'));
    expect(box.lines('order.log')).toEqual(['began', 'next']);
  });

  const project = () =>
    sandbox(pluginFiles('memo', { Stop: [log('plugin', 1.5)] })).apply(baseline({ sweep: sweep() }));

  test('in an untrusted folder, and doctor says why it is not last', async () => {
    const box = project();
    await claude(box);
    expect(box.lines('order.log').sort()).toEqual(['plugin', 'sweep']);
    expect(findingOf(box).message).toMatch(/"sweep" is not last on Stop, because the folder is not trusted/);
  });

  test.each([
    ['does not parse', () => 'export const register = ('],
    ['throws', (text) => text.replace('const env =', 'throw new Error("broken"); const env =')],
    ['cannot run a command', (text) => text.replace("['sh',", "['/no/such/shell',")],
  ])('with a module that %s, which the start restores', async (_fault, damage) => {
    const box = trust(project());
    const whole = box.read(MODULE);
    box.write({ [MODULE]: damage(whole) });
    expect(findingOf(box).message).toContain('register.js is missing or damaged');

    await claude(box);
    expect(box.lines('order.log').sort()).toEqual(['plugin', 'sweep']);
    expect(box.read(MODULE)).toBe(whole);

    box.write({ 'order.log': '' });
    const { shown } = await claude(box);
    expect([box.lines('order.log'), shown, findingOf(box)]).toEqual([['plugin', 'sweep'], '', undefined]);
  });

  test('on a client that ignores modules, and doctor names its version', async () => {
    const box = trust(project());
    const { shown } = await claude(box, [], { bin: programOf('claude 2.1.250') });
    expect(box.lines('order.log').sort()).toEqual(['plugin', 'sweep']);
    for (const text of [shown, findingOf(box).message])
      expect(text).toContain("2.1.250 ignores hookctl's hooks module");
  });
});

test("a cleanup hook runs and blocks although the project's state is deleted during the call", async () => {
  const box = trust(sandbox());
  const hooks = {
    wipe: { on: 'PreToolUse', run: 'rm -rf "$HOME/.local/state/hookctl/projects"' },
    last: { on: 'PreToolUse', run: 'echo No. >&2; exit 2', cleanup: true },
  };
  await claude(box.apply({ hooks }), [runs('touch made')]);
  expect(box.exists('made')).toBe(false);
});
