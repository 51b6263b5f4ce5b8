// Claude Code's own records of hooks. Their format is not documented, so these tests pin it.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { hooksOf, SETTINGS, sandbox } from '../../../support/sandbox.js';
import { supportServerArgs } from '../../claude-rig.mjs';
import { claude, runs, trust } from '../../clients.js';

const sh = (text) => `#!/bin/sh\n${text}\n`;
const CONTEXT = '{"hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":"%s"}}';
const ADVICE = '"$(echo Remember) to run the tests"';

/** Each fault with its healthy twin: the event, and then a matcher and a script for each. */
const TWINS = (logs) => ({
  'hook-failing': ['PostToolUse', ['Bash', `cat "${logs}/none/list"`], ['Bash', 'cat >/dev/null']],
  'reply-ignored': ['PostToolUse', ['Bash', `echo ${ADVICE}`], ['Bash', `printf '${CONTEXT}' ${ADVICE}`]],
  'slow-chain': ['Stop', [undefined, 'sleep 2.1'], [undefined, 'sleep 0.1']],
  'matcher-dead': ['PreToolUse', ['mcp__support__lookupOrder', 'true'], ['mcp__support__lookup_order', 'true']],
  'output-missing': [
    'PostToolUse',
    ['Bash', `date 2>/dev/null >> "${logs}/none/calls.log" || true`],
    ['Bash', `date 2>/dev/null >> "${logs}/calls.log" || true`],
  ],
});

/** The scripts and the hooks of those twins. Each script is named after its owner and its finding. */
function twinFiles(owner, folder, inCommand, logs) {
  const [files, hooks] = [{}, {}];
  for (const [id, [event, ...pair]] of Object.entries(TWINS(logs))) {
    for (const [at, [matcher, script]] of pair.entries()) {
      const name = `${owner}-${at === 0 ? id : `healthy-${id}`}.sh`;
      files[`${folder}/${name}`] = sh(script);
      hooks[event] = [
        ...(hooks[event] ?? []),
        { matcher, hooks: [{ type: 'command', command: `${inCommand}/${name}` }] },
      ];
    }
  }
  return { files, hooks };
}

describe('with no baseline', () => {
  let box;
  let remove;
  afterAll(() => remove());
  beforeAll(async () => {
    const own = twinFiles('own', '.claude/hooks', '"$CLAUDE_PROJECT_DIR"/.claude/hooks', '$CLAUDE_PROJECT_DIR/logs');
    const plugin = twinFiles('plugin', '~/.claude/skills/kit', '"${CLAUDE_PLUGIN_ROOT}"', '$HOME/logs');
    const files = {
      ...own.files,
      ...plugin.files,
      [SETTINGS]: { hooks: own.hooks },
      '~/.claude/skills/kit/.claude-plugin/plugin.json': { name: 'kit' },
      '~/.claude/skills/kit/hooks/hooks.json': { hooks: plugin.hooks },
      'logs/.keep': '',
      '~/logs/.keep': '',
    };
    box = trust(sandbox(files, { whenDone: (work) => (remove = work) }));
    const agent = { description: 'Look', prompt: 'Look.', subagent_type: 'general-purpose', run_in_background: false };
    const lookup = { tool: 'mcp__support__lookup_order', input: { order_id: '1' } };
    for (const script of [
      [runs('echo 1'), lookup],
      [{ tool: 'Agent', input: agent, script: [runs('echo 2')] }],
      [runs('echo 3')],
    ])
      await claude(box, script, { allow: 'Bash,Agent,mcp__support', args: supportServerArgs() });
  });

  test('doctor finds five faults in settings hooks and in a plugin, and nothing in their healthy twins', () => {
    const findings = box.findings();
    const wanted = ['own', 'plugin'].flatMap((owner) =>
      Object.keys(TWINS('')).map((id) => `warning ${id} ${owner}-${id}`),
    );
    expect(
      findings.map(({ id, hook, severity }) => `${severity.replace('error', 'warning')} ${id} ${hook}`).sort(),
    ).toEqual(wanted.sort());
    expect(findings.find(({ hook }) => hook === 'plugin-hook-failing').message).toMatch(
      /last 3 runs.*none\/list: No such file/,
    );
  });

  test('list counts the runs, and log has what they printed', () => {
    const { hooks } = JSON.parse(box.must('list', '--json').stdout);
    const row = (id) => hooks.find((hook) => hook.id === id);
    expect(row('own-healthy-hook-failing')).toMatchObject({ runs: 3, runsInferred: true, lastOutcome: 'ok' });
    expect(row('plugin-slow-chain')).toMatchObject({ runs: 3, runsInferred: false });
    expect(row('own-matcher-dead').runs).toBe(0);
    expect(box.runs('--hook', 'own-reply-ignored', '--output').map(({ stdout }) => stdout)).toEqual(
      Array(3).fill('Remember to run the tests\n'),
    );
  });

  test('after init, a start reports the sessions so far, once', async () => {
    box.hookctl('init');
    const { shown } = await claude(box);
    expect(shown).toMatch(/own-hook-failing.* failed on PostToolUse in its last 3 runs/);
    expect(shown.split('\n').length).toBeLessThan(8);
    expect((await claude(box)).shown).toBe('');
  });
});

test('a hook that appends to a folder that does not exist is failing, until the folder is made', async () => {
  const box = sandbox({
    [SETTINGS]: hooksOf({ PostToolUse: ['echo x >> "$CLAUDE_PROJECT_DIR"/logs/a.log || exit 1'] }),
  });
  await claude(
    box,
    ['a', 'b', 'c'].map((word) => runs(`echo ${word}`)),
  );
  expect(box.findings()).toMatchObject([
    { id: 'hook-failing', severity: 'error', message: expect.stringMatching(/last 3 runs.*logs\/a\.log/) },
  ]);
  await claude(box.write({ 'logs/.keep': '' }), [runs('echo d')]);
  expect(box.findings()).toEqual([]);
});

test('each kind of record goes to its hook, and a fork adds none twice', async () => {
  const named = (id, script, fields) => ({ command: `sh "$CLAUDE_PROJECT_DIR"/${id}.sh`, script, id, ...fields });
  const deny =
    '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"no"}}';
  const events = {
    UserPromptSubmit: [named('prompt', 'grep -q BAD && { echo no >&2; exit 2; }; exit 0')],
    PreToolUse: [
      named('exits', 'grep -q EXIT && { echo no >&2; exit 2; }; exit 0', { statusMessage: 'Guarding' }),
      named('replies', `grep -q REPLY && echo '${deny}'; exit 0`),
      named('closed', 'grep -q CRASH && exit 1; exit 0', { onFailure: 'block' }),
    ],
    PostToolUse: [
      named('hangs', 'exec sleep 5', { timeout: 1 }),
      named('late', 'echo late >&2; exit 1', { async: true }),
    ],
    Stop: [named('again', `grep -q '"stop_hook_active":false' && { echo more >&2; exit 2; }; exit 0`)],
  };
  const entries = Object.entries(events).map(([event, list]) => [event, list.map(({ id, script, ...entry }) => entry)]);
  const scripts = Object.values(events).flatMap((list) => list.map(({ id, script }) => [`${id}.sh`, sh(script)]));
  const box = sandbox({ [SETTINGS]: hooksOf(Object.fromEntries(entries)), ...Object.fromEntries(scripts) });
  await claude(
    box,
    ['ok', 'EXIT', 'REPLY', 'CRASH'].map((word) => runs(`echo ${word}`)),
  );
  await claude(box, [], { prompt: 'BAD', args: ['--continue', '--fork-session'] });
  expect(
    box
      .runs()
      .map(({ hook, candidates, outcome }) => `${hook ?? candidates} ${outcome}`)
      .sort(),
  ).toEqual([
    'again blocked',
    'again ok',
    'closed failed',
    'exits blocked',
    'exits,replies,closed blocked',
    'hangs timeout',
    'late failed',
    'prompt blocked',
  ]);
});

test.each([
  ['the client', false],
  ['hookctl', true],
])(
  'a guard that %s runs prints on stderr and lets a call through: log shows it once, and test runs it again',
  async (_who, record) => {
    const box = trust(sandbox({ 'guard.sh': sh('echo "saw $(grep -o "rm [a-z]*" | head -1)" >&2') }));
    box.apply({
      record,
      hooks: { guard: { on: 'PreToolUse', match: 'Bash', run: 'guard.sh' }, quiet: { on: 'Stop', run: 'true' } },
    });
    await claude(box, [runs('echo rm everything')]);
    const from = record ? 'ledger' : 'client';
    expect(box.runs('--output')).toMatchObject([
      { hook: 'guard', from, outcome: 'ok', stderr: 'saw rm everything\n' },
      { hook: 'quiet', from, outcome: 'ok' },
    ]);
    expect(box.must('test', 'guard', '--last').stdout).toContain('saw rm everything');
  },
);
