// How a baseline changes when a folder joins it as a profile. The folder keeps its own values and hooks, and gets none
// of those that `init` took from the other folders: they may belong to another account.

import { CLIENTS } from '../../clients/index.js';
import type { ClientId } from '../../model/clients.js';
import { wantedValues } from '../../model/desired.js';
import type { Registration } from '../../model/registration.js';
import { readManaged } from '../../plan/client-files.js';
import type { Plan } from '../../plan/compile.js';
import { originalsFile } from '../../store/originals.js';
import { formatDotted } from '../../support/dotted.js';
import { isSamePath } from '../../support/files.js';
import {
  canonical,
  isObject,
  type Json,
  leaves,
  sameValue,
  startsWithPath,
  toList,
  valueAt,
  withValues,
} from '../../support/json.js';
import { hasMember } from '../compare/compare-settings.js';
import type { ClientImport } from './import.js';

export type Edit = [path: string[], value: Json | undefined];

/** The client's files in the folders that the baseline governs, as `init` found them. The new folder has links to some. */
function originalsOf({ scope, files }: Plan, { client, originals: own }: Pick<ClientImport, 'client' | 'originals'>) {
  const originals = originalsFile(scope).load()?.files ?? {};
  const paths = files.filter((file) => file.client === client.id).map(({ path }) => path);
  const isLinked = (path: string) => Object.keys(own).some((each) => isSamePath(each, path));
  const found = (some: string[]) => some.map((path) => originals[path]?.before).filter(isObject);
  return { linked: found(paths.filter(isLinked)), separate: found(paths.filter((path) => !isLinked(path))) };
}

const isSet = (client: ClientId, path: string[]) => CLIENTS[client].sets.includes(path.join('.'));

function commonValues({ baseline, scope }: Plan, client: ClientId) {
  const spec = baseline.value.clients?.[client] || {};
  return readManaged(spec, ['clients', client], CLIENTS[client].files(scope).settings.format, baseline);
}

/**
 * Which of the new folder's settings its profile must have, although the user has not asked for them: those that the
 * baseline would otherwise overwrite, and those that it holds already in a file to which the folder has a link.
 */
export function managedIn(plan: Plan, client: ClientId): (path: string[], value: Json) => boolean {
  const own = CLIENTS[client].files(plan.scope).settings.path;
  const linked = plan.files.find(({ path }) => isSamePath(path, own));
  const held = linked?.kind === 'data' ? wantedValues(linked) : {};
  const { pins, settings } = commonValues(plan, client);
  const originals = originalsOf(plan, { client: CLIENTS[client], originals: {} }).separate;
  return (path, value) => {
    if (isSet(client, path)) return hasMember(toList(valueAt(held, path)), value);
    const isIn = (root: Json) => valueAt(root, path) !== undefined;
    return (
      isIn(held) || pins.some((pin) => startsWithPath(pin.path, path)) || (isIn(settings) && !originals.some(isIn))
    );
  };
}

/** Moves each imported setting that the new folder lacks from the client's section into those of the other profiles. */
export function narrowSettings(plan: Plan, from: ClientImport, others: string[]): Edit[] {
  const { settings } = from;
  const { id } = from.client;
  const section = ['clients', id];
  const own = valueAt(plan.baseline.layers.at(-1)?.value, section);
  const shared = valueAt(own, ['settings']);
  const originals = originalsOf(plan, from).separate;
  return leaves(isObject(shared) ? shared : {}).flatMap(([path, value]): Edit[] => {
    const found = originals.map((original) => valueAt(original, path));
    const inProfiles = (change: (old: Json | undefined) => Json) =>
      others.map((name): Edit => {
        const at = ['profiles', name, 'settings', ...path];
        return [[...section, ...at], change(valueAt(own, at))];
      });
    if (!Array.isArray(value) || !isSet(id, path)) {
      if (valueAt(settings, path) !== undefined || found.every((each) => each === undefined)) return [];
      return [[[...section, 'settings', ...path], undefined], ...inProfiles((old) => old ?? value)];
    }
    const [imported, wanted] = [found.flatMap(toList), toList(valueAt(settings, path))];
    const moving = value.filter((member) => hasMember(imported, member) && !hasMember(wanted, member));
    const staying = value.filter((member) => !hasMember(moving, member));
    if (staying.length > 0 && moving.length === 0) return [];
    return [
      [[...section, 'settings', ...path], staying.length > 0 ? staying : undefined],
      ...inProfiles((old) => [...moving, ...toList(old)]),
    ];
  });
}

/** What the folder's settings say that the baseline does not. A value that a pin would reset becomes the profile's pin. */
export function overridesOf(plan: Plan, { client, settings }: ClientImport): Edit[] {
  const common = commonValues(plan, client.id);
  const pins = common.pins.flatMap(({ path, value }): Edit[] => {
    const own = valueAt(settings, path);
    return own === undefined || sameValue(own, value) ? [] : [[['pins', formatDotted(path)], own]];
  });
  const unpinned = withValues(
    settings,
    common.pins.map(({ path }) => [path, undefined]),
  );
  const others = leaves(unpinned).flatMap(([path, value]): Edit[] => {
    const shared = valueAt(common.settings, path);
    const isUnited = Array.isArray(value) && Array.isArray(shared) && isSet(client.id, path);
    const own = isUnited ? value.filter((member) => !hasMember(shared, member)) : value;
    return sameValue(own, isUnited ? [] : shared) ? [] : [[['settings', ...path], own]];
  });
  // `replace` would remove what stays in the file, such as secrets.
  const mode: Edit[] = common.mode === 'replace' ? [[['mode'], 'merge']] : [];
  return [...mode, ...others, ...pins];
}

const workOf = ({ event, handler: { command, args, prompt, url } }: Registration) =>
  canonical([event, command, args, prompt, url]);

/** The ids of the baseline's hooks that do the work of these entries. */
function hooksBehind({ files }: Plan, client: ClientId, entries: readonly Registration[]): Set<string> {
  const known = new Set(entries.map(workOf));
  const forms = files.flatMap((file) => (file.kind === 'data' && file.client === client && file.duplicates) || []);
  return new Set(forms.flatMap((form) => (known.has(workOf(form)) && form.id) || []));
}

/** The hooks that were imported from a file that the new folder has a link to, and so are that folder's as well. */
export function linkedHooks(plan: Plan, from: ClientImport): Set<string> {
  const { id, hookFile } = from.client;
  const entries = originalsOf(plan, from).linked.flatMap((original) => hookFile.read(original));
  return hooksBehind(plan, id, entries);
}

/**
 * The hooks to limit to the other profiles: those that were imported from them, and those that the folder has with
 * other fields, which would run twice. `kept` are those that it has just as the baseline does.
 */
export function hooksToNarrow(plan: Plan, from: ClientImport, kept: ReadonlySet<string>): string[] {
  const { client, hooks } = from;
  const imported = originalsOf(plan, from).separate.flatMap((original) => client.hookFile.read(original));
  const ids = hooksBehind(plan, client.id, [...imported, ...hooks.map(({ entry }) => entry)]);
  const elsewhere = plan.clients
    .filter((id) => id !== client.id)
    .flatMap((id) => Object.values(plan.chains[id] ?? {}).flat())
    .map(({ id }) => id);
  return plan.hooks
    .filter(({ id, spec }) => ids.has(id) && !kept.has(id) && !spec.profiles && !elsewhere.includes(id))
    .map(({ id }) => id);
}
