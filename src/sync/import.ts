import type { Client, Imported, Origin } from '../clients/client.js';
import { callsHookctl, type PlacedRegistration, type Registration, readRegistrations } from '../clients/registry.js';
import { jsonLines } from '../formats/json.js';
import type { HookSpec } from '../model/hook-spec.js';
import { uniteMatchers } from '../model/matcher.js';
import type { Scope } from '../model/plan.js';
import { formatDotted } from '../support/dotted.js';
import { formatPlace } from '../support/errors.js';
import {
  isObject,
  type Json,
  type JsonObject,
  type KeyPath,
  leaves,
  sameValue,
  startsWithPath,
  valueAt,
  withValue,
} from '../support/json.js';
import { holdsSecret } from '../support/secrets.js';
import { nameHook } from './hook-names.js';
import { readLive } from './live.js';

/** What one client's files give to a new baseline. */
export interface ClientImport {
  client: Client;
  settings: JsonObject;
  hooks: [id: string, spec: HookSpec][];
  /** What was not imported, and why. */
  notes: string[];
  /** Each file that exists, as it was found. */
  originals: Record<string, JsonObject>;
}

type Note = (path: KeyPath, message: string) => void;

/** An entry as a baseline hook, or why it must stay where it is. */
export function importHook(client: Client, entry: Registration, origin?: Origin): Imported {
  return holdsSecret(entry.handler) ? { reason: 'it seems to hold a secret' } : client.importEntry(entry, origin);
}

/** The entries that a malformed group was meant to be, where that is plain to see. */
function mendGroup(event: string, group: Json | undefined): Registration[] {
  if (!isObject(group)) return [];
  const { matcher, hooks, ...flat } = group;
  const text = Array.isArray(matcher) ? matcher.join('|') : (matcher ?? undefined);
  if (text !== undefined && typeof text !== 'string') return [];
  return (Array.isArray(hooks) ? hooks : [flat]).filter(isObject).map((handler) => {
    const timeout: JsonObject = typeof handler.timeout === 'string' ? { timeout: Number(handler.timeout) } : {};
    return { event, matcher: text, handler: { type: 'command', ...handler, ...timeout } };
  });
}

/** The entries to import, in file order. One that voids the whole file cannot stay, so it is mended if it can be. */
function candidates(client: Client, value: JsonObject, file: string, note: Note): PlacedRegistration[] {
  const faults = client.faults(value, file);
  const mended = faults.flatMap(({ remove, loses, message, fix }) => {
    const [section, event, index, , at] = remove;
    const group =
      section === 'hooks' && index !== undefined ? mendGroup(String(event), valueAt(value, remove.slice(0, 3))) : [];
    const entries = loses === 'file' ? group.filter((_, position) => at === undefined || position === at) : [];
    const isSound = (entry: Registration) =>
      client.faults({ hooks: { [entry.event]: [{ hooks: [entry.handler] }] } }, file).length === 0 &&
      'spec' in importHook(client, entry);
    if (entries.length > 0 && entries.every(isSound)) {
      note(remove, `${message}, so ${client.title} ignored this whole file. It was mended and imported.`);
      return entries.map(
        (entry): PlacedRegistration => ({
          ...entry,
          path: ['hooks', entry.event, Number(index), 'hooks', Number(at ?? 0)],
        }),
      );
    }
    note(
      remove,
      loses === 'file'
        ? `${message}, so ${client.title} ignored this whole file. It was moved to the backup. ${fix}`
        : `left in place: ${message}. ${fix}`,
    );
    return [];
  });
  const isSound = (entry: PlacedRegistration) =>
    !callsHookctl(entry) && !faults.some(({ remove }) => startsWithPath(entry.path, remove));
  return [...readRegistrations(value).filter(isSound), ...mended];
}

function importSettings(client: Client, value: JsonObject, file: string, note: Note): JsonObject {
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

/** The client ran a command once, however many of an event's groups held it. */
function addHook(hooks: ClientImport['hooks'], entry: Registration, spec: HookSpec, taken: Set<string>): void {
  const essence = ({ on, run, standalone, dialect }: HookSpec) => [on, run, standalone, dialect];
  const same = hooks.find(([, other]) => !spec.dialect && sameValue(essence(other), essence(spec)));
  if (same) same[1].match = uniteMatchers([same[1].match, spec.match]);
  else hooks.push([nameHook(entry, taken), spec]);
}

/** Reads a client's files. Throws, with line and column, if one cannot be parsed. `taken` holds the ids in use. */
export function importClient(client: Client, scope: Scope, taken: Set<string>): ClientImport {
  const { settings, hooks } = client.files(scope);
  const result: ClientImport = { client, settings: {}, hooks: [], notes: [], originals: {} };
  for (const { path: file, format } of settings.path === hooks.path ? [settings] : [hooks, settings]) {
    const live = readLive(file, format);
    if (live.state === 'damaged' || live.state === 'conflicted') throw live.error;
    if (live.state !== 'sound') continue;
    const lineOf = format === 'toml' ? () => undefined : jsonLines(live.text);
    const note: Note = (path, message) => result.notes.push(`${formatPlace({ file, line: lineOf(path) })}: ${message}`);
    result.originals[file] = live.value;
    if (file === settings.path) result.settings = importSettings(client, live.value, file, note);
    for (const entry of candidates(client, live.value, file, note)) {
      const imported = importHook(client, entry, { file, value: live.value, entry });
      if ('spec' in imported) addHook(result.hooks, entry, imported.spec, taken);
      else note(entry.path, `this ${entry.event} hook is left in place: ${imported.reason}.`);
    }
  }
  return result;
}
