import { handoffOf, handoffText } from '../../../session/handoff.js';
import { openSession } from '../../../session/open-session.js';
import { listSessions } from '../../../store/sessions.js';
import { printable } from '../../../support/text.js';
import { EXIT, print, printJson } from '../../output.js';
import { sayIfUsers, scopeFor, scopeHolding } from '../../scope.js';
import type { HandoffOptions } from './command.js';

export async function runHandoff(named: string | undefined, options: HandoffOptions): Promise<number> {
  const own = await scopeFor(options);
  const id = named ?? options.session;
  const opened = openSession(id ? own : await scopeHolding(own, (scope) => listSessions(scope).length > 0), id);
  sayIfUsers(opened.scope, own);
  const found = handoffOf(opened);
  if (options.json) printJson(found);
  else print(printable(handoffText(found).replaceAll('\r\n', '\n')));
  return EXIT.fine;
}
