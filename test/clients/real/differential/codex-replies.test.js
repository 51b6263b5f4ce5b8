import { describe } from 'vitest';
import { codexDefinitions } from '../../definitions.js';
import { compareCalls, compareSessions, sessionsOf } from './harness.js';
import { alone, combined, EXIT_2, fieldReplies, oddEndings, prints, randomRows, specific } from './replies.js';

const { replies } = codexDefinitions();
const BLOCK = { decision: 'block', reason: 'reason_ROW_HOOK' };

function endingsOf(event, block, more = []) {
  const fields = [...fieldReplies(event, replies[event].top, replies[event].specific), ...more];
  return [...fields.map(prints), ...fields.map((reply) => prints(combined(block, reply))), ...oddEndings(block)];
}

const toolRows = (endings, block, count) => [
  ...endings.map(alone),
  ...randomRows([...endings, ...Array(10).fill(prints(block))], count),
];

const deny = specific('PreToolUse', { permissionDecision: 'deny', permissionDecisionReason: 'reason_ROW_HOOK' });
const rewrite = specific('PreToolUse', {
  permissionDecision: 'allow',
  updatedInput: { command: 'touch other_ROW_HOOK' },
});
const beforeTool = endingsOf('PreToolUse', deny, [
  BLOCK,
  rewrite,
  combined(BLOCK, specific('PreToolUse', { additionalContext: 'context_ROW_HOOK' })),
]);
compareCalls('codex', 'PreToolUse', [
  ...toolRows(beforeTool, deny, 20),
  { endings: [prints(rewrite), prints(rewrite)] },
]);
compareCalls('codex', 'PostToolUse', toolRows(endingsOf('PostToolUse', BLOCK), BLOCK, 10));

describe.each(['SessionStart', 'UserPromptSubmit', 'Stop'])('%s', (event) => {
  const nulls = prints({ ...(event !== 'SessionStart' && BLOCK), systemMessage: null, stopReason: null });
  const rows = [{ endings: [nulls, prints('text_ROW_HOOK')] }, { endings: [prints({ future: 1 }), EXIT_2] }];
  compareSessions(
    'codex',
    sessionsOf(event, [...rows, ...randomRows(endingsOf(event, event === 'SessionStart' ? {} : BLOCK), 4)], {
      script: [],
    }),
  );
});
