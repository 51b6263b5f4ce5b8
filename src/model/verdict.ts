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
  /** Why a built-in had nothing to say. `hookctl test` shows these; no client gets them. */
  explanations?: string[];
  /** Present when the turn must end (`continue: false`): the reasons for it. */
  halt?: string[];
  updatedInput?: JsonObject;
  updatedOutput?: Json;
  /** Event-specific reply fields that hookctl passes on without knowing them. */
  extra?: JsonObject;
}

function mergeExtra(verdicts: readonly Verdict[]): JsonObject {
  const merged = new Map<string, Json>();
  for (const [key, value] of verdicts.flatMap(({ extra }) => Object.entries(extra ?? {}))) {
    const earlier = merged.get(key);
    merged.set(key, Array.isArray(earlier) && Array.isArray(value) ? [...earlier, ...value] : value);
  }
  return Object.fromEntries(merged);
}

/** The strictest decision, every reason and context in order, and the last rewrite. */
export function mergeVerdicts(verdicts: readonly Verdict[]): Verdict {
  const decision = DECISIONS.findLast((candidate) => verdicts.some((verdict) => verdict.decision === candidate));
  // Beside a refusal, the reason for an overruled "allow" would tell the model the opposite.
  const heard = verdicts.filter((verdict) => verdict.decision !== 'allow' || decision === 'allow');
  const halting = verdicts.filter(({ halt }) => halt);
  return {
    decision,
    reasons: heard.flatMap(({ reasons }) => reasons ?? []),
    contexts: verdicts.flatMap(({ contexts }) => contexts ?? []),
    messages: verdicts.flatMap(({ messages }) => messages ?? []),
    explanations: verdicts.flatMap(({ explanations }) => explanations ?? []),
    halt: halting.length > 0 ? halting.flatMap(({ halt }) => halt ?? []) : undefined,
    updatedInput: verdicts.findLast(({ updatedInput }) => updatedInput)?.updatedInput,
    updatedOutput: verdicts.findLast(({ updatedOutput }) => updatedOutput !== undefined)?.updatedOutput,
    extra: mergeExtra(verdicts),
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

/** Lets a call pass without a word, but for `hookctl test`. */
export const pass = (why: string): Verdict => ({ explanations: [why] });
