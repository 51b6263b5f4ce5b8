import type { EventName } from '../../model/events.js';
import { rulesOf } from '../../model/events.js';
import { type HookInput, isDecision, textField, type Verdict } from '../../model/verdict.js';
import { isObject, type Json, type JsonObject, tryParseJson } from '../../support/json.js';
import type { HookOutput, Reading } from '../types/runtime.js';

// The canonical format is the one that hooks are written in, whichever client calls them. It follows Claude Code's.

type FieldTypes = Record<string, 'string' | 'boolean' | 'object'>;

const TOP_FIELDS: FieldTypes = {
  continue: 'boolean',
  suppressOutput: 'boolean',
  stopReason: 'string',
  decision: 'string',
  reason: 'string',
  systemMessage: 'string',
  hookSpecificOutput: 'object',
};
const SPECIFIC_FIELDS: FieldTypes = {
  additionalContext: 'string',
  permissionDecision: 'string',
  permissionDecisionReason: 'string',
  updatedInput: 'object',
  decision: 'object',
};
const OUTPUT_FIELDS = ['updatedToolOutput', 'updatedMCPToolOutput'];
const MISPLACED = ['permissionDecision', 'additionalContext', 'updatedInput', ...OUTPUT_FIELDS];
const REPLY_FIELD = /"(decision|hookSpecificOutput|continue|systemMessage)"\s*:/;
/** On Stop, the client takes exit 2 with these words for a missing script, not for a block. */
const MISSING_ON_STOP = /no such file|can't open/i;
/** `sh missing.sh` and `python3 missing.py` exit 2, and so block by accident. */
const INTERPRETER_CANNOT_OPEN = /^\S+: (\d+: )?(cannot|can't) open /i;

const present = (text: string | undefined) => (text ? [text] : []);

function wrongType(fields: JsonObject, types: FieldTypes): string | undefined {
  const wrong = Object.entries(types).find(([name, type]) => {
    const value = fields[name];
    return value !== undefined && (type === 'object' ? !isObject(value) : typeof value !== type);
  });
  return wrong && `"${wrong[0]}" must be ${wrong[1] === 'object' ? 'an' : 'a'} ${wrong[1]}`;
}

function specificFault(event: EventName, specific: JsonObject): string | undefined {
  const { hookEventName, permissionDecision, decision } = specific;
  if (hookEventName !== event) return `hookSpecificOutput.hookEventName must be "${event}"`;
  if (['PreCompact', 'PostCompact', 'SessionEnd'].includes(event)) return `${event} takes no hookSpecificOutput`;
  if (event === 'PreToolUse' && permissionDecision !== undefined && !isDecision(permissionDecision)) {
    return '"permissionDecision" must be "allow", "deny", "ask" or "defer"';
  }
  if (event === 'PermissionRequest' && isObject(decision) && !['allow', 'deny'].includes(String(decision.behavior))) {
    return '"decision.behavior" must be "allow" or "deny"';
  }
  return wrongType(specific, SPECIFIC_FIELDS);
}

/** Why the client would discard the whole reply, a deny included. */
function replyFault(event: EventName, reply: JsonObject): string | undefined {
  const { decision, hookSpecificOutput } = reply;
  if (decision !== undefined && decision !== 'approve' && decision !== 'block') {
    return '"decision" must be "block" or "approve"';
  }
  return (
    wrongType(reply, TOP_FIELDS) ??
    (isObject(hookSpecificOutput) ? specificFault(event, hookSpecificOutput) : undefined)
  );
}

function rewrittenOutput(specific: JsonObject, input: HookInput): Json | undefined {
  if (textField(input, 'tool_name')?.startsWith('mcp__'))
    return specific.updatedToolOutput ?? specific.updatedMCPToolOutput;
  // A built-in tool takes only a value in the shape of its own result.
  return typeof specific.updatedToolOutput === typeof input.tool_response ? specific.updatedToolOutput : undefined;
}

function permissionAnswer({ behavior, message, updatedInput, ...extra }: JsonObject): Verdict {
  return {
    decision: behavior === 'deny' ? 'deny' : 'allow',
    reasons: typeof message === 'string' ? [message] : [],
    updatedInput: isObject(updatedInput) ? updatedInput : undefined,
    extra,
  };
}

function specificVerdict(event: EventName, specific: JsonObject, input: HookInput): Verdict {
  if (event === 'PermissionRequest') return isObject(specific.decision) ? permissionAnswer(specific.decision) : {};
  const known = ['hookEventName', ...Object.keys(SPECIFIC_FIELDS), ...OUTPUT_FIELDS];
  const verdict: Verdict = {
    contexts: rulesOf(event).context ? present(textField(specific, 'additionalContext')) : [],
    extra: Object.fromEntries(Object.entries(specific).filter(([name]) => !known.includes(name))),
  };
  if (event === 'PostToolUse') verdict.updatedOutput = rewrittenOutput(specific, input);
  if (event !== 'PreToolUse') return verdict;
  if (isObject(specific.updatedInput)) verdict.updatedInput = specific.updatedInput;
  if (!isDecision(specific.permissionDecision)) return verdict;
  return {
    ...verdict,
    decision: specific.permissionDecision,
    reasons: present(textField(specific, 'permissionDecisionReason')),
  };
}

function replyVerdict(event: EventName, reply: JsonObject, input: HookInput): Verdict {
  const specific = isObject(reply.hookSpecificOutput) ? specificVerdict(event, reply.hookSpecificOutput, input) : {};
  const verdict: Verdict = { ...specific, messages: present(textField(reply, 'systemMessage')) };
  const reasons = present(textField(reply, 'reason'));
  if (reply.continue === false) verdict.halt = present(textField(reply, 'stopReason'));
  if (reply.decision === 'block' && rulesOf(event).blocks) {
    const ownReasons = specific.decision === 'deny' ? (specific.reasons ?? []) : [];
    return { ...verdict, decision: 'deny', reasons: ownReasons.length > 0 ? ownReasons : reasons };
  }
  if (event !== 'PreToolUse') return verdict;
  if (reply.decision === 'approve' && !verdict.decision) return { ...verdict, decision: 'allow', reasons };
  return verdict.decision && !verdict.reasons?.length ? { ...verdict, reasons } : verdict;
}

function voided(malformed: string): Reading {
  return { verdict: {}, malformed, error: `its reply is void: ${malformed}` };
}

function readStdout(event: EventName, { code, stdout }: HookOutput, input: HookInput): Reading {
  const text = stdout.trim();
  if (text.startsWith('{') && text.endsWith('}')) {
    const reply = tryParseJson(text);
    if (!isObject(reply)) return voided('it is not one valid JSON object');
    const fault = replyFault(event, reply);
    if (fault) return voided(fault);
    const misplaced = MISPLACED.find((name) => reply[name] !== undefined);
    const malformed = misplaced && `"${misplaced}" is ignored outside hookSpecificOutput`;
    return { verdict: replyVerdict(event, reply, input), malformed };
  }
  const noise = REPLY_FIELD.test(text) ? 'other text is printed beside the JSON' : undefined;
  if (rulesOf(event).plain) return { verdict: { contexts: code === 0 ? present(text) : [] } };
  return noise ? voided(noise) : { verdict: {} };
}

/** Reads a hook's exit code and output exactly as Claude Code does for this event. */
export function readOutput(event: EventName, output: HookOutput, input: HookInput): Reading {
  const { code, stdout, stderr } = output;
  const reading = readStdout(event, output, input);
  if (code === 0) return reading;
  const { blocks, loops } = rulesOf(event);
  const silent = stdout.trim() === '';
  if (code !== 2 || !blocks || (loops && silent && MISSING_ON_STOP.test(stderr))) {
    return { ...reading, error: `it exited with code ${code}` };
  }
  const { verdict } = reading;
  const reasons = verdict.decision === 'deny' && verdict.reasons?.length ? verdict.reasons : present(stderr.trim());
  return {
    verdict: { ...verdict, decision: 'deny', reasons },
    error: silent && INTERPRETER_CANNOT_OPEN.test(stderr) ? 'its script is missing, which blocks' : undefined,
  };
}
