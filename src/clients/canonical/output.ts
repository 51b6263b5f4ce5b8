import type { EventName } from '../../model/events.js';
import { rulesOf } from '../../model/events.js';
import { type HookInput, isDecision, present, textField, type Verdict } from '../../model/verdict.js';
import { isObject, type Json, type JsonObject, tryParseJson, valueAt } from '../../support/json.js';
import { pickFields, voided, wrongField } from '../common/fields.js';
import type { HookOutput, Reading } from '../types/runtime.js';
import { BEHAVIOR_FIELDS, SPECIFIC_FIELDS, TOP_FIELDS } from './reply-fields.js';

// The canonical format is the one that hooks are written in, whichever client calls them. It follows Claude Code's.

const OUTPUT_FIELDS = ['updatedToolOutput', 'updatedMCPToolOutput'];
const MISPLACED = ['permissionDecision', 'additionalContext', 'updatedInput', ...OUTPUT_FIELDS];
const REPLY_FIELD = /"(decision|hookSpecificOutput|continue|systemMessage)"\s*:/;
/** On Stop, the client treats exit 2 with these words as a missing script, not as a block. */
const MISSING_ON_STOP = /no such file|can't open/i;
/** `sh missing.sh` and `python3 missing.py` exit 2, and so block by accident. */
const INTERPRETER_CANNOT_OPEN = /^\S+: (\d+: )?(cannot|can't) open /i;

/** The fields that pass through as they are. The others become parts of the verdict. */
const PASSED_TOP = ['suppressOutput', 'terminalSequence'];
const READ_SPECIFIC = ['permissionDecision', 'permissionDecisionReason', 'updatedInput', ...OUTPUT_FIELDS];
/** These fields would make the client treat hookctl as a hook that continues in the background. */
const ASYNC_FIELDS = ['async', 'asyncTimeout'];

function behaviorFault(decision: Json | undefined): string | undefined {
  const behavior = isObject(decision) ? decision.behavior : undefined;
  if (!isObject(decision) || (behavior !== 'allow' && behavior !== 'deny'))
    return '"decision.behavior" must be "allow" or "deny"';
  return wrongField(decision, BEHAVIOR_FIELDS[behavior], 'decision.');
}

function specificFault(event: EventName, specific: JsonObject): string | undefined {
  if (specific.hookEventName !== event) return `hookSpecificOutput.hookEventName must be "${event}"`;
  if (['PreCompact', 'PostCompact', 'SessionEnd'].includes(event)) return `${event} takes no hookSpecificOutput`;
  if (event === 'PermissionRequest') return behaviorFault(specific.decision);
  return wrongField(specific, SPECIFIC_FIELDS[event] ?? {});
}

/** Why the client would discard the whole reply, a deny included. */
function replyFault(event: EventName, reply: JsonObject): string | undefined {
  const { hookSpecificOutput: specific } = reply;
  return wrongField(reply, TOP_FIELDS) ?? (isObject(specific) ? specificFault(event, specific) : undefined);
}

function rewrittenOutput(specific: JsonObject, input: HookInput): Json | undefined {
  if (textField(input, 'tool_name')?.startsWith('mcp__'))
    return specific.updatedToolOutput ?? specific.updatedMCPToolOutput;
  // A built-in tool takes only a value in the shape of its own result.
  return typeof specific.updatedToolOutput === typeof input.tool_response ? specific.updatedToolOutput : undefined;
}

function permissionAnswer(answer: JsonObject): Verdict {
  const decision = answer.behavior === 'deny' ? 'deny' : 'allow';
  const isKnown = (name: string) =>
    name === 'behavior' || name in BEHAVIOR_FIELDS.allow || name in BEHAVIOR_FIELDS.deny;
  return {
    decision,
    reasons: decision === 'deny' ? present(textField(answer, 'message')) : [],
    updatedInput: decision === 'allow' && isObject(answer.updatedInput) ? answer.updatedInput : undefined,
    extra: {
      specific: pickFields(answer, (name) => name === (decision === 'deny' ? 'interrupt' : 'updatedPermissions')),
    },
    unknown: { specific: pickFields(answer, (name) => !isKnown(name)) },
  };
}

function specificVerdict(event: EventName, specific: JsonObject, input: HookInput): Verdict {
  if (event === 'PermissionRequest') return permissionAnswer(specific.decision as JsonObject);
  const { hookEventName, ...fields } = specific;
  const { context } = rulesOf(event);
  const isKnown = (name: string) => Object.hasOwn(SPECIFIC_FIELDS[event] ?? {}, name);
  const isRead = (name: string) => READ_SPECIFIC.includes(name) || (name === 'additionalContext' && context);
  const verdict: Verdict = {
    contexts: context ? present(textField(fields, 'additionalContext')) : [],
    extra: { specific: pickFields(fields, (name) => isKnown(name) && !isRead(name)) },
    unknown: { specific: pickFields(fields, (name) => !isKnown(name)) },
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
  const isUnknown = (name: string) =>
    !Object.hasOwn(TOP_FIELDS, name) && ![...MISPLACED, ...ASYNC_FIELDS].includes(name);
  const verdict: Verdict = {
    ...specific,
    messages: present(textField(reply, 'systemMessage')),
    extra: { ...specific.extra, top: pickFields(reply, (name) => PASSED_TOP.includes(name)) },
    unknown: { ...specific.unknown, top: pickFields(reply, isUnknown) },
  };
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
  if (rulesOf(event).plain) return { verdict: { contexts: code === 0 ? present(text) : [] } };
  if (!REPLY_FIELD.test(text)) return { verdict: {} };
  const isCut = text.startsWith('{') && text.split('{').length > text.split('}').length;
  return voided(isCut ? 'its JSON is cut short' : 'other text is printed beside the JSON');
}

/** Whether the first line of a hook's output says that it goes on in the background. */
export function goesAsync(firstLine: string): boolean {
  return firstLine.includes('"async"') && valueAt(tryParseJson(firstLine), ['async']) === true;
}

/** Reads a hook's exit code and output exactly as Claude Code does. A block by exit 2 starts with the hook's `label`. */
export function readOutput(event: EventName, output: HookOutput, input: HookInput, label?: string): Reading {
  const { code, stdout, stderr } = output;
  const reading = readStdout(event, output, input);
  if (code === 0) return reading;
  const { blocks, loops } = rulesOf(event);
  const silent = stdout.trim() === '';
  if (code !== 2 || !blocks || (loops && silent && MISSING_ON_STOP.test(stderr))) {
    return { ...reading, error: `it exited with code ${code}` };
  }
  const { verdict } = reading;
  const given = present(stderr.trim()).map((text) => (label ? `[${label}]: ${text}` : text));
  const reasons = verdict.decision === 'deny' && verdict.reasons?.length ? verdict.reasons : given;
  return {
    verdict: { ...verdict, decision: 'deny', reasons },
    error: silent && INTERPRETER_CANNOT_OPEN.test(stderr) ? 'its script is missing, which blocks' : undefined,
  };
}
