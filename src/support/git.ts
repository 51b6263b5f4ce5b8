import { UserError } from './errors.js';
import { realPath, traceLinks } from './files.js';
import { dirname, resolve } from './path.js';
import { homeFolder, isInside } from './paths.js';
import { findTool } from './programs.js';
import { repositoryOf } from './repository.js';
import { oneLine } from './text.js';
import type { ToolOptions } from './tools.js';
import { runTool } from './tools.js';

/** A file system monitor is a program that the repository's configuration names. */
const SAFE_OPTIONS = ['-c', 'core.fsmonitor=false', '--no-optional-locks'];
/** Inside a git hook, these would point at another repository than the folder's. */
const UNSET = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

/** Runs git for a folder, without running anything of the repository's. */
export async function tryGit(folder: string, args: readonly string[], options: ToolOptions = {}) {
  const top = repositoryOf(folder);
  // A repository of dotfiles holds the whole home folder, with the programs that the user has installed there.
  const program = findTool('git', top && !isInside(top, homeFolder()) ? top : undefined);
  return program
    ? await runTool(program, ['-C', folder, ...SAFE_OPTIONS, ...args], {
        ...options,
        env: { ...UNSET, ...options.env },
      })
    : { failure: 'git is not installed' };
}

/** The same, for a listing. Returns git's output, split at NULs. */
export async function runGit(folder: string, args: readonly string[], options: ToolOptions = {}): Promise<string[]> {
  const result = await tryGit(folder, args, options);
  if ('failure' in result) throw new UserError(`git could not list its files: ${oneLine(result.failure)}`);
  return result.stdout.split('\0').filter(Boolean);
}

async function listFiles(folder: string, args: readonly string[]): Promise<string[]> {
  const names = await runGit(folder, ['--literal-pathspecs', 'ls-files', '-z', ...args]);
  return names.map((name) => resolve(folder, name));
}

/** The tracked files under a folder. Throws if there is a repository and git fails. */
export async function trackedFiles(folder: string): Promise<string[]> {
  return repositoryOf(folder) ? listFiles(folder, []) : [];
}

/** The files and whole folders under a folder that git ignores. */
export async function ignoredUnder(folder: string): Promise<string[]> {
  return repositoryOf(folder) ? listFiles(folder, ['--others', '--ignored', '--exclude-standard', '--directory']) : [];
}

/** Those of these files that a repository tracks. Throws if git fails. */
export const trackedAmong = (top: string, files: readonly string[]) => listFiles(top, ['--', ...files]);

/** Whether git keeps a file out of its repository. If git fails, the answer is `inDoubt`, or what that gives. */
export async function isIgnored(file: string, inDoubt: boolean | (() => boolean) = true): Promise<boolean> {
  const { real, links } = traceLinks(file);
  try {
    for (const path of [...links, real]) {
      const top = repositoryOf(dirname(path));
      const options = { input: `${path}\0`, answers: [0, 1] };
      if (top && (await runGit(top, ['check-ignore', '-z', '--stdin'], options)).length > 0) return true;
    }
    return false;
  } catch (error) {
    if (error instanceof UserError) return typeof inDoubt === 'function' ? inDoubt() : inDoubt;
    throw error;
  }
}

/** Which of these files are tracked and just as git left them, and which differ. Both lists are empty if git fails. */
export async function gitStatus(folder: string, files: readonly string[]) {
  const top = repositoryOf(folder);
  const inside = files.filter((file) => top && isInside(top, file));
  try {
    const tracked = top && inside.length > 0 ? await listFiles(top, ['--', ...inside]) : [];
    const modified = top && tracked.length > 0 ? await listFiles(top, ['--modified', '--', ...tracked]) : [];
    return { untouched: tracked.filter((file) => !modified.includes(file)), modified };
  } catch (error) {
    if (error instanceof UserError) return { untouched: [], modified: [] };
    throw error;
  }
}

/** Whether these files are in one repository, and as its last commit has them. False if git fails. */
export async function areCommitted(files: readonly string[]): Promise<boolean> {
  const paths = files.map(realPath);
  const top = paths[0] && repositoryOf(dirname(paths[0]));
  if (!top || !paths.every((path) => isInside(top, path))) return false;
  try {
    const status = ['status', '--porcelain', '-z', '--ignored', '--untracked-files=all', '--ignore-submodules'];
    return (await runGit(top, ['--literal-pathspecs', ...status, '--', ...paths])).length === 0;
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
  }
}
