// In a monorepo a client may run the entries of every folder from the repository's top down to its own. Codex's entries
// are alike, and each finds the nearest `run` script. So the calls for one event are dealt out among those folders.

import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { ClientRuntime } from '../clients/types/runtime.js';
import type { Scope } from '../model/plan.js';
import { createLink } from '../store/lock.js';
import { projectScope } from '../store/scope.js';
import { isFile } from '../support/files.js';
import { ancestors, shortHash } from '../support/paths.js';

/** The folders, from the top of the repository down to this one, whose hook file makes this call. */
function callingFolders(root: string, hookFile: string, call: string): string[] {
  const folders = ancestors(root);
  const top = folders.findIndex((folder) => existsSync(join(folder, '.git')));
  if (top < 1) return [];
  return folders
    .slice(0, top + 1)
    .reverse()
    .filter((folder) => {
      const file = join(folder, hookFile);
      return isFile(file) && readFileSync(file, 'utf8').includes(`hookctl/run\\" ${call}'`);
    });
}

/** The scope whose hooks this call is to run. `args` are those that the entry gave to the `run` script. */
export function scopeOfCall(scope: Scope, runtime: ClientRuntime, args: readonly string[], payload: Buffer): Scope {
  if (!runtime.layeredHookFile || scope.kind === 'user') return scope;
  const call = args.join(' ');
  const folders = callingFolders(scope.root, runtime.layeredHookFile, call);
  const claims = folders.map((folder) =>
    join(scope.state, 'claims', shortHash(`${folder} ${call} ${String(payload).trimEnd()}`)),
  );
  const turn = folders.length > 1 ? claims.findIndex((claim) => createLink(claim, 'taken')) : 0;
  // The same payload may come again.
  if (turn === folders.length - 1) for (const claim of claims) rmSync(claim, { force: true });
  return projectScope(folders[turn] ?? scope.root);
}
