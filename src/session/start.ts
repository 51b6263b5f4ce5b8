import type { ClientId } from '../model/clients.js';
import type { Scope } from '../model/plan.js';
import { LAUNCH_VARIABLE } from '../model/run-marks.js';
import { toApplied } from '../plan/compile.js';
import { lastGoodPlan } from '../plan/lock/changed-layers.js';
import { subfolderProblem } from '../plan/subfolders.js';
import { isInForce } from '../store/ejection.js';
import { saveSharedHandovers } from '../store/handovers.js';
import { recordIdentity } from '../store/identity.js';
import { type AppliedPlan, cachePlan, readPlan } from '../store/plan.js';
import { variable } from '../support/environment.js';
import { workingFolder } from '../support/errors.js';
import { printable } from '../support/text.js';
import { clearFolders } from '../sync/apply/clear.js';
import { describeClear, describeSync } from '../sync/apply/describe.js';
import { sync } from '../sync/apply/sync.js';
import { findHandovers } from './handovers.js';
import type { SessionOutcome } from './outcome.js';
import { compileOrExplain, IN_SESSION, unwritten } from './outcome.js';
import { takePendingNotices } from './pending-notices.js';
import { restoreLastApplied } from './restore-last.js';
import { newFindings } from './startup-findings.js';

/** Regenerates the live files, clears folders, then looks for dead hooks. */
export async function startSession(
  scope: Scope,
  client: ClientId,
  source: string | undefined,
  session: string,
): Promise<SessionOutcome> {
  const plan = compileOrExplain(scope);
  if ('messages' in plan) {
    const { messages, repairedAt } = await restoreLastApplied(scope);
    return {
      ...plan,
      plan: readPlan(scope) ?? restoreCopy(scope, lastGoodPlan(scope)),
      messages: [...plan.messages, ...messages],
      repairedAt,
    };
  }
  const done: SessionOutcome = { plan: toApplied(plan), messages: [] };
  try {
    done.messages.push(...(await takePendingNotices(scope)));
    // From a subfolder, the client has read none of these files.
    const handovers = variable(LAUNCH_VARIABLE) ? [] : findHandovers(plan, client);
    done.handovers = handovers;
    const result = await sync(plan, { reason: 'start', mode: 'all', ...IN_SESSION });
    done.repairedAt = result.repairedAt;
    if (handovers.length > 0) saveSharedHandovers(scope, handovers);
    done.messages.push(...describeSync(plan, result));
    if (!isInForce(scope)) return done;
    const problem = variable(LAUNCH_VARIABLE) && subfolderProblem(plan);
    if (problem) done.messages.push(printable(`hookctl: ${problem.message} ${problem.fix}`));
    // A client starts its first hook in the folder that it was launched from.
    if (source === 'startup' && plan.clear.length > 0)
      done.messages.push(
        ...describeClear(plan, await clearFolders(plan, { client, project: workingFolder() }, session)),
      );
    done.messages.push(...(await newFindings(plan, client)));
  } catch (error) {
    done.messages.push(unwritten(error));
  }
  return done;
}

/** What the baseline says now, whatever is in force. Undefined when it is broken. */
export function presentPlan(scope: Scope): AppliedPlan | undefined {
  const plan = compileOrExplain(scope);
  return 'messages' in plan ? undefined : toApplied(plan);
}

function restoreCopy(scope: Scope, plan: AppliedPlan | undefined): AppliedPlan | undefined {
  try {
    // Do not undo an eject that has just finished.
    if (plan && isInForce(scope)) {
      cachePlan(scope, plan);
      recordIdentity(scope);
    }
  } catch {
    // The ledger is in the same folder, and its failure is reported.
  }
  return plan;
}

/** Makes the dispatcher's copy again when it is gone or damaged: from the record, or else the baseline. Touches no live file. */
export function recoverPlan(scope: Scope): SessionOutcome {
  const applied = lastGoodPlan(scope);
  if (applied) return { plan: restoreCopy(scope, applied), messages: [] };
  const compiled = compileOrExplain(scope);
  return 'messages' in compiled ? compiled : { plan: restoreCopy(scope, toApplied(compiled)), messages: [] };
}
