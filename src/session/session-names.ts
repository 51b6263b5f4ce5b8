// The names that users give their sessions.

import { RUNTIMES } from '../clients/runtimes.js';
import type { Scope } from '../model/plan.js';
import { scopesOf } from '../store/scope.js';
import { listSessions, type SessionRecord, scopeOfSession } from '../store/sessions.js';

/** A session may have been renamed since it started. */
export const nameOf = ({ client, transcript, name }: Pick<SessionRecord, 'client' | 'transcript' | 'name'>) =>
  (transcript && RUNTIMES[client].sessionName?.(transcript)) || name;

/**
 * The id of the latest session that has this name. An id or an id's prefix takes precedence, and is returned unchanged.
 */
export function withNameResolved(scope: Scope, named: string | undefined): string | undefined {
  if (!named || scopeOfSession(scope, named)) return named;
  const wanted = named.normalize().toLowerCase();
  const sessions = scopesOf(scope).toReversed().flatMap(listSessions);
  return sessions.find((session) => nameOf(session)?.normalize().toLowerCase() === wanted)?.id ?? named;
}
