import { describe } from 'vitest';
import { claudeDefinitions } from '../../definitions.js';
import { compareCalls, compareSessions, sessionsOf } from './harness.js';
import {
  alone,
  combined,
  EXIT_2,
  endsTurn,
  fieldReplies,
  oddEndings,
  prints,
  randomRows,
  specific,
} from './replies.js';

const definitions = claudeDefinitions();
const BLOCK = { decision: 'block', reason: 'reason_ROW_HOOK' };
const repliesOf = (event, top = definitions.top) => fieldReplies(event, top, definitions.specific[event]);

/** Each field by itself and in a reply that blocks, every odd ending, and random neighbours. */
function toolRows(event, block, count) {
  const replies = repliesOf(event);
  const endings = [
    ...replies.map(prints),
    ...replies.map((reply) => prints(combined(block, reply))),
    ...oddEndings(block),
  ];
  const lasting = endings.filter((ending) => !endsTurn(ending));
  return [...lasting.map(alone), ...randomRows([...lasting, ...Array(10).fill(prints(block))], count)];
}

const deny = specific('PreToolUse', { permissionDecision: 'deny', permissionDecisionReason: 'reason_ROW_HOOK' });
compareCalls('claude', 'PreToolUse', toolRows('PreToolUse', deny, 30));
compareCalls('claude', 'PostToolUse', toolRows('PostToolUse', BLOCK, 15));

const answer = (decision) => prints(specific('PermissionRequest', { decision }));
const ANSWERS = [
  { behavior: 'allow' },
  { behavior: 'allow', updatedInput: { command: 'touch other_ROW_HOOK' } },
  { behavior: 'allow', updatedInput: null },
  { behavior: 'allow', updatedPermissions: [] },
  { behavior: 'allow', updatedPermissions: 7 },
  { behavior: 'allow', message: 7, future: 1 },
  { behavior: 'deny', message: 'reason_ROW_HOOK' },
  { behavior: 'deny', message: 'reason_ROW_HOOK', interrupt: false, updatedInput: 7 },
  { behavior: 'deny', message: null },
  { behavior: 'ask' },
  undefined,
].map(answer);
const PERMISSION_ENDINGS = [...ANSWERS, EXIT_2, prints(BLOCK), prints({ decision: 'approve' })];
compareCalls('claude', 'PermissionRequest', [...PERMISSION_ENDINGS.map(alone), ...randomRows(PERMISSION_ENDINGS, 10)], {
  options: { allow: '' },
});

describe('replies that end the turn', () => {
  const halt = prints({ continue: false, stopReason: 'reason_ROW_HOOK' });
  const defer = prints(specific('PreToolUse', { permissionDecision: 'defer' }));
  compareSessions(
    'claude',
    sessionsOf(
      'PreToolUse',
      [[halt], [halt, prints(deny)], [defer], [defer, prints(deny)]].map((endings) => ({ endings })),
    ),
  );
  compareSessions('claude', sessionsOf('PostToolUse', [{ endings: [prints(BLOCK), halt] }]));
  compareSessions(
    'claude',
    sessionsOf('PermissionRequest', [alone(answer({ behavior: 'deny', interrupt: true }))], { options: { allow: '' } }),
  );
});

describe.each([
  ['SessionStart', prints('context_ROW_HOOK')],
  ['UserPromptSubmit', EXIT_2],
  ['Stop', EXIT_2],
])('%s', (event, neighbour) => {
  const own = repliesOf(event, {}).map(prints);
  const all = [...own, ...repliesOf(event).map(prints), ...oddEndings(BLOCK), ...Array(8).fill(prints(BLOCK))];
  const isWrongKind = ({ stdout }) => Object.values(stdout.hookSpecificOutput ?? {}).includes(7);
  const beside = own.filter((ending) => !isWrongKind(ending)).map((ending) => ({ endings: [ending, neighbour] }));
  compareSessions('claude', sessionsOf(event, [...beside, ...randomRows(all, 5)], { script: [] }));
});
