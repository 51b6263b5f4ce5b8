import { describeExpectation } from '../../evidence/describe.js';
import type { RowCount } from '../../evidence/sqlite.js';
import type { Expectation } from '../../model/plan.js';
import { commandFor } from '../../store/scope.js';
import { evidenceKey } from '../../store/summary.js';
import { count } from '../../support/text.js';
import { declaredHooks } from '../context.js';
import { type FoundHook, stepOf } from '../hooks.js';
import { defineRule, type RuleContext, type RuleFinding } from '../rule.js';

function shortfall(expectation: Expectation, rows: RowCount | undefined): string {
  const what = describeExpectation(expectation);
  if (expectation.kind !== 'sqlite')
    return `without ${expectation.kind === 'file' ? 'writing' : 'printing any'} ${what}`;
  const { filled = 0, total = 0, lacks } = rows ?? {};
  const state = expectation.column ? `${filled} of ${count(total, 'row')} filled` : count(total, 'row');
  return `without adding to ${what} (${lacks ? `there is no such ${lacks}` : state})`;
}

function checkExpectation(hook: FoundHook, expectation: Expectation, context: RuleContext): RuleFinding[] {
  const { evidence, plan, scope } = context;
  const key = evidenceKey(hook.id, expectation.key);
  const { file, line } = plan?.baseline.locate(['hooks', hook.id, 'expect']) ?? hook.place();
  const place = { hook: hook.id, file, line };
  const rows = evidence.counts.get(key);
  if (rows && 'problem' in rows) {
    context.skipped.push({
      severity: 'warning',
      subject: `The output of hook "${hook.id}"`,
      reason: `${describeExpectation(expectation)} could not be counted: ${rows.problem}`,
      fix: 'Check the path under "sqlite".',
      ...place,
    });
    return [];
  }
  const { misses = 0, lastSeen } = evidence.summary.evidence[key] ?? {};
  if (misses < expectation.within) return [];
  const history = lastSeen ? `Its output was last seen on ${lastSeen.slice(0, 10)}.` : 'Its output has never appeared.';
  return [
    {
      severity: 'error',
      message: `${hook.name} ran ${count(misses, 'time')} ${shortfall(expectation, rows)}. ${history}`,
      fix: `See what it does with \`${commandFor(scope, `test ${hook.id}`)}\`. If it writes only now and then, raise "within".`,
      ...place,
    },
  ];
}

export const outputMissing = defineRule({
  id: 'output-missing',
  description: 'A hook runs, and its expected output does not appear',
  onThisMachine: true,
  check: (context) =>
    declaredHooks(context).flatMap((hook) =>
      (stepOf(hook)?.expect ?? []).flatMap((expectation) => checkExpectation(hook, expectation, context)),
    ),
});
