import { handoffOf, handoffText } from '../../../session/handoff.js';
import { openSession } from '../../../session/open-session.js';
import { printable } from '../../../support/text.js';
import { EXIT, print, printJson } from '../../output.js';
import { scopeFor } from '../../scope.js';
import type { HandoffOptions } from './command.js';

export async function runHandoff(named: string | undefined, options: HandoffOptions): Promise<number> {
  const found = handoffOf(openSession(await scopeFor(options), named ?? options.session));
  if (options.json) printJson(found);
  else print(printable(handoffText(found).replaceAll('\r\n', '\n')));
  return EXIT.fine;
}
