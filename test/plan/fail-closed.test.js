// What a version 2 `run` script does when Node or hookctl is broken.
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BAD_NODES, installCopy, onlyNode, recordNode } from '../support/installation.js';
import { BASELINE, bash, SETTINGS, sandbox } from '../support/sandbox.js';

const baseline = (version = 2, guard = 'echo ran >> guard.log') => ({
  version,
  hooks: {
    guard: { on: 'PreToolUse', match: 'Write', run: guard, onFailure: 'block' },
    gate: { use: 'gate', with: { block: { command: '^git push' } } },
    turn: { on: ['UserPromptSubmit', 'Stop'], run: 'true', onFailure: 'block' },
    audit: { on: 'PreToolUse', run: 'true' },
  },
});
const WRITE = { tool_name: 'Write', tool_input: { file_path: 'a', content: "`$HOME` \\ '\nPAYLOAD\né" } };
const READ = { tool_name: 'Read', tool_input: { file_path: 'a' } };

const denialOf = ({ reply }) =>
  reply.hookSpecificOutput?.permissionDecision === 'deny' && reply.hookSpecificOutput.permissionDecisionReason;

function expectWorking(box, options) {
  box.write({ 'guard.log': '' });
  expect(denialOf(box.fire('PreToolUse', bash('git push'), options))).toContain('Blocked by the gate');
  expect(box.fire('PreToolUse', bash('ls'), options)).toMatchObject({ code: 0, stdout: '' });
  expect(box.fire('PreToolUse', WRITE, options)).toMatchObject({ code: 0, stdout: '' });
  expect(box.lines('guard.log')).toEqual(['ran']);
}

function expectClosed(box, options) {
  for (const call of [bash('ls'), WRITE])
    expect(denialOf(box.fire('PreToolUse', call, options))).toMatch(/fail-closed hook guards this tool.*npm install/);
  for (const [event, fields] of [['PreToolUse', READ], ['UserPromptSubmit', { prompt: 'Go.' }], ['Stop']]) {
    const { code, stderr, reply } = box.fire(event, fields, options);
    expect([0, 1]).toContain(code);
    expect(Object.keys(reply).filter((key) => key !== 'systemMessage')).toEqual([]);
    expect(reply.systemMessage ?? stderr).toMatch(/hookctl.*(could not|cannot) start/);
  }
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

  test('leaves the guarded tools denied when there is no other, and nothing else', () => {
    const box = recordNode(sandbox().apply(baseline()), script);
    expectClosed(box, onlyNode(box, script));
  });
});

test('under version 1 too, a Node that is too old leaves the guarded tools denied', () => {
  const box = recordNode(sandbox().apply(baseline(1)), BAD_NODES['is too old']);
  expectClosed(box);
});

test('NODE_OPTIONS that keep Node from starting reach the hooks, and not hookctl', () => {
  const box = sandbox({ 'sub/file': '' }).apply(baseline(2, 'echo "$NODE_OPTIONS" > "$CLAUDE_PROJECT_DIR/seen"'));
  const options = { cwd: 'sub', env: { NODE_OPTIONS: '--require ./x.cjs' } };
  expect(denialOf(box.fire('PreToolUse', bash('git push'), options))).toContain('Blocked by the gate');
  box.fire('PreToolUse', WRITE, options);
  expect(box.lines('seen')).toEqual(['--require ./x.cjs']);
});

describe('a damaged copy of hookctl', () => {
  function damaged(file, version) {
    const box = sandbox({ [BASELINE]: baseline(version) });
    installCopy(box, '~/copy')('apply');
    return box.write({ [`~/copy/dist/${file}`]: box.read(`~/copy/dist/${file}`).slice(0, 700) });
  }

  test.each([
    ['dispatch.cjs', 2],
    ['dispatcher.cjs', 2],
    ['dispatcher.cjs', 1],
  ])('leaves the guarded tools denied when %s is cut short, under version %i', (file, version) => {
    expectClosed(damaged(file, version));
  });

  test('denies what a gate guards when the built-ins cannot be loaded', () => {
    expect(denialOf(damaged('builtins.cjs', 2).fire('PreToolUse', bash('ls')))).toContain('It fails closed');
  });

  test('blocks no prompt when a workflow cannot be loaded', () => {
    const states = [{ id: 1, description: 'Test', when: { command: '^npm test' } }];
    const release = { use: 'workflow', with: { start: { prompt: 'release' }, states } };
    const box = sandbox({ [BASELINE]: { version: 2, hooks: { release } } });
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

test('a dispatcher that is killed in the middle of a chain denies, and no hook runs twice', () => {
  const box = sandbox().apply(baseline(2, 'echo ran >> guard.log; kill -KILL $PPID'));
  expect(denialOf(box.fire('PreToolUse', WRITE))).toContain('fail-closed');
  expect(box.lines('guard.log')).toEqual(['ran']);
});

test.each([1, 2])(
  "applying from one project's own copy, since deleted, costs no other project its hooks (version %i)",
  (version) => {
    const box = sandbox({ '../other/package.json': {}, '../other/.hookctl/baseline.yaml': baseline(version) });
    box.apply(baseline(version));
    installCopy(box, '../other/node_modules/hookctl');
    const applied = box.exec(process.execPath, ['node_modules/hookctl/bin/hookctl.js', 'apply'], { cwd: '../other' });
    expect(applied.code).toBe(0);
    box.remove('../other');
    expectWorking(box);
  },
);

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
  ['has a merge conflict', (text) => text.replace('\n_guarded=\n', '\n<<<<<<< HEAD\n=======\n>>>>>>> other\n')],
])('a run script that %s makes the guarded entries fail closed', (_, damage) => {
  const box = sandbox().apply({ ...baseline(), clients: { claude: {}, gemini: {} } });
  const { command } = box.json('.gemini/settings.json').hooks.BeforeTool.at(-1).hooks[0];
  const check = () => box.fire('BeforeTool', {}, { client: 'gemini', command }).reply.decision;
  expect(check()).toBeUndefined();
  box.write({ '.hookctl/run': damage(box.read('.hookctl/run')) });
  expect(check()).toBe('deny');
  expect(box.fire('PreToolUse', WRITE)).toMatchObject({ code: 1, stderr: expect.stringContaining('hookctl apply') });
});

test.each([
  ['^Task$', 'Agent', 'Read'],
  ['mcp__\\w+__delete', 'mcp__db__delete', 'Read'],
  ['\\bBash\\b', 'Bash', 'Read'],
  ['^mcp__(?!docs).+?_\\d', 'mcp__db__v_2', 'Bash'],
  ['^mcp__[\\w-]+__drop$', 'mcp__my-db__drop', 'Write'],
])('without hookctl, the matcher %s denies %s and lets %s pass', (match, guarded, other) => {
  const guard = { on: 'PreToolUse', match, run: 'true', onFailure: 'block' };
  const box = sandbox().apply({ version: 2, hooks: { guard } });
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

test('only the groups that hold a fail-closed hook ask the client to block on a failure', () => {
  const { hooks } = sandbox().apply(baseline()).json(SETTINGS);
  const blocking = Object.entries(hooks).flatMap(([event, groups]) =>
    groups.filter((group) => group.hooks[0].onFailure).map(({ matcher }) => `${event} ${matcher}`),
  );
  expect(blocking).toEqual(['PreToolUse Write', 'PreToolUse Bash']);
});

describe.each(['dash', 'bash', 'busybox'])('under %s', (shell) => {
  function using(box, options = { env: box.env }) {
    box.write({ '~/shell/.keep': '' });
    symlinkSync(box.exec('sh', ['-c', `command -v ${shell}`]).stdout.trim(), box.path('~/shell/sh'));
    return { env: { PATH: `${box.path('~/shell')}:${options.env.PATH}` } };
  }

  test('a hook gets a large payload with shell syntax in it unchanged, also from the second Node that is tried', () => {
    const box = sandbox().apply(baseline(2, 'cat > seen.json'));
    recordNode(box, BAD_NODES['is a shim that reads the payload and prints advice']);
    const call = { ...WRITE, padding: 'x\n'.repeat(500_000) };
    expect(box.fire('PreToolUse', call, using(box))).toMatchObject({ code: 0, stdout: '', stderr: '' });
    expect(box.read('seen.json')).toBe(`${JSON.stringify(box.payload('PreToolUse', call))}\n`);
  });

  test("the script's own variables replace none that the user has exported", () => {
    const box = sandbox().apply(baseline(2, 'echo "$project $state $node $payload $here" > seen'));
    const env = { ...using(box).env, project: 'a', state: 'b', node: 'c', payload: 'd', here: 'e' };
    box.fire('PreToolUse', WRITE, { env });
    expect(box.lines('seen')).toEqual(['a b c d e']);
  });

  test('the guarded tools are denied when no Node starts', () => {
    const box = recordNode(sandbox().apply(baseline()), BAD_NODES.crashes);
    expectClosed(box, using(box, onlyNode(box, BAD_NODES.crashes)));
  });
});
