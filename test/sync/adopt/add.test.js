import { chmodSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { problems } from '../../doctor/support.js';
import { BASELINE, bash, hooksOf, recording, SETTINGS, sandbox } from '../../support/sandbox.js';

const START = `# Our hooks.
hooks:
  # Tells the team.
  notify: { on: Stop, run: echo notify >> order.log }   # keep first
`;
const script = (name) => `#!/bin/sh\ncd "$CLAUDE_PROJECT_DIR" || exit\necho ${name} >> order.log\n`;

test('registers scripts in the order asked for, and keeps every line of the baseline', () => {
  const box = sandbox({
    'hooks/sweep.sh': script('sweep'),
    'hooks/my usage.sh': script('usage'),
    'first.sh': script('first'),
  }).apply(START);
  box.must('add', 'hooks/sweep.sh', '--on', 'Stop', '--cleanup');
  box.must('add', 'my usage.sh', '--on', 'Stop', '--after', 'notify', '--expect-file', '../order.log', {
    cwd: 'hooks',
  });
  box.must('add', 'first.sh', '--on', 'Stop,SessionEnd', '--before', 'notify', '--timeout', '5');
  box.fire('Stop');

  expect(box.lines('order.log')).toEqual(['first', 'notify', 'usage', 'sweep']);
  expect(box.read(BASELINE).startsWith(START)).toBe(true);
  expect(box.read(BASELINE)).toContain('file: order.log');
  expect(problems(box)).toEqual([]);
});

test('a script that is not executable is given to its interpreter, and left as it is', () => {
  const box = recording({ 'a.js': "require('fs').writeFileSync('ran', '')", b: script('b') }).apply(START);
  chmodSync(box.path('b'), 0o644);
  box.must('add', 'a.js', '--on', 'Stop');
  box.must('add', 'b', '--on', 'Stop');
  box.fire('Stop');
  expect(box.runs().map(({ outcome }) => outcome)).toEqual(['ok', 'ok', 'ok']);
  expect(box.exists('ran')).toBe(true);
});

describe.each(['sh', 'node', 'python'])('a new %s script', (lang) => {
  test('works at once as a guard, as context and as a log, and doctor finds nothing', () => {
    const box = sandbox().apply('version: 3\n');
    box.must('add', 'guard', '--on', 'PreToolUse', '--match', 'Bash', '--lang', lang);
    box.must('add', 'today', '--on', 'UserPromptSubmit', '--lang', lang);
    box.must('add', 'turns', '--on', 'Stop', '--lang', lang);

    expect(box.occur('PreToolUse', bash('ls'))).toMatchObject({ said: '', results: [{ code: 0 }] });
    expect(box.occur('PreToolUse', bash('rm do-not-touch')).isDenied).toBe(true);
    expect(box.fire('UserPromptSubmit', { prompt: 'Hi' }).reply.hookSpecificOutput.additionalContext).toMatch(
      /^Today is \d{4}-\d\d-\d\d\.$/,
    );
    box.fire('Stop');
    expect(box.lines('.hookctl/logs/turns.log')).toEqual([expect.stringMatching(/^\d{4}.*Z Stop$/)]);
    const { hooks } = JSON.parse(box.must('list', '--json').stdout);
    expect(hooks.flatMap(({ evidence }) => evidence.map(({ state }) => state))).toEqual(['seen', 'seen']);
    expect(problems(box)).toEqual([]);
  });
});

test("works on the user's baseline", () => {
  const box = sandbox({ '~/.config/hookctl/baseline.yaml': 'version: 3\n' });
  box.must('add', 'turns', '--on', 'Stop', '--user');
  expect(box.must('test', 'turns', '--user').stdout).toContain('logs/turns.log: seen');
  expect(box.read('~/.claude/settings.json')).toContain('hooks/turns.sh');
});

test('leaves a live edit of a setting alone, and can be undone', () => {
  const baseline = 'version: 3\nclients: { claude: { settings: { model: opus } } }\n';
  const box = sandbox().apply(baseline);
  box.edit(SETTINGS, (settings) => Object.assign(settings, { model: 'sonnet' }));
  const { stderr } = box.must('add', 'turns', '--on', 'Stop');
  expect(box.json(SETTINGS).model).toBe('sonnet');

  box.must('undo', /undo (\d+)/.exec(stderr)[1]);
  expect(box.read(BASELINE)).toBe(baseline);
  expect(box.exists('.hookctl/hooks/turns.sh')).toBe(false);
});

test('says when the script is registered by hand as well', () => {
  const box = sandbox({
    'a.sh': script('a'),
    '.claude/settings.local.json': hooksOf({ Stop: ['"$CLAUDE_PROJECT_DIR/a.sh"'] }),
  }).apply(START);
  expect(box.must('add', 'a.sh', '--on', 'Stop').stdout).toContain('runs twice');
});

test.each([
  [['x', '--on', 'Stpo'], 'Did you mean "Stop"?'],
  [['x', '--on', 'Stop', '--after', 'notfy'], 'Did you mean "notify"?'],
  [['x', '--on', 'Stop', '--after', 'notify', '--before', 'notify'], 'cycle'],
  [['x', '--on', 'Stop', '--timeout', 'soon'], 'timeout'],
  [['x', '--on', 'Stop', '--expect-sqlite', 'a.db'], '--table'],
  [['notify', '--on', 'Stop'], 'has a hook "notify" already'],
  [['hooks/typo.sh', '--on', 'Stop'], 'no such script'],
  [['$(touch x)', '--on', 'Stop'], 'cannot be a hook id'],
  [['notes.txt', '--on', 'Stop'], 'not executable'],
  [['x'], '--on'],
])('add %j is refused, and writes nothing', (args, message) => {
  const box = sandbox({ 'notes.txt': 'text' }).apply(START);
  const before = box.snapshot();
  expect(box.hookctl('add', ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(box.snapshot()).toEqual(before);
});

test('a first cleanup hook is said to wait for other sources only from the next launch, while a session runs', () => {
  const box = sandbox({ 'sweep.sh': '#!/bin/sh\n' }).apply({ version: 3 });
  const inSession = { env: { CLAUDE_PID: String(process.pid) } };
  box.fire('SessionStart', {}, inSession);
  const late = 'Until the next launch, cleanup may not wait';
  expect(box.must('apply').stderr).not.toContain(late);
  expect(box.must('add', 'sweep.sh', '--on', 'Stop', '--cleanup').stderr).toContain(late);
  expect(box.must('apply').stderr).toContain(late);
  box.fire('SessionEnd', {}, inSession);
  expect(box.must('apply').stderr).not.toContain(late);
});

test('leaves an ejected baseline ejected', () => {
  const box = sandbox({ 'a.sh': script('a') }).apply(START);
  box.must('eject');
  const settings = box.read(SETTINGS);
  expect(box.must('add', 'a.sh', '--on', 'Stop').stderr).toContain('has been ejected');
  expect([box.read(SETTINGS), box.exists('.hookctl/run')]).toEqual([settings, false]);
  expect(box.read(BASELINE)).toContain('a.sh');
});

test("git ignores the logs that an existing script is expected to write in hookctl's folder", () => {
  const box = sandbox({ 'a.sh': script('a') }).apply(START);
  box.must('add', 'a.sh', '--on', 'Stop', '--expect-file', '.hookctl/logs/usage.jsonl');
  expect(box.read('.hookctl/logs/.gitignore')).toBe('*\n');
});

test('says that a new script does not meet an expectation of the user yet', () => {
  const box = sandbox().apply(START);
  expect(box.must('add', 'a', '--on', 'Stop', '--expect-file', 'a.jsonl').stderr).toContain('only an example');
  expect(box.must('add', 'b', '--on', 'Stop').stderr).not.toContain('only an example');
});
