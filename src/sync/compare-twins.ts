import { type Registration, toGroup } from '../clients/registry.js';
import type { DesiredData } from '../plan/desired.js';
import { compareHooks } from './compare-hooks.js';

/** Whether the baseline runs this entry's hook already, so that the entry would make it run twice. */
export function isTwinOf(entry: Registration, desired: DesiredData): boolean {
  const alone = { hooks: { [entry.event]: [toGroup(entry)] } };
  const changes = compareHooks(desired, alone, undefined, []);
  return !changes.some(({ target, pinned }) => target.type === 'hook' && !pinned);
}
