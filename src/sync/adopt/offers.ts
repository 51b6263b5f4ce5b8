// What `init` could take from the clients' files, and which of that it does take.

import type { Registration } from '../../model/registration.js';
import type { Json } from '../../support/json.js';

/**
 * Why something is taken only when the user asks for it: git ignores its file and not the baseline, another tool
 * installed it, or it is one of the user's own settings, which are changed in the client.
 */
export type Reservation = 'ignored' | 'installed' | 'preference';

/** A hook, a setting or one rule of a set. Nothing that seems to hold a secret is on offer. */
export interface Offer {
  /** The same at the next reading, unless its value has changed. */
  id: string;
  file: string;
  /** A setting's key, or a hook's event and matcher. */
  name: string;
  value: Json;
  /** Present for a hook. */
  entry?: Registration;
  reservation?: Reservation;
  isTaken: boolean;
}

export interface Choice {
  /** Takes the user's preferences too. */
  all?: boolean;
  /** The ids of the offers that the user has ticked. They replace the defaults. */
  ticked?: ReadonlySet<string>;
  /** Whether a baseline that exists would decide this setting, or this rule of a set, in any case. */
  isManaged?(path: string[], value: Json): boolean;
}
