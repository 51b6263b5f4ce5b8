import { expect, test } from 'vitest';
import { sandbox } from '../../../support/sandbox.js';
import { claude, runs } from '../../clients.js';

const FOLDERS = { home: '~/.claude', work: '~/.claude-work', lab: '~/configs/lab' };
const MODELS = { home: 'opus', work: 'sonnet', lab: 'haiku' };
const NAMES = Object.keys(FOLDERS);
const ORDERS = NAMES.flatMap((first) =>
  NAMES.filter((second) => second !== first).map((second) => [...new Set([first, second, ...NAMES])]),
);

test.each(ORDERS)('three profiles stay guarded when started as %s, %s, %s', async (...order) => {
  const profiles = Object.fromEntries(
    NAMES.map((name) => [name, { dir: FOLDERS[name], pins: { model: MODELS[name] } }]),
  );
  const box = sandbox({
    '~/.config/hookctl/baseline.json': {
      version: 3,
      clients: { claude: { profiles } },
      hooks: {
        guard: { on: 'PreToolUse', match: 'Bash', run: 'echo no touching >&2; exit 2' },
        audit: { on: 'Stop', run: 'echo "$CLAUDE_CONFIG_DIR" >> ~/audit.log', profiles: ['work'] },
      },
    },
  });
  box.must('apply', '--user');
  const settingsOf = (name) => `${FOLDERS[name]}/settings.json`;
  const healthy = NAMES.map(settingsOf).map(box.json);
  // Another program has overwritten two of them.
  for (const name of order.slice(1)) box.write({ [settingsOf(name)]: { model: 'other' } });

  for (const name of [...order, order[0]]) {
    const env = name === 'home' ? {} : { CLAUDE_CONFIG_DIR: box.path(FOLDERS[name]) };
    expect((await claude(box, [runs('touch made')], { env })).told, name).toContain('no touching');
  }

  expect(box.exists('made')).toBe(false);
  expect(NAMES.map(settingsOf).map(box.json)).toEqual(healthy);
  expect(new Set(box.lines('~/audit.log'))).toEqual(new Set([box.path(FOLDERS.work)]));
});
