import { expect, test } from 'vitest';
import { hooksOf, SETTINGS } from '../support/sandbox.js';
import { adoptWholeJob } from '../support/whole-job.js';
import { session, shellCall, trustOnWindows } from './clients.js';
import { onWindows, windowsBox } from './support.js';

const STOP_HOOKS = ['sweep', 'lint', 'usage', 'notes'];
const IN_ORDER = [...STOP_HOOKS.slice(1), 'sweep'];

/** The earlier a hook is, the longer it takes, so hooks that started together would end in reverse. */
const SCRIPTS = Object.fromEntries(
  STOP_HOOKS.map((name, index) => [
    `hooks/${name}.cjs`,
    `setTimeout(() => require('fs').appendFileSync(__dirname + '/../order.log', '${name}\\n'), ${(4 - index) * 300});\n`,
  ]),
);
const MAKE = (name) => `New-Item ${name}`;

onWindows('the real Claude Code', () => {
  test.each([
    ['PowerShell', false],
    ['Git Bash', true],
  ])(
    'with %s, gets back a wiped hook and a pin, keeps the order, and hears of silence',
    { timeout: 400_000 },
    async (_, hasBash) => {
      const command = (name) => `node "\${CLAUDE_PROJECT_DIR}/hooks/${name}.cjs"`;
      const guard = hooksOf({ PreToolUse: [command('guard')] }, 'PowerShell').hooks;
      const hooks = { ...guard, ...hooksOf({ SessionStart: ['echo Welcome.'], Stop: STOP_HOOKS.map(command) }).hooks };
      const files = {
        ...SCRIPTS,
        'hooks/guard.cjs': "console.error('Not here.');\nprocess.exit(2);\n",
        [SETTINGS]: { hooks },
      };
      const box = trustOnWindows(windowsBox(files));
      adoptWholeJob(box);

      box.write({ [SETTINGS]: { model: 'haiku' } });
      const repaired = await session(box, 'claude', [shellCall('claude', MAKE('made'))], { hasBash });
      expect(repaired.told).toMatch(/Welcome\..*Not here\./s);
      expect(box.exists('made')).toBe(false);
      expect(box.json(SETTINGS)).toMatchObject({ model: 'opus', hooks: guard });
      expect(box.lines('order.log')).toEqual(IN_ORDER);

      const next = await session(box, 'claude', [], { hasBash });
      expect(next.shown).toMatch(/"usage" ran .* without writing logs\/usage\.jsonl/);
    },
  );
});

onWindows('a gate and a chain', () => {
  test.each(['claude', 'codex', 'gemini', 'copilot'])('hold on the real %s', { timeout: 400_000 }, async (client) => {
    const chain = STOP_HOOKS.map((name, index) => [
      name,
      {
        on: 'Stop',
        run: `node hooks/${name}.cjs`,
        ...(index === 0 ? { cleanup: true } : index > 1 && { after: STOP_HOOKS[index - 1] }),
      },
    ]);
    const gate = { use: 'gate', with: { block: { command: 'forbidden' }, reason: 'Not that one' } };
    const box = trustOnWindows(windowsBox(SCRIPTS));
    box.git('init', '-q');
    box.apply({ clients: { [client]: {} }, hooks: { gate, ...Object.fromEntries(chain) } });

    const { told } = await session(
      box,
      client,
      ['forbidden', 'allowed'].map((name) => shellCall(client, MAKE(name))),
    );
    expect(told).toContain('Not that one');
    expect(['forbidden', 'allowed'].filter(box.exists)).toEqual(['allowed']);
    expect(box.lines('order.log')).toEqual(IN_ORDER);
  });
});
