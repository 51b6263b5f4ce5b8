import { addedMs, type HookStatus } from '../../evidence/hook-status.js';
import { formatDuration } from '../../support/duration.js';
import { formatPlace } from '../../support/errors.js';
import { groupBy, toList } from '../../support/json.js';
import { maskText } from '../../support/secrets.js';
import { count } from '../../support/text.js';
import { Text } from '../components/text.js';
import { Paragraph } from '../components/wrapped.js';
import type { DisabledRow, HooksRow } from '../listings/hooks.js';
import { KeyEffect } from './change.js';
import { Fact, HookDetail, HookLabel } from './hook.js';
import { ListView, type ViewProps } from './list-view.js';

function describeCost(hooks: readonly HookStatus[]): string {
  const ms = addedMs(hooks);
  return ms === undefined ? '' : `adds ${formatDuration(ms)} to a turn`;
}

function describeEvent(hooks: readonly HookStatus[]): string {
  const chains = groupBy(
    hooks.filter(({ position }) => position !== null),
    ({ scope }) => scope,
  );
  const lines = [...chains].map(([scope, chain]) => {
    const ids = chain.map(({ id, parallel }) => (parallel ? `${id} (parallel)` : id));
    return `The ${chains.size > 1 ? `${scope}'s ` : ''}chain: ${ids.join(' → ')}`;
  });
  const cost = describeCost(hooks);
  return [`${count(hooks.length, 'hook')}.${cost && ` The event ${cost}.`}`, ...lines].join('\n');
}

const eventsOf = ({ hook }: DisabledRow) => [...new Set(hook.listeners.map(({ event }) => event))].join(', ');

function Label({ row }: { row: HooksRow }) {
  if (row.kind === 'hook') return <HookLabel hook={row.hook} isOwn={row.isOwn} />;
  if (row.kind === 'problem') return <Text color="red">{`! ${row.problem}`}</Text>;
  if (row.kind === 'disabled') return <Text dimColor>{`○ ${row.hook.id}  ${eventsOf(row)}`}</Text>;
  return (
    <Text>
      <Text color="cyan">● </Text>
      <Text bold>{row.event}</Text>
      <Text dimColor>{`  ${describeCost(row.hooks)}`}</Text>
    </Text>
  );
}

function Title({ row }: { row: HooksRow }) {
  if (row.kind === 'event') return <Text bold>{row.event}</Text>;
  if (row.kind === 'problem') return <Text bold>Some hooks cannot be read</Text>;
  return (
    <Text>
      <Text bold>{row.hook.id}</Text>
      {row.kind === 'hook' ? `  on ${row.hook.event}` : '  disabled'}
    </Text>
  );
}

function DisabledDetail({ row }: { row: DisabledRow }) {
  const { run, use } = row.hook.spec;
  return (
    <>
      {(use ?? run) && <Fact name="Runs" text={use ? `the built-in ${use}` : maskText(toList(run).join(' '))} />}
      <Fact name="On" text={eventsOf(row)} />
      <Fact name="Defined" text={formatPlace(row.place)} />
      <KeyEffect name="d" text="Enables it again." />
    </>
  );
}

function Detail({ row }: { row: HooksRow }) {
  if (row.kind === 'hook') return <HookDetail hook={row.hook} />;
  if (row.kind === 'disabled') return <DisabledDetail row={row} />;
  if (row.kind === 'problem') return <Paragraph color="red">{row.problem}</Paragraph>;
  return <Paragraph>{describeEvent(row.hooks)}</Paragraph>;
}

export function HooksView(props: ViewProps) {
  return <ListView {...props} view="Hooks" Label={Label} Title={Title} Detail={Detail} />;
}
