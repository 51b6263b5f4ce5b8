// A direct hook's entry has no mark, and is still the baseline's.
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { addHook, changedKeys, changes, commitAll, stopOrder } from '../support/drift.js';
import { BASELINE, hooksOf, SETTINGS, sandbox } from '../support/sandbox.js';

const TOML = `model = "x"

# Formats.
[[hooks.PostToolUse]]
matcher = "Bash"

[[hooks.PostToolUse.hooks]]
type = "command"
command = "./fmt.sh"
timeout = 15
`;

function adopted(files) {
  const box = sandbox(files);
  box.must('init');
  return box;
}

const hooksIn = (box) => parse(box.read(BASELINE)).hooks ?? {};
const replaceIn = (box, file, from, to) => box.write({ [file]: box.read(file).replace(from, to) });
const dropEvent = (box, file) => box.edit(file, ({ hooks }) => delete hooks.PostToolUse);

describe.each([
  {
    client: 'claude',
    file: SETTINGS,
    content: hooksOf({ PostToolUse: [{ command: './fmt.sh', timeout: 15 }] }, 'Bash'),
    drop: dropEvent,
  },
  {
    client: 'codex',
    file: '.codex/config.toml',
    content: TOML,
    drop: (box, file) => box.write({ [file]: 'model = "x"\n' }),
  },
  {
    client: 'copilot',
    lostTo: '.github/hooks/hookctl.json',
    file: '.github/hooks/policy.json',
    content: {
      version: 1,
      hooks: {
        Stop: [{ bash: './end.sh' }],
        PostToolUse: [{ matcher: 'Bash', bash: './fmt.sh', timeoutSec: 15 }],
      },
    },
    drop: dropEvent,
  },
])('a direct hook in $file', ({ client, file, content, drop, lostTo = file }) => {
  const KEY = 'hooks.PostToolUse.fmt';

  function setUp() {
    const box = adopted({ [file]: content });
    const command = box.entry('SessionStart', client);
    const start = () => box.fire('SessionStart', {}, { client, command }).stdout;
    const copies = (project = box) =>
      Object.entries(project.snapshot())
        .filter(([path]) => !/\.hookctl\/|\.git\//.test(path))
        .flatMap(([path, [, text]]) =>
          (text.match(/(command|bash)\b.*fmt\.sh/g) ?? []).map(() => path.slice(project.root.length + 1)),
        );
    return { box, start, copies, healthy: box.read(file) };
  }

  test.each([
    ['timeout', '15', '20', { timeout: 20 }],
    ['matcher', '"Bash"', '"Edit"', { match: 'Edit' }],
    ['command', 'fmt.sh', 'fmt.sh --all', { run: './fmt.sh --all' }],
  ])('whose %s is edited is reset by a start, and promote still finds the edit', (_, from, to, spec) => {
    const { box, start, healthy } = setUp();
    const before = hooksIn(box).fmt;
    replaceIn(box, file, from, to);
    expect(changes(box)).toMatchObject([{ file, key: KEY, kind: 'changed', origin: 'live', pinned: true }]);
    expect(start()).toContain(`reset ${KEY}`);
    expect(box.read(file)).toBe(healthy);
    box.must('promote', 'fmt');
    expect([hooksIn(box).fmt, box.read(file)]).toEqual([{ ...before, ...spec }, expect.stringContaining(to)]);
    box.must('apply', '--check');
  });

  test('that is edited can be put back by undo, be promoted, and outlast an eject', () => {
    const { box } = setUp();
    const original = sandbox({ [file]: content }).read(file);
    const edited = replaceIn(box, file, '15', '20').read(file);
    box.must('apply');
    box.must('undo');
    expect(box.read(file)).toBe(edited);
    box.must('promote', '--all');
    expect([hooksIn(box).fmt.timeout, box.read(file), changes(box)]).toEqual([20, edited, []]);
    replaceIn(box, file, '20', '25').must('eject');
    expect(box.read(file)).toBe(original.replace('15', '25'));
  });

  test('that is removed comes back in its file, unless the removal is promoted', () => {
    const { box, start, copies } = setUp();
    expect(changes(drop(box, file))).toMatchObject([{ file, key: KEY, kind: 'missing', origin: 'live' }]);
    expect(start()).toContain(`reset ${KEY}`);
    expect([copies(), changes(box)]).toEqual([[file], []]);
    drop(box, file).must('promote', 'fmt');
    expect([hooksIn(box).fmt, copies(), changes(box)]).toEqual([undefined, [], []]);
  });

  test.each([
    ['deleted', (box) => box.remove(file), lostTo],
    ['emptied', (box) => box.write({ [file]: '' }), lostTo],
    ['overwritten', (box) => box.write({ [file]: file.endsWith('.json') ? { version: 1 } : 'other = 1\n' }), file],
  ])('whose file is %s is not given up by promote --all, and comes back', (_, wipe, home) => {
    const { box, start, copies } = setUp();
    wipe(box);
    box.must('promote', '--all');
    expect(hooksIn(box)).toHaveProperty('fmt');
    start();
    expect(copies()).toEqual([home]);
    box.must('apply', '--check');
  });

  test('leaves its file with remove, and is back after undo', () => {
    const { box, copies, healthy } = setUp();
    box.must('remove', 'fmt');
    expect([copies(), changes(box)]).toEqual([[], []]);
    box.must('undo');
    expect([box.read(file), changes(box)]).toEqual([healthy, []]);
  });

  test('stays in its file when add gives it a neighbour, and is as it was when that leaves', () => {
    const { box, copies, healthy } = setUp();
    box.write({ 'lint.sh': '#!/bin/sh\n' }).must('add', 'lint.sh', '--on', 'PostToolUse');
    expect([copies(), changes(box)]).toEqual([[file], []]);
    box.must('remove', 'lint');
    expect([box.read(file), changes(box)]).toEqual([healthy, []]);
  });

  test('follows the baseline in a fresh clone, which has only the lock', () => {
    const { box, copies, healthy } = setUp();
    const [changed, removed] = [commitAll(box).clone(), box.clone()];
    changed.must('apply', '--check');
    replaceIn(changed, BASELINE, 'timeout: 15', 'timeout: 20').must('apply');
    expect([changed.read(file), copies(changed)]).toEqual([healthy.replace('15', '20'), [file]]);
    removed.must('remove', 'fmt');
    expect([copies(removed), changes(removed)]).toEqual([[], []]);
  });

  test('that is edited in a fresh clone is reset where it is', () => {
    const { box, copies, healthy } = setUp();
    const clone = replaceIn(commitAll(box).clone(), file, '15', '20');
    expect(changes(clone)).toMatchObject([{ file, key: KEY, kind: 'changed', origin: 'live' }]);
    clone.must('apply');
    expect([clone.read(file), copies(clone)]).toEqual([healthy, [file]]);
  });
});

describe.each([
  ['claude', SETTINGS, 'Stop'],
  ['codex', '.codex/hooks.json', 'Stop'],
  ['gemini', '.gemini/settings.json', 'AfterAgent'],
  ['copilot', '.github/hooks/policy.json', 'Stop'],
])('on %s', (client, file, event) => {
  const commands = ['a', 'b'].map((name) => `./${name}.sh`);

  test('after, cleanup and expect move a hook to hookctl, and without them the file is as it was', () => {
    const box = adopted({ [file]: { ...(client === 'copilot' && { version: 1 }), ...hooksOf({ [event]: commands }) } });
    const [baseline, healthy] = [BASELINE, file].map(box.read);
    const runners = () => JSON.parse(box.must('list', '--json').stdout).hooks.map(({ runBy }) => runBy);
    for (const [key, first] of [
      ['after: a', 'hookctl'],
      ['cleanup: true', 'hookctl'],
      ['expect: { file: b.log }', 'client'],
    ]) {
      const asking = baseline.replace(/(run: \.\/b\.sh\n[\s\S]*)parallel: true/, `$1${key}`);
      box.apply(key.startsWith('expect') ? `${baseline}    ${key}\n` : asking);
      expect(runners().sort(), key).toEqual([first, 'hookctl']);
      expect(box.read(file).match(/--ready \w+ Stop b /), key).not.toBeNull();
      box.apply(baseline);
      // An entry that Codex may have approved stays, for the next time that it is needed.
      if (client === 'codex') box.edit(file, ({ hooks }) => hooks.Stop.pop()).must('apply', '--check');
      expect(box.read(file), key).toBe(healthy);
    }
  });
});

test('a hook that another clone has moved to a second file is not moved back', () => {
  const box = adopted({ '.codex/config.toml': TOML });
  addHook(box.write({ '.codex/config.toml': 'model = "x"\n' }), 'PostToolUse', './fmt.sh', 'Bash', '.codex/hooks.json');
  box.edit('.codex/hooks.json', ({ hooks }) => Object.assign(hooks.PostToolUse.at(-1).hooks[0], { timeout: 15 }));
  box.must('apply', '--check');
});

test.each([
  '"$CLAUDE_PROJECT_DIR"/hooks/a.sh',
  `"\${CLAUDE_PROJECT_DIR}/hooks/a.sh"`,
  '$CLAUDE_PROJECT_DIR/hooks/a.sh',
  './hooks/a.sh',
])('a script that is registered as %s runs once after add', (command) => {
  const box = sandbox({ 'hooks/a.sh': '#!/bin/sh\necho a >> order.log\n' }).apply({});
  addHook(box, 'Stop', command).must('add', 'hooks/a.sh', '--on', 'Stop');
  expect([stopOrder(box), changes(box)]).toEqual([['a'], []]);
});

describe("an entry of the user's own that looks like the baseline's", () => {
  const OURS = { lint: { on: 'PostToolUse', match: 'Edit', run: 'npx eslint' } };
  const entries = (box) =>
    box
      .json(SETTINGS)
      .hooks.PostToolUse.flatMap(({ matcher, hooks }) => hooks.map(({ command }) => [matcher, command]));

  describe.each([
    ['Edit', 'npx eslint --fix'],
    ['Bash', 'npx eslint'],
  ])('on %s, with %s,', (matcher, command) => {
    const both = expect.arrayContaining([
      [matcher, command],
      ['Edit', 'npx eslint'],
    ]);
    const beside = () => sandbox({ [SETTINGS]: hooksOf({ PostToolUse: [command] }, matcher) }).apply({ hooks: OURS });
    const dropOurs = (box) =>
      box.edit(SETTINGS, ({ hooks }) => {
        hooks.PostToolUse = hooksOf({ PostToolUse: [command] }, matcher).hooks.PostToolUse;
      });

    test.each([
      ['here', (box) => box],
      ['in a fresh clone', (box) => commitAll(box).clone()],
    ])('stays %s when the hook is restored, changed and removed', (_, where) => {
      const box = where(beside());
      dropOurs(box).must('apply');
      expect(entries(box)).toEqual(both);
      box.apply({ hooks: { lint: { ...OURS.lint, timeout: 5 } } });
      expect(entries(box)).toEqual(both);
      box.must('remove', 'lint');
      expect(entries(box)).toEqual([[matcher, command]]);
    });

    test('is foreign when it is added later', () => {
      const box = addHook(sandbox().apply({ hooks: OURS }), 'PostToolUse', command, matcher);
      expect(changes(box)).toMatchObject([{ kind: 'extra', kept: true }]);
      box.fire('SessionStart');
      dropOurs(box).fire('SessionStart', { session_id: 'next' });
      expect(entries(box)).toEqual(both);
    });
  });
});

describe.each([
  ['PreToolUse', 'direct', ', parallel: true'],
  ['PreToolUse', 'chained', ''],
  ['PostToolUse', 'direct', ', parallel: true'],
  ['PostToolUse', 'chained', ''],
])('two branches that each add a %s hook, %s,', (event, _, more) => {
  const baseline = (ids, third) =>
    `version: 3\nclients: { claude: {}, gemini: {}, ${third}: {} }\nhooks:\n${ids.map((id) => `  ${id}: { on: ${event}, match: Bash, run: ./${id}.sh${more} }\n`).join('')}`;

  function merged(ours, theirs, third) {
    const box = commitAll(sandbox().apply(baseline(['a', 'b', 'c'], third)));
    box.git('checkout', '-qb', 'other');
    commitAll(box.apply(baseline(theirs, third))).git('checkout', '-q', 'main');
    commitAll(box.apply(baseline(ours, third)));
    box.exec('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', 'merge', 'other']);
    return { box, conflicts: box.git('diff', '--name-only', '--diff-filter=U') };
  }

  test('in different places merge cleanly, and pass the check', () => {
    const { box, conflicts } = merged(['a', 'x', 'b', 'c'], ['a', 'b', 'c', 'y'], 'copilot');
    expect(conflicts).toBe('');
    box.must('apply', '--check');
    box.clone().must('apply', '--check');
  });

  test('conflict on Codex, where each goes last, and apply settles that', () => {
    const { box, conflicts } = merged(['a', 'x', 'b', 'c'], ['a', 'b', 'c', 'y'], 'codex');
    expect([conflicts, box.hookctl('apply', '--check').code]).toEqual(['.codex/hooks.json\n', 1]);
    box.must('apply');
    expect(box.read('.codex/hooks.json').match(/(?<="command".*)\w(?=\.sh)/g)).toEqual(['a', 'b', 'c', 'x', 'y']);
    box.must('apply', '--check');
  });

  test('in one place need only the baseline to be settled by hand', () => {
    const { box, conflicts } = merged(['a', 'b', 'c', 'x'], ['a', 'b', 'c', 'y'], 'codex');
    expect(conflicts).toContain(SETTINGS);
    box.apply(baseline(['a', 'b', 'c', 'x', 'y'], 'codex'));
    expect(box.exec('git', ['grep', '-l', '<<<<<<<']).stdout).toBe('');
    expect(box.read(SETTINGS).match(/\w(?=\.sh)/g)).toEqual(['a', 'b', 'c', 'x', 'y']);
    expect(changedKeys(box)).toEqual([]);
  });
});

test("over a newer release's run script, no command and no start writes anything", () => {
  const box = adopted({ [SETTINGS]: { model: 'opus', ...hooksOf({ Stop: ['./a.sh'] }) }, 'b.sh': '#!/bin/sh\n' });
  replaceIn(box, '.hookctl/run', /^_revision=\d+/m, '_revision=999');
  const before = replaceIn(box, SETTINGS, 'opus', 'haiku').snapshot();
  for (const command of ['apply', 'promote --all', 'add b.sh --on Stop', 'remove a', 'eject', 'undo'])
    expect(box.hookctl(...command.split(' ')), command).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Upgrade hookctl'),
    });
  box.hookctl('doctor', '--fix');
  expect(box.occur('SessionStart').said).toMatch(/is too old for the project baseline's files/);
  expect(box.snapshot()).toEqual(before);
});
