import { withoutFallback } from '../../clients/common/entry-text.js';
import { meaningOf } from '../../clients/common/same-entry.js';
import { CLIENTS } from '../../clients/index.js';
import type { Change } from '../../model/change.js';
import type { DesiredData } from '../../model/desired.js';
import type { Registration } from '../../model/registration.js';
import { compact, groupBy, type Json, type JsonObject, toList } from '../../support/json.js';
import { hookNamer } from '../naming/ids.js';
import { directId, duplicateOf, type History, isInOrder, type Match, matchEntries } from './match-entries.js';

const flat = ({ matcher, handler }: Registration): JsonObject => compact({ matcher, ...handler });
const listed = (entries: readonly Registration[]): Json | undefined =>
  entries.length > 0 ? entries.map(flat) : undefined;

function difference(file: string, matches: readonly Match[]) {
  const wanted = matches.flatMap((match) => toList(match.wanted));
  const found = matches.flatMap((match) => match.found);
  const kind = found.length === 0 ? 'missing' : wanted.length === 0 ? 'extra' : 'changed';
  const origin = matches.every((match) => match.isAsApplied || isInOrder(match)) ? 'baseline' : 'live';
  return { wanted, found, common: { file, kind, origin, pinned: true, kept: false } as const };
}

/** How a live file's hooks differ from the baseline's: hookctl's entries by event, and all others one by one. */
export function compareHooks(
  desired: DesiredData,
  live: JsonObject,
  history: History,
  ids: readonly string[],
): Change[] {
  const { entries, client, path: file } = desired;
  if (!entries || !client) return [];
  const { matches, foreign } = matchEntries(desired, live, history);

  const byEvent = groupBy(
    matches.filter((match) => !directId(match)),
    ({ event }) => event,
  );
  const own = [...byEvent].flatMap(([event, all]): Change[] => {
    if (all.every(isInOrder)) return [];
    const { wanted, found, common } = difference(file, all);
    const target = { type: 'entries', event } as const;
    return [{ ...common, key: `hooks.${event}`, baseline: listed(wanted), live: listed(found), target }];
  });

  const direct = matches.flatMap((match): Change[] => {
    const { event, wanted, last, found, isAsApplied } = match;
    const id = !isInOrder(match) && directId(match);
    if (!id) return [];
    const entry = found[0] && {
      event,
      matcher: found[0].matcher,
      handler: found[0].handler,
      groupFields: found[0].groupFields,
    };
    const hasMoved = wanted && last && meaningOf(CLIENTS[client], wanted) !== meaningOf(CLIENTS[client], last);
    return [
      {
        ...difference(file, [match]).common,
        ...(hasMoved && !isAsApplied && { bothMoved: true }),
        key: `hooks.${event}.${id}`,
        baseline: wanted && flat(withoutFallback(wanted)),
        live: entry && flat(withoutFallback(entry)),
        target: { type: 'direct', event, id, entry },
      },
    ];
  });

  const idOf = hookNamer(ids);
  const others = foreign.map((entry): Change => {
    const duplicate = duplicateOf(entry, desired, { file, value: live, entry });
    return {
      file,
      key: `hooks.${entry.event}.${duplicate?.id ?? idOf(entry)}`,
      kind: 'extra',
      pinned: Boolean(duplicate),
      live: flat(entry),
      origin: 'live',
      kept: !duplicate && desired.mode === 'merge',
      target: { type: 'hook', entry },
    };
  });
  return [...own, ...direct, ...others];
}
