import { printable } from '../../support/text.js';
import { handoffOf, handoffText } from '../handoff.js';
import { EXIT, print, printJson } from '../output.js';
import { type CommonOptions, scopeFor } from '../scope.js';
import { openSession } from '../session.js';

export function handoff(
  named: string | undefined,
  options: CommonOptions & { session?: string; json?: boolean },
): number {
  const found = handoffOf(openSession(scopeFor(options), named ?? options.session));
  if (options.json) printJson(found);
  else print(printable(handoffText(found).replaceAll('\r\n', '\n')));
  return EXIT.fine;
}
