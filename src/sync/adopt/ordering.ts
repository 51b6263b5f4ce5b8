// What `init --ordered` changes. The hooks of tool events stay as they are, since a chain would slow every call.

import { asEvent, isToolEvent } from '../../model/events.js';
import type { HookSpec } from '../../model/hook-spec.js';
import { groupBy, sameValue, toList } from '../../support/json.js';
import type { ClientImport } from './import.js';

const isOnTool = ({ on }: HookSpec) => toList(on).map(asEvent).some(isToolEvent);

export function inOrder(spec: HookSpec): HookSpec {
  const { parallel, standalone, ...ordered } = spec;
  // Such hooks were kept out of chains only because the client has been running them in order.
  const isSequential = spec.dialect && (standalone === true || sameValue(standalone, { sequential: true }));
  return !isOnTool(spec) && (parallel || isSequential) ? ordered : spec;
}

export function racingEvents(imports: readonly ClientImport[]): string[] {
  const events = imports.flatMap(({ hooks }) => {
    const together = hooks.map(({ spec }) => spec).filter((spec) => spec.parallel && !isOnTool(spec));
    return [...groupBy(together, ({ on }) => String(on))].flatMap(([event, specs]) => (specs.length > 1 ? event : []));
  });
  return [...new Set(events)];
}
