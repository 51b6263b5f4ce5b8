import { baselineElsewhere } from '../../baseline/elsewhere.js';
import { findBaseline } from '../../baseline/find.js';
import { withoutFallback } from '../../clients/common/entry-text.js';
import { hookMentions } from '../../clients/common/hook-text.js';
import { withoutRepeats } from '../../clients/common/same-entry.js';
import { withGuests } from '../../clients/runtimes.js';
import type { ClientConfig, Fault, Imported, Origin } from '../../clients/types/config.js';
import { FORMATS } from '../../formats/format.js';
import { jsonLines } from '../../formats/json.js';
import { readLive } from '../../formats/live-file.js';
import { editText } from '../../formats/read.js';
import type { ClientId } from '../../model/clients.js';
import type { HookSpec } from '../../model/hook-spec.js';
import type { Scope } from '../../model/plan.js';
import type { PlacedRegistration, Registration } from '../../model/registration.js';
import { callsHookctl, entryKey, isDispatcherEntry, readFallback } from '../../model/registration.js';
import { commandFor } from '../../store/scope.js';
import { formatPlace, UserError } from '../../support/errors.js';
import {
  canonical,
  type JsonObject,
  type KeyPath,
  sameValue,
  startsWithPath,
  valueAt,
  withItem,
} from '../../support/json.js';
import { withoutEntries } from '../compare/apply-hooks.js';
import { withoutEarlierProtection } from '../protection.js';
import { holdsSecret, isPrivateFile } from '../secrets.js';
import type { FileWrite } from '../write/write.js';
import { type ImportSource, importSettings } from './import-settings.js';
import { isInstalled } from './installed.js';
import type { Choice, Offer } from './offers.js';

/** Hooks tell sessions apart by their parent's process id, and in a chain the parent is a new dispatcher each time. */
const PARENT_ID = /\$\{?PPID\b|\bgetppid\b|\.ppid\b/;

/** What one client's files give to a new baseline. */
export interface ClientImport {
  client: ClientConfig;
  settings: JsonObject;
  hooks: ImportedHook[];
  /** Those settings and hooks, and the ones that could have been taken too. */
  offers: Offer[];
  /** Makes plain entries of the fallback entries that are not taken, which a sync would remove as hookctl's own. */
  writes: FileWrite[];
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

/**
 * A hook from one client's file, for a baseline with the clients `enrolled`. It stays with those that have run it, or
 * with `isShared` runs on all. A guest goes on giving it its own input, so that its entry can stay as it is.
 */
export function forClients(
  spec: HookSpec,
  client: ClientId,
  { enrolled, scope, isShared }: { enrolled: readonly ClientId[]; scope: Scope; isShared?: boolean },
): HookSpec {
  if (spec.dialect) return spec;
  const readers = withGuests([client], scope).filter((id) => enrolled.includes(id));
  if (readers.length < 2) return isShared || enrolled.length < 2 ? spec : { ...spec, clients: [client] };
  return { ...spec, dialect: client, ...(isShared && readers.length < enrolled.length && { clients: [...enrolled] }) };
}

/** An entry as a baseline hook, or why it must stay where it is. */
export function importHook(client: ClientConfig, entry: Registration, origin?: Origin): Imported {
  if (holdsSecret(entry.handler)) return { reason: 'it seems to hold a secret' };
  if (origin && hookMentions(PARENT_ID, entry, origin.file, client.projectOf(origin.file)))
    return { reason: `it reads the id of its parent process, which in a chain would not be ${client.title}` };
  return client.importEntry(entry, origin);
}

/** The entries that a malformed part of a file was meant to be. None unless all of them can be imported. */
function repairedEntries(client: ClientConfig, value: JsonObject, file: string, fault: Fault): PlacedRegistration[] {
  const repair = client.hookFile.repair?.(value, fault);
  if (!repair) return [];
  const root = withItem(value, fault.remove, repair.value) as JsonObject;
  const entries = client.hookFile.read(root).filter(({ path }) => startsWithPath(path, fault.remove));
  const isSound = !client.faults(root, file).some(({ remove }) => startsWithPath(remove, fault.remove));
  return isSound && entries.every((entry) => 'spec' in importHook(client, entry)) ? entries : [];
}

function takes({ offer, file, scope }: ImportSource, entry: Registration): boolean {
  const name = [entry.event, entry.matcher].filter(Boolean).join(' ');
  const reservation = isInstalled(entry, file, scope.root) ? 'installed' : undefined;
  return offer({ name, value: entry.handler, entry, reservation });
}

/** The entries to import, in file order. One that voids the whole file cannot stay, so it is repaired if it can be. */
function candidates(source: ImportSource): PlacedRegistration[] {
  const { client, value, file, leave, note } = source;
  const faults = client.faults(value, file);
  const repaired = faults.flatMap((fault) => {
    const { remove, loses, message, fix } = fault;
    const meant = loses === 'file' ? repairedEntries(client, value, file, fault) : [];
    const entries = meant.filter((entry) => takes(source, entry));
    const isFraming = valueAt(client.hookFile.frame, remove) !== undefined && remove[0] !== 'hooks';
    const otherwise = isFraming ? 'It was put right.' : `It was moved to the backup. ${fix}`;
    const outcome = entries.length > 0 ? 'It was repaired and imported.' : otherwise;
    if (loses === 'file') note(remove, `${message}, so ${client.title} ignored this whole file. ${outcome}`);
    else if (sameValue(remove, ['hooks'])) note(remove, `${message}, so ${client.title} ran none of it. ${outcome}`);
    else leave(remove, `left in place: ${message}. ${fix}`);
    return entries;
  });
  const isSound = (entry: PlacedRegistration) =>
    !isDispatcherEntry(entry) && !faults.some(({ remove }) => startsWithPath(entry.path, remove));
  return [...client.hookFile.read(value).filter(isSound).map(withoutFallback), ...repaired];
}

function importEntries(source: ImportSource): ImportedHook[] {
  const { client, file, value, leave } = source;
  return candidates(source).flatMap((entry) => {
    const imported = importHook(client, entry, { file, value, entry });
    if ('spec' in imported) return takes(source, entry) ? { entry, spec: imported.spec } : [];
    leave(entry.path, `this ${entry.event} hook stays out of the baseline: ${imported.reason}.`);
    return [];
  });
}

/** The file's value with a plain entry for each fallback entry that is not among those imported. */
function withPlainEntries(
  { client: { hookFile }, value }: ImportSource,
  imported: readonly ImportedHook[],
): JsonObject {
  const taken = new Set(imported.map(({ entry }) => entryKey(entry)));
  const isLeft = (entry: Registration) => readFallback(entry) && !taken.has(entryKey(withoutFallback(entry)));
  const events = new Set(hookFile.read(value).flatMap((entry) => (isLeft(entry) ? entry.event : [])));
  const edit = (entry: Registration) => (isLeft(entry) ? { instead: [withoutFallback(entry)] } : undefined);
  return [...events].reduce((root, event) => hookFile.splice(root, event, edit), value);
}

/** One hook for the entries that the client runs as one. */
function merged(client: ClientConfig, found: readonly ImportedHook[]): ImportedHook[] {
  return withoutRepeats(
    client,
    found.map((hook) => ({ ...hook.entry, hook })),
  ).map(({ entry: { matcher, hook } }) => {
    if (matcher === hook.entry.matcher) return hook;
    const { on, match, ...rest } = hook.spec;
    return { ...hook, spec: { on, ...(matcher && { match: matcher }), ...rest } };
  });
}

/** Reads a client's files. Throws, with line and column, if one cannot be parsed. */
export async function importClient(client: ClientConfig, scope: Scope, choice: Choice): Promise<ClientImport> {
  const { settings, hooks } = client.files(scope);
  const result: ClientImport = {
    client,
    settings: {},
    hooks: [],
    offers: [],
    writes: [],
    left: [],
    notes: [],
    originals: {},
  };
  const found: ImportedHook[] = [];
  const offers = new Map<string, Offer>();
  const hookFiles = [...(settings.path === hooks.path ? [] : [hooks]), ...(client.otherHookFiles?.(scope) ?? [])];
  for (const { path: file, format } of [...hookFiles, settings]) {
    const live = await readLive(file, format);
    if (live.state === 'damaged' || live.state === 'conflicted') throw live.error;
    if (live.bytes)
      result.originals[file] = { bytes: live.bytes, value: live.state === 'sound' ? live.value : undefined };
    if (live.state !== 'sound') continue;
    const isOrphaned = client.hookFile.read(live.value).some(callsHookctl);
    const elsewhere = isOrphaned && baselineElsewhere(client.hookFile.read(live.value));
    if (elsewhere && !findBaseline(scope)) throw new UserError(`${elsewhere.message} ${elsewhere.fix}`, { file });
    const value = isOrphaned ? withoutEarlierProtection(live.value, file, client, scope) : live.value;
    const lineOf = format === 'toml' ? () => undefined : jsonLines(live.text);
    const into = (list: string[]) => (path: KeyPath, message: string) =>
      void list.push(`${formatPlace({ file, line: lineOf(path) })}: ${message}`);
    const ignored = (await isPrivateFile(file, scope)) ? 'ignored' : undefined;
    const source: ImportSource = {
      client,
      scope,
      file,
      value,
      offer(item) {
        const id = canonical([file, item.name, item.value]);
        const reservation = ignored ?? item.reservation;
        const isTaken = choice.ticked?.has(id) ?? !reservation;
        offers.set(id, { ...item, id, file, reservation, isTaken });
        return isTaken;
      },
      leave: into(result.left),
      note: into(result.notes),
    };
    if (isOrphaned && !findBaseline(scope))
      source.note(
        ['hooks'],
        `these entries are from a baseline that is not here. Only the scripts that have an entry of their own were imported, and without their order. Get that baseline back from git, or the hooks from before it with \`${commandFor(scope, 'undo --list')}\`.`,
      );
    const imported = importEntries(source);
    found.push(...imported);
    const plain = findBaseline(scope) ? live.value : withPlainEntries(source, imported);
    if (plain !== live.value) {
      const after = editText(live.bytes, file, (text) => FORMATS[format].patch(text, plain));
      result.writes.push({ path: file, before: live.bytes, after, changes: [] });
    }
    // What an eject gives back must not call hookctl.
    if (isOrphaned)
      result.originals[file] = {
        value: withoutEntries(client, withoutEarlierProtection(plain, file, client, scope), callsHookctl),
      };
    if (file === settings.path) result.settings = importSettings(source, choice);
  }
  return { ...result, hooks: merged(client, found), offers: [...offers.values()] };
}
