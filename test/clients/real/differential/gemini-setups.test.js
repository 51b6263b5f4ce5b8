// How Gemini CLI finds, matches and runs hooks, and the replies of its own events.
import { DRIVERS } from '../../clients.js';
import { geminiDefinitions } from '../../definitions.js';
import { bodyOf, compareSessions } from './harness.js';
import { prints, specific } from './replies.js';

const { shell, write } = DRIVERS.gemini;
const { events, aliases } = geminiDefinitions();
const DENY = bodyOf(prints({ decision: 'deny', reason: 'reason_ROW_HOOK' }));
const each = (matchers) => matchers.map((matcher) => ({ matcher, body: 'true' }));
const says = (event, fields, hook = 0) => bodyOf(prints(specific(event, fields)), 'r001', hook);
const CONTEXTS = [0, 1].map((hook) => says('BeforeAgent', { additionalContext: 'context_ROW_HOOK' }, hook));
const inOrder = (bodies) => bodies.map((body, index) => ({ body, group: { sequential: index === 1 } }));
const FORMS = [
  '',
  '*',
  'run_shell_command',
  'shell',
  ' shell ',
  'Bash',
  '^write',
  'read_file|write_file',
  ...Object.entries(aliases).flat(),
];

compareSessions('gemini', {
  'every event, and every form of matcher': {
    hooks: {
      ...Object.fromEntries(events.map((event) => [event, ['true']])),
      BeforeTool: each(FORMS),
      SessionStart: each(['startup', 'startup|resume', 'start', '*']),
      BeforeAgent: each(['x']),
      SessionEnd: each(['exit', 'clear']),
    },
    script: [
      shell('exit 3'),
      write('made_r001', 'x'),
      { name: 'grep_search', input: { pattern: 'nothing-has-this', dir_path: 'docs' } },
    ],
    files: { 'docs/page': '' },
    natively: ['ran BeforeModel-0', 'ran PreCompress-0', 'ran AfterTool-0', 'ran SessionEnd-0'],
  },
  'hooks that start together': { hooks: { BeforeAgent: CONTEXTS }, script: [], natively: ['told context_r001_1'] },
  'sequential hooks': {
    hooks: {
      BeforeAgent: inOrder(CONTEXTS),
      BeforeTool: inOrder([says('BeforeTool', { tool_input: { command: 'touch other_r001' } }), 'true']),
    },
    natively: ['file other_r001'],
  },
  "one command twice, under one name and under two, and in the user's file": {
    hooks: {
      BeforeTool: [
        { matcher: 'shell', body: 'true' },
        { matcher: '^run', script: 0 },
      ],
      AfterTool: [
        { name: 'first', body: 'true' },
        { name: 'second', script: 0 },
      ],
      AfterAgent: ['true'],
    },
    otherHooks: { '~/.gemini/settings.json': { AfterAgent: ['true'] } },
  },
  'a timeout, variables, and output that trails the exit': {
    hooks: {
      BeforeTool: [
        { timeout: 1000, body: `(${DENY}); sleep 2` },
        { env: { MINE: 'mine' }, body: 'touch "other_${MINE}_${GEMINI_PROJECT_DIR##*/}"' },
      ],
      AfterTool: [`(sleep 1.5; ${says('AfterTool', { additionalContext: 'context_ROW_HOOK' })}) &`],
    },
    natively: ['file made_r001', 'file other_mine_project', 'told context_r001_0'],
  },
  'replies about the model': {
    hooks: {
      BeforeModel: [says('BeforeModel', { llm_request: { messages: [{ role: 'user', content: 'text_r001_0' }] } })],
      BeforeToolSelection: [says('BeforeToolSelection', { toolConfig: { mode: 'NONE' } })],
      AfterModel: [
        says('AfterModel', {
          llm_response: { candidates: [{ content: { role: 'model', parts: ['message_r001_0'] } }] },
        }),
      ],
    },
    script: [],
    natively: ['told text_r001_0', 'shown message_r001_0'],
  },
  'a retry with the context cleared': {
    hooks: {
      BeforeAgent: [`[[ $input == *reason_* ]] || { ${CONTEXTS[0]}; }`],
      AfterAgent: [
        `[[ $input == *'"stop_hook_active":true'* ]] || { ${bodyOf(prints({ decision: 'deny', reason: 'reason_ROW_HOOK', ...specific('AfterAgent', { clearContext: true }) }))}; }`,
      ],
    },
    script: [],
    natively: ['told reason_r001_0'],
  },
  'a turn that is ended before a call': {
    hooks: { BeforeTool: [bodyOf(prints({ continue: false, stopReason: 'enough' }))] },
    natively: ['requests 1'],
  },
  'a missing script before a call': { hooks: { BeforeTool: ['./missing.sh'] }, natively: ['requests 2'] },
  'a missing script on a prompt': {
    hooks: { BeforeAgent: ['./missing.sh'] },
    script: [],
    differs: { name: 'Missing script on Gemini CLI', lost: /^requests 0$/, gained: /^requests 1$/ },
  },
});
