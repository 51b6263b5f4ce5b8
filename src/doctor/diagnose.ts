import { gatherEvidence, recordCounts } from '../evidence/counts.js';
import type { Scope } from '../model/plan.js';
import type { Plan } from '../plan/compile.js';
import { clientFindings, outrankedPins } from './checks/clients.js';
import { fileFaults } from './checks/files.js';
import { weakGuards } from './checks/guards.js';
import { misreadInput } from './checks/input.js';
import { unknownIgnores, unreachableHookctl, unwritableState } from './checks/installation.js';
import { wrongInterpreters } from './checks/interpreters.js';
import { deadMatchers } from './checks/matchers.js';
import { compactionGaps, doubleRegistrations, races } from './checks/neighbours.js';
import { neverRan } from './checks/never-ran.js';
import { unenforcedOrder } from './checks/order.js';
import { badPaths, unstartableScripts } from './checks/paths.js';
import { brokenBaselines, clientGaps, missingRegistrations, unappliedBaseline } from './checks/registration.js';
import { ignoredReplies } from './checks/replies.js';
import { lostInClones } from './checks/repository.js';
import { failingHooks, missingOutput, slowChains } from './checks/runs.js';
import { brokenCode, relativeLoads } from './checks/syntax.js';
import { badTimeouts } from './checks/timeouts.js';
import { unregisteredScripts } from './checks/unregistered.js';
import { declaredHooks, readContext } from './context.js';
import type { Finding } from './finding.js';
import { type Checks, runChecks } from './runner.js';

const CHEAP: Checks = {
  registrations: missingRegistrations,
  'failed runs': failingHooks,
  'expected output': missingOutput,
  'unregistered scripts': unregisteredScripts,
  'the order of hooks': unenforcedOrder,
};

/** A function, so that the bundle of a session start leaves these out. Checks that wait for another program are first. */
const everything = (): Checks => ({
  'what git tracks': lostInClones,
  syntax: brokenCode,
  'the baseline': brokenBaselines,
  'the settings files': fileFaults,
  'trust and switches': clientFindings,
  pins: outrankedPins,
  'the run script': unreachableHookctl,
  'the state folder': unwritableState,
  ...CHEAP,
  'hooks that never ran': neverRan,
  matchers: deadMatchers,
  paths: badPaths,
  'paths in scripts': relativeLoads,
  interpreters: wrongInterpreters,
  'what hooks read': misreadInput,
  guards: weakGuards,
  replies: ignoredReplies,
  timeouts: badTimeouts,
  'double registrations': doubleRegistrations,
  races,
  compaction: compactionGaps,
  'slow chains': slowChains,
  "the clients' limits": clientGaps,
  'the applied plan': unappliedBaseline,
  'doctor.ignore': unknownIgnores,
});

/** Every finding for a scope, with or without a baseline, gravest first. Reads only, and runs none of the project's code. */
export async function diagnose(scope: Scope): Promise<Finding[]> {
  const context = await readContext(scope);
  return runChecks(everything(), context, await gatherEvidence(scope, context.plan?.chains ?? {}));
}

/** The cheap checks of a session start. While no `watched` path changes and the ledger is calm, they are skipped. */
export async function diagnoseAtStart(plan: Plan): Promise<{ findings: Finding[]; watched: string[] }> {
  const context = await readContext(plan.scope, plan);
  const evidence = await recordCounts(plan.scope, plan.chains);
  const findings = await runChecks(
    { ...CHEAP, scripts: () => unstartableScripts(context, declaredHooks(context)) },
    context,
    evidence,
  );
  // A database is counted again when it changes, so that a row added by hand is not credited to the next session.
  return { findings, watched: [...context.disk.watched, ...evidence.databases] };
}
