import { type Json, type JsonObject, type KeyPath, withValues } from '../support/json.js';
import type { ClientId } from './clients.js';
import type { Profile } from './profile.js';
import type { Registration, WantedEntry } from './registration.js';

/** `jsonc` is JSON with comments, and `jwcc` is JSON with comments and trailing commas. */
export type FormatName = 'json' | 'jsonc' | 'jwcc' | 'toml';

export interface Pin {
  path: string[];
  /** Null means that the key must be absent. */
  value: Json;
}

interface InProfile {
  /** Set for a client's file in the user's scope. */
  profile?: Profile;
  /** Other profiles have this same file, through a link. */
  isShared?: true;
}

/** A JSON or TOML file in which the baseline governs some keys, and perhaps hook entries. */
export interface DesiredData extends InProfile {
  kind: 'data';
  path: string;
  format: FormatName;
  client?: ClientId;
  /** Where the file's `settings` and `pins` are in the baseline. Absent when the file can have none. */
  section?: string[];
  mode: 'merge' | 'replace';
  settings: JsonObject;
  pins: Pin[];
  /**
   * The members of sets in `settings` and `pins` that hookctl has added, to keep the agent from editing hookctl's
   * files.
   */
  protection?: JsonObject;
  /** In a TOML file, where the baseline writes a whole number as a float, such as `1.0`. */
  floats?: KeyPath[];
  /** The direct hooks' entries and hookctl's own. Present on every file from which the client reads hooks. */
  entries?: WantedEntry[];
  /** All of the baseline's hooks as plain entries. A further live copy of one would make it run twice. */
  duplicates?: WantedEntry[];
}

/** The user's own higher-ranking file. Values that would override a pin are taken out of it, and the rest is theirs. */
export interface DesiredOverrides extends InProfile {
  kind: 'overrides';
  path: string;
  format: FormatName;
  client: ClientId;
  /** Where the pins are in the baseline. */
  section: string[];
  pins: Pin[];
  /** The entries for a launch from a subfolder, in which the client reads this file and not the shared one. */
  entries?: Registration[];
}

/** A file that is wholly hookctl's own, such as the `run` script. */
export interface DesiredOwn extends InProfile {
  kind: 'own';
  path: string;
  text: string;
  client?: ClientId;
}

/** A text file that holds a template: as a marked block, or in `replace` mode as its whole content. */
export interface DesiredText extends InProfile {
  kind: 'text';
  path: string;
  client?: undefined;
  /** Where the file is declared in the baseline. */
  section: string[];
  mode: 'merge' | 'replace';
  template: string;
  /** The text, with LF line ends. Absent once the file has been removed from the baseline. */
  text?: string;
}

export type DesiredFile = DesiredData | DesiredOverrides | DesiredOwn | DesiredText;

/** The values that a file should hold, pins included. */
export function wantedValues(desired: (Pick<DesiredData, 'pins'> & { settings?: JsonObject }) | undefined): JsonObject {
  return withValues(
    desired?.settings ?? {},
    (desired?.pins ?? []).map(({ path, value }) => [path, value ?? undefined]),
  );
}
