// Which config folders the user's baseline governs. A variable can add one, and never removes one.

import { existsSync, readFileSync } from 'node:fs';
import type { Baseline } from '../baseline/load.js';
import { namesRunScript } from '../clients/common/entry-text.js';
import { CLIENTS } from '../clients/index.js';
import { currentFolder, inProfile, isCurrentProfile, isDefaultProfile } from '../clients/profiles.js';
import { RUNTIMES } from '../clients/runtimes.js';
import type { ClientId } from '../model/clients.js';
import type { DesiredFile } from '../model/desired.js';
import type { Scope, Step } from '../model/plan.js';
import type { Profile } from '../model/profile.js';
import { appliedProfiles } from '../store/applied.js';
import { isFile, isSamePath, realPath } from '../support/files.js';
import { sameValue, toList } from '../support/json.js';
import { basename, join, relative } from '../support/path.js';
import { displayPath, expandPath, homeFolder, isInside } from '../support/paths.js';
import { suggestion } from '../support/suggest.js';
import type { Hook } from './hooks.js';

const PROFILE_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,99}$/u;

function readProfile(client: ClientId, name: string, dir: string | undefined, baseline: Baseline): Profile {
  const at = ['clients', client, 'profiles', name];
  const fail = (message: string) => baseline.fail([...at, 'dir'], message);
  const folder = RUNTIMES[client].userFolder;
  if (!folder.variable)
    fail(`no variable selects another folder than ~/${folder.name}, so there are no profiles. Remove them.`);
  if (!PROFILE_NAME.test(name)) fail(`"${name}" cannot name a profile. Use letters, digits, "-", "_" and ".".`);
  if (dir === undefined)
    return fail(`the profile "${name}" has no folder. Add one, such as "dir: ~/${folder.name}-${name}".`);
  if (/\$|\{(project|session)\}|^~[^/]/.test(dir))
    fail(`the folder of the profile "${name}" is "${dir}", but only a leading "~/" is expanded. Write the path out.`);
  const path = expandPath(dir, { base: baseline.baseOf([...at, 'dir']), project: '', session: '' });
  // Users may also name such a client's folder by the value of its variable.
  const own = folder.namesParent && basename(path) !== folder.name ? join(path, folder.name) : path;
  if (isFile(own) || own === homeFolder())
    fail(`${displayPath(own)} cannot be the folder of the profile "${name}". Name one such as ~/${folder.name}.`);
  return { client, name, dir: own };
}

function listedProfiles(client: ClientId, baseline: Baseline): Profile[] {
  const specs = Object.entries((baseline.value.clients?.[client] || undefined)?.profiles ?? {});
  if (specs.length > 0 && baseline.scope.kind === 'project')
    baseline.fail(
      ['clients', client, 'profiles'],
      "profiles are the user's config folders. Move them to the user's baseline.",
    );
  const profiles = specs.flatMap(([name, spec]) => (spec ? readProfile(client, name, spec.dir, baseline) : []));
  for (const profile of profiles) {
    const first = profiles.find(({ dir }) => isSamePath(dir, profile.dir));
    if (first !== profile)
      baseline.fail(
        ['clients', client, 'profiles', profile.name ?? '', 'dir'],
        `the profiles "${first?.name}" and "${profile.name}" have the same folder. Keep one.`,
      );
  }
  return profiles;
}

/** Whether the client's current folder calls hookctl from a file of its own, as after the loss of hookctl's records. */
function callsHookctl(client: ClientId, { scope }: Baseline): boolean {
  const { files, companions } = CLIENTS[client];
  return [files(scope).hooks.path, ...Object.keys(companions(scope, {}, { hasPins: false }))].some(
    (path) =>
      isFile(path) && isInside(realPath(currentFolder(client)), realPath(path)) && namesRunScript(readFileSync(path)),
  );
}

/**
 * With `enrols`, a baseline that lists no profiles starts to govern the client's current folder. Empty for a project.
 */
export function governedProfiles(client: ClientId, baseline: Baseline, enrols: boolean): Profile[] {
  const listed = listedProfiles(client, baseline);
  if (baseline.scope.kind === 'project') return [];
  const applied = appliedProfiles(baseline.scope).filter((profile) => profile.client === client);
  // Once its last profile is removed, the baseline again governs the folder where it is applied.
  const stays = (profile: Profile) =>
    profile.name === undefined || (listed.length === 0 && (isCurrentProfile(profile) || isDefaultProfile(profile)));
  const unlisted = applied
    .filter((profile) => stays(profile) && (existsSync(profile.dir) || isCurrentProfile(profile)))
    .map(({ dir }) => ({ client, dir }));
  const isKnown = applied.some(isCurrentProfile);
  const joins =
    !isKnown && ((listed.length === 0 && (enrols || unlisted.length === 0)) || callsHookctl(client, baseline));
  const all = [...listed, ...unlisted, ...(joins ? [{ client, dir: currentFolder(client) }] : [])];
  return all.filter((profile) => all.find(({ dir }) => isSamePath(dir, profile.dir)) === profile);
}

/** The folders that the clients would use in this environment, that exist, and that the user's baseline leaves out. */
export function ungovernedFolders({ clients, profiles }: { clients: ClientId[]; profiles: Profile[] }): Profile[] {
  const isGoverned = (client: ClientId) =>
    profiles.some((profile) => profile.client === client && isCurrentProfile(profile));
  const folders = clients
    .filter((client) => !isGoverned(client))
    .map((client) => ({ client, dir: currentFolder(client) }));
  return profiles.length > 0 ? folders.filter(({ dir }) => existsSync(dir)) : [];
}

export function checkProfileNames(
  hooks: readonly Hook[],
  profiles: readonly Profile[],
  { fail, scope }: Baseline,
): void {
  const names = [...new Set(profiles.flatMap(({ name }) => name ?? []))];
  for (const { id, spec } of hooks) {
    const unknown = toList(spec.profiles).find((name) => !names.includes(name));
    if (unknown === undefined) continue;
    const advice = scope.kind === 'user' ? suggestion(unknown, names) : "Only the user's baseline has profiles.";
    fail(['hooks', id, 'profiles'], `hook "${id}" names the profile "${unknown}", which no client has. ${advice}`);
  }
}

const contentOf = (file: DesiredFile) => file.kind === 'data' && [file.mode, file.settings, file.pins, file.entries];

/** Users often link one profile's settings or skills to another's. Such a file is written once. */
export function withoutLinkedCopies(files: readonly DesiredFile[], { fail }: Baseline): DesiredFile[] {
  const byRealPath = new Map<string, DesiredFile>();
  for (const file of files) {
    const real = file.profile ? realPath(file.path) : file.path;
    const first = byRealPath.get(real);
    if (first && file.profile?.name && !sameValue(contentOf(first), contentOf(file)))
      fail(
        ['clients', file.profile.client, 'profiles', file.profile.name],
        `${displayPath(file.path)} and ${displayPath(first.path)} are one file, so the profiles "${file.profile.name}" and "${first.profile?.name}" cannot differ in it. Replace the link with a copy, or give both the same settings and hooks.`,
      );
    byRealPath.set(real, first ? { ...first, isShared: true } : file);
  }
  return [...byRealPath.values()].map((file) =>
    file.kind === 'data' && file.isShared ? { ...file, section: file.section?.slice(0, 2) } : file,
  );
}

/** Whether one of a client's files, in a profile that a hook is limited to, is also the file of another profile. */
export function sharesFile(
  { profiles: folders }: Step,
  client: ClientId,
  { profiles, scope }: { profiles: readonly Profile[]; scope: Scope },
  file: 'hooks' | 'settings',
): boolean {
  if (!folders) return false;
  const own = profiles.filter((profile) => profile.client === client);
  const [inside, outside] = [true, false].map((isInside) =>
    own
      .filter(({ dir }) => Object.values(folders).includes(dir) === isInside)
      .map((profile) => realPath(inProfile(profile, () => CLIENTS[client].files(scope)[file].path))),
  );
  return Boolean(inside?.some((path) => outside?.includes(path)));
}

/** Whether a hook that is limited to some profiles has no file for its entry that only those profiles read. */
export const sharesHookFile = (step: Step, client: ClientId, profiles: readonly Profile[], scope: Scope) =>
  (['hooks', 'settings'] as const).every((file) => sharesFile(step, client, { profiles, scope }, file));

/** The names of the profiles that read a file, or undefined when all of its client's do. */
export function readersOf({ path, profile }: DesiredFile, profiles: readonly Profile[]): string[] | undefined {
  if (!profile) return undefined;
  const all = profiles.filter(({ client }) => client === profile.client);
  const readers = all.filter(({ dir }) => isSamePath(join(dir, relative(profile.dir, path)), path));
  return readers.length < all.length ? readers.flatMap(({ name }) => name ?? []) : undefined;
}
