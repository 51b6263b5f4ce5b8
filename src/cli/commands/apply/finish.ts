import { recordCounts } from '../../../evidence/counts.js';
import type { Plan } from '../../../plan/compile.js';
import { describeWithheld, followUps, warningsOf } from '../../../sync/apply/describe.js';
import type { SyncResult } from '../../../sync/apply/sync.js';
import { describeBareClone } from '../../../sync/vendor/bare-clone.js';
import { printChanges, sayLateModule, sayOverwritten } from '../../changes.js';
import { EXIT, say } from '../../output.js';
import { sayFormerProfiles } from '../../profiles.js';

/** Reports a sync that the user asked for, with the command's own `summary`, and returns the exit code. */
export async function finishApply(plan: Plan, result: SyncResult, summary: readonly string[]): Promise<number> {
  const { applied, problems, overwrittenBackup, withheld = [] } = result;
  printChanges(applied);
  sayFormerProfiles(plan, applied);
  [...problems, ...warningsOf(plan, result), ...describeWithheld(plan, withheld), ...summary].forEach(say);
  sayOverwritten(plan.scope, overwrittenBackup);
  sayLateModule(plan);
  [...followUps(plan, applied), ...(await describeBareClone(plan))].forEach(say);
  // Record the current row counts, so that existing rows do not count as evidence.
  if (problems.length === 0) await recordCounts(plan);
  return problems.length > 0 ? EXIT.couldNotRun : EXIT.fine;
}
