// Doctor and the client must agree on which of these hooks run.
import { expect, test } from 'vitest';
import { problems } from '../../doctor/support.js';
import { hooksOf, sandbox } from '../../support/sandbox.js';
import { claude, gemini } from '../clients.js';

test.each([
  ['an option as a variable', {}, 'touch ran "$CLAUDE_PLUGIN_OPTION_KEY"', true],
  ['an option as a placeholder', {}, "touch ran '${user_config.key}'", false],
  ['a hook file without ./', { hooks: 'more.json' }, 'touch ran', false],
])('Claude Code, on a plugin with %s', async (_name, fields, command, runs) => {
  const userConfig = { key: { type: 'string', title: 'Key', description: 'A key' } };
  const box = sandbox({
    '.claude-plugin/plugin.json': { name: 'kit', userConfig, ...fields },
    'hooks/hooks.json': hooksOf({ SessionStart: [command] }),
    'more.json': { hooks: {} },
    '~/.claude/settings.json': { pluginConfigs: { 'kit@inline': { options: { key: 'value' } } } },
  });
  await claude(box, [], { args: ['--plugin-dir', box.root] });
  expect([box.exists('ran'), box.exists('value'), problems(box, '--ci').length]).toEqual([runs, runs, runs ? 0 : 1]);
});

test("Gemini CLI fills an extension's folder into single quotes", async () => {
  const folder = '~/.gemini/extensions/kit';
  const box = sandbox({
    [`${folder}/gemini-extension.json`]: { name: 'kit', version: '1.0.0' },
    [`${folder}/hooks/hooks.json`]: hooksOf({ SessionStart: ["sh '${extensionPath}/a.sh'"] }),
    [`${folder}/a.sh`]: '#!/bin/sh\ntouch ran\n',
  });
  await gemini(box);
  expect([box.exists('ran'), problems(box)]).toEqual([true, []]);
});
