import { decode, encode, newlineOf, readBytes } from '../formats/read.js';
import type { Scope } from '../model/plan.js';
import { loadPlan, type Plan } from '../plan/compile.js';
import { readChains, readSyncMark, saveChains } from '../store/applied.js';
import type { Backup } from '../store/backups.js';
import { UserError } from '../support/errors.js';
import { type Stamps, stampOf, stampsOf } from '../support/files.js';
import { sameValue } from '../support/json.js';
import { type Change, changeId } from './change.js';
import type { Drift } from './drift.js';
import { inspect } from './inspect.js';
import { readMemory } from './memory.js';
import { draftPromotions, type Promoted, type Survey } from './promote.js';
import { record } from './record.js';
import { recordLocation, rescue, writeFor } from './sync.js';
import { type FileWrite, sameBytes, withScopeLock, writeOrThrow } from './write.js';

// Settles the changes that the user chose, and no others: first as a proposal to look at, then for real.

export interface Choices {
  promote: readonly Promoted[];
  restore: readonly Change[];
}

export interface Proposal extends Survey {
  /** The baseline and its templates first, then the live files. */
  writes: FileWrite[];
  /** Everything that it was worked out from. */
  stamps: Stamps;
}

export function takeSurvey(scope: Scope): Survey {
  const plan = loadPlan(scope);
  return { plan, drifts: inspect(plan) };
}

export function stampsOfSurvey({ plan, drifts }: Survey): Stamps {
  return { ...plan.baseline.stamps, ...Object.fromEntries(drifts.map(({ desired, stamp }) => [desired.path, stamp])) };
}

/** A write of one of the baseline's own files, in the encoding that it has. */
function sourceWrite(path: string, text: (old: string) => string): FileWrite[] {
  const before = readBytes(path);
  const old = before ? decode(before, path) : { text: '', encoding: 'utf-8' as const };
  const after = encode(text(old.text), old.encoding);
  return sameBytes(before, after) ? [] : [{ path, before, after, changes: [], essential: true }];
}

function redraft(survey: Survey, promote: Choices['promote']): { plan: Plan; writes: FileWrite[] } {
  if (promote.length === 0) return { plan: survey.plan, writes: [] };
  const { draft, templates } = draftPromotions(survey, promote);
  const writes = [
    ...[...templates].flatMap(([path, text]) => sourceWrite(path, (old) => text.replaceAll('\n', newlineOf(old)))),
    ...sourceWrite(draft.file, () => draft.text),
  ];
  try {
    return { plan: loadPlan(survey.plan.scope, draft, templates), writes };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(`Nothing was promoted, since the baseline would not be valid: ${error.reason}`);
  }
}

/** The event whose entries a change needs, if it registers hooks or removes one that hookctl now runs. */
function eventNeeded({ target, pinned }: Change): string | undefined {
  if (target.type === 'entries') return target.event;
  return target.type === 'hook' && pinned ? target.entry.event : undefined;
}

/** The chosen changes, those that the new baseline brings, and what none of them can do without. */
function chooseChanges(survey: Survey, drifts: readonly Drift[], { promote, restore }: Choices): Change[][] {
  const known = new Set(survey.drifts.flatMap(({ changes }) => changes.map(changeId)));
  const movedHooks = promote.map(({ change }) => change).filter(({ target }) => target.type === 'hook');
  const named = new Set([...restore, ...movedHooks].map(changeId));
  const picked = new Set(
    drifts.flatMap(({ changes }) =>
      changes.filter((change) => named.has(changeId(change)) || (!change.kept && !known.has(changeId(change)))),
    ),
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
export function propose(survey: Survey, choices: Choices): Proposal {
  const { plan, writes } = redraft(survey, choices.promote);
  const drifts = plan === survey.plan ? survey.drifts : inspect(plan);
  const chosen = chooseChanges(survey, drifts, choices);
  const live = drifts.flatMap((drift, index) => writeFor(drift, chosen[index] ?? []));
  return { plan, drifts, writes: [...writes, ...live], stamps: stampsOfSurvey(survey) };
}

/** Writes a proposal, unless any file that it rests on has changed since it was read. */
export function commit(proposal: Proposal, reason: string): { backup?: Backup; rescued?: Backup } {
  const { plan, drifts, writes, stamps } = proposal;
  const { scope, baseline } = plan;
  return withScopeLock(scope, () => {
    const moved = Object.keys(stamps).find((path) => stampOf(path) !== stamps[path]);
    if (moved) throw new UserError('this file has just changed, so nothing was written. Look again.', { file: moved });
    const rescued = rescue(scope, drifts, writes);
    const backup = writeOrThrow(scope, reason, writes);
    const registers = writes.some(({ changes }) => changes.some(eventNeeded));
    if (registers) recordLocation();
    // A baseline that was never applied here stays out of force until something calls it.
    const chains = readChains(scope);
    if ((chains || registers) && !sameValue(chains, plan.chains)) saveChains(scope, plan.chains);
    const sources = writes.map(({ path }) => path).filter((path) => path in baseline.stamps);
    Object.assign(baseline.stamps, stampsOf(sources));
    const { repairedAt } = readSyncMark(scope) ?? {};
    const hasProblems = drifts.some(({ problem }) => problem);
    record(plan, readMemory(scope), { drifts, written: writes, isFull: false, hasProblems, repairedAt });
    return { backup, rescued };
  });
}
