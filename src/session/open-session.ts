import { surroundingSession } from '../clients/runtimes.js';
import type { EventChains, Scope } from '../model/plan.js';
import { readChains } from '../store/applied.js';
import { isLive, listSessions, type SessionRecord, scopeOfSession, sessionDirOf } from '../store/sessions.js';
import { UserError } from '../support/errors.js';
import { localTime } from '../support/time.js';
import { withNameResolved } from './session-names.js';
import { severalSessions, titleOf } from './session-titles.js';

export interface OpenSession {
  scope: Scope;
  session: SessionRecord;
  sessionDir: string;
  /** The plan that the dispatcher runs for the session's client. */
  chains: EventChains;
}

/**
 * The session that a command run here refers to. The user's scope has every project's sessions, so the project decides.
 */
export function sessionAtHand(here: Scope): string | undefined {
  const [only, other] = listSessions(here).filter(isLive);
  return surroundingSession() ?? (other ? undefined : only?.id);
}

/**
 * The session that a command means: the one named (a unique prefix will do, and the user's scope may have it),
 * the one that the command runs inside, the only live one, or else the latest.
 */
export function chooseSession(scope: Scope, named: string | undefined, surrounding?: string): SessionRecord {
  const sessions = listSessions((named && scopeOfSession(scope, named)) || scope);
  const exact = sessions.find(({ id }) => id === (named ?? surrounding));
  if (exact) return exact;
  const candidates = sessions.filter((session) => (named ? session.id.startsWith(named) : isLive(session)));
  if (candidates.length > 1)
    throw severalSessions(named ? 'match' : 'are live', candidates, (session) => [
      `${session.client}, started ${localTime(session.startedAt)}`,
      titleOf(session),
    ]);
  const chosen = candidates[0] ?? (named ? undefined : sessions[0]);
  if (chosen) return chosen;
  throw new UserError(named ? `No session "${named}" is on record. See hookctl log.` : 'No session has run here yet.');
}

/** A named session is opened in the user's scope if only that scope has it. `here` is where the command is run. */
export function openSession(wanted: Scope, idOrName: string | undefined, here = wanted): OpenSession {
  const named = withNameResolved(wanted, idOrName);
  const scope = (named && scopeOfSession(wanted, named)) || wanted;
  const session = chooseSession(scope, named, sessionAtHand(here));
  const chains = readChains(scope)?.[session.via ?? session.client] ?? {};
  return { scope, session, sessionDir: sessionDirOf(scope, session.id), chains };
}
