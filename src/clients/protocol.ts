import type { HookInput, Verdict } from '../model/verdict.js';
import type { JsonObject } from '../support/json.js';

/** How a hook's process ended by itself. */
export interface HookOutput {
  code: number;
  stdout: string;
  stderr: string;
}

/** What a hook's exit code and output mean. */
export interface Reading {
  verdict: Verdict;
  /** Set when the run counts as failed. */
  error?: string;
  /** Set when the reply, or part of it, would be ignored. */
  malformed?: string;
}

export interface Translation {
  /** In the baseline's names. */
  event: string;
  /** Usually one. A patch that touches several files becomes one call for each. */
  inputs: HookInput[];
  /** The payload comes from another program that reads this client's settings. */
  foreign?: true;
  /** Claude Code would not have sent this event, so only hooks in the client's own dialect hear of it. */
  nativeOnly?: true;
}

/** The half of an adapter that the dispatcher loads: a client's payloads and replies. */
export interface Protocol {
  /** The shell that the client runs hook commands in. */
  shell: string;
  /** How long after a write the client has reloaded its settings. Undefined when it never does. */
  reloadMs?: number;
  /** The most context, in characters, that one reply can carry. */
  contextLimit: number;
  /** Variables in which the client names its process, and the session, to its children. */
  pidVariable?: string;
  sessionVariable?: string;
  /** An anchor hears of each session start too. */
  anchored?: true;
  /** The client may send SessionEnd twice. */
  repeatsEnd?: true;
  /** Whether the client would drop context given in reply to this event. */
  dropsContext?(event: string, payload: JsonObject): boolean;
  /** `event` is the client's own name, as written in the entry. */
  translate(event: string, payload: JsonObject): Translation;
  /** The text to print for a chain's verdict, or ''. `event` is in the baseline's names. */
  reply(event: string, verdict: Verdict, payload: JsonObject): string;
  /** For hooks written in this client's own dialect. Absent when that is Claude Code's. */
  native?: {
    matches(match: string | undefined, event: string, payload: JsonObject): boolean;
    read(event: string, output: HookOutput, payload: JsonObject): Reading;
    /** The payload with an earlier hook's rewrite in it. */
    withInput(payload: JsonObject, input: JsonObject): JsonObject;
    /** What the client does to a command before the shell sees it. */
    expand?(command: string, env: NodeJS.ProcessEnv): string;
  };
}
