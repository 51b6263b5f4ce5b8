import { describe, expect, test } from 'vitest';
import { BASELINE, SETTINGS, sandbox } from '../support/sandbox.js';

const logs = (name) => `echo ${name} >> order.log`;
const stop = (fields) => `hooks:\n  a:\n    on: Stop\n    run: x\n${fields}`;

describe('layers', () => {
  test('merge in order: maps by key, hooks by id, sets united, other lists replaced', () => {
    const box = sandbox({
      '../team/baseline.yaml': `
clients: { claude: { settings: { model: team, env: { A: team, B: team }, permissions: { deny: [Read(a)] }, companyAnnouncements: [team] } } }
hooks:
  script: { on: Stop, run: hooks/team.sh }
  tuned: { on: Stop, run: ${logs('tuned')} }
  dropped: { on: Stop, run: ${logs('dropped')} }`,
      '../team/hooks/team.sh': `#!/bin/sh\n${logs('script')}\n`,
      'node_modules/@acme/baseline/baseline.yaml': `hooks: { packaged: { on: Stop, run: ${logs('packaged')}, after: dropped } }`,
    }).apply(`
extends: [../team/baseline.yaml, "@acme/baseline"]
clients: { claude: { settings: { env: { B: own }, permissions: { deny: [Read(b), Read(a)] }, companyAnnouncements: [own] } } }
hooks:
  own: { on: Stop, run: ${logs('own')} }
  tuned: { cleanup: true }
  dropped: false`);

    const { hooks, ...settings } = box.json(SETTINGS);
    expect(settings).toEqual({
      model: 'team',
      env: { A: 'team', B: 'own' },
      permissions: { deny: ['Read(a)', 'Read(b)'] },
      companyAnnouncements: ['own'],
    });
    box.fire('Stop');
    expect(box.lines('order.log')).toEqual(['script', 'packaged', 'own', 'tuned']);
  });

  test('a change to an inherited file applies at the next start, and not before', () => {
    const hook = (name) => ({ 'team.yaml': `hooks: { a: { on: Stop, run: ${logs(name)} } }` });
    const box = sandbox(hook('old')).apply('extends: ./team.yaml\nhooks:\n');
    box.fire('SessionStart');
    box.write(hook('new'));
    for (const event of ['Stop', 'SessionStart', 'Stop']) box.occur(event);
    expect(box.lines('order.log')).toEqual(['old', 'new']);
  });

  test('an error names the layer that holds it', () => {
    const box = sandbox({ 'team.yaml': stop('    timeout: soon'), [BASELINE]: 'extends: ./team.yaml' });
    expect(box.hookctl('apply').stderr).toMatch(/^hookctl: team\.yaml:5: /);
  });
});

test.each([
  ['no version', '', 'hookctl'],
  ['version 1', 'version: 1', 'hookctl'],
  ['version 2', 'version: 2', 'hookctl'],
  ['version 2 and record: false', 'version: 2\nrecord: false', 'client'],
  ['version 3', 'version: 3', 'client'],
])('with %s, a plain hook is recorded or not', (_, top, runBy) => {
  const box = sandbox().apply(Buffer.from(`${top}\nhooks: { a: { on: Stop, run: ${logs('a')} } }`));
  box.occur('Stop');
  expect(JSON.parse(box.must('list', '--json').stdout).hooks).toMatchObject([{ runBy }]);
  expect([box.lines('order.log'), box.runs().length]).toEqual([['a'], Number(runBy === 'hookctl')]);
});

describe('finding it', () => {
  test.each(['yaml', 'yml', 'json'])('baseline.%s is found from a subfolder', (extension) => {
    const box = sandbox({
      [`.hookctl/baseline.${extension}`]: { clients: { claude: { pins: { model: 'opus' } } } },
      'a/b/keep': '',
    });
    box.must('apply', { cwd: 'a/b' });
    expect(box.json(SETTINGS).model).toBe('opus');
  });

  test("--user and the home folder select the user's, where the variables point", () => {
    const box = sandbox({ '~/xdg/hookctl/baseline.yaml': 'clients: { claude: { pins: { model: opus } } }' });
    const env = { XDG_CONFIG_HOME: box.path('~/xdg'), CLAUDE_CONFIG_DIR: box.path('~/claude') };
    box.must('apply', '--user', { env });
    expect(box.json('~/claude/settings.json').model).toBe('opus');
    box.must('apply', '--check', { env, cwd: '~/' });
    expect(box.hookctl('apply', { env })).toMatchObject({ code: 2, stderr: expect.stringContaining('hookctl init') });
  });

  test("runs none of the project's code", () => {
    const code = "require('fs').writeFileSync(__dirname + '/ran', '')";
    const box = sandbox({
      '.config/config.cjs': code,
      '.hookctl/x.cjs': code,
      'package.json': '{ broken',
      'node_modules/p/index.js': code,
    });
    box.apply('version: 3');
    box.write({ [BASELINE]: '$import: ./x.cjs' });
    expect(box.hookctl('apply').code).toBe(2);
    for (const layer of ['./.hookctl/x.cjs', 'p'])
      expect(box.write({ [BASELINE]: `extends: ${layer}` }).hookctl('apply').code).toBe(2);
    expect(Object.keys(box.snapshot()).filter((path) => path.endsWith('/ran'))).toEqual([]);
  });
});

const aliasBomb = [
  'a0: &a0 [x, x]',
  ...Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`),
].join('\n');

test.each([
  ['an unknown key', 'version: 3\nhoks: {}', ':2: unknown key "hoks". Did you mean "hooks"?'],
  ['an unknown hook key', stop('    timout: 5'), ':5: unknown key "timout" in hooks.a. Did you mean "timeout"?'],
  ["the client's key", stop('    matcher: Bash'), ':5: unknown key "matcher" in hooks.a. Did you mean "match"?'],
  ['other letter case', 'Hooks: {}', ':1: unknown key "Hooks". Did you mean "hooks"?'],
  ['a misspelt event', 'hooks:\n  a:\n    run: x\n    on: stop', ':4: "stop" is not an event. Did you mean "Stop"?'],
  ['no event', 'hooks:\n  a: { run: x }', ':2: hook "a" has no event'],
  ['nothing to run', 'hooks:\n  a: { on: Stop }', ':2: hook "a" has nothing to do'],
  [
    'a command that YAML reads as true',
    'hooks:\n  a: { on: Stop, run: true }',
    'is true. The value must be text or a list. Put it in quotes.',
  ],
  ['a bad timeout', stop('    timeout: 5x'), ':5: hooks.a.timeout is "5x". Write seconds, such as 5'],
  ['a bad choice', stop('    onFailure: blok'), 'Did you mean "block"?'],
  ['a bad matcher', stop('    match: (Edit'), ':5: the matcher of "a" is "(Edit". That is not a valid regex'],
  ['a bad expectation', stop('    expect: { contains: x }'), ':5: an "expect" needs exactly one'],
  ['an unknown id', stop('    after: b'), ':5: "after" of "a" names "b", which is not a hook'],
  [
    'a cycle',
    stop('    after: b\n  b: { on: Stop, run: x, after: a }'),
    ':5: the order of Stop has a cycle: a after b after a',
  ],
  [
    'a hook after cleanup',
    stop('    cleanup: true\n  b: { on: Stop, run: x, after: a }'),
    ':6: "b" cannot run after "a", which is a cleanup hook',
  ],
  [
    'a standalone cleanup',
    stop('    cleanup: true\n    standalone: true'),
    ':6: a standalone hook has no place in the order',
  ],
  [
    'a standalone entry that the client rejects',
    stop('    standalone: { async: maybe }'),
    ':5: Claude Code would discard hook "a"',
  ],
  ['a reserved id', 'hooks:\n  constructor: { on: Stop, run: x }', 'because JavaScript reserves it'],
  ['an empty command', 'hooks:\n  a: { on: Stop, run: [] }', ':2: hooks.a.run is []. It must not be empty.'],
  ['an id that is a path', 'hooks:\n  ../a; rm: { on: Stop, run: x }', ':2: "../a; rm" cannot be a hook id'],
  [
    'a value that voids the file',
    'clients:\n  claude:\n    pins:\n      cleanupPeriodDays: "30"',
    ':4: "cleanupPeriodDays" is "30"',
  ],
  ['hooks under settings', 'clients:\n  claude:\n    settings:\n      hooks: {}', ':4: hooks do not go under a client'],
  ['a duplicate key', 'hooks: {}\nhooks: {}', ':2:1: not valid YAML: Map keys must be unique'],
  ['tabs', 'hooks:\n\ta: false', 'Indent with spaces'],
  ['smart quotes', 'hooks:\n  a:\n    on: Stop\n    run: “echo hi”', ':4: curly quotes'],
  ['smart quotes round a pin', 'clients:\n  claude:\n    pins: { model: ‘opus’ }', ':3: curly quotes'],
  ['a no-break space after a key', 'version:\u00a01\nhooks: {}', ':1: there is a special space after the colon'],
  ['a Markdown fence', '```yaml\nversion: 3\n```', ':1: this is a Markdown fence'],
  ['old Mac line ends', 'version: 3\rhooks: {}\r', ':1: the lines end in a lone CR'],
  ['a version in quotes', 'version: "1"', 'Write it without quotes.'],
  ['no-break spaces', 'hooks:\n\u00a0\u00a0a: false', ':2: this line has a special space'],
  ['a full-width colon', 'version: 3\nhooks：\n  a: false', ':2: this is a full-width colon'],
  [
    'an argument that YAML would change',
    'hooks:\n  a: { on: Stop, run: [python, 3.10] }',
    'run[1] is 3.1. Put it in quotes.',
  ],
  ['a merge conflict', 'version: 3\n<<<<<<< a\n=======\n>>>>>>> b\n', ':2: this is an unresolved merge conflict'],
  ['an empty file', '', 'the baseline is empty'],
  ['a list', '- a', ':1: a baseline is a map of keys'],
  ['a later version', 'version: 4', ':1: this baseline is version 4. Upgrade hookctl.'],
  ['a missing layer', 'extends:\n  - ./gone.yaml', ':2: cannot find "./gone.yaml"'],
  ['an unknown preset', 'extends: hookctl:nothing', 'there is no preset'],
  ['a layer cycle', 'extends: ./.hookctl/baseline.yaml', '"extends" goes in a cycle'],
  ['Latin-1 text', Buffer.from('version: 3\n# caf\xe9', 'latin1'), ':2:6: this is not UTF-8'],
  ['too many aliases', aliasBomb, 'aliases expand over 1000 times'],
  ['an alias of itself', 'a: &a [*a]', 'nested over 64 levels'],
  ['deep nesting', `a: ${'['.repeat(50_000)}`, 'nested over 64 levels'],
  ['deep block nesting', `a:\n${'- '.repeat(50_000)}x`, 'nested over 64 levels'],
  ['deep block nesting that ends', `a:\n${'- '.repeat(50_000)}x\nb: 1\n`, 'nested over 64 levels'],
  ['a huge file', `# ${'x'.repeat(5_000_000)}`, 'over 4 MB'],
])('%s is refused with its place and cause, and nothing is written', (_, text, message) => {
  const box = sandbox({ [BASELINE]: Buffer.from(text), [SETTINGS]: { model: 'mine' } });
  const before = box.snapshot();
  const { code, stdout, stderr } = box.hookctl('apply');
  expect(stderr).toMatch(/^hookctl: \.hookctl\/baseline\.yaml[^\n]*\n$/);
  expect(stderr).toContain(message);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(box.snapshot()).toEqual(before);
});

test('extends has a limit on its depth', () => {
  const layers = Array.from({ length: 20 }, (_, n) => [`l${n}.yaml`, `extends: ./l${n + 1}.yaml`]);
  const box = sandbox({ ...Object.fromEntries(layers), [BASELINE]: 'extends: ./l0.yaml' });
  expect(box.hookctl('apply').stderr).toContain('over 16 levels deep');
});

describe('as people save it', () => {
  const CLEAN = `clients:\n  claude:\n    pins:\n      language: 日本語\nhooks:\n  收尾:\n    on: Stop\n    run: |\n      echo 一 >> order.log\n      echo 二 >> order.log\n`;

  test.each([
    ['plain', CLEAN],
    ['a BOM', `\ufeff${CLEAN}`],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['UTF-16 from Windows', Buffer.from(`\ufeff${CLEAN.replaceAll('\n', '\r\n')}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le').swap16()],
    [
      'JSON with tabs',
      JSON.stringify(
        {
          clients: { claude: { pins: { language: '日本語' } } },
          hooks: { 收尾: { on: 'Stop', run: `${logs('一')}; ${logs('二')}` } },
        },
        null,
        '\t',
      ),
    ],
  ])('%s', (_, text) => {
    const box = sandbox().apply(text);
    box.occur('Stop');
    const [{ id }] = JSON.parse(box.must('list', '--json').stdout).hooks;
    expect([box.json(SETTINGS).language, ...box.lines('order.log'), id]).toEqual(['日本語', '一', '二', '收尾']);
  });
});

test('a baseline that links to nothing is named as such', () => {
  const { code, stderr } = sandbox().link(BASELINE, 'gone.yaml').hookctl('apply');
  expect([code, stderr]).toEqual([
    2,
    expect.stringMatching(/baseline\.yaml: this links to .*gone\.yaml, which is no file/),
  ]);
});
