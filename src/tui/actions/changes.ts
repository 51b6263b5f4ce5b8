// What the keys of Drift and History do.

import { isLocalRule } from '../../model/change.js';
import { UserError } from '../../support/errors.js';
import { count } from '../../support/text.js';
import { strategyFor } from '../../sync/promote/promote.js';
import { isMovable } from '../../sync/promote/promote-hook.js';
import { caution, isNoEdit } from '../../sync/promote/select.js';
import { isInBaseline } from '../../sync/undo/history.js';
import type { ChangeRow } from '../listings/changes.js';
import { type ChangeMark, currentRow, moveCursor, shownRows, tell, type UiState } from '../state.js';

type ChangeView = 'Drift' | 'History';

function obstacle(
  { change, comparison }: ChangeRow,
  view: ChangeView,
  action: ChangeMark['action'],
): string | undefined {
  if (action === 'restore' && isLocalRule(change)) return 'That file is yours alone, so hookctl leaves its rules.';
  if (action === 'restore' && change.withheld) return `hookctl does not restore this, because ${change.withheld}.`;
  if (action === 'restore') return view === 'History' ? 'This was reset already. p promotes it.' : undefined;
  if (view === 'History' && isInBaseline(comparison, change)) return 'The baseline has this already.';
  const strategy = strategyFor(comparison, change);
  return 'reason' in strategy ? `This cannot be promoted: ${strategy.reason}.` : undefined;
}

/** Marks the row under the cursor and moves on, or takes the same mark off. */
export function toggleMark(state: UiState, view: ChangeView, action: ChangeMark['action']): void {
  const row = currentRow(state, view);
  if (!row || !('change' in row)) throw new UserError('There is no change here to mark.');
  const problem = obstacle(row, view, action);
  if (problem) throw new UserError(problem);
  const { id, change, comparison } = row;
  const mark = (before?: ChangeMark['before']) => {
    state.marks.set(id, { action, change, before });
    moveCursor(state, 1);
  };
  const strategy = action === 'promote' ? strategyFor(comparison, change) : undefined;
  if (state.marks.get(id)?.action === action) state.marks.delete(id);
  else if (strategy && 'hook' in strategy && strategy.hook.chain.some(isMovable)) {
    const { chain, spec } = strategy.hook;
    const peers = chain.filter(isMovable).map((step) => step.id);
    const hook = change.key.slice(change.key.lastIndexOf('.') + 1);
    state.mode = {
      name: 'place',
      hook,
      event: String(spec.on),
      others: chain,
      peers,
      slot: peers.length,
      choose: mark,
    };
  } else mark();
}

/** `R` does what `apply` would, so it leaves what the baseline does not name. */
function suitsAll({ change, comparison }: ChangeRow, action: ChangeMark['action']): boolean {
  if (action === 'restore') return !change.kept;
  return !(isLocalRule(change) || caution(change, comparison) || isNoEdit(change, comparison));
}

export function markAll(state: UiState, view: ChangeView, action: ChangeMark['action']): void {
  const rows = shownRows(state, view).filter((row) => 'change' in row);
  const suited = rows.filter((row) => suitsAll(row, action) && !obstacle(row, view, action));
  for (const { id, change } of suited)
    if (state.marks.get(id)?.action !== action) state.marks.set(id, { action, change });
  const left = rows.length - suited.length;
  const why =
    action === 'restore' ? 'that apply would leave too. r marks one of those' : 'for you to review one by one';
  if (left > 0) tell(state, `Marked ${count(suited.length, 'change')}. Left ${left} ${why}.`);
}
