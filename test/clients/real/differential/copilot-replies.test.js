// Each row is tried on hooks from Copilot CLI's own file, and on those that it takes from Claude Code's.
import { describe } from 'vitest';
import { compareCalls, compareSessions, sessionsOf } from './harness.js';
import { alone, combined, fieldReplies, oddEndings, prints, randomRows, specific } from './replies.js';

// The package has no definitions of its replies. These are the fields of its hooks reference, and Claude Code's.
const COMMON = {
  additionalContext: ['string'],
  systemMessage: ['string'],
  continue: ['boolean'],
  decision: ['"block"'],
};
const DECISION = {
  permissionDecision: ['"allow"', '"deny"', '"ask"', '"defer"'],
  permissionDecisionReason: ['string'],
};
const DENY = { permissionDecision: 'deny', permissionDecisionReason: 'reason_ROW_HOOK' };
const BLOCK = { decision: 'block', reason: 'reason_ROW_HOOK' };
const CONTEXT = { additionalContext: 'context_ROW_HOOK' };
const OTHER_CALL = { command: 'touch other_ROW_HOOK', description: 'Other' };
const OTHER_RESULT = { resultType: 'success', textResultForLlm: 'output_ROW_HOOK' };

function rowsOf(replies, block, count) {
  const endings = [...replies.map(prints), ...oddEndings(block)];
  const likely = replies.slice(-5).map(prints);
  return [...endings.map(alone), ...randomRows([...endings, ...likely, ...likely, ...likely], count)];
}

const BEFORE = [
  ...fieldReplies('PreToolUse', { ...COMMON, ...DECISION }, { ...DECISION, additionalContext: ['string'] }),
  combined(DENY, specific('PreToolUse', { permissionDecision: 'allow' })),
  BLOCK,
  DENY,
  CONTEXT,
  { modifiedArgs: OTHER_CALL },
  specific('PreToolUse', { updatedInput: OTHER_CALL }),
  specific('PreToolUse', DENY),
];
const AFTER = [
  ...fieldReplies('PostToolUse', COMMON, { additionalContext: ['string'] }),
  BLOCK,
  CONTEXT,
  { modifiedResult: OTHER_RESULT },
  { ...CONTEXT, modifiedResult: OTHER_RESULT },
  { ...CONTEXT, ...BLOCK },
];
const REQUEST = [{ behavior: 'allow' }, { behavior: 'maybe' }, { behavior: 'deny', message: 'reason_ROW_HOOK' }];
const PLAIN = [prints(BLOCK), prints(CONTEXT), { stderr: 'reason_ROW_HOOK', code: 2 }];

describe.each(['copilot', 'claude'])('from the file of %s', (owner) => {
  const owned = (rows) => rows.map((row) => ({ ...row, owner }));
  compareCalls('copilot', 'PreToolUse', owned(rowsOf(BEFORE, DENY, 10)), { owner });
  compareCalls('copilot', 'PostToolUse', owned(rowsOf(AFTER, BLOCK, 8)), { owner, matcher: 'Bash' });
  compareCalls('copilot', 'PermissionRequest', owned([...REQUEST.map(prints), { code: 1 }, { code: 2 }].map(alone)), {
    owner,
  });

  describe.each(['SessionStart', 'UserPromptSubmit', 'Stop'])('%s', (event) => {
    compareSessions(
      'copilot',
      sessionsOf(event, [...PLAIN.map(alone), { endings: PLAIN.slice(0, 2) }], { owner, script: [] }),
    );
  });
});
