import { isLocalRule } from '../model/change.js';
import { commandFor } from '../store/scope.js';
import { count } from '../support/text.js';
import { strategyFor } from '../sync/promote/promote.js';
import { isMovable } from '../sync/promote/promote-hook.js';
import { commit, propose } from '../sync/promote/proposal.js';
import { caution, isNoEdit } from '../sync/promote/select.js';
import { isInBaseline } from '../sync/undo/history.js';
import type { ListRow } from './listings/listing.js';
import { type ChangeMark, currentRow, shownRows, tell, type UiState } from './state.js';

// From marks to a write. Nothing is written that the review has not shown.

function obstacle(
  { data: { comparison }, view }: UiState,
  { change }: ListRow,
  action: ChangeMark['action'],
): string | undefined {
  if (!change) return 'Only a change, in Drift or History, can be marked.';
  if (action === 'restore' && isLocalRule(change)) return 'That file is yours alone, so hookctl leaves its rules.';
  if (action === 'restore' && change.withheld) return `hookctl does not restore this, because ${change.withheld}.`;
  if (action === 'restore') return view === 'History' ? 'This was reset already. p promotes it.' : undefined;
  if (view === 'History' && isInBaseline(comparison, change)) return 'The baseline has this already.';
  const strategy = strategyFor(comparison, change);
  return 'reason' in strategy ? `This cannot be promoted: ${strategy.reason}.` : undefined;
}

/** Marks the row under the cursor, or takes the same mark off. True if the row is now marked. */
export function toggleMark(state: UiState, action: ChangeMark['action']): boolean {
  const row: ListRow | undefined = currentRow(state);
  const problem = row && obstacle(state, row, action);
  if (problem) tell(state, problem);
  if (!row?.change || problem) return false;
  const { id, change } = row;
  if (state.marks.get(id)?.action === action) {
    state.marks.delete(id);
    return false;
  }
  const strategy = action === 'promote' ? strategyFor(state.data.comparison, change) : undefined;
  if (strategy && 'hook' in strategy && strategy.hook.chain.some(isMovable)) {
    const { hook } = strategy;
    state.mode = { name: 'place', rowId: id, change, hook, slot: hook.chain.filter(isMovable).length };
    return false;
  }
  state.marks.set(id, { action, change });
  return true;
}

export function markAll(state: UiState, action: ChangeMark['action']): void {
  const { comparison } = state.data;
  const rows = shownRows(state, state.view);
  let left = 0;
  for (const row of rows) {
    const { change } = row;
    const needsCare =
      change &&
      action === 'promote' &&
      (isLocalRule(change) || caution(change, comparison) || isNoEdit(change, comparison));
    if (!change || needsCare || obstacle(state, row, action)) left += 1;
    else if (state.marks.get(row.id)?.action !== action) state.marks.set(row.id, { action, change });
  }
  if (left > 0) tell(state, `Marked ${rows.length - left}. Left ${left} for you to review one by one.`);
}

/** After a file has changed: takes off the marks that no row has now, and closes a dialog that asks about the old files. */
export function dropStaleMarks(state: UiState): void {
  const { listings, marks, mode, data } = state;
  const ids = new Set([...listings.Drift.rows, ...listings.History.rows].map(({ id }) => id));
  // A broken baseline hides every change, and they come back once the baseline is fixed.
  const stale = data.broken ? [] : [...marks.keys()].filter((id) => !ids.has(id));
  for (const id of stale) marks.delete(id);
  const wasAsking = mode.name === 'review' || mode.name === 'place';
  if (wasAsking) {
    state.mode = { name: 'browse' };
    state.scroll = 0;
  }
  const dropped =
    stale.length > 0 ? ` Took off ${count(stale.length, 'mark')} whose change is now different or gone.` : '';
  if (wasAsking || dropped) tell(state, `A file changed, so nothing was written.${dropped} Look again.`);
}

export async function startReview(state: UiState): Promise<void> {
  const marks = [...state.marks.values()];
  if (state.data.broken) tell(state, state.data.broken, 'red');
  else if (marks.length === 0) tell(state, 'Nothing is marked. p marks a change to promote, and r to restore.');
  else {
    const proposal = await propose(state.data.comparison, {
      promote: marks.filter(({ action }) => action === 'promote'),
      restore: marks.filter(({ action }) => action === 'restore').map(({ change }) => change),
    });
    if (proposal.writes.length === 0) tell(state, 'These marks would change no file.');
    else {
      state.mode = { name: 'review', proposal, marks };
      state.scroll = 0;
    }
  }
}

/** Writes what the review showed. Returns what to tell the user, here and once the UI has closed. */
export async function writeReviewed(state: UiState): Promise<string | undefined> {
  const { mode, marks } = state;
  if (mode.name !== 'review') return undefined;
  state.mode = { name: 'browse' };
  state.scroll = 0;
  const promoted = [...marks.values()].filter(({ action }) => action === 'promote').length;
  const { backup, overwrittenBackup } = await commit(mode.proposal, promoted > 0 ? 'promote' : 'restore');
  const undo = (id?: string) => `\`${commandFor(mode.proposal.plan.scope, `undo ${id}`)}\``;
  const done = [
    promoted > 0 && `Promoted ${count(promoted, 'change')}.`,
    marks.size > promoted && `Restored ${count(marks.size - promoted, 'change')}.`,
    `${undo(backup?.id)} takes that back.`,
    overwrittenBackup && `${undo(overwrittenBackup.id)} brings back the keys that another program dropped.`,
  ];
  marks.clear();
  return done.filter(Boolean).join(' ');
}
