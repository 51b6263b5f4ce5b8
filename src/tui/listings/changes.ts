import { findBaseline } from '../../baseline/find.js';
import { type Change, changeId, publicChange } from '../../model/change.js';
import type { Scope } from '../../model/plan.js';
import { fileLabel } from '../../model/profile.js';
import type { Backup } from '../../store/backups.js';
import { commandFor, userScope } from '../../store/scope.js';
import { displayPath } from '../../support/paths.js';
import type { Comparison } from '../../sync/compare/comparison.js';
import type { Drift } from '../../sync/compare/drift.js';
import { inOrder, labelOf } from '../../sync/compare/explain.js';
import { driftOf } from '../../sync/promote/promote.js';
import { backupTime, describeReason, listResets } from '../../sync/undo/history.js';
import { inlineText } from '../value-text.js';
import type { ViewData } from '../view-data.js';
import type { Listing, ListRow } from './listing.js';

// The rows of Drift and History: both are lists of changes.

export interface ChangeRow extends ListRow {
  change: Change;
  comparison: Comparison;
}

export type DriftChangeRow = ChangeRow & { drift: Drift };
/** A file that cannot be compared. */
type UnreadableRow = ListRow & { problem: string };
export type DriftRow = DriftChangeRow | UnreadableRow;
export type HistoryRow = ChangeRow & { backup: Backup };

const KEPT = ' · not drift: apply leaves these';

export const isPinnedKey = ({ pinned, target }: Change) => pinned && target.type === 'key';

function wordsOf(change: Change): string {
  const { baseline, live } = publicChange(change);
  const pin = isPinnedKey(change) ? 'pinned' : '';
  return [change.key, labelOf(change), pin, inlineText(baseline ?? ''), inlineText(live ?? '')].join(' ');
}

function changeRow(id: string, heading: string, change: Change, comparison: Comparison): ChangeRow {
  // Masking takes time, so it is done once, and only if a filter needs it.
  let cached: string | undefined;
  const words = () => {
    cached ??= wordsOf(change);
    return cached;
  };
  return { id, heading, words, markKeys: [id], change, comparison };
}

function unreadableRow(heading: string, problem: string): UnreadableRow {
  return { id: problem, heading, words: () => problem, problem };
}

function fileRows(drift: Drift, comparison: Comparison): DriftRow[] {
  const { scope } = comparison.plan;
  const { path, profile, isShared } = drift.desired;
  const from = scope.kind === 'project' ? scope.root : undefined;
  const heading = fileLabel(path, { from, profile: isShared ? undefined : profile?.name });
  if (drift.problem) return [unreadableRow(heading, drift.problem)];
  // Two equal entries are marked and written together, so they share a row.
  const rows = new Map<string, DriftRow>();
  for (const change of inOrder(drift.changes)) {
    const id = changeId(change);
    if (!rows.has(id))
      rows.set(id, { ...changeRow(id, change.kept ? heading + KEPT : heading, change, comparison), drift });
  }
  return [...rows.values()];
}

function localRuleRows(comparison: Comparison): DriftRow[] {
  return comparison.localRules.flatMap((change) => {
    const drift = driftOf(comparison, change);
    const heading = displayPath(change.file, comparison.plan.scope.root) + KEPT;
    return drift ? { ...changeRow(changeId(change), heading, change, comparison), drift } : [];
  });
}

function withoutBaseline(scope: Scope): string {
  const users =
    scope.kind === 'project' && findBaseline(userScope()) ? '\n`hookctl --user` opens your own baseline.' : '';
  return `There is no baseline here, so nothing can drift.\n\`${commandFor(scope, 'init')}\` makes one from your hooks and settings.${users}`;
}

/** What `apply` would reset comes first, and only that is counted. */
export function driftListing({ scope, comparison, broken }: ViewData): Listing<DriftRow> {
  if (broken) return { rows: [unreadableRow(displayPath(findBaseline(scope) ?? scope.folder), broken)], empty: '' };
  if (!comparison) return { rows: [], empty: withoutBaseline(scope) };
  const rows = comparison.drifts.flatMap((drift) => fileRows(drift, comparison));
  const isKept = (row: DriftRow) => 'change' in row && row.change.kept;
  const due = rows.filter((row) => !isKept(row));
  return {
    rows: [...due, ...rows.filter(isKept), ...localRuleRows(comparison)],
    badge: due.filter((row) => 'change' in row).length,
    empty: 'The live files agree with the baseline. History has what earlier starts reset.',
  };
}

export function historyListing({ comparison, broken }: ViewData): Listing<HistoryRow> {
  if (!comparison) return { rows: [], empty: broken ?? 'There is no baseline here, so no edit has been reset.' };
  const rows = listResets(comparison).flatMap(({ backup, changes }) => {
    const heading = `${backupTime(backup)} · ${describeReason(backup)} · backup ${backup.id}`;
    return changes.map((change, index) => ({
      ...changeRow(
        `${backup.id} ${index}`,
        change.profile ? `${heading} · profile ${change.profile}` : heading,
        change,
        comparison,
      ),
      backup,
    }));
  });
  return { rows, empty: 'No edit has been reset here.' };
}
