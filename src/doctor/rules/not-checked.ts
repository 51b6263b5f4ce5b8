import { findBaseline } from '../../baseline/find.js';
import { isEjected } from '../../store/ejection.js';
import { describeError } from '../../support/errors.js';
import { displayPath } from '../../support/paths.js';
import { someOf } from '../../support/text.js';
import { setupFindings } from '../analysis/client-checks.js';
import { otherAgentsFiles } from '../analysis/other-agents.js';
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

function otherAgents({ scope, disk, atSessionStart }: RuleContext): RuleFinding[] {
  return (atSessionStart ? [] : otherAgentsFiles(scope, disk)).map(({ agent, files }) => ({
    severity: 'info',
    message: `The hooks in ${someOf(
      files.map((file) => displayPath(file)),
      5,
    )} were not checked, because hookctl does not read those of ${agent}.`,
    file: files[0],
  }));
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
  // Doctor could not check something. The message says what, and why.
  description: 'A check could not be made',
  check: (context) =>
    [ejectedBaseline, skippedByClients, skippedByRules, otherAgents, failedRules, unreadFiles].flatMap((part) =>
      part(context),
    ),
});
