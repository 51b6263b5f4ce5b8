import type { PlacedRegistration } from '../../model/registration.js';
import {
  compact,
  groupBy,
  isObject,
  type Json,
  type JsonObject,
  toList,
  valueAt,
  withValue,
} from '../../support/json.js';
import type { HookFile } from '../types/hook-file.js';
import { mendGrouped } from './mend-grouped.js';

// The hook file of the clients that keep their hooks as `hooks: { EVENT: [{ matcher, hooks: [HANDLER] }] }`.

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

/** New groups go where emptied ones were, or else at the end. Others keep their places: Codex ties approvals to those. */
const replace: HookFile['replace'] = (root, event, removes, added = []) => {
  const removed = read(root).filter((entry) => entry.event === event && removes(entry));
  if (removed.length === 0 && added.length === 0) return root;
  const waiting: Json[] = added.map(({ matcher, handler }) => compact({ matcher, hooks: [handler] }));
  const byGroup = groupBy(removed, ({ path }) => path[2]);
  const groups: Json[] = [];
  let lastVacancy: number | undefined;
  for (const [groupIndex, group] of keptGroups(root, event).entries()) {
    const gone = new Set(byGroup.get(groupIndex)?.map(({ path }) => path[4]));
    if (gone.size === 0 || !isGroup(group)) groups.push(group);
    else if (gone.size < group.hooks.length)
      groups.push({ ...group, hooks: group.hooks.filter((_, at) => !gone.has(at)) });
    else {
      const next = waiting.shift();
      if (next) groups.push(next);
      lastVacancy = groups.length;
    }
  }
  return withGroups(root, event, groups.toSpliced(lastVacancy ?? groups.length, 0, ...waiting));
};

/** Neighbours with one matcher share a group. */
const append: HookFile['append'] = (root, event, added) => {
  const groups: { matcher?: string; hooks: JsonObject[] }[] = [];
  for (const { matcher, handler } of added) {
    const last = groups.at(-1);
    if (last && last.matcher === matcher) last.hooks.push(handler);
    else groups.push({ matcher, hooks: [handler] });
  }
  return added.length > 0 ? withGroups(root, event, [...keptGroups(root, event), ...groups.map(compact)]) : root;
};

const fieldPath: HookFile['fieldPath'] = ({ path, handler, groupFields = {} }, field) => {
  const isOnGroup = handler[field] === undefined && (field === 'matcher' || field in groupFields);
  return [...(isOnGroup ? path.slice(0, -2) : path), field];
};

export const groupedHooks: HookFile = { read, replace, append, fieldPath, mend: mendGrouped };
