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

/** Something in a transcript that hooks would have received. */
export type Moment = { time: number; cwd?: string; agent?: string } & (
  | { kind: 'prompt'; text: string }
  /** A patch that touches several files is one call for each. */
  | { kind: 'call'; id: string; calls: PastCall[] }
  /**
   * The calls that appear in a script that the model wrote. They may not have run, and one that ran is a `call` too.
   */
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

/** How to read a client's own records of its sessions. The format may change, so unknown lines are skipped. */
export interface ClientHistory {
  /** The transcripts of the scope's sessions, subagents included. The user's scope has those of every project. */
  transcripts(scope: Scope): Transcript[];
  /** The transcripts of the subagents of the session that has this one. */
  subagentsOf?(transcript: string, session: string): string[];
  /** The client records all the calls of a message first, and then runs them one after another. */
  runsInTurn?: true;
  /** Makes a function that is given each line of one transcript in turn. `cwd` is where the session was started. */
  reader(cwd: string): (line: JsonObject) => Moment[];
}
