import type { JsonObject, KeyPath } from '../support/json.js';
import { canonical } from '../support/json.js';
import { CLIENT_IDS } from './clients.js';

/**
 * One hook entry of a client's file, whatever that file's shape. `event` is the client's own name. In `handler`,
 * an adapter gives the command as `command` and its time limit as `timeout`.
 */
export interface Registration {
  event: string;
  matcher?: string;
  handler: JsonObject;
  /** Fields that the file sets for several entries at once, other than the matcher. */
  groupFields?: JsonObject;
}

export interface PlacedRegistration extends Registration {
  /** Where the handler is in its file. */
  path: KeyPath;
}

const OWN_COMMAND = new RegExp(`^sh .*hookctl/run" (${CLIENT_IDS.join('|')}) `);

/** Clients strip marker keys, so hookctl's entries are known by their command. */
export function callsHookctl({ handler: { command } }: Registration): boolean {
  return typeof command === 'string' && OWN_COMMAND.test(command);
}

/** Equal for two entries that the client would treat alike. */
export function entryKey({ event, matcher, handler }: Registration): string {
  return canonical([event, matcher || null, handler]);
}
