import { textField } from '../../model/verdict.js';
import { compact, isObject, type JsonObject } from '../../support/json.js';
import type { ClientLaunch } from '../common/launch.js';
import { eventOf } from './payload.js';
import { ownNames } from './tools.js';

/** These fields are spelt the same under both names of an event. */
const UNCHANGED = ['stop_hook_active', 'notification_type'];

function inCamelCase(fields: JsonObject): JsonObject {
  const camel = (key: string) =>
    UNCHANGED.includes(key) ? key : key.replace(/_(\w)/g, (_text, letter: string) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [camel(key), value]));
}

export const copilotLaunch: ClientLaunch = {
  payloadFor(entryEvent, payload) {
    if (eventOf(entryEvent) === entryEvent) return undefined;
    const { hook_event_name, timestamp, tool_name, tool_input, tool_result, ...others } = payload;
    const tool = textField(payload, 'tool_name');
    return compact({
      timestamp: Date.parse(String(timestamp)),
      toolName: tool && (ownNames(tool)[0] ?? tool),
      toolArgs: tool_input,
      toolResult: isObject(tool_result) ? inCamelCase(tool_result) : undefined,
      ...inCamelCase(others),
    });
  },
};
