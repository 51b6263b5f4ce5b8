import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { finished, HOOKCTL, SETTINGS, sandbox } from '../../../support/sandbox.js';
import { clientEnv, startModel } from '../../claude-rig.mjs';
import { claude, programOf, runs, trust } from '../../clients.js';

const GUARDED = `
hooks:
  hello: { on: SessionStart, run: echo $CLAUDE_CODE_SESSION_ID >> starts.log }
  guard: { on: PreToolUse, match: Bash, run: echo no touching >&2; exit 2 }
`;

const DAMAGE = {
  'has its hooks stripped': (box) => box.edit(SETTINGS, (settings) => delete settings.hooks),
  'is corrupt': (box) => box.write({ [SETTINGS]: box.read(SETTINGS).slice(0, 90) }),
  'is deleted': (box) => box.remove(SETTINGS),
  'is voided by a flat entry': (box) =>
    box.edit(SETTINGS, ({ hooks }) => hooks.PreToolUse.push({ type: 'command', command: 'true' })),
  'is voided by a wrong type': (box) =>
    box.edit(SETTINGS, (settings) => Object.assign(settings, { cleanupPeriodDays: '30' })),
};

describe.each(Object.keys(DAMAGE))('when the settings file %s', (damage) => {
  test.each([false, true])('the next start repairs it, and the first call is guarded (record: %s)', async (record) => {
    const box = trust(sandbox({}, { record })).apply(GUARDED);
    const healthy = box.json(SETTINGS);
    DAMAGE[damage](box);

    const { told, shown, sessionId } = await claude(box, [runs('touch made')]);

    expect(told).toContain('no touching');
    expect(box.exists('made')).toBe(false);
    expect(box.json(SETTINGS)).toEqual(healthy);
    expect(box.lines('starts.log')).toEqual([sessionId]);
    expect(shown).toMatch(/hookctl reset .*\.claude\/settings\.json/);
  });
});

test.each(Object.keys(DAMAGE).slice(0, 3))(
  'eight clients start at once when the file %s, and all are guarded',
  async (damage) => {
    const box = trust(sandbox()).apply(GUARDED);
    DAMAGE[damage](box);

    const sessions = await Promise.all(
      Array.from({ length: 8 }, (_, index) => claude(box, [runs(`touch made-${index}`)])),
    );

    expect(sessions.map(({ told }) => told.includes('no touching'))).toEqual(Array(8).fill(true));
    expect(box.lines('starts.log').sort()).toEqual(sessions.map(({ sessionId }) => sessionId).sort());
  },
);

test("the user's repair plugin repairs the user's settings, beside a project's baseline", async () => {
  const box = trust(sandbox({ '~/.config/hookctl/baseline.yaml': GUARDED }));
  box.must('apply', '--user');
  box.apply('hooks: { project: { on: SessionStart, run: echo project >> starts.log } }');
  box.write({ '~/.claude/settings.json': {} });

  const { told, sessionId } = await claude(box, [runs('touch made')]);

  expect(told).toContain('no touching');
  expect(box.lines('starts.log').sort()).toEqual([sessionId, 'project']);
});

describe('pins', () => {
  const PINNED = 'clients: { claude: { pins: { model: claude-pinned-1, env.MODE: strict } } }';
  const drifted = () => {
    const box = trust(sandbox()).apply(PINNED);
    box.edit(SETTINGS, (settings) => Object.assign(settings, { model: 'claude-drifted-1', language: 'Dutch' }));
    return box.write({ '.claude/settings.local.json': { model: 'claude-shadow-1', env: { MODE: 'lax', MINE: '1' } } });
  };

  test('a drifted pin is reset, its shadow removed, other keys kept, and the old text backed up', async () => {
    const box = drifted();
    const before = [box.read(SETTINGS), box.read('.claude/settings.local.json')];

    const { shown, told } = await claude(box, [runs('echo "mode is $MODE"')]);

    expect(box.json(SETTINGS)).toMatchObject({ model: 'claude-pinned-1', language: 'Dutch' });
    expect(box.json('.claude/settings.local.json')).toEqual({ env: { MINE: '1' } });
    expect(told).toContain('mode is strict');
    expect(shown).toMatch(/model from the next launch/);
    const backup = join(box.state, 'backups', /hookctl undo (\d+)/.exec(shown)[1]);
    expect(readdirSync(backup).map((name) => readFileSync(join(backup, name), 'utf8'))).toEqual(
      expect.arrayContaining(before),
    );
  });

  test('under hookctl run, even from a subfolder, the pinned model is the one requested', async () => {
    const box = drifted().write({ 'src/deep/file': '' });
    const model = await startModel(['Hello.']);
    const client = box.spawn(process.execPath, [HOOKCTL, 'run', '--', programOf('claude'), '-p', 'Go.'], {
      cwd: 'src/deep',
      env: clientEnv(box.home, model.url),
    });
    client.stdin.end();
    const { code, stdout } = await finished(client).finally(model.close);

    expect({ code, stdout }).toEqual({ code: 0, stdout: 'Hello.\n' });
    expect(model.requests.filter(({ kind }) => kind === 'main').map((request) => request.model)).toEqual([
      'claude-pinned-1',
    ]);
  });
});
