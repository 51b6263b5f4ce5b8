// When two entries are the same hook to a client, however each is written.

import { asEvent, isToolEvent } from '../../model/events.js';
import { exceptMatcher, uniteMatchers } from '../../model/matcher.js';
import { entryKey, type Registration } from '../../model/registration.js';
import { canonical, groupBy } from '../../support/json.js';
import { canonicalEvents } from '../canonical/events.js';
import { RUNTIMES } from '../runtimes.js';
import type { ClientConfig } from '../types/config.js';
import { withoutFallback } from './entry-text.js';

/** Equal for entries that run the same thing in the same way. A fallback entry counts as its plain one. */
export const meaningOf = (client: ClientConfig, entry: Registration) =>
  entryKey(client.normalEntry(withoutFallback(entry)));

const QUOTED_PATH = /"(\$(?:\{?[A-Z]+_PROJECT_DIR|\(git rev-parse )[^"]*)"/g;
/** The ways in which a command names the project's folder before a path. */
const PROJECT_FOLDER =
  /(?<![^\s;&|(])(?:\$\{?[A-Z]+_PROJECT_DIR(?::-\.)?\}?\/|\$\(git rev-parse --show-toplevel[^)]*\)\/)?(?:\.\/)?/g;

/** What a handler does, without the fields that only tune it, and however it spells the path of a script. */
export function essenceOf(client: ClientConfig, entry: Registration): string {
  const { timeout, statusMessage, onFailure, ...rest } = client.normalEntry(withoutFallback(entry)).handler;
  const command =
    typeof rest.command === 'string' && rest.command.replace(QUOTED_PATH, '$1').replace(PROJECT_FOLDER, '');
  return canonical([entry.event, { ...rest, command }]);
}

/** One hook as the client sees it, and the entries that make it. */
export interface Repeats<Entry> {
  /** The first entry, with a matcher for the calls of all the entries. */
  entry: Entry;
  copies: Entry[];
}

/** The key by which the client deduplicates entries. Undefined when the client runs every entry, as Codex does. */
export function identityOf(client: ClientConfig, entry: Registration): string | undefined {
  if (!RUNTIMES[client.id].wrappers.duplicates) return undefined;
  const { handler } = withoutFallback(entry);
  const { type, command, args, name, if: condition } = handler;
  return canonical([entry.event, type === 'command' ? [command, args, name, condition] : handler]);
}

function addCopy<Entry extends Registration>(client: ClientConfig, hooks: Repeats<Entry>[], added: Entry) {
  const normal = (entry: Entry) => client.normalEntry(withoutFallback(entry));
  const fieldsOf = (entry: Entry) => canonical({ ...normal(entry).handler, statusMessage: undefined });
  const { matcher } = normal(added);
  const { speaksCanonical } = RUNTIMES[client.id];
  // Outside tool events Gemini CLI compares a matcher as exact text, so two different matchers never overlap.
  const hasPatterns = speaksCanonical || canonicalEvents(client.events, added.event).map(asEvent).some(isToolEvent);
  const earlier = hooks.filter(
    ({ entry }) => hasPatterns || !matcher || [undefined, matcher].includes(normal(entry).matcher),
  );
  const same = earlier.find(({ entry }) => fieldsOf(entry) === fieldsOf(added));
  const own = same ?? { entry: added, copies: [] };
  own.copies.push(added);
  for (const other of earlier.filter((hook) => hook !== same && speaksCanonical)) {
    const rest = exceptMatcher(normal(other.entry).matcher, matcher);
    if (rest === null) own.copies.push(...hooks.splice(hooks.indexOf(other), 1).flatMap(({ copies }) => copies));
    else other.entry = { ...other.entry, matcher: rest };
  }
  if (!same) return void hooks.push(own);
  const both = [normal(same.entry).matcher, matcher];
  const joined = both.every(Boolean) ? [...new Set(both)].join('|') : undefined;
  same.entry = { ...same.entry, matcher: speaksCanonical ? uniteMatchers(both) : joined };
}

/**
 * The client runs identical commands once, with the fields of the last entry that matched. So entries with the same
 * fields are one hook, and otherwise the earlier one keeps only the calls that the later one does not match.
 */
export function withoutRepeats<Entry extends Registration>(client: ClientConfig, entries: readonly Entry[]) {
  const merged = [...groupBy(entries, (entry) => identityOf(client, entry) ?? entry).values()].flatMap((identical) => {
    const hooks: Repeats<Entry>[] = [];
    for (const entry of identical) addCopy(client, hooks, entry);
    return hooks;
  });
  const byFirst = new Map(merged.map((hook) => [hook.copies[0], hook]));
  return entries.flatMap((entry) => byFirst.get(entry) ?? []);
}

/** A client that names its hooks treats identical commands under different names as different hooks. */
export const hasOtherName = ({ handler: { name } }: Registration, id: string) =>
  typeof name === 'string' && name.toLowerCase().replace(/\W+/g, '-') !== id;
