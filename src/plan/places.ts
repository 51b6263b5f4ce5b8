import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { linkTarget } from '../store/lock.js';
import { realFolder } from '../store/scope.js';
import { isInside } from '../support/paths.js';

// A project's baseline may come from a stranger's repository, so what it reads, writes and clears is fenced in.

const LINK_LIMIT = 40;

/** Where a path leads, even when its end does not exist yet, or is a link whose target is gone. */
export function realPlace(path: string, hops = 0): string {
  const parent = dirname(path);
  if (parent === path) return path;
  const here = join(realPlace(parent, hops), basename(path));
  const target = linkTarget(here);
  return target && hops < LINK_LIMIT ? realPlace(resolve(dirname(here), target), hops + 1) : here;
}

/** Why a path is out of bounds for this folder, as the rest of a sentence about the path. */
export function trespass(path: string, folder: string): string | undefined {
  const [real, fence] = [realPlace(path), realFolder(folder)];
  if (!isInside(fence, real)) return real === path ? 'is outside the project' : `leads outside the project, to ${real}`;
  // The file systems of macOS and Windows ignore case.
  return relative(fence, real).toLowerCase().split(sep).includes('.git') ? 'is inside .git' : undefined;
}
