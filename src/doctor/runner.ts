import type { Evidence } from '../evidence/counts.js';
import { describeError, isExpected } from '../support/errors.js';
import { expandPath, isInside } from '../support/paths.js';
import { maskText } from '../support/secrets.js';
import type { DoctorContext } from './context.js';
import type { Finding } from './finding.js';
import { isWithinScope } from './fix.js';

/** By what they look at, for the message when one cannot. */
export type Checks = Record<string, (context: DoctorContext, evidence: Evidence) => Finding[] | Promise<Finding[]>>;

const SEVERITIES = ['error', 'warning', 'info'];

function isIgnored({ id, file, hook }: Finding, { plans }: DoctorContext): boolean {
  return plans.some(({ baseline, scope }) =>
    baseline.value.doctor?.ignore?.some((entry) => {
      const path = entry.file && expandPath(entry.file, { base: scope.root, project: scope.root, session: '' });
      return entry.id === id && (!entry.hook || entry.hook === hook) && (!path || (file && isInside(path, file)));
    }),
  );
}

const notChecked = (message: string, file?: string): Finding => ({
  id: 'not-checked',
  severity: 'warning',
  message,
  file,
});

/** Each finding once, gravest first, without those that a baseline ignores. */
export async function runChecks(checks: Checks, context: DoctorContext, evidence: Evidence): Promise<Finding[]> {
  const results = await Promise.all(
    Object.entries(checks).map(async ([subject, check]) => {
      try {
        return await check(context, evidence);
      } catch (error) {
        // A parser's stack overflows on code that is nested deeply enough.
        if (!isExpected(error) && !(error instanceof RangeError)) throw error;
        return [notChecked(`Doctor could not check ${subject}: ${describeError(error)}`)];
      }
    }),
  );
  const unread = [...context.disk.unread].map(([file, why]) => notChecked(`Doctor could not read ${why}`, file));
  // A hook on several events or clients has each of its faults once.
  const distinct = new Map(
    [...results.flat(), ...unread].map((each) => [[each.id, each.file, each.line, each.message].join(), each]),
  );
  return [...distinct.values()]
    .filter((finding) => !isIgnored(finding, context))
    .map((finding) => ({
      ...finding,
      message: maskText(finding.message),
      fix: finding.fix && maskText(finding.fix),
      repair: finding.repair && isWithinScope(context.scope, finding.repair) ? finding.repair : undefined,
    }))
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}
