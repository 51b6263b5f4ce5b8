import { canonical, compact, isObject, type Json, type JsonObject, withValue } from '../support/json.js';

// Every client keeps its hooks as `hooks: { EVENT: [{ matcher, hooks: [HANDLER] }] }`.

/** One handler of one group. `event` is the client's own name. */
export interface Registration {
  event: string;
  matcher?: string;
  handler: JsonObject;
  /** The group's keys other than `matcher` and `hooks`. */
  groupFields?: JsonObject;
}

export interface PlacedRegistration extends Registration {
  path: ['hooks', string, number, 'hooks', number];
}

type Group = JsonObject & { hooks: Json[] };

function isGroup(value: Json): value is Group {
  return (
    isObject(value) && Array.isArray(value.hooks) && (value.matcher === undefined || typeof value.matcher === 'string')
  );
}

function groupsOf(root: JsonObject, event: string): Json[] {
  const groups = isObject(root.hooks) ? root.hooks[event] : undefined;
  return Array.isArray(groups) ? groups : [];
}

/** The handlers that sit in well-formed groups, in file order. */
export function readRegistrations(root: JsonObject): PlacedRegistration[] {
  return Object.keys(isObject(root.hooks) ? root.hooks : {}).flatMap((event) =>
    groupsOf(root, event).flatMap((group, groupIndex) => {
      if (!isGroup(group)) return [];
      const { hooks, matcher, ...groupFields } = group;
      return hooks.flatMap((handler, index): PlacedRegistration[] => {
        if (!isObject(handler)) return [];
        return [
          {
            event,
            matcher: matcher as string | undefined,
            handler,
            groupFields,
            path: ['hooks', event, groupIndex, 'hooks', index],
          },
        ];
      });
    }),
  );
}

/** Clients strip marker keys, so hookctl's entries are known by their command. */
export function callsHookctl({ handler: { command } }: Registration): boolean {
  return typeof command === 'string' && /^sh .*hookctl\/run" (claude|codex|gemini) /.test(command);
}

/** Equal for two entries that the client would treat alike. */
export function entryKey({ event, matcher, handler }: Registration): string {
  return canonical([event, matcher || null, handler]);
}

export function toGroup({ matcher, handler }: Registration): JsonObject {
  return compact({ matcher, hooks: [handler] });
}

/**
 * Takes some of an event's handlers out, and puts new groups where the first emptied group was, or
 * else at the end. Other groups keep their places: Codex ties approvals to positions.
 */
export function replaceEntries(
  root: JsonObject,
  event: string,
  removes: (entry: Registration) => boolean,
  added: readonly Json[] = [],
): JsonObject {
  const removed = readRegistrations(root).filter((entry) => entry.event === event && removes(entry));
  if (removed.length === 0 && added.length === 0) return root;
  const waiting = [...added];
  const groups: Json[] = [];
  let vacancy: number | undefined;
  for (const [groupIndex, group] of groupsOf(root, event).entries()) {
    const gone = removed.filter(({ path }) => path[2] === groupIndex).map(({ path }) => path[4]);
    if (gone.length === 0 || !isGroup(group)) groups.push(group);
    else if (gone.length < group.hooks.length)
      groups.push({ ...group, hooks: group.hooks.filter((_, at) => !gone.includes(at)) });
    else vacancy = groups.push(...waiting.splice(0, 1));
  }
  groups.splice(vacancy ?? groups.length, 0, ...waiting);
  return withValue(root, ['hooks', event], groups.length > 0 ? groups : undefined);
}
