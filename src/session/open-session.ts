import { surroundingSession } from '../clients/runtimes.js';
import type { EventChains, Scope } from '../model/plan.js';
import { readChains } from '../store/plan.js';
import { chooseSession, type SessionRecord, sessionDirOf } from '../store/sessions.js';

export interface OpenSession {
  scope: Scope;
  session: SessionRecord;
  sessionDir: string;
  /** The plan that the dispatcher runs for the session's client. */
  chains: EventChains;
}

export function openSession(scope: Scope, named: string | undefined): OpenSession {
  const session = chooseSession(scope, named, surroundingSession());
  const chains = readChains(scope)?.[session.via ?? session.client] ?? {};
  return { scope, session, sessionDir: sessionDirOf(scope, session.id), chains };
}
