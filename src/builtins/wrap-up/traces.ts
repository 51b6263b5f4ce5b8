import { copyFileSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { listFolder, makePrivateFolder, realPath, statOf } from '../../support/files.js';
import { basename, dirname, join } from '../../support/path.js';
import { expandPath, isInside, safeName, shortHash } from '../../support/paths.js';
import type { Pattern } from '../calls/types.js';
import type { SessionPlace } from '../types.js';

export type WrapUpRules = { traces: string[]; freshMs: number; maxBlocks: number; reason?: string; when?: Pattern[] };

/** A file server's clock may run a little ahead of this machine's. */
const SKEW_MS = 5000;

export function tracePaths({ traces }: WrapUpRules, { scope, project, session }: SessionPlace): string[] {
  return traces.map((path) => expandPath(path, { base: scope.root, project, session }));
}

/** What is wrong with a trace, if anything is. Only its kind and age count, never what anyone said. */
export function faultOf(path: string, freshMs: number): string | undefined {
  const stat = statOf(path);
  if (!stat) return 'is missing';
  if (!stat.isFile()) return 'is not a file';
  const age = Date.now() - stat.mtimeMs;
  if (age < -SKEW_MS) return 'is dated in the future';
  return age > freshMs ? `is stale: ${Math.ceil(age / 1000)} s old, and the limit is ${freshMs / 1000} s` : undefined;
}

const keptFolder = (sessionDir: string, path: string) => join(sessionDir, 'traces', shortHash(path));

/** Deletes a trace. What it held is kept with the session: it may be the summary, or a file named by mistake. */
export function retire(path: string, { sessionDir, session, project }: SessionPlace): void {
  const stat = statOf(path);
  if (!stat?.isFile()) return;
  if (stat.size > 0) {
    // A link of the repository's could make any file of the user's look like a trace.
    if (isInside(project, path) && !isInside(realPath(project), realPath(dirname(path)))) return;
    makePrivateFolder(keptFolder(sessionDir, path));
    copyFileSync(path, join(keptFolder(sessionDir, path), `${Date.now()}-${basename(path)}`));
  }
  rmSync(path, { force: true });
  if (basename(dirname(path)) === safeName(session) && listFolder(dirname(path)).length === 0) rmdirSync(dirname(path));
}

/** What a trace held when it was last deleted. */
export function lastText(path: string, sessionDir: string): string {
  const newest = listFolder(keptFolder(sessionDir, path)).at(-1);
  return newest ? readFileSync(join(keptFolder(sessionDir, path), newest), 'utf8').trim() : '';
}
