// Copilot CLI runs the hooks in Claude Code's settings. After `init` they must do there at least what they did before.
import { describe, expect, test } from 'vitest';
import { BASELINE, hooksOf, SETTINGS, sandbox } from '../../../support/sandbox.js';
import { claude, copilot, DRIVERS, runs, trust } from '../../clients.js';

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
  ['not named', 2, [], [], []],
  ['not named, under version 1', 1, [], [], []],
  ['named', 2, ['--client', 'claude', 'copilot'], ['secret'], ['path']],
])('after init, with Copilot CLI %s', (_, version, args, alsoDenied, alsoTold) => {
  test('each hook runs once, none has less effect, and a gate holds', async () => {
    const box = project();
    box.must('init', ...args);
    box.apply(box.read(BASELINE).replace('version: 2', `version: ${version}`) + GATE);

    expect(await observe(box)).toEqual({
      ...NATIVELY,
      made: NATIVELY.made.filter((name) => !['by_block', 'by_gate', ...alsoDenied].includes(name)),
      told: [...NATIVELY.told, 'after', 'block', 'exit', 'gate', 'prompt', 'start', ...alsoTold].sort(),
    });
    const senders = new Set(box.runs().map(({ client, via }) => `${client} ${via}`));
    expect([...senders]).toEqual([args.length > 0 ? 'copilot undefined' : 'copilot claude']);
  });
});

test.each([
  ['not named', { claude: {} }],
  ['named', { claude: {}, copilot: {} }],
])('with Copilot CLI %s, it and Claude Code each run a hook once in one project', async (_, clients) => {
  const audit = (match) => ({ on: 'PreToolUse', match, run: 'echo $HOOKCTL_CLIENT >> ran.log' });
  const hooks = { one: audit('Bash'), apart: { on: 'Stop', run: 'echo stop >> ran.log', standalone: true } };
  const quiet = { on: 'PreToolUse', run: 'true' };
  const box = trust(sandbox()).apply({ version: 2, clients, hooks: { ...hooks, quiet } });

  await claude(box, [runs('true')]);
  await copilot(box, [shell('true'), [shell('true'), shell('true')]]);

  expect(box.lines('ran.log')).toEqual(['claude', 'stop', 'copilot', 'copilot', 'copilot', 'stop']);
});

test('a session that repairs its lost entries is guarded by those of Claude Code', async () => {
  const hooks = { guard: { on: 'PreToolUse', match: 'Bash', run: `${counts('guard')}; exit 2` } };
  const box = sandbox().apply({ version: 2, clients: { claude: {}, copilot: {} }, hooks });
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
])('with %s missing, a call that only an ordinary hook takes passes', async (_, path) => {
  const guarded = hooksOf({ PreToolUse: [{ command: 'true', onFailure: 'block' }] }, 'Write').hooks.PreToolUse;
  const ordinary = [group('Bash', 'true 1'), group(undefined, 'true 2')];
  const apart = hooksOf({ PreToolUse: [{ command: 'true 3', async: true }] }).hooks.PreToolUse;
  const hooks = { PreToolUse: [...ordinary, ...apart, ...guarded], PermissionRequest: ordinary };
  const box = sandbox({ [SETTINGS]: { hooks } });
  box.must('init');
  box.remove(path);

  await copilot(box, [shell('touch made'), write(box.path('new.txt'), 'text')]);

  expect([box.exists('made'), box.exists('new.txt')]).toEqual([true, false]);
});
