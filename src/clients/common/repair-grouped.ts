// Corrects the unambiguous mistakes in a grouped hook file. `init` imports the corrected hooks, and `doctor --fix`
// writes them.

import type { Json, JsonObject } from '../../support/json.js';
import { compact, isObject, valueAt } from '../../support/json.js';
import type { Fault } from '../types/config.js';
import type { Correction } from '../types/hook-file.js';

const GROUP_DEPTH = 3;
const HANDLER_DEPTH = 5;

const summaryOf = (...changes: (string | false | undefined)[]) => [...new Set(changes.filter(Boolean))].join(', ');

function repairHandler(handler: JsonObject): Correction | undefined {
  const { type, command, timeout } = handler;
  const lacksType = type === undefined && typeof command === 'string';
  const isQuoted = typeof timeout === 'string' && Number(timeout) > 0 && Number.isFinite(Number(timeout));
  if (!lacksType && !isQuoted) return undefined;
  return {
    value: { ...(lacksType && { type: 'command' }), ...handler, ...(isQuoted && { timeout: Number(timeout) }) },
    summary: summaryOf(lacksType && 'added "type"', isQuoted && 'wrote a timeout as a number'),
  };
}

/** Null stands for a matcher that cannot be read. */
function matcherText(matcher: Json | undefined): string | undefined | null {
  if (matcher === undefined || matcher === null) return undefined;
  if (typeof matcher === 'string') return matcher;
  const isList = Array.isArray(matcher) && matcher.length > 0 && matcher.every((name) => typeof name === 'string');
  return isList ? matcher.join('|') : null;
}

function repairGroup(group: JsonObject): Correction | undefined {
  const { matcher: written, hooks, ...rest } = group;
  const matcher = matcherText(written);
  const isUngrouped = hooks === undefined && (typeof rest.command === 'string' || typeof rest.type === 'string');
  const handlers = isUngrouped ? [rest] : hooks;
  if (matcher === null || !Array.isArray(handlers) || (!isUngrouped && matcher === written)) return undefined;
  const repairs = handlers.map((handler) => (isObject(handler) ? repairHandler(handler) : undefined));
  return {
    value: compact({
      ...(!isUngrouped && group),
      matcher,
      hooks: handlers.map((handler, at) => repairs[at]?.value ?? handler),
    }),
    summary: summaryOf(
      isUngrouped && 'wrapped a hook in its group',
      matcher !== written && (matcher === undefined ? 'removed a matcher of null' : 'wrote a matcher as one string'),
      ...repairs.map((repair) => repair?.summary),
    ),
  };
}

export function repairGrouped(root: JsonObject, { remove }: Fault): Correction | undefined {
  const value = valueAt(root, remove);
  if (remove[0] !== 'hooks' || !isObject(value)) return undefined;
  if (remove.length === HANDLER_DEPTH) return repairHandler(value);
  return remove.length === GROUP_DEPTH ? repairGroup(value) : undefined;
}
