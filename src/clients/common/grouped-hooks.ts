import type { PlacedRegistration, Registration } from '../../model/registration.js';
import {
  compact,
  isObject,
  type Json,
  type JsonObject,
  sameValue,
  toList,
  valueAt,
  withValue,
} from '../../support/json.js';
import type { HookFile, Splice } from '../types/hook-file.js';
import { repairGrouped } from './repair-grouped.js';

// The hook file of the clients that keep their hooks as `hooks: { EVENT: [{ matcher, hooks: [HANDLER] }] }`.

type Group = JsonObject & { hooks: Json[] };

const EMPTY_GROUP = { hooks: [] };

function isGroup(value: Json): value is Group {
  return (
    isObject(value) && Array.isArray(value.hooks) && (value.matcher === undefined || typeof value.matcher === 'string')
  );
}

function groupsOf(root: JsonObject, event: string): Json[] {
  const groups = isObject(root.hooks) ? root.hooks[event] : undefined;
  return Array.isArray(groups) ? groups : [];
}

/** A value that lacks its [ ] is kept as the list's first item. Gemini CLI reads it so, and runs it. */
const keptGroups = (root: JsonObject, event: string): Json[] => toList(valueAt(root, ['hooks', event]) ?? undefined);

function read(root: JsonObject): PlacedRegistration[] {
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

function withGroups(root: JsonObject, event: string, groups: Json[]): JsonObject {
  return withValue(root, ['hooks', event], groups.length > 0 ? groups : undefined);
}

const asGroup = ({ matcher, groupFields, handler }: Registration) =>
  compact({ matcher, ...groupFields, hooks: [handler] });

/**
 * Applies the edits to one group. A new entry joins the group only with the same matcher, in place of an entry or
 * between two.
 */
export function spliceGroup(
  group: Json,
  edits: readonly (Splice | undefined)[],
): { rest?: Json; sides: Registration[][] } {
  const sides: [Registration[], Registration[]] = [[], []];
  if (!isGroup(group) || !edits.some(Boolean)) return { rest: group, sides };
  const { matcher, hooks, ...fields } = group;
  const fits = (entry: Registration) =>
    (entry.matcher ?? '') === (matcher ?? '') && sameValue(entry.groupFields ?? {}, fields);
  const place = (entries: readonly Registration[], isInside: boolean, side: Registration[]) => {
    side.push(...entries.filter((entry) => !isInside || !fits(entry)));
    return isInside ? entries.filter(fits).map(({ handler }) => handler) : [];
  };
  const handlers = hooks.flatMap((handler, index) => {
    const { before = [], instead, after = [] } = edits[index] ?? {};
    return [
      ...place(before, index > 0, sides[0]),
      ...(instead ? place(instead, true, sides[1]) : [handler]),
      ...place(after, index < hooks.length - 1, sides[1]),
    ];
  });
  return { rest: handlers.length > 0 ? { ...group, hooks: handlers } : undefined, sides };
}

/** The edits of an event's entries, by the index of their group and then by their own. */
export function editsByGroup(
  entries: readonly PlacedRegistration[],
  edit: (entry: PlacedRegistration) => Splice | undefined,
) {
  const edits: (Splice | undefined)[][] = [];
  for (const entry of entries) {
    const [, , group, , index = 0] = entry.path;
    edits[Number(group)] ??= [];
    Object.assign(edits[Number(group)] ?? [], { [index]: edit(entry) });
  }
  return edits;
}

function splicedGroups(...[root, event, edit]: Parameters<HookFile['splice']>) {
  const edits = editsByGroup(
    read(root).filter((entry) => entry.event === event),
    edit,
  );
  const isEdited = edits.flat().some(Boolean);
  return isEdited ? groupsOf(root, event).map((group, index) => spliceGroup(group, edits[index] ?? [])) : undefined;
}

const splice: HookFile['splice'] = (root, event, edit) => {
  const groups = splicedGroups(root, event, edit)?.flatMap(({ rest, sides: [before = [], after = []] }) => [
    ...before.map(asGroup),
    ...toList(rest === undefined ? undefined : [rest]),
    ...after.map(asGroup),
  ]);
  return groups ? withGroups(root, event, groups) : root;
};

/** No group moves: new groups go at the end, and an emptied group stays while others follow it. */
const spliceInPlace: HookFile['splice'] = (root, event, edit) => {
  const spliced = splicedGroups(root, event, edit);
  if (!spliced) return root;
  const added: Json[] = [];
  const groups = spliced.map(({ rest, sides }) => {
    const others = sides.flat().map(asGroup);
    const group = rest === undefined ? (others.shift() ?? EMPTY_GROUP) : rest;
    added.push(...others);
    return group;
  });
  const end = groups.findLastIndex((group) => !sameValue(group, EMPTY_GROUP)) + 1;
  return withGroups(root, event, [...groups.slice(0, end), ...added]);
};

/** Neighbours with one matcher share a group. */
const append: HookFile['append'] = (root, event, added) => {
  const groups: Group[] = [];
  for (const group of added.map(asGroup) as Group[]) {
    const last = groups.at(-1);
    if (last && sameValue({ ...last, hooks: [] }, { ...group, hooks: [] })) last.hooks.push(...group.hooks);
    else groups.push(group);
  }
  return added.length > 0 ? withGroups(root, event, [...keptGroups(root, event), ...groups]) : root;
};

const fieldPath: HookFile['fieldPath'] = ({ path, handler, groupFields = {} }, field) => {
  const isOnGroup = handler[field] === undefined && (field === 'matcher' || field in groupFields);
  return [...(isOnGroup ? path.slice(0, -2) : path), field];
};

export const groupedHooks: HookFile = { read, splice, append, fieldPath, repair: repairGrouped };

/**
 * For a client that ties approvals to positions. Each new entry gets a group of its own, so that none moves another.
 */
export const fixedGroupedHooks: HookFile = {
  ...groupedHooks,
  splice: spliceInPlace,
  append: (root, event, added) =>
    added.length > 0 ? withGroups(root, event, [...keptGroups(root, event), ...added.map(asGroup)]) : root,
};
