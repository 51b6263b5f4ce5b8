// What doctor --fix, init, apply and eject do with a malformed value in the hook file of Codex or Gemini CLI.
import { describe, expect, test } from 'vitest';
import { problemIds } from '../doctor/support.js';
import { BASELINE, sandbox } from '../support/sandbox.js';

const CODEX = '.codex/hooks.json';
const GEMINI = '.gemini/settings.json';
const MINE = { type: 'command', command: 'echo mine >> log' };
const SOUND = { hooks: [{ type: 'command', command: 'echo sound >> log' }] };
const inGroup = (fields) => ({ hooks: [{ ...MINE, ...fields }] });
const LISTED = { matcher: ['startup'], hooks: [MINE] };
const onStart = (value) => ({ hooks: { SessionStart: value } });
const baselineFor = (client) => ({ clients: { [client]: {} }, hooks: { ours: { on: 'SessionStart', run: 'true' } } });

test.each([
  [CODEX, inGroup({ timeout: '30' }), 'file-discarded', inGroup({ timeout: 30 })],
  [CODEX, inGroup({ type: undefined }), 'file-discarded', inGroup()],
  [CODEX, LISTED, 'file-discarded', { ...LISTED, matcher: 'startup' }],
  [CODEX, MINE, 'entry-discarded', inGroup()],
  [GEMINI, inGroup({ type: undefined }), 'entry-discarded', inGroup()],
  [GEMINI, LISTED, 'entry-discarded', { ...LISTED, matcher: 'startup' }],
  [GEMINI, MINE, 'entry-discarded', inGroup()],
])('doctor reports and mends, in %s, %j', (file, group, id, mended) => {
  const box = sandbox({ [file]: onStart([group]) });
  expect(problemIds(box, '--ci')).toEqual([id]);
  box.hookctl('doctor', '--fix');
  expect(box.json(file)).toEqual(onStart([mended]));
  expect(problemIds(box, '--ci')).toEqual([]);
});

describe('a value that costs less than the file', () => {
  const ROWS = [
    ['codex', CODEX, MINE],
    ['codex', CODEX, inGroup({ type: 'prompt' })],
    ['gemini', GEMINI, MINE],
    ['gemini', GEMINI, LISTED],
    ['gemini', GEMINI, inGroup({ timeout: '30s' })],
  ];

  test.each(ROWS)('stays through init, apply and eject: %s %s %j', (client, file, group) => {
    const before = onStart([group, SOUND]);
    const box = sandbox({ [file]: before });
    const { stdout, stderr } = box.must('init', '--client', client);
    expect(stdout + stderr).toContain('left in place');
    box.must('apply');
    expect(box.json(file).hooks.SessionStart).toContainEqual(group);
    expect(box.read(BASELINE)).not.toContain('echo mine');
    box.must('eject');
    expect(box.json(file)).toEqual(before);
  });

  test.each([inGroup(), MINE.command])('stays where Gemini CLI has it in place of a list: %j', (value) => {
    const box = sandbox({ [GEMINI]: onStart(value) }).apply(baselineFor('gemini'));
    expect(box.json(GEMINI).hooks.SessionStart).toEqual([value, expect.anything()]);
    box.must('eject');
    expect(box.read(GEMINI)).toContain(MINE.command);
  });
});

describe('a value over which Codex discards the file', () => {
  test.each([LISTED, inGroup({ timeout: '30' })])('is repaired and imported by init, and ejected: %j', (group) => {
    const box = sandbox({ [CODEX]: onStart([group, SOUND]) });
    const { stdout, stderr } = box.must('init', '--client', 'codex');
    expect(stdout + stderr).toContain('repaired and imported');
    box.occur('SessionStart', { source: 'startup' }, { client: 'codex' });
    expect(box.lines('log').sort()).toEqual(['mine', 'sound']);
    box.must('eject');
    expect(
      box
        .read(CODEX)
        .match(/echo \w+/g)
        .sort(),
    ).toEqual(['echo mine', 'echo sound']);
  });

  test('goes to the backup when init cannot mend it', () => {
    const before = onStart([inGroup({ async: 'yes' }), SOUND]);
    const box = sandbox({ [CODEX]: before });
    const { stdout, stderr } = box.must('init', '--client', 'codex');
    expect(stdout + stderr).toContain('moved to the backup');
    expect(box.read(CODEX)).not.toContain(MINE.command);
    box.must('undo');
    expect(box.json(CODEX)).toEqual(before);
  });

  test.each([
    [CODEX, JSON.stringify(onStart([LISTED, SOUND]))],
    [
      '.codex/config.toml',
      `[[hooks.Stop]]\nmatcher = ["x"]\nhooks = [{ type = "command", command = "${MINE.command}" }]\n\n[[hooks.Stop]]\nhooks = [{ type = "command", command = "echo sound" }]\n`,
    ],
  ])('is all that apply takes out of %s, and undo puts it back', (file, text) => {
    const clients = { codex: { settings: { model: 'gpt-5.4' } } };
    const box = sandbox({ [file]: text }).apply({ ...baselineFor('codex'), clients });
    expect(box.read(file).match(/echo (mine|sound)/g)).toEqual(['echo sound']);
    box.must('undo');
    expect(box.read(file)).toBe(text);
  });
});

test("a session start names a matcher over which Gemini CLI discards hookctl's own entry, and no lesser fault", () => {
  const hooks = { gate: { use: 'gate', with: { block: { command: '^touch' } } } };
  const startWith = (events) =>
    sandbox({ [GEMINI]: { hooks: events } })
      .apply({ clients: { gemini: {} }, hooks })
      .fire('SessionStart', { source: 'startup' }, { client: 'gemini' }).reply.systemMessage;
  expect(startWith({ BeforeTool: [LISTED] })).toContain('discards every BeforeTool hook');
  expect(startWith({ BeforeTool: [MINE], PreCompress: [LISTED] })).toBeUndefined();
});

test('init says that it moves "hooks" that is no object, and undo puts it back', () => {
  const before = { hooks: [inGroup()] };
  const box = sandbox({ [GEMINI]: before });
  const { stdout, stderr } = box.must('init', '--client', 'gemini');
  expect(stdout + stderr).toContain('moved to the backup');
  expect(box.json(GEMINI).hooks.SessionStart).toHaveLength(1);
  box.must('undo');
  expect(box.json(GEMINI)).toEqual(before);
});
