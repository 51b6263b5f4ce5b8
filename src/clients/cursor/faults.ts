// What Cursor refuses in a hooks.json. It checks the file as a whole, so one bad entry stops all of its hooks.

import * as z from 'zod/mini';
import { isObject, type Json, type JsonObject, type KeyPath, valueAt } from '../../support/json.js';
import { basename } from '../../support/path.js';
import { BOOLEAN, type Defect, fault, MATCHER, NOT_A_MAP, unknownEventFaults } from '../common/faults.js';
import { flatHooks } from '../common/flat-hooks.js';
import type { Fault } from '../types/config.js';
import type { HookFile } from '../types/hook-file.js';
import { matcherProblem } from './matcher.js';
import { CURSOR_EVENTS } from './payload.js';

const EVENTS = Object.values(CURSOR_EVENTS);
const SECONDS = 'Write seconds above 0, without quotes.';
const LOOPS = 'Write a whole number above 0, or null.';

/** Each error message is the fix. */
const FIELDS = z.partial(
  z.object({
    type: z.enum(['command', 'prompt'], 'Write "command" or "prompt".'),
    matcher: MATCHER.check(z.refine((text) => !matcherProblem(text), 'Write a valid regex.')),
    timeout: z.number(SECONDS).check(z.positive(SECONDS)),
    loop_limit: z.nullable(z.int(LOOPS).check(z.positive(LOOPS))),
    failClosed: BOOLEAN,
  }),
);

export const KNOWN_FIELDS = [...Object.keys(FIELDS.shape), 'command', 'prompt', 'model'];

function entryDefect(item: Json): Defect | undefined {
  if (!isObject(item)) return { message: 'a hook must be an object', fix: 'Write { "command": "…" }.' };
  const [issue] = FIELDS.safeParse(item).error?.issues ?? [];
  const key = issue ? String(issue.path[0]) : item.type === 'prompt' ? 'prompt' : 'command';
  if (issue) return { key, message: `"${key}" is ${JSON.stringify(item[key])}`, fix: issue.message };
  if (typeof item[key] === 'string') return undefined;
  return 'hooks' in item
    ? { message: "this is a group, as in Claude Code's settings", fix: 'List each hook by itself, with its "matcher".' }
    : { message: `this hook has no "${key}" as a string`, fix: `Set "${key}".` };
}

function eventFaults(items: Json, path: KeyPath): Fault[] {
  if (!Array.isArray(items)) return [fault(path, 'file', { message: 'this must be a list', fix: 'Put it in [ ].' })];
  return items.flatMap((item, index) => {
    const defect = entryDefect(item);
    return defect ? fault([...path, index], 'file', defect) : [];
  });
}

export function cursorFaults(value: JsonObject, file: string): Fault[] {
  // These rules are neither for its CLI's settings nor for Claude Code's, which it reads in that client's shape.
  if (/^(cli|settings)/.test(basename(file))) return [];
  const { version, hooks } = value;
  const misplaced = Object.keys(value)
    .filter((key) => EVENTS.includes(key))
    .map((key) => fault([key], 'event', { message: `"${key}" is not under "hooks"`, fix: 'Move it into "hooks".' }));
  if (hooks === undefined) return misplaced;
  if (!isObject(hooks)) return [fault(['hooks'], 'file', NOT_A_MAP)];
  const hasVersion = Number.isInteger(version) && Number(version) > 0;
  const message = version === undefined ? '"version" is missing' : `"version" is ${JSON.stringify(version)}`;
  // An event may be newer than hookctl, so it is never treated as a fault that must be taken out of the file.
  const unknown = unknownEventFaults(value, EVENTS).map((each) => {
    const own = CURSOR_EVENTS[String(each.path[1])];
    return { ...each, fix: `${own ? `Write "${own}".` : each.fix} Until then, Cursor may refuse the whole file.` };
  });
  return [
    ...(hasVersion ? [] : [fault(['version'], 'file', { message, fix: 'Write "version": 1.' })]),
    ...misplaced,
    ...Object.entries(hooks).flatMap(([key, items]) =>
      EVENTS.includes(key) ? eventFaults(items, ['hooks', key]) : [],
    ),
    ...unknown,
  ];
}

const repair: HookFile['repair'] = (root, { remove }) => {
  if (remove[0] === 'version') return { value: 1, summary: 'Set "version" to 1' };
  const item = valueAt(root, remove);
  if (isObject(item) && remove.length === 2) return { value: [item], summary: 'Put the hook in a list' };
  if (typeof item === 'string' && remove.length === 3) return { value: { command: item }, summary: 'Made it a hook' };
  const { hooks, ...shared }: JsonObject = isObject(item) ? item : {};
  const [only, ...others] = Array.isArray(hooks) ? hooks : [];
  if (!isObject(only) || others.length > 0) return undefined;
  return { value: { ...only, ...shared }, summary: 'Took the hook out of its group' };
};

export const cursorHooks: HookFile = { ...flatHooks(), repair };
