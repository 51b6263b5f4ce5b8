import type { OwnedRepair } from './fix.js';
import type { RuleFinding } from './rule.js';
import type { FindingId } from './rules/index.js';

export interface Finding extends Omit<RuleFinding, 'id' | 'repair'> {
  id: FindingId;
  repair?: OwnedRepair;
  /** Set when the finding holds in only some of the user's profiles: their names. */
  profile?: string;
  /** Set when several findings with one cause are folded into this one: all of them, each with its own repair. */
  places?: Finding[];
}
