import { describe, expect, test } from 'vitest';
import { applyUser } from '../../support/plugins.js';
import { hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';
import { hookPath, oneHook, problemIds, problems } from '../support.js';

const HOOK = { type: 'command', command: 'echo guard' };
const LOCAL = '.claude/settings.local.json';
const found = (id, words) => [{ id, message: expect.stringMatching(words) }];

describe('a file that the client drops, in whole or in part', () => {
  test.each([
    ['a flat guard', { hooks: { PreToolUse: [HOOK] } }, 'file-discarded', /hooks.PreToolUse\[0\].*whole of/],
    ['a flat entry elsewhere', { hooks: { Stop: [HOOK] } }, 'entry-discarded', /`echo guard` never runs/],
    [
      'an object as a matcher',
      { hooks: { PreToolUse: [{ matcher: { type: 'always' }, hooks: [HOOK] }] } },
      'file-discarded',
      /matcher/,
    ],
    ['hooks as a list', { hooks: [{ event: 'PostToolUse' }] }, 'file-discarded', /must be an object/],
    ['an unknown event', hooksOf({ postToolCall: ['true'] }), 'entry-discarded', /"postToolCall" is not an event/],
    ['a wrong type on another key', { cleanupPeriodDays: '30' }, 'file-discarded', /cleanupPeriodDays/],
    ['a misspelt "hooks"', { Hooks: hooksOf({ Stop: ['true'] }).hooks }, 'hooks-misplaced', /"Hooks"/],
    ['hooks under another key', { permissions: hooksOf({ Stop: ['true'] }) }, 'hooks-misplaced', /"permissions.hooks"/],
    ['a comment', '{\n  // mine\n}', 'file-unreadable', /none of its hooks/],
    ['a merge conflict', '<<<<<<< a\n{}\n=======\n{}\n>>>>>>> b\n', 'file-unreadable', /none of its hooks/],
    [
      'a duplicate key',
      `{"hooks":{"Stop":[{"hooks":[${JSON.stringify(HOOK)}]}]},\n"hooks":{}}`,
      'duplicate-key',
      /line 2.*`echo guard` is lost/,
    ],
  ])('%s', (_name, settings, id, words) => {
    const box = sandbox({ [SETTINGS]: settings });
    expect(problems(box)).toMatchObject(found(id, words));
    expect(problems(box)[0]).toMatchObject({ file: SETTINGS, line: expect.any(Number), fix: expect.any(String) });
  });

  test.each([
    '.claude/hooks.json',
    '.claude/hooks/hooks.json',
    '.claude/settings.jsonc',
    '~/.claude.json',
    '~/.claude/settings.local.json',
  ])('hooks in %s are never read', (file) => {
    expect(problems(sandbox({ [SETTINGS]: {}, [file]: hooksOf({ Stop: ['echo lost'] }) }))).toMatchObject([
      { id: 'hooks-misplaced', file },
    ]);
  });
});

describe('every scope', () => {
  const BROKEN = hooksOf({ Stop: ['/no/such/hook.sh'] });
  const plugin = (folder) => ({
    [`${folder}/.claude-plugin/plugin.json`]: { name: 'p' },
    [`${folder}/hooks/hooks.json`]: BROKEN,
  });

  test.each([
    ['local settings', { [LOCAL]: BROKEN }],
    ["the user's settings", { '~/.claude/settings.json': BROKEN }],
    ['a plugin among the skills', plugin('.claude/skills/p')],
    ["a plugin's manifest", { '.claude/skills/p/.claude-plugin/plugin.json': { name: 'p', ...BROKEN } }],
  ])('%s', (_name, files) => {
    expect(problemIds(sandbox(files))).toEqual(['script-missing']);
  });

  test("the user's baseline", () => {
    const box = applyUser(sandbox(), 'hooks:\n  a: { on: Stop, run: /no/such/hook.sh }');
    expect(problemIds(box)).toEqual(['script-missing']);
  });

  test('an installed plugin is checked while it is enabled, and one that is not there is named', () => {
    const box = sandbox({
      ...plugin('~/cache/p'),
      [SETTINGS]: { enabledPlugins: { 'p@shop': true, 'absent@shop': true } },
    });
    box.write({
      '~/.claude/plugins/installed_plugins.json': { plugins: { 'p@shop': [{ installPath: box.path('~/cache/p') }] } },
    });
    expect(box.findings()).toMatchObject([{ id: 'script-missing' }, ...found('not-checked', /absent@shop/)]);
    expect(problems(box.write({ [LOCAL]: { enabledPlugins: { 'p@shop': false } } }))).toEqual([]);
  });

  test('disableAllHooks counts where it has the last word', () => {
    const box = oneHook({ files: { '~/.claude/settings.json': { disableAllHooks: true } } });
    expect(problems(box)).toMatchObject([{ id: 'hooks-disabled', file: '~/.claude/settings.json', line: 2 }]);
    expect(problems(box.write({ [LOCAL]: { disableAllHooks: false } }))).toEqual([]);
  });
});

describe('matchers, conditions, fields and timeouts', () => {
  test.each([
    [{ matcher: 'Bash(git commit*)' }, 'matcher-dead', /permission rule.*never runs/],
    [{ matcher: 'Edit|Bash(git *)' }, 'matcher-dead', /the part "Bash\(git \*\)"/],
    [{ matcher: 'Edit|write' }, 'matcher-dead', /case-sensitive.*"write"/],
    [{ matcher: 'Wirte' }, 'matcher-dead', /no tool/],
    [{ matcher: 'run_shell_command' }, 'matcher-dead', /no tool/],
    [{ matcher: 'mcp__github' }, 'matcher-dead', /whole name/],
    [{ matcher: '**' }, 'matcher-dead', /not a valid regex/],
    [{ matcher: '.*\\.py$' }, 'matcher-dead', /never a path/],
    [{ event: 'PreCompact', matcher: 'automatic' }, 'matcher-dead', /no trigger/],
    [{ event: 'SubagentStop', matcher: 'Task' }, 'matcher-dead', /agent_type/],
    [{ event: 'Stop', matcher: 'Edit' }, 'matcher-ignored', /runs every time/],
    [{ event: 'Stop', if: 'Bash(ls)' }, 'condition-dead', /only tool events/],
    [{ timeout_ms: 5000 }, 'field-ignored', /timeout_ms/],
    [{ run_in_background: true }, 'field-ignored', /run_in_background/],
    [{ timeout: 5000 }, 'timeout-unit', /5000.*83 minutes/],
    [{ command: 'sleep 10; echo done', timeout: 5 }, 'timeout-ineffective', /sleeps 10 s/],
  ])('%j is %s', (hook, id, words) => {
    expect(problems(oneHook(hook))).toMatchObject(found(id, words));
  });

  test('a timeout on the group is ignored, and its line is named', () => {
    const box = sandbox({ [SETTINGS]: { hooks: { Stop: [{ timeout: 5, hooks: [HOOK] }] } } });
    expect(problems(box)).toMatchObject([{ id: 'field-ignored', line: 5 }]);
  });

  test('sound ones raise nothing', () => {
    const matchers = [
      '*',
      '',
      '.*',
      'Task',
      'Write|Edit|MultiEdit|CreateFile',
      'Bash|bash',
      'Notebook(Edit|Read)',
      '.*delete.*',
      'mcp__a-b__c',
      '^(?!Read$).*',
    ];
    const groups = matchers.map((matcher, index) => ({
      matcher,
      hooks: [{ type: 'command', command: `echo ${index}`, timeout: 1800, description: 'mine' }],
    }));
    expect(problems(sandbox({ [SETTINGS]: { hooks: { PreToolUse: groups, Stop: [] } } }))).toEqual([]);
  });
});

describe('hooks of one event', () => {
  const sh = (line) => `#!/bin/sh\n${line}\n`;
  const pair = (first, second, event = 'Stop') =>
    sandbox({
      '.claude/hooks/a': first,
      '.claude/hooks/b': second,
      [SETTINGS]: hooksOf({ [event]: [hookPath('a'), hookPath('b')] }),
    });

  test.each([
    [
      'shell',
      sh('dir=$CLAUDE_PROJECT_DIR/state\nturn=$(cat "$dir/turn.txt")'),
      sh('rm -f "$CLAUDE_PROJECT_DIR/state/turn.txt"'),
    ],
    [
      'Python and JavaScript',
      '#!/usr/bin/env python3\nTRACE = "state/turn.txt"\nprint(open(TRACE).read())\n',
      "#!/usr/bin/env node\nconst trace = `${process.cwd()}/state/turn.txt`;\nrequire('fs').rmSync(trace);\n",
    ],
  ])('in %s race on a file, until a baseline orders them', (_name, reader, remover) => {
    const box = pair(reader, remover);
    expect(problems(box)).toMatchObject([
      { id: 'hooks-race', file: '.claude/hooks/b', excerpt: expect.stringMatching(/rm/) },
    ]);
    expect(problems(box)[0].fix).toContain('`hookctl init --ordered`');
    box.must('init', '--ordered');
    expect(problems(box)).toEqual([]);
  });

  test.each(['Stop', 'PostToolUse'])('on %s still race after a plain init, and the advice ends that', (event) => {
    const box = pair(sh('turn=$(cat turn.txt)'), sh('rm -f turn.txt'), event);
    expect(problems(box)[0].fix.includes('--ordered')).toBe(event === 'Stop');
    box.must('init');
    expect(problems(box)).toMatchObject([{ id: 'hooks-race', fix: expect.stringMatching(/^Order them .*"after"/) }]);
    box.apply(box.read('.hookctl/baseline.yaml').replace('  b:\n', '  b:\n    after: a\n'));
    expect(problems(box)).toEqual([]);
  });

  test('that append to one log, or use files of one name in two folders, do not', () => {
    expect(problems(pair(sh('date >> all.log\nx=$(cat a/x.txt)'), sh('date >> all.log\nrm b/x.txt')))).toEqual([]);
  });

  test('that use two files of one folder do not', () => {
    const python = (name, use) =>
      `#!/usr/bin/env python3\nfrom pathlib import Path\nfile = Path(".claude") / "${name}"\nfile.${use}\n`;
    const all = problems(pair(python('a.txt', 'read_text()'), python('b.txt', 'unlink()')));
    expect(all.map(({ id }) => id)).toEqual(['path-relative']);
  });

  test('that both rewrite the input lose one rewrite', () => {
    const rewrite = sh(`echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","updatedInput":{}}}'`);
    expect(problems(pair(rewrite, rewrite, 'PreToolUse'))).toMatchObject(found('hooks-race', /updatedInput/));
    const [inPython, withJq, onlyNamesIt] = [
      '#!/usr/bin/env python3\nimport json\nprint(json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": {}}}))\n',
      sh(`jq '{hookSpecificOutput: {hookEventName: "PreToolUse", updatedInput: .tool_input}}'`),
      sh('grep -c updatedInput "$HOME/log" >> "$HOME/counts"'),
    ];
    expect(problems(pair(inPython, withJq, 'PreToolUse'))).toMatchObject(found('hooks-race', /updatedInput/));
    expect(problems(pair(rewrite, onlyNamesIt, 'PreToolUse'))).toEqual([]);
  });

  test.each([
    [hookPath('a.sh'), []],
    [`${hookPath('a.sh')} --other`, []],
    [`sh ${hookPath('a.sh')}`, ['registered-twice']],
  ])('a second registration as %s gives %j', (command, ids) => {
    expect(
      problemIds(
        oneHook({ event: 'Stop', scripts: { 'a.sh': sh('true') }, files: { [LOCAL]: hooksOf({ Stop: [command] }) } }),
      ),
    ).toEqual(ids);
  });

  test.each([
    ['startup|resume', 'echo rules', ['compaction-gap']],
    ['startup|compact', 'echo rules', []],
    ['startup', 'date >> log', []],
  ])('with the matcher %s, "%s" gives the notes %j', (matcher, command, ids) => {
    const findings = oneHook({ event: 'SessionStart', matcher, command }).findings();
    expect(findings).toMatchObject(ids.map((id) => ({ id, severity: 'info' })));
  });
});
