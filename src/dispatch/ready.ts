// A fallback entry asks whether hookctl will run its hook, and otherwise runs the hook's command itself.

import { readFileSync } from 'node:fs';
import { guestsOf } from '../clients/runtimes.js';
import { CLIENT_IDS } from '../model/clients.js';
import { isServed, type Scope } from '../model/plan.js';
import { READY_VARIABLE } from '../model/run-marks.js';
import { type AppliedPlan, readPlan } from '../store/plan.js';
import { markReady } from '../store/ready.js';
import { variable } from '../support/environment.js';
import { isExpected } from '../support/errors.js';
import { statOf, unchanged } from '../support/files.js';
import { readHookCall } from './hook-call.js';
import { readOrRecoverPlan } from './own-plan.js';
import type { Answer } from './request.js';

/** As long as a hook that installs hookctl can take. */
const INSTALL_MS = 600_000;

/** Whether an earlier entry of this same event found no hookctl. Its scripts then all run from their own entries. */
export function wasFoundAbsent(payload: Buffer): boolean {
  const mark = variable(READY_VARIABLE);
  const file = `${mark}.absent`;
  const isRecent = mark !== undefined && Date.now() - (statOf(file)?.mtimeMs ?? 0) < INSTALL_MS;
  return isRecent && readFileSync(file, 'utf8') === `${variable('CLAUDE_PID') ?? ''} ${String(payload).trimEnd()}`;
}

/** From now on the `run` script answers that question itself, without Node. */
export function leaveReadyMark(scope: Scope, payload: Buffer): void {
  const file = variable(READY_VARIABLE);
  try {
    const chains = file && !wasFoundAbsent(payload) && readPlan(scope)?.chains;
    if (chains) markReady(scope, chains, file);
  } catch (error) {
    // The script goes on asking. The ledger is in the same folder, and its failure is reported.
    if (!isExpected(error)) throw error;
  }
}

/** `event` is in the baseline's names. */
export async function answerReady(
  scope: Scope,
  [name, event = '', id]: readonly string[],
  stdin: Buffer,
): Promise<Answer> {
  const client = CLIENT_IDS.find((each) => each === name);
  if (!client || wasFoundAbsent(stdin)) return {};
  const { sender, guest, runtime } = await readHookCall(scope, client, event, stdin);
  if (sender === 'foreign') {
    // A guest's own entries take over, except for a hook that the baseline could not have given them.
    const ofGuest = guest && readPlan(scope)?.chains[guest]?.[event]?.some((step) => step.id === id);
    const isForGuest = guest && (ofGuest || guestsOf(client, scope).includes(guest));
    if (!isForGuest || !runtime.guest?.hasOwnEntries(scope)) return {};
  }
  const serves = (plan?: AppliedPlan) =>
    plan?.chains[client]?.[event]?.some((step) => step.id === id && isServed(event, step));
  const applied = await readOrRecoverPlan(scope);
  // The entry may have come with a baseline that the chain's own call is about to follow.
  const isBehind = applied && !serves(applied) && !unchanged(applied.sources);
  // A hook that the plan lacks may have another id by now. Like a plain entry, this one runs it until the client lets go.
  return serves(isBehind ? (await import('../session/index.js')).presentPlan(scope) : applied) ? { stdout: 'yes' } : {};
}
