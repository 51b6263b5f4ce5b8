import type { Scope } from '../../model/plan.js';
import { loadPlan } from '../../plan/compile.js';
import { appliedPlan, appliedRecords } from '../../store/applied.js';
import { isEjected } from '../../store/ejection.js';
import { withScopeLock } from '../../store/lock.js';
import { commandFor } from '../../store/scope.js';
import { describeError, isExpected } from '../../support/errors.js';
import type { Stamps } from '../../support/files.js';
import { stampsOf } from '../../support/files.js';
import { describeSync } from './describe.js';
import { syncLocked } from './sync.js';

export interface WatchPass {
  stamps: Stamps;
  lines: string[];
  /** Whether the lines tell of something that was done, rather than of a state that may last. */
  wrote?: boolean;
  /** What stood in the way may end with no change to a followed file, as when another program closes one. */
  retries?: boolean;
}

/** Every file is stamped before it is read, so that an edit made during a pass brings another. */
export async function watchPass(scope: Scope, known: readonly string[], isFirst: boolean): Promise<WatchPass> {
  const stamps = stampsOf(known);
  try {
    const plan = loadPlan(scope);
    const followed = { ...stampsOf(plan.files.map(({ path }) => path)), ...plan.baseline.stamps };
    return await withScopeLock(scope, async () => {
      const isInForce = appliedPlan(scope) !== undefined;
      if (isEjected(scope) || (!isInForce && !isFirst)) {
        const lines = [`The baseline is no longer in force. Watching goes on after \`${commandFor(scope, 'apply')}\`.`];
        return { stamps: { ...followed, ...stampsOf(appliedRecords(scope).map(({ path }) => path)) }, lines };
      }
      const result = await syncLocked(plan, {
        reason: 'watch',
        mode: isInForce ? 'edits' : 'all',
        underClient: !isFirst,
        isAutomatic: isInForce,
      });
      return {
        stamps: followed,
        lines: describeSync(plan, result, { beforeLaunch: true }),
        wrote: Boolean(result.backup),
        retries: result.problems.length > 0,
      };
    });
  } catch (error) {
    if (!isExpected(error)) throw error;
    const lines = [`${describeError(error)} Nothing is written until that is fixed.`];
    return { stamps, lines, retries: true };
  }
}
