import { realPath } from '../support/files.js';
import { relative } from '../support/path.js';
import { isInside } from '../support/paths.js';

// A project's baseline may come from an untrusted repository, so the paths that it reads, writes and clears are
// restricted.

/** macOS and Windows ignore case. Windows also drops dots and spaces at a name's end, and knows a short name and streams. */
const GIT_FOLDER = /(^|\/)(\.git|git~1)[. ]*(:|\/|$)/i;

/** Why a path is out of bounds for this folder, as the rest of a sentence about the path. */
export function outsideFence(path: string, folder: string): string | undefined {
  const [real, fence] = [realPath(path), realPath(folder)];
  if (!isInside(fence, real)) return real === path ? 'is outside the project' : `leads outside the project, to ${real}`;
  return GIT_FOLDER.test(relative(fence, real)) ? 'is inside .git' : undefined;
}
