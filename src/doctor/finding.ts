import type { JsonObject } from '../support/json.js';
import { maskText } from '../support/secrets.js';
import { oneLine } from '../support/text.js';
import type { FindingId } from './catalog.js';

/** A mend that has one possible meaning, which `doctor --fix` may make. */
export type Repair = { file: string; summary: string } & (
  | { kind: 'executable' }
  | { kind: 'text'; edit(text: string): string }
  /** Changes the parsed file in place. */
  | { kind: 'json'; edit(value: JsonObject): void }
);

export interface Finding {
  /** Stable: users' `doctor.ignore` entries and scripts name it. */
  id: FindingId;
  severity: 'error' | 'warning' | 'info';
  /** What is wrong, and what it costs the user. */
  message: string;
  fix?: string;
  /** An absolute path. Reporters shorten it. */
  file?: string;
  line?: number;
  hook?: string;
  /** The line of a script that a heuristic went by. */
  excerpt?: string;
  repair?: Repair;
}

/** A user's text, cut short for a finding. It is masked first, since a part of a secret is not recognised. */
export const brief = (text: string, limit: number) => oneLine(maskText(text.slice(0, 2000)), limit);
