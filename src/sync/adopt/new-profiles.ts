// `init --user` under a config folder that the user's baseline does not govern yet.

import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { editBaseline } from '../../baseline/edit.js';
import { CLIENTS } from '../../clients/index.js';
import { currentFolder, isCurrentProfile, isDefaultProfile } from '../../clients/profiles.js';
import { RUNTIMES } from '../../clients/runtimes.js';
import { editText, readBytes } from '../../formats/read.js';
import type { ClientId } from '../../model/clients.js';
import type { HookSpec } from '../../model/hook-spec.js';
import type { Profile } from '../../model/profile.js';
import { readManaged } from '../../plan/client-files.js';
import type { Plan } from '../../plan/compile.js';
import { formatDotted } from '../../support/dotted.js';
import {
  canonical,
  compact,
  type Json,
  type JsonObject,
  leaves,
  sameValue,
  valueAt,
  withValues,
} from '../../support/json.js';
import { homeFolder, isInside } from '../../support/paths.js';
import { hasMember } from '../compare/compare-settings.js';
import { slug, takeName } from '../compare/hook-names.js';
import type { Adoption } from './adoption.js';
import { chooseId } from './hook-ids.js';
import { type ClientImport, type ImportedHook, importClient } from './import.js';

type Edit = [path: string[], value: Json];

/** The clients' present folders that could become profiles. A variable says best which one the user means. */
export function foldersToAdd({ clients, profiles }: Plan, named: readonly ClientId[] = clients): Profile[] {
  const folders = clients
    .filter((client) => named.includes(client))
    .map((client) => ({ client, dir: currentFolder(client) }))
    .filter(({ client }) => {
      const own = profiles.filter((profile) => profile.client === client);
      return (
        own.some((profile) => !isCurrentProfile(profile)) &&
        !own.some((profile) => profile.name && isCurrentProfile(profile))
      );
    });
  const chosen = folders.filter((folder) => !isDefaultProfile(folder));
  const isGoverned = ({ client }: Profile) =>
    profiles.some((profile) => profile.client === client && isCurrentProfile(profile));
  return chosen.length > 0 ? chosen : folders.filter((folder) => existsSync(folder.dir) && !isGoverned(folder));
}

/** `~/.claude-work` gives "work". */
function nameFor(profile: Profile, taken: Set<string>): string {
  const { name, namesParent } = RUNTIMES[profile.client].userFolder;
  const folder = slug(basename(namesParent ? dirname(profile.dir) : profile.dir));
  const own = folder.replace(slug(name), '').replace(/^-|-$/g, '') || slug(basename(dirname(profile.dir)));
  return takeName([isDefaultProfile(profile) ? 'default' : own || 'other'], taken);
}

const portable = (dir: string) => (isInside(homeFolder(), dir) ? `~${dir.slice(homeFolder().length)}` : dir);

/** What the folder's settings say that the baseline does not. A value that a pin would reset becomes the profile's pin. */
function overridesOf({ client, settings }: ClientImport, { baseline, scope }: Plan): Edit[] {
  const spec = baseline.value.clients?.[client.id] || {};
  const common = readManaged(spec, ['clients', client.id], client.files(scope).settings.format, baseline);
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
    const isSet = Array.isArray(value) && Array.isArray(shared) && client.sets.includes(path.join('.'));
    const own = isSet ? value.filter((member) => !hasMember(shared, member)) : value;
    return sameValue(own, isSet ? [] : shared) ? [] : [[['settings', ...path], own]];
  });
  return [...others, ...pins];
}

/** The baseline with these folders as profiles, each with the settings and hooks that only it has. Writes nothing. */
export async function newProfiles(plan: Plan, folders: readonly Profile[]): Promise<Adoption> {
  const { scope, baseline } = plan;
  const comparable = ({ clients, ...spec }: HookSpec) => canonical(spec);
  const takenIds = new Set(baseline.hookIds);
  const edits: Edit[] = [];
  const ids = new Map<ImportedHook, string>();
  const imports: ClientImport[] = [];
  const names: string[] = [];
  for (const folder of folders) {
    const { client } = folder;
    const imported = await importClient(CLIENTS[client], scope);
    const siblings = plan.profiles.filter((profile) => profile.client === client);
    const takenNames = new Set(siblings.flatMap(({ name }) => name ?? []));
    const list = (profile: Profile) => {
      const name = nameFor(profile, takenNames);
      edits.push([['clients', client, 'profiles', name, 'dir'], portable(profile.dir)]);
      return name;
    };
    // The folders that it governs already are listed too, so that the baseline says the same on another machine.
    for (const profile of siblings.filter((each) => !each.name && !isCurrentProfile(each))) list(profile);
    const name = list(folder);
    const section = ['clients', client, 'profiles', name];
    edits.push(...overridesOf(imported, plan).map(([path, value]): Edit => [[...section, ...path], value]));

    const running = new Set(Object.values(plan.chains[client] ?? {}).flatMap((steps) => steps.map(({ id }) => id)));
    const shared = new Map(
      plan.hooks.filter(({ id }) => running.has(id)).map(({ id, spec }) => [comparable(spec), id]),
    );
    for (const hook of imported.hooks) {
      const known = shared.get(comparable(hook.spec));
      const id = known ?? chooseId(hook.entry, takenIds);
      ids.set(hook, id);
      const clients = plan.clients.length > 1 && !hook.spec.dialect ? [client] : undefined;
      if (!known) edits.push([['hooks', id], compact({ ...(hook.spec as JsonObject), clients, profiles: [name] })]);
    }
    imports.push(imported);
    names.push(name);
  }
  const { file } = baseline;
  const draft = editBaseline({ file, text: baseline.layers.at(-1)?.text ?? '' }, (own) => withValues(own, edits));
  const before = readBytes(file);
  return {
    draft,
    writes: [{ path: file, before, after: editText(before, file, () => draft.text), changes: [] }],
    imports,
    ids,
    profiles: names,
    notes: ['The settings and hooks that the baseline does not limit to a profile now hold in this folder too.'],
  };
}
