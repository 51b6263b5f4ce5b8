// The rules take their facts from the adapter of the hook's client.
import { expect, test } from 'vitest';
import { hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';
import { problems } from '../support.js';

const FILES = { claude: SETTINGS, codex: '.codex/hooks.json', gemini: '.gemini/settings.json' };
const reply = (value) => `echo '${JSON.stringify(value)}'`;

function check(client, event, hook) {
  const { matcher, ...handler } = typeof hook === 'string' ? { command: hook } : { command: 'true', ...hook };
  return problems(
    sandbox({ [FILES[client]]: hooksOf({ [event]: [handler] }, matcher), 'a.sh': '#!/bin/sh\n' }),
    '--ci',
  );
}

test.each([
  ['gemini', 'BeforeTool', { matcher: '.*execute_command.*' }, 'matcher-dead', /run_shell_command/],
  ['gemini', 'SessionStart', { matcher: 'startup|resume' }, 'matcher-dead', /one exact text/],
  ['gemini', 'BeforeTool', { async: true }, 'field-ignored', /async/],
  ['gemini', 'BeforeTool', '"$GEMINI_PROJECT_DIR"/gone.sh', 'script-missing', /every BeforeTool .* is blocked/],
  ['gemini', 'AfterTool', 'echo "$GEMINI_TOOL_NAME" >> log', 'variable-unset', /Gemini CLI never sets/],
  ['gemini', 'AfterTool', reply({ additionalContext: 'x' }), 'reply-ignored', /inside "hookSpecificOutput"/],
  ['gemini', 'AfterTool', 'jq .tool_response.stdout >> log', 'input-misread', /llmContent/],
  ['codex', 'PreToolUse', { matcher: 'shell' }, 'matcher-dead', /"Bash"/],
  ['codex', 'PreToolUse', { timeout_ms: 5 }, 'field-ignored', /timeout_ms/],
  ['codex', 'Stop', 'sh "$CLAUDE_PROJECT_DIR"/a.sh', 'variable-unset', /Codex never sets/],
  ['codex', 'Stop', './a.sh', 'path-relative', /started in a subfolder/],
  ['codex', 'PreToolUse', 'echo "No pushing"; exit 2', 'reply-ignored', /nothing is blocked/],
  ['codex', 'PreToolUse', { matcher: 'Edit', command: 'jq .tool_input.file_path >&2' }, 'input-misread', /patch/],
])('%s on %s: %j is %s', (client, event, hook, id, words) => {
  const findings = check(client, event, hook).map((each) => ({ id: each.id, text: `${each.message} ${each.fix}` }));
  expect(findings).toEqual([{ id, text: expect.stringMatching(words) }]);
});

test.each([
  ['gemini', 'BeforeTool', reply({ decision: 'deny', reason: 'No' })],
  ['gemini', 'BeforeTool', { matcher: 'write_file|replace', command: './a.sh', timeout: 5000 }],
  ['codex', 'PreToolUse', { type: 'mcp_tool', command: undefined, server: 'a', tool: 'b' }],
  ['codex', 'PreModelRequest', 'true'],
  ['codex', 'PostModelRequest', 'true'],
  ['claude', 'StopFailure', { matcher: 'model_not_found' }],
  ['claude', 'Notification', { matcher: 'agent_needs_input' }],
  ['claude', 'PostToolUse', { asyncRewake: true, rewakeMessage: 'Look:' }],
])('%s on %s: %j is sound', (client, event, hook) => {
  expect(check(client, event, hook)).toEqual([]);
});
