import type { Scope } from '../../model/plan.js';
import { toCache } from '../../records/tallies.js';
import { readContext } from '../context.js';
import { hasAges, saveAges } from './entry-ages.js';

/**
 * Takes hookctl's first look at a scope's hooks. Call it before the first write of its settings, whose time then no
 * longer tells how old the hooks are.
 */
export async function noteEntries(scope: Scope): Promise<void> {
  if (hasAges(scope)) return;
  const context = await readContext(scope);
  toCache(() => saveAges(context));
}
