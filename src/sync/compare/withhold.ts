// The changes of one connection are written together, or not at all.

import type { Change } from '../../model/change.js';
import { groupBy } from '../../support/json.js';
import { someOf } from '../../support/text.js';

export function byConnection(changes: readonly Change[]): Map<string, Change[]> {
  const parts = changes.flatMap((change) => (change.connections ?? []).map((name) => ({ name, change })));
  return new Map([...groupBy(parts, ({ name }) => name)].map(([name, own]) => [name, own.map(({ change }) => change)]));
}

/** These changes, and all of a file's that share a connection with them, directly or through another. */
export function withWholeConnections(some: readonly Change[], all: readonly Change[]): Change[] {
  const [found, others] = [new Set(some), byConnection(all)];
  for (const { connections = [] } of found)
    for (const other of connections.flatMap((name) => others.get(name) ?? [])) found.add(other);
  return [...found];
}

export function withhold(some: readonly Change[], all: readonly Change[], reason: string): void {
  for (const change of withWholeConnections(some, all)) {
    change.kept = true;
    change.withheld ??= reason;
  }
}

export function withholdExposing(changes: readonly Change[]): void {
  for (const change of changes)
    if (change.exposes) withhold([change], changes, `${someOf(change.exposes, 2)} would then go to a new endpoint`);
}
