import { rmSync } from 'node:fs';
import type { Scope } from '../model/plan.js';
import { variable } from '../support/environment.js';
import { errorCode } from '../support/errors.js';
import { isFile, listFolder, makePrivateFolder, rename } from '../support/files.js';
import { join } from '../support/path.js';
import { isAlive, processId, uniqueName } from '../support/system.js';
import { RecordFile } from './record.js';

/** What `hookctl run --from` leaves for the session that it starts. It holds while that command runs. */
interface Offer {
  launcher: number;
  /** The name of the program that was started. */
  program: string;
  text: string;
}

/** Names the offer to the client that it is meant for. */
export const HANDOFF_VARIABLE = 'HOOKCTL_HANDOFF';

const offersOf = (scope: Scope) => join(scope.state, 'handoffs');

const offerFile = (scope: Scope, name: string) =>
  new RecordFile<Offer>(join(offersOf(scope), name), { version: 1, isSound: ({ text }) => typeof text === 'string' });

export function offerHandoff(scope: Scope, program: string, text: string): string {
  const name = `${uniqueName()}.json`;
  offerFile(scope, name).write({ launcher: processId, program, text });
  return name;
}

/** True when no session had taken it. */
export function withdrawHandoff(scope: Scope, name: string): boolean {
  const wasLeft = isFile(join(offersOf(scope), name));
  rmSync(join(offersOf(scope), name), { force: true });
  return wasLeft;
}

/**
 * Takes the handoff that waits for a starting session, once. `anyFor` names a program whose hooks may run in a
 * shared daemon, where the launcher's environment does not reach: its next session takes any offer made to it.
 */
export function takeHandoff(scope: Scope, sessionDir: string, anyFor?: string): string | undefined {
  for (const name of listFolder(offersOf(scope)).filter((each) => each.endsWith('.json'))) {
    const path = join(offersOf(scope), name);
    const offer = offerFile(scope, name).peek();
    if (!offer) continue;
    if (!isAlive(offer.launcher)) rmSync(path, { force: true });
    else if (name === variable(HANDOFF_VARIABLE) || offer.program === anyFor) {
      makePrivateFolder(sessionDir);
      try {
        rename(path, join(sessionDir, 'handoff.json'));
        return offer.text;
      } catch (error) {
        if (errorCode(error) !== 'ENOENT') throw error;
      }
    }
  }
  return undefined;
}
