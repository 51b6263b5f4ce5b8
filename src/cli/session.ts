import { surroundingSession } from '../clients/protocols.js';
import type { EventChains, Scope } from '../model/plan.js';
import { readChains } from '../store/applied.js';
import { chooseSession, type SessionRecord, sessionFolder } from '../store/sessions.js';

export interface OpenSession {
  scope: Scope;
  session: SessionRecord;
  folder: string;
  /** The plan that the dispatcher runs for the session's client. */
  chains: EventChains;
}

export function openSession(scope: Scope, named: string | undefined): OpenSession {
  const session = chooseSession(scope, named, surroundingSession());
  const chains = readChains(scope)?.[session.client] ?? {};
  return { scope, session, folder: sessionFolder(scope, session.id), chains };
}
