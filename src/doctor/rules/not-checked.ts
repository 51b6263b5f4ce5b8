import { findBaseline } from '../../baseline/find.js';
import { isEjected } from '../../store/ejection.js';
import { describeError } from '../../support/errors.js';
import { setupFindings } from '../analysis/client-checks.js';
import { hookctl } from '../commands.js';
import { defineRule, type RuleContext, type RuleFinding } from '../rule.js';

function skippedByRules({ skipped }: RuleContext): RuleFinding[] {
  // Rules that wait for another program end in no fixed order.
  return skipped
    .toSorted((a, b) => a.subject.localeCompare(b.subject))
    .map(({ subject, reason, ...rest }) => ({ ...rest, message: `${subject} was not checked, because ${reason}.` }));
}

const skippedByClients = (context: RuleContext) =>
  context.atSessionStart || context.ci ? [] : setupFindings('not-checked', context);

function ejectedBaseline({ scope, ci }: RuleContext): RuleFinding[] {
  const file = !ci && isEjected(scope) && findBaseline(scope);
  if (!file) return [];
  const fix = `To use it again, run ${hookctl(scope, 'apply')}.`;
  return [{ severity: 'info', message: 'This baseline was ejected, so it was not checked.', fix, file }];
}

function failedRules({ failures }: RuleContext): RuleFinding[] {
  return failures.map(({ ruleId, error }) => ({
    severity: 'warning',
    message: `Doctor could not check ${ruleId}: ${describeError(error)}`,
  }));
}

function unreadFiles({ disk }: RuleContext): RuleFinding[] {
  return [...disk.unread].map(([file, why]) => ({
    severity: 'warning',
    message: `Doctor could not read ${why}`,
    file,
  }));
}

/** The runner calls this rule last, when the other rules have recorded all that they skipped. */
export const notChecked = defineRule({
  id: 'not-checked',
  description: 'A check could not be made',
  check: (context) =>
    [ejectedBaseline, skippedByClients, skippedByRules, failedRules, unreadFiles].flatMap((part) => part(context)),
});
