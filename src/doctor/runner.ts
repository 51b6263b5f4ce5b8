import type { Severity } from '../clients/types/diagnostics.js';
import { scopesOf, vendorFolder } from '../store/scope.js';
import { isExpected } from '../support/errors.js';
import { groupBy } from '../support/json.js';
import { join } from '../support/path.js';
import { isInside } from '../support/paths.js';
import { maskText } from '../support/secrets.js';
import { hasCommand, hookctl, maskProse } from './commands.js';
import type { Finding } from './finding.js';
import { ownedBy } from './fix.js';
import type { FoundHook } from './hooks.js';
import { isIgnored } from './ignored.js';
import type { Cause, Rule, RuleContext, RuleFinding } from './rule.js';
import type { FindingId } from './rules/index.js';
import { notChecked } from './rules/not-checked.js';

const SEVERITIES: Severity[] = ['error', 'warning', 'info'];

/** An edit of a vendored file would break its digest, and the next `vendor` would undo it. */
function towardsSource(finding: RuleFinding, { scope }: RuleContext): RuleFinding {
  const { file, repair, fix = '' } = finding;
  const holder = scopesOf(scope).find((each) =>
    isInside(join(vendorFolder(each), 'layers'), repair?.file ?? file ?? '/'),
  );
  if (!holder) return finding;
  const advice = `This is a vendored copy, so change the layer at its source, and run ${hookctl(holder, 'vendor')}.`;
  return { ...finding, repair: undefined, fix: hasCommand(fix) ? advice : `${fix} ${advice}`.trim() };
}

async function runRule({ id, check }: Rule<FindingId>, context: RuleContext): Promise<Finding[]> {
  try {
    const findings = await check(context);
    return findings
      .map((finding) => (id.startsWith('vendor-') ? finding : towardsSource(finding, context)))
      .map((finding) => ({
        ...finding,
        id,
        repair: finding.repair && !context.layer ? ownedBy(context.scope, finding.repair) : undefined,
      }));
  } catch (error) {
    // A parser's stack overflows on code that is nested deeply enough.
    if (!isExpected(error) && !(error instanceof RangeError)) throw error;
    context.failures.push({ ruleId: id, error });
    return [];
  }
}

export const findingKey = ({ id, file, line, message }: Finding) => [id, file, line, message].join();

export const byGravity = (a: Finding, b: Finding) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);

export const byUrgency = (a: Finding, b: Finding) =>
  byGravity(a, b) || Number(a.isConditional ?? false) - Number(b.isConditional ?? false);

/** `hooks` are those with the finding's id. */
function causeOf({ message, cause }: Finding, hooks: readonly FoundHook[] = []): Cause {
  const rest = ({ name }: FoundHook) => name.slice(1);
  const hook = hooks.find((each) => message.includes(rest(each)));
  return { key: hook ? message.replace(rest(hook), '') : message, label: hook?.label, ...cause };
}

/** A fault of a hook on several events or clients is reported once. */
function distinct(findings: readonly Finding[]): Finding[] {
  return [...new Map(findings.map((finding) => [findingKey(finding), finding])).values()];
}

/** Each finding once, most severe first and then in the rules' order, without those that a baseline ignores. */
export async function runRules(
  rules: readonly Rule<FindingId>[],
  given: Omit<RuleContext, 'ruleIds' | 'skipped' | 'failures'>,
): Promise<Finding[]> {
  const context: RuleContext = { ...given, ruleIds: rules.map(({ id }) => id), skipped: [], failures: [] };
  // `not-checked` reports on the other rules, so it waits for them.
  const others = rules.filter((rule) => rule !== notChecked && !((context.ci || context.layer) && rule.onThisMachine));
  const found = await Promise.all(others.map((rule) => runRule(rule, context)));
  const unchecked = await runRule(notChecked, context);
  const hooks = groupBy(context.hooks, ({ id }): string | undefined => id);
  return distinct([...found.flat(), ...unchecked])
    .filter((finding) => !isIgnored(finding, context) && !(context.ci && finding.onThisMachine))
    .map((finding) => ({
      ...finding,
      cause: causeOf(finding, hooks.get(finding.hook)),
      message: maskText(finding.message),
      fix: finding.fix && maskProse(finding.fix),
    }))
    .sort(byUrgency);
}
