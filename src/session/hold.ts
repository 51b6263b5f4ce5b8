// What a running session does when the live files or the baseline change under it.

import { existsSync } from 'node:fs';
import type { DesiredFile } from '../model/desired.js';
import type { Scope } from '../model/plan.js';
import type { Plan } from '../plan/compile.js';
import { toApplied } from '../plan/compile.js';
import { appliedPlan, readApplied } from '../store/applied.js';
import { withScopeLock } from '../store/lock.js';
import type { AppliedPlan } from '../store/plan.js';
import { cachePlan, readPlan } from '../store/plan.js';
import { commandFor } from '../store/scope.js';
import { sleep } from '../support/deadline.js';
import type { Stamps } from '../support/files.js';
import { isFile, STALE, stampsOf, unchanged } from '../support/files.js';
import { areCommitted } from '../support/git.js';
import { mapValues, sameValue } from '../support/json.js';
import { packageRoot } from '../support/package.js';
import { join } from '../support/path.js';
import { isInside } from '../support/paths.js';
import { isGitBusy, mergeMarkers } from '../support/repository.js';
import { describeSync } from '../sync/apply/describe.js';
import type { SyncMode } from '../sync/apply/pending.js';
import { isBaselineEdit } from '../sync/apply/pending.js';
import { type SyncOptions, sync } from '../sync/apply/sync.js';
import type { Drift } from '../sync/compare/drift.js';
import { inspect } from '../sync/compare/inspect.js';
import { describeHookChanges } from './hook-changes.js';
import type { SessionOutcome } from './outcome.js';
import { compileOrExplain, IN_SESSION, unwritten } from './outcome.js';
import { deferNotices } from './pending-notices.js';

/** Short enough for the time that a client allows a hook at the end of a session. */
const GIT_WAIT_MS = 3000;
const GIT_POLL_MS = 50;

/** In the middle of a checkout, the baseline and the live files may be of different branches. */
async function compileWhenQuiet(scope: Scope): Promise<Plan | SessionOutcome> {
  for (let waited = 0; waited < GIT_WAIT_MS && isGitBusy(scope.root); waited += GIT_POLL_MS) await sleep(GIT_POLL_MS);
  // An eject removes the script, and so does a checkout of a branch that has no baseline.
  return existsSync(join(scope.folder, 'run')) ? compileOrExplain(scope) : { messages: [] };
}

async function repair(plan: Plan, options: Pick<SyncOptions, 'mode' | 'keepsPlan'>): Promise<string[]> {
  try {
    const { guards, ...result } = await sync(plan, { reason: 'hold', ...IN_SESSION, ...options });
    // The notice that the session follows a changed baseline names the hooks that changed.
    return describeSync(plan, { ...result, guards: guards && { ...guards, changed: [] } });
  } catch (error) {
    return [unwritten(error)];
  }
}

async function adopt(plan: Plan, mode: SyncMode): Promise<SessionOutcome> {
  const earlier = appliedPlan(plan.scope)?.chains;
  const changes = earlier && describeHookChanges(earlier, plan.chains);
  const messages = changes ? [`hookctl: this session now follows the changed baseline, which ${changes}.`] : [];
  return { plan: toApplied(plan), messages: [...messages, ...(await repair(plan, { mode }))] };
}

/** Whether the baseline's files have changed since these stamps, other than by git. */
async function isEditedByHand({ baseline: { file, stamps } }: Plan, since: Stamps): Promise<boolean> {
  const changed = Object.keys(stamps).filter((path) => stamps[path] !== since[path] && isFile(path));
  // A preset is part of hookctl, so git does not track it.
  return !(await areCommitted([file, ...changed.filter((path) => !isInside(join(packageRoot, 'baseline'), path))]));
}

/** The plan as it was last applied. Its stamps match no file, so that the next start looks at the baseline. */
function lastApplied(plan: Plan, { chains, profiles, plugins }: AppliedPlan, files: DesiredFile[]): Plan {
  return {
    ...plan,
    isPast: true,
    chains,
    profiles,
    plugins,
    files,
    baseline: { ...plan.baseline, stamps: mapValues(plan.baseline.stamps, () => STALE) },
  };
}

/** If the client shows no messages on this event, they are kept for a later event. */
async function deliver(scope: Scope, outcome: SessionOutcome, showsMessages: boolean): Promise<SessionOutcome> {
  if (!showsMessages && !outcome.isPassing) await deferNotices(scope, outcome.messages);
  return outcome;
}

/** Restores pins and hookctl's own entries, during a session and at its end. */
export async function holdSession(scope: Scope, showsMessages: boolean): Promise<SessionOutcome> {
  const plan = await compileWhenQuiet(scope);
  if ('messages' in plan) return deliver(scope, plan, showsMessages);
  const { plan: applied, files: states, mark } = readApplied(scope);
  const synced = mark?.stamps ?? {};
  const isChanged = Object.entries(plan.baseline.stamps).some(([path, stamp]) => stamp !== synced[path]);
  const files = Object.values(states).map((state) => state.applied);
  // Without a record of what was applied, only the baseline can say what to enforce.
  if (!applied || files.length === 0 || !isChanged || !(await isEditedByHand(plan, synced)))
    return deliver(scope, await adopt(plan, 'pins'), showsMessages);
  const repaired = await repair(lastApplied(plan, applied, files), { mode: 'pins', keepsPlan: true });
  const running = readPlan(scope) ?? applied;
  const mentioned = unchanged(running.sources) ? [] : await mentionOnce(plan, running);
  return deliver(scope, { messages: [...repaired, ...mentioned] }, showsMessages);
}

async function describeUnapplied(plan: Plan, applied: AppliedPlan): Promise<string[]> {
  const isPending = ({ changes }: Drift) => changes.some((change) => !change.kept && isBaselineEdit(change));
  const changes =
    describeHookChanges(applied.chains, plan.chains) ?? ((await inspect(plan)).some(isPending) && 'changes settings');
  const way = `Run \`${commandFor(plan.scope, 'apply')}\`, or start a new session.`;
  return changes ? [`hookctl: the baseline has an edit that is not applied yet, which ${changes}. ${way}`] : [];
}

/** Records that these files have been checked, and leaves the plan in force. False when another call did so first. */
function markSeen(scope: Scope, applied: AppliedPlan, sources: Stamps): Promise<boolean> {
  return withScopeLock(scope, () => {
    const isFirst = sameValue(readPlan(scope)?.sources, applied.sources);
    // The commit that ends a merge changes none of the baseline's files, but must still trigger another check.
    if (isFirst) cachePlan(scope, { ...applied, sources: { ...sources, ...stampsOf(mergeMarkers(scope.root)) } });
    return isFirst;
  });
}

async function mentionOnce(plan: Plan, applied: AppliedPlan): Promise<string[]> {
  const messages = await describeUnapplied(plan, applied);
  return (await markSeen(plan.scope, applied, plan.baseline.stamps)) ? messages : [];
}

/**
 * Applies a baseline that git has changed. A manual edit is only reported: it may be unfinished, or an agent's attempt
 * to bypass a gate.
 */
export async function followBaseline(
  scope: Scope,
  applied: AppliedPlan,
  showsMessages: boolean,
): Promise<SessionOutcome> {
  const seen = stampsOf(Object.keys(applied.sources));
  const plan = await compileWhenQuiet(scope);
  if ('messages' in plan)
    return deliver(scope, (await markSeen(scope, applied, seen)) ? plan : { messages: [] }, showsMessages);
  const isByHand = await isEditedByHand(plan, applied.sources);
  return deliver(
    scope,
    isByHand ? { messages: await mentionOnce(plan, applied) } : await adopt(plan, 'edits'),
    showsMessages,
  );
}
