import { realPath } from '../support/files.js';
import { relative } from '../support/path.js';
import { isInside } from '../support/paths.js';

// A project's baseline may come from an untrusted repository, so the paths that it reads, writes and clears are
// restricted.

/** Why a path is out of bounds for this folder, as the rest of a sentence about the path. */
export function outsideFence(path: string, folder: string): string | undefined {
  const [real, fence] = [realPath(path), realPath(folder)];
  if (!isInside(fence, real)) return real === path ? 'is outside the project' : `leads outside the project, to ${real}`;
  // The file systems of macOS and Windows ignore case.
  return relative(fence, real).toLowerCase().split('/').includes('.git') ? 'is inside .git' : undefined;
}
