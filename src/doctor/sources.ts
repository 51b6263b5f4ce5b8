// Which files hooks are taken from.

import { CLIENTS, DIAGNOSTICS } from '../clients/index.js';
import { sourceKey } from '../clients/types/sources.js';
import { CLIENT_IDS } from '../model/clients.js';
import type { Scope } from '../model/plan.js';
import { isExpected } from '../support/errors.js';
import { trackedAmong } from '../support/git.js';
import { groupBy } from '../support/json.js';
import { repositoryOf } from '../support/repository.js';
import { Disk } from './disk.js';
import type { ClientSource } from './hooks.js';

export interface Reach {
  /** Also read the plugins whose source the project is, although they do not run in it. */
  published?: boolean;
  /** Judge the repository alone, and nothing of this machine. */
  ci?: boolean;
  /** How long the reading of the clients' records may take. */
  budgetMs?: number;
  /** Receives how many bytes of the clients' records have been read, and how many there are to read. */
  onProgress?(done: number, total: number): void;
}

/**
 * One file may serve the plugins of several clients. The file is read for the client that has the most of its events.
 */
function bestClaim(claims: readonly ClientSource[], disk: Disk): ClientSource[] {
  const [first] = claims;
  if (!first?.plugin || first.format !== 'json' || claims.length === 1) return claims.slice(0, 1);
  const { value = {} } = disk.load({ path: first.path, format: first.format });
  const lacking = ({ client }: ClientSource) => {
    const { hookFile, events } = CLIENTS[client];
    const isForeign = (event: string) =>
      !Object.values(events).includes(event) &&
      claims.some((other) => Object.values(CLIENTS[other.client].events).includes(event));
    return hookFile.read(value).filter(({ event }) => isForeign(event)).length;
  };
  const [best = first] = claims.toSorted((a, b) => lacking(a) - lacking(b));
  return [{ ...best, sharedWith: claims.map(({ client }) => client).filter((client) => client !== best.client) }];
}

/** A client's file for one person's overrides is a part of the repository only where git tracks it. */
async function personalFiles(scope: Scope, disk: Disk): Promise<string[]> {
  const paths = Object.values(CLIENTS)
    .flatMap((client) => client.files(scope).overrides?.path ?? [])
    .filter((path) => disk.isFile(path));
  const top = repositoryOf(scope.root);
  try {
    const tracked = top && paths.length > 0 ? await trackedAmong(top, paths) : [];
    return paths.filter((path) => !tracked.includes(path));
  } catch (error) {
    if (!isExpected(error)) throw error;
    return paths;
  }
}

/** Whether a folder is the source of a plugin, an extension or a marketplace. */
export const isPublisher = (folder: string) =>
  CLIENT_IDS.some((client) => DIAGNOSTICS[client].plugins?.published(folder, new Disk()).length);

export async function findSources(scope: Scope, disk: Disk, { published, ci }: Reach): Promise<ClientSource[]> {
  const own = published && scope.kind === 'project' ? CLIENT_IDS : [];
  const sources = [
    ...CLIENT_IDS.flatMap((client) =>
      DIAGNOSTICS[client].sources(scope, disk).map((source) => ({ ...source, client })),
    ),
    ...own.flatMap((client) =>
      (DIAGNOSTICS[client].plugins?.published(scope.root, disk) ?? []).map((source) => ({
        ...source,
        client,
        isPublished: true,
      })),
    ),
  ];
  const personal = ci ? await personalFiles(scope, disk) : [];
  const shared = sources.filter(({ path }) => !personal.includes(path));
  return [...groupBy(shared, sourceKey).values()].flatMap((claims) => bestClaim(claims, disk));
}
