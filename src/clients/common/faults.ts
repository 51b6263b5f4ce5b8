// Turns zod's issues with a client's file into faults. In a field's schema, the error message is the fix.

import * as z from 'zod/mini';
import { isObject, type Json, type JsonObject, type KeyPath, startsWithPath, valueAt } from '../../support/json.js';
import { suggestion } from '../../support/suggest.js';
import type { Fault } from '../types/config.js';

/** What is wrong with a value, or with its field `key`. */
export interface Defect {
  key?: string;
  message: string;
  fix: string;
}

export const STRING = z.string('It must be a string.');
export const BOOLEAN = z.boolean('It must be true or false.');
export const OBJECT = z.object({}, 'It must be an object.');
export const MATCHER = z.string('Write one string, such as "Edit|Write".');
const REQUIRED = 'required';

export const NOT_A_MAP: Defect = { message: '"hooks" must be an object', fix: 'Write { "EVENT": [ … ] }.' };

export function fault(remove: KeyPath, loses: Fault['loses'], { key, message, fix }: Defect): Fault {
  return { path: key ? [...remove, key] : remove, remove, loses, message, fix };
}

export function unknownEventFaults({ hooks }: JsonObject, known: readonly string[]): Fault[] {
  return Object.keys(isObject(hooks) ? hooks : {})
    .filter((event) => !known.includes(event))
    .map((event) =>
      fault(['hooks', event], 'event', {
        message: `"${event}" is not an event of this client`,
        fix: suggestion(event, [...new Set(known)]),
      }),
    );
}

type Fields = Record<string, z.ZodMiniType>;

/** One hook of a group. Each `type` has the string fields in `required`, and may have those that `optional` gives. */
export function handlerSchema(required: Record<string, readonly string[]>, optional: (type: string) => Fields) {
  const types = Object.entries(required).map(([type, names]) =>
    z.object({
      type: z.literal(type),
      ...Object.fromEntries(names.map((name) => [name, z.string(REQUIRED)])),
      ...z.partial(z.object(optional(type))).shape,
    }),
  );
  return z.discriminatedUnion('type', types as [(typeof types)[number]], {
    error: ({ input }) => suggestion(String(valueAt(input as Json, ['type'])), Object.keys(required)),
  });
}

/** A check for a hook that the client parses and then skips, so that only that entry is lost. */
export const skipsHook = (defectOf: (handler: JsonObject) => Defect | false) =>
  z.superRefine<unknown>((handler, context) => {
    const skipped = isObject(handler) && defectOf(handler);
    if (skipped) context.addIssue({ code: 'custom', params: { skipped } });
  });

export const BLANK_COMMAND = skipsHook(
  ({ command }) =>
    typeof command === 'string' &&
    !command.trim() && { key: 'command', message: '"command" is empty', fix: 'Set it, or remove the hook.' },
);

function fieldDefect(owner: JsonObject, key: string, fix: string): Defect {
  if (fix === REQUIRED)
    return { key, message: `a ${owner.type} hook needs "${key}" as a string`, fix: `Set "${key}".` };
  if (owner[key] === undefined) return { message: 'this hook has no "type"', fix: 'Add "type": "command".' };
  return { key, message: `"${key}" is ${JSON.stringify(owner[key])}`, fix };
}

/** The parts of `EVENT: [{ matcher, hooks: [HANDLER] }]`. */
type Part = 'list' | 'group' | 'matcher' | 'handler';

function shapeDefect(part: Part, event: string): Defect {
  if (part === 'list') return { message: `${event} must be a list`, fix: 'Put its groups in [ ].' };
  if (part === 'handler')
    return { message: 'a hook must be an object', fix: 'Write { "type": "command", "command": … }.' };
  return {
    message: `this ${event} entry has no inner "hooks" list`,
    fix: 'Wrap it: { "matcher": …, "hooks": [ { "type": "command", "command": … } ] }.',
  };
}

function locate([group, field, index, key]: KeyPath): { part: Part; within: KeyPath; key?: string | number } {
  if (group === undefined) return { part: 'list', within: [] };
  if (index !== undefined) return { part: 'handler', within: [group, 'hooks', index], key };
  return field === 'matcher' ? { part: 'matcher', within: [group], key: field } : { part: 'group', within: [group] };
}

/**
 * The faults in one event's groups. Only the first fault of a group or a hook counts, and a group's fault hides those
 * of its hooks.
 */
export function groupFaults(
  event: string,
  groups: Json,
  schema: z.ZodMiniType,
  loses: (part: Part, value: Json | undefined) => Fault['loses'],
): Fault[] {
  const faults = (schema.safeParse(groups).error?.issues ?? []).map((issue) => {
    const { part, within, key } = locate(issue.path as KeyPath);
    const [remove, value] = [['hooks', event, ...within], valueAt(groups, within)];
    if (issue.code === 'custom' && issue.params) return fault(remove, 'entry', issue.params.skipped);
    const defect = key && isObject(value) ? fieldDefect(value, String(key), issue.message) : shapeDefect(part, event);
    return fault(remove, loses(part, value), defect);
  });
  const outermostFirst = faults.toSorted((a, b) => a.remove.length - b.remove.length);
  return faults.filter((each) => outermostFirst.find(({ remove }) => startsWithPath(each.remove, remove)) === each);
}
