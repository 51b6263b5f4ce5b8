// What the keys of the Doctor view do.

import { type Place, UserError } from '../../support/errors.js';
import { isFile } from '../../support/files.js';
import { count } from '../../support/text.js';
import { currentRow, shownRows, tell, type UiState } from '../state.js';

/** Marks the finding under the cursor, or takes its mark off. True if it is now marked. */
export function toggleFix(state: UiState): boolean {
  const row = currentRow(state, 'Doctor');
  if (!row || state.marks.delete(row.id)) return false;
  if (row.repairs.length === 0)
    throw new UserError(
      `hookctl has no safe repair for this.${row.finding.fix ? ' The details say what to do.' : ''}${row.finding.file ? ' o opens the file.' : ''}`,
    );
  state.marks.set(row.id, { action: 'fix', repairs: row.repairs });
  return true;
}

export function markAllFixes(state: UiState): void {
  const rows = shownRows(state, 'Doctor');
  const fixable = rows.filter(({ repairs }) => repairs.length > 0);
  for (const { id, repairs } of fixable) state.marks.set(id, { action: 'fix', repairs });
  const left = rows.length - fixable.length;
  if (left > 0) tell(state, `Marked ${fixable.length}. Left ${count(left, 'finding')} without a safe repair.`);
}

export function placeOfFinding(state: UiState): Place {
  const { file, line } = currentRow(state, 'Doctor')?.finding ?? {};
  if (!file || !isFile(file)) throw new UserError('There is no file to open here.');
  return { file, line };
}
