// The dispatcher's side of the hooks module: how the module announces itself, and what result it accepts.

import { type EventName, rulesOf } from '../../model/events.js';
import type { Scope } from '../../model/plan.js';
import { joined, textField, type Verdict } from '../../model/verdict.js';
import { variable } from '../../support/environment.js';
import { compact, isObject, type JsonObject, toList, tryParseJson, valueAt } from '../../support/json.js';
import { join } from '../../support/path.js';
import { canonicalReply } from '../canonical/reply.js';
import type { HooksModule, ModuleReport } from '../types/runtime.js';

/** The module sets this variable before each event that it wraps, and as plugins load if it has any to turn off. */
export const moduleVariable = (scope: Scope) => `HOOKCTL_${scope.kind.toUpperCase()}_MODULE`;

/** The user's plugin would shadow a project's of the same name. */
export const repairPluginName = (scope: Scope) => `hookctl-${scope.kind}`;

export const MODULE_NAME = 'register.js';

export const moduleFile = (configDir: string, scope: Scope) =>
  join(configDir, 'skills', repairPluginName(scope), 'hooks', MODULE_NAME);

/** The variable outlives a module that is unloaded, so it counts only for as long as a hook may take to start. */
const FRESH_MS = 10_000;

/** The fields of a hook's reply that a module's result has under the same name. */
const CARRIED_FIELDS = [
  'sessionTitle',
  'suppressOriginalPrompt',
  'initialUserMessage',
  'watchPaths',
  'reloadSkills',
  'updatedInput',
  'updatedToolOutput',
  'updatedMCPToolOutput',
  'decision',
];
/** The fields that are carried in another form, or that only change how a command's output is shown. */
const KNOWN_FIELDS = [
  ...CARRIED_FIELDS,
  ...'continue stopReason reason systemMessage suppressOutput hookSpecificOutput hookEventName'.split(' '),
  ...'additionalContext permissionDecision permissionDecisionReason'.split(' '),
];

function report(scope: Scope): ModuleReport | undefined {
  const said = tryParseJson(variable(moduleVariable(scope)) ?? '');
  // A client that the agent starts inherits the variable.
  if (!isObject(said) || said.pid !== variable('CLAUDE_PID')) return undefined;
  const off = toList(said.off).map(String);
  if (!said.events) return { events: [], off, isOnlyLoaded: true };
  return Date.now() - Number(said.time) > FRESH_MS ? undefined : { events: toList(said.events).map(String), off };
}

const refusalOf = (result: JsonObject) => textField(result, 'block') ?? textField(result, 'deny');
const refuses = (result: JsonObject) =>
  refusalOf(result) !== undefined || valueAt(result, ['decision', 'behavior']) === 'deny';

function isBlocked(event: EventName, result: JsonObject): boolean {
  if (!rulesOf(event).loops) return refuses(result);
  return !result.preventContinuation && (refuses(result) || toList(result.additionalContext).length > 0);
}

/** A tool call's one decision: the stricter of the other hooks' and the cleanup's. */
function permission({ ask, allow }: JsonObject, { decision, reasons }: Verdict): JsonObject {
  const reason = joined(reasons) ?? '';
  if (decision === 'deny' || decision === 'defer') return { deny: reason };
  if (decision === 'ask' && ask === undefined) return { ask: reason };
  return ask === undefined ? compact({ allow: allow ?? (decision === 'allow' || undefined) }) : { ask };
}

function merge(event: EventName, result: JsonObject, verdict: Verdict): ReturnType<HooksModule['merge']> {
  const { context, blocks, plain } = rulesOf(event);
  const reply = tryParseJson(canonicalReply(event, { ...verdict, contexts: [] }));
  const specific = valueAt(reply, ['hookSpecificOutput']);
  const fields = isObject(specific) ? specific : {};
  const reason = verdict.decision === 'deny' && blocks ? joined(verdict.reasons) : undefined;
  // The result has only the last hook's block. The client keeps the earlier ones only if the result's block is
  // unchanged.
  const addsReason = reason && refuses(result) && context;
  const contexts = context ? [...(verdict.contexts ?? []), ...(addsReason ? [reason] : [])] : [];
  const carried = Object.entries(fields)
    .filter(([name]) => CARRIED_FIELDS.includes(name) && !(name === 'decision' && refuses(result)))
    .map(([name, value]) => [name, name === 'watchPaths' ? [...toList(result[name]), ...toList(value)] : value]);
  const decidesCall = event === 'PreToolUse' && verdict.decision && !refuses(result);
  const { ask, allow, ...undecided } = result;
  const dropped = [...Object.keys(isObject(reply) ? reply : {}), ...Object.keys(fields)].filter(
    (name) => !KNOWN_FIELDS.includes(name),
  );
  return {
    result: compact({
      ...(decidesCall ? { ...undecided, ...permission(result, verdict) } : result),
      ...Object.fromEntries(carried),
      ...(contexts.length > 0 && { additionalContext: [...toList(result.additionalContext), ...contexts] }),
      ...(event !== 'PreToolUse' && reason && !addsReason && { block: joined([refusalOf(result) ?? '', reason]) }),
      ...(event !== 'PreToolUse' && verdict.halt && { preventContinuation: true, stopReason: joined(verdict.halt) }),
    }),
    dropped: [
      ...dropped,
      ...(plain === 'text' && verdict.contexts?.length ? ['plain text'] : []),
      ...(event === 'PreToolUse' && verdict.halt ? ['continue'] : []),
    ],
  };
}

export const claudeModule = (configDir: (scope: Scope) => string): HooksModule => ({
  file: (scope) => moduleFile(configDir(scope), scope),
  report,
  clientVersion: () =>
    /^claude-code.(\d+)[.-](\d+)[.-](\d+)/
      .exec(variable('AI_AGENT') ?? '')
      ?.slice(1)
      .join('.'),
  firstVersion: '2.1.300',
  callId: (payload) => ['tool_use_id', 'agent_id', 'file_path'].map((name) => textField(payload, name)).find(Boolean),
  isBlocked,
  merge,
});
