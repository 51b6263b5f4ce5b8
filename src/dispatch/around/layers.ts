// In a monorepo a client may run the entries of every folder from the repository's top down to its own. Codex's entries
// are alike, and each finds the nearest `run` script. So the calls for one event are dealt out among those folders.

import { existsSync, readFileSync } from 'node:fs';
import type { Wrappers } from '../../clients/types/runtime.js';
import type { ClientId } from '../../model/clients.js';
import type { Scope } from '../../model/plan.js';
import { Rendezvous } from '../../store/rendezvous.js';
import { projectScope } from '../../store/scope.js';
import { isFile } from '../../support/files.js';
import { join } from '../../support/path.js';
import { ancestors } from '../../support/paths.js';
import { isAlive, processId } from '../../support/system.js';
import type { DispatchRequest } from '../request.js';

/** The folders, from the top of the repository down to this one, whose hook file has an entry with these arguments. */
function foldersWithEntry(root: string, hookFile: string, args: string): string[] {
  const folders = ancestors(root);
  const top = folders.findIndex((folder) => existsSync(join(folder, '.git')));
  if (top < 1) return [];
  return folders
    .slice(0, top + 1)
    .reverse()
    .filter((folder) => {
      const file = join(folder, hookFile);
      return isFile(file) && readFileSync(file, 'utf8').includes(`hookctl/run\\" ${args}'`);
    });
}

/**
 * Which of the event's calls this is, from 0. The client calls only the `approved` entries, unless it was started with a
 * flag that skips approval. So a further call belongs to the same event only while the last approved one is still at work.
 */
function takeTurn(rendezvous: Rendezvous, approved: number, all: number): number {
  const turns = Array.from({ length: all }, (_, turn) => `turn-${turn}`);
  const lastApproved = rendezvous.read(`turn-${approved - 1}`);
  if (approved < all && lastApproved && !isAlive(Number(lastApproved))) rendezvous.remove(...turns);
  const turn = turns.findIndex((topic) => rendezvous.claim(topic, String(processId)));
  // The same payload may come again.
  if (turn === all - 1) rendezvous.remove(...turns);
  return turn;
}

/** The scope whose hooks this call is to run. */
export async function scopeOfCall(
  nearest: Scope,
  client: ClientId,
  { layeredHookFile }: Wrappers,
  { argv, stdin }: DispatchRequest,
): Promise<Scope> {
  if (!layeredHookFile || nearest.kind === 'user') return nearest;
  const args = argv.slice(1).join(' ');
  const folders = foldersWithEntry(nearest.root, layeredHookFile, args);
  if (folders.length < 2) return projectScope(folders[0] ?? nearest.root);
  const { hasApprovedEntry } = await import('../../session/index.js');
  const approved = folders.filter((folder) => hasApprovedEntry(client, join(folder, layeredHookFile), args));
  const inOrder = [...new Set([...approved, ...folders])];
  const rendezvous = Rendezvous.of(nearest.folder, args, String(stdin).trimEnd());
  return projectScope(inOrder[takeTurn(rendezvous, approved.length, folders.length)] ?? nearest.root);
}
