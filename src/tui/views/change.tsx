import { Box } from 'ink';
import { useMemo } from 'react';
import { type Change, publicChange } from '../../model/change.js';
import { isObject, type Json } from '../../support/json.js';
import { displayPath } from '../../support/paths.js';
import type { Drift } from '../../sync/compare/drift.js';
import { SIGNS } from '../../sync/compare/explain.js';
import { looksSecret, strategyFor } from '../../sync/promote/promote.js';
import { comparedLines } from '../compared-lines.js';
import { SideBySide } from '../components/side-by-side.js';
import { Spread } from '../components/spread.js';
import { Text, type Tint } from '../components/text.js';
import { Wrapped } from '../components/wrapped.js';
import { type ChangeRow, isPinnedKey } from '../listings/changes.js';
import { inlineText } from '../value-text.js';

// How a change looks, in Drift and in History.

const COLOURS = { changed: 'yellow', missing: 'red', extra: 'green' } as const;

/** The value in a few words, for the list. */
function summary(change: Change): string {
  const { type } = change.target;
  if (type === 'entries' || type === 'text' || type === 'file') return '';
  const { baseline, live } = publicChange(change);
  const entry = (type === 'hook' || type === 'direct') && (live ?? baseline);
  const sides = isObject(entry) ? [entry.command ?? entry.prompt ?? entry.url] : [baseline, live];
  const values = sides.filter((value) => value !== undefined);
  // 1 and "1" differ only by their quotes.
  const needsQuotes = new Set(values.map(inlineText)).size < values.length;
  const textOf = (value: Json) => (needsQuotes ? JSON.stringify(value) : inlineText(value));
  return values.map((value) => textOf(value).slice(0, 200)).join(' → ');
}

export function ChangeLabel({ change, tag, ...tint }: { change: Change; tag: string } & Tint) {
  const value = useMemo(() => summary(change), [change]);
  const left = (
    <>
      <Text color={COLOURS[change.kind]} bold>{`${SIGNS[change.kind]} `}</Text>
      {change.key}
      <Text dimColor>{`  ${value}`}</Text>
    </>
  );
  const right = (
    <>
      {isPinnedKey(change) && (
        <Text color="magenta" bold>
          {'pin '}
        </Text>
      )}
      <Text {...tint}>{tag}</Text>
    </>
  );
  return <Spread left={left} right={right} />;
}

export function ChangeTitle({ row: { change } }: { row: ChangeRow }) {
  return (
    <>
      <Text bold>{change.key}</Text>
      {isPinnedKey(change) && (
        <Text color="magenta" bold>
          {'  pinned'}
        </Text>
      )}
    </>
  );
}

interface ChangeSidesProps {
  change: Change;
  /** The file as it is now, which has a set's other members. */
  drift?: Drift;
  baselineTitle: string;
  liveTitle: string;
  width: number;
}

export function ChangeSides({ change, drift, ...sides }: ChangeSidesProps) {
  const pairs = useMemo(() => comparedLines(change, drift), [change, drift]);
  return (
    <Box marginY={1} flexDirection="column">
      <SideBySide pairs={pairs} {...sides} />
    </Box>
  );
}

/** What a key would do to this change. */
export function KeyEffect({ name, text, ...tint }: { name: string; text: string } & Tint) {
  const lead = <Text color="cyan" bold>{`${name}  `}</Text>;
  return (
    <Wrapped lead={lead}>
      <Text {...tint}>{text}</Text>
    </Wrapped>
  );
}

function describePromotion({ change, comparison }: ChangeRow): { text: string } & Tint {
  const strategy = strategyFor(comparison, change);
  if ('reason' in strategy) return { text: `Not possible: ${strategy.reason}.`, dimColor: true };
  if (looksSecret(change)) return { text: 'Puts it in the baseline, but it seems to hold a secret.', color: 'yellow' };
  if ('hook' in strategy) return { text: 'Makes it a hook of the baseline, in the place that you choose.' };
  if ('template' in strategy) return { text: `Writes the live text to ${displayPath(strategy.template)}.` };
  const place = change.profile ? `the profile ${change.profile}` : 'the baseline';
  return { text: change.live === undefined ? `Drops it from ${place} too.` : `Keeps this value, in ${place}.` };
}

export function PromoteEffect({ row }: { row: ChangeRow }) {
  const effect = useMemo(() => describePromotion(row), [row]);
  return <KeyEffect name="p" {...effect} />;
}
