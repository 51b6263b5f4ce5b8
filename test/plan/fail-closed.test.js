// What the `run` script and the entries do when Node or hookctl is broken.
import { readdirSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BAD_NODES, installCopy, onlyNode, recordNode } from '../support/installation.js';
import { BASELINE, bash, sandbox } from '../support/sandbox.js';

const baseline = (guard = 'echo ran >> guard.log') => ({
  hooks: {
    guard: { on: 'PreToolUse', match: 'Write', run: guard },
    gate: { use: 'gate', with: { block: { command: '^git push' } } },
    turn: { on: ['UserPromptSubmit', 'Stop'], run: 'echo turn >> guard.log', onFailure: 'block', record: true },
    audit: { on: 'PreToolUse', run: 'true' },
  },
});
const WRITE = { tool_name: 'Write', tool_input: { file_path: 'a', content: "`$HOME` \\ '\nPAYLOAD\né" } };
const READ = { tool_name: 'Read', tool_input: { file_path: 'a' } };

const denialOf = ({ reply }) =>
  reply.hookSpecificOutput?.permissionDecision === 'deny' && reply.hookSpecificOutput.permissionDecisionReason;

const printed = ({ results }) => results.map(({ stdout }) => stdout).join('');

function expectWorking(box, options) {
  box.write({ 'guard.log': '' });
  expect(denialOf(box.fire('PreToolUse', bash('git push'), options))).toContain('Blocked by the gate');
  expect(printed(box.occur('PreToolUse', bash('ls'), options))).toBe('');
  expect(printed(box.occur('PreToolUse', WRITE, options))).toBe('');
  expect(box.lines('guard.log')).toEqual(['ran']);
}

/** The gate's tool is denied, every script still runs once, and the absence is said once. */
function expectFallback(box, options, why = 'hookctl cannot start') {
  expect(denialOf(box.fire('PreToolUse', bash('ls'), options))).toMatch(new RegExp(`a gate guards this tool.*${why}`));
  const calls = [['PreToolUse', WRITE], ['PreToolUse', READ], ['UserPromptSubmit', { prompt: 'Go.' }], ['Stop']];
  const outcomes = calls.map(([event, fields]) => box.occur(event, fields, options));
  expect(outcomes.map(({ isDenied }) => isDenied)).toEqual([false, false, false, false]);
  expect(outcomes.map((outcome) => printed(outcome).includes(why))).toEqual([true, false, false, false]);
  expect(box.lines('guard.log')).toEqual(['ran', 'turn', 'turn']);
}

describe.each(Object.entries(BAD_NODES))('a Node that %s', (_, script) => {
  test('is passed over when apply has recorded it', () => {
    expectWorking(recordNode(sandbox().apply(baseline()), script));
  });

  test('is passed over when it is first on the PATH of a fresh clone', () => {
    const box = sandbox({ '~/first/node': script }).apply(baseline());
    box.remove('~/.local');
    installCopy(box, 'node_modules/hookctl');

    expectWorking(box, { env: { PATH: `${box.path('~/first')}:${box.env.PATH}` } });
  });

  test('leaves the scripts to their own entries when there is no other', () => {
    const box = recordNode(sandbox().apply(baseline()), script);
    expectFallback(box, onlyNode(box, script));
  });
});

test('a run.conf that has lost its end, and so its gate, still denies the tool', () => {
  const box = sandbox().apply(baseline());
  expect(box.occur('PreToolUse', bash('ls')).isDenied).toBe(false);
  box.write({ '.hookctl/run.conf': box.read('.hookctl/run.conf').split('hook gate')[0] }).remove('~/.local');
  expect(box.occur('PreToolUse', bash('git push')).said).toContain('a gate guards this tool');
});

test('a full disk does not make the repair plugin deny a call', () => {
  const box = sandbox().apply(baseline());
  box.fire('SessionStart');
  utimesSync(box.path('.claude'), 2 ** 31, 2 ** 31);
  const command = "trap '' XFSZ; ulimit -f 0; sh .hookctl/run claude PreToolUse --notices";
  const env = { CLAUDE_CODE_SESSION_ID: 'session-1' };
  expect(box.fire('PreToolUse', bash('ls'), { command, env })).toMatchObject({ code: 0, stdout: '' });
});

test('NODE_OPTIONS that keep Node from starting reach the hooks, and not hookctl', () => {
  const box = sandbox({ 'sub/file': '' }).apply(baseline('echo "$NODE_OPTIONS" > "$CLAUDE_PROJECT_DIR/seen"'));
  const options = { cwd: 'sub', env: { NODE_OPTIONS: '--require ./x.cjs' } };
  expect(denialOf(box.fire('PreToolUse', bash('git push'), options))).toContain('Blocked by the gate');
  box.fire('PreToolUse', WRITE, options);
  expect(box.lines('seen')).toEqual(['--require ./x.cjs']);
});

describe('a damaged copy of hookctl', () => {
  function damaged(file) {
    const box = sandbox({ [BASELINE]: baseline() });
    installCopy(box, '~/copy')('apply');
    return box.write({ [`~/copy/dist/${file}`]: box.read(`~/copy/dist/${file}`).slice(0, 700) });
  }

  test.each(['dispatch.cjs', 'dispatcher.cjs'])(
    'leaves the scripts to their own entries when %s is cut short',
    (file) => {
      expectFallback(damaged(file));
    },
  );

  test('denies what a gate guards when the built-ins cannot be loaded', () => {
    expect(denialOf(damaged('builtins.cjs').fire('PreToolUse', bash('ls')))).toContain('It fails closed');
  });

  test('blocks no prompt when a workflow cannot be loaded', () => {
    const states = [{ id: 1, description: 'Test', when: { command: '^npm test' } }];
    const release = { use: 'workflow', with: { start: { prompt: 'release' }, states } };
    const box = sandbox({ [BASELINE]: { hooks: { release } } });
    installCopy(box, '~/copy')('apply');
    const { reply } = box.write({ '~/copy/dist/builtins.cjs': '(' }).fire('UserPromptSubmit', { prompt: 'hello' });
    expect(reply).toEqual({ systemMessage: expect.stringContaining('"release" failed') });
  });

  test("in the project's node_modules is passed over for the recorded one", () => {
    const box = sandbox().apply(baseline());
    installCopy(box, 'node_modules/hookctl');
    expectWorking(box.write({ 'node_modules/hookctl/dist/dispatcher.cjs': '(' }));
  });
});

test.each(['KILL', 'TERM'])('a guard whose dispatcher gets SIG%s denies, and does not run twice', (signal) => {
  const box = sandbox().apply(baseline(`echo ran >> guard.log; kill -${signal} $PPID; sleep 1`));
  expect(box.occur('PreToolUse', WRITE).isDenied).toBe(true);
  expect(box.lines('guard.log')).toEqual(['ran']);
});

test('a block that was given stands when the dispatcher is told to end later in the chain', () => {
  const first = { on: 'UserPromptSubmit', run: 'echo no secrets >&2; exit 2' };
  const box = sandbox().apply({ hooks: { first, later: { on: 'UserPromptSubmit', run: 'kill $PPID; sleep 1' } } });
  expect(box.fire('UserPromptSubmit', { prompt: 'Go.' }).reply).toMatchObject({
    decision: 'block',
    reason: expect.stringContaining('no secrets'),
  });
});

test('a guard that was left to a hookctl that then does not start denies that one call, and runs itself at the next', () => {
  const box = sandbox({ [BASELINE]: baseline() });
  installCopy(box, '~/copy')('apply');
  expectWorking(box);
  // As under Claude Code, whose entries need no Node to stand aside.
  const options = { env: { ...onlyNode(box, BAD_NODES.crashes).env, CLAUDE_PID: String(process.pid) } };
  recordNode(box, BAD_NODES.crashes);
  const [mark] = readdirSync(box.path('~/.local/state/hookctl/ready')).map(
    (name) => `~/.local/state/hookctl/ready/${name}`,
  );
  box.write({ [mark]: box.read(mark).replace(process.execPath, box.path('~/recorded/node')), 'guard.log': '' });

  expect(box.occur('PreToolUse', WRITE, options).said).toContain('hookctl was to run a guard of this tool');
  expect(box.lines('guard.log')).toEqual([]);
  expect(box.occur('PreToolUse', WRITE, options).isDenied).toBe(false);
  expect(box.lines('guard.log')).toEqual(['ran']);
});

test('hookctl that is moved away in the middle of a session leaves the scripts to their own entries', () => {
  const box = sandbox({ [BASELINE]: baseline() });
  installCopy(box, 'node_modules/hookctl')('apply');
  expectWorking(box);
  box.remove('node_modules');
  expectFallback(box.write({ 'guard.log': '' }), {}, 'hookctl is not installed');
});

test('a baseline that does not load in a fresh clone leaves the scripts to their own entries, and says why once', () => {
  const box = sandbox().apply(baseline());
  box.remove('~/.local');
  installCopy(box, 'node_modules/hookctl');
  box.write({ [BASELINE]: box.read(BASELINE).replace('"hooks"', '"hoks"') });
  const said = [box.occur('Stop'), box.occur('Stop')].map((outcome) => /baseline\.yaml:\d.*hoks/.test(outcome.said));
  expect(said).toEqual([true, false]);
  expect([WRITE, bash('ls')].map((call) => box.occur('PreToolUse', call).isDenied)).toEqual([false, true]);
  expect(box.lines('guard.log')).toEqual(['turn', 'turn', 'ran']);
});

test("applying from one project's own copy, since deleted, costs no other project its hooks", () => {
  const box = sandbox({ '../other/package.json': {}, '../other/.hookctl/baseline.yaml': baseline() });
  box.apply(baseline());
  installCopy(box, '../other/node_modules/hookctl');
  const applied = box.exec(process.execPath, ['node_modules/hookctl/bin/hookctl.js', 'apply'], { cwd: '../other' });
  expect(applied.code).toBe(0);
  box.remove('../other');
  expectWorking(box);
});

test.each([
  ['a block of zeros', (bytes, at) => bytes.fill(0, at, at + 4096)],
  ['one flipped bit', (bytes, at) => bytes.fill(bytes[at] ^ 16, at, at + 1)],
  ['half of its length', (bytes, at) => bytes.subarray(0, at)],
])('a code cache with %s changes no decision, and is made again', (_, damage) => {
  const box = sandbox().apply(baseline());
  expectWorking(box);
  const folder = box.path('~/.local/state/hookctl/cache');
  const caches = readdirSync(folder, { recursive: true }).filter((name) => name.includes('PreToolUse'));
  expect(caches.length).toBeGreaterThan(1);
  for (const share of [0.1, 0.3, 0.45, 0.8]) {
    const broken = caches.map((name) => {
      const bytes = readFileSync(join(folder, name));
      const written = damage(bytes, Math.floor(bytes.length * share));
      writeFileSync(join(folder, name), written);
      return written;
    });
    expectWorking(box);
    expect(caches.filter((name, index) => readFileSync(join(folder, name)).equals(broken[index]))).toEqual([]);
  }
});

test.each([
  ['is empty', () => ''],
  ['is zeroed', (text) => '\0'.repeat(text.length)],
  ['is cut after a few lines', (text) => text.split('\n').slice(0, 12).join('\n')],
  ['lacks its last line', (text) => text.slice(0, -2)],
  ['has CRLF line ends', (text) => text.replaceAll('\n', '\r\n')],
  ['has a merge conflict', (text) => text.replace('\n_fine=0\n', '\n<<<<<<< HEAD\n=======\n>>>>>>> other\n')],
])("a run script that %s denies a gate's tools, and leaves the scripts to their own entries", (_, damage) => {
  const box = sandbox().apply({ ...baseline(), clients: { claude: {}, gemini: {} } });
  const outcomes = () => [
    box.occur('PreToolUse', bash('ls')).isDenied,
    box.occur('BeforeTool', { ...bash('ls'), tool_name: 'run_shell_command' }, { client: 'gemini' }).isDenied,
    box.occur('PreToolUse', WRITE).isDenied,
  ];
  expect(outcomes()).toEqual([false, false, false]);
  box.write({ '.hookctl/run': damage(box.read('.hookctl/run')) });
  expect(outcomes()).toEqual([true, true, false]);
  expect(box.lines('guard.log')).toEqual(['ran', 'ran']);
});

test('a start tells the user of an empty run script', () => {
  const box = sandbox().apply(baseline()).write({ '.hookctl/run': '' });
  expect(box.occur('SessionStart', { source: 'startup' }).said).toContain('missing or damaged');
});

test.each([
  ['^Task$', 'Agent', 'Read'],
  ['mcp__\\w+__delete', 'mcp__db__delete', 'Read'],
  ['\\bBash\\b', 'Bash', 'Read'],
  ['^mcp__(?!docs).+?_\\d', 'mcp__db__v_2', 'Bash'],
  ['^mcp__[\\w-]+__drop$', 'mcp__my-db__drop', 'Write'],
])('without hookctl, the matcher %s denies %s and lets %s pass', (match, guarded, other) => {
  const box = sandbox().apply({ hooks: { gate: { use: 'gate', with: { block: { tool: match } } } } });
  box.remove('~/.local');
  const denies = (tool) => Boolean(denialOf(box.fire('PreToolUse', { tool_name: tool, tool_input: {} })));
  expect([guarded, other].map(denies)).toEqual([true, false]);
});

test.each([
  ['a flipped bit', (text) => text.replace('git push', 'git pusi')],
  ['a step that is no step', (text) => text.replace('"PreToolUse":[', '"PreToolUse":[null,')],
])('a compiled baseline with %s changes no decision', (_, damage) => {
  const box = sandbox().apply(baseline());
  const file = join(box.state, 'plan.json');
  expectWorking(box.write({ [file]: damage(box.read(file)) }));
});

describe.each(process.env.TEST_WITH_BUSYBOX ? ['busybox'] : ['sh', 'bash'])('under %s', (shell) => {
  function using(box, options = { env: box.env }) {
    box.write({ '~/shell/.keep': '' });
    symlinkSync(box.exec('sh', ['-c', `command -v ${shell}`]).stdout.trim(), box.path('~/shell/sh'));
    return { env: { PATH: `${box.path('~/shell')}:${options.env.PATH}` } };
  }

  test('a hook gets a large payload with shell syntax in it unchanged, also from the second Node that is tried', () => {
    const box = sandbox().apply(baseline('cat > seen.json'));
    recordNode(box, BAD_NODES['is a shim that reads the payload and prints advice']);
    const call = { ...WRITE, padding: 'x\n'.repeat(500_000) };
    expect(box.fire('PreToolUse', call, using(box))).toMatchObject({ code: 0, stdout: '', stderr: '' });
    expect(box.read('seen.json')).toBe(`${JSON.stringify(box.payload('PreToolUse', call))}\n`);
  });

  test("the script's own variables replace none that the user has exported", () => {
    const box = sandbox().apply(baseline('echo "$project $state $node $payload $here" > seen'));
    const env = { ...using(box).env, project: 'a', state: 'b', node: 'c', payload: 'd', here: 'e' };
    box.fire('PreToolUse', WRITE, { env });
    expect(box.lines('seen')).toEqual(['a b c d e']);
  });

  test('a script that runs from its own entry gets that payload too, after a Node has read it', () => {
    const shim = BAD_NODES['is a shim that reads the payload and prints advice'];
    const box = recordNode(sandbox().apply(baseline('cat > seen.json')), shim);
    const call = { ...WRITE, padding: "x'\n".repeat(300_000) };
    expect(box.occur('PreToolUse', call, using(box, onlyNode(box, shim))).isDenied).toBe(false);
    expect(box.read('seen.json')).toBe(`${JSON.stringify(box.payload('PreToolUse', call))}\n`);
  });

  test('the scripts run from their own entries when no Node starts', () => {
    const box = recordNode(sandbox().apply(baseline()), BAD_NODES.crashes);
    expectFallback(box, using(box, onlyNode(box, BAD_NODES.crashes)));
  });
});
