// The slips in a grouped hook file whose meaning is plain. `init` imports what they meant, and `doctor --fix` writes it.

import type { Json, JsonObject } from '../../support/json.js';
import { compact, isObject, valueAt } from '../../support/json.js';
import type { Fault } from '../types/config.js';
import type { Mend } from '../types/hook-file.js';

const GROUP_DEPTH = 3;
const HANDLER_DEPTH = 5;

function mendHandler(handler: JsonObject): Mend | undefined {
  const { type, command, timeout } = handler;
  const lacksType = type === undefined && typeof command === 'string';
  const isQuoted = typeof timeout === 'string' && Number(timeout) > 0 && Number.isFinite(Number(timeout));
  if (!lacksType && !isQuoted) return undefined;
  return {
    value: { ...(lacksType && { type: 'command' }), ...handler, ...(isQuoted && { timeout: Number(timeout) }) },
    summary: lacksType ? 'added "type"' : 'wrote a timeout as a number',
  };
}

/** Null stands for a matcher that cannot be read. */
function matcherText(matcher: Json | undefined): string | undefined | null {
  if (matcher === undefined || matcher === null) return undefined;
  if (typeof matcher === 'string') return matcher;
  const isList = Array.isArray(matcher) && matcher.length > 0 && matcher.every((name) => typeof name === 'string');
  return isList ? matcher.join('|') : null;
}

function mendGroup(group: JsonObject): Mend | undefined {
  const { matcher: written, hooks, ...rest } = group;
  const matcher = matcherText(written);
  const mended = (handler: Json) => (isObject(handler) && mendHandler(handler)?.value) || handler;
  if (matcher === null) return undefined;
  if (hooks === undefined && (typeof rest.command === 'string' || typeof rest.type === 'string'))
    return { value: compact({ matcher, hooks: [mended(rest)] }), summary: 'wrapped a hook in its group' };
  if (!Array.isArray(hooks) || matcher === written) return undefined;
  return { value: compact({ ...group, matcher, hooks: hooks.map(mended) }), summary: 'wrote a matcher as one string' };
}

export function mendGrouped(root: JsonObject, { remove }: Fault): Mend | undefined {
  const value = valueAt(root, remove);
  if (remove[0] !== 'hooks' || !isObject(value)) return undefined;
  if (remove.length === HANDLER_DEPTH) return mendHandler(value);
  return remove.length === GROUP_DEPTH ? mendGroup(value) : undefined;
}
