// A client reads its entries before a start repairs them. A hook whose entry it read in another form than the plan has is
// *handed over*: the dispatcher runs a direct one, and leaves one of a chain to the client. Each is named `EVENT/ID`.

import { readFileSync, rmSync } from 'node:fs';
import type { Scope } from '../model/plan.js';
import { isFile, writePrivate } from '../support/files.js';
import { join } from '../support/path.js';
import { Rendezvous, SAME_EVENT_MS } from './rendezvous.js';

/** The handovers of the latest repair, for the other clients that started before it. */
const shared = ({ folder }: Scope) => Rendezvous.of('handovers', folder);

export const saveSharedHandovers = (scope: Scope, names: readonly string[]) =>
  shared(scope).publish('names', names.join(' '));

export const readSharedHandovers = (scope: Scope) => shared(scope).read('names', SAME_EVENT_MS)?.split(' ') ?? [];

/** The handovers of one session, for a client that never reads its entries again. */
const sessionFile = (sessionDir: string) => join(sessionDir, 'handovers');

export function saveSessionHandovers(sessionDir: string, names: readonly string[]): void {
  if (names.length > 0) writePrivate(sessionFile(sessionDir), names.join(' '));
  else rmSync(sessionFile(sessionDir), { force: true });
}

export function readSessionHandovers(sessionDir: string): string[] {
  return isFile(sessionFile(sessionDir)) ? readFileSync(sessionFile(sessionDir), 'utf8').split(' ') : [];
}
