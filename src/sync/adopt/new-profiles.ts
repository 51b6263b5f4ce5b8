// `init --user` under a config folder that the user's baseline does not govern yet.

import { existsSync } from 'node:fs';
import { editBaseline } from '../../baseline/edit.js';
import { CLIENTS } from '../../clients/index.js';
import { currentFolder, isCurrentProfile, isDefaultProfile } from '../../clients/profiles.js';
import { RUNTIMES } from '../../clients/runtimes.js';
import { editText, readBytes } from '../../formats/read.js';
import type { ClientId } from '../../model/clients.js';
import { NEUTRAL } from '../../model/hook-forms.js';
import type { HookSpec } from '../../model/hook-spec.js';
import type { Profile } from '../../model/profile.js';
import type { Plan } from '../../plan/compile.js';
import { canonical, compact, type JsonObject, toList, withValues } from '../../support/json.js';
import { basename, dirname } from '../../support/path.js';
import { homeFolder, isInside } from '../../support/paths.js';
import { withoutHusks } from '../compare/apply-changes.js';
import { takeName } from '../naming/ids.js';
import { slug } from '../naming/words.js';
import type { Adoption } from './adoption.js';
import { type FoundEntry, gatherHooks } from './gather-hooks.js';
import { type ClientImport, importClient } from './import.js';
import type { InitRequest } from './new-baseline.js';
import { inOrder, racingEvents } from './ordering.js';
import { type Edit, hooksToNarrow, linkedHooks, managedIn, narrowSettings, overridesOf } from './profile-edits.js';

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
  const readable = /^\d+$/.test(own) ? folder : own;
  return takeName([isDefaultProfile(profile) ? 'default' : readable || 'other'], taken);
}

const portable = (dir: string) => (isInside(homeFolder(), dir) ? `~${dir.slice(homeFolder().length)}` : dir);

/** The baseline with these folders as profiles, each with the settings and hooks that only it has. Writes nothing. */
export async function newProfiles(
  plan: Plan,
  folders: readonly Profile[],
  { ordered, all, ticked }: InitRequest,
): Promise<Adoption> {
  const { scope, baseline } = plan;
  const comparable = ({ clients, profiles, parallel, ...spec }: HookSpec) => canonical({ ...NEUTRAL, ...spec });
  const byEvent = (spec: HookSpec) => toList(spec.on).map((on) => comparable({ ...spec, on }));
  const takenIds = new Set(baseline.hookIds);
  const edits: Edit[] = [];
  const imports: ClientImport[] = [];
  const hooks: Adoption['hooks'] = [];
  const names: string[] = [];
  for (const folder of folders) {
    const { client } = folder;
    const imported = await importClient(CLIENTS[client], scope, { all, ticked, isManaged: managedIn(plan, client) });
    const siblings = plan.profiles.filter((profile) => profile.client === client);
    const takenNames = new Set(siblings.flatMap(({ name }) => name ?? []));
    const list = (profile: Profile) => {
      const name = nameFor(profile, takenNames);
      edits.push([['clients', client, 'profiles', name, 'dir'], portable(profile.dir)]);
      return name;
    };
    // The folders that it governs already are listed too, so that the baseline says the same on another machine.
    const others = siblings.filter((each) => !isCurrentProfile(each)).map((each) => each.name ?? list(each));
    const name = list(folder);
    const section = ['clients', client, 'profiles', name];
    edits.push(...narrowSettings(plan, imported, others));
    edits.push(...overridesOf(plan, imported).map(([path, value]): Edit => [[...section, ...path], value]));

    const running = new Set(Object.values(plan.chains[client] ?? {}).flatMap((steps) => steps.map(({ id }) => id)));
    const kept = linkedHooks(plan, imported);
    const here = new Set(imported.hooks.flatMap(({ spec }) => byEvent(spec)));
    const covered = new Set<string>();
    for (const { id, forms } of plan.hooks.filter((hook) => running.has(hook.id))) {
      const own = forms.filter(({ spec }) => toList(spec.clients ?? client).includes(client));
      const entries = own.flatMap(({ spec }) => byEvent(spec));
      // A hook is shared whole, or it would gain events in this folder.
      if (!entries.every((each) => here.has(each))) continue;
      kept.add(id);
      for (const each of entries) covered.add(each);
    }
    const fresh = imported.hooks
      .filter(({ spec }) => !byEvent(spec).every((each) => covered.has(each)))
      .map(({ entry, spec }): FoundEntry => {
        const limit = plan.clients.length > 1 && !spec.dialect && { clients: [client] };
        return { client, entry, spec: { ...(ordered ? inOrder(spec) : spec), ...limit, profiles: [name] } };
      });
    const gathered = gatherHooks(fresh, { scope, enrolled: [client], takenIds });
    hooks.push(...gathered);
    for (const { id, hook } of gathered) {
      takenIds.add(id);
      edits.push([['hooks', id], compact(hook as JsonObject)]);
    }
    for (const { id, spec } of plan.hooks.filter((hook) => kept.has(hook.id) && hook.spec.profiles))
      edits.push([
        ['hooks', id, 'profiles'],
        [...toList(spec.profiles), name],
      ]);
    for (const id of hooksToNarrow(plan, imported, kept)) edits.push([['hooks', id, 'profiles'], others]);
    imports.push(imported);
    names.push(name);
  }
  const { file } = baseline;
  const removed = edits.flatMap(([path, value]) => (value === undefined ? [path] : []));
  const draft = editBaseline({ file, text: baseline.layers.at(-1)?.text ?? '' }, (own) =>
    withoutHusks(withValues(own, edits), removed, () => false),
  );
  const before = readBytes(file);
  return {
    draft,
    writes: [{ path: file, before, after: editText(before, file, () => draft.text), changes: [] }],
    imports,
    hooks,
    offers: imports.flatMap(({ offers }) => offers),
    racing: ordered ? [] : racingEvents(imports),
    addsProfiles: true,
    added: [`the profile "${[...new Set(names)].join('" and "')}"`],
    notes: ['What you wrote into the baseline for all profiles holds in this folder too.'],
  };
}
