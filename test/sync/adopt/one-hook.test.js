// One script is one hook, on however many events and clients.

import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { BASELINE, bash, hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';

const [CODEX, GEMINI] = ['.codex/hooks.json', '.gemini/settings.json'];
const hooksIn = (box) => parse(box.read(BASELINE)).hooks;
const group = (matcher, command, fields) => [{ matcher, hooks: [{ type: 'command', command, ...fields }] }];
const SPELT = {
  claude: '"$CLAUDE_PROJECT_DIR"/hooks/guard.sh',
  codex: '"$(git rev-parse --show-toplevel)/hooks/guard.sh"',
  gemini: '$GEMINI_PROJECT_DIR/hooks/guard.sh',
};
const THREE_CLIENTS = {
  'hooks/guard.sh': '#!/bin/sh\ncat >/dev/null\n',
  [SETTINGS]: { hooks: { PreToolUse: group('Bash', SPELT.claude), Stop: group(undefined, SPELT.claude) } },
  [CODEX]: { hooks: { PreToolUse: group('Bash', SPELT.codex, { timeout: 5 }) } },
  [GEMINI]: { hooks: { BeforeTool: group('run_shell_command', SPELT.gemini) } },
};

test('events that differ in nothing make a list, and others a map', () => {
  const box = sandbox({
    [SETTINGS]: {
      hooks: {
        Stop: [...group(undefined, './notify.sh'), ...group(undefined, './track.sh stop')],
        Notification: group(undefined, './notify.sh'),
        PreToolUse: group('Bash', './track.sh pre-tool-use'),
      },
    },
  });
  box.must('init');
  expect(hooksIn(box)).toEqual({
    notify: { on: ['Stop', 'Notification'], run: './notify.sh', parallel: true },
    track: {
      on: { Stop: { run: './track.sh stop' }, PreToolUse: { match: 'Bash', run: './track.sh pre-tool-use' } },
      parallel: true,
    },
  });
});

test('three clients keep their entries, get them back after a loss, and their files at an eject', () => {
  const box = sandbox(THREE_CLIENTS);
  const files = [SETTINGS, CODEX, GEMINI];
  const before = files.map(box.raw);
  box.must('init');
  expect(Object.keys(hooksIn(box))).toEqual(['guard']);
  expect(hooksIn(box).guard.clients.codex).toEqual({ match: 'Bash', run: SPELT.codex, timeout: 5, dialect: 'codex' });
  for (const file of files) expect(box.json(file)).toMatchObject(JSON.parse(JSON.stringify(THREE_CLIENTS[file])));
  box.must('apply', '--check');
  box.must('eject');
  expect(files.map(box.raw)).toEqual(before);

  for (const file of files) box.remove(file);
  box.must('apply');
  for (const file of files) expect(box.json(file)).toMatchObject(JSON.parse(JSON.stringify(THREE_CLIENTS[file])));
});

test('its runs on each event are counted under the one id, each with its own matcher and command', () => {
  const on = { PreToolUse: { match: 'Bash', run: 'echo pre >> ran' }, Stop: null };
  const box = sandbox().apply({ hooks: { trace: { on, run: 'echo stop >> ran', record: true } } });
  box.occur('PreToolUse', bash('ls'));
  box.occur('PreToolUse', { tool_name: 'Read', tool_input: {} });
  box.occur('Stop');
  expect(box.lines('ran')).toEqual(['pre', 'stop']);
  expect(
    box
      .runs()
      .map(({ hook, event }) => `${hook} ${event}`)
      .sort(),
  ).toEqual(['trace PreToolUse', 'trace Stop']);
});

test('--ordered keeps two hooks where one could not have both places', () => {
  const box = sandbox({
    [SETTINGS]: hooksOf({ Stop: ['./lint.sh', './save.sh'], SessionEnd: ['./save.sh', './lint.sh'] }),
  });
  box.must('init', '--ordered');
  expect(Object.entries(hooksIn(box)).map(([id, { on }]) => [id, on])).toEqual([
    ['lint', 'Stop'],
    ['save', ['Stop', 'SessionEnd']],
    ['lint-session-end', 'SessionEnd'],
  ]);
});

test('promote gives a hook its new event, and an edited matcher to that event alone', () => {
  const box = sandbox().apply('hooks:\n  beep: # mine\n    on: Stop # at the end\n    run: ./notify.sh\n');
  box.edit(SETTINGS, ({ hooks }) => (hooks.PreToolUse = group('Bash', './notify.sh')));
  box.must('promote', '--all');
  box.edit(SETTINGS, ({ hooks }) => (hooks.PreToolUse[0].matcher = 'Edit'));
  box.must('promote', 'hooks.PreToolUse.beep');
  expect(hooksIn(box)).toEqual({
    beep: { on: { Stop: {}, PreToolUse: { match: 'Edit', parallel: true } }, run: './notify.sh' },
  });
  expect(box.read(BASELINE)).toMatch(/# mine\n.*# at the end/);
  box.must('apply', '--check');
});

test('add gives a script that the baseline has its new event, and refuses one that it has', () => {
  const box = sandbox({ 'hooks/log.sh': '#!/bin/sh\n' }).apply({});
  for (const event of ['Stop', 'SessionEnd']) box.must('add', 'hooks/log.sh', '--on', event);
  expect(hooksIn(box)).toEqual({ log: { on: ['Stop', 'SessionEnd'], run: 'hooks/log.sh' } });
  expect(box.hookctl('add', 'hooks/log.sh', '--on', 'Stop').stderr).toContain('has a hook "log" already');
});

test.each([
  ['on:\n      Stop: {}\n      PreToolUze: {}', /baseline.yaml:5: "PreToolUze" is not an event/],
  ['on:\n      Stop: {}\n      PreToolUse:\n        match: "("', /baseline.yaml:6: the matcher of "a"/],
  ['on:\n      Stop: { after: b }', /baseline.yaml:4: unknown key "after"/],
  ['on: {}', /has no event/],
  ['on: Stop\n    clients:\n      codx: {}', /baseline.yaml:5: unknown key "codx".*codex/],
])('a mistake in a map is reported at its line: %s', (text, message) => {
  const { code, stderr } = sandbox({ [BASELINE]: `hooks:\n  a:\n    ${text}\n    run: x\n` }).hookctl('apply');
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
});

test('doctor points at the key of the event, and repairs it there', () => {
  const box = sandbox().apply(
    'hooks:\n  a:\n    run: "true"\n    on:\n      Stop: {}\n      PreToolUse:\n        match: bash\n',
  );
  expect(box.findings()).toContainEqual(expect.objectContaining({ id: 'matcher-dead', line: 7 }));
  box.hookctl('doctor', '--fix');
  expect(hooksIn(box).a).toEqual({ run: 'true', on: { Stop: {}, PreToolUse: { match: 'Bash' } } });
});

test.each([
  ['one client', { [SETTINGS]: THREE_CLIENTS[SETTINGS], [CODEX]: hooksOf({ Stop: ['./other.sh'] }) }],
  ['a map of clients', THREE_CLIENTS],
])('add gives an event to an imported hook with %s, and changes no other client', (_name, files) => {
  const box = sandbox({ 'hooks/guard.sh': THREE_CLIENTS['hooks/guard.sh'], ...files });
  box.must('init');
  const [ids, codex] = [Object.keys(hooksIn(box)), box.read(CODEX)];
  box.must('add', 'hooks/guard.sh', '--on', 'SubagentStop');
  expect(Object.keys(hooksIn(box))).toEqual(ids);
  expect(JSON.stringify(box.json(SETTINGS).hooks.SubagentStop)).toContain('hooks/guard.sh');
  expect(box.read(CODEX)).toBe(codex);
  expect(box.hookctl('add', 'hooks/guard.sh', '--on', 'Stop').stderr).toContain('has a hook "guard" already');
});

test("an entry is named after its client where the baseline's hook of that name runs on others", () => {
  const box = sandbox({ [GEMINI]: hooksOf({ AfterAgent: ['$GEMINI_PROJECT_DIR/.claude/hooks/notify.sh'] }) });
  box.apply({ hooks: { notify: { on: 'Stop', run: '.claude/hooks/notify.sh' } } });
  expect(box.must('list', '--all').stdout).toContain('notify-gemini');
});
