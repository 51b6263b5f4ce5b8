// The entry of a bundle of its own. A session start reads what the clients have recorded since the last one, and asks
// whether that calls for the checks, which cost far more. The work does not grow with the number of old sessions.

import { HOOK_RECORDS, RECORDING_CLIENTS } from '../clients/hook-records.js';
import type { ClientId } from '../model/clients.js';
import type { Scope } from '../model/plan.js';
import type { NewsMark } from '../store/marks.js';
import { listFolder, STALE, type Stamps, stampOf, stampsOf } from '../support/files.js';
import { attempt, type ClientSession, foldersOf, newestFirst, sessionsIn } from './sessions.js';
import { isOwn, type TalliedSession, tallyAll, tallyFolder, tallyName } from './tallies.js';
import { SLOW_MS } from './tally.js';

export interface News {
  mark: NewsMark;
  /** The new records may cause a finding. */
  isNotable: boolean;
  /** The scope's sessions that have grown, and have a tool call. */
  withCalls: string[];
}

const BUDGET_MS = 150;
/** The latest sessions may still be running. An older one is watched again when it is resumed. */
const SESSIONS_WATCHED = 12;
/** No rule needs more runs than this to judge a hook. */
const ENOUGH = 3;

/** What a session adds to the evidence of some rule, and how often. */
function evidenceIn({ events, runs }: TalliedSession): [string, number][] {
  return [
    ...Object.entries(events).map(([key, { times }]): [string, number] => [key, times.length]),
    ...Object.entries(runs).map(([key, { unheard, ms }]): [string, number] => [
      key,
      ms.filter((each) => unheard || (each ?? 0) >= SLOW_MS).length,
    ]),
  ];
}

/** The sessions that have appeared in the folders that have changed. */
function newSessions(client: ClientId, folders: readonly string[], known: Stamps): ClientSession[] {
  return folders
    .filter((folder) => stampOf(folder) !== known[folder])
    .flatMap((folder) => {
      const tallied = new Set(attempt(() => listFolder(tallyFolder(folder))));
      return sessionsIn(client, folder).filter((session) => !tallied.has(tallyName(session)));
    });
}

/** `starting` is the session that is starting now. */
export function readNews(scope: Scope, earlier: NewsMark | undefined, starting: Omit<ClientSession, 'folder'>): News {
  const { stamps: known = {}, watched = [], lookedAt = 0, signs = {} } = earlier ?? {};
  const now = Date.now();
  const places = RECORDING_CLIENTS.map((client) => ({ client, folders: foldersOf(client, scope) }));
  const stamps = stampsOf(places.flatMap(({ client, folders }) => [HOOK_RECORDS[client]?.home() ?? '', ...folders]));
  const appeared = newestFirst(places.flatMap(({ client, folders }) => newSessions(client, folders, known)));
  // Sessions that were written before the last check are left to doctor.
  const recent = [...appeared.filter(({ writtenAt }) => writtenAt >= lookedAt - 1000), ...watched];
  const present = newestFirst([...new Map(recent.map((session) => [session.path, session])).values()]);
  const before = stampsOf(present.map(({ path }) => path));
  const changed = present.filter(({ path }) => before[path] !== known[path]);
  const read = tallyAll(changed, { budgetMs: BUDGET_MS });
  const grown = read.sessions.filter((session) => isOwn(scope, session));

  let isNotable = grown.some(({ runs }) => Object.values(runs).some(({ error }) => error));
  for (const [sign, amount] of grown.flatMap(evidenceIn)) {
    const count = Math.min(ENOUGH, (signs[sign] ?? 0) + amount);
    isNotable ||= count > (signs[sign] ?? 0);
    if (count > 0) signs[sign] = count;
  }

  const folder = HOOK_RECORDS[starting.client]?.folderOf(starting.path);
  const own = folder === undefined ? [] : [{ ...starting, folder }];
  const kept = [...own, ...present.filter(({ path }) => path !== starting.path)].slice(0, SESSIONS_WATCHED);
  const isLeft = (path: string) =>
    read.isPartial && before[path] !== known[path] && !read.sessions.some((session) => session.path === path);
  for (const { path } of kept) stamps[path] = isLeft(path) ? STALE : (before[path] ?? stampOf(path));
  return {
    mark: {
      stamps,
      watched: kept.map(({ client, folder, id, path }) => ({ client, folder, id, path })),
      lookedAt: now,
      signs,
    },
    isNotable,
    withCalls: grown
      .filter(({ events }) => Object.keys(events).some((key) => key.startsWith('PreToolUse ')))
      .map(({ id }) => id),
  };
}
