import type { RuleFinding } from './rule.js';
import type { FindingId } from './rules/index.js';

export interface Finding extends Omit<RuleFinding, 'id'> {
  id: FindingId;
  /** Set when it holds in only some of the user's profiles: their names. */
  profile?: string;
}
