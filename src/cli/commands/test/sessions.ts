import { type PastSession, pastSessions, type ReadingTally } from '../../../history/past-sessions.js';
import type { ClientId } from '../../../model/clients.js';
import type { Scope } from '../../../model/plan.js';
import { count } from '../../../support/text.js';
import { say } from '../../output.js';
import { oneSession } from '../../session-id.js';

/** The scope's past sessions, or the one that `--session` names. */
export function sessionsNamed(scope: Scope, clients: readonly ClientId[], named: string | undefined): PastSession[] {
  const sessions = pastSessions(scope, clients);
  if (named === undefined) return sessions;
  const id = oneSession(scope, named, sessions);
  return sessions.filter((session) => session.id === id);
}

export function sayUnread({ damaged, unreadable }: ReadingTally): void {
  if (damaged > 0) say(`Skipped ${count(damaged, 'damaged line')}.`);
  for (const cause of new Set(unreadable)) say(`Could not read ${cause}`);
}
