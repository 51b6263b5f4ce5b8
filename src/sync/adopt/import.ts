import { dirname } from 'node:path';
import { RUNTIMES } from '../../clients/runtimes.js';
import type { ClientConfig, Fault, Imported, Origin } from '../../clients/types/config.js';
import { jsonLines } from '../../formats/json.js';
import { readLive } from '../../formats/live-file.js';
import { asEvent, isToolEvent } from '../../model/events.js';
import type { HookSpec } from '../../model/hook-spec.js';
import { exceptMatcher, uniteMatchers } from '../../model/matcher.js';
import type { Scope } from '../../model/plan.js';
import type { PlacedRegistration, Registration } from '../../model/registration.js';
import { callsHookctl } from '../../model/registration.js';
import { formatDotted } from '../../support/dotted.js';
import { formatPlace } from '../../support/errors.js';
import {
  canonical,
  type JsonObject,
  type KeyPath,
  leaves,
  sameValue,
  startsWithPath,
  toList,
  withItem,
  withValue,
} from '../../support/json.js';
import { holdsSecret } from '../../support/secrets.js';
import { nameHook } from '../compare/hook-names.js';
import { readsParentId } from './parent-process.js';

/** What one client's files give to a new baseline. */
export interface ClientImport {
  client: ClientConfig;
  settings: JsonObject;
  hooks: [id: string, spec: HookSpec][];
  /** The entries that the hooks stand for. */
  entries: Registration[];
  /** What was not imported, and why. */
  notes: string[];
  /** Each file that exists, as it was found. */
  originals: Record<string, JsonObject>;
}

interface ImportedHook {
  entry: Registration;
  spec: HookSpec;
  identity: string | undefined;
}

type Note = (path: KeyPath, message: string) => void;

/** An entry as a baseline hook, or why it must stay where it is. */
export function importHook(client: ClientConfig, entry: Registration, origin?: Origin): Imported {
  if (holdsSecret(entry.handler)) return { reason: 'it seems to hold a secret' };
  if (origin && readsParentId(entry, dirname(dirname(origin.file))))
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
function candidates(client: ClientConfig, value: JsonObject, file: string, note: Note): PlacedRegistration[] {
  const faults = client.faults(value, file);
  const mended = faults.flatMap((fault) => {
    const { remove, loses, message, fix } = fault;
    const entries = loses === 'file' ? mendedEntries(client, value, file, fault) : [];
    const outcome = entries.length > 0 ? 'It was mended and imported.' : `It was moved to the backup. ${fix}`;
    note(
      remove,
      loses === 'file'
        ? `${message}, so ${client.title} ignored this whole file. ${outcome}`
        : `left in place: ${message}. ${fix}`,
    );
    return entries;
  });
  const isSound = (entry: PlacedRegistration) =>
    !callsHookctl(entry) && !faults.some(({ remove }) => startsWithPath(entry.path, remove));
  return [...client.hookFile.read(value).filter(isSound), ...mended];
}

function importSettings(client: ClientConfig, value: JsonObject, file: string, note: Note): JsonObject {
  const skipped = [
    ['hooks'],
    ...client.records.map((path) => path.split('.')),
    ...client.faults(value, file).map(({ remove }) => remove),
  ];
  let settings: JsonObject = {};
  for (const [path, leaf] of leaves(value).filter(
    ([name]) => !skipped.some((prefix) => startsWithPath(name, prefix)),
  )) {
    const isSet = Array.isArray(leaf) && client.sets.includes(path.join('.'));
    const safe = isSet ? leaf.filter((member) => !holdsSecret(member)) : holdsSecret(leaf, path) ? undefined : leaf;
    if (!sameValue(safe, leaf)) note(path, `left in place: ${formatDotted(path)} seems to hold a secret.`);
    if (safe !== undefined) settings = withValue(settings, path, safe);
  }
  return settings;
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
 */
function addHook(hooks: ImportedHook[], added: ImportedHook): void {
  const fields = ({ match, statusMessage, ...rest }: HookSpec) => rest;
  // Outside tool events Gemini CLI takes a matcher as one exact text, so two different ones never meet.
  const canMeet = ({ spec }: ImportedHook) =>
    !spec.dialect ||
    !spec.match ||
    !added.spec.match ||
    spec.match === added.spec.match ||
    isToolEvent(asEvent(toList(spec.on)[0] ?? ''));
  const earlier = hooks.filter(
    (hook) => hook.identity !== undefined && hook.identity === added.identity && canMeet(hook),
  );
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
}

/** Reads a client's files. Throws, with line and column, if one cannot be parsed. `taken` holds the ids in use. */
export async function importClient(client: ClientConfig, scope: Scope, taken: Set<string>): Promise<ClientImport> {
  const { settings, hooks } = client.files(scope);
  const result: ClientImport = { client, settings: {}, hooks: [], entries: [], notes: [], originals: {} };
  const found: ImportedHook[] = [];
  for (const { path: file, format } of settings.path === hooks.path ? [settings] : [hooks, settings]) {
    const live = await readLive(file, format);
    if (live.state === 'damaged' || live.state === 'conflicted') throw live.error;
    if (live.state !== 'sound') continue;
    const lineOf = format === 'toml' ? () => undefined : jsonLines(live.text);
    const note: Note = (path, message) => result.notes.push(`${formatPlace({ file, line: lineOf(path) })}: ${message}`);
    result.originals[file] = live.value;
    if (file === settings.path) result.settings = importSettings(client, live.value, file, note);
    for (const entry of candidates(client, live.value, file, note)) {
      const imported = importHook(client, entry, { file, value: live.value, entry });
      if ('reason' in imported) note(entry.path, `this ${entry.event} hook is left in place: ${imported.reason}.`);
      else {
        result.entries.push(entry);
        addHook(found, { entry, spec: imported.spec, identity: identityOf(client, entry) });
        for (const sentence of imported.dropped ?? []) note(entry.path, `${sentence}.`);
      }
    }
  }
  result.hooks = found.map(({ entry, spec }) => [nameHook(entry, taken), spec]);
  return result;
}
