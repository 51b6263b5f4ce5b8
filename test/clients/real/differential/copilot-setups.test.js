// How Copilot CLI finds, matches and runs hooks, from its own files and from Claude Code's.
import { join } from 'node:path';
import { describe } from 'vitest';
import { DRIVERS } from '../../clients.js';
import { bodyOf, compareSessions } from './harness.js';
import { prints } from './replies.js';

const { shell, write } = DRIVERS.copilot;
const each = (matchers) => matchers.map((matcher) => ({ matcher, body: 'true' }));
const onAll = (events) => Object.fromEntries(events.map((event) => [event, ['true']]));
const DENY = bodyOf(prints({ permissionDecision: 'deny', permissionDecisionReason: 'reason_ROW_HOOK' }));
const SERVER = { command: process.execPath, args: [join(import.meta.dirname, '../../mcp-support-server.mjs')] };
const FILES = { '~/.copilot/mcp-config.json': { mcpServers: { support: { type: 'local', ...SERVER, tools: ['*'] } } } };
const FORMS = [
  ...['*', 'Bash', 'bash', ' Bash ', 'Bas', 'Bas.', 'bas.', 'Read,Bash', 'bash|Read', 'bash|x.*'],
  ...['Write', 'create', 'Edit', 'apply_patch', 'apply_.*', 'Task', 'mcp__support__.*', 'support-.*', 'support/.*'],
];
const MATCHED = { PreToolUse: each(FORMS), PostToolUse: each(['Bash', 'Write']), PermissionRequest: each(FORMS) };

const everyKindOfCall = (box) => [
  shell('exit 3'),
  write(box.path('made_r001'), 'x'),
  { name: 'view', input: { path: box.path('missing') } },
  { name: 'support-get_customer', input: { customer_id: 'C-1' } },
  { name: 'task', input: { description: 'Work', prompt: 'Work.', agent_type: 'task', name: 'helper', mode: 'sync' } },
  shell('echo inner'),
];

const ROWS = {
  'every event, and every form of matcher': {
    hooks: {
      ...onAll(['UserPromptSubmit', 'SubagentStart', 'SubagentStop', 'Stop', 'SessionEnd']),
      ...MATCHED,
      SessionStart: each(['startup', 'compact']),
      PostToolUseFailure: each(['Read', 'Bash']),
    },
    files: FILES,
    script: everyKindOfCall,
    natively: ['ran SessionStart-1', 'ran PostToolUseFailure-1', 'ran SubagentStop-0', 'ran PreToolUse-17'],
  },
  'a patch of two files': {
    hooks: MATCHED,
    script: [
      {
        name: 'apply_patch',
        input: '*** Begin Patch\n*** Add File: made_1\n+a\n*** Add File: made_2\n+b\n*** End Patch\n',
      },
    ],
    options: { env: { COPILOT_MODEL: 'gpt-5.4' } },
    natively: ['ran PreToolUse-13', 'file made_2'],
  },
  'identical calls in one message': {
    hooks: { PreToolUse: each(['Bash', undefined, 'Bash|Edit']), PostToolUse: each(['Bash', undefined]) },
    script: [[shell('true'), shell('true'), shell('true')]],
  },
  'a denial, which skips the later hooks': {
    hooks: { PreToolUse: ['true', { matcher: 'Bash', body: DENY }, 'touch other_r001'] },
    natively: ['told reason_r001_0'],
  },
  'a refused permission, and then another hook': {
    hooks: {
      PermissionRequest: [
        { matcher: 'Bash', body: bodyOf(prints({ behavior: 'deny', message: 'reason_ROW_HOOK' })) },
        'true',
      ],
    },
    natively: ['told reason_r001_0'],
  },
  'a timeout, and a missing script': {
    hooks: { PreToolUse: [{ timeout: 1, body: `sleep 3; ${DENY}` }], Stop: ['./missing.sh'] },
    natively: ['file made_r001'],
  },
  "fields that only Claude Code's client heeds": {
    hooks: {
      PreToolUse: [
        { if: 'Bash(git *)', body: 'true' },
        { async: true, body: DENY },
      ],
    },
    natively: ['ran PreToolUse-0', 'told reason_r001_0'],
  },
  compaction: {
    hooks: { PreCompact: each(['auto', 'manual']), SessionStart: ['true'] },
    script: [{ ...shell('true'), inputTokens: 125_000 }, shell('true 2')],
    natively: ['ran PreCompact-0'],
  },
};

describe.each(['copilot', 'claude'])('from the file of %s', (owner) => {
  const isLeft = (name) => owner === 'copilot' && name.startsWith('fields');
  const rows = Object.entries(ROWS).map(([name, row]) => [name, { ...row, owner, isLeftInPlace: isLeft(name) }]);
  compareSessions('copilot', Object.fromEntries(rows));
});

const SEVERAL_FILES = {
  hooks: { Stop: ['true'] },
  otherHooks: {
    '.github/hooks/more.json': { PreToolUse: ['true'] },
    '.github/copilot/settings.json': { PostToolUse: ['true'] },
    '.claude/settings.json': { UserPromptSubmit: ['true'], Stop: ['true'] },
    '~/.copilot/hooks/mine.json': { SessionStart: ['true'], Stop: ['true'] },
  },
  inits: [[], ['--user']],
  natively: ['ran PostToolUse-0', 'ran SessionStart-0', 'ran UserPromptSubmit-0'],
};

compareSessions('copilot', {
  'events under their camelCase names': {
    hooks: {
      ...onAll(['sessionStart', 'userPromptSubmitted', 'postToolUse', 'postToolUseFailure', 'agentStop', 'sessionEnd']),
      preToolUse: each(['bash', 'bas.', 'Bash', 'view|create']),
      permissionRequest: each(['bash']),
    },
    files: FILES,
    script: everyKindOfCall,
    natively: ['ran preToolUse-1', 'ran agentStop-0'],
  },
  'entries that it drops': {
    hooks: { preToolUse: each(['*']), PreToolUse: each(['', '(', 'Bash']) },
    isLeftInPlace: true,
  },
  'a folder and variables of its own, and one command twice': {
    hooks: {
      PreToolUse: [{ cwd: 'hooks', env: { MINE: 'mine' }, body: 'touch "../other_${MINE}_${PWD##*/}"' }],
      Stop: ['true', { script: 0 }],
    },
    natively: ['file other_mine_hooks'],
  },
  "several hook files, its settings, Claude Code's and the user's": { ...SEVERAL_FILES, clientFlags: [] },
  'those files, when init is asked for both clients': {
    ...SEVERAL_FILES,
    inits: [['claude'], ['--user']],
  },
});
