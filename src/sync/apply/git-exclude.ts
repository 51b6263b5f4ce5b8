import { appendFileSync, mkdirSync } from 'node:fs';
import { isIgnored } from '../../support/git.js';
import { join, relative } from '../../support/path.js';
import { commonGitFolder } from '../../support/repository.js';

/** Keeps a file that is for this machine alone out of `git status`, without touching a file that the team shares. */
export async function excludeFromGit(top: string, file: string): Promise<void> {
  if (await isIgnored(file)) return;
  const folder = join(commonGitFolder(top), 'info');
  mkdirSync(folder, { recursive: true });
  appendFileSync(join(folder, 'exclude'), `\n/${relative(top, file)}\n`);
}
