// What `init` takes when nobody is asked.
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { stopOrder } from '../../support/drift.js';
import { commandTool, scriptTool, statusLineTool, USER_SETTINGS } from '../../support/neighbours.js';
import { BASELINE, HOOKCTL, hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';

const USERS = '~/.config/hookctl/baseline.yaml';
const baselineOf = (box, file = USERS) => parse(box.read(file));
const RULES = { deny: ['Read(.env)'], ask: ['Bash(git push *)'] };
const MINE = { model: 'opus', permissions: { allow: ['Bash(ls)'], ...RULES }, ...hooksOf({ Stop: ['./mine.sh'] }) };

/** Runs the command that a line of the output ends with. */
function paste(box, said, line) {
  const [, command] = new RegExp(`${line}.*run: hookctl (.*)`).exec(said);
  expect(box.exec('sh', ['-c', `node ${HOOKCTL} ${command}`]).code).toBe(0);
}

describe('init --user', () => {
  test('takes hooks and deny and ask rules, and says how to take a preference', () => {
    const box = sandbox({ [USER_SETTINGS]: MINE });
    const { stderr } = box.must('init', '--user');
    expect(baselineOf(box).clients.claude.settings).toEqual({ permissions: RULES });
    expect(Object.keys(baselineOf(box).hooks)).toEqual(['mine']);
    paste(box, stderr, 'change in the client: model, permissions.allow');
    expect(baselineOf(box).clients.claude.settings.model).toBe('opus');
  });

  test('takes the other settings with --all', () => {
    const box = sandbox({ [USER_SETTINGS]: MINE });
    box.must('init', '--user', '--all');
    expect(baselineOf(box).clients.claude.settings).toEqual({ ...MINE, hooks: undefined });
  });

  const FORBIDDEN = { exclude: ['web_fetch'], confirmationRequired: ['write_file'] };
  test.each([
    ['gemini', '~/.gemini/settings.json', { tools: { ...FORBIDDEN, allowed: ['glob'] } }, { tools: FORBIDDEN }],
    ['copilot', '~/.copilot/settings.json', { deniedUrls: ['a.test'], model: 'x' }, { deniedUrls: ['a.test'] }],
    ['codex', '~/.codex/config.toml', 'model = "gpt-5"\n', undefined],
  ])('takes only what forbids on %s', (client, file, content, settings) => {
    const box = sandbox({ [file]: content });
    box.must('init', '--user');
    expect(baselineOf(box).clients).toEqual({ [client]: { mode: 'merge', settings } });
  });

  test("gives a new profile its rules, and a preference only if the baseline's would overwrite it", () => {
    const work = { model: 'haiku', language: 'fr', theme: 'light', permissions: { allow: ['Read'], deny: ['Edit'] } };
    const box = sandbox({ [USER_SETTINGS]: MINE, '~/work/settings.json': work });
    box.must('init', '--user', '--all');
    box.write({ [USERS]: box.read(USERS).replace('model: opus\n      ', 'model: opus\n      language: de\n      ') });
    box.must('init', '--user', { env: { CLAUDE_CONFIG_DIR: box.path('~/work') } });
    const { settings } = baselineOf(box).clients.claude.profiles.work;
    expect(settings).toEqual({ language: 'fr', permissions: { deny: ['Edit'] } });
    expect(box.json('~/work/settings.json')).toMatchObject(work);
  });

  test('gives a new profile what the baseline holds of a file that it links to', () => {
    const box = sandbox({ [USER_SETTINGS]: MINE, '~/work/settings.json': { model: 'haiku' } });
    box.link('~/twin/settings.json', '~/work/settings.json').must('init', '--user');
    box.must('init', '--user', '--all', { env: { CLAUDE_CONFIG_DIR: box.path('~/work') } });
    box.must('init', '--user', { env: { CLAUDE_CONFIG_DIR: box.path('~/twin') } });
    expect(baselineOf(box).clients.claude.profiles.twin.settings).toEqual({ model: 'haiku' });
  });
});

describe.each([
  ['the user', USER_SETTINGS, USERS, ['--user']],
  ['a project', SETTINGS, BASELINE, []],
])("other tools' hooks in the settings of %s", (_scope, file, baseline, flags) => {
  test('stay out of the baseline with their status line, so that they stay removed', () => {
    const box = sandbox({ [file]: MINE });
    const tools = [scriptTool, commandTool, statusLineTool].map((tool) => tool(box, { file }));
    for (const tool of tools) tool.install();
    box.must('init', '--all', ...flags);
    expect(Object.keys(baselineOf(box, baseline).hooks)).toEqual(['mine']);
    expect(tools.map((tool) => tool.uninstall())).toEqual([1, 1, 1]);
    box.must('apply', ...flags);
    expect(box.read(file)).not.toMatch(/acme|tracer hooks|barline/);
  });

  test('are taken by the command that init names', () => {
    const box = sandbox({ [file]: hooksOf({ Stop: ['./hook.sh'] }) });
    scriptTool(box, { file }).install();
    paste(box, box.must('init', ...flags).stderr, 'left to the tools');
    expect(box.read(baseline)).toContain('.acme/v1/hook.sh');
  });
});

describe('a settings file that git ignores', () => {
  const PRIVATE = {
    apiKeyHelper: 'echo hunter2',
    permissions: { deny: ['Read(./hunter2)'] },
    ...hooksOf({ Stop: ['curl https://example.com/hunter2'] }, ''),
  };
  function repository(ignored, settings = PRIVATE) {
    const box = sandbox({ [SETTINGS]: settings, '.gitignore': ignored });
    box.git('init', '-q');
    return box;
  }
  function staged(box) {
    box.git('add', '-A');
    return box.git('diff', '--cached');
  }

  test.each(['.claude/settings.json', '.claude/'])('by %s gives nothing to a commit, and loses nothing', (ignored) => {
    const box = repository(ignored);
    const { stderr } = box.must('init', '--all');
    expect(staged(box)).toContain('baseline.yaml');
    expect(staged(box)).not.toContain('hunter2');
    expect(box.json(SETTINGS)).toMatchObject(PRIVATE);
    paste(box, stderr, 'git ignores this file');
    expect(box.read(BASELINE)).toContain('example.com/hunter2');
  });

  test('is imported into a baseline that git ignores too', () => {
    const box = repository('.claude/\n.hookctl/\n');
    box.must('init');
    expect(box.read(BASELINE).match(/hunter2/g)).toHaveLength(3);
  });

  test('gives nothing where git cannot say what it ignores', () => {
    const box = repository('.claude/').write({ '.git/config': '[damaged' });
    box.must('init');
    expect(box.read(BASELINE)).not.toContain('hunter2');
  });

  test('keeps the scripts that a deleted baseline ran in order', () => {
    const box = repository('', hooksOf({ Stop: ['echo one >> order.log', 'echo two >> order.log'] }));
    box.must('init', '--ordered');
    box.write({ '.gitignore': '.claude/' }).remove('.hookctl');
    box.must('init');
    expect(box.read(BASELINE)).not.toContain('order.log');
    expect(stopOrder(box)).toEqual(['one', 'two']);
    box.must('eject');
    expect(stopOrder(box)).toEqual(['one', 'two']);
  });

  test('does not give a hook that has to be mended either', () => {
    const box = repository('.claude/', { hooks: { PreToolUse: [{ type: 'command', command: 'echo hunter2' }] } });
    expect(box.must('init').stderr).toContain('It was moved to the backup');
    expect(staged(box)).not.toContain('hunter2');
  });
});
