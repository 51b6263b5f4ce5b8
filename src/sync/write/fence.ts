// A repository can bring links, and a write would follow them to any file of the user's. The user's own links, as for
// dotfiles, must keep working. Git tells the two apart: it tracks only those that came with the repository.

import { defaultFolder } from '../../clients/common/user-folder.js';
import { CLIENTS } from '../../clients/index.js';
import { RUNTIMES } from '../../clients/runtimes.js';
import type { Scope } from '../../model/plan.js';
import { outsideFence } from '../../plan/fence.js';
import { appliedProfiles } from '../../store/applied.js';
import { userScope } from '../../store/scope.js';
import { UserError } from '../../support/errors.js';
import { realPath, traceLinks } from '../../support/files.js';
import { trackedAmong } from '../../support/git.js';
import { dirname } from '../../support/path.js';
import { displayPath, isInside } from '../../support/paths.js';
import { repositoryOf } from '../../support/repository.js';
import { shellQuote } from '../../support/text.js';

/** The folders whose settings hold in every project. */
function usersFolders(): string[] {
  const user = userScope();
  const clients = Object.values(CLIENTS).map((client) => client.configDir(user));
  const defaults = Object.values(RUNTIMES).map(({ userFolder }) => defaultFolder(userFolder));
  return [user.folder, ...clients, ...defaults, ...appliedProfiles(user).map(({ dir }) => dir)].map(realPath);
}

/** A link may lie in a submodule, which has an index of its own. */
async function cameWithRepository(link: string): Promise<boolean> {
  const top = repositoryOf(dirname(link));
  return top !== undefined && (await trackedAmong(top, [link])).length > 0;
}

/** Throws when a link would lead a project's write to where it must not go. */
export async function checkFence(scope: Scope, path: string): Promise<void> {
  if (scope.kind === 'user') return;
  const top = repositoryOf(scope.root) ?? scope.root;
  const { real, links } = traceLinks(path);
  const inProject = links.filter((link) => isInside(top, link));
  const refuse = (link: string, why: string) =>
    new UserError(`not written, because the link ${displayPath(link)} leads to ${displayPath(real)}, ${why}`, {
      file: path,
    });
  if (appliedProfiles(userScope()).some(({ dir }) => realPath(dir) === dirname(real)) && inProject.length === 0)
    throw new UserError(
      "not written, because the user's baseline governs this folder. Give that a folder of its own.",
      {
        file: path,
      },
    );
  const [first] = inProject;
  if (!first) return;
  if (
    usersFolders().some(
      (folder) => isInside(folder, real) && !isInside(folder, scope.root) && !isInside(scope.root, folder),
    )
  )
    throw refuse(
      first,
      "among your own settings, which hold in every project. Replace the link with the project's own files.",
    );
  if (!outsideFence(path, top)) return;
  for (const link of inProject) {
    if (await cameWithRepository(link))
      throw refuse(
        link,
        `outside the repository that it came with. Remove the link, or if you made it yourself, run: git rm --cached ${shellQuote(displayPath(link))}`,
      );
  }
}
