import { commandFor } from '../store/scope.js';
import { count } from '../support/text.js';
import { strategyFor } from '../sync/promote/promote.js';
import { isMovable } from '../sync/promote/promote-hook.js';
import { commit, propose } from '../sync/promote/proposal.js';
import { caution, isNoEdit } from '../sync/promote/select.js';
import { isInBaseline } from '../sync/undo/history.js';
import { currentRow, type Mark, type Row, type State, shownRows } from './state.js';
import type { Style } from './text.js';
import { reviewLines } from './views/dialogs.js';

// From marks to a write. Nothing is written that the review has not shown.

export function tell(state: State, text: string, style: Style = 'yellow'): void {
  state.notice = { text, style };
}

function obstacle({ data: { comparison }, view }: State, { change }: Row, action: Mark['action']): string | undefined {
  if (!change) return 'Only a change, in Drift or History, can be marked.';
  if (action === 'restore') return view === 'History' ? 'This was reset already. p promotes it.' : undefined;
  if (view === 'History' && isInBaseline(comparison, change)) return 'The baseline has this already.';
  const way = strategyFor(comparison, change);
  return 'reason' in way ? `This cannot be promoted: ${way.reason}.` : undefined;
}

/** Marks the row under the cursor, or takes the same mark off. True when the cursor should move on. */
export function toggleMark(state: State, action: Mark['action']): boolean {
  const row = currentRow(state);
  const problem = row && obstacle(state, row, action);
  if (problem) tell(state, problem);
  if (!row?.change || problem) return false;
  if (state.marks.get(row.id)?.action === action) return !state.marks.delete(row.id);
  const { change } = row;
  const way = action === 'promote' ? strategyFor(state.data.comparison, change) : undefined;
  if (way && 'hook' in way && way.hook.chain.some(isMovable)) {
    state.mode = { name: 'place', row: row.id, change, hook: way.hook, slot: way.hook.chain.filter(isMovable).length };
    return false;
  }
  state.marks.set(row.id, { action, change });
  return true;
}

export function markAll(state: State, action: Mark['action']): void {
  const { comparison } = state.data;
  const rows = shownRows(state);
  let left = 0;
  for (const row of rows) {
    const { change } = row;
    const needsCare = change && action === 'promote' && (caution(change, comparison) || isNoEdit(change, comparison));
    if (!change || needsCare || obstacle(state, row, action)) left += 1;
    else if (state.marks.get(row.id)?.action !== action) state.marks.set(row.id, { action, change });
  }
  if (left > 0) tell(state, `Marked ${rows.length - left}. Left ${left} to be looked at one by one.`);
}

export async function startReview(state: State): Promise<void> {
  const marks = [...state.marks.values()];
  if (state.data.broken) tell(state, state.data.broken, 'red');
  else if (marks.length === 0) tell(state, 'Nothing is marked. p marks a change to promote, and r to restore.');
  else {
    const proposal = await propose(state.data.comparison, {
      promote: marks.filter(({ action }) => action === 'promote'),
      restore: marks.filter(({ action }) => action === 'restore').map(({ change }) => change),
    });
    if (proposal.writes.length === 0) tell(state, 'These marks would change no file.');
    else state.mode = { name: 'review', proposal, lines: reviewLines(proposal, marks) };
  }
}

/** Writes what the review showed. Returns what to tell the user, here and once the UI has closed. */
export async function writeReviewed(state: State): Promise<string | undefined> {
  const { mode, marks } = state;
  if (mode.name !== 'review') return undefined;
  state.mode = { name: 'browse' };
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
