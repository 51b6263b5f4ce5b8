// Copilot CLI runs the hooks in Claude Code's settings. After `init` they must do there at least what they did before.
import { describe, expect, test } from 'vitest';
import { BASELINE, hooksOf, SETTINGS, sandbox } from '../../../support/sandbox.js';
import { claude, copilot, DRIVERS, recordAll, runs, trust } from '../../clients.js';

const { shell, write } = DRIVERS.copilot;
const says = (reply) => `echo '${JSON.stringify(reply)}'`;
const specific = (hookEventName, fields) => says({ hookSpecificOutput: { hookEventName, ...fields } });
const group = (matcher, ...commands) => ({ matcher, hooks: commands.map((command) => ({ type: 'command', command })) });
const on = (word, command) => `grep -q ${word} || exit 0; ${command}`;
const counts = (name) => `echo ${name} >> ran.log`;
const decides = (permissionDecision, permissionDecisionReason) => ({ permissionDecision, permissionDecisionReason });

/** The guard's answer to the call that would make the file of that name. */
const GUARDS = {
  by_exit: 'echo MARK_exit >&2; exit 2',
  by_deny: specific('PreToolUse', decides('deny', 'MARK_deny')),
  by_ask: specific('PreToolUse', decides('ask', 'MARK_ask')),
  by_rewrite: specific('PreToolUse', { updatedInput: { command: 'touch rewritten', description: 'Other' } }),
  by_context: specific('PreToolUse', { additionalContext: 'MARK_context' }),
  by_block: says({ decision: 'block', reason: 'MARK_block' }),
  by_crash: 'exit 1',
  by_flat_deny: says(decides('deny', 'MARK_flat_deny')),
  by_flat_context: says({ additionalContext: 'MARK_flat_context' }),
};
const GUARD = `#!/bin/sh\ncase $(cat) in\n${Object.entries(GUARDS)
  .map(([name, answer]) => `*${name}*) ${answer} ;;\n`)
  .join('')}esac\n`;

const HOOKS = {
  SessionStart: [group('startup', counts('start'), specific('SessionStart', { additionalContext: 'MARK_start' }))],
  UserPromptSubmit: [
    group(undefined, specific('UserPromptSubmit', { additionalContext: 'MARK_prompt' })),
    group(undefined, on('Forbidden', says({ decision: 'block', reason: 'No.' }))),
  ],
  PreToolUse: [
    group('Bash', on('harmless', counts('Bash')), './guard.sh'),
    group(undefined, on('harmless', counts('any'))),
    group('Bash|Edit', on('harmless', counts('Bash-or-Edit'))),
    group('bash', on('harmless', counts('bash'))),
    group('Write', on(`'"file_path":"[^"]*secret'`, 'echo MARK_path >&2; exit 2')),
  ],
  PermissionRequest: [group('Bash', on('harmless', counts('permission')))],
  PostToolUse: [
    group('Bash', on('harmless', specific('PostToolUse', { additionalContext: 'MARK_after' }))),
    group('Bash', on('by_context', says({ decision: 'block', reason: 'MARK_result' }))),
  ],
  Stop: [group(undefined, on(`'"stop_hook_active":false'`, says({ decision: 'block', reason: 'MARK_stop' })))],
};

const FILES = ['harmless', 'rewritten', 'secret', 'by_gate', ...Object.keys(GUARDS)];
const SCRIPT = (box) => [
  ...['harmless', 'by_gate', ...Object.keys(GUARDS)].map((name) => shell(`touch ${name}`)),
  write(box.path('secret'), 'text'),
];

async function observe(box) {
  const { requests, told } = await copilot(box, SCRIPT(box));
  const seen = {
    made: FILES.filter(box.exists),
    ran: box.lines('ran.log').sort(),
    told: [...new Set(told.match(/(?<=MARK_)\w+/g))].sort(),
    stops: requests.length - SCRIPT(box).length,
  };
  return { ...seen, prompts: (await copilot(box, [], { prompt: 'Forbidden.' })).requests.length };
}

const project = () => sandbox({ 'guard.sh': GUARD, [SETTINGS]: { hooks: HOOKS } });
const NATIVELY = {
  made: ['harmless', 'rewritten', 'secret', 'by_gate', 'by_context', 'by_block', 'by_flat_context'],
  ran: ['Bash', 'Bash-or-Edit', 'any', 'bash', 'permission', 'start'],
  told: ['ask', 'context', 'deny', 'flat_context', 'flat_deny', 'result', 'stop'],
  stops: 2,
  prompts: 0,
};
const GATE = '  gate: { use: gate, with: { block: { command: ^touch by_gate }, reason: MARK_gate } }\n';

test('without hookctl, some of the hooks have no effect', async () => {
  expect(await observe(project())).toEqual(NATIVELY);
});

describe.each([
  ['not named', [], 'copilot claude'],
  ['named', ['--client', 'claude', 'copilot'], 'copilot undefined'],
])('after init, with Copilot CLI %s', (_, args, sender) => {
  function adopted() {
    const box = project();
    box.must('init', ...args);
    return box.apply(box.read(BASELINE) + GATE);
  }
  const sendersIn = (box) => [...new Set(box.runs().map(({ client, via }) => `${client} ${via}`))];

  test('each hook does what it did, and a gate holds', async () => {
    const box = adopted();

    expect(await observe(box)).toEqual({
      ...NATIVELY,
      made: NATIVELY.made.filter((name) => name !== 'by_gate'),
      told: [...NATIVELY.told, 'gate'].sort(),
    });
    expect(sendersIn(box)).toEqual([sender]);
  });

  test('through the dispatcher each hook runs once, none has less effect, and a gate holds', async () => {
    const box = recordAll(adopted());

    expect(await observe(box)).toEqual({
      ...NATIVELY,
      made: NATIVELY.made.filter((name) => !['by_block', 'by_gate'].includes(name)),
      told: [...NATIVELY.told, 'after', 'block', 'exit', 'gate', 'prompt', 'start'].sort(),
    });
    expect(sendersIn(box)).toEqual([sender]);
  });
});

test.each([
  ['not named', { claude: {} }],
  ['named', { claude: {}, copilot: {} }],
])('with Copilot CLI %s, it and Claude Code each run a hook once in one project', async (_, clients) => {
  const audit = (match) => ({ on: 'PreToolUse', match, run: 'echo $HOOKCTL_CLIENT >> ran.log' });
  const hooks = { one: audit('Bash'), apart: { on: 'Stop', run: 'echo stop >> ran.log', standalone: true } };
  const quiet = { on: 'PreToolUse', run: 'true' };
  const box = trust(sandbox()).apply({ clients, hooks: { ...hooks, quiet } });

  await claude(box, [runs('true')]);
  await copilot(box, [shell('true'), [shell('true'), shell('true')]]);

  expect(box.lines('ran.log')).toEqual(['claude', 'stop', 'copilot', 'copilot', 'copilot', 'stop']);
});

test('a session that repairs its lost entries is guarded by those of Claude Code', async () => {
  const hooks = { guard: { on: 'PreToolUse', match: 'Bash', run: `${counts('guard')}; exit 2` } };
  const box = sandbox().apply({ clients: { claude: {}, copilot: {} }, hooks });
  box.remove(DRIVERS.copilot.file);

  await copilot(box, [shell('touch made')]);
  expect([box.exists('made'), box.lines('ran.log'), box.exists(DRIVERS.copilot.file)]).toEqual([
    false,
    ['guard'],
    true,
  ]);

  await copilot(box, [shell('touch made')]);
  expect(box.runs().map(({ via }) => via)).toEqual(['claude', undefined]);
});

test.each([
  ['hookctl', '~/.local/state'],
  ['the run script', '.hookctl/run'],
])('with %s missing, each recorded hook runs once, and only a guard denies', async (_, path) => {
  const guarded = hooksOf({ PreToolUse: [{ command: 'exit 2', onFailure: 'block' }] }, 'Write').hooks.PreToolUse;
  const ordinary = (name) => [group('Bash', counts(`${name}-Bash`)), group(undefined, on('touch', counts(name)))];
  const apart = hooksOf({ PreToolUse: [{ command: on('touch', counts('apart')), async: true }] }).hooks.PreToolUse;
  const hooks = { PreToolUse: [...ordinary('call'), ...apart, ...guarded], PermissionRequest: ordinary('request') };
  const box = sandbox({ [SETTINGS]: { hooks } });
  box.must('init');
  recordAll(box).remove(path);

  await copilot(box, [shell('touch made'), write(box.path('new.txt'), 'text')]);

  expect([box.exists('made'), box.exists('new.txt')]).toEqual([true, false]);
  expect(box.lines('ran.log').sort()).toEqual(['apart', 'call', 'call-Bash', 'request', 'request-Bash']);
});
