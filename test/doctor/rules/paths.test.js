// The paths in a hook's command, and the advice on them.
import { expect, test } from 'vitest';
import { hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';
import { eachFault, hookPath, oneHook, problems, sh } from '../support.js';

const RELATIVE = '.claude/hooks/a.sh';
const runs = (command) => ({ ...sh('true'), command });
const pasted = ({ fix }) => fix.replace('Write the command as ', '');

eachFault([
  ['an unquoted folder after cd', runs(`cd $CLAUDE_PROJECT_DIR && ${RELATIVE}`), 'path-unquoted'],
  ['an unquoted argument', runs(`${hookPath('a.sh')} --log $CLAUDE_PROJECT_DIR/log`), 'path-unquoted'],
  ['a folder that git names', { command: 'ls $(git rev-parse --show-toplevel) >&2' }, 'path-unquoted'],
  ['a relative path that is tested', runs(`test -x ${RELATIVE} && ${RELATIVE}`), 'path-relative'],
]);

test.each([
  runs(`cd "$CLAUDE_PROJECT_DIR" && [ -x ${RELATIVE} ] && ${RELATIVE}`),
  runs(`ROOT=$CLAUDE_PROJECT_DIR ${hookPath('a.sh')} $FLAGS >> $CLAUDE_PROJECT_DIR/log`),
  runs(`if [ -x ${RELATIVE} ]; then ${RELATIVE}; else ${hookPath('a.sh')}; fi`),
  { command: 'echo $CLAUDE_PROJECT_DIR >&2' },
  { command: 'ls $(cat "$CLAUDE_PROJECT_DIR"/list) >&2' },
  { command: '[ ! -x tools/own.sh ] || tools/own.sh' },
])('healthy: $command', (hook) => expect(problems(oneHook(hook))).toEqual([]));

test("a hook of the user's may test for each project's own script", () => {
  const files = { '~/.claude/settings.json': hooksOf({ Stop: ['[ ! -x ./own.sh ] || ./own.sh'] }) };
  expect(problems(sandbox({ ...files, 'own.sh': '#!/bin/sh\n' }))).toEqual([]);
});

test('--fix gives the test of a relative path the same path as the call', () => {
  const box = oneHook(runs(`[ -x ${RELATIVE} ] && ${RELATIVE}`));
  box.must('doctor', '--fix');
  expect(box.json(SETTINGS)).toEqual(hooksOf({ PreToolUse: [`[ -x ${hookPath('a.sh')} ] && ${hookPath('a.sh')}`] }));
});

const HOLDERS = {
  '.claude/skills/a/SKILL.md': (command) =>
    `---\nname: a\ndescription: a\nhooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: ${command}\n---\n`,
  [SETTINGS]: (command) => `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":${command}}]}]}}`,
};

test.each(
  Object.keys(HOLDERS).flatMap((file) =>
    [RELATIVE, `$CLAUDE_PROJECT_DIR/${RELATIVE} 'a b'`].map((each) => [file, each]),
  ),
)('the advice can be pasted into %s, for %s', (file, command) => {
  const box = sandbox({ [RELATIVE]: '#!/bin/sh\n', [file]: HOLDERS[file](JSON.stringify(command)) });
  box.write({ [file]: HOLDERS[file](pasted(problems(box)[0])) });
  expect(box.findings()).toEqual([]);
  expect(box.hookctl('doctor').stdout).toContain('Checked 1 hook');
});

test.each([
  { script: '"${CLAUDE_PLUGIN_ROOT}"/hooks/a.sh' },
  { script: '${CLAUDE_PLUGIN_ROOT}/hooks/a.sh', expected: ['info path-unquoted'] },
  { script: '"$CLAUDE_PROJECT_DIR/hooks/a.sh"', expected: ['warning path-relative'] },
  { script: '"$CLAUDE_PROJECT_DIR/scripts/guard.sh"', expected: ['warning path-relative'] },
  { script: '"$CLAUDE_PROJECT_DIR/scripts/lint.sh"' },
  { script: '"$CLAUDE_PROJECT_DIR/hooks/theirs.sh"' },
])('a plugin that runs $script', ({ script, expected = [] }) => {
  const box = sandbox({
    '.claude-plugin/plugin.json': { name: 'demo' },
    'hooks/hooks.json': hooksOf({ PreToolUse: [`bash ${script}`] }),
    'hooks/a.sh': 'true\n',
    'scripts/guard.sh': 'jq .tool_input >&2\n',
    'scripts/lint.sh': 'true\n',
  });
  expect(box.findings('--ci').map(({ severity, id }) => `${severity} ${id}`)).toEqual(expected);
});
