// Codex parses a file into fixed types, so one value of another type makes it discard the whole file. If that file is
// config.toml, Codex does not start.

import * as z from 'zod/mini';
import { isObject, type Json, type JsonObject, sameValue } from '../../support/json.js';
import { suggestion } from '../../support/suggest.js';
import {
  BLANK_COMMAND,
  BOOLEAN,
  fault,
  groupFaults,
  handlerSchema,
  MATCHER,
  NOT_A_MAP,
  OBJECT,
  STRING,
  skipsHook,
  unknownEventFaults,
} from '../common/faults.js';
import type { Fault } from '../types/config.js';
import { CODEX_EVENTS } from './entries.js';

/** hookctl registers no entry on these events, since each would need a new approval. Their hooks are not imported. */
export const MODEL_EVENTS = ['PreModelRequest', 'PostModelRequest'];
const EVENTS = [...Object.values(CODEX_EVENTS), ...MODEL_EVENTS];
const TOP_KEYS = ['description', 'hooks'];

const unsigned = (fix: string) =>
  z.nullable(z.custom((value) => Number.isInteger(value) && Number(value) >= 0 && Number(value) < 2 ** 64, fix));
const TEXT = z.nullable(STRING);
const COMMAND_FIELDS = {
  async: BOOLEAN,
  commandWindows: TEXT,
  command_windows: TEXT,
  additionalContextLimit: unsigned('It must be a whole number.'),
  onFailure: z.nullable(z.enum(['continue', 'block'], 'Write "continue" or "block".')),
};
const HANDLER = handlerSchema({ command: ['command'], mcp_tool: ['server', 'tool'] }, (type) => ({
  timeout: unsigned('Write seconds as a whole number, such as 30.'),
  statusMessage: TEXT,
  ...(type === 'command' ? COMMAND_FIELDS : { input: z.nullable(OBJECT) }),
})).check(BLANK_COMMAND);
/** Codex knows these two types, and skips such a hook without reading its fields. */
const SKIPPED_TYPE = skipsHook(
  ({ type }) =>
    (type === 'prompt' || type === 'agent') && {
      message: `Codex runs no hook of type "${type}"`,
      fix: 'Use "type": "command".',
    },
);
const GROUPS = z.array(
  z.object({ matcher: z.nullish(MATCHER), hooks: z.array(z.pipe(z.unknown().check(SKIPPED_TYPE), HANDLER)) }),
);

/** Codex reads a group without "hooks" as an empty one, whatever else is in it. */
const isReadAsEmpty = (group?: Json) => (isObject(group) ? group.hooks === undefined : sameValue(group, []));

function hookFaults({ hooks }: JsonObject): Fault[] {
  if (hooks === undefined || sameValue(hooks, [])) return [];
  if (!isObject(hooks)) return [fault(['hooks'], 'file', NOT_A_MAP)];
  return Object.entries(hooks)
    .filter(([event]) => EVENTS.includes(event))
    .flatMap(([event, groups]) =>
      groupFaults(event, groups, GROUPS, (part, value) =>
        part === 'group' && isReadAsEmpty(value) ? 'entry' : 'file',
      ),
    );
}

function topFaults(value: JsonObject): Fault[] {
  const unknown = Object.keys(value).filter((key) => !TOP_KEYS.includes(key));
  const message = `"description" is ${JSON.stringify(value.description)}`;
  const { issues = [] } = TEXT.safeParse(value.description ?? null).error ?? {};
  return [
    ...unknown.map((key) =>
      fault([key], 'file', { message: `Codex does not allow "${key}" here`, fix: suggestion(key, TOP_KEYS) }),
    ),
    ...issues.map((issue) => fault(['description'], 'file', { message, fix: issue.message })),
  ];
}

export const codexFaults = (value: JsonObject, file: string): Fault[] => [
  ...(file.endsWith('.json') ? topFaults(value) : []),
  ...hookFaults(value),
  ...unknownEventFaults(value, [...EVENTS, 'state']),
];
