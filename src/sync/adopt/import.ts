import { dirname } from 'node:path';
import { findBaseline } from '../../baseline/find.js';
import { hookMentions } from '../../clients/common/hook-text.js';
import { CLIENTS } from '../../clients/index.js';
import { guestsOf, RUNTIMES } from '../../clients/runtimes.js';
import type { ClientConfig, Fault, Imported, Origin } from '../../clients/types/config.js';
import { jsonLines } from '../../formats/json.js';
import { readLive } from '../../formats/live-file.js';
import type { ClientId } from '../../model/clients.js';
import { asEvent, isToolEvent } from '../../model/events.js';
import type { HookSpec } from '../../model/hook-spec.js';
import { exceptMatcher, uniteMatchers } from '../../model/matcher.js';
import type { Scope } from '../../model/plan.js';
import type { PlacedRegistration, Registration } from '../../model/registration.js';
import { callsHookctl } from '../../model/registration.js';
import { commandFor } from '../../store/scope.js';
import { formatPlace } from '../../support/errors.js';
import { isIgnored } from '../../support/git.js';
import {
  canonical,
  groupBy,
  type JsonObject,
  type KeyPath,
  sameValue,
  startsWithPath,
  toList,
  withItem,
} from '../../support/json.js';
import { holdsFreeText, holdsSecret } from '../secrets.js';
import { type ImportSource, importSettings } from './import-settings.js';
import { withoutEntries } from './without-entries.js';

/** Hooks tell sessions apart by their parent's process id, and behind hookctl the parent is a new dispatcher each time. */
const PARENT_ID = /\$\{?PPID\b|\bgetppid\b|\.ppid\b/;

/** What one client's files give to a new baseline. */
export interface ClientImport {
  client: ClientConfig;
  settings: JsonObject;
  hooks: ImportedHook[];
  /** Every entry that was imported, with the hook that stands for it. */
  entries: { entry: Registration; hook: ImportedHook }[];
  /** What stays in the client's files, and why. */
  left: string[];
  /** What was changed on its way into the baseline. */
  notes: string[];
  /** Each file that exists, as it was found. */
  originals: Record<string, { value?: JsonObject; bytes?: Buffer }>;
}

export interface ImportedHook {
  entry: Registration;
  spec: HookSpec;
}

/** A hook that only one client's file had, kept to the clients that ran it. `enrolled` are the baseline's. */
export function keptToItsClients(
  spec: HookSpec,
  client: ClientId,
  enrolled: readonly ClientId[],
  scope: Scope,
): HookSpec {
  if (spec.dialect) return spec;
  const hasGuest = guestsOf(client, scope).some((guest) => enrolled.includes(guest));
  return hasGuest ? { ...spec, dialect: client } : { ...spec, clients: [client] };
}

/** A hook from one client's file that all of the baseline's are to run. A guest among them has run it before. */
export function sharedWithGuests(
  spec: HookSpec,
  client: ClientId,
  enrolled: readonly ClientId[],
  scope: Scope,
): HookSpec {
  return guestsOf(client, scope)
    .filter((guest) => enrolled.includes(guest))
    .reduce((shared, guest) => CLIENTS[guest].adoptHostHook?.(shared) ?? shared, spec);
}

/** As `keptToItsClients`, for a user who has asked for the guests, and so for their input to be translated. */
export function keptWithGuests(
  spec: HookSpec,
  client: ClientId,
  enrolled: readonly ClientId[],
  scope: Scope,
): HookSpec {
  const shared = spec.dialect ? spec : sharedWithGuests(spec, client, enrolled, scope);
  const guests = guestsOf(client, scope).filter((guest) => enrolled.includes(guest));
  return shared.dialect ? shared : { ...shared, clients: [client, ...guests] };
}

/** An entry as a baseline hook, or why it must stay where it is. */
export function importHook(client: ClientConfig, entry: Registration, origin?: Origin): Imported {
  if (holdsSecret(entry.handler)) return { reason: 'it seems to hold a secret' };
  const projectOf = client.projectOf ?? ((file: string) => dirname(dirname(file)));
  if (origin && hookMentions(PARENT_ID, entry, origin.file, projectOf(origin.file)))
    return { reason: `it reads the id of its parent process, which would no longer be ${client.title}` };
  return client.importEntry(entry, origin);
}

/** The entries that a malformed part of a file was meant to be. None unless all of them can be imported. */
function mendedEntries(client: ClientConfig, value: JsonObject, file: string, fault: Fault): PlacedRegistration[] {
  const mend = client.hookFile.mend(value, fault);
  if (!mend) return [];
  const root = withItem(value, fault.remove, mend.value) as JsonObject;
  const entries = client.hookFile.read(root).filter(({ path }) => startsWithPath(path, fault.remove));
  const isSound = !client.faults(root, file).some(({ remove }) => startsWithPath(remove, fault.remove));
  return isSound && entries.every((entry) => 'spec' in importHook(client, entry)) ? entries : [];
}

/** The entries to import, in file order. One that voids the whole file cannot stay, so it is mended if it can be. */
function candidates({ client, value, file, leave, note }: ImportSource): PlacedRegistration[] {
  const faults = client.faults(value, file);
  const mended = faults.flatMap((fault) => {
    const { remove, loses, message, fix } = fault;
    const entries = loses === 'file' ? mendedEntries(client, value, file, fault) : [];
    const outcome = entries.length > 0 ? 'It was mended and imported.' : `It was moved to the backup. ${fix}`;
    if (loses === 'file') note(remove, `${message}, so ${client.title} ignored this whole file. ${outcome}`);
    else if (sameValue(remove, ['hooks'])) note(remove, `${message}, so ${client.title} ran none of it. ${outcome}`);
    else leave(remove, `left in place: ${message}. ${fix}`);
    return entries;
  });
  const isSound = (entry: PlacedRegistration) =>
    !callsHookctl(entry) && !faults.some(({ remove }) => startsWithPath(entry.path, remove));
  return [...client.hookFile.read(value).filter(isSound), ...mended];
}

/** The entries that cannot leave a file, because one that stays behind them would move, and so lose its approval. */
export function aheadOfApproved(
  { client, file, value }: Pick<ImportSource, 'client' | 'file' | 'value'>,
  leaves: (entry: PlacedRegistration) => boolean,
): PlacedRegistration[] {
  if (!client.isTiedToPlace) return [];
  return [...groupBy(client.hookFile.read(value), ({ event }) => event).values()].flatMap((entries) => {
    const last = entries.findLastIndex((entry) => !leaves(entry) && client.isTiedToPlace?.(file, entry));
    return entries.slice(0, Math.max(0, last)).filter(leaves);
  });
}

export const movesApproved = ({ title }: ClientConfig) =>
  `taking it out would move a later entry, whose approval ${title} ties to its place`;

function importEntries(source: ImportSource): ImportedHook[] {
  const { client, file, value, leave, note } = source;
  const placeOf = ({ path }: PlacedRegistration) => path.join();
  const read = candidates(source).map((entry): [PlacedRegistration, Imported] => [
    entry,
    source.isIgnored && holdsFreeText(entry.handler)
      ? { reason: 'it has variables or headers, and git ignores this file' }
      : importHook(client, entry, { file, value, entry }),
  ]);
  const leaving = new Set(read.flatMap(([entry, imported]) => ('spec' in imported ? placeOf(entry) : [])));
  const held = new Set(aheadOfApproved(source, (entry) => leaving.has(placeOf(entry))).map(placeOf));
  return read.flatMap(([entry, given]) => {
    const imported = held.has(placeOf(entry)) ? { reason: movesApproved(client) } : given;
    if ('reason' in imported) {
      leave(entry.path, `this ${entry.event} hook is left in place: ${imported.reason}.`);
      return [];
    }
    for (const sentence of imported.dropped ?? []) note(entry.path, `${sentence}.`);
    return { entry, spec: imported.spec };
  });
}

/** What the client takes two entries to be one hook by. Undefined when it runs each, as Codex does. */
function identityOf(client: ClientConfig, { event, handler }: Registration): string | undefined {
  if (!RUNTIMES[client.id].sharesCommandsWith) return undefined;
  const { type, command, args, name, if: condition } = handler;
  return canonical([event, type === 'command' ? [command, args, name, condition] : handler]);
}

/**
 * The client ran identical commands once, with the fields of the last entry that matched. So entries with the same
 * fields become one hook, and otherwise the earlier one keeps only the calls that the later one does not take.
 * `hooks` are those with the same command. Returns the one that stands for the added entry.
 */
function addHook(hooks: ImportedHook[], added: ImportedHook): ImportedHook {
  const fields = ({ match, statusMessage, ...rest }: HookSpec) => rest;
  // Outside tool events Gemini CLI takes a matcher as one exact text, so two different ones never meet.
  const canMeet = ({ spec }: ImportedHook) =>
    !spec.dialect ||
    !spec.match ||
    !added.spec.match ||
    spec.match === added.spec.match ||
    isToolEvent(asEvent(toList(spec.on)[0] ?? ''));
  const earlier = hooks.filter(canMeet);
  const same = earlier.find(({ spec }) => sameValue(fields(spec), fields(added.spec)));
  for (const other of earlier.filter((hook) => hook !== same)) {
    const match = other.spec.dialect ? other.spec.match : exceptMatcher(other.spec.match, added.spec.match);
    if (match === null) hooks.splice(hooks.indexOf(other), 1);
    else other.spec.match = match;
  }
  if (!same) hooks.push(added);
  else if (same.spec.dialect)
    same.spec.match =
      same.spec.match && added.spec.match && [...new Set([same.spec.match, added.spec.match])].join('|');
  else same.spec.match = uniteMatchers([same.spec.match, added.spec.match]);
  return same ?? added;
}

function withoutRepeats(client: ClientConfig, found: readonly ImportedHook[]): Pick<ClientImport, 'hooks' | 'entries'> {
  const staying = new Set<ImportedHook>();
  const entries = [...groupBy(found, (hook) => identityOf(client, hook.entry) ?? hook).values()].flatMap(
    (identical) => {
      const hooks: ImportedHook[] = [];
      const standing = identical.map((added) => ({ entry: added.entry, hook: addHook(hooks, added) }));
      for (const hook of hooks) staying.add(hook);
      return standing;
    },
  );
  return { hooks: found.filter((hook) => staying.has(hook)), entries };
}

/** Reads a client's files. Throws, with line and column, if one cannot be parsed. */
export async function importClient(client: ClientConfig, scope: Scope): Promise<ClientImport> {
  const { settings, hooks } = client.files(scope);
  const result: ClientImport = { client, settings: {}, hooks: [], entries: [], left: [], notes: [], originals: {} };
  const found: ImportedHook[] = [];
  const hookFiles = [...(settings.path === hooks.path ? [] : [hooks]), ...(client.otherHookFiles?.(scope) ?? [])];
  for (const { path: file, format } of [...hookFiles, settings]) {
    const live = await readLive(file, format);
    if (live.state === 'damaged' || live.state === 'conflicted') throw live.error;
    if (live.bytes)
      result.originals[file] = { bytes: live.bytes, value: live.state === 'sound' ? live.value : undefined };
    if (live.state !== 'sound') continue;
    const isOrphaned = client.hookFile.read(live.value).some(callsHookctl);
    // What an eject gives back must not call hookctl.
    if (isOrphaned) result.originals[file] = { value: withoutEntries(client, live.value, callsHookctl) };
    const lineOf = format === 'toml' ? () => undefined : jsonLines(live.text);
    const into = (list: string[]) => (path: KeyPath, message: string) =>
      void list.push(`${formatPlace({ file, line: lineOf(path) })}: ${message}`);
    const source: ImportSource = {
      client,
      file,
      value: live.value,
      isIgnored: holdsFreeText(live.value) && (await isIgnored(file)),
      leave: into(result.left),
      note: into(result.notes),
    };
    if (isOrphaned && !findBaseline(scope))
      source.note(
        ['hooks'],
        `these entries are from a baseline that is not here, so its hooks were NOT imported and do not run. Get that baseline back from git, or the hooks from before it with \`${commandFor(scope, 'undo --list')}\`.`,
      );
    if (file === settings.path) result.settings = importSettings(source, commandFor(scope, 'promote'));
    const imported = importEntries(source);
    if (imported.length > 0 && scope.kind === 'project' && (await isIgnored(file)) && !(await isIgnored(scope.folder)))
      source.note(
        ['hooks'],
        'git ignores this file, but its hooks are now in the baseline, which is meant to be committed. Git cannot put them back here, but `hookctl eject` and `hookctl undo` can.',
      );
    found.push(...imported);
  }
  return { ...result, ...withoutRepeats(client, found) };
}
