import { recordCounts } from '../../../evidence/counts.js';
import { loadPlan } from '../../../plan/compile.js';
import { withScopeLock } from '../../../store/lock.js';
import { commandFor } from '../../../store/scope.js';
import { count } from '../../../support/text.js';
import { refreshSchema } from '../../../sync/adopt/init.js';
import { previewSync, syncLocked } from '../../../sync/apply/sync.js';
import { printChanges, sayGaps, sayOverwritten } from '../../changes.js';
import { EXIT, say } from '../../output.js';
import { scopeFor } from '../../scope.js';
import type { ApplyOptions } from './command.js';

const UP_TO_DATE = 'The live files agree with the baseline.';

export async function runApply(options: ApplyOptions): Promise<number> {
  const scope = scopeFor(options);
  const plan = loadPlan(scope);
  sayGaps(plan);

  if (options.dryRun || options.check) {
    const { changes, problems } = await previewSync(plan);
    printChanges(changes);
    problems.forEach(say);
    if (problems.length > 0) return options.check ? EXIT.found : EXIT.couldNotRun;
    say(
      changes.length > 0
        ? `\`${commandFor(scope, 'apply')}\` would make ${count(changes.length, 'change')}.`
        : UP_TO_DATE,
    );
    return options.check && changes.length > 0 ? EXIT.found : EXIT.fine;
  }

  const { applied, problems, backup, overwrittenBackup } = await withScopeLock(scope, async () => {
    const result = await syncLocked(plan, { reason: 'apply', mode: 'all' });
    if (result.problems.length === 0) refreshSchema(plan);
    return result;
  });
  printChanges(applied);
  problems.forEach(say);
  if (backup)
    say(
      `Made ${count(applied.length, 'change')}. \`${commandFor(scope, `undo ${backup.id}`)}\` puts back what was replaced.`,
    );
  else if (problems.length === 0) say(UP_TO_DATE);
  sayOverwritten(scope, overwrittenBackup);
  // Rows that a database has by now are no evidence for a hook that starts to run now.
  if (problems.length === 0) await recordCounts(scope, plan.chains);
  return problems.length > 0 ? EXIT.couldNotRun : EXIT.fine;
}
