import { gatherEvidence } from '../evidence/counts.js';
import type { Scope } from '../model/plan.js';
import { readContext } from './context.js';
import type { Finding } from './finding.js';
import { RULES } from './rules/index.js';
import { runRules } from './runner.js';

/** Every finding for a scope, with or without a baseline, gravest first. Reads only, and runs none of the project's code. */
export async function diagnose(scope: Scope): Promise<Finding[]> {
  const context = await readContext(scope);
  const evidence = await gatherEvidence(scope, context.plan?.chains ?? {});
  return runRules(RULES, { ...context, evidence, atSessionStart: false });
}
