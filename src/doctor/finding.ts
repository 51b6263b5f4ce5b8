import type { ClientFinding } from '../clients/types/diagnostics.js';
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

export interface Finding extends Omit<ClientFinding, 'id'> {
  /** Stable: users' `doctor.ignore` entries and scripts name it. */
  id: FindingId;
  /** The line of a script that a heuristic went by. */
  excerpt?: string;
  repair?: Repair;
}

/** A user's text, cut short for a finding. It is masked first, since a part of a secret is not recognised. */
export const brief = (text: string, limit: number) => oneLine(maskText(text.slice(0, 2000)), limit);
