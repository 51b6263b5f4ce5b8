// Hooks that were written for another client than Claude Code keep their own dialect after `init`.
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { BASELINE, sandbox } from '../../support/sandbox.js';
import { DRIVERS, recordAll } from '../clients.js';

const group = (matcher, command, fields) => ({ matcher, hooks: [{ type: 'command', command, ...fields }] });
const says = (reply) => `echo '${JSON.stringify(reply)}'`;

const SETUPS = {
  codex: {
    '.codex/hooks.json': {
      description: 'Mine',
      hooks: {
        PreToolUse: [group('Write', `[[ $(cat) == *'Begin Patch'* ]] && echo MARK1 >&2 && exit 2`, { timeout: 20 })],
        PostToolUse: [group('Bash', says({ decision: 'block', reason: 'MARK2' }))],
      },
    },
    '.codex/config.toml': `# Our settings\nmodel_reasoning_effort = "high" # on purpose\n\n[[hooks.SessionStart]]\nmatcher = "startup"\n\n[[hooks.SessionStart.hooks]]\ntype = "command"\ncommand = "echo MARK3"\n`,
  },
  gemini: {
    '.gemini/hooks/guard.sh': `#!/bin/sh\ngrep -q '"tool_name":"write_file"' && ${says({ decision: 'deny', reason: 'MARK1' })}\n`,
    '.gemini/settings.json': `// Our settings\n${JSON.stringify(
      {
        privacy: { usageStatisticsEnabled: false },
        hooksConfig: { disabled: ['off'] },
        hooks: {
          BeforeTool: [
            group('write', '$GEMINI_PROJECT_DIR/.gemini/hooks/guard.sh', { name: 'guard', timeout: 20_000 }),
            group('', 'echo MARK9 >&2; exit 2', { name: 'off' }),
          ],
          AfterTool: [group('shell', says({ decision: 'deny', reason: 'MARK2' }))],
          SessionStart: [
            group('startup', says({ hookSpecificOutput: { additionalContext: 'MARK3' } })),
            group('startup|resume', 'touch never'),
          ],
          BeforeModel: [group(undefined, 'touch model')],
        },
      },
      null,
      2,
    )}\n`,
  },
  copilot: {
    '.github/hooks/scripts/guard.sh': `#!/bin/sh\ngrep -q '"toolName":"create"' && ${says({ permissionDecision: 'deny', permissionDecisionReason: 'MARK1' })}\nexit 0\n`,
    '.github/hooks/parked.json': {
      version: 1,
      disableAllHooks: true,
      hooks: { sessionStart: [{ bash: 'touch never' }] },
    },
    '.github/hooks/policy.json': {
      description: 'Our settings',
      version: 1,
      hooks: {
        preToolUse: [{ type: 'command', bash: './scripts/guard.sh', cwd: '.github/hooks', timeoutSec: 20 }],
        PostToolUse: [{ type: 'command', matcher: 'bash', command: says({ decision: 'block', reason: 'MARK2' }) }],
        SessionStart: [group('resume', says({ additionalContext: 'MARK3' }))],
      },
    },
  },
};

test.each(Object.keys(SETUPS))(
  'hooks of %s work the same after init and when recorded, and eject gives them back',
  async (client) => {
    const { prepare, run, shell, write } = DRIVERS[client];
    const box = prepare(sandbox(SETUPS[client], { name: 'my project' }));
    const configs = Object.keys(SETUPS[client]).filter((name) => !name.endsWith('.sh'));
    const before = configs.map(box.read);
    const commented = configs.at(-1);

    async function observe() {
      const { told } = await run(box, [write('new.txt', 'text'), shell('echo HID""DEN; exit 1')]);
      const files = ['new.txt', 'never', 'model'].filter(box.exists);
      files.forEach(box.remove);
      return { files, told: [...new Set(told.match(/MARK\d|HIDDEN/g))].sort() };
    }
    const expected = { files: client === 'gemini' ? ['model'] : [], told: ['MARK1', 'MARK2', 'MARK3'] };

    expect(await observe()).toEqual(expected);
    box.must('init');
    const baseline = parse(box.read(BASELINE));
    expect(Object.keys(baseline.clients)).toEqual([client]);
    expect(Object.values(baseline.hooks).map(({ dialect }) => dialect)).toEqual(
      Array(client === 'gemini' ? 5 : 3).fill(client),
    );
    for (const [index, name] of configs.entries())
      if (name !== DRIVERS[client].file) expect(box.read(name)).toBe(before[index]);
    expect(await observe()).toEqual(expected);
    expect(box.runs().filter(({ from }) => from === 'ledger')).toEqual([]);

    recordAll(box);
    expect(box.read(commented)).toContain('Our settings');
    expect(await observe()).toEqual(expected);
    expect(box.runs().length).toBeGreaterThanOrEqual(3);

    box.must('eject');
    expect(configs.map(box.read).join()).not.toContain('hookctl');
    expect(box.read(commented)).toContain('Our settings');
    expect(await observe()).toEqual(expected);
  },
);
