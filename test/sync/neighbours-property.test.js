import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../support/arbitrary.js';
import { pairOf, switchByMerging, switchByOverwriting, USER_SETTINGS } from '../support/neighbours.js';
import { applyUser, USER_BASELINE } from '../support/plugins.js';
import { sandbox } from '../support/sandbox.js';

const provider = (name) => (name ? { url: `https://${name}.example`, token: `token-of-${name}` } : {});
const names = fc.constantFrom('a', 'b', 'c', undefined);
const URL_KEY = 'env.ANTHROPIC_BASE_URL';
const START = '~/.claude/skills/hookctl-user/hooks/hooks.json';

const steps = fc.oneof(
  fc.tuple(fc.constantFrom('merge', 'overwrite', 'old copy', 'token first'), names),
  fc.tuple(fc.constantFrom('edit', 'ban', 'proxy')),
  { arbitrary: fc.tuple(fc.constantFrom('start', 'hold')), weight: 2 },
  fc.tuple(fc.constant('promote'), fc.constantFrom('--all', URL_KEY, 'env.T', 'permissions.deny')),
  fc.tuple(fc.constant('undo'), fc.nat(3)),
);

/** Every text in hookctl's backups, the baseline and the live file. */
function allKept(box) {
  const backups = box.path('~/.local/state/hookctl/user/backups');
  const files = readdirSync(backups, { recursive: true }).map((name) => join(backups, name));
  const texts = files.filter((path) => statSync(path).isFile()).map((path) => readFileSync(path, 'utf8'));
  return [...texts, box.read(USER_BASELINE), box.read(USER_SETTINGS)].join('\n');
}

function play(isPinned, story) {
  const box = sandbox();
  switchByMerging(box, provider('a'));
  const settings = {
    env: { T: 'first', ANTHROPIC_BASE_URL: provider('a').url },
    permissions: { deny: ['Read(first)'] },
  };
  applyUser(box, {
    clients: { claude: { settings, pins: isPinned ? { [URL_KEY]: provider('a').url } : { model: 'opus' } } },
  });
  const oldCopy = box.json(USER_SETTINGS);
  const { command } = box.json(START).hooks.SessionStart[0].hooks[0];
  const edit = (change) => box.edit(USER_SETTINGS, change);
  /** The user's values. One that another program or the user replaced before hookctl ran is not hookctl's to keep. */
  const written = new Set();

  for (const [at, [action, operand]] of story.entries()) {
    const live = box.read(USER_SETTINGS);
    const run = {
      merge: () => switchByMerging(box, provider(operand)),
      overwrite: () => switchByOverwriting(box, provider(operand)),
      'old copy': () => switchByOverwriting(box, { ...provider(operand), settings: oldCopy }),
      'token first': () => {
        switchByMerging(box, { ...pairOf(box), token: provider(operand).token });
        box.fire('SessionStart', { session_id: `halfway-${at}` }, { command });
        switchByMerging(box, provider(operand));
      },
      edit: () => edit((value) => Object.assign(value, { env: { ...value.env, T: `value-${at}-` } })),
      ban: () =>
        edit((value) =>
          Object.assign(value, { permissions: { deny: [...(value.permissions?.deny ?? []), `value-${at}-`] } }),
        ),
      proxy: () =>
        edit(
          ({ env = {} }) =>
            env.ANTHROPIC_BASE_URL && Object.assign(env, { ANTHROPIC_BASE_URL: `${env.ANTHROPIC_BASE_URL}/${at}` }),
        ),
      start: () => box.fire('SessionStart', { session_id: `session-${at}` }, { command }),
      hold: () => box.occur('SessionEnd', {}, { file: USER_SETTINGS }),
      promote: () => box.hookctl('promote', operand, '--user'),
      // The first backup is of the apply that began it all.
      undo: () => box.hookctl('undo', String(2 + operand), '--user'),
    }[action];
    run();
    if (['start', 'hold', 'promote', 'undo'].includes(action))
      for (const value of live.match(/value-\d+-/g) ?? []) written.add(value);

    const { ANTHROPIC_BASE_URL: url, ANTHROPIC_AUTH_TOKEN: token } = box.json(USER_SETTINGS).env ?? {};
    expect(url?.match(/\/\/(\w)/)[1], `after step ${at}`).toBe(token?.at(-1));
    if (['start', 'hold', 'promote', 'undo'].includes(action)) {
      const kept = allKept(box);
      expect(
        [...written].filter((value) => !kept.includes(value)),
        `after step ${at}`,
      ).toEqual([]);
      // A value that is live, and that no later write has seen, is other programs' to replace.
      for (const value of box.read(USER_SETTINGS).match(/value-\d+-/g) ?? []) written.delete(value);
    }
    // Nobody has removed these, so no promote may.
    expect(box.read(USER_BASELINE)).toMatch(/"T": .*Read\(first\)/s);
  }
}

test("edits, overwrites, starts, promotes and undos lose no value, and pair no credential with another's endpoint", () => {
  fc.assert(fc.property(fc.boolean(), fc.array(steps, { minLength: 8, maxLength: 12 }), play), {
    ...SEEDED,
    numRuns: SEEDED.numRuns / 25,
    endOnFailure: true,
  });
}, 900_000);
