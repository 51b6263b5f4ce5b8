import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { setLive } from '../../support/drift.js';
import { checkpoint, withFault, writingSteps } from '../../support/faults.js';
import { bash, finished, HOOKCTL, hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';

const GUARD = 'echo no >&2; exit 2';
const TYPED = `{"hooks":{"PreToolUse":[
\t{ "hooks": [{"timeout":5.0, "command":"echo no >\\u00262; exit 2","type":"command"}], "matcher":"Bash" }],
\t"Stop":[{"matcher":"","hooks":[{"type":"command","command":".\\/caf\\u00e9.sh"}]}]},

   "model" : "opus"}`;

test.each([
  ['its own order, spacing and escapes', Buffer.from(TYPED)],
  ['CRLF and a byte order mark', Buffer.from(`\ufeff${TYPED.replaceAll('\n', '\r\n')}\r\n`)],
  ['nothing in it', Buffer.from('')],
])('a file with %s gets its bytes back, also after a session and a move', (_, bytes) => {
  const first = sandbox({ [SETTINGS]: bytes });
  first.must('init');
  first.fire('SessionStart', {}, { command: 'sh .hookctl/run claude SessionStart' });
  const box = first.move('renamed');
  box.must('eject');
  expect(box.read(SETTINGS)).toBe(bytes.toString());
});

test('an edit made since init stays', () => {
  const box = sandbox({ [SETTINGS]: TYPED });
  box.must('init');
  setLive(box, { language: 'fr' }).must('eject');
  expect(box.json(SETTINGS)).toEqual({ ...JSON.parse(TYPED), language: 'fr' });
});

function adopted() {
  const files = { [SETTINGS]: TYPED, '.codex/hooks.json': hooksOf({ PreToolUse: [GUARD] }) };
  const box = sandbox(files);
  const originals = Object.keys(files).map(box.read);
  box.must('init');
  const expectEjected = () => {
    expect(Object.keys(files).map(box.read)).toEqual(originals);
    expect(['.hookctl/run', '.claude/skills/hookctl-project/hooks/hooks.json'].map(box.exists)).toEqual([false, false]);
  };
  return { box, expectEjected };
}

function isGuarded(box) {
  const { command } = box.json(SETTINGS).hooks.PreToolUse[0].hooks[0];
  const { code, reply } = box.fire('PreToolUse', bash('ls'), { command });
  return code === 2 || reply.hookSpecificOutput?.permissionDecision === 'deny';
}

test('killed at any step, it leaves the guard in force, no start undoes it, and a rerun finishes it', () => {
  const { box, expectEjected } = adopted();
  const command = box.entry('SessionStart');
  const reset = checkpoint(box);
  for (const step of writingSteps(box, 'eject')) {
    reset();
    expect(withFault(box, { kind: 'kill', step }, 'eject').code).toBe(null);
    const left = box.read(SETTINGS);
    box.fire('SessionStart', {}, { command });
    expect([box.read(SETTINGS), isGuarded(box)], `step ${step}`).toEqual([left, true]);
    box.must('eject');
    expectEjected();
  }
});

test('starts that race it do not undo it', async () => {
  const { box, expectEjected } = adopted();
  const command = box.entry('SessionStart');
  // This sends each start down the path that repairs.
  box.write({ '.hookctl/baseline.yaml': `${box.read('.hookctl/baseline.yaml')}# touched\n` });
  let isOver = false;
  const ejecting = finished(box.spawn(process.execPath, [HOOKCTL, 'eject'])).finally(() => {
    isOver = true;
  });
  const starts = async (lane) => {
    for (let turn = 0; !isOver; turn++) {
      const child = box.launch('SessionStart', { session_id: `session-${lane}-${turn}` }, command);
      child.stdin.on('error', () => {});
      await finished(child);
    }
  };
  await Promise.all([1, 2, 3].map(starts));
  expect((await ejecting).code).toBe(0);
  expectEjected();
});

const tomlHook = (command) => `[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "${command}"\n`;
const addStopHook = (box, file, entry) =>
  box.edit(file, (value) => {
    value.hooks = { ...value.hooks, Stop: [...(value.hooks?.Stop ?? []), entry] };
  });

describe.each([
  {
    client: 'Codex',
    home: '.codex/hooks.json',
    second: '.codex/config.toml',
    content: `# Ours\n${tomlHook('echo imported')}`,
    addToSecond: (box, file) => box.write({ [file]: `${box.read(file)}\n${tomlHook('echo added')}` }),
  },
  {
    client: 'Copilot CLI',
    home: '.github/hooks/hookctl.json',
    second: '.github/hooks/policy.json',
    content: '{"description":"Ours","version":1,"hooks":{"Stop":[{"bash":"echo imported"}]}}',
    addToSecond: (box, file) => addStopHook(box, file, { command: 'echo added' }),
  },
])('a hook that was imported from a second file of $client', ({ home, second, content, addToSecond }) => {
  function imported() {
    const box = sandbox({ [second]: content });
    box.must('init');
    const hooks = () => [home, second].flatMap((file) => (box.exists(file) && box.read(file).match(/echo \w+/g)) || []);
    return { box, hooks };
  }

  test('goes back there', () => {
    const { box } = imported();
    box.must('eject');
    expect([box.read(second), box.exists(home)]).toEqual([content, false]);
  });

  test.each([
    ['that file was deleted', (box) => box.remove(second), []],
    ['that file got another hook', (box) => addToSecond(box, second), ['echo added']],
    [
      "hookctl's file got another hook",
      (box) => addStopHook(box, home, { hooks: [{ type: 'command', command: 'echo added' }] }),
      ['echo added'],
    ],
  ])('comes back once after %s', (_, change, added) => {
    const { box, hooks } = imported();
    change(box);
    box.must('eject');
    expect(hooks().sort()).toEqual([...added, 'echo imported']);
  });

  test('is in force at every step of an eject that is killed, and comes back once', () => {
    const { box, hooks } = imported();
    const reset = checkpoint(box);
    for (const step of writingSteps(box, 'eject')) {
      reset();
      withFault(box, { kind: 'kill', step }, 'eject');
      const isDispatched = box.exists(home) && box.read(home).includes('hookctl/run') && box.exists('.hookctl/run');
      expect(isDispatched || hooks().length > 0, `step ${step}`).toBe(true);
      box.must('eject');
      expect(hooks(), `step ${step}`).toEqual(['echo imported']);
    }
  });
});

test('a hook does not go back to a Copilot file that has been switched off since', () => {
  const policy = '.github/hooks/policy.json';
  const box = sandbox({ [policy]: { version: 1, hooks: { Stop: [{ bash: 'echo imported' }] } } });
  box.must('init');
  box.write({ [policy]: { version: 1, disableAllHooks: true } }).must('eject');
  expect(box.read('.github/hooks/hookctl.json')).toContain('echo imported');
  expect(box.json(policy)).toEqual({ version: 1, disableAllHooks: true });
});

test('a hook comes back when an older record lacks the file that it was imported from', () => {
  const box = sandbox({ '.codex/config.toml': tomlHook('echo imported') });
  box.must('init');
  const projects = '~/.local/state/hookctl/projects';
  const record = `${projects}/${readdirSync(box.path(projects))[0]}/originals.json`;
  box.edit(record, ({ files }) => delete files[box.path('.codex/config.toml')]);
  box.must('eject');
  expect(box.json('.codex/hooks.json')).toEqual(hooksOf({ Stop: ['echo imported'] }));
});
