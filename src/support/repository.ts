import { existsSync, readFileSync } from 'node:fs';
import { isFile, listFolder, realPath, statOf } from './files.js';
import { basename, dirname, join, resolve } from './path.js';
import { ancestors } from './paths.js';

/** A lock that is older than this was left by a git that crashed, or that waits for an editor. */
const BUSY_MS = 10_000;

export function repositoryOf(folder: string): string | undefined {
  return ancestors(folder).find((parent) => existsSync(join(parent, '.git')));
}

/** A work tree's git directory. In a linked work tree, `.git` is a file that names it. */
function gitFolder(top: string): string {
  const entry = join(top, '.git');
  return isFile(entry)
    ? resolve(
        top,
        readFileSync(entry, 'utf8')
          .replace(/^gitdir:/, '')
          .trim(),
      )
    : entry;
}

/** Whether git is in the middle of changing the work tree, so that its files may be of two branches. */
export function isGitBusy(folder: string): boolean {
  const top = repositoryOf(folder);
  return top !== undefined && Date.now() - (statOf(join(gitFolder(top), 'index.lock'))?.mtimeMs ?? 0) < BUSY_MS;
}

const UNDER_WAY = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'SQUASH_MSG', 'rebase-merge', 'rebase-apply'];

/** The files that git keeps while a merge, rebase, cherry-pick or revert is in progress. */
export function mergeMarkers(folder: string): string[] {
  const top = repositoryOf(folder);
  return top ? UNDER_WAY.map((name) => join(gitFolder(top), name)).filter(existsSync) : [];
}

/** The git directory that all the work trees of a repository share. */
export function commonGitFolder(top: string): string {
  const pointer = join(gitFolder(top), 'commondir');
  return realPath(resolve(gitFolder(top), isFile(pointer) ? readFileSync(pointer, 'utf8').trim() : ''));
}

/** The checkout that a linked work tree was made from. For any other repository, its own top folder. */
export function mainCheckout(top: string): string {
  const common = commonGitFolder(top);
  return basename(common) === '.git' ? dirname(common) : top;
}

export const isLinkedWorktree = (top: string) => mainCheckout(top) !== top;

/** The top folders of the work trees that were made from this checkout, and still exist. */
export function linkedWorktrees(top: string): string[] {
  const folder = join(top, '.git', 'worktrees');
  return listFolder(folder)
    .map((name) => join(folder, name, 'gitdir'))
    .filter(isFile)
    .map((pointer) => dirname(resolve(dirname(pointer), readFileSync(pointer, 'utf8').trim())))
    .filter(existsSync);
}

export const isRepositoryTop = (folder: string) => repositoryOf(folder) === folder;
