import type { RuleFinding } from './rule.js';
import type { FindingId } from './rules/index.js';

export interface Finding extends Omit<RuleFinding, 'id'> {
  id: FindingId;
}
