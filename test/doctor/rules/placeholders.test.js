// What a client replaces in the text of a command, and what it leaves.
import { describe, expect, test } from 'vitest';
import { hooksOf, sandbox } from '../../support/sandbox.js';
import { oneHook, problems, sh } from '../support.js';

const SCRIPT = { 'a.sh': '#!/bin/sh\n' };
const plugin = (hook) => ({
  '.claude-plugin/plugin.json': { name: 'kit', userConfig: { api_key: { type: 'string' } } },
  'hooks/hooks.json': hooksOf({ Stop: [hook] }),
});
const extension = (command) => ({
  'gemini-extension.json': { name: 'kit' },
  'hooks/hooks.json': hooksOf({ BeforeTool: [command] }),
  ...SCRIPT,
});
const gemini = (command) => ({ '.gemini/settings.json': hooksOf({ BeforeTool: [command] }), ...SCRIPT });
const inCi = (files) => problems(sandbox(files), '--ci');

describe("a plugin's option", () => {
  test.each(['true ${user_config.api_key}', "true '${user_config.api_key}'"])('is refused in %s', (command) => {
    expect(inCi(plugin(command))).toMatchObject([
      { id: 'variable-unset', severity: 'error', fix: expect.stringContaining('$CLAUDE_PLUGIN_OPTION_API_KEY') },
    ]);
  });

  test.each([
    { command: 'true', args: ['${user_config.api_key}'] },
    { command: 'sh', args: ['${user_config.api_key}/a.sh'] },
    'true "$CLAUDE_PLUGIN_OPTION_API_KEY"',
  ])('works in %j', (hook) => {
    expect(inCi(plugin(hook))).toEqual([]);
  });

  test('must be declared', () => {
    expect(inCi(plugin({ command: 'true', args: ['${user_config.key}'] }))).toMatchObject([
      { id: 'variable-unset', severity: 'warning', fix: expect.stringContaining('userConfig') },
    ]);
  });
});

test.each([
  [{ command: 'true "${tool_input.file_path}"' }, /bad substitution/],
  [sh('true "${user_config.key}"'), /bad substitution/],
  [{ command: 'true {{tool_input.file_path}}' }, /the literal text/],
])('nothing fills in the placeholder of %j', (hook, message) => {
  expect(problems(oneHook(hook))).toMatchObject([{ id: 'variable-unset', message: expect.stringMatching(message) }]);
});

test("another program's template is no placeholder", () => {
  expect(problems(oneHook({ command: "true '${a.b}' '{{.Names}}'" }))).toEqual([]);
});

describe('Gemini CLI', () => {
  test.each([
    [extension, '${extensionPath}'],
    [gemini, '$GEMINI_PROJECT_DIR'],
  ])('fills a placeholder in single quotes (%#)', (files, folder) => {
    expect(inCi(files(`sh '${folder}/a.sh'`))).toEqual([]);
    expect(inCi(files(`sh '${folder}/gone.sh'`))).toMatchObject([{ id: 'script-missing' }]);
  });

  test.each([
    [extension('sh "$extensionPath/a.sh"'), 'variable-unset'],
    [gemini('sh "${extensionPath}/a.sh"'), 'variable-unset'],
    [gemini("sh '${GEMINI_PROJECT_DIR}/a.sh'"), 'path-unexpanded'],
  ])('leaves others (%#)', (files, id) => {
    expect(inCi(files)).toMatchObject([{ id }]);
  });

  test.each([
    ['"$GEMINI_PROJECT_DIR"/a.sh', 1],
    ["'$GEMINI_PROJECT_DIR/a.sh'", 1],
    ['$GEMINI_PROJECT_DIR/a.sh', 0],
    ['"${GEMINI_PROJECT_DIR}"/a.sh', 0],
  ])('in a path with a space, %s has %i faults', (command, amount) => {
    const files = Object.entries(gemini(command)).map(([name, text]) => [`my app/${name}`, text]);
    const box = sandbox({ ...Object.fromEntries(files), 'my app/.git/HEAD': '' });
    const fixes = problems(box, 'my app').flatMap(({ id, fix }) => (id === 'path-unquoted' ? fix : []));
    expect(fixes).toEqual(Array(amount).fill('Write "${GEMINI_PROJECT_DIR}", with the braces.'));
  });
});
