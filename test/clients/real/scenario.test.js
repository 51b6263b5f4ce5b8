// One baseline, with one Claude-style guard script, on all three real clients.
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

const BASELINE = `
clients:
  claude: { pins: { language: English } }
  codex: { pins: { model_reasoning_effort: high } }
  gemini: { pins: { privacy.usageStatisticsEnabled: false, ui.hideTips: true } }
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
};

describe.each(Object.keys(DRIVERS))('on %s', (client) => {
  const { prepare, run, shell, write } = DRIVERS[client];
  const setUp = () =>
    prepare(sandbox({ 'hooks/guard.cjs': GUARD, 'check.sh': 'test -e fixed || exit 3' })).apply(BASELINE);

  test('rules arrive, the guard and the workflow hold, Stop is in order, drift is repaired and silence is flagged', async () => {
    const box = setUp();
    const [file, pinned, edited] = DRIFT[client];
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
    // Headless Codex and Gemini CLI print no systemMessage, so the next start is made through their entry.
    expect(box.fire('SessionStart', {}, { client }).reply.systemMessage).toMatch(/silent.*never\.log/);
  });

  test('with hookctl missing, prompts go through, nothing loops, and only guarded tools are denied', async () => {
    const box = setUp();
    box.remove('~/.local/state');

    const { requests, told, exitCode } = await run(box, [shell('touch made'), write(box.path('new.txt'), 'text')]);

    expect([exitCode, requests.length, box.exists('made'), box.exists('new.txt')]).toEqual([0, 3, false, true]);
    expect(told).toContain('fail-closed hook guards this tool');
  });

  test('with the run script missing too, nothing is blocked and nothing loops', async () => {
    const box = setUp();
    box.remove('.hookctl');

    const { requests, exitCode } = await run(box, [shell('touch made')]);

    expect([exitCode, requests.length, box.exists('made')]).toEqual([0, 2, true]);
  });
});

test.each([
  ['claude', false],
  ['codex', true],
  ['gemini', true],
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
