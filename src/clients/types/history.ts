import type { Scope } from '../../model/plan.js';
import type { JsonObject } from '../../support/json.js';
import type { CallResult } from '../common/translate.js';

/** A tool call in canonical form. */
export interface PastCall {
  tool_name: string;
  tool_input: JsonObject;
  /** The folder that the call itself asks to run in. */
  tool_cwd?: string;
}

/** Something in a transcript that hooks would have heard of. */
export type Moment = { time: number; cwd?: string; agent?: string } & (
  | { kind: 'prompt'; text: string }
  /** A patch that touches several files is one call for each. */
  | { kind: 'call'; id: string; calls: PastCall[] }
  /** The calls that a script of the model's spells out. It need not have made them, and one that ran is a `call` too. */
  | { kind: 'script'; calls: PastCall[] }
  /** With no `result`, the call was refused and never ran. */
  | { kind: 'result'; id: string; result?: CallResult }
);

export interface Transcript {
  session: string;
  path: string;
  /** Where the session was started, and when, in milliseconds. */
  cwd: string;
  startedAt: number;
}

/** How to read a client's own records of its sessions. Their format may change, so what is not understood is passed over. */
export interface ClientHistory {
  /** Those of the scope's sessions, subagents included. For the user's scope that is every project's. */
  transcripts(scope: Scope): Transcript[];
  /** The transcripts of the subagents of the session that has this one. */
  subagentsOf?(transcript: string, session: string): string[];
  /** It records all the calls of a message first, and then runs them one after another. */
  runsInTurn?: true;
  /** Makes a function that is given each line of one transcript in turn. `cwd` is where the session was started. */
  reader(cwd: string): (line: JsonObject) => Moment[];
}
