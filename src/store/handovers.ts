// A client reads its entries before a start repairs them. A hook whose entry it read in another form than the plan has is
// *handed over*: the dispatcher runs a direct one, and leaves one of a chain to the client. Each is named `EVENT/ID`.

import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Scope } from '../model/plan.js';
import { statOf, writePrivate } from '../support/files.js';

/** Those of the latest repair, for the other clients that started before it. */
export const sharedHandovers = ({ state }: Scope) => join(state, 'claims', 'handovers');

/** Those of one session, for a client that never reads its entries again. */
export const sessionHandovers = (sessionDir: string) => join(sessionDir, 'handovers');

export function saveHandovers(file: string, names: readonly string[]): void {
  if (names.length > 0) writePrivate(file, names.join(' '));
  else rmSync(file, { force: true });
}

export function readHandovers(file: string, withinMs = Number.POSITIVE_INFINITY): string[] {
  const stat = statOf(file);
  return stat && Date.now() - stat.mtimeMs < withinMs ? readFileSync(file, 'utf8').split(' ') : [];
}
