import { CLIENTS, KNOWN_EVENTS } from '../../clients/index.js';
import type { Fault } from '../../clients/types/config.js';
import type { Json } from '../../support/json.js';
import { memoised } from '../context.js';
import { jsonRepair, type Repair } from '../fix.js';
import type { LoadedClientFile } from '../hooks.js';

export interface FileFault {
  source: LoadedClientFile;
  fault: Fault;
  repair: Repair | undefined;
}

function faultsOf(source: LoadedClientFile): FileFault[] {
  const { value, path: file, client, plugin } = source;
  if (!value) return [];
  const config = CLIENTS[client];
  // A plugin's file is read for its hooks alone.
  const counts = ({ path: [key] }: Fault) => !plugin || key === 'hooks' || KNOWN_EVENTS.includes(String(key));
  const isForOther = ({ path: [, event, group], loses }: Fault) =>
    loses === 'event' &&
    group === undefined &&
    source.sharedWith?.some((other) => Object.values(CLIENTS[other].events).includes(String(event)));
  return config
    .faults(value, file)
    .filter((fault) => counts(fault) && !isForOther(fault))
    .map((fault) => {
      const fixed = config.hookFile.repair?.(value, fault);
      return { source, fault, repair: fixed && jsonRepair(source, fault.remove, fixed.value, fixed.summary) };
    });
}

/** The malformed values that make a client discard a file, or a part of one. */
export const fileFaults = memoised(({ files }) => files.flatMap(faultsOf));

/** The commands at any depth of a value that is malformed or misplaced, which an adapter therefore cannot read. */
export function commandsIn(value: Json | undefined): string[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, part]) =>
    key === 'command' && typeof part === 'string' ? part : commandsIn(part),
  );
}
