import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ClientId } from '../model/clients.js';
import type { Chains, Scope } from '../model/plan.js';
import { loadPlan, type Plan } from '../plan/compile.js';
import { readChains, saveChains } from '../store/plan.js';
import { sleep } from '../support/deadline.js';
import { describeFailure, workingFolder } from '../support/errors.js';
import { isGitBusy } from '../support/repository.js';
import { printable } from '../support/text.js';
import { clearFolders } from '../sync/apply/clear.js';
import { describeClear, describeSync } from '../sync/apply/describe.js';
import { sync } from '../sync/apply/sync.js';
import { deferNotices, takePendingNotices } from './pending-notices.js';
import { newFindings } from './startup-findings.js';

// The entry of a bundle of its own: the work of a session that needs the baseline. The dispatcher
// loads it only when something has changed.

export interface SessionOutcome {
  /** Undefined when the baseline is broken. */
  chains: Chains | undefined;
  messages: string[];
  repairedAt?: number;
}

/** Short enough for the time that a client allows a hook at the end of a session. */
const GIT_WAIT_MS = 3000;
const GIT_POLL_MS = 50;

function compileOrExplain(scope: Scope): Plan | SessionOutcome {
  try {
    return loadPlan(scope);
  } catch (error) {
    const meanwhile = readChains(scope) ? 'The last good baseline stays in force.' : 'None of its hooks is running.';
    return { chains: undefined, messages: [printable(`hookctl: ${describeFailure(error)} ${meanwhile}`)] };
  }
}

/** The hooks of a good baseline run even when its files cannot be written. */
const unwritten = (error: unknown) => printable(`hookctl could not check the settings: ${describeFailure(error)}`);

/** Regenerates the live files, clears folders, then looks for dead hooks. */
export async function startSession(
  scope: Scope,
  client: ClientId,
  source: string | undefined,
): Promise<SessionOutcome> {
  const plan = compileOrExplain(scope);
  if ('messages' in plan) return plan;
  const done: SessionOutcome = { chains: plan.chains, messages: [] };
  try {
    done.messages.push(...(await takePendingNotices(scope)));
    const result = await sync(plan, { reason: 'start', mode: 'all', underClient: true });
    done.repairedAt = result.repairedAt;
    done.messages.push(...describeSync(plan, result));
    // A client starts its first hook in the folder that it was launched from.
    if (source === 'startup' && plan.clear.length > 0)
      done.messages.push(...describeClear(plan, await clearFolders(plan, { client, project: workingFolder() })));
    done.messages.push(...(await newFindings(plan)));
  } catch (error) {
    done.messages.push(unwritten(error));
  }
  return done;
}

async function hold(scope: Scope): Promise<SessionOutcome> {
  // In the middle of a checkout, the baseline and the live files may be of different branches.
  for (let waited = 0; waited < GIT_WAIT_MS && isGitBusy(scope.root); waited += GIT_POLL_MS) await sleep(GIT_POLL_MS);
  // The script goes with an eject, or with a checkout of a branch that has no baseline.
  if (!existsSync(join(scope.folder, 'run'))) return { chains: undefined, messages: [] };
  const plan = compileOrExplain(scope);
  if ('messages' in plan) return plan;
  try {
    return {
      chains: plan.chains,
      messages: describeSync(plan, await sync(plan, { reason: 'hold', mode: 'pins', underClient: true })),
    };
  } catch (error) {
    return { chains: plan.chains, messages: [unwritten(error)] };
  }
}

/** Puts pins and hookctl's own entries back, during a session and at its end. */
export async function holdSession(scope: Scope): Promise<SessionOutcome> {
  const done = await hold(scope);
  await deferNotices(scope, done.messages);
  return done;
}

/** Compiles the plan again when its record is gone or damaged. Touches no live file. */
export function recoverPlan(scope: Scope): SessionOutcome {
  const plan = compileOrExplain(scope);
  if ('messages' in plan) return plan;
  try {
    saveChains(scope, plan.chains);
  } catch {
    // The ledger is in the same folder, and its failure is reported.
  }
  return { chains: plan.chains, messages: [] };
}
