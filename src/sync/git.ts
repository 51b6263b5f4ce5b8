import { resolve } from 'node:path';
import { UserError } from '../support/errors.js';
import { isInside } from '../support/paths.js';
import { repositoryOf } from '../support/repository.js';
import { oneLine } from '../support/text.js';

function listFiles(folder: string, args: readonly string[]): string[] {
  // A file system monitor is a program that the repository's configuration names.
  const options = ['-c', 'core.fsmonitor=false', '--literal-pathspecs', '--no-optional-locks'];
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, ...env } = process.env;
  // Loaded here, since few commands come this far.
  const { status, stdout, stderr, error } = process
    .getBuiltinModule('node:child_process')
    .spawnSync('git', [...options, 'ls-files', '-z', ...args], {
      cwd: folder,
      env,
      encoding: 'utf8',
      timeout: 10_000,
      maxBuffer: 2 ** 28,
    });
  if (status !== 0) throw new UserError(`git could not list its files: ${oneLine(error?.message ?? stderr)}`);
  return stdout.split('\0').flatMap((name) => (name ? resolve(folder, name) : []));
}

/** The tracked files under a folder. Throws when there is a repository and git cannot say. */
export function trackedFiles(folder: string): string[] {
  return repositoryOf(folder) ? listFiles(folder, []) : [];
}

/** Which of these files are tracked and just as git left them, and which differ. None, where git cannot say. */
export function gitStatus(folder: string, files: readonly string[]): { untouched: string[]; modified: string[] } {
  const top = repositoryOf(folder);
  const inside = files.filter((file) => top && isInside(top, file));
  try {
    const tracked = top && inside.length > 0 ? listFiles(top, ['--', ...inside]) : [];
    const modified = top && tracked.length > 0 ? listFiles(top, ['--modified', '--', ...tracked]) : [];
    return { untouched: tracked.filter((file) => !modified.includes(file)), modified };
  } catch (error) {
    if (error instanceof UserError) return { untouched: [], modified: [] };
    throw error;
  }
}
