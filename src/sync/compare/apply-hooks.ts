// Writes the baseline's entries into a file, and disturbs nothing else: not a place, a group or a spelling.

import { inFormOf, withoutFallback } from '../../clients/common/entry-text.js';
import { CLIENTS } from '../../clients/index.js';
import type { ClientConfig } from '../../clients/types/config.js';
import type { Splice } from '../../clients/types/hook-file.js';
import type { Change } from '../../model/change.js';
import type { DesiredData } from '../../model/desired.js';
import { callsHookctl, entryKey, type PlacedRegistration, type Registration } from '../../model/registration.js';
import { groupBy, type JsonObject, toList, valueAt, withValue } from '../../support/json.js';
import { directId, type History, isInOrder, type Match, matchEntries } from './match-entries.js';

const placeOf = ({ path }: PlacedRegistration) => path.join();

type Neighbour = [Match, keyof Splice] | undefined;

/**
 * Finds the entry beside which a new one goes, so that the file follows the baseline's order. Then the additions of two
 * branches fall in different places, and git can merge them. Undefined means after all the others.
 */
function neighbours(all: readonly Match[]): (match: Match) => Neighbour {
  const isThere = ({ wanted, last, found }: Match) => Boolean(wanted?.id && last && found.length > 0);
  const first = all.find(isThere);
  const ofHooks = new Map<Match | undefined, Neighbour>();
  let latest: Neighbour = first && [first, 'before'];
  for (const match of all) {
    ofHooks.set(match, latest);
    if (isThere(match)) latest = [match, 'after'];
  }
  const fallbacks = groupBy(
    all.filter(({ wanted }) => wanted?.id && callsHookctl(wanted)),
    ({ wanted }) => wanted?.matcher,
  );
  return (match) => {
    if (match.wanted?.id) return ofHooks.get(match);
    const alike = fallbacks.get(match.wanted?.matcher) ?? [];
    const host = alike.find(isThere);
    return host ? [host, 'instead'] : ofHooks.get(alike[0]);
  };
}

/** `all` are the matches of one event, and `due` those of them to settle. `spell` gives the entries for one. */
function settleEvent(
  { hookFile, isApproved }: ClientConfig,
  root: JsonObject,
  { event, all, due }: { event: string; all: readonly Match[]; due: readonly Match[] },
  spell: (match: Match) => Registration[],
): JsonObject {
  const edits = new Map<string, Splice>();
  const appended: Registration[] = [];
  const neighbourOf = neighbours(all);
  for (const match of due) {
    const { wanted, found, isSameHook } = match;
    for (const [index, entry] of found.entries()) {
      const instead = wanted && isSameHook ? [inFormOf(wanted, entry)] : index === 0 ? spell(match) : [];
      edits.set(placeOf(entry), { instead });
    }
  }
  for (const match of due.filter(({ found }) => found.length === 0)) {
    // A new entry must not move one whose approval is tied to its place.
    const [neighbour, side = 'after'] = (!isApproved && neighbourOf(match)) || [];
    const entry = neighbour?.found.at(side === 'after' ? -1 : 0);
    if (!entry) appended.push(...spell(match));
    else {
      const edit = edits.get(placeOf(entry)) ?? {};
      edit[side] ??= side === 'instead' ? [entry] : [];
      edit[side].push(...spell(match));
      edits.set(placeOf(entry), edit);
    }
  }
  return hookFile.append(
    hookFile.splice(root, event, (entry) => edits.get(placeOf(entry))),
    event,
    appended,
  );
}

/** The wanted entry, with its command as the file spells it if that is the same one. */
function withCommandOf(client: ClientConfig, wanted: Registration, found?: Registration): Registration {
  if (!found) return wanted;
  const [plain, live] = [withoutFallback(wanted), withoutFallback(found)];
  const { command, args } = live.handler;
  const isSame = !args && client.normalEntry(plain).handler.command === client.normalEntry(live).handler.command;
  return isSame ? inFormOf(wanted, { ...plain, handler: withValue(plain.handler, ['command'], command) }) : wanted;
}

export function withoutEntries(
  { hookFile }: ClientConfig,
  root: JsonObject,
  removes: (entry: PlacedRegistration) => boolean,
): JsonObject {
  const events = new Set(
    hookFile
      .read(root)
      .filter(removes)
      .map(({ event }) => event),
  );
  const edit = (entry: PlacedRegistration) => (removes(entry) ? { instead: [] } : undefined);
  return [...events].reduce((rest, event) => hookFile.splice(rest, event, edit), root);
}

/** A file's value once the baseline has won those of these changes that are about hooks. */
export function applyHooks(root: JsonObject, changes: readonly Change[], desired: DesiredData, history: History) {
  const targets = changes.map(({ target }) => target);
  const chosen = new Set(
    targets.flatMap((target) => {
      if (target.type === 'direct') return `${target.event} ${target.id}`;
      return target.type === 'entries' ? `${target.event} ` : [];
    }),
  );
  const foreignOf = (kind: Change['kind']) =>
    new Set(
      changes.flatMap((each) => (each.target.type === 'hook' && each.kind === kind ? entryKey(each.target.entry) : [])),
    );
  const [unwanted, rescued] = [foreignOf('extra'), foreignOf('missing')];
  if (!desired.client || chosen.size + unwanted.size + rescued.size === 0) return root;
  const client = CLIENTS[desired.client];
  const isChosen = (match: Match) => chosen.has(`${match.event} ${directId(match) ?? ''}`);

  const { matches: first, foreign } = matchEntries(desired, root, history);
  const going = new Set(foreign.filter((entry) => unwanted.has(entryKey(entry))).map(placeOf));
  const picked = new Set(first.filter(isChosen).map(({ wanted }) => wanted));
  const lastGood = history.lastGood?.() ?? {};
  const earlier = matchEntries(desired, lastGood).matches.filter(
    (match) => match.isSameHook && picked.has(match.wanted),
  );
  const spellings = new Map(earlier.map(({ wanted, found }) => [wanted, found]));
  const returning = client.hookFile.read(lastGood).filter((entry) => rescued.has(entryKey(entry)));
  const staying = new Set([...earlier.flatMap(({ found }) => found), ...returning].map(placeOf));
  const asItWas = withoutEntries(client, lastGood, (entry) => !staying.has(placeOf(entry)));

  // An event that is gone as a whole comes back in the groups and places that it had.
  const withEvents = [...new Set([...earlier, ...returning].map(({ event }) => event))].reduce(
    (value, event) =>
      withValue(value, ['hooks', event], valueAt(value, ['hooks', event]) ?? valueAt(asItWas, ['hooks', event])),
    withoutEntries(client, root, (entry) => going.has(placeOf(entry))),
  );
  const present = new Set(client.hookFile.read(withEvents).map(entryKey));
  const restored = returning
    .filter((entry) => !present.has(entryKey(entry)))
    .reduce((value, entry) => client.hookFile.append(value, entry.event, [entry]), withEvents);
  const spell = ({ wanted, found }: Match) =>
    toList(wanted).flatMap(
      (entry) => spellings.get(entry)?.map((old) => inFormOf(entry, old)) ?? withCommandOf(client, entry, found[0]),
    );
  const byEvent = groupBy(matchEntries(desired, restored, history).matches, ({ event }) => event);
  return [...byEvent].reduce((value, [event, all]) => {
    const due = all.filter((match) => !isInOrder(match) && (match.wanted ? picked.has(match.wanted) : isChosen(match)));
    return due.length > 0 ? settleEvent(client, value, { event, all, due }, spell) : value;
  }, restored);
}
