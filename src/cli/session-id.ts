import { type SessionKey, SessionTitles } from '../history/titles.js';
import type { Scope } from '../model/plan.js';
import { severalSessions } from '../session/session-titles.js';

/** The id that `--session` means: itself, or the only one with that prefix. Undefined if none matches. */
export function oneSession(scope: Scope, named: string, sessions: readonly SessionKey[]): string | undefined {
  const matching = new Map(sessions.filter(({ id }) => id.startsWith(named)).map((session) => [session.id, session]));
  if (matching.has(named)) return named;
  if (matching.size < 2) return [...matching.keys()][0];
  const titles = new SessionTitles(scope);
  throw severalSessions('match', [...matching.values()], (session) => [session.client, titles.of(session)]);
}
