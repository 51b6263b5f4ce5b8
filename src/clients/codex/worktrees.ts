import { dirname, join } from 'node:path';
import { isFile } from '../../support/files.js';
import { linkedWorktrees } from '../../support/repository.js';

/**
 * In a linked work tree Codex runs the entries of the main checkout, and those look for the work tree's own `run`
 * script. These are the work trees that have none, given the main checkout's hook file.
 */
export function worktreesWithoutRun(hookFile: string): string[] {
  return linkedWorktrees(dirname(dirname(hookFile))).filter((top) => !isFile(join(top, '.hookctl', 'run')));
}
