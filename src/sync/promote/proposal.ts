import { type Draft, draftOf } from '../../baseline/edit.js';
import { editText, newlineOf, readBytes } from '../../formats/read.js';
import { type Change, changeId } from '../../model/change.js';
import { loadPlan, type Plan, toApplied } from '../../plan/compile.js';
import { appliedPlan, readFileStates, readSyncMark, savePlan } from '../../store/applied.js';
import type { Backup } from '../../store/backups.js';
import { isEjected } from '../../store/ejection.js';
import { recordLocation } from '../../store/location.js';
import { withScopeLock } from '../../store/lock.js';
import { UserError } from '../../support/errors.js';
import { type Stamps, stampOf, stampsOf } from '../../support/files.js';
import { sameValue } from '../../support/json.js';
import { recordState } from '../apply/record-state.js';
import { backUpOverwritten, writeFor } from '../apply/sync.js';
import type { Comparison } from '../compare/comparison.js';
import { comparedStamps } from '../compare/comparison.js';
import type { Drift } from '../compare/drift.js';
import { inspect } from '../compare/inspect.js';
import { type FileWrite, sameBytes, writeOrThrow } from '../write/write.js';
import { draftPromotions, type Promoted } from './promote.js';
import { secretsWithin } from './secret-parts.js';

// Applies the changes that the user chose, and no others: first as a proposal to look at, then for real.

export interface Choices {
  promote: readonly Promoted[];
  restore: readonly Change[];
  /** A further edit of the baseline's text. What it changes is applied with it. */
  edit?(draft: Draft): Draft;
}

export interface Proposal extends Pick<Comparison, 'plan' | 'drifts'> {
  /** The baseline and its templates first, then the live files. */
  writes: FileWrite[];
  /** Everything that it was worked out from. */
  stamps: Stamps;
}

/** A write of one of the baseline's own files, in the encoding that it has. */
function sourceWrite(path: string, text: (old: string) => string): FileWrite[] {
  const before = readBytes(path);
  const after = editText(before, path, text);
  return sameBytes(before, after) ? [] : [{ path, before, after, changes: [], essential: true }];
}

function redraft(comparison: Comparison, { promote, edit }: Choices): { plan: Plan; writes: FileWrite[] } {
  const present = { draft: draftOf(comparison.plan.baseline), templates: new Map<string, string>() };
  const { draft: promoted, templates } = promote.length > 0 ? draftPromotions(comparison, promote) : present;
  const draft = edit?.(promoted) ?? promoted;
  if (promote.length === 0 && draft.text === promoted.text) return { plan: comparison.plan, writes: [] };
  const writes = [
    ...[...templates].flatMap(([path, text]) => sourceWrite(path, (old) => text.replaceAll('\n', newlineOf(old)))),
    ...sourceWrite(draft.file, () => draft.text),
  ];
  try {
    return { plan: loadPlan(comparison.plan.scope, { draft, templates }), writes };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(
      `Nothing was ${promote.length > 0 ? 'promoted' : 'written'}, since the baseline would not be valid: ${error.reason}`,
    );
  }
}

/** The event whose entries a change needs, if it registers hooks or removes one that hookctl now runs. */
function eventNeeded({ target, pinned }: Change): string | undefined {
  if (target.type === 'entries' || target.type === 'direct') return target.event;
  return target.type === 'hook' && pinned ? target.entry.event : undefined;
}

/** The chosen changes, those that the new baseline brings, and what none of them can do without. */
function chooseChanges(comparison: Comparison, drifts: readonly Drift[], { promote, restore }: Choices): Change[][] {
  const known = new Set(comparison.drifts.flatMap(({ changes }) => changes.map(changeId)));
  const movedHooks = promote
    .map(({ change }) => change)
    .filter(({ target }) => target.type === 'hook' || target.type === 'direct');
  const named = new Set([...restore, ...movedHooks].map(changeId));
  // A secret that was not promoted with its map stays live, where the user can still name it.
  const isBrought = (change: Change) =>
    !change.kept &&
    !known.has(changeId(change)) &&
    (change.origin === 'baseline' || secretsWithin(change).length === 0);
  const picked = new Set(
    drifts.flatMap(({ changes }) => changes.filter((change) => named.has(changeId(change)) || isBrought(change))),
  );
  const events = new Set([...picked].flatMap((change) => eventNeeded(change) ?? []));
  return drifts.map(({ desired, changes }) => {
    const isWritten = changes.some((change) => picked.has(change));
    return changes.filter((change) => {
      const { target } = change;
      if (picked.has(change)) return true;
      if (desired.kind === 'own') return events.size > 0;
      return target.type === 'entries' ? events.has(target.event) : target.type === 'file' && isWritten;
    });
  });
}

/** Works out every byte that these choices would write. Writes nothing. */
export async function propose(comparison: Comparison, choices: Choices): Promise<Proposal> {
  const { plan, writes } = redraft(comparison, choices);
  const stamps = comparedStamps(comparison);
  // An ejected baseline can be edited, but nothing is generated from it.
  if (choices.restore.length === 0 && isEjected(plan.scope)) return { plan, drifts: [], writes, stamps };
  const drifts = plan === comparison.plan ? comparison.drifts : await inspect(plan);
  const chosen = chooseChanges(comparison, drifts, choices);
  for (const [index, drift] of drifts.entries()) writes.push(...writeFor(drift, chosen[index] ?? [], writes));
  return { plan, drifts, writes, stamps };
}

/** Writes a proposal, unless any file that it rests on has changed since it was read. `alongside` share its backup. */
export function commit(
  proposal: Proposal,
  reason: string,
  alongside: readonly FileWrite[] = [],
): Promise<{ backup?: Backup; overwrittenBackup?: Backup }> {
  const { plan, drifts, writes, stamps } = proposal;
  const { scope, baseline } = plan;
  return withScopeLock(scope, async () => {
    const moved = Object.keys(stamps).find((path) => stampOf(path) !== stamps[path]);
    if (moved) throw new UserError('this file has just changed, so nothing was written. Look again.', { file: moved });
    const states = readFileStates(scope);
    const overwrittenBackup = backUpOverwritten(scope, drifts, writes);
    const backup = await writeOrThrow(scope, reason, [...writes, ...alongside]);
    if (isEjected(scope)) return { backup, overwrittenBackup };
    const registers = writes.some(({ changes }) => changes.some(eventNeeded));
    if (registers) recordLocation();
    const sources = writes.map(({ path }) => path).filter((path) => path in baseline.stamps);
    Object.assign(baseline.stamps, stampsOf(sources));
    // A baseline that was never applied here stays out of force until something calls it.
    const applied = appliedPlan(scope);
    if ((applied || registers) && !sameValue(applied, toApplied(plan))) savePlan(scope, toApplied(plan));
    const { repairedAt } = readSyncMark(scope) ?? {};
    const hasProblems = drifts.some(({ problem }) => problem);
    recordState(plan, states, { drifts, written: writes, isFull: false, hasProblems, repairedAt });
    return { backup, overwrittenBackup };
  });
}
