// Doctor says that Copilot CLI discards a file exactly when it does.
import { expect, test } from 'vitest';
import { hooksOf, SETTINGS, sandbox } from '../../../support/sandbox.js';
import { copilot } from '../../clients.js';

const HOOK_FILE = '.github/hooks/mine.json';
const OWN_SETTINGS = '.github/copilot/settings.json';
const PROMPT = { type: 'prompt', prompt: 'Were the tests run?' };
const CANARY = hooksOf({ UserPromptSubmit: ['touch ran'] }).hooks;

const beside = (events, matcher) => ({ hooks: { ...CANARY, ...hooksOf(events, matcher).hooks } });
const marked = `\ufeff${JSON.stringify(beside({}))}`;
const trailing = JSON.stringify(beside({})).replace(/}$/, ',}');

test.each([
  ['a prompt hook on Stop', SETTINGS, beside({ Stop: [PROMPT] }), true],
  ['a prompt hook on Stop', OWN_SETTINGS, beside({ Stop: [PROMPT] }), true],
  ['a prompt hook on Stop', HOOK_FILE, beside({ Stop: [PROMPT] }), false],
  ['a prompt hook on SessionStart', SETTINGS, beside({ SessionStart: [PROMPT] }), false],
  ['a prompt hook on an event that it lacks', SETTINGS, beside({ TaskCompleted: [PROMPT] }), false],
  ['an agent hook', '.claude/settings.local.json', beside({ Stop: [{ ...PROMPT, type: 'agent' }] }), true],
  ['plain http before a call', SETTINGS, beside({ PreToolUse: [{ type: 'http', url: 'http://localhost:1' }] }), true],
  ['an empty matcher on Notification', SETTINGS, beside({ Notification: ['true'] }, ''), true],
  ['an empty matcher on Stop', SETTINGS, beside({ Stop: ['true'] }, ''), false],
  ['a matcher that is no regex', SETTINGS, beside({ PreToolUse: ['true'] }, '('), false],
  ['a timeout of 0', SETTINGS, beside({ Stop: [{ command: 'true', timeout: 0 }] }), true],
  ["Claude Code's fields", SETTINGS, beside({ Stop: [{ command: 'true', async: true, once: true }] }), false],
  ['a command in place of an entry', OWN_SETTINGS, { hooks: { ...CANARY, Stop: ['true'] } }, true],
  ['a command in place of an entry', HOOK_FILE, { hooks: { ...CANARY, Stop: ['true'] } }, false],
  [
    'a list as a matcher',
    OWN_SETTINGS,
    { hooks: { ...CANARY, PreToolUse: [{ bash: 'true', matcher: ['Bash'] }] } },
    true,
  ],
  ['an entry in place of a list', OWN_SETTINGS, { hooks: { ...CANARY, Stop: { bash: 'true' } } }, false],
  ['version 2', HOOK_FILE, { version: 2, ...beside({}) }, true],
  ['a byte order mark', SETTINGS, marked, true],
  ['a byte order mark', HOOK_FILE, marked, true],
  ['a byte order mark', '~/.copilot/settings.json', marked, false],
  ['a trailing comma', '~/.copilot/settings.json', trailing, false],
  ['a trailing comma', OWN_SETTINGS, trailing, true],
])('%s in %s', async (_, file, content, isDiscarded) => {
  const box = sandbox({ [file]: content });
  await copilot(box);
  const isReported = box.findings().some(({ id, message }) => id.startsWith('file-') && message.includes('Copilot'));
  expect({ isDiscarded: !box.exists('ran'), isReported }).toEqual({ isDiscarded, isReported: isDiscarded });
});

test.each([
  [SETTINGS, true],
  [OWN_SETTINGS, true],
  [HOOK_FILE, false],
])('disableAllHooks in %s', async (file, isOff) => {
  const hooks = { canary: { on: 'UserPromptSubmit', run: 'touch ran' } };
  const box = sandbox({ [file]: { disableAllHooks: true } }).apply({ clients: { copilot: {} }, hooks });
  await copilot(box);
  const isReported = box.findings().some(({ id, message }) => id === 'hooks-disabled' && message.includes('Copilot'));
  expect({ isOff: !box.exists('ran'), isReported }).toEqual({ isOff, isReported: isOff });
});
