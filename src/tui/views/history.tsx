import { fileLabel } from '../../model/profile.js';
import { commandFor } from '../../store/scope.js';
import { labelOf } from '../../sync/compare/explain.js';
import { isInBaseline } from '../../sync/undo/history.js';
import { Paragraph } from '../components/wrapped.js';
import type { HistoryRow } from '../listings/changes.js';
import { ChangeLabel, ChangeSides, ChangeTitle, PromoteEffect } from './change.js';
import { ListView, type ViewProps } from './list-view.js';

function Label({ row: { change, comparison } }: { row: HistoryRow }) {
  if (isInBaseline(comparison, change)) return <ChangeLabel change={change} tag="in the baseline" color="green" />;
  return <ChangeLabel change={change} tag={labelOf(change)} dimColor />;
}

function Detail({ row, width }: { row: HistoryRow; width: number }) {
  const { change, comparison, backup } = row;
  const undo = commandFor(comparison.plan.scope, `undo ${backup.id}`);
  return (
    <>
      <Paragraph>{`Replaced in ${fileLabel(change.file, change)}. ${undo} puts back all that this write replaced.`}</Paragraph>
      <ChangeSides change={change} baselineTitle="Baseline, then" liveTitle="What was replaced" width={width} />
      {isInBaseline(comparison, change) ? (
        <Paragraph color="green">The baseline has it now.</Paragraph>
      ) : (
        <PromoteEffect row={row} />
      )}
    </>
  );
}

export function HistoryView(props: ViewProps) {
  return <ListView {...props} view="History" Label={Label} Title={ChangeTitle} Detail={Detail} />;
}
