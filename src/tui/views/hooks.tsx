import { addedMs, type HookStatus } from '../../evidence/hook-status.js';
import type { EventName } from '../../model/events.js';
import { formatDuration } from '../../support/duration.js';
import { groupBy } from '../../support/json.js';
import { count } from '../../support/text.js';
import { Text } from '../components/text.js';
import { Paragraph } from '../components/wrapped.js';
import type { HooksRow } from '../listings/hooks.js';
import { HookDetail, HookLabel } from './hook.js';
import { ListView, type ViewProps } from './list-view.js';

function describeCost(hooks: readonly HookStatus[]): string {
  const ms = addedMs(hooks);
  return ms === undefined ? '' : `adds ${formatDuration(ms)} to a turn`;
}

function describeEvent(event: EventName, hooks: readonly HookStatus[]): string {
  if (hooks.length === 0) return `No hook runs on ${event}.\nTo add one: hookctl add SCRIPT --on ${event}`;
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

function Label({ row }: { row: HooksRow }) {
  if (row.kind === 'hook') return <HookLabel hook={row.hook} isOwn={row.isOwn} />;
  if (row.kind === 'otherEvents')
    return <Text dimColor>○ {count(row.events.length, 'other event')} with no hooks</Text>;
  if (row.hooks.length === 0) return <Text dimColor>{`○ ${row.event}  no hooks`}</Text>;
  return (
    <Text>
      <Text color="cyan">● </Text>
      <Text bold>{row.event}</Text>
      <Text dimColor>{`  ${describeCost(row.hooks)}`}</Text>
    </Text>
  );
}

function Title({ row }: { row: HooksRow }) {
  if (row.kind !== 'hook') return <Text bold>{row.kind === 'event' ? row.event : 'Other events'}</Text>;
  return (
    <Text>
      <Text bold>{row.hook.id}</Text>
      {`  on ${row.hook.event}`}
    </Text>
  );
}

function Detail({ row }: { row: HooksRow }) {
  if (row.kind === 'hook') return <HookDetail hook={row.hook} />;
  return <Paragraph>{row.kind === 'event' ? describeEvent(row.event, row.hooks) : row.events.join(', ')}</Paragraph>;
}

export function HooksView(props: ViewProps) {
  return <ListView {...props} view="Hooks" Label={Label} Title={Title} Detail={Detail} />;
}
