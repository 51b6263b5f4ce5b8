import { findBaseline } from '../baseline/find.js';
import type { Scope } from '../model/plan.js';
import { loadPlan, type Plan } from '../plan/compile.js';
import { commandFor } from '../store/scope.js';
import { inspect } from '../sync/inspect.js';
import type { Finding } from './finding.js';

function missingRegistrations(plan: Plan): Finding[] {
  return inspect(plan)
    .flatMap(({ changes }) => changes.filter(({ target }) => target.type === 'entries'))
    .map(({ file, key }) => ({
      id: 'registration-missing',
      severity: 'error',
      message: `${key} does not call hookctl as the baseline asks, so its hooks may not run.`,
      fix: `Run: ${commandFor(plan.scope, 'apply')}`,
      file,
    }));
}

/** Every finding for a scope, with or without a baseline. Reads only, and runs none of the project's code. */
export async function diagnose(scope: Scope): Promise<Finding[]> {
  return findBaseline(scope) ? missingRegistrations(loadPlan(scope)) : [];
}

/** The cheap checks of a session start. While no `watched` path changes and the ledger is calm, they are skipped. */
export async function diagnoseAtStart(plan: Plan): Promise<{ findings: Finding[]; watched: string[] }> {
  return { findings: missingRegistrations(plan), watched: plan.files.map(({ path }) => path) };
}
