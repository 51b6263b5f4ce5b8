// From marks to a write. Nothing is written that the review has not shown.

import type { Draft } from '../baseline/edit.js';
import { editBaseline } from '../baseline/edit.js';
import { type OwnedRepair, planRepairs, withRepair } from '../doctor/fix.js';
import type { Scope } from '../model/plan.js';
import { withScopeLock } from '../store/lock.js';
import { commandFor } from '../store/scope.js';
import { UserError } from '../support/errors.js';
import { realPath } from '../support/files.js';
import { uniqueValues } from '../support/json.js';
import { displayPath } from '../support/paths.js';
import { count } from '../support/text.js';
import { type Comparison, compareScope } from '../sync/compare/comparison.js';
import { describeMoves } from '../sync/edit/reorder.js';
import { commit, type Proposal, propose } from '../sync/promote/proposal.js';
import { type FileWrite, writeOrThrow } from '../sync/write/write.js';
import { withHookMarks } from './actions/hooks.js';
import type { ListRow } from './listings/listing.js';
import {
  type ChangeMark,
  closeDialog,
  type Mark,
  type ScopeReview,
  tell,
  type UiState,
  type ViewName,
} from './state.js';

/** The words for each kind of mark: as a review says it, as its outcome does, and what it counts. */
const WORDS: Record<Mark['action'], { does: string; did: string; noun: string }> = {
  promote: { does: 'Promotes', did: 'Promoted', noun: 'change' },
  restore: { does: 'Restores', did: 'Restored', noun: 'change' },
  move: { does: 'Moves', did: 'Moved', noun: 'hook' },
  disable: { does: 'Disables', did: 'Disabled', noun: 'hook' },
  enable: { does: 'Enables', did: 'Enabled', noun: 'hook' },
  fix: { does: 'Repairs', did: 'Repaired', noun: 'finding' },
};

/** One sentence for each kind of mark, such as "Moved 2 hooks." */
export function describeMarks(marks: Iterable<Mark>, tense: 'does' | 'did'): string {
  const actions = [...marks].map(({ action }) => action);
  return Object.entries(WORDS)
    .flatMap(([action, words]) => {
      const amount = actions.filter((each) => each === action).length;
      return amount > 0 ? `${words[tense]} ${count(amount, words.noun)}.` : [];
    })
    .join(' ');
}

const VIEWS_OF: Record<Mark['action'], ViewName[]> = {
  promote: ['Drift', 'History'],
  restore: ['Drift'],
  move: ['Hooks'],
  disable: ['Hooks'],
  enable: ['Hooks'],
  fix: ['Doctor'],
};

/**
 * After these views were listed again: takes off their marks that no row has now. With `closes`, or if a mark went, a
 * dialog that asks about the old files is closed.
 */
export function dropStaleMarks(state: UiState, views: readonly ViewName[], closes: boolean): void {
  const { listings, marks, mode, data } = state;
  const keys = new Set(views.flatMap((view) => listings[view].rows.flatMap((row: ListRow) => row.markKeys ?? [])));
  const isStale = ([key, { action }]: [string, Mark]) =>
    !keys.has(key) && VIEWS_OF[action].some((view) => views.includes(view));
  // A broken baseline hides every change, and they come back once the baseline is fixed.
  const stale = data.broken ? [] : [...marks].filter(isStale);
  for (const [key] of stale) marks.delete(key);
  const wasAsking = (closes || stale.length > 0) && (mode.name === 'review' || mode.name === 'place');
  if (wasAsking) closeDialog(state);
  const dropped =
    stale.length > 0 ? ` Took off ${count(stale.length, 'mark')} whose subject is now different or gone.` : '';
  if (wasAsking || dropped) tell(state, `A file changed, so nothing was written.${dropped} Look again.`);
}

function proposeMarks(
  comparison: Comparison,
  marks: readonly Mark[],
  repairs: readonly OwnedRepair[],
): Promise<Proposal> {
  const changes = marks.filter((mark): mark is ChangeMark => 'change' in mark);
  const repaired = (draft: Draft, repair: OwnedRepair) => ({
    ...draft,
    text: withRepair(draft.text, repair, editBaseline),
  });
  return propose(comparison, {
    promote: changes.filter(({ action }) => action === 'promote'),
    restore: changes.filter(({ action }) => action === 'restore').map(({ change }) => change),
    edit: (draft) => withHookMarks(repairs.reduce(repaired, draft), comparison.plan.baseline, marks),
  });
}

/** `own` is the comparison of the scope that the UI has open. */
async function reviewScope(scope: Scope, keyed: Map<string, Mark>, own?: Comparison): Promise<ScopeReview> {
  const marks = [...keyed.values()];
  const repairs = marks.flatMap((mark) => (mark.action === 'fix' ? mark.repairs : []));
  const ofBaseline = repairs.filter(({ kind }) => kind === 'baseline');
  const others = await planRepairs(repairs.filter((repair) => !ofBaseline.includes(repair)));
  const needsBaseline = ofBaseline.length > 0 || marks.some(({ action }) => action !== 'fix');
  const comparison = needsBaseline ? (own ?? (await compareScope(scope))) : undefined;
  const proposal = comparison && (await proposeMarks(comparison, marks, ofBaseline));
  const shared = others.writes.find(({ path }) =>
    proposal?.writes.some((each) => realPath(each.path) === realPath(path)),
  );
  if (shared)
    throw new UserError(
      `A repair and another mark both change ${displayPath(shared.path)}. Take one off with u, and write it afterwards.`,
    );
  const hasMoves = marks.some(({ action }) => action === 'move');
  // Of two repairs of one value, the second is worked out anew once the first is written.
  const made = [...(await planRepairs(ofBaseline)).made, ...others.made];
  const acting = [...keyed].filter(
    ([, mark]) => mark.action !== 'fix' || mark.repairs.some((each) => made.includes(each)),
  );
  const waiting = keyed.size - acting.length;
  const notes = [
    ...(comparison && proposal && hasMoves ? describeMoves(comparison.plan, proposal.plan) : []),
    ...made.map(({ file, summary }) => `${displayPath(file)}: ${summary}`),
    ...(waiting > 0
      ? [`This leaves ${count(waiting, 'marked finding')} as it is. Mark again what is still listed afterwards.`]
      : []),
  ];
  return { scope, marks: new Map(acting), proposal, repairs: others.writes, notes: uniqueValues(notes) };
}

export const writesOf = ({ proposal, repairs }: ScopeReview): FileWrite[] => [...(proposal?.writes ?? []), ...repairs];

export async function startReview(state: UiState): Promise<void> {
  const { scope, comparison, broken } = state.data;
  const marks = [...state.marks];
  if (marks.length === 0) return tell(state, 'Nothing is marked. ? shows the keys that mark.');
  if (broken && marks.some(([, { action }]) => action !== 'fix')) return tell(state, broken, 'red');
  // In a project, doctor also repairs the user's own files, whose backups are kept apart.
  const scopes = [
    scope,
    ...marks.flatMap(([, mark]) => (mark.action === 'fix' ? mark.repairs : [])).map((each) => each.scope),
  ];
  const parts: ScopeReview[] = [];
  for (const each of new Map(scopes.map((one) => [one.root, one])).values()) {
    const isOpen = each.root === scope.root;
    const own = marks.flatMap(([key, mark]): [string, Mark][] => {
      if (mark.action !== 'fix') return isOpen ? [[key, mark]] : [];
      const repairs = mark.repairs.filter((repair) => repair.scope.root === each.root);
      return repairs.length > 0 ? [[key, { ...mark, repairs }]] : [];
    });
    parts.push(await reviewScope(each, new Map(own), isOpen && !broken ? comparison : undefined));
  }
  const writing = parts.filter((part) => writesOf(part).length > 0);
  if (writing.length === 0) return tell(state, 'These marks would change no file.');
  state.mode = { name: 'review', parts: writing };
  state.scroll = 0;
}

/** The name of the write in the list of backups. */
function reasonOf(marks: Iterable<Mark>): string {
  const actions = new Set([...marks].map(({ action }) => action));
  if (actions.has('promote')) return 'promote';
  if (actions.has('restore')) return 'restore';
  return actions.size === 1 && actions.has('fix') ? 'doctor --fix' : 'edit of hooks';
}

async function writeScope({ scope, marks, proposal, repairs }: ScopeReview): Promise<string> {
  const reason = reasonOf(marks.values());
  const { backup, overwrittenBackup } = proposal
    ? await commit(proposal, reason, repairs)
    : { backup: await withScopeLock(scope, () => writeOrThrow(scope, reason, repairs)), overwrittenBackup: undefined };
  const undo = (id?: string) => `\`${commandFor(scope, `undo ${id}`)}\``;
  const done = [
    describeMarks(marks.values(), 'did'),
    `${undo(backup?.id)} takes that back.`,
    overwrittenBackup && `${undo(overwrittenBackup.id)} brings back the keys that another program dropped.`,
  ];
  return done.filter(Boolean).join(' ');
}

/** Writes what the review showed. Yields what to tell the user of each scope, once that is written. */
export async function* writeReviewed(state: UiState): AsyncGenerator<string> {
  const { mode } = state;
  if (mode.name !== 'review') return;
  closeDialog(state);
  for (const part of mode.parts) {
    const outcome = await writeScope(part);
    for (const key of part.marks.keys()) state.marks.delete(key);
    yield outcome;
  }
  state.marks.clear();
}
