import { realPath } from '../support/files.js';
import { ownForm } from '../support/path.js';
import { displayPath, homeFolder, isInside } from '../support/paths.js';
import type { ClientId } from './clients.js';

/** One of a client's config folders that the user's baseline governs. */
export interface Profile {
  client: ClientId;
  dir: string;
  /** Absent for a folder that the baseline does not list, but was applied to. */
  name?: string;
}

export const profileNameOf = (profiles: readonly Profile[], path: string) =>
  profiles.findLast(({ dir }) => isInside(dir, path))?.name;

/** The real path, if a link leads elsewhere. A home folder that is itself a link is ignored. */
export function linkedTo(path: string): string | undefined {
  const [home, real] = [homeFolder(), realPath(path)];
  const spelt = isInside(realPath(home), real) ? home + real.slice(realPath(home).length) : real;
  return [spelt, real].includes(ownForm(path)) ? undefined : spelt;
}

/** A file for the user to read: with the real file behind a link, and with its profile. */
export function fileLabel(path: string, { from, profile }: { from?: string; profile?: string } = {}): string {
  const real = linkedTo(path);
  return `${displayPath(path, from)}${real ? ` → ${displayPath(real, from)}` : ''}${profile ? ` (profile ${profile})` : ''}`;
}
