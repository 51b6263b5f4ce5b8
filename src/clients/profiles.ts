// A client reads the user's settings from the folder that a variable names. hookctl works on another profile by setting
// that variable, so an adapter needs to know only one folder.

import type { ClientId } from '../model/clients.js';
import type { Chains, EventChains, Scope, Step } from '../model/plan.js';
import type { Profile } from '../model/profile.js';
import { environment, withEnvironment } from '../support/environment.js';
import { isSamePath } from '../support/files.js';
import { dirname } from '../support/path.js';
import { chosenFolder, defaultFolder } from './common/user-folder.js';
import { RUNTIMES } from './runtimes.js';

export const currentFolder = (client: ClientId) => chosenFolder(RUNTIMES[client].userFolder);

export const isCurrentProfile = ({ client, dir }: Profile) => isSamePath(dir, currentFolder(client));

export const isDefaultProfile = ({ client, dir }: Profile) =>
  isSamePath(dir, defaultFolder(RUNTIMES[client].userFolder));

/**
 * The variables that start a client in a profile. The default folder has none: setting the variable can move other
 * files.
 */
export function profileVariables(profile: Profile): NodeJS.ProcessEnv {
  const { variable, namesParent } = RUNTIMES[profile.client].userFolder;
  if (!variable || profile.dir === currentFolder(profile.client)) return {};
  const value = namesParent ? dirname(profile.dir) : profile.dir;
  return { [variable]: profile.dir === defaultFolder(RUNTIMES[profile.client].userFolder) ? undefined : value };
}

export function inProfile<T>(profile: Profile | undefined, work: () => T): T {
  if (!profile) return work();
  const { env, cwd } = environment();
  return withEnvironment({ env: { ...env, ...profileVariables(profile) }, cwd }, work);
}

/** Whether a file is one that its client reads in this environment. */
export const isCurrentFile = ({ profile, isShared }: { profile?: Profile; isShared?: true }) =>
  !profile || Boolean(isShared) || isCurrentProfile(profile);

export function runsInCurrentProfile({ profiles }: Step, client: ClientId): boolean {
  return !profiles || Object.values(profiles).some((dir) => isCurrentProfile({ client, dir }));
}

/** A client's chains, without the hooks that are for other profiles. */
export function currentChains(chains: Chains | undefined, client: ClientId): EventChains {
  return Object.fromEntries(
    Object.entries(chains?.[client] ?? {})
      .map(([event, steps]) => [event, steps.filter((step) => runsInCurrentProfile(step, client))] as const)
      .filter(([, steps]) => steps.length > 0),
  );
}

/** For records that are kept for each profile: the client's folder, unless that is its default one. */
export function otherFolder({ kind }: Scope, client: ClientId): string | undefined {
  const dir = currentFolder(client);
  return kind === 'user' && !isDefaultProfile({ client, dir }) ? dir : undefined;
}
