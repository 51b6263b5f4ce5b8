import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Chains, ClientId, Scope } from '../model/plan.js';
import { loadPlan, type Plan } from '../plan/compile.js';
import { readChains, saveChains } from '../store/applied.js';
import { sleepSync } from '../support/deadline.js';
import { describeError } from '../support/errors.js';
import { isGitBusy } from '../support/repository.js';
import { printable } from '../support/text.js';
import { clearFolders } from '../sync/clear.js';
import { sync } from '../sync/sync.js';
import { describeClear, describeSync } from './messages.js';
import { review } from './review.js';
import { takeUntold, tellLater } from './untold.js';

// The entry of a bundle of its own: the work of a session that needs the baseline. The dispatcher
// loads it only when something has changed.

export interface Upkeep {
  /** Undefined when the baseline is broken. */
  chains: Chains | undefined;
  messages: string[];
  repairedAt?: number;
}

/** Short enough for the time that a client allows a hook at the end of a session. */
const GIT_WAIT_MS = 3000;
const GIT_POLL_MS = 50;

function compileOrExplain(scope: Scope): Plan | Upkeep {
  try {
    return loadPlan(scope);
  } catch (error) {
    const meanwhile = readChains(scope) ? 'The last good baseline stays in force.' : 'None of its hooks is running.';
    return { chains: undefined, messages: [printable(`hookctl: ${describeError(error)} ${meanwhile}`)] };
  }
}

/** The hooks of a good baseline run even when its files cannot be written. */
const unwritten = (error: unknown) => printable(`hookctl could not check the settings: ${describeError(error)}`);

/** Regenerates the live files, clears folders, then looks for dead hooks. */
export async function startSession(scope: Scope, client: ClientId, source: string | undefined): Promise<Upkeep> {
  const plan = compileOrExplain(scope);
  if ('messages' in plan) return plan;
  const done: Upkeep = { chains: plan.chains, messages: [] };
  try {
    done.messages.push(...takeUntold(scope));
    const result = sync(plan, { reason: 'start', reach: 'all', underClient: true });
    done.repairedAt = result.repairedAt;
    done.messages.push(...describeSync(plan, result));
    // A client starts its first hook in the folder that it was launched from.
    if (source === 'startup' && plan.clear.length > 0)
      done.messages.push(...describeClear(plan, clearFolders(plan, { client, project: process.cwd() })));
    done.messages.push(...(await review(plan)));
  } catch (error) {
    done.messages.push(unwritten(error));
  }
  return done;
}

function hold(scope: Scope): Upkeep {
  // In the middle of a checkout, the baseline and the live files may be of different branches.
  for (let waited = 0; waited < GIT_WAIT_MS && isGitBusy(scope.root); waited += GIT_POLL_MS) sleepSync(GIT_POLL_MS);
  // The script goes with an eject, or with a checkout of a branch that has no baseline.
  if (!existsSync(join(scope.folder, 'run'))) return { chains: undefined, messages: [] };
  const plan = compileOrExplain(scope);
  if ('messages' in plan) return plan;
  try {
    return {
      chains: plan.chains,
      messages: describeSync(plan, sync(plan, { reason: 'hold', reach: 'pins', underClient: true })),
    };
  } catch (error) {
    return { chains: plan.chains, messages: [unwritten(error)] };
  }
}

/** Puts pins and hookctl's own entries back, during a session and at its end. */
export function holdSession(scope: Scope): Upkeep {
  const done = hold(scope);
  tellLater(scope, done.messages);
  return done;
}

/** Compiles the plan again when its record is gone or damaged. Touches no live file. */
export function recoverPlan(scope: Scope): Upkeep {
  const plan = compileOrExplain(scope);
  if ('messages' in plan) return plan;
  try {
    saveChains(scope, plan.chains);
  } catch {
    // The ledger is in the same folder, and its failure is reported.
  }
  return { chains: plan.chains, messages: [] };
}
