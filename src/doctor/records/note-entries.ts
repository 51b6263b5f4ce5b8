import type { Scope } from '../../model/plan.js';
import { toCache } from '../../records/tallies.js';
import { readContext } from '../context.js';
import { hasAges, saveAges } from './entry-ages.js';

/**
 * Records the ages of a scope's hooks. Call this before the first write of the settings, after which the file's time no
 * longer shows those ages.
 */
export async function noteEntries(scope: Scope): Promise<void> {
  if (hasAges(scope)) return;
  const context = await readContext(scope);
  toCache(() => saveAges(context));
}
