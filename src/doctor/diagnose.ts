import type { Scope } from '../model/plan.js';
import type { Plan } from '../plan/compile.js';
import { describeError, isExpected } from '../support/errors.js';
import { expandPath, isInside } from '../support/paths.js';
import { maskText } from '../support/secrets.js';
import { clientFindings } from './checks/clients.js';
import { unenforcedOrder } from './checks/order.js';
import { brokenBaselines, clientGaps, missingRegistrations, unappliedBaseline } from './checks/registration.js';
import { failingHooks, missingOutput, slowChains } from './checks/runs.js';
import { unregisteredScripts } from './checks/unregistered.js';
import { type Evidence, gatherEvidence, recordCounts } from './counts.js';
import type { Finding } from './finding.js';
import { isWithinReach } from './repair.js';
import { type Survey, takeSurvey } from './survey.js';

type Check = (survey: Survey, evidence: Evidence) => Finding[] | Promise<Finding[]>;

/** By what they look at, for the message when one cannot. */
const AT_START: Record<string, Check> = {
  registrations: missingRegistrations,
  'failed runs': failingHooks,
  'expected output': missingOutput,
  'unregistered scripts': unregisteredScripts,
  'the order of hooks': unenforcedOrder,
};

const ALL: Record<string, Check> = {
  'the baseline': brokenBaselines,
  'the applied plan': unappliedBaseline,
  "the clients' limits": clientGaps,
  'trust and switches': clientFindings,
  ...AT_START,
  'slow chains': slowChains,
};

const SEVERITIES = ['error', 'warning', 'info'];

function isIgnored({ id, file, hook }: Finding, { plans }: Survey): boolean {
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

async function runChecks(checks: Record<string, Check>, survey: Survey, evidence: Evidence): Promise<Finding[]> {
  const results = await Promise.all(
    Object.entries(checks).map(async ([subject, check]) => {
      try {
        return await check(survey, evidence);
      } catch (error) {
        if (!isExpected(error)) throw error;
        return [notChecked(`Doctor could not check ${subject}: ${describeError(error)}`)];
      }
    }),
  );
  const unread = [...survey.disk.unread].map(([file, why]) => notChecked(`Doctor could not read ${why}`, file));
  // A hook on several events or clients has each of its faults once.
  const distinct = new Map(
    [...results.flat(), ...unread].map((each) => [[each.id, each.file, each.line, each.message].join(), each]),
  );
  return [...distinct.values()]
    .filter((finding) => !isIgnored(finding, survey))
    .map((finding) => ({
      ...finding,
      message: maskText(finding.message),
      fix: finding.fix && maskText(finding.fix),
      repair: finding.repair && isWithinReach(survey.scope, finding.repair) ? finding.repair : undefined,
      excerpt: finding.excerpt && maskText(finding.excerpt),
    }))
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}

/** Every finding for a scope, with or without a baseline, gravest first. Reads only, and runs none of the project's code. */
export async function diagnose(scope: Scope): Promise<Finding[]> {
  const survey = takeSurvey(scope);
  return runChecks(ALL, survey, await gatherEvidence(scope, survey.plan?.chains ?? {}));
}

/** The cheap checks of a session start. While no `watched` path changes and the ledger is calm, they are skipped. */
export async function diagnoseAtStart(plan: Plan): Promise<{ findings: Finding[]; watched: string[] }> {
  const survey = takeSurvey(plan.scope, plan);
  const evidence = await recordCounts(plan.scope, plan.chains);
  const findings = await runChecks(AT_START, survey, evidence);
  // A database is counted again when it changes, so that a row added by hand is not credited to the next session.
  return { findings, watched: [...survey.disk.watched, ...evidence.databases] };
}
