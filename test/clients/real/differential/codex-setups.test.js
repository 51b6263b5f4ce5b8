// How Codex finds, matches and runs hooks, apart from what they reply.
import { DRIVERS } from '../../clients.js';
import { codexDefinitions } from '../../definitions.js';
import { bodyOf, compareSessions } from './harness.js';
import { EXIT_2, prints, specific } from './replies.js';

const { shell, write } = DRIVERS.codex;
const BLOCKS = bodyOf(EXIT_2);
const TOLD = ['told reason_r001_0'];
const each = (matchers) => matchers.map((matcher) => ({ matcher, body: 'true' }));
const spawn = { namespace: 'multi_agent_v1', name: 'spawn_agent', input: { message: 'Look around' } };
const FORMS = [
  '',
  '*',
  'Bash',
  'bash',
  'Bas',
  'Bash|Edit',
  'as.',
  '(?i)^bash$',
  'Write',
  '^Edit$',
  'apply_patch',
  'Agent',
  '^Agent$',
  'spawn_agent',
  'spawn.agent',
];
const events = codexDefinitions().events;

compareSessions('codex', {
  'every event of a session': {
    hooks: Object.fromEntries(
      events.filter((event) => !event.endsWith('ModelRequest')).map((event) => [event, ['true']]),
    ),
    script: [shell('exit 3'), write('made_r001', 'x')],
    natively: ['ran SessionStart-0', 'ran PostToolUse-0', 'ran SessionEnd-0'],
  },
  'the events around a model request': {
    hooks: { PreModelRequest: ['true'], PostModelRequest: ['true'], Stop: ['true'] },
    isLeftInPlace: true,
  },
  'every form of matcher': {
    hooks: { PreToolUse: each(FORMS) },
    script: [shell('true'), write('made_r001', 'x')],
    natively: ['ran PreToolUse-7'],
  },
  'the matchers of a subagent call': {
    hooks: { PreToolUse: FORMS.map((matcher) => ({ matcher, body: BLOCKS })) },
    // Only the older models get the tool that `Agent` stands for.
    options: { args: ['-m', 'gpt-5.4'] },
    script: [spawn],
    natively: [`ran PreToolUse-${FORMS.indexOf('Agent')}`],
  },
  'matchers that only Codex can read': {
    hooks: { PreToolUse: each(['Bash,Edit', '[[:upper:]]ash', '\\ABash\\z', 'B(?=ash)', 'Bash']) },
    isLeftInPlace: true,
  },
  'matchers on other events': {
    hooks: {
      SessionStart: each(['startup', 'resume|clear', 'start.*', 'start']),
      UserPromptSubmit: each(['Bash']),
      Stop: each(['x']),
    },
  },
  'one command twice': { hooks: { PreToolUse: [{ matcher: 'Bash', body: 'true' }, { script: 0 }] } },
  onFailure: {
    hooks: {
      PreToolUse: [
        { onFailure: 'block', body: 'exit 1' },
        { onFailure: 'continue', body: 'exit 1' },
      ],
    },
    isLeftInPlace: true,
  },
  'a timeout after a denial': {
    hooks: { PreToolUse: [{ timeout: 1, body: `(${bodyOf(prints({ decision: 'block', reason: 'no' }))}); sleep 5` }] },
    natively: ['file made_r001'],
  },
  'async, statusMessage and a limit on context': {
    hooks: {
      PreToolUse: [
        { async: true, body: BLOCKS },
        { statusMessage: 'Checking', body: 'true' },
      ],
      SessionStart: [{ additionalContextLimit: 0, body: `printf '%30000s' context_r001_0 | tr ' ' .` }],
    },
    script: [shell('sleep 1; touch made_r001')],
    natively: ['file made_r001', 'told context_r001_0'],
  },
  'output that trails the exit': {
    hooks: { PreToolUse: [`(sleep 1.5; ${bodyOf(prints({ decision: 'block', reason: 'reason_ROW_HOOK' }))}) &`] },
    natively: TOLD,
  },
  'a first line that asks for the background': {
    hooks: { PreToolUse: [`echo '{"async":true}'; ${BLOCKS}`] },
    natively: TOLD,
  },
  'several hooks in the little time of SessionEnd': {
    hooks: { SessionEnd: [1, 2, 3].map((row) => ({ timeout: 3, body: `sleep 1.2; touch other_r00${row}` })) },
    script: [],
    natively: ['file other_r003'],
  },
  'a blocked patch': {
    hooks: { PreToolUse: [{ matcher: 'Write', body: BLOCKS }] },
    script: [write('made_r001', 'x')],
    natively: TOLD,
  },
  'a rewritten patch': {
    hooks: {
      PreToolUse: [
        bodyOf(
          prints(
            specific('PreToolUse', {
              permissionDecision: 'allow',
              updatedInput: { command: write('other_r001', 'x').input },
            }),
          ),
        ),
      ],
    },
    script: [write('made_r001', 'x')],
    natively: ['file other_r001'],
  },
  'a Stop hook that blocks twelve times': {
    hooks: { Stop: [`[ "$(ls "$ROOT/seen" | wc -l)" -gt 12 ] || { ${BLOCKS}; }`] },
    script: [],
    differs: { name: 'Endless Stop blocks', lost: /^(ran Stop|requests 13)/, gained: /^requests 9$/ },
  },
});
