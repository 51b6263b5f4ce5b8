import { surroundingSession } from '../clients/runtimes.js';
import type { EventChains, Scope } from '../model/plan.js';
import { readChains } from '../store/applied.js';
import {
  chooseSession,
  isLive,
  listSessions,
  type SessionRecord,
  scopeOfSession,
  sessionDirOf,
} from '../store/sessions.js';
import { withNameResolved } from './session-names.js';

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

/** A named session is opened in the user's scope if only that scope has it. `here` is where the command is run. */
export function openSession(wanted: Scope, idOrName: string | undefined, here = wanted): OpenSession {
  const named = withNameResolved(wanted, idOrName);
  const scope = (named && scopeOfSession(wanted, named)) || wanted;
  const session = chooseSession(scope, named, sessionAtHand(here));
  const chains = readChains(scope)?.[session.via ?? session.client] ?? {};
  return { scope, session, sessionDir: sessionDirOf(scope, session.id), chains };
}
