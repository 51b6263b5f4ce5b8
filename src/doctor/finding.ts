import type { ClientFinding } from '../clients/types/diagnostics.js';
import type { FindingId } from './catalog.js';
import type { Repair } from './fix.js';

export interface Finding extends Omit<ClientFinding, 'id'> {
  /** Stable: users' `doctor.ignore` entries and scripts name it. */
  id: FindingId;
  /** The line of a script that a heuristic went by. */
  excerpt?: string;
  repair?: Repair;
}
