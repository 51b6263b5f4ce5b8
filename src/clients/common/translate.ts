import type { ClientId } from '../../model/clients.js';
import type { EventName } from '../../model/events.js';
import { rulesOf } from '../../model/events.js';
import { type HookInput, joined, mergeVerdicts, type Verdict } from '../../model/verdict.js';
import { compact, isObject, type Json, type JsonObject } from '../../support/json.js';
import type { Translation } from '../types/runtime.js';

// What the clients other than Claude Code share in translating its payloads and replies.

/** A Claude-shaped input, with the client's own payload beside it. */
export function canonicalInput(
  client: ClientId,
  event: EventName,
  payload: JsonObject,
  fields: JsonObject = {},
  outcome?: 'unknown',
): HookInput {
  return { ...payload, ...fields, hook_event_name: event, hookctl: compact({ client, original: payload, outcome }) };
}

/** The result of a tool call, in Claude Code's terms. */
export type CallResult = { response: Json; outcome?: 'unknown' } | { error: string };

export const shellResponse = (stdout: string): JsonObject => ({ stdout, stderr: '', interrupted: false });

/** Claude Code reports a failed call as an event of its own. */
export function afterCalls(
  client: ClientId,
  payload: JsonObject,
  calls: readonly object[],
  result: CallResult,
): Translation {
  if ('error' in result) {
    const event = 'PostToolUseFailure';
    const inputs = calls.map((call) => canonicalInput(client, event, payload, { ...call, error: result.error }));
    return { event, inputs: inputs.map(({ tool_response, ...input }) => input) };
  }
  const event = 'PostToolUse';
  return {
    event,
    inputs: calls.map((call) =>
      canonicalInput(client, event, payload, { ...call, tool_response: result.response }, result.outcome),
    ),
  };
}

export function resultText(result: Json | undefined): string {
  if (typeof result === 'string') return result;
  if (Array.isArray(result)) return result.map(resultText).join('\n');
  if (isObject(result) && typeof result.text === 'string') return result.text;
  if (isObject(result) && typeof result.stdout === 'string')
    return joined([result.stdout, resultText(result.stderr)]) ?? '';
  return result === undefined ? '' : JSON.stringify(result);
}

/** A reply reduced for a client that can only block, add context, end the turn and show a message. */
export interface Plain {
  block?: string;
  context?: string;
  halt?: string;
  messages: string[];
}

function plainBeforeTool(verdict: Verdict, title: string): Plain {
  const { decision, reasons = [], contexts, messages = [] } = verdict;
  if (decision === undefined || decision === 'allow') return { context: joined(contexts, '\n\n'), messages };
  const why =
    decision === 'deny'
      ? []
      : [`A hook wants the user's approval for this call, and ${title} cannot ask for it. Ask the user to do it.`];
  return { block: joined([...reasons, ...why, ...(contexts ?? [])]), messages };
}

function plainAfterTool({
  decision,
  reasons = [],
  contexts = [],
  messages = [],
  updatedOutput,
  replacesResult,
}: Verdict): Plain {
  const blocked = decision === 'deny' ? reasons : [];
  if (replacesResult) return { block: joined([...blocked, ...contexts]), messages };
  if (updatedOutput === undefined) return { context: joined([...blocked, ...contexts], '\n\n'), messages };
  // Only a block can replace a result, and the model must not take that for a failure and repeat the call.
  const result = `The call succeeded. Its result, as rewritten by a hook:\n${resultText(updatedOutput)}`;
  return { block: joined([result, ...blocked, ...contexts], '\n\n'), messages };
}

function plainOtherwise(event: EventName, verdict: Verdict, title: string): Plain {
  const { decision, reasons = [], contexts = [], messages = [] } = verdict;
  const { loops, context } = rulesOf(event);
  const blocked = decision === 'deny' ? reasons : [];
  // On a Stop, context makes Claude Code's model go on, as a block does.
  if (loops) return { block: verdict.halt ? undefined : joined([...blocked, ...contexts]), messages };
  if (event === 'UserPromptSubmit') return { block: joined(blocked), context: joined(contexts, '\n\n'), messages };
  if (context) return { context: joined(contexts, '\n\n'), messages };
  const lost = joined([...blocked, ...contexts]);
  return {
    messages: lost
      ? [...messages, `hookctl: ${title} takes no decision or text on ${event}. A hook said: ${lost}`]
      : messages,
  };
}

/** Converts a verdict for such a client. Whatever cannot be converted becomes a denial or a message to the user. */
export function toPlain(event: EventName, verdict: Verdict, title: string): Plain {
  const halt = verdict.halt && (joined(verdict.halt) ?? 'A hook ended the turn.');
  if (event === 'PreToolUse') return { ...plainBeforeTool(verdict, title), halt };
  if (event === 'PostToolUse' || event === 'PostToolUseFailure') return { ...plainAfterTool(verdict), halt };
  return { ...plainOtherwise(event, verdict, title), halt };
}

export function withDenial(verdict: Verdict, reason: string): Verdict {
  return mergeVerdicts([verdict, { decision: 'deny', reasons: [reason] }]);
}

export function printReply(fields: Record<string, Json | undefined>): string {
  const reply = compact(fields);
  return Object.keys(reply).length > 0 ? JSON.stringify(reply) : '';
}

/** The canonical tool that one of a client's tools stands for. */
export interface Counterpart {
  name: string;
  /** The canonical name of each input field that the client names differently. */
  fields?: Record<string, string>;
}

function renamed(input: JsonObject, names: (readonly [from: string, to: string])[]): JsonObject {
  const table = new Map(names);
  return Object.fromEntries(Object.entries(input).map(([key, value]) => [table.get(key) ?? key, value]));
}

export const toCanonicalFields = (input: Json | undefined, { fields = {} }: Counterpart) =>
  renamed(isObject(input) ? input : {}, Object.entries(fields));

export const toClientFields = (input: JsonObject, { fields = {} }: Counterpart) =>
  renamed(
    input,
    Object.entries(fields).map(([own, canonical]) => [canonical, own]),
  );

const KEY_FIELDS: Readonly<Record<string, string>> = {
  Bash: 'command',
  Read: 'file_path',
  Write: 'file_path',
  Edit: 'file_path',
};

/** For a client whose payloads have not been measured. An input in another shape makes the tool one that no gate names. */
export function callOf(tool: Counterpart, input: Json | undefined, ownName: string) {
  const tool_input = toCanonicalFields(input, tool);
  const isFamiliar =
    !Object.hasOwn(KEY_FIELDS, tool.name) || typeof tool_input[KEY_FIELDS[tool.name] ?? ''] === 'string';
  return { tool_name: isFamiliar ? tool.name : `unfamiliar:${ownName.toLowerCase()}`, tool_input };
}
