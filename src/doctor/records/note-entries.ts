import { RECORDING_CLIENTS } from '../../clients/hook-records.js';
import type { Scope } from '../../model/plan.js';
import { sessionsOf, toCache } from '../../records/tallies.js';
import { readContext } from '../context.js';
import { saveAges } from './entry-ages.js';

/** Call before hookctl first writes a scope's settings, whose time then no longer tells how old their hooks are. */
export async function noteEntries(scope: Scope): Promise<void> {
  if (sessionsOf(RECORDING_CLIENTS, scope).length === 0) return;
  const context = await readContext(scope);
  toCache(() => saveAges(context));
}
