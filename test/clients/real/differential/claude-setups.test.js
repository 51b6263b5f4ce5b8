// How Claude Code finds, matches and runs hooks, apart from what they reply.
import { describe } from 'vitest';
import { programOf, runs } from '../../clients.js';
import { claudeDefinitions } from '../../definitions.js';
import { bodyOf, compareSessions } from './harness.js';
import { EXIT_2, prints, specific } from './replies.js';

const { events, aliases } = claudeDefinitions();
const DENY = bodyOf(prints({ decision: 'block', reason: 'reason_ROW_HOOK' }));
const BLOCKS = bodyOf(EXIT_2);
const TOLD = ['told reason_r001_0'];
const MADE = ['file made_r001'];
const context = (event, hook, length = 0) =>
  bodyOf(prints(specific(event, { additionalContext: `${'. '.repeat(length / 2)}context_ROW_HOOK` })), 'r001', hook);
const waitFor = (file) => runs(`for i in $(seq 100); do [ -e ${file} ] && break; sleep 0.1; done; sleep 0.5`);
const SKILL = {
  '.claude/skills/check/SKILL.md': '---\ndescription: Checks\nallowed-tools: Bash\n---\n!`touch made_r001`\n',
};
const LOCAL = '.claude/settings.local.json';
const USER = '~/.claude/settings.json';

describe('events', () => {
  // A WorktreeCreate hook replaces the making of the worktree.
  const everywhere = Object.fromEntries(
    events.filter((event) => event !== 'WorktreeCreate').map((event) => [event, ['true']]),
  );
  const ran = (...names) => names.map((event) => `ran ${event}-0`);
  const agent = {
    description: 'Look',
    prompt: 'Look around',
    subagent_type: 'general-purpose',
    run_in_background: false,
  };
  compareSessions('claude', {
    'a session with calls that succeed and fail, a subagent, a task and a change of folder': {
      hooks: everywhere,
      files: { 'CLAUDE.md': 'Be brief.', 'sub/file': '' },
      options: { args: ['--init'], allow: 'Bash,Agent,TaskCreate,TaskUpdate', env: { CLAUDE_CODE_ENABLE_TASKS: '1' } },
      script: [runs('exit 3'), { tool: 'Agent', input: agent, script: ['Seen.'] }, runs('cd sub'), runs('sleep 1')],
      natively: ran(
        'Setup',
        'SessionStart',
        'InstructionsLoaded',
        'PostToolUseFailure',
        'PostToolBatch',
        'SubagentStart',
        'SubagentStop',
        'CwdChanged',
        'Stop',
        'SessionEnd',
      ),
    },
    'a typed skill with a command in it': {
      hooks: everywhere,
      files: SKILL,
      options: { prompt: '/check' },
      script: [],
      natively: [...ran('UserPromptExpansion', 'PreSkillShellCommand'), ...MADE],
    },

    'a worktree': {
      hooks: { WorktreeCreate: ['mkdir -p "$ROOT/other_r001"; echo "$ROOT/other_r001"'] },
      prepare: (box) => box.git('init', '-q'),
      options: { args: ['--worktree', 'work'] },
      script: [],
      natively: ['file other_r001'],
    },
    ...Object.fromEntries(
      ['PostToolBatch', 'PostToolUseFailure'].flatMap((event) =>
        Object.entries({ 'exit 2': BLOCKS, context: context(event, 0) }).map(([name, body]) => [
          `${name} on ${event}`,
          { hooks: { [event]: [body, DENY] }, script: [runs('exit 3')] },
        ]),
      ),
    ),
    'a blocked skill': {
      hooks: { UserPromptExpansion: [BLOCKS, context('UserPromptExpansion', 1)] },
      files: SKILL,
      options: { prompt: '/check' },
      natively: ['requests 0'],
    },
  });
});

describe('matchers', () => {
  const FORMS = [
    '',
    '*',
    'Bash',
    'bash',
    'Bas',
    'Bash|Write',
    'Write, Bash',
    'Bash Write',
    'as.',
    '^Wri',
    'B*',
    '^(?!Bash$)',
    'Edit|mcp__.*',
    '^Task$',
  ];
  const calls = (box) => [
    runs('true'),
    { tool: 'Write', input: { file_path: box.path('made_r001'), content: 'x' } },
    { tool: 'TaskStop', input: { task_id: 'none' } },
    {
      tool: 'Agent',
      input: { description: 'Look', prompt: 'Look around', run_in_background: false },
      script: ['Seen.'],
    },
  ];
  const each = (matchers) => matchers.map((matcher) => ({ matcher, body: 'true' }));
  compareSessions('claude', {
    'every form, and every alias': {
      hooks: { PreToolUse: each([...FORMS, ...Object.keys(aliases)]) },
      script: calls,
      options: { allow: 'Bash,Write,Agent' },
    },
    'forms that match nothing': { hooks: { PreToolUse: each(['(?i)bash', '**', 'Bash']) }, isLeftInPlace: true },
    'on other events': {
      hooks: {
        SessionStart: each(['startup', 'resume|clear', 'start.*', 'start']),
        UserPromptSubmit: each(['Bash']),
        Stop: each(['x']),
        SessionEnd: each(['other', 'clear']),
      },
    },
  });
});

describe('handler fields', () => {
  const twice = (first, second, body) => ({
    PreToolUse: [
      { matcher: 'Bash|Write', body, ...first },
      { matcher: 'Bash|Edit', script: 0, ...second },
    ],
  });
  const bothTools = (box) => [
    runs('touch made_r001'),
    { tool: 'Write', input: { file_path: box.path('made_r002'), content: 'x' } },
  ];
  const both = { script: bothTools, options: { allow: 'Bash,Write' } };
  compareSessions('claude', {
    'onFailure on a crash, a timeout and a void reply': {
      hooks: {
        PreToolUse: [
          {
            onFailure: 'block',
            timeout: 1,
            body: `case $input in *r001*) exit 1 ;; *r002*) sleep 5 ;; *r003*) echo '{"continue":7}' ;; esac`,
          },
          { onFailure: 'continue', body: 'exit 1' },
        ],
      },
      script: [1, 2, 3, 4].map((row) => runs(`touch made_r00${row}`)),
      natively: ['file made_r004'],
    },
    'onFailure on a prompt': {
      hooks: { UserPromptSubmit: [{ onFailure: 'block', body: 'exit 1' }] },
      natively: ['requests 0'],
    },
    'onFailure on Stop': { hooks: { Stop: [{ onFailure: 'block', body: 'exit 1' }] }, natively: ['requests 2'] },
    'onFailure on a permission request': {
      hooks: { PermissionRequest: [{ onFailure: 'block', body: 'exit 1' }] },
      options: { allow: '' },
    },
    "onFailure on a skill's command": {
      hooks: { PreSkillShellCommand: [{ onFailure: 'block', body: 'exit 1' }] },
      files: SKILL,
      options: { prompt: '/check' },
      script: [],
    },
    'a timeout after a denial': { hooks: { PreToolUse: [{ timeout: 1, body: `(${DENY}); sleep 5` }] }, natively: MADE },
    'once, shell and statusMessage': {
      hooks: { PreToolUse: [{ once: true, shell: 'bash', statusMessage: 'Checking', body: 'true' }] },
      ...both,
    },
    'if and args': {
      hooks: {
        PreToolUse: [
          { if: 'Bash(touch made_r002)', body: BLOCKS },
          { args: ['$HOME', '${CLAUDE_PROJECT_DIR}'], body: '[ "$1 $2" = "\\$HOME $ROOT" ] && touch other_r001' },
        ],
      },
      script: [runs('touch made_r001'), runs('touch made_r002')],
      natively: [...MADE, ...TOLD, 'file other_r001'],
    },
    async: {
      hooks: { PreToolUse: [{ async: true, matcher: 'Bash', body: `touch other_r001; ${context('PreToolUse', 0)}` }] },
      script: [waitFor('other_r001')],
      natively: ['told context_r001_0'],
    },
    asyncRewake: {
      hooks: {
        Stop: [
          {
            asyncRewake: true,
            rewakeMessage: 'text_r001_0',
            body: `[ -e other_r001 ] && exit; touch other_r001; ${BLOCKS}`,
          },
        ],
      },
      script: [],
      natively: TOLD,
    },
    'a field that is newer than hookctl': {
      hooks: { PreToolUse: [{ future: 1, body: BLOCKS }] },
      isLeftInPlace: true,
      natively: TOLD,
    },
    'one command twice, the second failing closed': {
      hooks: twice({}, { timeout: 30, onFailure: 'block' }, 'exit 1'),
      ...both,
      natively: ['file made_r002'],
    },
    'one command twice, the first failing closed': {
      hooks: twice({ onFailure: 'block' }, {}, 'exit 1'),
      ...both,
      natively: MADE,
    },
    'one command twice, under regexes': {
      hooks: twice({ matcher: '.*' }, { matcher: '^Ba', onFailure: 'block' }, 'exit 1'),
      ...both,
      natively: ['file made_r002'],
    },
    'a setting that may be false': {
      hooks: { PreToolUse: [BLOCKS] },
      settings: { attribution: false },
      natively: TOLD,
    },
  });
});

describe('one command in two files', () => {
  const hooks = { SessionStart: ['true'], PreToolUse: [{ matcher: 'Bash', body: 'true' }], Stop: ['true'] };
  compareSessions('claude', {
    "the project's and the local one": { hooks, otherHooks: { [LOCAL]: hooks } },
    "the project's and the user's": { hooks, otherHooks: { [USER]: hooks } },
    'both under hookctl': { hooks, otherHooks: { [USER]: hooks }, inits: [[], ['--user']] },
    "only the user's under hookctl": { hooks, otherHooks: { [USER]: hooks }, inits: [['--user']], isLeftInPlace: true },
    'where the other is not loaded': {
      hooks,
      otherHooks: { [USER]: hooks },
      isOtherIdle: true,
      options: { args: ['--setting-sources', 'project'] },
    },
    'where the other is void': {
      hooks,
      otherHooks: { [LOCAL]: { ...hooks, PermissionRequest: [{ body: 'true', timeout: 'soon' }] } },
      isOtherIdle: true,
    },
    'where the other has another matcher': {
      hooks,
      otherHooks: { [LOCAL]: { PreToolUse: [{ matcher: 'Edit' }] } },
      isOtherIdle: true,
    },
  });
});

describe('processes', () => {
  const long = (event, count) => ({ [event]: Array.from({ length: count }, (_, hook) => context(event, hook, 6000)) });
  const goesAsync = `echo '{"async":true}'; until [ -e made_r001 ]; do sleep 0.1; done; (${context('SessionStart', 0)}); touch other_r001`;
  compareSessions('claude', {
    'output that trails the exit': { hooks: { PreToolUse: [`exec > >(sleep 0.25; cat); ${DENY}`] }, natively: TOLD },
    'output that comes too late': { hooks: { PreToolUse: [`(sleep 3; ${DENY}) &`] }, natively: MADE },
    'a background child that prints': {
      hooks: { UserPromptSubmit: ['(sleep 1.5; echo busy; echo busy >&2; touch other_r001) &'] },
      script: [waitFor('other_r001')],
      natively: ['file other_r001'],
    },
    'a hook that is killed after its reply': { hooks: { PreToolUse: [`(${DENY}); kill -9 $$`] }, natively: TOLD },
    'two hooks that overwrite the file of variables': {
      hooks: {
        SessionStart: [0, 1].map((hook) => `printf 'export V${hook}=variable_r001_${hook}' > "$CLAUDE_ENV_FILE"`),
      },
      script: [runs('echo $V0 $V1')],
      natively: ['told variable_r001_0', 'told variable_r001_1'],
    },
    'a hook that goes to the background': {
      hooks: { SessionStart: [goesAsync], PostToolUse: ['true'] },
      script: [runs('touch made_r001'), waitFor('other_r001'), runs('true')],
      natively: ['told context_r001_0'],
    },
    'the same, with no later event to carry its reply': {
      hooks: { SessionStart: [goesAsync] },
      script: [runs('touch made_r001'), waitFor('other_r001'), runs('true')],
      differs: { name: 'Late replies', lost: /^told context_/ },
    },
    'more time for SessionEnd': {
      hooks: { SessionEnd: ['sleep 3; touch other_r001', { timeout: 1, body: 'sleep 3; touch other_r002' }] },
      options: { env: { CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS: '10000' } },
      script: [],
      natively: ['file other_r001'],
    },
    'two long contexts at the start': {
      hooks: long('SessionStart', 2),
      script: [],
      natively: ['told context_r001_0', 'told context_r001_1'],
    },
    'four long contexts with a prompt': {
      hooks: long('UserPromptSubmit', 4),
      script: [],
      natively: ['told context_r001_3'],
    },
    'one context over the cap': {
      hooks: { SessionStart: [`echo context_r001_1; ${context('SessionStart', 0, 12_000)}`] },
      script: [],
      natively: ['told context_r001_1'],
    },
    'two long contexts after a call': {
      hooks: long('PostToolUse', 2),
      differs: { name: 'Much context', lost: /^told context_r001_1/ },
    },
    'the same, with a model that reads the rest': {
      hooks: { PostToolUse: long('PostToolUse', 2).PostToolUse.map((body) => ({ matcher: 'Bash', body })) },
      script: [
        runs('true'),
        ({ text }) => ({
          tool: 'Read',
          input: { file_path: /Read the rest now, in (\S+)/.exec(text)?.[1] ?? '/nowhere' },
        }),
      ],
      natively: ['told context_r001_1'],
    },
    'variables, folder and options for Node': {
      hooks: { PostToolUse: ['touch "$ROOT/other_${PWD##*/}_${NODE_OPTIONS#--}_${CLAUDE_PROJECT_DIR##*/}_$MINE"'] },
      files: { 'sub/file': '' },
      settings: { env: { MINE: 'mine' } },
      options: { env: { NODE_OPTIONS: '--no-warnings' } },
      script: [runs('cd sub')],
      natively: ['file other_sub_no-warnings_project_mine'],
    },
    "hookctl's own variables": {
      hooks: { Stop: ['for name in ${!HOOKCTL*}; do touch "other_$name"; done'] },
      script: [],
      differs: { name: 'Added variables', gained: /^file other_HOOKCTL_(CLIENT|WITHIN)$/ },
    },
    'a hook that starts a session, three levels deep': {
      hooks: {
        Stop: [
          `: \${ANTHROPIC_BASE_URL:?}; n=$((LEVEL + 1)); touch other_r00$n; [ $n = 3 ] || echo Go | LEVEL=$n '${programOf('claude')}' -p >&2`,
        ],
      },
      script: [],
      differs: { name: 'Endless nesting', lost: /^(file other_r003$|ran Stop-0 )/ },
    },
    'a hook that sees what a slower one before it has left': {
      hooks: { Stop: ['sleep 1; touch other_r001', '[ ! -e other_r001 ] || touch other_r002'] },
      script: [],
      inits: [['--ordered']],
      differs: { name: 'Order', gained: /^file other_r002$/ },
    },
    'a relative script, after a change of folder': {
      hooks: { Stop: ['true', { command: './mark.sh' }] },
      files: { 'mark.sh': '#!/bin/sh\ntouch "$CLAUDE_PROJECT_DIR/other_r001"\n', 'sub/file': '' },
      script: [runs('cd sub')],
      differs: { name: 'Relative scripts', gained: /^file other_r001$/ },
    },
    'a guard that prints 9 MB before it blocks': {
      hooks: { PreToolUse: [`yes | head -c 9000000; ${BLOCKS}`] },
    },
    "a guard that the user's settings hold too, with too short a timeout": {
      hooks: { PreToolUse: [{ body: `sleep 2; ${BLOCKS}`, timeout: 30 }] },
      otherHooks: { [USER]: { PreToolUse: [{ timeout: 1 }] } },
      natively: TOLD,
      differs: { name: 'Other settings', gained: /^ran PreToolUse-0/ },
    },
  });
});
