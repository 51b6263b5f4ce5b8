import { isLocalRule } from '../../model/change.js';
import { formatPlace } from '../../support/errors.js';
import { displayPath } from '../../support/paths.js';
import { fateOf, labelOf } from '../../sync/compare/explain.js';
import { Text } from '../components/text.js';
import { Paragraph, Wrapped } from '../components/wrapped.js';
import type { DriftChangeRow, DriftRow } from '../listings/changes.js';
import { ChangeLabel, ChangeSides, ChangeTitle, KeyEffect, PromoteEffect } from './change.js';
import { ListView, type ViewProps } from './list-view.js';

/** The title of the baseline's side, with the place of the value if the baseline has one. */
function baselineTitle({ change, comparison, drift: { desired } }: DriftChangeRow): string {
  const { target, pinned, key, baseline } = change;
  if (desired.kind === 'text') return `Baseline  ${displayPath(desired.template)}`;
  if (desired.kind === 'own' || !desired.section || baseline === undefined) return 'Baseline';
  if (target.type !== 'key' && target.type !== 'member') return 'Baseline';
  const path = [...desired.section, ...(pinned ? ['pins', key] : ['settings', ...target.path])];
  return `Baseline  ${formatPlace(comparison.plan.baseline.locate(path))}`;
}

function Label({ row }: { row: DriftRow }) {
  if ('problem' in row) {
    return (
      <Text color="red">
        <Text bold>! </Text>cannot be read
      </Text>
    );
  }
  const { change } = row;
  const liveTint = change.kept ? { dimColor: true } : { color: 'yellow' };
  const tint = change.origin === 'baseline' ? { color: 'blue' } : liveTint;
  return <ChangeLabel change={change} tag={labelOf(change)} {...tint} />;
}

function Title({ row }: { row: DriftRow }) {
  return 'problem' in row ? <Text bold>{row.heading}</Text> : <ChangeTitle row={row} />;
}

function Detail({ row, width }: { row: DriftRow; width: number }) {
  if ('problem' in row) return <Paragraph color="red">{row.problem}</Paragraph>;
  const { change, drift } = row;
  const label = labelOf(change);
  const restoring =
    change.kind === 'extra' ? 'Takes it out of the live file.' : "Writes the baseline's side to the live file.";
  return (
    <>
      <Wrapped>
        <Text bold>{`${label.charAt(0).toUpperCase()}${label.slice(1)}. `}</Text>
        {change.isLost && 'Another program seems to have overwritten this file. '}
        {fateOf(change)}
      </Wrapped>
      <ChangeSides change={change} drift={drift} baselineTitle={baselineTitle(row)} liveTitle="Live" width={width} />
      <PromoteEffect row={row} />
      {!isLocalRule(change) && !change.withheld && <KeyEffect name="r" text={restoring} />}
    </>
  );
}

export function DriftView(props: ViewProps) {
  return <ListView {...props} view="Drift" Label={Label} Title={Title} Detail={Detail} />;
}
