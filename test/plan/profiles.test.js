import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { changes } from '../support/drift.js';
import { hooksOf, sandbox } from '../support/sandbox.js';

const USERS = '~/.config/hookctl/baseline.yaml';
const [HOME, WORK] = ['~/.claude/settings.json', '~/.claude-work/settings.json'];

const TWO = `version: 3
clients:
  claude:
    settings: { permissions: { deny: [WebFetch] } }
    pins: { model: opus }
    profiles:
      home: { dir: ~/.claude }
      work: { dir: ~/.claude-work, pins: { model: sonnet }, settings: { permissions: { deny: [WebSearch] } } }
hooks:
  chime: { on: Stop, run: echo chime >> ~/ran.log }
  audit: { on: Stop, run: echo audit >> ~/ran.log, profiles: [work] }
`;

function profiles(baseline = TWO) {
  const box = sandbox({ [USERS]: baseline });
  box.must('apply', '--user');
  return box;
}

const atWork = (box) => ({ env: { CLAUDE_CONFIG_DIR: box.path('~/.claude-work') } });
const set = (box, file, values) => box.edit(file, (settings) => Object.assign(settings, values));

const fire = (box, file, event) => box.occur(event, {}, { file, ...(file === WORK && atWork(box)) });

function stopRuns(box, file) {
  fire(box.write({ '~/ran.log': '' }), file, 'Stop');
  return box.lines('~/ran.log');
}

test('apply gives each profile its own values and hooks', () => {
  const box = profiles();
  expect(box.json(HOME)).toMatchObject({ model: 'opus', permissions: { deny: ['WebFetch'] } });
  expect(box.json(WORK)).toMatchObject({ model: 'sonnet', permissions: { deny: ['WebFetch', 'WebSearch'] } });
  expect([stopRuns(box, HOME), stopRuns(box, WORK)]).toEqual([['chime'], ['chime', 'audit']]);
  box.must('apply', '--user', '--check', atWork(box));
});

test('a start repairs its own profile, and leaves the other for its own start', () => {
  const box = profiles();
  for (const file of [HOME, WORK]) set(box, file, { model: 'haiku' });
  fire(box, WORK, 'SessionStart');
  expect([HOME, WORK].map((file) => box.json(file).model)).toEqual(['haiku', 'sonnet']);
  fire(box, HOME, 'SessionStart');
  expect(box.json(HOME).model).toBe('opus');
});

describe.each([
  ['claude', 'CLAUDE_CONFIG_DIR', '.claude/settings.json', 'settings.json', 'Stop'],
  ['codex', 'CODEX_HOME', '.codex/hooks.json', 'hooks.json', 'Stop'],
  ['gemini', 'GEMINI_CLI_HOME', '.gemini/settings.json', '.gemini/settings.json', 'AfterAgent'],
  ['copilot', 'COPILOT_HOME', '.copilot/hooks/hookctl.json', 'hooks/hookctl.json', 'Stop'],
])('%s under %s', (client, variable, usual, file, event) => {
  function adopted() {
    const box = sandbox({
      [`~/${usual}`]: hooksOf({ [event]: ['./shared.sh'] }),
      [`~/work/${file}`]: hooksOf({ [event]: ['./shared.sh', './audit.sh'] }),
    });
    const originals = [`~/${usual}`, `~/work/${file}`].map(box.read);
    box.must('init', '--user');
    return { box, originals, other: { env: { [variable]: box.path('~/work') } } };
  }

  test('an apply in another folder takes nothing out of the first, and both stay governed', () => {
    const { box, other } = adopted();
    const first = box.snapshot(`~/${usual.split('/')[0]}`);
    box.must('apply', '--user', other);
    expect(box.snapshot(`~/${usual.split('/')[0]}`)).toEqual(first);
    box.remove(`~/work/${file}`);
    box.must('apply', '--user');
    expect(box.read(`~/work/${file}`)).toContain('hookctl/run');
  });

  test('init in another folder adds a profile with the hooks that only it has, and eject gives both back', () => {
    const { box, originals, other } = adopted();
    box.must('init', '--user', other);
    const { clients, hooks } = parse(box.read(USERS));
    expect(Object.keys(clients[client].profiles)).toEqual(['default', 'work']);
    expect(Object.entries(hooks).map(([id, hook]) => [id, hook.profiles])).toEqual([
      ['shared', undefined],
      ['audit', ['work']],
    ]);
    expect(box.json(`~/work/${file}`).hooks[event][0]).toEqual(JSON.parse(originals[1]).hooks[event][0]);
    box.must('eject', '--user');
    expect([`~/${usual}`, `~/work/${file}`].map(box.read)).toEqual(originals);
  });

  test('run --profile starts the client in that folder', () => {
    const { box, other } = adopted();
    box.must('init', '--user', other);
    const shown = (name, options = {}) =>
      box.must('run', '--profile', name, '--', 'sh', '-c', `echo "$${variable}"`, options).stdout.trim();
    expect([shown('work'), shown('default', other)]).toEqual([box.path('~/work'), '']);
    expect(box.hookctl('run', '--profile', 'wrok', '--', 'true').stderr).toContain('Did you mean "work"');
  });
});

describe("init in another account's folder", () => {
  const PRIVATE = {
    apiKeyHelper: './key.sh',
    env: { ANTHROPIC_BASE_URL: 'https://home.example.com' },
    permissions: { allow: ['Bash(*)', 'Read'], defaultMode: 'acceptEdits' },
    ...hooksOf({ Stop: ['echo both >> ~/ran.log', 'echo home >> ~/ran.log'] }),
  };
  const AT_WORK = {
    env: { ANTHROPIC_AUTH_TOKEN: 'made-up-token' },
    permissions: { allow: ['Read'] },
    ...hooksOf({ Stop: [{ command: 'echo both >> ~/ran.log', timeout: 20 }] }),
  };
  const settingsIn = (box, file) => ({ ...box.json(file), hooks: undefined });

  function accounts(edit = (text) => text) {
    const box = sandbox({ [HOME]: PRIVATE, [WORK]: AT_WORK });
    box.must('init', '--user', '--all');
    box.write({ [USERS]: edit(box.read(USERS)) }).must('apply', '--user');
    return box;
  }

  test('leaves each folder with its own settings and hooks, even under mode: replace', () => {
    const box = accounts((text) => text.replace('mode: merge', 'mode: replace'));
    const before = [HOME, WORK].map((file) => settingsIn(box, file));
    const bytes = box.read(WORK);
    box.must('init', '--user', '--all', atWork(box));
    box.must('apply', '--user');
    expect([HOME, WORK].map((file) => settingsIn(box, file))).toEqual(before);
    expect([stopRuns(box, HOME), stopRuns(box, WORK)]).toEqual([['both', 'home'], ['both']]);
    box.must('eject', '--user');
    expect(box.read(WORK)).toBe(bytes);
  });

  test('gives it what the user wrote into the baseline, and says which values', () => {
    const written = '  mine: { on: Stop, run: echo mine >> ~/ran.log }\n';
    const box = accounts((text) => text.replace('mode: merge', 'pins: { model: opus }') + written);
    expect(box.must('init', '--user', atWork(box)).stdout).toContain('+ model: "opus"');
    expect(stopRuns(box, WORK)).toEqual(['mine', 'both']);
  });

  test('is needed before run touches it', () => {
    const box = accounts();
    expect(box.must('run', '--', 'true', atWork(box)).stderr).toContain('does not govern ~/.claude-work');
    expect(box.json(WORK)).toEqual(AT_WORK);
  });
});

test('run --profile refuses a client that has no such profile', () => {
  const { code, stderr } = profiles().hookctl('run', '--profile', 'work', '--', './codex');
  expect([code, stderr]).toEqual([2, expect.stringContaining('Codex has no profile "work"')]);
});

test('removing a profile takes hookctl out of its folder, and keeps its settings', () => {
  const box = set(profiles(), WORK, { theme: 'dark' });
  const { stderr } = box.write({ [USERS]: TWO.replace(/^.*work.*\n/gm, '') }).must('apply', '--user');
  expect(stderr).toContain('The profile "work" has left the baseline');
  expect(box.json(WORK)).toEqual({ theme: 'dark', model: 'sonnet', permissions: { deny: ['WebFetch', 'WebSearch'] } });
  expect(box.exists('~/.claude-work/skills')).toBe(false);
  expect(stopRuns(box, HOME)).toEqual(['chime']);
  expect(box.must('undo', '--user').stderr).toContain('Put back ~/.claude-work/settings.json (profile work)');
});

test('a folder that is no profile is left alone, and doctor says so', () => {
  const box = profiles().write({ '~/other/settings.json': { model: 'haiku' } });
  const other = { env: { CLAUDE_CONFIG_DIR: box.path('~/other') } };
  expect(box.must('apply', '--user', other).stderr).toContain('`hookctl init --user` adds it');
  expect(box.json('~/other/settings.json')).toEqual({ model: 'haiku' });
  expect(box.findings('--user', other)).toContainEqual(expect.objectContaining({ id: 'registration-missing' }));
});

test('diff, doctor, list, promote and undo say which profile they mean', () => {
  const box = set(set(profiles(), WORK, { model: 'haiku' }), HOME, { model: 'sonnet' });
  expect(changes(box, '--user').map(({ profile, live }) => [profile, live])).toEqual([
    ['home', 'sonnet'],
    ['work', 'haiku'],
  ]);
  expect(box.must('diff', '--user').stdout).toContain('~/.claude-work/settings.json (profile work)');
  expect(box.must('list', '--user').stdout).toMatch(/audit .*only in work/);

  expect(box.must('promote', '--user', '--profile', 'work', 'model').stderr).toContain('to the profile work');
  expect(box.read(USERS)).toBe(TWO.replace('model: sonnet', 'model: haiku'));
  box.must('apply', '--user');
  const { stdout, stderr } = box.must('undo', '--user');
  expect(stdout + stderr).toContain('(profile home)');
  box.edit(WORK, ({ hooks }) => delete hooks.Stop);
  expect(box.findings('--user')).toContainEqual(
    expect.objectContaining({ id: 'registration-missing', profile: 'work' }),
  );
});

test("a project's command that finds nothing hints at --user", () => {
  const box = set(profiles().apply('version: 3\n'), HOME, { model: 'haiku' });
  stopRuns(box, HOME);
  for (const args of [['diff'], ['promote', '--all']]) expect(box.hookctl(...args).stderr, args[0]).toContain('--user');
});

test('profiles that share a settings file through a link cannot differ in it', () => {
  const box = sandbox({ [HOME]: {}, [USERS]: TWO }).link(WORK, HOME);
  expect(box.hookctl('apply', '--user').stderr).toMatch(/baseline.yaml:8: .* are one file/);
  expect(box.json(HOME)).toEqual({});
  box.write({ [USERS]: TWO.replace(/, pins.*\}/, ' }').replace(', profiles: [work]', '') }).must('apply', '--user');
  expect(stopRuns(box, WORK)).toEqual(['chime', 'audit']);
});

test.each([
  ['profiles: [work]', 'profiles: [wrok]', /:11: .*"wrok".*Did you mean "work"/],
  ['~/.claude-work', '~/.claude', /:8: .*same folder/],
  ['~/.claude-work', '$HOME/.claude-work', /:8: .*only a leading "~\/"/],
  ['dir: ~/.claude-work, ', '', /:8: .*has no folder/],
])('%s mistyped as %s is refused', (right, wrong, message) => {
  const box = sandbox({ [USERS]: TWO.replace(right, wrong) });
  expect(box.hookctl('apply', '--user')).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  expect(box.exists(HOME)).toBe(false);
});

test('what is promoted from a file that only some profiles share does not reach the others', () => {
  const three = `version: 3
clients:
  claude:
    profiles: { home: { dir: ~/.claude }, twin: { dir: ~/.claude-twin }, work: { dir: ~/.claude-work } }
`;
  const box = sandbox({ [HOME]: {}, [USERS]: three }).link('~/.claude-twin/settings.json', HOME);
  box.must('apply', '--user');
  box.edit(HOME, (settings) => {
    settings.model = 'haiku';
    Object.assign(settings.hooks, hooksOf({ Stop: ['echo done'] }).hooks);
  });
  expect(box.hookctl('promote', '--user', 'model').stderr).toContain('only the profiles home, twin share this file');
  box.must('promote', '--user', '--all');
  expect(Object.values(parse(box.read(USERS)).hooks)).toMatchObject([{ profiles: ['home', 'twin'] }]);
  expect([box.json(HOME).model, box.json(WORK).model]).toEqual(['haiku', undefined]);
});
