import type { EventName } from '../model/events.js';
import type { Fail } from '../support/errors.js';

export interface Orderable {
  id: string;
  /** The ids that must come earlier. Ids that are not in the chain are ignored. */
  after: readonly string[];
  /** Without a constraint, lower ranks come first, and equal ones keep their file order. */
  rank: number;
  parallel: boolean;
}

/**
 * Orders a chain. A hook keeps its place unless it must wait for another, and then follows as soon
 * as it can. Each gets a batch number: neighbours that may start together share one.
 */
export function orderChain<T extends Orderable>(
  items: readonly T[],
  event: EventName,
  fail: Fail,
): (T & { batch: number })[] {
  const waiting = new Map(items.toSorted((a, b) => a.rank - b.rank).map((item) => [item.id, item]));
  const ordered: (T & { batch: number })[] = [];
  let together: T[] = [];
  let batch = -1;
  while (waiting.size > 0) {
    const next = [...waiting.values()].find(({ after }) => !after.some((id) => waiting.has(id)));
    if (!next) return failOnCycle(waiting, event, fail);
    waiting.delete(next.id);
    const joins = (other: T) => other.parallel && other.rank === next.rank && !next.after.includes(other.id);
    if (!next.parallel || together.length === 0 || !together.every(joins)) {
      together = [];
      batch += 1;
    }
    together.push(next);
    ordered.push({ ...next, batch });
  }
  return ordered;
}

function failOnCycle(waiting: ReadonlyMap<string, Orderable>, event: EventName, fail: Fail): never {
  const trail: string[] = [];
  let [id = ''] = waiting.keys();
  while (!trail.includes(id)) {
    trail.push(id);
    id = waiting.get(id)?.after.find((earlier) => waiting.has(earlier)) ?? id;
  }
  const cycle = [...trail.slice(trail.indexOf(id)), id].join(' after ');
  return fail(['hooks', id, 'after'], `the order of ${event} has a cycle: ${cycle}. Remove one "before" or "after".`);
}
