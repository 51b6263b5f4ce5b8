// The ways in which a grouped hook file can be malformed. Each adapter says what they cost on its client.

import { isObject, type Json, type KeyPath } from '../../support/json.js';
import type { Fault } from '../types/config.js';
import { type Defect, type FieldRule, fieldDefect } from './handler-defects.js';

export const NOT_A_MAP: Defect = { message: '"hooks" must be an object', fix: 'Write { "EVENT": [ … ] }.' };

export const notAList = (event: string): Defect => ({
  message: `${event} must be a list`,
  fix: 'Put its groups in [ ].',
});

export function faultAt(remove: KeyPath, loses: Fault['loses'], defect: Defect | undefined): Fault[] {
  if (!defect) return [];
  const { key, message, fix } = defect;
  return [{ path: key ? [...remove, key] : remove, remove, loses, message, fix }];
}

export function listDefect(group: Json, event: string): Defect | undefined {
  if (isObject(group) && Array.isArray(group.hooks)) return undefined;
  return {
    message: `this ${event} entry has no inner "hooks" list`,
    fix: 'Wrap it: { "matcher": …, "hooks": [ { "type": "command", "command": … } ] }.',
  };
}

/** `isAbsent` tells the values, besides texts, that the client takes for no matcher. */
export function matcherDefect(group: Json, isAbsent?: (matcher: Json) => boolean): Defect | undefined {
  const matcher: FieldRule = {
    accepts: (value) => typeof value === 'string' || Boolean(isAbsent?.(value)),
    fix: 'Write one string, such as "Edit|Write".',
  };
  return isObject(group) ? fieldDefect(group, { matcher }) : undefined;
}

/** A client's checks. Each lists the faults of one value, of which only the first counts. */
export interface GroupChecks {
  group(group: Json, path: KeyPath): Fault[];
  handler(handler: Json, path: KeyPath): Fault[];
}

/** A group's own fault stands for those of its hooks, so that no two faults overlap. */
export function groupFaults(event: string, groups: readonly Json[], checks: GroupChecks): Fault[] {
  return groups.flatMap((group, index) => {
    const path = ['hooks', event, index];
    const [fault] = checks.group(group, path);
    if (fault) return fault;
    const handlers = isObject(group) && Array.isArray(group.hooks) ? group.hooks : [];
    return handlers.flatMap((handler, at) => checks.handler(handler, [...path, 'hooks', at]).slice(0, 1));
  });
}
