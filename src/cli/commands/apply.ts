import { recordCounts } from '../../doctor/counts.js';
import { loadPlan } from '../../plan/compile.js';
import { commandFor } from '../../store/scope.js';
import { count } from '../../support/text.js';
import { refreshSchema } from '../../sync/init.js';
import { inspect } from '../../sync/inspect.js';
import { dueChanges, syncLocked } from '../../sync/sync.js';
import { withScopeLock } from '../../sync/write.js';
import { printChanges, sayGaps, sayRescued } from '../changes.js';
import { EXIT, say } from '../output.js';
import { type CommonOptions, scopeFor } from '../scope.js';

const UP_TO_DATE = 'The live files agree with the baseline.';

export async function apply(options: CommonOptions & { dryRun?: boolean; check?: boolean }): Promise<number> {
  const scope = scopeFor(options);
  const plan = loadPlan(scope);
  sayGaps(plan);

  if (options.dryRun || options.check) {
    const drifts = inspect(plan);
    const changes = drifts.flatMap((drift) => dueChanges(drift, 'all'));
    const problems = drifts.flatMap(({ problem }) => problem ?? []);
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

  const { settled, problems, backup, rescued } = withScopeLock(scope, () => {
    const result = syncLocked(plan, { reason: 'apply', reach: 'all' });
    if (result.problems.length === 0) refreshSchema(plan);
    return result;
  });
  printChanges(settled);
  problems.forEach(say);
  if (backup)
    say(
      `Made ${count(settled.length, 'change')}. \`${commandFor(scope, `undo ${backup.id}`)}\` puts back what was replaced.`,
    );
  else if (problems.length === 0) say(UP_TO_DATE);
  sayRescued(scope, rescued);
  // Rows that a database has by now are no evidence for a hook that starts to run now.
  if (problems.length === 0) await recordCounts(scope, plan.chains);
  return problems.length > 0 ? EXIT.couldNotRun : EXIT.fine;
}
