import { describe, expect, test } from 'vitest';
import { pluginFiles, withHook } from '../support/plugins.js';
import { hooksOf, sandbox } from '../support/sandbox.js';
import { hookPath, problems } from './support.js';

const SKILL = '.claude/skills/a/SKILL.md';
const AGENT = '.claude/agents/a.md';
const MANIFEST = '.claude-plugin/plugin.json';
const GONE = '"${CLAUDE_PLUGIN_ROOT}"/gone.sh';
const extension = (folder) => ({
  [`${folder}/gemini-extension.json`]: { name: 'kit' },
  [`${folder}/hooks/hooks.json`]: hooksOf({ BeforeTool: ['node ${extensionPath}${/}gone.js'] }),
});

test.each([
  ["a plugin's own repository", pluginFiles('kit', { Stop: [GONE] }, '.'), 'hooks/hooks.json'],
  [
    "a marketplace's",
    {
      '.claude-plugin/marketplace.json': { plugins: [{ name: 'kit', source: './tools/kit' }] },
      'tools/kit/hooks/hooks.json': hooksOf({ Stop: [GONE] }),
    },
    'tools/kit/hooks/hooks.json',
  ],
  [
    "a marketplace's entry",
    { '.claude-plugin/marketplace.json': { plugins: [{ name: 'kit', source: './', ...hooksOf({ Stop: [GONE] }) }] } },
    '.claude-plugin/marketplace.json',
  ],
  [
    "a plugin's skill",
    { [MANIFEST]: { name: 'kit' }, 'skills/a/SKILL.md': withHook('a', 'Stop', GONE) },
    'skills/a/SKILL.md',
  ],
  [
    "a Codex plugin's repository",
    { '.codex-plugin/plugin.json': { name: 'kit' }, 'hooks/hooks.json': hooksOf({ Stop: ['"$PLUGIN_ROOT"/gone.sh'] }) },
    'hooks/hooks.json',
  ],
  ["a Gemini extension's repository", extension('.'), 'hooks/hooks.json'],
  ['an installed Gemini extension', extension('~/.gemini/extensions/kit'), '~/.gemini/extensions/kit/hooks/hooks.json'],
  ['a skill', { [SKILL]: withHook('a', 'Stop', hookPath('gone.sh')) }, SKILL],
  ['an agent', { [AGENT]: withHook('a', 'Stop', hookPath('gone.sh')) }, AGENT],
])('reads the hooks of %s', (_name, files, file) => {
  expect(problems(sandbox(files))).toMatchObject([{ id: 'script-missing', file, line: expect.any(Number) }]);
});

describe("a plugin author's mistake", () => {
  const HOOKS = hooksOf({ SessionStart: ['true'] });
  test.each([
    ['a relative script', { ...pluginFiles('kit', { Stop: ['./a.sh'] }, '.'), 'a.sh': '#!/bin/sh\n' }, 'path-relative'],
    ['a manifest that is not JSON', { [MANIFEST]: '{ name: kit }' }, 'file-unreadable'],
    ['a path without ./', { [MANIFEST]: { name: 'kit', hooks: ['my.json'] }, 'my.json': HOOKS }, 'hooks-misplaced'],
    [
      "a marketplace's plugin that is in another folder",
      {
        '.claude-plugin/marketplace.json': { plugins: [{ name: 'kit', source: './gone' }] },
        [`tools/kit/${MANIFEST}`]: { name: 'kit' },
      },
      'hooks-misplaced',
    ],
    ['a hook file that is not there', { [MANIFEST]: { name: 'kit', hooks: './my.json' } }, 'hooks-misplaced'],
    [
      "a path as the hooks of a marketplace's entry",
      {
        '.claude-plugin/marketplace.json': { plugins: [{ name: 'kit', source: './kit', hooks: './my.json' }] },
        'kit/my.json': HOOKS,
      },
      'file-discarded',
    ],
    [
      'hooks beside the manifest',
      { [MANIFEST]: { name: 'kit' }, '.claude-plugin/hooks.json': HOOKS },
      'hooks-misplaced',
    ],
    [
      "hooks in an extension's settings",
      { 'gemini-extension.json': { name: 'kit' }, 'settings.json': HOOKS },
      'hooks-misplaced',
    ],
    [
      'hooks in an agent',
      { [MANIFEST]: { name: 'kit' }, 'agents/a.md': withHook('a', 'Stop', 'true') },
      'hooks-misplaced',
    ],
  ])('%s', (_name, files, id) => {
    expect(problems(sandbox(files), '--ci')).toMatchObject([{ id, fix: expect.any(String) }]);
  });

  test('is not a plugin that a build makes, or one from elsewhere', () => {
    const plugins = [
      { name: 'a', source: './dist/a' },
      { name: 'b', source: { source: 'github', repo: 'acme/b' } },
    ];
    expect(sandbox({ '.claude-plugin/marketplace.json': { plugins } }).findings('--ci')).toEqual([]);
  });

  test('is not a hook file that the manifest names', () => {
    expect(sandbox({ [MANIFEST]: { name: 'kit', hooks: './hooks.json' }, 'hooks.json': HOOKS }).findings()).toEqual([]);
  });
});

describe('malformed front matter', () => {
  const SOUND = withHook('a', 'Stop', 'true');
  test.each([
    ['no end', SOUND.replace('\n---\n', '\n'), 1, /never ends. Add a line of ---/],
    ['lone CRs', SOUND.replaceAll('\n', '\r'), 1, /lone CR. Save/],
    ['a line before it', `\n${SOUND}`, 1, /first line. Remove/],
    ['dashes in a value', SOUND.replace('when:', '---'), 3, /three dashes.*Remove them/i],
    ['a value that runs on', SOUND.replace('when:', 'when\n  asked:'), 3, /not valid YAML.*quotes/],
    ['a colon in a command', SOUND.replace('"true"', 'echo a: b'), 8, /not valid YAML.*quotes/],
    ['no name', SOUND.replace('name: a\n', ''), 1, /needs a "name"/],
  ])('with %s is an error that has a line, a cause and a fix', (_name, text, line, fix) => {
    expect(sandbox({ [AGENT]: text }).findings()).toMatchObject([
      { id: 'file-unreadable', severity: 'error', file: AGENT, line, fix: expect.stringMatching(fix) },
    ]);
  });

  test('is a note where it has no hooks', () => {
    const box = sandbox({
      [SKILL]: '---\ndescription: "Use" it "now"\n---\n',
      [AGENT]: '# Notes\n\nNo front matter.\n',
    });
    expect(box.findings()).toMatchObject([{ id: 'file-unreadable', severity: 'info', file: SKILL, line: 2 }]);
  });

  test('is not an example in the text of a command', () => {
    expect(sandbox({ '.claude/commands/a.md': `# Write a skill\n\n\`\`\`\n${SOUND}\`\`\`\n` }).findings()).toEqual([]);
  });
});

test.each([
  ['bash "${CLAUDE_SKILL_DIR}/a.sh"', [{ id: 'variable-unset', severity: 'error' }]],
  ['s="$CLAUDE_SKILL_DIR/a.sh"; [ -f "$s" ] || s=$(ls ~/a.sh); sh "$s"', []],
])("a skill's hook gets no CLAUDE_SKILL_DIR: %s", (command, expected) => {
  expect(problems(sandbox({ [SKILL]: withHook('a', 'Stop', command) }))).toMatchObject(expected);
});
