import type { EventName } from '../../model/events.js';
import type { JsonObject } from '../../support/json.js';
import type { FieldTypes } from '../common/fields.js';

/** Why something cannot work, as a clause, and what to do about it. */
export interface Explanation {
  why: string;
  fix: string;
}

/** Why a matcher, or a part of it, matches nothing. Not `certain` when it may name something newer than hookctl. */
export interface MatcherFlaw extends Explanation {
  certain: boolean;
  /** The real name, if the matcher differs from it only in case. */
  recased?: string;
}

export interface AbsentField extends Explanation {
  /** The key that holds the value that the hook wants. Code that also reads this key is not reported. */
  instead?: string;
}

export interface MatcherPart {
  part: string;
  flaw: MatcherFlaw | undefined;
}

/** Another program that reads a client's hook files, with a protocol of its own. */
export interface OtherHost {
  title: string;
  shellTool: string;
  runs(hook: { event: EventName; entryFile: string }): boolean;
  /** The client's protocol on one event, with all that this program sends and reads as well. */
  widen(own: HookProtocol, event: EventName): HookProtocol;
}

/**
 * What a client sends to the hooks that are written for it, and how it reads their replies. Events have the baseline's
 * names.
 */
export interface HookProtocol {
  /** Every top-level field that an event's input may have. `written` is the event's name in the hook's entry. */
  inputFields(event: EventName, written?: string): string[];
  /** Why a field inside a tool's input or result is never there for this hook. */
  absentField(path: readonly string[], hook: { event: EventName; matcher?: string }): AbsentField | undefined;
  /** The fields that the client reads in a reply, and in its `hookSpecificOutput`, if the event takes one. */
  replyFields(event: EventName): { top: FieldTypes; specific?: FieldTypes };
  /**
   * A wrong value, or a wrong or missing `hookEventName`, makes the client discard the whole reply. Otherwise the value
   * is ignored.
   */
  voidsReplies: boolean;
  /** Why the client would not act on a reply whose fields all have the right kind of value. */
  replyFault?(event: EventName, reply: JsonObject): string | undefined;
  /** Who gets the plain text of a hook that exits 0. */
  audience(event: EventName, stream: 'stdout' | 'stderr'): 'model' | 'user' | undefined;
  /** Whether a hook can block on this event. */
  blocksOn(event: EventName): boolean;
  /** Whether a hook that prints some text and exits with this code blocks. */
  blocksWith(code: number): boolean;
  /** The client does not read the reply of a hook that fails. */
  dropsReplyOnFailure?: true;
  /** The reply field that sends the agent round again at the end of a turn, and the input field that counts the rounds. */
  followUp?: { field: string; counter: string };
  /** Where a hook must print a reason for its exit code to block. With `any-stream`, a reply may be on stderr too. */
  needsReasonOn?: 'stderr' | 'any-stream';
  /** The client drops the stderr of a hook that blocks by its exit code. This says how to give a reason. */
  reasonInReply?: string;
  /** Set where an exit code blocks on only some of the events that a reply can block. */
  exitBlocksOn?: readonly EventName[];
  /** Despite `reasonInReply`, the agent gets the stderr of a hook that exits with this code. */
  readsStderrAfter?: number;
  /** Whether any call's `tool_input` may have this field, whatever the matcher. */
  hasToolField?(field: string): boolean;
  otherHost?: OtherHost;
  /** How many characters of one hook's context reach the model. `fields` are those of the hook's entry. */
  contextLimit?(event: EventName, fields: JsonObject): number | undefined;
  /** A hook that allows a call spares it the permission prompt. */
  allowSkipsPrompt?: true;
  /** The client's hooks cannot open the terminal. */
  hidesTerminal?: true;
  /** When a hook's working folder is not the project's, as the end of a sentence. Undefined when it always is. */
  leavesProject(hook: { event: EventName; matcher?: string }): string | undefined;
  /** How a shell command names the project's folder. */
  projectInShell: string;
  /** The alternatives of a matcher, for a client whose matchers do not follow the canonical rules. */
  examineMatcher?(matcher: string, event: EventName): MatcherPart[];
}
