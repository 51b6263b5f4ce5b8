// A client may read hooks from several files, and profiles may share some. After an eject it finds each hook once.
import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { checkpoint, withFault, writingSteps } from '../../support/faults.js';
import { BASELINE, hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';

const tomlHook = (command) => `[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "${command}"\n`;
const echoesIn = (box, files) =>
  files.flatMap((file) => (box.exists(file) && box.read(file).match(/echo \w+/g)) || []).sort();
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
])('a recorded hook in a second file of $client', ({ home, second, content, addToSecond }) => {
  function imported() {
    const box = sandbox({ [second]: content });
    box.must('init');
    box.apply(`${box.read(BASELINE)}record: true\n`);
    expect(box.read(second)).toContain('--ready');
    return { box, hooks: () => echoesIn(box, [home, second]) };
  }

  test('gets its text back', () => {
    const { box } = imported();
    box.must('eject');
    expect([box.read(second), box.exists(home)]).toEqual([content, false]);
  });

  test.each([
    ['that file was deleted', (box) => box.remove(second), []],
    ['that file was put back as it was', (box) => box.write({ [second]: content }), []],
    [
      'that file was put back, and got another hook',
      (box) => addToSecond(box.write({ [second]: content }), second),
      ['echo added'],
    ],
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
    expect(hooks()).toEqual([...added, 'echo imported']);
  });

  test('is in force at every step of an eject that is killed, and comes back once', () => {
    const { box, hooks } = imported();
    const reset = checkpoint(box);
    for (const step of writingSteps(box, 'eject')) {
      reset();
      withFault(box, { kind: 'kill', step }, 'eject');
      const isPlain = !box.read(second).includes('--ready');
      const isDispatched = box.exists(home) && /run\\" \w+ Stop/.test(box.read(home));
      const files = [home, second].filter((file) => echoesIn(box, [file]).includes('echo imported'));
      expect([files, isPlain || isDispatched], `step ${step}`).toEqual([[second], true]);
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

test('a hook stays when an older record lacks the file that it was imported from', () => {
  const box = sandbox({ '.codex/config.toml': tomlHook('echo imported') });
  box.must('init');
  const projects = '~/.local/state/hookctl/projects';
  const record = `${projects}/${readdirSync(box.path(projects))[0]}/originals.json`;
  box.edit(record, ({ files }) => delete files[box.path('.codex/config.toml')]);
  box.must('eject');
  expect([box.read('.codex/config.toml'), box.exists('.codex/hooks.json')]).toEqual([tomlHook('echo imported'), false]);
});

describe('profiles that share a file through a link', () => {
  function twoProfiles(folder, variable, files, linked) {
    const box = sandbox(files).link(`~/${folder}-work/${linked}`, `~/${folder}/${linked}`);
    box.must('init', '--user');
    box.must('init', '--user', { env: { [variable]: box.path(`~/${folder}-work`) } });
    return box;
  }
  const codexHooks = (box, folder) => echoesIn(box, [`~/${folder}/hooks.json`, `~/${folder}/config.toml`]);

  test.each([
    ['config.toml', 'hooks.json'],
    ['hooks.json', 'config.toml'],
  ])('with one %s, each gets the shared hook and its own', (linked, separate) => {
    const hookIn = (file, command) => (file === 'config.toml' ? tomlHook(command) : hooksOf({ Stop: [command] }));
    const files = {
      [`~/.codex/${linked}`]: hookIn(linked, 'echo both'),
      [`~/.codex/${separate}`]: hookIn(separate, 'echo home'),
      [`~/.codex-work/${separate}`]: hookIn(separate, 'echo work'),
    };
    const box = twoProfiles('.codex', 'CODEX_HOME', files, linked);
    expect(codexHooks(box, '.codex')).toEqual(['echo both', 'echo home']);
    box.must('eject', '--user');
    expect(codexHooks(box, '.codex')).toEqual(['echo both', 'echo home']);
    expect(codexHooks(box, '.codex-work')).toEqual(['echo both', 'echo work']);
  });

  const CLAUDES = { '~/.claude/settings.json': { model: 'opus', ...hooksOf({ Stop: ['echo both'] }) } };

  test('with one settings.json, init takes the second, and eject gives the file back', () => {
    const box = twoProfiles('.claude', 'CLAUDE_CONFIG_DIR', CLAUDES, 'settings.json');
    box.must('eject', '--user');
    expect(box.json('~/.claude-work/settings.json')).toEqual(CLAUDES['~/.claude/settings.json']);
  });

  test('a hook for one of them that has no other file is reported', () => {
    const box = twoProfiles('.claude', 'CLAUDE_CONFIG_DIR', CLAUDES, 'settings.json');
    const users = '~/.config/hookctl/baseline.yaml';
    const limited = ['default', 'work'].map(
      (name) => `  ${name}: { on: Stop, run: echo ${name}, profiles: [${name}] }\n`,
    );
    box.write({ [users]: box.read(users) + limited.join('') });
    box.must('apply', '--user');
    expect(box.must('eject', '--user').stderr).toContain('"work" no longer runs: it is limited to some profiles');
    expect(echoesIn(box, ['~/.claude/settings.json'])).toEqual(['echo both']);
  });
});

describe('with Copilot CLI', () => {
  const POLICY = { '.github/hooks/a.json': { version: 1, hooks: { Stop: [{ bash: 'echo imported' }] } } };

  test.each([
    [{ Stop: [{ hooks: [{ type: 'prompt', prompt: 'Done?' }] }] }, true],
    [hooksOf({ PreToolUse: ['echo plain'] }, '').hooks, true],
    [hooksOf({ PreToolUse: ['echo plain'] }, 'Bash').hooks, false],
  ])("it is said whether it discards Claude Code's file with %j", (hooks, isDiscarded) => {
    const box = sandbox({ ...POLICY, [SETTINGS]: { hooks } });
    box.must('init');
    expect(box.must('eject').stderr.includes('Copilot CLI discards .claude/settings.json')).toBe(isDiscarded);
  });

  test('its hook is named when the baseline has dropped that client', () => {
    const box = sandbox({ ...POLICY, [SETTINGS]: hooksOf({ Stop: ['echo plain'] }) });
    box.must('init');
    box.write({ [BASELINE]: box.read(BASELINE).replace(/ {2}copilot:\n.*\n/, '') }).must('apply');
    expect(box.must('eject').stderr).toContain('"say-imported" was not written back');
  });

  test("a hook in Claude Code's dialect that it runs is written back, and not called lost", () => {
    const hooks = { plain: { on: 'Stop', run: 'echo plain', dialect: 'claude' } };
    const box = sandbox().apply({ clients: { copilot: {} }, hooks });
    expect(box.must('eject').stderr).not.toContain('not written back');
    expect(echoesIn(box, ['.github/hooks/hookctl.json'])).toEqual(['echo plain']);
  });

  test('a hook file that is there twice, through a link, comes back', () => {
    const box = sandbox(POLICY).link('.github/hooks/b.json', '.github/hooks/a.json');
    box.must('init');
    box.must('eject');
    expect(box.json('.github/hooks/b.json')).toEqual(POLICY['.github/hooks/a.json']);
  });
});
