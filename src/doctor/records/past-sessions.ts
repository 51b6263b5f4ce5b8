// The sessions in the clients' records that are relevant to a scope's hooks.

import { RECORDING_CLIENTS } from '../../clients/hook-records.js';
import { DIAGNOSTICS } from '../../clients/index.js';
import { RUNTIMES } from '../../clients/runtimes.js';
import {
  isOwn,
  projectOf,
  sessionsOf,
  type TalliedSession,
  type Tallies,
  tallyAll,
  toCache,
} from '../../records/tallies.js';
import { userScope } from '../../store/scope.js';
import { groupBy } from '../../support/json.js';
import { type DoctorContext, memoised } from '../context.js';
import type { Disk } from '../disk.js';
import { type FoundHook, sourceFileOf } from '../hooks.js';
import { runsUnder } from './attribution.js';
import { hasAges, saveAges } from './entry-ages.js';

export interface PastSessions extends Tallies {
  /** The project's sessions. The user's scope has none of its own. */
  here: TalliedSession[];
}

const usersFiles = memoised(
  ({ disk }) =>
    new Set(
      RECORDING_CLIENTS.flatMap((client) => DIAGNOSTICS[client].sources(userScope(), disk)).map(({ path }) => path),
    ),
);

/** Whether the hook runs in every project. A plugin may be enabled for one alone. */
export const isEverywhere = (hook: FoundHook, context: DoctorContext) =>
  hook.scope === 'user' && (!sourceFileOf(hook)?.plugin || usersFiles(context).has(hook.entryFile));

/** The records of every project, once they have been read for one of a run's contexts. */
const allProjects = new WeakMap<Disk, Tallies>();

function read(context: DoctorContext): Tallies {
  const { scope, disk, hooks, budgetMs, onProgress } = context;
  const clients = RECORDING_CLIENTS.filter((client) => !context.ci && hooks.some((hook) => runsUnder(hook, client)));
  const tally = (of = scope) => tallyAll(sessionsOf(clients, of), { budgetMs, onProgress });
  if (!hooks.some((hook) => isEverywhere(hook, context))) return tally();
  const all = allProjects.get(disk) ?? tally(userScope());
  allProjects.set(disk, all);
  return all;
}

export const pastSessions = memoised((context): PastSessions => {
  const { scope } = context;
  const tallies = read(context);
  if (tallies.sessions.length > 0 || (!context.ci && hasAges(scope))) toCache(() => saveAges(context));
  const byFolder = [...groupBy(tallies.sessions, ({ cwd }) => cwd)];
  const own = new Set(
    byFolder.flatMap(([cwd, [first]]) => (scope.kind === 'project' && first && isOwn(scope, first) ? cwd : [])),
  );
  return { ...tallies, here: tallies.sessions.filter(({ cwd }) => cwd && own.has(cwd)) };
});

/** The sessions in which the client would have loaded this hook, if the hook existed then. */
export function sessionsWith(hook: FoundHook, context: DoctorContext, { isHereOnly = false } = {}): TalliedSession[] {
  const { sessions, here } = pastSessions(context);
  const isInRoot = (session: TalliedSession) => [session.cwd, projectOf(session)].includes(context.scope.root);
  const isLoaded = (session: TalliedSession) =>
    runsUnder(hook, session.client) &&
    (hook.source !== 'project' || !RUNTIMES[session.client].readsLaunchFolderOnly || isInRoot(session));
  return (isEverywhere(hook, context) && !isHereOnly ? sessions : here).filter(isLoaded);
}
