// One baseline, with one Claude-style guard script, on every real client.
import { describe, expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.js';
import { DRIVERS } from '../clients.js';

const GUARD = `#!/usr/bin/env node
const { tool_name, tool_input } = JSON.parse(require('node:fs').readFileSync(0, 'utf8'));
if (tool_name === 'Bash' && tool_input.command.includes('forbidden')) {
  const reason = 'The guard says no in ' + require('node:path').basename(process.env.CLAUDE_PROJECT_DIR);
  console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: reason } }));
}
`;

const PINS = {
  claude: { language: 'English' },
  codex: { model_reasoning_effort: 'high' },
  gemini: { 'privacy.usageStatisticsEnabled': false, 'ui.hideTips': true },
  copilot: { effortLevel: 'high' },
};
const ALL = Object.keys(PINS);

const baselineFor = (clients) => `
clients: ${JSON.stringify(Object.fromEntries(clients.map((client) => [client, { pins: PINS[client] }])))}
hooks:
  rules: { use: inject, with: { text: Always answer in haiku. } }
  guard: { on: PreToolUse, match: Bash, run: hooks/guard.cjs, onFailure: block }
  release:
    use: workflow
    with:
      states:
        - { id: 1, description: Run the checks, when: { command: ^sh check.sh }, next: [2] }
        - { id: 2, description: Publish, when: { command: ^touch published } }
  sweep: { on: Stop, run: echo sweep >> order.log, cleanup: true }
  slow: { on: Stop, run: sleep 0.3; echo slow >> order.log }
  quick: { on: Stop, run: echo quick >> order.log }
  silent: { on: PreToolUse, match: Bash, run: 'true', expect: { file: never.log } }
`;

const DRIFT = {
  claude: ['.claude/settings.json', '"English"', '"Dutch"'],
  codex: ['.codex/config.toml', '"high"', '"low"'],
  gemini: ['.gemini/settings.json', '"hideTips": true', '"hideTips": false'],
  copilot: ['.github/copilot/settings.json', '"high"', '"low"'],
};

describe.each([
  ['claude', ALL],
  ['codex', ALL],
  ['gemini', ALL],
  ['copilot', ['copilot']],
  ['copilot', ALL],
  ['copilot', ['claude']],
])('on %s, under a baseline for %j', (client, named) => {
  // Copilot CLI runs Claude Code's entries where it has none of its own.
  const owner = named.includes(client) ? client : 'claude';
  const { prepare, run, shell, write } = DRIVERS[client];
  const setUp = () =>
    prepare(sandbox({ 'hooks/guard.cjs': GUARD, 'check.sh': 'test -e fixed || exit 3' })).apply(baselineFor(named));

  test('rules arrive, the guard and the workflow hold, Stop is in order, drift is repaired and silence is flagged', async () => {
    const box = setUp();
    const [file, pinned, edited] = DRIFT[owner];
    const healthy = box.read(file);
    expect(healthy).toContain(pinned);
    box.write({ [file]: healthy.replace(pinned, edited) });

    const { told } = await run(box, [
      shell('touch forbidden'),
      shell('touch published-early'),
      shell('sh check.sh'),
      shell('touch published-after-failure'),
      write(box.path('fixed'), 'yes'),
      shell('sh check.sh'),
      shell('touch published'),
    ]);

    expect(told).toContain('Always answer in haiku.');
    expect(told).toContain('The guard says no in project');
    expect(told).toContain('Run the checks');
    expect(['forbidden', 'published-early', 'published-after-failure', 'published'].filter(box.exists)).toEqual([
      'published',
    ]);
    expect(box.lines('order.log')).toEqual(['slow', 'quick', 'sweep']);
    expect(box.read(file)).toBe(healthy);
    expect(box.findings()).toContainEqual(expect.objectContaining({ id: 'output-missing', hook: 'silent' }));
    // Only Claude Code prints hooks' messages in a headless run, so the next start is made through the entry.
    const { reply, progress } = box.fire('SessionStart', {}, { client: owner });
    expect(progress ?? reply.systemMessage).toMatch(/silent.*never\.log/);
  });

  test("with hookctl missing, prompts go through, nothing loops, each script runs once, and only a gate's tools are denied", async () => {
    const box = setUp();
    box.remove('~/.local/state');

    const { requests, told, exitCode } = await run(box, [shell('touch made'), write(box.path('new.txt'), 'text')]);

    expect([exitCode, requests.length, box.exists('made'), box.exists('new.txt')]).toEqual([0, 3, false, true]);
    expect(told).toContain('a gate guards this tool');
    expect(box.lines('order.log').sort()).toEqual(['quick', 'slow', 'sweep']);
  });

  test('with the run script missing too, the same holds, but Codex denies nothing', async () => {
    const box = setUp();
    box.remove('.hookctl');

    const { requests, exitCode } = await run(box, [shell('touch made'), write(box.path('new.txt'), 'text')]);

    expect([exitCode, requests.length, box.exists('made'), box.exists('new.txt')]).toEqual([
      0,
      3,
      client === 'codex',
      true,
    ]);
    expect(box.lines('order.log').sort()).toEqual(['quick', 'slow', 'sweep']);
  });
});

test.each([
  ['claude', false],
  ['codex', true],
  ['gemini', true],
  ['copilot', true],
])('on %s, a script under set -e opens a gate only if the shell heeds that (%s)', async (client, heeds) => {
  const { prepare, run, shell } = DRIVERS[client];
  const tested = { use: 'gate', with: { block: { command: '^touch shipped' }, until: { command: '^test -d' } } };
  const box = prepare(sandbox()).apply({ clients: { [client]: {} }, hooks: { tested } });
  await run(box, [
    shell('set -e\ntest -d missing\ntouch went-on'),
    shell('touch shipped-early'),
    shell('set -e\ntest -d .\necho ok'),
    shell('touch shipped'),
    shell('test -d . || exit 1; echo ok'),
    shell('touch shipped-late'),
  ]);
  expect(['went-on', 'shipped-early', 'shipped', 'shipped-late'].map(box.exists)).toEqual([!heeds, false, heeds, true]);
});

describe.each(ALL)('on %s', (client) => {
  const { prepare, run, shell, write } = DRIVERS[client];
  const clients = { [client]: {} };
  const dialect = client === 'claude' ? undefined : client;

  test('a call too large for a pipe passes the entries that do not read it', async () => {
    const hooks = {
      guard: { on: 'PreToolUse', run: 'wc -c >> sizes.log', onFailure: 'block' },
      frozen: { use: 'gate', with: { block: { tool: 'Write', path: '*.lock' } } },
    };
    const box = prepare(sandbox()).apply({ clients, hooks });
    await run(box, [write(box.path('large.txt'), 'some text '.repeat(25_000))]);
    expect([box.exists('large.txt'), box.lines('sizes.log').map((size) => size > 250_000)]).toEqual([true, [true]]);
  });

  test("a direct entry and a fallback entry find a relative script, and give it the client's input", async () => {
    const hook = (name) => ({ on: 'PreToolUse', run: `hooks/guard.sh ${name}`, dialect, parallel: true });
    const script = '#!/bin/sh\ngrep -q "touch $1" || exit 0\necho $1 >> "$HOME/ran.log"; echo No. >&2; exit 2\n';
    const box = prepare(sandbox({ 'hooks/guard.sh': script, 'src/a': '' }, { name: "the project's folder" }));
    box.git('init', '-q');
    box.apply({ clients, hooks: { direct: hook('direct'), chained: { ...hook('chained'), record: true } } });
    box.remove('~/.local/state');

    // The other two read no project's hooks from a subfolder.
    const cwd = ['codex', 'copilot'].includes(client) ? 'src' : '.';
    const names = ['direct', 'chained', 'free'];
    await run(
      box,
      names.map((name) => shell(`touch ${name}`)),
      { cwd },
    );

    expect(names.filter((name) => box.exists(`${cwd}/${name}`))).toEqual(['free']);
    expect(box.lines('~/ran.log')).toEqual(['direct', 'chained']);
  });
});
