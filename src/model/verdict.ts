import type { Json, JsonObject } from '../support/json.js';

/** A hook's input in Claude Code's shape, whichever client sent it. */
export type HookInput = JsonObject;

/** From mildest to strictest. `deny` stands for every kind of block. */
const DECISIONS = ['allow', 'ask', 'defer', 'deny'] as const;
export type Decision = (typeof DECISIONS)[number];

export function isDecision(value: unknown): value is Decision {
  return DECISIONS.includes(value as Decision);
}

/** What a hook, or a whole chain, wants: free of any client's reply format. */
export interface Verdict {
  decision?: Decision;
  reasons?: string[];
  /** For the model. */
  contexts?: string[];
  /** For the user. */
  messages?: string[];
  /** Why a built-in gave no reply. `hookctl test` shows these, and clients never get them. */
  explanations?: string[];
  /** Present when the turn must end (`continue: false`): the reasons for it. */
  halt?: string[];
  updatedInput?: JsonObject;
  updatedOutput?: Json;
  /** The block replaces the tool's result, whereas a canonical block adds to the result. */
  replacesResult?: true;
  /** Valid reply fields that hookctl has no use for, and passes on. */
  extra?: ReplyFields;
  /** Fields that hookctl does not know. A newer client may, and may discard a whole reply over a wrong value. */
  unknown?: ReplyFields;
}

/** Fields at the top level of a reply, and in its event-specific part. */
export interface ReplyFields {
  top?: JsonObject;
  specific?: JsonObject;
}

/**
 * Text fields in which the client joins all hooks' values, each with its separator. In any other field the last value
 * wins.
 */
const JOINED_FIELDS = new Map([
  ['terminalSequence', ''],
  ['classifierContext', '\n'],
  ['additionalContext', '\n'],
]);

function mergeField(name: string, earlier: Json | undefined, value: Json): Json {
  if (Array.isArray(earlier) && Array.isArray(value)) return [...earlier, ...value];
  if (earlier === true && value === false) return true;
  const separator = JOINED_FIELDS.get(name);
  const areTexts = typeof earlier === 'string' && typeof value === 'string';
  return areTexts && separator !== undefined ? earlier + separator + value : value;
}

function mergeFields(all: readonly (ReplyFields | undefined)[]): ReplyFields {
  const merge = (part: keyof ReplyFields) => {
    const merged = new Map<string, Json>();
    for (const [name, value] of all.flatMap((fields) => Object.entries(fields?.[part] ?? {})))
      merged.set(name, mergeField(name, merged.get(name), value));
    return Object.fromEntries(merged);
  };
  return { top: merge('top'), specific: merge('specific') };
}

const holdsBack = ({ decision, halt }: Verdict) => Boolean(halt) || (decision !== undefined && decision !== 'allow');

/** A hook's unknown fields are left out where they could make the client discard another hook's block. */
function harmlessUnknowns(verdicts: readonly Verdict[]): (ReplyFields | undefined)[] {
  const blocking = verdicts.filter(holdsBack);
  return verdicts.filter((verdict) => blocking.every((other) => other === verdict)).map(({ unknown }) => unknown);
}

/** The strictest decision, every reason and context in order, and the last rewrite. */
export function mergeVerdicts(verdicts: readonly Verdict[]): Verdict {
  const decision = DECISIONS.findLast((candidate) => verdicts.some((verdict) => verdict.decision === candidate));
  // Next to a denial, the reason for an overruled "allow" would contradict it.
  const upheld = verdicts.filter((verdict) => verdict.decision !== 'allow' || decision === 'allow');
  const halting = verdicts.filter(({ halt }) => halt);
  return {
    decision,
    reasons: upheld.flatMap(({ reasons }) => reasons ?? []),
    contexts: verdicts.flatMap(({ contexts }) => contexts ?? []),
    messages: verdicts.flatMap(({ messages }) => messages ?? []),
    explanations: verdicts.flatMap(({ explanations }) => explanations ?? []),
    halt: halting.length > 0 ? halting.flatMap(({ halt }) => halt ?? []) : undefined,
    updatedInput: verdicts.findLast(({ updatedInput }) => updatedInput)?.updatedInput,
    updatedOutput: verdicts.findLast(({ updatedOutput }) => updatedOutput !== undefined)?.updatedOutput,
    replacesResult: verdicts.some(({ replacesResult }) => replacesResult) || undefined,
    extra: mergeFields(verdicts.map(({ extra }) => extra)),
    unknown: mergeFields(harmlessUnknowns(verdicts)),
  };
}

/** A list of texts as one, or undefined when there is nothing to say. */
export function joined(texts: readonly string[] | undefined, separator = '\n'): string | undefined {
  return texts?.filter(Boolean).join(separator) || undefined;
}

/** A string field of a payload, or undefined if it is anything else. */
export function textField(input: JsonObject, name: string): string | undefined {
  const value = input[name];
  return typeof value === 'string' ? value : undefined;
}

/** Lets a call pass silently. Only `hookctl test` shows the reason. */
export const pass = (why: string): Verdict => ({ explanations: [why] });

/** A text as a list of one, or of none when it is empty. */
export const present = (text: string | undefined) => (text ? [text] : []);
